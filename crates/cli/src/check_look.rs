//! `tickpit check`, for the folder of a look.

use std::{
    collections::BTreeSet,
    io::{Cursor, Write},
    path::Path,
    sync::Arc,
};

use tickpit_feel::{Look, LookFolder, Stage, Summary};
use tickpit_journal::Recording;
use tickpit_protocol::BotKind;
use tickpit_session::{
    Identity,
    headless::{self, Occupant, SeatRequest},
};
use tickpit_text::{counted, printable};

use crate::{
    catalog,
    failure::{Failure, Outcome},
};

/// Time for both units of the trial to walk, shoot and be hit, and for one to go down.
const TRIAL_STEPS: u32 = 1200;

pub fn check_look(out: &mut impl Write, path: &Path) -> Outcome {
    let folder = LookFolder::at(path).map_err(Failure::Input)?;
    let look = Arc::new(folder.read().map_err(Failure::Input)?);
    let mut warnings = folder.lines(look.warnings());
    let mut complaints = folder.lines(look.defects());
    if complaints.is_empty() && look.has_behaviors() {
        let (trial, mut seen) = (try_scripts(&look)?, BTreeSet::new());
        let unplayable = trial.measures.iter().filter(|measure| measure.name == "unplayable");
        warnings.extend(unplayable.flat_map(|measure| &measure.worst).map(|worst| {
            let (path, sound) = (path.display(), &worst.what);
            format!("{path}: the sound `{sound}` cannot play; check its path, and `audio`")
        }));
        let errors = trial.behavior_errors.into_iter();
        let errors = errors.filter(|it| seen.insert((it.file.clone(), it.line)));
        complaints.extend(errors.map(|mut error| {
            error.file = path.join(&error.file).display().to_string();
            error.to_string()
        }));
    }
    warnings.iter().for_each(|warning| eprintln!("warning: {}", printable(warning)));
    if !complaints.is_empty() {
        return Err(Failure::input(complaints.join("\n")));
    }
    let verdict = match warnings.len() {
        0 => "ok".into(),
        count => format!("it plays, with {}", counted(count, "warning")),
    };
    let (path, name) = (path.display(), look.name());
    Ok(writeln!(out, "{path}: {verdict}. The look {name}: {}", look.summary())?)
}

/// Runs a look's scripts through a short duel of house bots.
fn try_scripts(look: &Arc<Look>) -> Outcome<Summary> {
    let arena = Arc::new(headless::arena(&catalog::bundled_arena("duel")?.arena));
    let seats = vec![SeatRequest { occupant: Occupant::Bot(BotKind::Hunter), team: None }; 2];
    let (mut session, seats) = headless::start(arena, Identity::new("check", 1), true, seats)
        .map_err(|why| Failure::work(format!("the trial match cannot start: {why:?}")))?;
    session.step(TRIAL_STEPS);
    let mut journal = Vec::new();
    session.take_journal(|bytes| journal.extend(bytes));
    let stage = Recording::open(Cursor::new(journal))
        .and_then(|recording| Stage::new(recording, Arc::clone(look), &seats[0].player_id));
    let summary = stage.and_then(|mut stage| Summary::of(&mut stage));
    summary.map_err(|why| Failure::work(format!("the trial match {why}")))
}
