//! Compares three nodes on PostgreSQL with one server on a data folder. The nodes share one core, and
//! the database shares the players' core.

use std::time::Duration;

use tempfile::TempDir;
use tickpit_loadtest::{Cores, Plan};

use crate::{
    Outcome,
    nodes::{Routing, Servers},
    postgres::{Database, sql},
    sizing,
    targets::{Bound, Row},
};

/// Few enough that the players and the database fit on one core.
const PLAYERS: u32 = 600;
const NODES: usize = 3;

/// PostgreSQL's default `max_wal_size`, in files.
const WAL_FILES: usize = 64;

pub fn beside_embedded(cores: &Cores) -> Outcome<Vec<Row>> {
    let (ramp, duration) = (Duration::from_secs(4), Duration::from_secs(30));
    let plan = Plan { players: PLAYERS, ramp, duration, ..Plan::default() };
    let database = Database::with(&[]);
    fill_wal(&database);
    let number = |query: &str| sql(&database.url, query).parse::<f64>();
    let (log_place, cpu_time) = ("SELECT pg_current_wal_lsn() - '0/0'", || database.cpu_seconds());
    let on_a_folder = || {
        let folder = TempDir::new()?;
        Servers::on_folder(folder.path(), cores)?.cost(cores, &plan)
    };
    let on_nodes = |url, routing| Servers::nodes(NODES, url, routing, cores)?.cost(cores, &plan);

    let before = on_a_folder()?;
    let (log_before, cpu_before) = (number(log_place)?, cpu_time());
    let (report, cost) = on_nodes(&database.url, Routing::Direct)?;
    let cpu = cpu_time().zip(cpu_before).map_or(f64::NAN, |(now, before)| now - before);
    let log = number(log_place)? - log_before;
    let (rows, bytes) = (
        number("SELECT count(*) FROM journals")?,
        number("SELECT sum(length(bytes)) FROM journals")?,
    );
    let after = on_a_folder()?;
    let embedded = before.1.midpoint(after.1);
    let latency = report.command_latency_ms.p99;
    let embedded_latency = before.0.command_latency_ms.p99.midpoint(after.0.command_latency_ms.p99);

    let seconds = (duration + ramp / 2).as_secs_f64();
    let arena_seconds = f64::from(report.arenas) * seconds;
    eprintln!(
        "for each second of an arena: {:.1} rows, {:.0} bytes of journal, {:.0} of WAL and {:.0} µs of the \
         database's CPU; p99 gap {} ms",
        rows / arena_seconds,
        bytes / arena_seconds,
        log / arena_seconds,
        1e6 * cpu / arena_seconds,
        report.frame_gap_ms.p99
    );

    sql(&database.url, "CREATE DATABASE forwarded");
    let other = format!("postgres://tickpit@127.0.0.1:{}/forwarded", database.port);
    let (forwarded, forwarded_cost) = on_nodes(&other, Routing::Forwarded)?;
    eprintln!(
        "forwarding adds {:.1} µs to a frame; p99 from a command to its result {} ms",
        (forwarded_cost - cost) * NODES as f64 / (NODES - 1) as f64,
        forwarded.command_latency_ms.p99
    );
    sizing::print(&database.url, seconds)?;
    Ok(vec![
        Row {
            measure: "CPU per frame on three nodes with 600 players",
            measured: format!("{cost:.1} µs; on a data folder, {embedded:.1} µs"),
            figure: cost / embedded,
            unit: " x",
            required: Bound::AtMost(1.3),
        },
        Row {
            measure: "p99 from a command to its result on three nodes",
            measured: format!("{latency:.1} ms; on a data folder, {embedded_latency:.1} ms"),
            figure: latency / embedded_latency,
            unit: " x",
            required: Bound::AtMost(1.3),
        },
    ])
}

/// A database that has been running reuses its WAL files. A new one holds up commits to make each.
fn fill_wal(database: &Database) {
    let next_file = "SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal();";
    sql(&database.url, &next_file.repeat(WAL_FILES));
    sql(&database.url, "CHECKPOINT");
}
