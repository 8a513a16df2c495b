//! JSON merge patches (RFC 7386) between two values of one type, with no JSON made of either.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Encode, by_serde};
use crate::CommandId;

pub trait Patch: Encode + PartialEq {
    /// Appends the patch that turns `old`, which must differ, into this. Only an object has one that is not itself.
    #[inline]
    fn patch(&self, _old: &Self, out: &mut Vec<u8>) {
        self.encode(out);
    }
}

impl Patch for f64 {}
impl Patch for u64 {}
impl Patch for u32 {}
impl Patch for bool {}
impl Patch for Arc<str> {}
impl Patch for CommandId {}
impl<T: Encode + PartialEq> Patch for Vec<T> {}

impl<T: Patch> Patch for Option<T> {
    #[inline]
    fn patch(&self, old: &Self, out: &mut Vec<u8>) {
        match (self, old) {
            (Some(new), Some(old)) => new.patch(old, out),
            _ => self.encode(out),
        }
    }
}

/// For values that change too seldom to need a patch of their own.
#[cold]
pub(crate) fn patch_by_serde<T: Serialize>(new: &T, old: &T, out: &mut Vec<u8>) {
    by_serde(&difference(json!(new), &json!(old)), out);
}

fn difference(new: Value, old: &Value) -> Value {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            let mut patch: Map<_, _> = gone.map(|key| (key.clone(), Value::Null)).collect();
            for (key, value) in new.into_iter().filter(|(key, value)| old.get(key) != Some(value)) {
                let change = difference(value, old.get(&key).unwrap_or(&Value::Null));
                patch.insert(key, change);
            }
            patch.into()
        }
        (new, _) => new,
    }
}
