//! A run's results, for people: one match in full, or many as rates.

use std::io::{self, Write};

use tickpit_contest::{
    NamedPlayer,
    run::{Summary, percent},
};
use tickpit_protocol::{MatchResult, Standing, seconds};
use tickpit_statistics::Interval;
use tickpit_text::{counted, printable};

use super::PlayFlags;
use crate::table::{row, write_table};

pub fn write_summary(out: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    match &summary.first {
        Some(result) if summary.matches == 1 => write_match(out, result),
        _ => write_rates(out, summary),
    }
}

/// Names them, since an earlier run's may lie beside them.
pub fn write_kept_replays(
    out: &mut impl Write,
    args: &PlayFlags,
    summaries: &[Summary<'_>],
) -> io::Result<()> {
    let replays = Vec::from_iter(summaries.iter().flat_map(|it| &it.lost_replays));
    match replays.len() {
        _ if !args.losses_only => return Ok(()),
        0 => writeln!(out, "\nNo match was lost, so no replay was written.")?,
        _ => writeln!(out, "\nThe replays of this run's losses:")?,
    }
    replays.iter().try_for_each(|path| writeln!(out, "  {}", path.display()))
}

/// The ends of a share's interval.
pub fn interval(share: Interval) -> String {
    format!("{} to {}", percent(share.low), percent(share.high))
}

fn write_pass_rates(out: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    let mut rows = vec![row!["STAGE", "PASSED", "RATE", "95% INTERVAL"]];
    for (index, (name, passes)) in summary.stages.iter().enumerate() {
        let rate = summary.tally(*passes).rate();
        rows.push(row![
            format!("{}. {name}", index + 1),
            passes,
            percent(rate.estimate),
            interval(rate)
        ]);
    }
    write_table(out, &rows)
}

fn write_rates(out: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    let Summary { plan, matches, draws, .. } = *summary;
    let (name, seed) = (printable(&plan.arena.name), plan.first_seed);
    let mean_seconds = seconds(summary.ticks) / f64::from(matches);
    writeln!(
        out,
        "{name}: {matches} matches from seed {seed}, {mean_seconds:.1} s each on average\n"
    )?;
    let different = summary.different();
    if different < matches {
        let trials = counted(different as usize, "trial");
        writeln!(
            out,
            "Some matches were copies of others, so the intervals are those of {trials}.\n"
        )?;
    }
    if !summary.stages.is_empty() {
        return write_pass_rates(out, summary);
    }
    let mut rows = vec![row!["PLAYER", "WON", "DRAWN", "LOST", "WIN RATE", "95% INTERVAL"]];
    for (index, (player, &wins)) in
        NamedPlayer::labels(&plan.players).iter().zip(&summary.wins).enumerate()
    {
        let rate = summary.tally(wins).rate();
        rows.push(row![
            format!("{}. {player}", index + 1),
            wins,
            draws,
            matches - wins - draws,
            percent(rate.estimate),
            interval(rate)
        ]);
    }
    write_table(out, &rows)?;
    let endings: Vec<_> =
        summary.endings.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
    writeln!(out, "\nEnded by: {}", endings.join(", "))
}

pub fn write_match(out: &mut impl Write, result: &MatchResult) -> io::Result<()> {
    let cause = result.abort_cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    writeln!(out, "{}\n", printable(&format!("{}: {}{cause}", result.name, result.headline())))?;
    if let Some(scenario) = &result.scenario {
        let mut rows = vec![row!["STAGE", "SECONDS", "OUTCOME"]];
        for (index, stage) in scenario.stages.iter().enumerate() {
            rows.push(row![
                format!("{}. {}", index + 1, stage.name),
                format!("{:.1}", stage.seconds),
                stage.reason.as_deref().unwrap_or("passed")
            ]);
        }
        write_table(out, &rows)?;
        writeln!(out)?;
    }
    let mut rows = vec![row!["RANK", "PLAYER", "TEAM", "SCORE", "DEALT", "TAKEN", "FATE"]];
    for standing in &result.ranking {
        let fate = match standing.down_reason.zip(standing.down_tick) {
            _ if standing.forfeit.is_some() => "forfeited".into(),
            Some((reason, tick)) => format!("down at {:.1} s: {reason}", seconds(tick)),
            None => "up".into(),
        };
        let [dealt, taken] =
            [standing.damage_dealt, standing.damage_taken].map(|damage| format!("{damage:.1}"));
        rows.push(row![
            standing.rank,
            standing.gaii,
            standing.team.as_deref().unwrap_or("-"),
            standing.score,
            dealt,
            taken,
            fate
        ]);
    }
    write_table(out, &rows)?;
    write_energy(out, &result.ranking)?;
    writeln!(out, "\nseed {}, state hash {}", result.seed, printable(&result.state_hash))
}

/// Where each unit's energy went, and which of its commands failed, the most first.
fn write_energy(out: &mut impl Write, ranking: &[Standing]) -> io::Result<()> {
    let most_first = |mut parts: Vec<(&str, f64)>, decimals: usize| {
        parts.retain(|(_, amount)| *amount >= 0.05);
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let parts = Vec::from_iter(
            parts.iter().map(|(what, amount)| format!("{what} {amount:.decimals$}")),
        );
        if parts.is_empty() { "-".into() } else { parts.join(", ") }
    };
    let mut rows =
        vec![row!["PLAYER", "START", "GAINED", "LEFT", "ENERGY WENT TO", "FAILED COMMANDS"]];
    for standing in ranking {
        let Some(energy) = &standing.energy else { return Ok(()) };
        let actions = energy.actions.iter().map(|(action, &cost)| (action.name(), cost));
        let drains = energy.drains.iter().map(|(drain, &lost)| (drain.name(), lost));
        let spent = actions.chain(drains).chain([("damage", standing.damage_taken)]).collect();
        let failed =
            standing.failed_commands.iter().map(|(outcome, &count)| (outcome.name(), count.into()));
        let [initial, gained, left] =
            [energy.initial, energy.gained, energy.left].map(|it| format!("{it:.1}"));
        rows.push(row![
            standing.gaii,
            initial,
            gained,
            left,
            most_first(spent, 1),
            most_first(failed.collect(), 0)
        ]);
    }
    writeln!(out)?;
    write_table(out, &rows)
}
