//! Choosing a part of an answer: sections, entities, fields and pages.

use serde_json::{Value, json};
use tickpit_protocol::Error;
use tickpit_text::{quote, unknown};
use wildmatch::WildMatch;

use crate::{FeelView, stage::Label};

pub const SECTIONS: &[&str] = &[
    "player",
    "camera",
    "animators",
    "audio",
    "particles",
    "haptics",
    "animator_misses",
    "behavior_errors",
    "behavior_logs",
    "clips",
    "unit",
    "frame",
];

pub const ANIMATOR_FIELDS: &[&str] = &[
    "position",
    "states",
    "joints",
    "bind_deviation",
    "pose",
    "feet",
    "foot_joints",
    "feet_from",
    "feet_method",
    "feet_confidence",
    "feet_reason",
    "feet_unknown",
    "rig_joints",
    "clips",
    "loop_seams",
    "loop_ranges",
    "strides",
    "pops",
    "gait",
    "rig",
    "entity",
];

pub const ENTITY_FIELDS: &[&str] = &["name", "tags", "transform", "anim", "id"];

const GROUPS: [(&str, [&str; 4]); 2] = [
    ("gait", ["feet", "foot_joints", "feet_from", "feet_unknown"]),
    ("rig", ["joints", "rig_joints", "pose", "bind_deviation"]),
];

const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_BYTES: usize = 512;

/// The default keeps everything.
#[derive(Debug, Clone, Default)]
pub struct Query {
    sections: Option<Vec<&'static str>>,
    fields: Option<Vec<&'static str>>,
    /// The patterns for ids, names and tags, in that order.
    patterns: [Option<Vec<WildMatch>>; 3],
    limit: Option<usize>,
    cursor: usize,
}

/// One page of an answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Page<T> {
    pub body: T,
    /// The number of animators or entities on all pages.
    pub total: usize,
    pub next_cursor: Option<usize>,
}

impl<T> Page<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Page<U> {
        Page { body: change(self.body), total: self.total, next_cursor: self.next_cursor }
    }
}

/// The items of a list. An empty list counts as none given.
fn items(text: Option<&str>) -> Option<Vec<&str>> {
    let items: Vec<_> = text?.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    (!items.is_empty()).then_some(items)
}

fn choices(
    (parameter, what): (&str, &str),
    text: Option<&str>,
    known: &[&'static str],
) -> Result<Option<Vec<&'static str>>, Error> {
    let choose = |item: &str| {
        known.iter().copied().find(|known| *known == item).ok_or_else(|| {
            let hint = unknown(what, item, known.iter().copied());
            let opening =
                if hint.ends_with('?') { hint } else { format!("unknown {what} {}.", quote(item)) };
            Error::invalid(parameter, &format!("{opening} The {what}s are {}.", known.join(", ")))
        })
    };
    items(text).map(|items| items.into_iter().map(choose).collect()).transpose()
}

fn patterns(parameter: &str, text: Option<&str>) -> Result<Option<Vec<WildMatch>>, Error> {
    let Some(items) = items(text) else { return Ok(None) };
    if items.len() > MAX_PATTERNS || items.iter().any(|item| item.len() > MAX_PATTERN_BYTES) {
        let why =
            format!("is too long; give up to {MAX_PATTERNS} patterns of {MAX_PATTERN_BYTES} bytes");
        return Err(Error::invalid(parameter, &why));
    }
    Ok(Some(items.into_iter().map(WildMatch::new).collect()))
}

impl Query {
    pub const PARAMETERS: [&str; 7] = ["id", "entity", "name", "tag", "fields", "limit", "cursor"];

