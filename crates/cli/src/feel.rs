//! `tickpit feel`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::json;
use tickpit_contest::read_recording;
use tickpit_feel::{
    ANIMATOR_FIELDS, Look, LookFolder, MEASURES, Measure, Query, Stage, Summary, tick_to_watch,
    unit_to_watch,
};
use tickpit_text::{printable, quote, unknown};

use crate::{
    failure::{Failure, Outcome, bad_flag},
    looks::LooksFlag,
    table::{row, write_table},
};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or the journal of a finished match.
    #[arg(value_name = "REPLAY")]
    file: PathBuf,
    /// A look's folder, or the name of a look [default: the arena's]
    #[arg(long, value_name = "DIR")]
    look: Option<PathBuf>,
    #[command(flatten)]
    looks: LooksFlag,
    /// The unit that the camera follows, by id or gaii [default: the first that is still up]
    #[arg(long, value_name = "PLAYER")]
    unit: Option<String>,
    /// Prints the JSON of `GET /feel` at this tick, in place of a summary of the match.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frame: Option<i64>,
    /// With --frame: only these sections, with commas.
    #[arg(long, value_name = "NAMES", requires = "frame")]
    section: Option<String>,
    /// With --frame: only these fields of each animator.
    #[arg(long, value_name = "NAMES", requires = "frame")]
    fields: Option<String>,
    /// With --frame: only these entities, as patterns with * and ?.
    #[arg(long, value_name = "PATTERNS", requires = "frame")]
    id: Option<String>,
    /// Exits with 1 if a measure of the summary is over this: `pops=0`, or for its worst frame
    /// `foot_error.worst=0.2`. Repeat it, or use commas [default: behavior_errors=0]
    #[arg(long, value_name = "MEASURE=N", value_delimiter = ',', value_parser = threshold)]
    #[arg(conflicts_with = "frame")]
    max: Vec<Threshold>,
    /// Prints the summary as one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Threshold {
    measure: String,
    is_of_worst: bool,
    limit: f64,
}

fn threshold(text: &str) -> Result<Threshold, String> {
    let (name, limit) = text.split_once('=').ok_or("write a measure and a number, as pops=0")?;
    let name = name.trim().replace('-', "_");
    let measure = name.strip_suffix(".worst").unwrap_or(&name);
    if MEASURES.iter().all(|known| known.name != measure) {
        return Err(unknown("measure", measure, MEASURES.iter().map(|known| known.name)));
    }
    let number = limit.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    let limit = number.ok_or_else(|| format!("{} will not do; write 0 or more", quote(limit)))?;
    Ok(Threshold { measure: measure.into(), is_of_worst: measure != name, limit })
}

impl Threshold {
    fn complaint(&self, measure: &Measure) -> Option<String> {
        let worst = measure.worst.as_ref().filter(|_| measure.name == self.measure)?;
        let (suffix, value) = match self.is_of_worst {
            true => (".worst", worst.value),
            false => ("", measure.value),
        };
        let (name, limit, frame) = (measure.name, self.limit, worst.frame);
        let complaint = format!("{name}{suffix} is {value}, over {limit}; see --frame {frame}");
        (value > limit).then_some(complaint)
    }
}

pub fn run(args: &Args) -> Outcome {
    let chosen = |name: &str| match name {
        "section" => args.section.clone(),
        "fields" => args.fields.clone(),
        "id" => args.id.clone(),
        _ => None,
    };
    let query = Query::parse(chosen, ANIMATOR_FIELDS).map_err(bad_flag)?;
    let (own_look, result) = read_recording(&args.file, |mut recording| {
        Ok((recording.header.arena()?.look, recording.read_result()?))
    })?;
    let result = result.ok_or_else(|| {
        let file = args.file.display();
        Failure::input(format!("{file}: the match has not ended; ask its server's GET /feel"))
    })?;
    let look = find_look(args, own_look.as_ref())?;
    let frame = tick_to_watch(&result, "frame", args.frame).map_err(bad_flag)?;
    let unit = unit_to_watch(&result, args.unit.as_deref(), frame).map_err(bad_flag)?;
    let out = &mut io::stdout().lock();
    if args.frame.is_some() {
        let view = read_recording(&args.file, |recording| {
            let mut stage = Stage::new(recording, look, &unit)?;
            stage.advance_to(frame)?;
            Ok(query.trim_feel(&stage.feel(&query).body))
        })?;
        return Ok(writeln!(out, "{view:#}")?);
    }
    let summary = read_recording(&args.file, |recording| {
        Summary::of(&mut Stage::new(recording, Arc::clone(&look), &unit)?)
    })?;
    if args.json {
        let mut object = json!(summary);
        (object["look"], object["unit"]) = (json!(look.name()), json!(unit));
        writeln!(out, "{object:#}")?;
    } else {
        writeln!(out, "The look {}, following {unit}, to frame {}\n", look.name(), summary.frames)?;
        write_summary(out, &summary)?;
    }
    judge(&summary, args.max.clone())
}

/// A replay may come from anyone, so the look that it names is never taken for a path.
fn find_look(args: &Args, own: &Path) -> Outcome<Arc<Look>> {
    if let Some(path) = args.look.as_deref().and_then(LookFolder::path_of) {
        let folder = LookFolder::at(path).map_err(Failure::Input)?;
        let look = folder.read().map_err(Failure::Input)?;
        for line in folder.lines(&[look.defects(), look.warnings()].concat()) {
            eprintln!("warning: {}", printable(&line));
        }
        return Ok(Arc::new(look));
    }
    let name = args.look.as_deref().unwrap_or(own).to_string_lossy();
    args.looks.looks()?.0.get(&name).map_err(|_| {
        let name = quote(&name);
        Failure::input(format!("there is no look {name}; give --look a folder with a look.toml"))
    })
}

fn write_summary(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let rows = summary.measures.iter().map(|measure| {
        let mut cells = row![measure.name, format!("{} {}", measure.value, measure.unit)];
        let worst = measure.worst.iter();
        cells.extend(
            worst.flat_map(|it| row![it.frame, format!("{} {}", it.value, it.unit), it.what]),
        );
        cells
    });
    let heading = row!["measure", "match", "worst frame", "there", "of"];
    write_table(out, &[heading].into_iter().chain(rows).collect::<Vec<_>>())?;
    for (index, error) in summary.behavior_errors.iter().enumerate() {
        writeln!(out, "{}{}", if index == 0 { "\n" } else { "" }, printable(&error.to_string()))?;
    }
    Ok(())
}

fn judge(summary: &Summary, mut thresholds: Vec<Threshold>) -> Outcome {
    const ERRORS: &str = "behavior_errors";
    if thresholds.iter().all(|threshold| threshold.measure != ERRORS) {
        thresholds.push(Threshold { measure: ERRORS.into(), is_of_worst: false, limit: 0.0 });
    }
    let complaint = |it: &Threshold| summary.measures.iter().find_map(|of| it.complaint(of));
    let complaints: Vec<_> = thresholds.iter().filter_map(complaint).collect();
    if complaints.is_empty() { Ok(()) } else { Err(Failure::work(complaints.join("\n"))) }
}
