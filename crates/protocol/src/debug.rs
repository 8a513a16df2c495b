//! What a bot attaches to a command for those who watch it. The simulation never reads it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Action, CommandId, Place,
    input::{Key, Mistake},
};
use tickpit_text::quote;

/// Text and shapes for the viewer to draw, in map coordinates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DebugDrawing {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 512)]
    pub text: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 32)]
    pub lines: Vec<DebugLine>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 16)]
    pub circles: Vec<DebugCircle>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DebugLine {
    pub from: Place,
    pub to: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(pattern = "^#[0-9a-fA-F]{6}$")]
    pub color: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DebugCircle {
    pub center: Place,
    #[schema(minimum = 0, maximum = 1000)]
    pub radius_meters: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(pattern = "^#[0-9a-fA-F]{6}$")]
    pub color: Option<Arc<str>>,
}

/// A command that a step has run, as an onlooker is shown it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RanCommand {
    /// The tick at which its step ended.
    pub tick: u64,
    pub command_id: CommandId,
    pub actions: Vec<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug: Option<Box<DebugDrawing>>,
}

/// Refuses a colour that is not `#rrggbb`.
pub fn check_color(color: &str) -> Result<(), String> {
    let is_hex =
        |digits: &str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
    match color.strip_prefix('#') {
        Some(digits) if is_hex(digits) => Ok(()),
        _ => Err(format!("{} will not do; write a colour such as #ff8800", quote(color))),
    }
}

impl DebugDrawing {
    pub(crate) fn check(&self) -> Result<(), Mistake> {
        let lines = self.lines.iter().map(|line| ("lines", &line.color)).enumerate();
        let circles = self.circles.iter().map(|circle| ("circles", &circle.color)).enumerate();
        lines.chain(circles).try_for_each(|(index, (list, color))| {
            let path = [Key::from("debug"), list.into(), index.into(), "color".into()];
            color.as_deref().map_or(Ok(()), check_color).map_err(|why| Mistake::at(path, why))
        })
    }
}
