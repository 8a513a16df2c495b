//! Taking the bots' `debug` drawings out of a replay. No rule reads them, so what is left still verifies.
//!
//! Only the lines that hold one are parsed, so this is quick, and works for a replay of any release.

use std::{
    collections::BTreeSet,
    io::{Read, Write},
};

use serde::Deserialize;
use serde_json::Value;

use crate::{
    JournalError,
    replay::{ReplayReader, ReplayWriter},
};

#[derive(Deserialize)]
struct JoinLine {
    join: SeatNumber,
}

#[derive(Deserialize)]
struct SeatNumber {
    number: u32,
}

/// The seats, as the N of `player-N`, that have a drawing in a server's own replay.
pub fn seats_with_drawings(replay: impl Read) -> Result<BTreeSet<u32>, JournalError> {
    let (mut lines, mut seats) = (Lines::open(replay)?, BTreeSet::new());
    while let Some(line) = lines.next()? {
        lines.retain_drawings(&line, |seat| {
            seats.extend(seat);
            true
        })?;
    }
    Ok(seats)
}

/// Copies a server's own replay, with no drawings but those of `kept_seats`.
pub fn copy_without_drawings(
    replay: impl Read,
    kept_seats: &BTreeSet<u32>,
    out: impl Write,
) -> Result<(), JournalError> {
    let (mut lines, mut writer) = (Lines::open(replay)?, ReplayWriter::new(out)?);
    while let Some(line) = lines.next()? {
        match lines
            .retain_drawings(&line, |seat| seat.is_some_and(|it| kept_seats.contains(&it)))?
        {
            Some(step) => writer.add(&step)?,
            None => writer.copy(&line)?,
        }
    }
    Ok(writer.finish()?)
}

struct Lines<'a> {
    reader: ReplayReader<'a>,
    /// Each unit's seat.
    seats: Vec<u32>,
}

impl<'a> Lines<'a> {
    fn open(replay: impl Read + 'a) -> Result<Self, JournalError> {
        Ok(Self { reader: ReplayReader::unchecked(replay, u64::MAX)?, seats: Vec::new() })
    }

    fn next(&mut self) -> Result<Option<Vec<u8>>, JournalError> {
        let line = self.reader.next_line()?;
        if let Some(line) = line.as_ref().filter(|line| line.starts_with(br#"{"join":"#)) {
            let JoinLine { join } =
                serde_json::from_slice(line).map_err(JournalError::unreadable)?;
            self.seats.push(join.number);
        }
        Ok(line)
    }

    /// If the line is a step with drawings, returns it with those that `keeps` accepts the seat of.
    fn retain_drawings(
        &self,
        line: &[u8],
        mut keeps: impl FnMut(Option<u32>) -> bool,
    ) -> Result<Option<Value>, JournalError> {
        if !line.starts_with(br#"{"step":"#) || memchr::memmem::find(line, br#""debug":"#).is_none()
        {
            return Ok(None);
        }
        let mut step: Value = serde_json::from_slice(line).map_err(JournalError::unreadable)?;
        let commands = step["step"].as_array_mut().into_iter().flatten();
        for command in commands.filter_map(Value::as_object_mut) {
            let unit = command.get("unit").and_then(Value::as_u64);
            let seat = unit.and_then(|unit| self.seats.get(unit as usize).copied());
            if command.contains_key("debug") && !keeps(seat) {
                command.remove("debug");
            }
        }
        Ok(Some(step))
    }
}
