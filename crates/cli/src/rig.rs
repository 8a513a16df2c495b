//! `tickpit rig`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use serde_json::json;
use tickpit_animator::{
    Animator, AnimatorSpec, FeelAnimator, Forward, Graph, Placement, Rig, StateSpec, WrongFacing,
};
use tickpit_feel::read_asset;
use tickpit_text::{counted, printable, quote, unknown};

use crate::{
    failure::{Failure, Outcome},
    table::{row, write_table},
};

#[derive(clap::Args)]
pub struct Args {
    /// A model, as .glb or .gltf.
    file: PathBuf,
    /// Prints one JSON object: an animator, as GET /feel has them.
    #[arg(long)]
    json: bool,
    /// From the file's units to metres, such as 0.01 for centimetres.
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", value_parser = scale)]
    scale: f64,
    /// The axis that the model faces along in its file: +Z, -Z, +X or -X.
    #[arg(long, default_value_t, value_name = "AXIS", allow_hyphen_values = true)]
    forward: Forward,
    /// The joints that are its feet [default: found]
    #[arg(long, value_name = "JOINT", value_delimiter = ',')]
    feet: Vec<String>,
    /// Prints where this clip has each joint, instead.
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The times in that clip.
    #[arg(long, requires = "clip", default_value = "0", value_name = "SECONDS", value_delimiter = ',', value_parser = time)]
    at: Vec<f64>,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (1e-5..=1e4).contains(it))
        .ok_or("write a number from 0.00001 to 10000")
}

fn time(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (0.0..f64::INFINITY).contains(it))
        .ok_or("write 0 or more seconds")
}

pub fn describe(args: &Args) -> Outcome {
    let beside = |other: &str| read_asset(&args.file.with_file_name(other)).ok();
    let rig = Rig::read(&read_asset(&args.file).map_err(Failure::Input)?, &beside)
        .map_err(|error| Failure::input(format!("{} {error}", args.file.display())))?
        .facing(args.forward);
    for defect in rig.defects() {
        warn(format!("{} {defect}", args.file.display()))?;
    }
    let out = &mut io::stdout().lock();
    if let Some(clip) = &args.clip {
        return write_joints(out, &rig, clip, args);
    }
    let corners = rig.bounds().into_iter().flatten();
    let reach = corners.map(|it| it.abs().max_element() * args.scale).fold(0.0, f64::max);
    // A state for each clip shows which would jump as loops. The first is the one that is posed.
    let looping =
        |clip: &str| (clip.into(), StateSpec { clip: Some(clip.into()), ..StateSpec::default() });
    let spec = AnimatorSpec {
        initial: rig.clip_names().next().map(String::from),
        states: rig.clip_names().map(looping).collect(),
        feet: args.feet.clone(),
        ..AnimatorSpec::default()
    };
    let graph =
        Graph::new(rig, &spec, args.scale).map_err(|mistakes| Failure::input(&mistakes[0]))?;
    if let Some(wrong @ WrongFacing { forward, .. }) = graph.wrong_facing() {
        warn(format!(
            "{wrong}; add --forward {forward} here, and `forward = \"{forward}\"` in a look"
        ))?;
    }
    let name = args.file.file_stem().unwrap_or_default().to_string_lossy();
    let report = Animator::new(Arc::new(graph)).report(&name, &Placement::default());
    Ok(if args.json {
        writeln!(out, "{}", json!(report))
    } else {
        write_text(out, &report, reach)
    }?)
}

fn warn(message: String) -> io::Result<()> {
    writeln!(io::stderr(), "warning: {}", printable(&message))
}

fn write_joints(out: &mut impl Write, rig: &Rig, clip: &str, args: &Args) -> Outcome {
    let (mut samples, mut rows) = (Vec::new(), vec![row!["SECONDS", "JOINT", "X", "Y", "Z"]]);
    for &seconds in &args.at {
        let positions = rig
            .joints_at(clip, seconds)
            .ok_or_else(|| Failure::input(unknown("clip", clip, rig.clip_names())))?;
        let mut joints = Vec::new();
        for (name, position) in rig.joint_names().zip(positions) {
            let position = (position * args.scale).to_array();
            let [x, y, z] = position.map(|axis| format!("{axis:.4}"));
            rows.push(row![seconds, name, x, y, z]);
            joints.push(json!({"name": name, "position": position}));
        }
        samples.push(json!({"seconds": seconds, "joints": joints}));
    }
    Ok(if args.json {
        writeln!(out, "{}", json!({"clip": clip, "samples": samples}))
    } else {
        write_table(out, &rows)
    }?)
}

fn write_text(out: &mut impl Write, report: &FeelAnimator, mesh_reach: f64) -> io::Result<()> {
    let line = |out: &mut dyn Write, text: String| writeln!(out, "{}", printable(&text));
    let (joints, clips) = (counted(report.joints, "joint"), counted(report.clips.len(), "clip"));
    line(out, format!("{}: {joints}, {clips}", report.entity))?;
    let mut rows = vec![row![
        "CLIP",
        "SECONDS",
        "LOOPS",
        "SEAM",
        "LARGEST STEP",
        "GROUND SPEED",
        "ROOT TRAVEL"
    ]];
    rows.extend(report.clips.iter().map(|clip| {
        let joint = clip.seam_joint.as_ref().filter(|_| clip.seam_deg >= 0.05 || !clip.loopable);
        row![
            clip.name,
            format!("{:.3}", clip.duration),
            if clip.loopable { "cleanly" } else { "with a jump" },
            format!(
                "{:.1}°{}",
                clip.seam_deg,
                joint.map(|it| format!(" at {it}")).unwrap_or_default()
            ),
            format!("{:.1}°", clip.max_step_deg),
            match &*clip.speed_from {
                "none" => "none".into(),
                from => format!("{:.2} m/s, by its {from}", clip.ground_speed),
            },
            format!("{:.2} m", clip.root_travel)
        ]
    }));
    if rows.len() > 1 {
        writeln!(out)?;
        write_table(out, &rows)?;
    }
    writeln!(out)?;
    match (&report.feet_method, report.feet_confidence, &report.feet_reason) {
        (Some(method), Some(sure), Some(reason)) => {
            line(out, format!("Feet, by {method} ({sure} sure): {reason}"))?
        }
        _ => writeln!(out, "Feet: none were found. Name them with --feet, if it has some.")?,
    }
    for name in &report.feet_unknown {
        writeln!(out, "It has no joint {}.", quote(name))?;
    }
    if report.joints > 0 {
        line(out, format!("Joints: {}", report.rig_joints.join(", ")))?;
    }
    // A model that fits an arena has no part this far from its origin.
    const TOO_TALL_METERS: f64 = 20.0;
    let reach = report.pose.iter().flatten().fold(mesh_reach, |most, axis| most.max(axis.abs()));
    if reach > TOO_TALL_METERS {
        writeln!(
            out,
            "\nIt reaches {reach:.0} m from its origin. If it is in centimetres, add --scale 0.01."
        )?;
    }
    Ok(())
}
