//! Holds a JSON value against a shape, and finds all of its mistakes at once.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};
use tickpit_text::{excerpt, fold_alike, nearest, quote, unknown};

use super::{
    Key, Mistake, Shape,
    shape::{Field, TAG},
};

/// More would not be read, and looking for near names costs time.
const MAX_MISTAKES: usize = 100;

/// How strictly a value must keep to its shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Exact,
    /// Case, `_`, `-` and spaces do not count: for files that people type.
    Loose,
    /// As `Loose`, and quotes do not count either, nor the brackets of a list of one: for the tool calls
    /// of language models, whose clients often send a number or a list as text.
    Coercing,
    /// For what some release has stored: unknown keys are ignored, and text may be of any length.
    Stored,
}

impl Strictness {
    fn accepts(self, written: &str, name: &str) -> bool {
        written == name
            || (matches!(self, Self::Loose | Self::Coercing) && fold_alike(written, name))
    }
}

impl Shape {
    /// Reports the value's mistakes, and rewrites it so that it deserialises all the same: names
    /// get their proper spelling, and what is wrong is dropped or gets a stand-in.
    pub fn conform(&self, value: &mut Value, strictness: Strictness) -> Vec<Mistake> {
        let mut walk = Walk { strictness, path: Vec::new(), mistakes: Vec::new() };
        walk.keep(self, value);
        walk.mistakes
    }

    /// Checks a stored value's numbers and counts. Those limits may widen from one release to the
    /// next, and never narrow.
    pub fn check_stored(&self, value: &Value) -> Result<(), Mistake> {
        self.conform(&mut value.clone(), Strictness::Stored).into_iter().next().map_or(Ok(()), Err)
    }
}

fn coerce(shape: &Shape, value: &mut Value) {
    match (shape.resolved(), &*value) {
        (Shape::Text { .. }, Value::Number(number)) => *value = number.to_string().into(),
        (Shape::Text { .. } | Shape::Choice(_) | Shape::Either(_), _) => {}
        (_, Value::String(text)) => {
            if let Ok(unquoted) = serde_json::from_str(text) {
                *value = unquoted;
            }
        }
        _ => {}
    }
    if matches!(shape.resolved(), Shape::List { .. }) && value.is_object() {
        *value = Value::Array(vec![value.take()]);
    }
}

struct Walk {
    strictness: Strictness,
    path: Vec<Key>,
    mistakes: Vec<Mistake>,
}

impl Walk {
    fn report(&mut self, message: impl FnOnce() -> String) -> bool {
        if self.mistakes.len() < MAX_MISTAKES {
            self.mistakes.push(Mistake { path: self.path.clone(), message: message() });
        }
        false
    }