    /// Reads `section` and the [`PARAMETERS`](Self::PARAMETERS). `fields` are those that may be
    /// chosen.
    pub fn parse(
        get: impl Fn(&str) -> Option<String>,
        fields: &[&'static str],
    ) -> Result<Self, Error> {
        let ids = [get("id"), get("entity")].map(Option::unwrap_or_default).join(",");
        let number = |name: &str, least: usize, fix: &str| {
            let parse = |text: String| {
                let number = text.parse().ok().filter(|&number: &usize| number >= least);
                number.ok_or_else(|| {
                    Error::invalid(name, &format!("{} will not do; {fix}", quote(&text)))
                })
            };
            get(name).map(parse).transpose()
        };
        Ok(Self {
            sections: choices(("section", "section"), get("section").as_deref(), SECTIONS)?,
            fields: choices(("fields", "field"), get("fields").as_deref(), fields)?,
            patterns: [
                patterns("id", Some(&ids))?,
                patterns("name", get("name").as_deref())?,
                patterns("tag", get("tag").as_deref())?,
            ],
            limit: number("limit", 1, "write a whole number from 1")?,
            cursor: number("cursor", 0, "send the last page's x-argus-next-cursor")?.unwrap_or(0),
        })
    }

    pub(crate) fn is_of_all_entities(&self) -> bool {
        self.patterns.iter().all(Option::is_none)
    }

    pub(crate) fn keeps(&self, label: &Label) -> bool {
        let texts =
            [std::slice::from_ref(&label.id), std::slice::from_ref(&label.name), &label.tags];
        self.patterns.iter().zip(texts).all(|(patterns, texts)| {
            let matches = |pattern: &WildMatch| texts.iter().any(|text| pattern.matches(text));
            patterns.as_ref().is_none_or(|patterns| patterns.iter().any(matches))
        })
    }

    /// The records of the entities that the query keeps.
    pub(crate) fn kept<'a, T: Clone + 'a>(
        &self,
        records: impl IntoIterator<Item = &'a (Label, T)>,
    ) -> Vec<T> {
        records.into_iter().filter(|it| self.keeps(&it.0)).map(|it| it.1.clone()).collect()
    }

    pub(crate) fn page<T>(&self, all: Vec<T>) -> Page<Vec<T>> {
        let (total, limit) = (all.len(), self.limit.unwrap_or(usize::MAX));
        Page {
            body: all.into_iter().skip(self.cursor).take(limit).collect(),
            total,
            next_cursor: Some(self.cursor.saturating_add(limit)).filter(|&next| next < total),
        }
    }

    fn has_section(&self, name: &str) -> bool {
        self.sections.as_ref().is_none_or(|sections| sections.contains(&name))
    }

    fn has_field(&self, name: &str) -> bool {
        let holds = |field: &&str| {
            *field == name
                || GROUPS.iter().any(|(group, members)| group == field && members.contains(&name))
        };
        self.fields.as_ref().is_none_or(|fields| fields.iter().any(holds))
    }

    /// The view with only the chosen sections and fields.
    pub fn trim_feel(&self, view: &FeelView) -> Value {
        let mut view = json!(view);
        let is_clips_only = !self.has_section("animators");
        keep_keys(&mut view, |key| {
            key == "frame"
                || key == "look_errors"
                || self.has_section(key)
                || (key == "animators" && self.has_section("clips"))
        });
        for animator in
            view.get_mut("animators").and_then(Value::as_array_mut).into_iter().flatten()
        {
            keep_keys(animator, |key| match is_clips_only {
                _ if key == "entity" => true,
                true => key == "clips" || (self.fields.is_some() && self.has_field(key)),
                false => {
                    self.has_field(key)
                        || (key == "clips" && self.sections.is_some() && self.has_section(key))
                }
            });
        }
        view
    }

    /// The entities with only the chosen fields.
    pub fn trim_entities(&self, entities: &[crate::EntityView]) -> Value {
        let mut list = json!(entities);
        for entity in list.as_array_mut().into_iter().flatten() {
            keep_keys(entity, |key| key == "id" || self.has_field(key));
        }
        list
    }
}

fn keep_keys(object: &mut Value, keeps: impl Fn(&str) -> bool) {
    if let Some(members) = object.as_object_mut() {
        members.retain(|key, _| keeps(key));
    }
}
