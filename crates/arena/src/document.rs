//! From the bytes of a file to an arena, or to all of its mistakes at once.

use std::{fmt, path::Path, sync::LazyLock};

use serde::de::DeserializeOwned;
use serde_json::Value;
use tickpit_protocol::{
    Error, ErrorCode,
    input::{Key, Mistake, Shape, Strictness},
};
use tickpit_text::{fold, fold_alike};
use toml::de::{DeTable, DeValue};

use crate::{Arena, ArenaFile, Spectators, check, locate, text};

const MAX_PROBLEMS: usize = 100;

pub(crate) static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<ArenaFile>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Toml,
    Json,
}

/// An arena file that has been parsed, and not yet checked.
#[derive(Debug, Clone)]
pub struct Document {
    value: Value,
    /// The original text and its format, for finding the line of each mistake.
    source: (String, Format),
}

/// One mistake in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: Option<usize>,
    pub mistake: Mistake,
}

/// All the mistakes in a file, in the order of its lines. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl Format {
    /// The format that a file's extension names.
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

impl Document {
    /// Parses a file. With no format given, a text that opens with `{` is JSON and any other TOML.
    pub fn parse(bytes: &[u8], format: Option<Format>) -> Result<Self, Problems> {
        let text = text::tidy(bytes)?;
        let guess = if text.trim_start().starts_with('{') { Format::Json } else { Format::Toml };
        let format = format.unwrap_or(guess);
        let value = match format {
            Format::Json => serde_json::from_str(&text).map_err(|cause| {
                text::unparsable(&text, Some(cause.line()), &format!("this is not JSON: {cause}"))
            })?,
            Format::Toml => {
                let table = DeTable::parse(&text).map_err(|cause| {
                    let line = cause.span().map(|span| locate::line_at(&text, span.start));
                    text::unparsable(&text, line, &format!("this is not TOML: {}", cause.message()))
                })?;
                json_of(&DeValue::Table(table.into_inner()))
            }
        };
        Ok(Self { value, source: (text, format) })
    }

    /// Takes out the `template` key, which names the arena that this one overrides.
    pub fn take_template(&mut self) -> Option<Value> {
        self.value.as_object_mut()?.remove("template").filter(|name| !name.is_null())
    }

    /// Applies this document as overrides to a template. Objects merge, `null` removes a key, and
    /// any other value replaces the template's.
    #[must_use]
    pub fn over(self, template: &Self) -> Self {
        let mut value = template.value.clone();
        // Swapping a written map for a generated map, or the reverse, also drops all that the
        // template placed on its map.
        let is_given = |document: &Value, key: &str| !document["map"][key].is_null();
        let swaps = |new, old| is_given(&self.value, new) && is_given(&value, old);
        if let (true, Some(members)) =
            (swaps("generate", "rows") || swaps("rows", "generate"), value.as_object_mut())
        {
            members.retain(|key, _| {
                !["map", "places", "spawns", "zones", "objects", "ring"]
                    .contains(&fold(key).as_str())
            });
        }
        merge(&mut value, self.value);
        Self { value, source: self.source }
    }

    /// Checks the file. `default_name` is used when the file has no `name`.
    pub fn arena(&self, default_name: &str) -> Result<Arena, Problems> {
        let (file, plan) = self.read(&SHAPE, |file: ArenaFile, findings| {
            let plan = file.plan(findings);
            check::check(&file, plan.as_ref(), findings);
            Some((file, plan?))
        })?;
        let mut arena = Arena::new(file, plan, default_name);
        // A stored arena with no `private` was private then, so this default is for new ones alone.
        if arena.spectators == Spectators::Public && arena.is_private() {
            arena.private = Some(false);
        }
        Ok(arena)
    }

