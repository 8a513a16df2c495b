//! `tickpit run` with several scenarios.

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::PathBuf,
    sync::Arc,
};

use clap::ArgMatches;
use serde_json::{Value, json};
use tickpit_arena::Arena;
use tickpit_contest::run::{JunitFile, Run, Suite, Summary, percent};
use tickpit_statistics::Tally;

use super::{
    Args, print_note, progress_bar,
    report::{interval, write_kept_replays},
};
use crate::{
    catalog,
    failure::{Failure, Outcome},
    table::{row, write_table},
};

const MATCHES_PER_TASK: NonZeroU32 = NonZeroU32::new(10).unwrap();

pub fn run(args: &Args, flags: &ArgMatches) -> Outcome {
    let (arenas, files) = (tasks(args)?, Vec::from_iter(args.arenas.iter().map(PathBuf::as_path)));
    let options = args.play.options(flags, &files, MATCHES_PER_TASK)?;
    let suite = Suite::new(&Vec::from_iter(arenas.iter().map(|it| &**it)), &options, &print_note)?;
    let mut junit = args.play.junit_file()?;
    let progress = progress_bar(suite.tasks.iter().map(|plan| u64::from(plan.matches)).sum());
    let mut summaries = Vec::new();
    for plan in &suite.tasks {
        let mut run = Run::new(plan);
        while run.play_batch(&mut junit, &|| progress.inc(1))?.is_some() {}
        summaries.push(run.summary);
    }
    progress.finish_and_clear();
    junit.map(JunitFile::finish).transpose()?;
    let out = &mut io::stdout().lock();
    if args.play.json {
        writeln!(out, "{}", as_json(&summaries))?;
    } else {
        write_score(out, &summaries)?;
        write_kept_replays(out, &args.play, &summaries)?;
    }
    Ok(suite.verdict(&summaries)?)
}

/// The tiers' scenarios in the order of their lessons, and then those that are named.
fn tasks(args: &Args) -> Outcome<Vec<Arc<Arena>>> {
    let (bundled, mut tasks) = (catalog::bundled()?, Vec::new());
    for &tier in &args.tiers {
        let mut lessons = Vec::from_iter(bundled.arenas().filter(|it| it.tier() == Some(tier)));
        if lessons.is_empty() {
            return Err(Failure::input(format!(
                "there is no tier {tier}; `tickpit arenas` lists them"
            )));
        }
        lessons.sort_by_key(|arena| &arena.description);
        tasks.extend(lessons.into_iter().map(|arena| Arc::new(Arena::clone(arena))));
    }
    for name in &args.arenas {
        tasks.push(catalog::find(name)?.arena);
    }
    Ok(tasks)
}

fn as_json(summaries: &[Summary<'_>]) -> Value {
    let task = |summary: &Summary<'_>| {
        let passes @ Tally { successes, matches, different } = summary.passes();
        json!({
            "name": summary.plan.arena.name,
            "seed": summary.plan.first_seed,
            "matches": matches,
            "different": different,
            "passed": successes,
            "rate": passes.rate(),
        })
    };
    json!({"score": Suite::score(summaries), "tasks": Vec::from_iter(summaries.iter().map(task))})
}

fn write_score(out: &mut impl Write, summaries: &[Summary<'_>]) -> io::Result<()> {
    let mut rows = vec![row!["TASK", "FROM SEED", "PASSED", "RATE", "95% INTERVAL", ""]];
    for summary in summaries {
        let passes @ Tally { successes, matches, different } = summary.passes();
        rows.push(row![
            summary.plan.arena.name,
            summary.plan.first_seed,
            format!("{successes} of {matches}"),
            percent(passes.rate().estimate),
            interval(passes.rate()),
            if different < matches {
                format!("with copies, so it counts as {different}")
            } else {
                String::new()
            }
        ]);
    }
    write_table(out, &rows)?;
    let score = Suite::score(summaries);
    writeln!(
        out,
        "\nScore: {}, with a 95% interval of {}",
        percent(score.estimate),
        interval(score)
    )
}
