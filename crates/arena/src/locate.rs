//! Finds the line on which a key was written. This runs only for files with mistakes.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use tickpit_protocol::input::Key;
use tickpit_text::fold_alike;
use toml::de::{DeTable, DeValue};

use crate::Format;

/// Deeper than any key of an arena file.
const MAX_DEPTH: usize = 8;

/// Where a value starts in the text, and where its members do.
struct SpanTree {
    offset: usize,
    /// For a string of several lines, how far below its start each map row is.
    row_lines: Vec<usize>,
    members: Vec<(Key, SpanTree)>,
}

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// For each path, the line of its last key that the text holds.
pub(crate) fn lines<'a>(
    text: &str,
    format: Format,
    paths: impl Iterator<Item = &'a [Key]>,
) -> Vec<Option<usize>> {
    let tree = match format {
        Format::Json => serde_json::from_str(text).ok().map(|raw| SpanTree::of_json(text, raw, 0)),
        Format::Toml => DeTable::parse(text)
            .ok()
            .map(|table| SpanTree::of_toml(text, &DeValue::Table(table.into_inner()), 0..0)),
    };
    paths.map(|path| tree.as_ref()?.line(text, path)).collect()
}

impl SpanTree {
    fn line(&self, text: &str, path: &[Key]) -> Option<usize> {
        let (key, rest) = path.split_first()?;
        if let (Key::Index(row), false) = (key, self.row_lines.is_empty()) {
            return Some(line_at(text, self.offset) + self.row_lines.get(*row)?);
        }
        let loosely = |written: &Key| match (written, key) {
            (Key::Name(written), Key::Name(name)) => fold_alike(written, name),
            _ => false,
        };
        let exact = self.members.iter().find(|(written, _)| written == key);
        let (_, member) =
            exact.or_else(|| self.members.iter().find(|(written, _)| loosely(written)))?;
        member.line(text, rest).or(Some(line_at(text, member.offset)))
    }

    fn of_json(text: &str, raw: &RawValue, depth: usize) -> Self {
        let nested = |key: Key, raw: &RawValue| (key, Self::of_json(text, raw, depth + 1));
        let members = match raw.get().as_bytes().first() {
            Some(b'{') if depth < MAX_DEPTH => {
                serde_json::from_str::<BTreeMap<String, &RawValue>>(raw.get())
                    .unwrap_or_default()
                    .into_iter()
                    .map(|(name, raw)| nested(Key::Name(name), raw))
                    .collect()
            }
            Some(b'[') if depth < MAX_DEPTH => serde_json::from_str::<Vec<&RawValue>>(raw.get())
                .unwrap_or_default()
                .into_iter()
                .enumerate()
                .map(|(index, raw)| nested(Key::Index(index), raw))
                .collect(),
            _ => Vec::new(),
        };
        // A raw value borrows from the text, so their addresses give its offset.
        let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
        Self { offset, row_lines: Vec::new(), members }
    }

    fn of_toml(text: &str, value: &DeValue<'_>, span: std::ops::Range<usize>) -> Self {
        let nested = |key: Key, value: &toml::Spanned<DeValue<'_>>| {
            (key, Self::of_toml(text, value.get_ref(), value.span()))
        };
        let mut tree = Self { offset: span.start, row_lines: Vec::new(), members: Vec::new() };
        match value {
            DeValue::Table(table) => {
                let members =
                    table.iter().map(|(key, value)| nested((&**key.get_ref()).into(), value));
                tree.members = members.collect();
            }
            DeValue::Array(items) => {
                let members =
                    items.iter().enumerate().map(|(index, item)| nested(index.into(), item));
                tree.members = members.collect();
            }
            DeValue::String(_) => {
                let written = text.get(span).unwrap_or_default().trim_matches(['"', '\'']);
                let lines =
                    written.lines().enumerate().skip_while(|(_, line)| line.trim().is_empty());
                tree.row_lines = lines.map(|(below, _)| below).collect();
            }
            _ => {}
        }
        tree
    }
}
