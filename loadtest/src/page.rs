//! The report as one HTML file, with no script and nothing loaded from elsewhere.

use html_escape::encode_text;
use plotters::prelude::*;

use crate::{Report, Second};

const STYLE: &str = include_str!("page.css");

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 3] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(150, 150, 150)];
const PLOT_PIXELS: (u32, u32) = (520, 240);

/// A longer run is plotted by the worst of several seconds, so that no spike is lost.
const MAX_POINTS: usize = 1200;

type Line = (&'static str, fn(&Second) -> Option<f64>);

const PLOTS: [(&str, &[Line]); 7] = [
    (
        "Gap between frames, ms",
        &[
            ("p50", |it| Some(it.frame_gap_ms.p50)),
            ("p99", |it| Some(it.frame_gap_ms.p99)),
            ("max", |it| Some(it.frame_gap_ms.max)),
        ],
    ),
    (
        "From a command to its result, ms",
        &[
            ("p50", |it| Some(it.command_latency_ms.p50)),
            ("p99", |it| Some(it.command_latency_ms.p99)),
            ("max", |it| Some(it.command_latency_ms.max)),
        ],
    ),
    ("Frames a second", &[("all players", |it| Some(it.frames_per_second))]),
    (
        "CPU, cores",
        &[("server", |it| it.server_cores), ("generator", |it| Some(it.generator_cores))],
    ),
    ("Memory, MiB", &[("server", |it| Some(it.server_memory_bytes? / 1048576.0))]),
    ("Longest wait for a replay, s", &[("server", |it| it.replay_backlog_seconds)]),
    (
        "Errors and violations so far",
        &[("errors", |it| Some(it.errors as f64)), ("violations", |it| Some(it.violations as f64))],
    ),
];

pub fn html_page(report: &Report) -> String {
    let class = if report.passed { "passed" } else { "failed" };
    let mut body = format!("<p class=\"verdict {class}\">{}</p>\n", encode_text(&report.verdict()));
    if let Some(warning) = report.warning() {
        body += &format!("<p class=\"warning\">{}</p>\n", encode_text(&warning));
    }
    body += &table(report.rows().into_iter().map(|(name, text)| (name.into(), text)));
    if let Some(capacity) = &report.capacity {
        let trials = capacity.trials.iter();
        body += "<h2>Trials</h2>\n";
        body += &table(trials.map(|trial| (format!("{} players", trial.players), trial.outcome())));
    }
    if !report.examples.is_empty() {
        let items = report.examples.iter().map(|line| format!("<li>{}</li>", encode_text(line)));
        body +=
            &format!("<h2>What went wrong first</h2>\n<ul>{}</ul>\n", items.collect::<String>());
    }
    let figures: String = PLOTS.iter().filter_map(|&plot| figure(plot, &report.timeline)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>tickpit load test</title>\n<style>\n{STYLE}</style>\n<h1>tickpit load test</h1>\n{body}\
         <h2>Over time</h2>\n<p>In seconds from the start. The shaded part is the ramp, which the \
         figures above leave out.</p>\n<div class=\"plots\">\n{figures}</div>\n</html>\n"
    )
}

fn table(rows: impl Iterator<Item = (String, String)>) -> String {
    let row = |(name, text): (String, String)| {
        format!("<tr><th>{}</th><td>{}</td></tr>\n", encode_text(&name), encode_text(&text))
    };
    format!("<table>\n{}</table>\n", rows.map(row).collect::<String>())
}

fn figure((title, lines): (&str, &[Line]), timeline: &[Second]) -> Option<String> {
    let points_of = |&(_, value): &Line| {
        let worst = |seconds: &[Second]| {
            Some((seconds.last()?.at_seconds, seconds.iter().filter_map(value).reduce(f64::max)?))
        };
        timeline.chunks(timeline.len().div_ceil(MAX_POINTS).max(1)).filter_map(worst).collect()
    };
    let ramp_ends = timeline.iter().rfind(|second| second.is_ramp).map_or(0.0, |it| it.at_seconds);
    let svg = plot(&lines.iter().map(points_of).collect::<Vec<_>>(), ramp_ends)?;
    let key = lines.iter().zip(COLOURS).map(|((name, _), RGBColor(red, green, blue))| {
        format!("<span style=\"border-color: rgb({red} {green} {blue})\">{name}</span>")
    });
    let key: String = key.collect();
    Some(format!("<figure><figcaption><b>{title}</b>{key}</figcaption>\n{svg}</figure>\n"))
}

/// None if there is nothing to draw.
fn plot(lines: &[Vec<(f64, f64)>], ramp_ends: f64) -> Option<String> {
    let (end, top) = lines.iter().flatten().copied().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?;
    let (mut svg, top) = (String::new(), if top > 0.0 { top * 1.1 } else { 1.0 });
    {
        let area = SVGBackend::with_string(&mut svg, PLOT_PIXELS).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(20)
            .y_label_area_size(44)
            .build_cartesian_2d(0.0..end.max(0.1), 0.0..top)
            .ok()?;
        let plain = |value: &f64| ((value * 1000.0).round() / 1000.0).to_string();
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .axis_style(BLACK.mix(0.4))
            .y_labels(6)
            .x_label_formatter(&plain)
            .y_label_formatter(&plain)
            .label_style(("sans-serif", 15))
            .draw()
            .ok()?;
        let shade = BLACK.mix(0.05).filled();
        chart.draw_series([Rectangle::new([(0.0, 0.0), (ramp_ends, top)], shade)]).ok()?;
        for (points, colour) in lines.iter().zip(COLOURS).rev() {
            chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2))).ok()?;
        }
        area.present().ok()?;
    }
    Some(svg)
}
