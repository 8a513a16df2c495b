//! How much a script may do, by count. A step is a function call, a branch or a turn of a loop.

use std::{cell::Cell, rc::Rc};

use rquickjs::{Ctx, Exception, Result};

/// QuickJS asks whether to go on after this many steps.
const STEPS_PER_ASKING: u32 = 10_000;

const STEPS_PER_TICK: u32 = 100_000;
const STEPS_TO_LOAD: u32 = 2_000_000;

/// A call into `ctx` costs far more than a step.
const CALLS_PER_TICK: u32 = 2000;

#[derive(Default)]
pub(crate) struct Budget {
    step_limit: Cell<u32>,
    steps: Cell<u32>,
    calls: Cell<u32>,
}

impl Budget {
    /// For the top level and `init` together.
    pub fn for_loading() -> Rc<Self> {
        Rc::new(Self { step_limit: Cell::new(STEPS_TO_LOAD), ..Self::default() })
    }

    pub fn begin_tick(&self) {
        self.step_limit.set(STEPS_PER_TICK);
        self.steps.set(0);
        self.calls.set(0);
    }

    /// Returns whether to stop the script.
    pub fn charge_steps(&self) -> bool {
        self.steps.set(self.steps.get().saturating_add(STEPS_PER_ASKING));
        self.overrun().is_some()
    }

    pub fn charge_call(&self, js: &Ctx<'_>) -> Result<()> {
        self.calls.set(self.calls.get().saturating_add(1));
        self.overrun().map_or(Ok(()), |why| Err(Exception::throw_range(js, &why)))
    }

    /// The limit that has been passed. That holds even if the script has caught the error.
    pub fn overrun(&self) -> Option<String> {
        if self.calls.get() > CALLS_PER_TICK {
            return Some(format!(
                "it made over {CALLS_PER_TICK} calls into ctx in one tick; make fewer"
            ));
        }
        let limit = self.step_limit.get();
        (self.steps.get() > limit)
            .then(|| format!("it ran over {limit} steps without ending; look for an endless loop"))
    }
}
