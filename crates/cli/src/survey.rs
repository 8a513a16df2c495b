//! `tickpit check --seeds`: what many seeds of an arena show, for its author.

use std::{io::Write, ops::Range};

use tickpit_arena::Arena;
use tickpit_contest::{run::percent, survey};
use tickpit_protocol::{BotKind, seconds};
use tickpit_statistics::Tally;
use tickpit_text::printable;

use crate::{
    failure::Outcome,
    run::{interval, progress_bar},
    table::{row, write_table},
};

/// Of the seeds on which something went wrong, this many are named.
const MAX_NAMED: usize = 5;

/// `bot` takes the place of a scenario's solution, or of a contest's `fillWithBots`.
pub fn write(
    out: &mut impl Write,
    arena: &Arena,
    seeds: Range<u64>,
    bot: Option<BotKind>,
) -> Outcome {
    let count = (seeds.end - seeds.start) as u32;
    writeln!(out, "Seeds {} to {}:\n", seeds.start, seeds.end - 1)?;
    if arena.is_scenario() {
        write_scenario(out, arena, bot.or(arena.solution), seeds, count)?;
    } else {
        write_contest(out, arena, bot.unwrap_or(arena.filler()), seeds, count)?;
    }
    if let Some(seed) = arena.seed {
        writeln!(
            out,
            "\nThe file has `seed = {seed}`, so a server plays only that one. Remove it to get the others."
        )?;
    }
    Ok(writeln!(out)?)
}

fn write_scenario(
    out: &mut impl Write,
    arena: &Arena,
    solution: Option<BotKind>,
    seeds: Range<u64>,
    count: u32,
) -> Outcome {
    let progress = progress_bar(count.into());
    let found = survey::of_scenario(arena, solution, seeds, &|| progress.inc(1))?;
    progress.finish_and_clear();
    let passes =
        |who: String, passed: usize| row![who, passed, percent(passed as f64 / f64::from(count))];
    let solved = solution.zip(found.unsolved.as_ref());
    let mut rows = vec![row!["PLAYER", "PASSED", "RATE"]];
    rows.extend(solved.map(|(kind, failed)| {
        passes(format!("the solution, {kind}"), count as usize - failed.len())
    }));
    rows.push(passes("idle".into(), found.passed_by_idle.len()));
    rows.extend(solved.map(|_| passes("a blind tape".into(), found.passed_by_tape.len())));
    write_table(out, &rows)?;

    let Some((_, unsolved)) = solved else {
        return Ok(writeln!(
            out,
            "\nGive the file a `solution`, or name one with --bot, to try that and a tape of it."
        )?);
    };
    writeln!(out, "\nA blind tape is the solution's commands from the seed before.")?;
    for (seed, why) in unsolved.iter().take(MAX_NAMED) {
        writeln!(out, "The solution cannot win seed {seed}: {}", printable(why))?;
    }
    if unsolved.len() > MAX_NAMED {
        writeln!(out, "It cannot win {} more.", unsolved.len() - MAX_NAMED)?;
    }
    if let Some(seed) = found.passed_by_idle.first() {
        writeln!(out, "Doing nothing passes seed {seed}.")?;
    }
    Ok(())
}

fn write_contest(
    out: &mut impl Write,
    arena: &Arena,
    bot: BotKind,
    seeds: Range<u64>,
    count: u32,
) -> Outcome {
    let progress = progress_bar(count.into());
    let found = survey::of_contest(arena, bot, seeds, &|| progress.inc(1))?;
    progress.finish_and_clear();
    let mut rows = vec![row![
        format!("WITH {bot} IN EVERY SEAT").to_uppercase(),
        "MATCHES",
        "SHARE",
        "95% INTERVAL"
    ]];
    let wins = found.wins.iter().map(|(side, &wins)| (format!("{side} won"), wins));
    for (what, matches) in wins.chain([("drawn".into(), found.draws)]) {
        let rate = Tally { successes: matches, matches: count, different: count }.rate();
        rows.push(row![what, matches, percent(rate.estimate), interval(rate)]);
    }
    write_table(out, &rows)?;
    let last = found.ticks.len() - 1;
    let [least, median, most] = [0, last / 2, last].map(|index| seconds(found.ticks[index]));
    writeln!(out, "\nLength: {median:.1} s at the median, from {least:.1} to {most:.1} s.")?;
    let different = found.different;
    Ok(writeln!(
        out,
        "Different matches, when the bots draw the same dice in each: {different} of {count}."
    )?)
}
