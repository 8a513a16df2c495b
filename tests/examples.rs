//! The bots and the arena that the docs show. Those that need Python, curl or jq are ignored by a
//! plain `cargo test`; `cargo test --test black_box -- --ignored` runs them.

use std::{fs, path::Path, process::Command};

use crate::{commands::run_with, server::*};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Runs an example against a fresh server, and checks that it played to a result.
fn plays_to_a_result(interpreter: &str, example: &str) {
    let server = Server::start();
    let mut command = Command::new(interpreter);
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args([example, &server.url])
        .env("no_proxy", "*");
    let (code, stdout, stderr) = outcome(command.output().unwrap());
    let last_line = stdout.lines().last().unwrap_or_default();
    let has_result = ["Result: elimination", "Result: time-limit"]
        .iter()
        .any(|result| last_line.starts_with(result));
    assert!(code == 0 && has_result, "{stdout}{stderr}");
}

#[test]
fn the_docs_show_the_very_bots_that_these_tests_run() {
    assert!(read("README.md").contains(&read("examples/first_bot.py")));
    assert!(read("docs/first-bot.md").contains(&read("examples/first_bot.sh")));
    assert!(read("docs/first-bot.md").contains(&read("examples/stream_bot.py")));
}

#[test]
fn the_arena_in_the_docs_is_valid() {
    let page = read("docs/arenas.md");
    let arena = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let (code, _, stderr) = run_with(&[("example.toml", arena)], "run example.toml");
    assert_eq!(code, 0, "{stderr}");
}

#[test]
fn the_rules_page_gives_every_stat_with_its_default_and_range() {
    let (rules, stats) = (read("docs/rules.md"), read("crates/protocol/src/stats.rs"));
    let defaults = serde_json::json!([
        tickpit_protocol::AgentStats::default(),
        tickpit_protocol::TowParams::default()
    ]);
    for (name, default) in
        defaults.as_array().unwrap().iter().flat_map(|table| table.as_object().unwrap())
    {
        let is_it = |line: &&str| {
            line.trim().replace('_', "").starts_with(&format!("{}:", name.to_lowercase()))
        };
        let range =
            stats.lines().find(is_it).unwrap().split(" in ").nth(1).unwrap().trim_end_matches(',');
        let row = format!(
            "| `{name}` | {} | {} |",
            default.as_f64().unwrap(),
            range.replace("..=", " to ")
        );
        assert!(rules.contains(&row), "docs/rules.md lacks {row}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_readmes_python_bot_plays_to_a_result() {
    plays_to_a_result("python3", "examples/first_bot.py");
}

#[test]
#[ignore = "needs Python with the websockets package"]
fn the_websocket_bot_plays_to_a_result() {
    plays_to_a_result("python3", "examples/stream_bot.py");
}

#[test]
#[ignore = "needs curl and jq"]
fn the_curl_bot_plays_to_a_result() {
    plays_to_a_result("sh", "examples/first_bot.sh");
}
