//! Why a script has failed, and where.

use std::fmt;

use rquickjs::{Coerced, Ctx, Error, FromJs, Function, Object, Result, Value};

use super::{Budget, MAX_MEMORY_BYTES, is_script, shortened};

/// A script's path in its look, and a line of it.
pub(super) type Place = (String, u32);

const LIMIT_ERROR: &str = "LimitError";

#[derive(Debug)]
pub(crate) struct ScriptError {
    pub file: String,
    pub line: u32,
    pub name: String,
    pub message: String,
}

impl ScriptError {
    fn new((file, line): Place, name: &str, message: &str) -> Self {
        Self { file, line, name: shortened(name), message: shortened(message) }
    }

    /// For a script that may not start.
    pub fn of_limit(file: &str, why: &str) -> Self {
        Self::new((file.into(), 1), LIMIT_ERROR, why)
    }

    /// For a failure that is no exception, such as a string with half a surrogate pair.
    pub(super) fn of_engine(place: &Place, cause: &Error) -> Self {
        Self::new(place.clone(), "TypeError", &cause.to_string())
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file, self.line, self.name, self.message)
    }
}

/// Where a function begins, unless it is one of the engine's.
pub(super) fn place_of(function: &Function<'_>) -> Result<Option<Place>> {
    let file: Option<String> = function.get("fileName")?;
    Ok(file.zip(function.get("lineNumber")?))
}

/// Turns the end of a run into an error, if it threw or passed a limit. `start` is where the run
/// began, for a failure that has no place of its own.
pub(super) fn judge<T>(
    js: &Ctx<'_>,
    result: Result<T>,
    budget: &Budget,
    start: &Place,
) -> std::result::Result<T, ScriptError> {
    let thrown = match (result, budget.overrun()) {
        (Ok(value), None) => return Ok(value),
        (Ok(_), Some(why)) => return Err(ScriptError::new(start.clone(), LIMIT_ERROR, &why)),
        (Err(Error::Exception | Error::Allocation), _) => js.catch(),
        (Err(cause), _) => return Err(ScriptError::of_engine(start, &cause)),
    };
    let field = |name: &str| thrown.as_object().and_then(|error| text_of(error, name));
    let place = field("stack").and_then(|stack| stack.lines().find_map(place_in_frame));
    let message = field("message").or_else(|| text(thrown.clone())).unwrap_or_default();
    // With no room for an error, the engine throws `null`.
    let is_full = thrown.is_null() || thrown.type_of().is_void() && message.is_empty();
    let full = (is_full || message.starts_with("out of memory") || message == "string too long")
        .then(|| format!("it needs over {} MiB of memory; keep less", MAX_MEMORY_BYTES >> 20));
    let (name, message) = match budget.overrun().or(full) {
        Some(why) => (LIMIT_ERROR.into(), why),
        None => (field("name").unwrap_or_else(|| "Error".into()), message),
    };
    Err(ScriptError::new(place.unwrap_or_else(|| start.clone()), &name, &message))
}

fn text(value: Value<'_>) -> Option<String> {
    let js = value.ctx().clone();
    Coerced::<String>::from_js(&js, value).map(|text| text.0).map_err(|_| js.catch()).ok()
}

fn text_of(error: &Object<'_>, name: &str) -> Option<String> {
    let value = error.get::<_, Value<'_>>(name).map_err(|_| error.ctx().catch()).ok();
    value.filter(Value::is_string).and_then(text)
}

/// Reads `at update (mech.js:12:5)` or `at mech.js:12:5`.
fn place_in_frame(frame: &str) -> Option<Place> {
    let frame = frame.trim().strip_prefix("at ")?;
    let named = frame.strip_suffix(')').and_then(|frame| Some(frame.split_once(" (")?.1));
    let mut parts = named.unwrap_or(frame).rsplitn(3, ':').skip(1);
    let (line, file) = (parts.next()?.parse().ok()?, parts.next()?);
    is_script(file).then(|| (shortened(file), line))
}
