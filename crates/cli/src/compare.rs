//! `tickpit compare`: is one player better than another?

use std::{
    io::{self, Write},
    num::NonZeroU32,
    path::PathBuf,
};

use clap::ArgMatches;
use indicatif::ProgressBar;
use serde_json::json;
use tickpit_contest::{
    Player,
    compare::{Comparison, Findings, Options},
    run::percent,
};
use tickpit_statistics::{Decision, Interval};
use tickpit_text::{counted, printable};

use crate::{
    catalog,
    failure::{Failure, Outcome},
    programs::{PlayerFlags, ProgramFlags},
    run::print_note,
    table::{row, write_table},
    values::number_between,
};

#[derive(clap::Args)]
pub struct Args {
    /// An arena file, or the name of a bundled arena. In a scenario, pass rates are compared.
    arena: PathBuf,
    #[command(flatten)]
    players: PlayerFlags,
    /// Has both play this opponent, and not each other: a house bot's kind, or a shell command. Give it
    /// once for each.
    #[arg(long, value_name = "PLAYER", value_parser = opponents)]
    against: Vec<Opponents>,
    /// The least difference that matters, in Elo. Half of it takes four times as long.
    #[arg(long, value_name = "ELO", default_value = "30", value_parser = |it: &str| number_between(it, 1.0, 200.0))]
    margin: f64,
    /// Gives up as undecided after this many seeds.
    #[arg(long, value_name = "N", default_value = "5000")]
    max_pairs: NonZeroU32,
    /// The first pair's seed; pair i uses seed + i [default: the arena's, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    programs: ProgramFlags,
}

#[derive(Clone)]
struct Opponents(Vec<Player>);

/// House bots may be listed with commas. One word that is neither a bot nor a path is a mistyped bot.
fn opponents(text: &str) -> Result<Opponents, String> {
    let is_word = |it: char| it.is_ascii_alphabetic() || ",:-".contains(it);
    if !text.replace(", ", ",").chars().all(is_word) {
        return Ok(Opponents(vec![Player::parse(text)?]));
    }
    let bot =
        |word: &str| Player::parse(&format!("bot:{}", word.trim().trim_start_matches("bot:")));
    let bots = text.split(',').map(bot).collect::<Result<_, _>>();
    bots.map(Opponents)
        .map_err(|why| format!("{why}\nFor a program, give its path, such as ./rival"))
}

pub fn run(args: &Args, flags: &ArgMatches) -> Outcome {
    let arena = catalog::find(&args.arena)?.arena;
    let players = args.players.players(flags)?.try_into().map_err(|players: Vec<_>| {
        Failure::input(format!(
            "you named {}; give two, each with --exec CMD or --bot KIND",
            counted(players.len(), "player")
        ))
    })?;
    let options = Options {
        players,
        opponents: args.against.iter().flat_map(|it| it.0.clone()).collect(),
        seed: args.seed,
        margin_elo: args.margin,
        max_pairs: args.max_pairs,
        programs: args.programs.options(false, &[&args.arena])?,
    };
    let comparison = Comparison::new(&arena, options)?;
    let progress = ProgressBar::new_spinner();
    let findings = comparison
        .play(&|it| progress.set_message(format!("{} pairs: {}", it.pairs, lead(it.elo()))));
    progress.finish_and_clear();
    let (findings, out) = (findings?, &mut io::stdout().lock());
    if args.json {
        writeln!(
            out,
            "{}",
            json!({"verdict": findings.verdict(), "pairs": findings.pairs, "elo": findings.elo()})
        )?;
        copies(&findings).iter().for_each(|note| print_note(note));
    } else {
        let pairs = counted(findings.pairs as usize, "pair");
        writeln!(out, "{}: {pairs} from seed {}\n", printable(&arena.name), comparison.first_seed)?;
        write_findings(out, args, &comparison, &findings, arena.is_scenario())?;
    }
    let names = [&*comparison.labels[0], &comparison.labels[1], "the opponents"];
    let forfeits = names.iter().zip(&findings.forfeits).filter_map(|(name, forfeits)| {
        Some(format!(
            "{name} forfeited {} of the matches, first on {}",
            forfeits.count,
            forfeits.first.as_ref()?
        ))
    });
    let forfeits = Vec::from_iter(forfeits);
    if forfeits.is_empty() { Ok(()) } else { Err(Failure::work(forfeits.join("\n"))) }
}

fn lead(Interval { estimate, low, high }: Interval) -> String {
    let [estimate, low, high] = [estimate, low, high].map(|elo| elo.round() as i64);
    format!("{estimate:+} Elo, with a 95% interval of {low:+} to {high:+}")
}

fn copies(findings: &Findings) -> Option<String> {
    let copies = findings.pairs - findings.different();
    (copies > 0).then(|| {
        format!("{copies} of the pairs played exactly as another did. Such copies count once.")
    })
}

fn write_findings(
    out: &mut impl Write,
    args: &Args,
    comparison: &Comparison,
    findings: &Findings,
    is_scenario: bool,
) -> io::Result<()> {
    let [first, second] = &comparison.labels;
    let mut rows = vec![row!["PLAYER", if is_scenario { "PASS RATE" } else { "SCORE" }]];
    rows.extend(
        [first, second]
            .iter()
            .zip(findings.scores())
            .map(|(name, score)| row![name, percent(score)]),
    );
    write_table(out, &rows)?;
    writeln!(out, "\nThe first against the second: {}.", lead(findings.elo()))?;
    copies(findings).iter().try_for_each(|note| writeln!(out, "{note}"))?;
    match findings.verdict() {
        Decision::First => writeln!(out, "Verdict: {first} is better."),
        Decision::Second => writeln!(out, "Verdict: {second} is better."),
        Decision::Equal => {
            writeln!(out, "Verdict: equal, to within the margin of {} Elo.", args.margin)
        }
        Decision::Undecided if findings.has_only_copies_left() => {
            writeln!(
                out,
                "Verdict: undecided. New seeds bring no new matches; use an arena that varies by seed."
            )
        }
        Decision::Undecided => writeln!(out, "Verdict: undecided. Raise --max-pairs or --margin."),
    }
}
