//! `tickpit check`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_arena::{Arena, Picture, Template, unit_mark};
use tickpit_feel::{LookFolder, Looks};
use tickpit_protocol::{BotKind, ObjectKind, input::Mistake};

use crate::{
    catalog,
    check_look::check_look,
    failure::{Failure, Outcome},
    looks::LooksFlag,
    survey,
    table::{row, write_table},
};

#[derive(clap::Args)]
pub struct Args {
    /// Arena files in TOML or JSON, the names of bundled arenas, or the folders of looks.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The seed to draw the map with, and the first of --seeds [default: the arena's, else 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also plays this many seeds, up to 100000. For a scenario: how often its solution, idle and a blind
    /// tape pass. For a contest: the seats' shares, the draws, the length, and how many matches differed.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: Option<u32>,
    /// The house bot that plays --seeds [default: the solution, else fillWithBots, else hunter]
    #[arg(long, value_name = "KIND", requires = "seeds")]
    bot: Option<BotKind>,
    #[command(flatten)]
    looks: LooksFlag,
}

pub fn check(args: &Args) -> Outcome {
    let out = &mut io::stdout().lock();
    let ((installed, _), mut complaints) = (args.looks.looks()?, Vec::new());
    for file in &args.files {
        let checked = match LookFolder::path_of(file) {
            Some(folder) => check_look(out, folder),
            None => check_arena(out, file, args, &installed),
        };
        match checked {
            Err(Failure::Input(complaint)) => complaints.push(complaint),
            checked => checked?,
        }
    }
    if complaints.is_empty() { Ok(()) } else { Err(Failure::input(complaints.join("\n"))) }
}

fn check_arena(out: &mut impl Write, file: &Path, args: &Args, looks: &Looks) -> Outcome {
    let Template { document, arena } = catalog::find(file)?;
    looks.check_name(&arena.look).map_err(|error| {
        let problems = document.locate(vec![Mistake::at(["look".into()], error.message)]);
        Failure::input(problems.in_file(&file.display().to_string()))
    })?;
    write!(out, "{}: ok. ", file.display())?;
    let seed = args.seed.or(arena.seed).unwrap_or(1);
    describe(out, &arena, seed)?;
    let Some(count) = args.seeds else { return Ok(()) };
    let first = seed.min(u64::MAX - u64::from(count));
    survey::write(out, &arena, first..first + u64::from(count), args.bot)
}

fn describe(out: &mut impl Write, arena: &Arena, seed: u64) -> io::Result<()> {
    let Arena { name, mode, clock, max_players, time_limit_seconds, plan, .. } = arena;
    let layout = plan.layout(seed);
    let (width, height) = (layout.map.width(), layout.map.height());
    writeln!(
        out,
        "{name}: {mode}, {width} x {height} tiles, seats {max_players}, {clock} clock, {time_limit_seconds} s\n"
    )?;

    if plan.is_drawn() {
        let what = if plan.has_generated_map() { "map" } else { "layout" };
        writeln!(out, "Each seed has its own {what}. This is seed {seed}:\n")?;
    }

    let zones = layout.zones.iter().enumerate().map(|(index, zone)| {
        (
            Picture::ZONE,
            zone.position(),
            format!(
                "{} zone {}{}",
                zone.kind,
                zone.id(index),
                zone.order.map_or_else(String::new, |order| format!(", order {order}"))
            ),
            &zone.team,
        )
    });
    let objects = layout.objects.iter().map(|object| {
        let mark =
            if object.kind == ObjectKind::Corpse { Picture::CORPSE } else { Picture::OBJECT };
        (mark, object.position(), format!("{} {}", object.kind, object.id()), &object.team)
    });
    let spawns = (layout.spawns.iter().enumerate()).map(|(index, spawn)| {
        let class =
            spawn.class.as_ref().map_or_else(String::new, |class| format!(", class {class}"));
        (unit_mark(index), spawn.position(), format!("spawn{class}"), &spawn.team)
    });

    let mut picture = Picture::new(&layout.map.view().rows);
    let mut key = Vec::new();
    for (mark, at, what, team) in zones.chain(objects).chain(spawns) {
        picture.mark(at, mark);
        key.push(row![
            mark,
            format!("({}, {})", at.x, at.y),
            what,
            team.as_deref().unwrap_or_default()
        ]);
    }
    writeln!(out, "{picture}")?;
    write_table(out, &key)?;
    if let Some(ring) = &layout.ring {
        let at = ring.site.point().unwrap_or(layout.map.centre());
        let (radius, start, end) = (ring.end_radius_meters, ring.start_seconds, ring.end_seconds);
        writeln!(
            out,
            "\nring: closes to {radius} m round ({}, {}), from {start} s to {end} s",
            at.x, at.y
        )?;
    }
    for (index, stage) in arena.stages.iter().enumerate() {
        writeln!(
            out,
            "{}stage {}: {}",
            if index == 0 { "\n" } else { "" },
            index + 1,
            stage.name(index)
        )?;
    }
    writeln!(out)
}