    fn under<T>(&mut self, key: impl Into<Key>, look: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.into());
        let found = look(self);
        self.path.pop();
        found
    }

    /// Checks a value that cannot be left out.
    fn keep(&mut self, shape: &Shape, value: &mut Value) {
        if !self.check(shape, value) {
            *value = shape.stand_in();
        }
    }

    /// Whether the value is usable afterwards.
    fn check(&mut self, shape: &Shape, value: &mut Value) -> bool {
        if self.strictness == Strictness::Coercing {
            coerce(shape, value);
        }
        let misfit = |value: &Value| {
            format!("{} will not do; write {}", excerpt(&value.to_string()), shape.describe())
        };
        match (shape.resolved(), &mut *value) {
            (Shape::Flag, Value::Bool(_)) => true,
            (Shape::Number { whole, range }, Value::Number(number)) => {
                let amount = number.as_f64().unwrap_or(f64::NAN);
                if !range.contains(&amount) || (*whole && amount.fract() != 0.0) {
                    return self.report(|| misfit(value));
                }
                if *whole && number.is_f64() {
                    *number = (amount as u64).into();
                }
                true
            }
            (Shape::Number { .. }, Value::String(text))
                if text.parse().is_ok_and(f64::is_finite) =>
            {
                self.report(|| {
                    format!(
                        "{} is in quotes, which makes it text; write a number without them",
                        quote(text)
                    )
                })
            }
            (Shape::Text { characters }, Value::String(text)) => {
                self.strictness == Strictness::Stored
                    || self.count(text.chars().count(), characters, "characters")
            }
            (Shape::Choice(names), Value::String(text)) => {
                match names.iter().find(|name| self.strictness.accepts(text, name)) {
                    Some(name) => {
                        text.clone_from(name);
                        true
                    }
                    None => {
                        self.report(|| unknown("value", text, names.iter().map(String::as_str)))
                    }
                }
            }
            (Shape::List { item, items }, Value::Array(list)) => {
                let fits = self.count(list.len(), items, "items");
                for (index, value) in list.iter_mut().enumerate().take(*items.end()) {
                    self.under(index, |walk| walk.keep(item, value));
                }
                fits
            }
            (Shape::Table(entry), Value::Object(members)) => {
                for (name, value) in members {
                    self.under(name.as_str(), |walk| walk.keep(entry, value));
                }
                true
            }
            (Shape::Record(fields), Value::Object(members)) => self.record(fields, members),
            (Shape::Tagged(options), Value::Object(members)) => {
                match self.variant(options, members) {
                    Some(variant) => self.check(variant, value),
                    None => false,
                }
            }
            (Shape::Keyed(fields), Value::Object(members)) if !members.is_empty() => {
                self.keyed(fields, members)
            }
            (Shape::Either(options), _) => {
                match options.iter().find(|option| option.is_kind_of(value)) {
                    Some(option) => self.check(option, value),
                    None => self.report(|| misfit(value)),
                }
            }
            _ => self.report(|| misfit(value)),
        }
    }

    fn count(&mut self, count: usize, allowed: &RangeInclusive<usize>, unit: &str) -> bool {
        allowed.contains(&count)
            || self.report(|| match *allowed.end() {
                most if count > most => format!("has {count} {unit}; use at most {most}"),
                _ => format!("has {count} {unit}; give at least {}", allowed.start()),
            })
    }

    fn variant<'a>(
        &mut self,
        options: &'a [(String, Shape)],
        members: &Map<String, Value>,
    ) -> Option<&'a Shape> {
        let tag = members.get(TAG).and_then(Value::as_str);
        let found = options.iter().find(|(name, _)| Some(name.as_str()) == tag);
        if found.is_none() {
            let names = options.iter().map(|(name, _)| name.as_str());
            let message = || match tag {
                Some(tag) => unknown(TAG, tag, names),
                None => {
                    format!("is missing; write one of {}", names.collect::<Vec<_>>().join(", "))
                }
            };
            self.under(TAG, |walk| walk.report(message));
        }
        found.map(|(_, shape)| shape)
    }

    fn keyed(&mut self, fields: &[Field], members: &mut Map<String, Value>) -> bool {
        for (written, mut value) in std::mem::take(members) {
            let field = fields.iter().find(|field| self.strictness.accepts(&written, &field.name));
            self.under(written.as_str(), |walk| match (field, members.keys().next()) {
                (None, _) => {
                    walk.report(|| {
                        unknown("key", &written, fields.iter().map(|field| field.name.as_str()))
                    });
                }
                (Some(_), Some(first)) => {
                    walk.report(|| {
                        format!("cannot stand beside `{first}`; make each an item of a list")
                    });
                }
                (Some(field), None) => {
                    walk.keep(&field.shape, &mut value);
                    members.insert(field.name.clone(), value);
                }
            });
        }
        !members.is_empty()
    }

    fn record(&mut self, fields: &[Field], members: &mut Map<String, Value>) -> bool {
        let names = || fields.iter().map(|field| field.name.as_str());
        let mut misspelt = Vec::new();
        for (written, mut value) in std::mem::take(members) {
            let field = fields.iter().find(|field| self.strictness.accepts(&written, &field.name));
            self.under(written.as_str(), |walk| match field {
                None if walk.strictness == Strictness::Stored => {}
                None => {
                    walk.report(|| {
                        misspelt.extend(nearest(&written, names()));
                        unknown("key", &written, names())
                    });
                }
                Some(field) if members.contains_key(&field.name) => {
                    walk.report(|| format!("{} is given twice; remove one", quote(&field.name)));
                }
                Some(field) if field.required => {
                    walk.keep(&field.shape, &mut value);
                    members.insert(field.name.clone(), value);
                }
                Some(field) => {
                    if !value.is_null() && walk.check(&field.shape, &mut value) {
                        members.insert(field.name.clone(), value);
                    }
                }
            });
        }
        for field in fields.iter().filter(|field| field.required) {
            if members.contains_key(&field.name) {
                continue;
            }
            members.insert(field.name.clone(), field.shape.stand_in());
            // A misspelt key is one mistake, not two.
            if !misspelt.contains(&field.name.as_str()) {
                let message = || format!("is missing; add it as {}", field.shape.describe());
                self.under(field.name.as_str(), |walk| walk.report(message));
            }
        }
        true
    }
}
