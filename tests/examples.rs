//! The bots and the arena that the docs show. Those that need Python, curl or jq are ignored by a
//! plain `cargo test`; `cargo test --test black_box examples -- --ignored` runs them.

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
    assert!(read("docs/scenarios.md").contains(&read("examples/walker.py")));
    assert!(read("docs/first-bot.md").contains(&read("examples/first_bot.py")));
    assert!(read("docs/first-bot.md").contains(&read("examples/first_bot.sh")));
    assert!(read("docs/first-bot.md").contains(&read("examples/stream_bot.py")));
}

#[test]
fn the_look_in_the_docs_passes_its_check() {
    let folder = tempfile::TempDir::new().unwrap();
    let run = |args: &[&str]| outcome(tickpit().current_dir(&folder).args(args).output().unwrap());
    run(&["look", "new", "mine"]);
    let page = read("docs/looks.md");
    let look = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    fs::write(folder.path().join("mine/look.toml"), look).unwrap();
    let (_, stdout, stderr) = run(&["check", "mine"]);
    assert!(stdout.starts_with("mine: ok. "), "{stdout}{stderr}");

    let page = read("docs/behaviors.md");
    let block = |fence: &str| page.split(fence).nth(1).unwrap().split("```").next().unwrap();
    fs::write(folder.path().join("mine/look.toml"), [look, block("```toml\n")].concat()).unwrap();
    fs::write(folder.path().join("mine/greeter.js"), block("```js\n")).unwrap();
    let (_, stdout, stderr) = run(&["check", "mine"]);
    assert!(stdout.starts_with("mine: ok. ") && stdout.contains("1 behaviour"), "{stdout}{stderr}");
}

#[test]
fn every_arena_in_the_docs_plays_and_every_scenario_there_is_solved() {
    let pages = read("docs/arenas.md") + &read("docs/scenarios.md");
    for arena in pages.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap()) {
        let command = if arena.contains("[[stages]]") {
            "run example.toml --solution"
        } else {
            "run example.toml"
        };
        let (code, _, stderr) = run_with(&[("example.toml", arena)], command);
        assert_eq!(code, 0, "{arena}{stderr}");
    }
}

#[test]
fn the_published_schema_is_current_takes_the_bundled_arenas_and_refuses_a_misspelt_key() {
    let published = read("docs/arena.schema.json");
    assert_eq!(
        published,
        run_with(&[], "schema").1,
        "run `tickpit schema > docs/arena.schema.json`"
    );
    let validator = jsonschema::validator_for(&serde_json::from_str(&published).unwrap()).unwrap();
    for arena in crate::commands::bundled_arenas() {
        let mut file: serde_json::Value =
            toml::from_str(&read(&format!("arenas/{}.toml", text(&arena["name"])))).unwrap();
        assert_eq!(
            validator.validate(&file).map_err(|error| error.to_string()),
            Ok(()),
            "{}",
            arena["name"]
        );
        file["map"]["row"] = "#".into();
        assert!(!validator.is_valid(&file));
    }
    let with_stats = |stats| serde_json::json!({"map": {"generate": {}}, "stages": [{"win": {"not": {"hacked": true}}, "onStart": [{"setStats": stats}]}]});
    assert!(validator.is_valid(&with_stats(serde_json::json!({"drag": 1, "towParams": {}}))));
    assert!(!validator.is_valid(&with_stats(serde_json::json!({"drag": 21}))));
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
fn the_first_python_bot_plays_to_a_result() {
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

#[test]
#[ignore = "needs Python"]
fn the_exec_program_in_the_docs_passes_the_first_scenario() {
    let mut run = tickpit();
    run.current_dir(env!("CARGO_MANIFEST_DIR")).args([
        "run",
        "first-walk",
        "--exec",
        "python3 examples/walker.py",
    ]);
    let (code, stdout, stderr) = outcome(run.output().unwrap());
    assert!(code == 0 && stdout.starts_with("first-walk: passed"), "{stdout}{stderr}");
}
