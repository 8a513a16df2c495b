//! Drawing a scenario's secrets, and writing them where the file has `{name}`.

use std::{collections::BTreeMap, sync::Arc};

use rand::seq::IndexedRandom;

use super::SeededRng;
use crate::{Layout, Secret};

/// Words alternate between these, so that a person can say them and a model can copy them.
const LETTERS: [&[u8]; 2] = [b"bdfghjklmnprstvz", b"aeiou"];

pub(super) fn draw(layout: &mut Layout, rng: &mut SeededRng) {
    let mut drawn: BTreeMap<Arc<str>, (&Secret, Arc<str>)> = BTreeMap::new();
    let written = Arc::clone(&layout.stages);
    for (name, secret) in written.iter().flat_map(|stage| &stage.secrets) {
        let text = match secret {
            Secret::Letters(length) => {
                let letter = |index: u32| LETTERS[index as usize % 2].choose(rng).copied();
                (0..length.0).filter_map(letter).map(char::from).collect::<String>().into()
            }
            Secret::OneOf(options) => {
                let is_left = |option: &&Arc<str>| {
                    !drawn.values().any(|(other, text)| *other == secret && text == *option)
                };
                let left: Vec<_> = options.iter().filter(is_left).collect();
                left.choose(rng)
                    .copied()
                    .or_else(|| options.choose(rng))
                    .cloned()
                    .unwrap_or_default()
            }
        };
        drawn.insert(name.clone(), (secret, text));
    }
    if drawn.is_empty() {
        return;
    }
    let fill = &mut |text: &mut Arc<str>| {
        *text = substitute(text, |name| Some(&*drawn.get(name)?.1)).into();
    };
    layout.spawns.iter_mut().filter_map(|spawn| spawn.class.as_mut()).for_each(&mut *fill);
    Arc::make_mut(&mut layout.stages).iter_mut().for_each(|stage| stage.visit_texts(fill));
}

/// What stands between each `{` and the next `}`, where that could be a secret's name.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let enclosed = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    enclosed.filter(move |name| !name.is_empty() && name.chars().all(is_plain))
}

/// Replaces each `{name}` that `value_of` knows. Other braces stay as they are.
fn substitute<'a>(text: &str, value_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
            Some((value, rest)) => filled.extend([value, rest]),
            None => filled.extend(["{", part]),
        }
    }
    filled
}
