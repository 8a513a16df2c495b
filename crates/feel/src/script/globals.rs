//! The globals of a script, where they differ from the language's.

use std::{cell::RefCell, rc::Rc};

use rquickjs::{Coerced, Ctx, FromJs, Function, Object, Result, Value, function::Rest};

use super::{Budget, shortened};

/// Removes or guards the built-ins that could keep a script from being stopped. Some swallow the
/// interrupt of a callback, and some loop over a length without counting steps.
const GUARDS: &str = r#"{
    const asyncGenerators = Object.getPrototypeOf(async function* () {}).prototype;
    for (const name of ["next", "return", "throw"]) delete asyncGenerators[name];
    delete Promise.prototype.constructor;
    delete Error.prepareStackTrace;
    delete Array.fromAsync;
    for (const name of ["Promise", "queueMicrotask", "Atomics", "SharedArrayBuffer"]) {
        delete globalThis[name];
    }
    const { apply } = Reflect;
    const walkers = "concat copyWithin flat join reverse shift slice sort splice toLocaleString unshift";
    for (const name of walkers.split(" ")) {
        const walk = Array.prototype[name];
        Array.prototype[name] = function (...args) {
            if (this?.length > 1e6) throw new RangeError("an array has at most 1000000 items");
            return apply(walk, this, args);
        };
    }
}"#;

pub(super) fn install<'js>(
    js: &Ctx<'js>,
    seed: u64,
    budget: Rc<Budget>,
    log: Box<dyn Fn(String)>,
) -> Result<()> {
    js.eval::<(), _>(GUARDS)?;
    let generator = RefCell::new(fastrand::Rng::with_seed(seed));
    let random = Function::new(js.clone(), move || generator.borrow_mut().f64())?;
    js.globals().get::<_, Object<'js>>("Math")?.set("random", random)?;

    let log = move |js: Ctx<'js>, Rest(values): Rest<Value<'js>>| -> Result<()> {
        budget.charge_call(&js)?;
        let words = values.into_iter().take(MAX_LOGGED_VALUES).map(|value| show(&js, value));
        log(shortened(&words.collect::<Result<Vec<_>>>()?.join(" ")));
        Ok(())
    };
    let (console, log) = (Object::new(js.clone())?, Function::new(js.clone(), log)?);
    for name in ["log", "info", "warn", "error"] {
        console.set(name, log.clone())?;
    }
    js.globals().set("console", console)
}

const MAX_LOGGED_VALUES: usize = 64;

fn show<'js>(js: &Ctx<'js>, value: Value<'js>) -> Result<String> {
    let is_data = value.is_object() && !value.is_error();
    let json = is_data.then(|| js.json_stringify(value.clone())).transpose()?.flatten();
    let Coerced::<String>(text) = FromJs::from_js(js, json.map_or(value, Into::into))?;
    Ok(shortened(&text))
}