    /// Reads a file of any kind. `make` reports the mistakes that `shape` cannot find, and may
    /// return `None` only after it has reported a mistake.
    pub fn read<F: DeserializeOwned, T>(
        &self,
        shape: &Shape,
        make: impl FnOnce(F, &mut Vec<Mistake>) -> Option<T>,
    ) -> Result<T, Problems> {
        let mut value = self.value.clone();
        let mut mistakes = shape.conform(&mut value, Strictness::Loose);
        let file =
            F::deserialize(value).map_err(|cause| Problems::unreadable(None, cause.to_string()))?;

        let mut findings = Vec::new();
        let made = make(file, &mut findings);
        findings.retain(|finding| !mistakes.iter().any(|cause| follows_from(finding, cause)));
        mistakes.append(&mut findings);
        made.filter(|_| mistakes.is_empty()).ok_or_else(|| self.locate(mistakes))
    }

    /// Finds the line of each mistake.
    pub fn locate(&self, mut mistakes: Vec<Mistake>) -> Problems {
        mistakes.truncate(MAX_PROBLEMS);
        let (text, format) = &self.source;
        let lines = locate::lines(text, *format, mistakes.iter().map(|mistake| &*mistake.path));
        let mut problems: Vec<_> = lines
            .into_iter()
            .zip(mistakes)
            .map(|(line, mistake)| Problem { line, mistake })
            .collect();
        problems.sort_by_key(|problem| problem.line);
        Problems(problems)
    }
}

/// Whether a finding may be caused only by the placeholder that replaced a wrong value.
fn follows_from(finding: &Mistake, cause: &Mistake) -> bool {
    let is =
        |key: Option<&Key>, name: &str| matches!(key, Some(Key::Name(key)) if fold(key) == name);
    let place = ["x", "y"].iter().any(|axis| is(cause.path.last(), axis));
    let is_of_the_map =
        cause.path.len() == 2 && is(cause.path.first(), "map") && finding.path.len() == 1;
    let depth = cause.path.len() - usize::from(place || is_of_the_map);
    let same = |(a, b): (&Key, &Key)| match (a, b) {
        (Key::Name(a), Key::Name(b)) => fold_alike(a, b),
        _ => a == b,
    };
    finding.path.len() >= depth && finding.path.iter().zip(&cause.path[..depth]).all(same)
}

/// A value that JSON cannot hold, such as `inf` or a date, becomes text and is refused as text.
fn json_of(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .ok()
            .and_then(serde_json::Number::from_i128)
            .map_or_else(|| integer.as_str().into(), Value::Number),
        DeValue::Float(float) => (float.as_str().parse().ok())
            .and_then(serde_json::Number::from_f64)
            .map_or_else(|| float.as_str().into(), Value::Number),
        DeValue::Array(items) => items.iter().map(|item| json_of(item.get_ref())).collect(),
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| (key.get_ref().as_ref(), json_of(value.get_ref())))
            .collect(),
    }
}

fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            let written: Vec<_> = base.keys().map(|key| (fold(key), key.clone())).collect();
            for (key, value) in over {
                // One-character keys belong to a legend, where case matters.
                let folded = Some(fold(&key)).filter(|_| key.chars().count() > 1);
                let twin = written.iter().find(|(name, _)| Some(name) == folded.as_ref());
                let key = twin.map_or(key, |(_, key)| key.clone());
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}

impl Problems {
    pub(crate) fn unreadable(line: Option<usize>, message: String) -> Self {
        Self(vec![Problem { line, mistake: Mistake::at([], message) }])
    }

    /// One line for each mistake, as `FILE:LINE: key: cause; fix`.
    pub fn in_file(&self, file: &str) -> String {
        let line = |problem: &Problem| match problem.line {
            Some(line) => format!("{file}:{line}: {}", problem.mistake),
            None => format!("{file}: {}", problem.mistake),
        };
        self.0.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            if let Some(line) = problem.line {
                write!(f, "line {line}: ")?;
            }
            write!(f, "{}", problem.mistake)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        let field = problems.0.first().map(|problem| problem.mistake.field());
        Self {
            code: ErrorCode::InvalidArena,
            message: problems.to_string(),
            field: field.filter(|field| !field.is_empty()),
        }
    }
}
