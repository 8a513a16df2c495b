//! `tickpit replay frame`

use std::{
    fs,
    io::{self, Cursor, Write},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use tickpit_contest::read_recording;
use tickpit_feel::{tick_to_watch, unit_to_watch};
use tickpit_journal::Recording;
use tickpit_protocol::{FrameOptions, TilesMode, ticks};
use tickpit_session::{Rerun, RerunCursor};

use crate::{
    failure::{Failure, Outcome, bad_flag},
    values,
};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or the journal of a finished match.
    file: PathBuf,
    /// The unit, by id or gaii [default: the first that is still up]
    #[arg(long, value_name = "PLAYER")]
    unit: Option<String>,
    /// The frame is the unit's latest at or before this tick [default: the match's last]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    tick: Option<i64>,
    /// The game time, in place of --tick.
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, conflicts_with = "tick")]
    at: Option<Duration>,
    /// Which of the known tiles to print: all, ascii or none.
    #[arg(long, value_name = "WHICH", default_value = "all")]
    tiles: TilesMode,
}

pub fn run(args: &Args) -> Outcome {
    let result = read_recording(&args.file, |mut recording| recording.read_result())?;
    let result = result.ok_or_else(|| {
        let file = args.file.display();
        Failure::input(format!("{file}: the match has not ended; ask its server for a live frame"))
    })?;
    let tick = match args.at {
        Some(at) => tick_to_watch(&result, "--at, as a tick", Some(ticks(at.as_secs_f64()) as i64)),
        None => tick_to_watch(&result, "--tick", args.tick),
    };
    let tick = tick.map_err(bad_flag)?;
    let unit = unit_to_watch(&result, args.unit.as_deref(), tick).map_err(bad_flag)?;
    let options = FrameOptions { tiles: args.tiles, ..FrameOptions::default() };
    let frame = read_recording(&args.file, |_| {
        let bytes: Arc<[u8]> = fs::read(&args.file)?.into();
        let mut rerun = Rerun::new(Box::new(move || Recording::open(Cursor::new(bytes.clone()))))?;
        Ok(rerun.seek(tick)?.frame(&unit, options, &mut RerunCursor::default()))
    })?;
    let mut out = io::stdout().lock();
    serde_json::to_writer_pretty(&mut out, &frame.map_err(bad_flag)?).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
