//! What can be asked of a rerun, and how a query says it.

use tickpit_protocol::{Error, FrameOptions};

use crate::http::Query;

const DEFAULT_LIMIT: i64 = 40;
const MAX_LIMIT: i64 = 200;

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Frame,
    Frames,
    Stage,
}

pub(crate) struct Request {
    pub part: Part,
    pub unit: Option<String>,
    pub tick: Option<i64>,
    pub limit: usize,
    pub options: FrameOptions,
    pub look: Option<String>,
}

impl Part {
    /// With the last segment of each one's path.
    pub const NAMED: [(&str, Self); 3] =
        [("frame", Self::Frame), ("frames", Self::Frames), ("stage", Self::Stage)];
}

impl Request {
    pub fn read(part: Part, query: &Query) -> Result<Self, Error> {
        let options = match part {
            Part::Frame => query.frame_options(&["unit", "tick"])?,
            Part::Frames => query.frame_options(&["unit", "tick", "limit"])?,
            Part::Stage => {
                query.allow_only(["unit", "tick", "limit", "look"].into_iter())?;
                FrameOptions::default()
            }
        };
        let tick = query.whole_number("tick")?;
        Ok(Self {
            part,
            unit: query.get("unit").map(String::from),
            // A page begins at the start, and a single frame is the last.
            tick: if matches!(part, Part::Frame) { tick } else { tick.or(Some(0)) },
            limit: query.number_within("limit", 1..=MAX_LIMIT)?.unwrap_or(DEFAULT_LIMIT) as usize,
            options,
            look: query.get("look").map(String::from),
        })
    }
}
