//! The tools as MCP lists them.

use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use serde::Serialize;
use tickpit_protocol::TemplateSummary;
use tickpit_tools::{Definition, Effect, Nothing, Summary, rules_tool, seat_tools};
use utoipa::ToSchema;

use crate::arguments::{Feel, Join};

/// What `templates` gives.
#[derive(Serialize, ToSchema)]
pub(crate) struct Templates {
    /// A line for each.
    pub text: String,
    pub templates: Vec<TemplateSummary>,
}

pub(crate) fn tools() -> Vec<Tool> {
    let before = [
        rules_tool(),
        Definition::new::<Nothing>(
            "templates",
            "List the kinds of match",
            "The contests and scenarios that `join` can start, with the scenarios in the order to \
             learn them.",
            Effect::Reads,
        )
        .giving::<Templates>(),
        Definition::new::<Join>(
            "join",
            "Take a seat",
            "Takes a seat, waits for the match to start, and gives the first view.",
            Effect::Plays,
        )
        .giving::<Summary>(),
    ];
    let after = [
        Definition::new::<Feel>(
            "feel",
            "Measure a spectator's view",
            "In numbers, what a spectator of one unit sees and hears: camera, animation, sound and \
             rumble. It sees through fog, so for your own match it works once that is over.",
            Effect::Reads,
        ),
        Definition::new::<Nothing>(
            "leave",
            "Give up the seat",
            "Gives up your seat. In a match that goes on, you lose.",
            Effect::GivesUp,
        ),
    ];
    before.into_iter().chain(seat_tools()).chain(after).map(as_tool).collect()
}

fn as_tool(definition: Definition) -> Tool {
    let Definition { name, title, description, effect, input_schema, output_schema } = definition;
    // Every tool stays within the one server that the user named.
    let annotations = ToolAnnotations::with_title(title)
        .read_only(effect == Effect::Reads)
        .destructive(effect == Effect::GivesUp)
        .idempotent(effect != Effect::Plays)
        .open_world(false);
    let mut tool =
        Tool::new(name, description, input_schema).with_title(title).annotate(annotations);
    tool.output_schema = output_schema.map(Arc::new);
    tool
}
