//! Reading what people and programs send.
//!
//! A value is checked against the schema of its Rust type before it is deserialised. So the OpenAPI
//! document and the reader cannot disagree, and a refusal can name the field and the fix.

mod conform;
mod shape;
pub(crate) mod usual;

use std::{fmt, sync::LazyLock};

pub use conform::Strictness;
use serde::Deserialize;
use serde_json::Value;
pub use shape::Shape;
use tickpit_text::excerpt;

use crate::{
    AccountRequest, ArenaPatch, ChallengeRequest, ClientMessage, CloseRequest, Command, Error,
    ErrorCode, InviteRequest, JoinRequest, LeagueRequest, PlayRequest, QueueRequest, SeasonRequest,
    Spectated, StepRequest,
};

/// One part of a path into a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Key {
    Name(String),
    Index(usize),
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// One thing wrong with a document: where, what, and how to fix it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub path: Vec<Key>,
    pub message: String,
}

impl Mistake {
    pub fn at(path: impl IntoIterator<Item = Key>, message: impl Into<String>) -> Self {
        Self { path: path.into_iter().collect(), message: message.into() }
    }

    /// The path as people write it, such as `actions[0].type`.
    pub fn field(&self) -> String {
        let mut field = String::new();
        for key in &self.path {
            match key {
                Key::Index(index) => field += &format!("[{index}]"),
                Key::Name(name) if field.is_empty() => field += &excerpt(name),
                Key::Name(name) => field += &format!(".{}", excerpt(name)),
            }
        }
        field
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            return f.write_str(&self.message);
        }
        write!(f, "{}: {}", self.field(), self.message)
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self {
            code: ErrorCode::InvalidRequest,
            message: mistake.to_string(),
            field: (!mistake.path.is_empty()).then(|| mistake.field()),
        }
    }
}

/// The path to the first key in `stored` that `kept` lacks. If `kept` is `stored` read and written again,
/// that is a key which the reader does not know.
pub fn lost_key(stored: &Value, kept: &Value) -> Option<String> {
    fn reversed_path(stored: &Value, kept: &Value) -> Option<Vec<Key>> {
        let under = |key: Key, stored: &Value, kept: Option<&Value>| {
            let mut path = kept.map_or(Some(Vec::new()), |kept| reversed_path(stored, kept))?;
            path.push(key);
            Some(path)
        };
        match stored {
            Value::Object(members) => members
                .iter()
                .find_map(|(key, part)| under(key.as_str().into(), part, kept.get(key))),
            Value::Array(items) => (0..items.len())
                .find_map(|index| under(index.into(), &items[index], kept.get(index))),
            _ => None,
        }
    }
    Some(Mistake::at(reversed_path(stored, kept)?.into_iter().rev(), "").field())
}

/// Parses JSON text. An empty text is `{}`, and a byte-order mark is passed over.
pub fn parse_json(text: &[u8]) -> Result<Value, Error> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if text.trim_ascii().is_empty() {
        return Ok(Value::Object(serde_json::Map::new()));
    }
    serde_json::from_slice(text).map_err(|cause| {
        if !cause.to_string().starts_with("number out of range") {
            let fix = "check its quotes, commas and brackets";
            return ErrorCode::MalformedJson.because(format!("this is not JSON ({cause}); {fix}"));
        }
        // Tracking the path costs time, so only a text that already failed pays for it.
        let mut parser = serde_json::Deserializer::from_slice(text);
        let failure = serde_path_to_error::deserialize::<_, Value>(&mut parser).err();
        let field = failure.map(|failure| failure.path().to_string()).unwrap_or_default();
        let message = format!("{field}: this number is too large to be finite; send a smaller one");
        ErrorCode::InvalidRequest.because(message).in_field(field)
    })
}

/// A request body.
pub trait Input: Sized {
    fn from_json(value: Value) -> Result<Self, Error>;

    fn from_text(text: &[u8]) -> Result<Self, Error> {
        Self::from_json(parse_json(text)?)
    }
}

/// Fails with the first five mistakes of a value that does not fit its shape.
fn check(shape: &Shape, value: &mut Value) -> Result<(), Error> {
    let mut mistakes = shape.conform(value, Strictness::Exact).into_iter();
    let Some(first) = mistakes.next() else { return Ok(()) };
    let mut error = Error::from(first);
    for other in mistakes.take(4) {
        error.message += &format!(" Also, {other}");
    }
    Err(error)
}

macro_rules! inputs {
    ($($body:ty),+) => {$(
        impl Input for $body {
            fn from_json(mut value: Value) -> Result<Self, Error> {
                static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<$body>);
                check(&SHAPE, &mut value)?;
                Self::deserialize(value)
                    .map_err(|cause| ErrorCode::InvalidRequest.because(cause.to_string()))
            }
        }
    )+};
}

inputs!(Command, ClientMessage, JoinRequest, PlayRequest, ArenaPatch, StepRequest, Spectated);
inputs!(AccountRequest, InviteRequest);
inputs!(LeagueRequest, SeasonRequest, CloseRequest, QueueRequest, ChallengeRequest);
