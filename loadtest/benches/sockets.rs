//! The real server under the load tester, on one core, compared with the floor (a bare server) on
//! the same core.

use std::{process::Command, time::Duration};

use tickpit_loadtest::{Cores, LoadTest, OwnServer, Plan, Report};
use tickpit_protocol::TilesMode;

use crate::{
    Outcome, floor,
    targets::{Bound, Row},
};

const FLOOR_FRAME_BYTES: f64 = 2500.0;
const MIN_ALIVE: f64 = 0.8;
const RAMP: Duration = Duration::from_secs(4);
const DURATION: Duration = Duration::from_secs(30);

pub fn product() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tickpit"))
}

fn thousand_players() -> Plan {
    Plan { players: 1000, ramp: RAMP, duration: DURATION, keep: true, ..Plan::default() }
}

pub fn standard_load(cores: &Cores) -> Outcome<Vec<Row>> {
    let plan = thousand_players();
    // The floor runs before and after, in case the machine's speed drifts.
    let before = floor_cost(cores, &plan, FLOOR_FRAME_BYTES)?;
    let (many, cost) = product_cost(cores, &plan)?;
    let floor = before.midpoint(floor_cost(cores, &plan, FLOOR_FRAME_BYTES)?);
    let replays = many.server.as_ref().and_then(|server| server.replay_microseconds_per_frame);
    let replays = replays.ok_or("the replays were not all made")?;
    let (_, few_cost) = product_cost(cores, &Plan { players: 100, ..plan })?;
    let memory = many.server.as_ref().and_then(|server| server.memory_bytes_per_player);
    let timing = |measure, times: tickpit_loadtest::Percentiles, most| Row {
        measure,
        measured: format!("p50 {} ms, max {} ms", times.p50, times.max),
        figure: times.p99,
        unit: " ms",
        required: Bound::AtMost(most),
    };
    Ok(vec![
        Row {
            measure: "CPU per frame with 1,000 players, replays included",
            measured: beside_floor(cost, many.bytes_per_frame, floor),
            figure: cost / floor,
            unit: " x",
            required: Bound::AtMost(2.1),
        },
        Row {
            measure: "The same without replays",
            measured: format!("replays take {replays:.1} µs"),
            figure: (cost - replays) / floor,
            unit: " x",
            required: Bound::AtMost(2.5),
        },
        Row {
            measure: "Frames delivered with 1,000 players",
            measured: format!("the players used {:.2} of their core", many.generator.cores),
            figure: 100.0 * many.delivered_fraction.unwrap_or(0.0),
            unit: "%",
            required: Bound::AtLeast(99.5),
        },
        timing("p99 gap between frames", many.frame_gap_ms, 65.0),
        timing("p99 from a command to its result", many.command_latency_ms, 70.0),
        Row {
            measure: "Server memory per player, arena included",
            measured: "resident, over that of the idle server".into(),
            figure: memory.ok_or("this system does not report memory")? / 1024.0,
            unit: " KiB",
            required: Bound::AtMost(100.0),
        },
        Row {
            measure: "CPU per frame as players go from 100 to 1,000",
            measured: format!("from {few_cost:.1} µs to {cost:.1} µs"),
            figure: cost / few_cost,
            unit: " x",
            required: Bound::AtMost(1.25),
        },
    ])
}

/// With fewer players, since a thousand would leave a slow core no room for compressing.
pub fn compact(cores: &Cores) -> Outcome<Vec<Row>> {
    let plan = Plan { players: 800, duration: DURATION / 2, ..thousand_players() };
    let (plain, before) = product_cost(cores, &plan)?;
    let (compact, cost) = product_cost(cores, &Plan { compact: true, ..plan.clone() })?;
    let plain_cost = before.midpoint(product_cost(cores, &plan)?.1);
    let (bytes, plain_bytes) = (compact.socket_bytes_per_frame, plain.socket_bytes_per_frame);
    Ok(vec![
        Row {
            measure: "Socket bytes with `compact=1`",
            measured: format!("{bytes} for each frame; without it, {plain_bytes}"),
            figure: 100.0 * bytes / plain_bytes,
            unit: "%",
            required: Bound::AtMost(12.5),
        },
        Row {
            measure: "CPU per frame with `compact=1`",
            measured: format!("{cost:.1} µs; without it, {plain_cost:.1} µs"),
            figure: cost / plain_cost,
            unit: " x",
            required: Bound::AtMost(1.7),
        },
    ])
}

pub fn all_tiles(cores: &Cores) -> Outcome<Vec<Row>> {
    let plan = Plan { tiles: TilesMode::All, ramp: RAMP, duration: DURATION, ..Plan::default() };
    let (report, cost) = product_cost(cores, &Plan { players: 200, ..plan.clone() })?;
    let floor = floor_cost(cores, &Plan { players: 200, ..plan }, report.bytes_per_frame)?;
    Ok(vec![Row {
        measure: "CPU per frame with 200 players and `tiles=all`",
        measured: beside_floor(cost, report.bytes_per_frame, floor),
        figure: cost / floor,
        unit: " x",
        required: Bound::AtMost(2.0),
    }])
}

/// Returns the report, and the server's CPU time per frame in µs.
fn product_cost(cores: &Cores, plan: &Plan) -> Outcome<(Report, f64)> {
    let (report, cost) = load(product(), cores, plan)?;
    require_standard_load(&report).map(|()| (report, cost))
}

pub fn require_standard_load(report: &Report) -> Outcome<()> {
    if report.errors + report.violations > 0 || report.alive_fraction < MIN_ALIVE {
        return Err(format!("this was not the standard load: {:?}", report.rows()).into());
    }
    Ok(())
}

/// The floor sends no results, so its test fails. Only its CPU counts.
fn floor_cost(cores: &Cores, plan: &Plan, frame_bytes: f64) -> Outcome<f64> {
    let mut program = Command::new(std::env::current_exe()?);
    program.env(floor::FRAME_BYTES, frame_bytes.to_string());
    let (report, cost) =
        load(program, cores, &Plan { duration: DURATION / 3, keep: false, ..plan.clone() })?;
    let commands_due = f64::from(plan.players) * plan.commands_per_second * report.duration_seconds;
    if report.errors > 0 || (report.commands_sent as f64) < 0.95 * commands_due {
        return Err(format!("the floor did not get the same load: {:?}", report.rows()).into());
    }
    Ok(cost)
}

fn load(program: Command, cores: &Cores, plan: &Plan) -> Outcome<(Report, f64)> {
    let open_files = tickpit_server::raise_open_file_limit();
    let server = OwnServer::start(program, "benchmark", cores)?;
    let interruption = Box::pin(std::future::pending());
    let test =
        LoadTest { target: &server.target, cores, open_files, interruption, progress: &|_| {} };
    let report = test.run(plan)?;
    let cost =
        report.server.as_ref().ok_or("the server gave no metrics")?.cpu_microseconds_per_frame;
    Ok((report, cost))
}

fn beside_floor(cost_us: f64, frame_bytes: f64, floor_us: f64) -> String {
    format!("{cost_us:.1} µs for {frame_bytes} bytes; a bare server needs {floor_us:.1} µs")
}
