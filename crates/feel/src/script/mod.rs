//! One running script, in a QuickJS engine of its own. It knows nothing of stages.
//!
//! The engine has no clock, files or network, and its limits are counts. So the same calls give the
//! same results, however busy the machine is.

mod budget;
mod error;
mod globals;
mod sources;

use std::{rc::Rc, sync::Arc};

pub(crate) use budget::Budget;
pub(crate) use error::ScriptError;
use rquickjs::{
    Context, Ctx, Exception, Function, Object, Persistent, Result, Runtime, Value,
    allocator::RustAllocator, context::intrinsic, function::This,
};
pub(crate) use sources::{MAX_SCRIPT_BYTES, Sources, is_script};
use tickpit_animator::normalize_path;
use tickpit_text::fold_alike;

const MAX_MEMORY_BYTES: usize = 4 << 20;
const MAX_TEXT_BYTES: usize = 1024;

/// Well within the 2 MiB of a thread.
const MAX_STACK_BYTES: usize = 512 << 10;

/// Modules need `Eval` and `Promise`. `Date`, `Performance` and `WeakRef` are left out.
type Intrinsics = (
    intrinsic::Eval,
    intrinsic::Promise,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
);

/// Makes a value for a script.
pub(crate) type Maker<'a> = &'a dyn for<'js> Fn(&Ctx<'js>) -> Result<Value<'js>>;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Hook {
    Init,
    Update,
    OnEvent,
}

const HOOKS: [&str; 3] = ["init", "update", "onEvent"];

/// The values come before their context, since they must be dropped first.
pub(crate) struct Script {
    behavior: Persistent<Object<'static>>,
    /// Each hook that it has, with the place where that begins.
    hooks: [Option<(Persistent<Function<'static>>, error::Place)>; 3],
    ctx: Option<Persistent<Value<'static>>>,
    file: String,
    budget: Rc<Budget>,
    context: Context,
}

impl Script {
    /// Runs a module's top level. `seed` is for `Math.random`, and `log` is `console.log`.
    pub fn load(
        sources: &Arc<Sources>,
        file: &str,
        seed: u64,
        budget: Rc<Budget>,
        log: Box<dyn Fn(String)>,
    ) -> std::result::Result<Self, ScriptError> {
        let file = &normalize_path(file);
        let top = (file.clone(), 1);
        let context =
            engine(sources, &budget).map_err(|cause| ScriptError::of_engine(&top, &cause))?;
        let (behavior, hooks) = context.with(|js| {
            let loaded = || {
                globals::install(&js, seed, Rc::clone(&budget), log)?;
                let behavior = default_export(&js, sources, file)?;
                let mut hooks = [None, None, None];
                for (hook, name) in hooks.iter_mut().zip(HOOKS) {
                    if let Some(function) = behavior.get::<_, Option<Function<'_>>>(name)? {
                        let place = error::place_of(&function)?.unwrap_or_else(|| top.clone());
                        *hook = Some((Persistent::save(&js, function), place));
                    }
                }
                Ok((Persistent::save(&js, behavior), hooks))
            };
            error::judge(&js, loaded(), &budget, &top)
        })?;
        Ok(Self { behavior, hooks, ctx: None, file: file.into(), budget, context })
    }

    /// Makes the first argument of every hook.
    pub fn give_ctx(&mut self, make: Maker<'_>) -> std::result::Result<(), ScriptError> {
        self.ctx = Some(self.context.with(|js| {
            let ctx = make(&js).map(|ctx| Persistent::save(&js, ctx));
            error::judge(&js, ctx, &self.budget, &(self.file.clone(), 1))
        })?);
        Ok(())
    }

    pub fn begin_tick(&self) {
        self.budget.begin_tick();
    }

    pub fn call(
        &self,
        hook: Hook,
        event: Option<Maker<'_>>,
    ) -> std::result::Result<(), ScriptError> {
        let Some((function, place)) = &self.hooks[hook as usize] else { return Ok(()) };
        self.context.with(|js| {
            let called = || {
                let this = This(self.behavior.clone().restore(&js)?);
                let ctx = self.ctx.clone().map(|ctx| ctx.restore(&js)).transpose()?;
                let event = event.map(|make| make(&js)).transpose()?;
                settle(&js, &function.clone().restore(&js)?.call((this, ctx, event))?)
            };
            error::judge(&js, called(), &self.budget, place)
        })
    }
}

/// Keeps what a script says short enough to store.
fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].into()
}

fn engine(sources: &Arc<Sources>, budget: &Rc<Budget>) -> Result<Context> {
    // The system's allocator rounds sizes by the state of its heap, so its counts would vary.
    let runtime = Runtime::new_with_alloc(RustAllocator)?;
    runtime.set_memory_limit(MAX_MEMORY_BYTES);
    runtime.set_max_stack_size(MAX_STACK_BYTES);
    runtime
        .set_loader(sources::Imports(Arc::clone(sources)), sources::Imports(Arc::clone(sources)));
    let budget = Rc::clone(budget);
    runtime.set_interrupt_handler(Some(Box::new(move || budget.charge_steps())));
    Context::custom::<Intrinsics>(&runtime)
}

/// Finishes what an `async` function has left to do, and throws what it has thrown.
fn settle<'js>(js: &Ctx<'js>, returned: &Value<'js>) -> Result<()> {
    if let Err(failure) = js.drain_jobs() {
        return Err(js.throw(failure.into_value(js)?));
    }
    returned.as_promise().and_then(|it| it.result::<Value<'js>>()).transpose().map(drop)
}

fn default_export<'js>(js: &Ctx<'js>, sources: &Sources, file: &str) -> Result<Object<'js>> {
    let (module, finished) = sources.declare(js, file)?.eval()?;
    settle(js, finished.as_value())?;
    let refuse = |why: &str| Exception::throw_type(js, why);
    let no_hooks = "its default export has no hook; write `export default { update(ctx) {} }`";
    let behavior = module.get::<_, Value<'js>>("default")?.into_object();
    let behavior = behavior.ok_or_else(|| refuse(no_hooks))?;
    for key in behavior.keys::<String>() {
        let key = key?;
        if let Some(hook) = HOOKS.iter().find(|hook| key != **hook && fold_alike(&key, hook)) {
            return Err(refuse(&format!("`{key}` is never called; did you mean `{hook}`?")));
        }
    }
    let mut has_hook = false;
    for name in HOOKS {
        let hook: Value<'js> = behavior.get(name)?;
        if !hook.is_function() && !hook.is_undefined() {
            return Err(refuse(&format!("`{name}` is no function; write `{name}(ctx) {{}}`")));
        }
        has_hook |= hook.is_function();
    }
    has_hook.then_some(behavior).ok_or_else(|| refuse(no_hooks))
}
