//! What `tickpit new` writes. The bots need their languages, and are ignored by a plain
//! `cargo test`; `cargo test --test black_box starters -- --ignored` runs them.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::server::*;

fn run_in(folder: &Path, line: &str) -> (i32, String, String) {
    outcome(tickpit().current_dir(folder).args(shlex::split(line).unwrap()).output().unwrap())
}

#[test]
fn the_commands_that_follow_a_new_arena_or_scenario_pass() {
    let folder = TempDir::new().unwrap();
    for (new, ending) in [
        ("new arena", "my-arena: "),
        ("new scenario", "my-scenario: passed"),
        ("new arena 'in a folder/pit'", "pit: "),
    ] {
        let (_, advice, stderr) = run_in(folder.path(), new);
        let commands = advice.lines().filter_map(|line| line.strip_prefix("  tickpit "));
        let ran = Vec::from_iter(commands.map(|line| run_in(folder.path(), line)));
        let [(0, checked, warnings), (0, played, _)] = &ran[..] else { panic!("{stderr}{ran:?}") };
        assert!(checked.contains(".toml: ok. ") && warnings.is_empty(), "{checked}{warnings}");
        assert!(played.starts_with(ending), "{played}");
    }
    let passes =
        |player| run_in(folder.path(), &format!("run my-scenario.toml --seed 1 {player}")).0;
    assert_eq!([passes("--solution --matches 10"), passes("--bot idle")], [0, 1]);
}

#[test]
fn a_bot_goes_into_a_folder_that_has_only_hidden_files_unless_it_would_replace_one() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(".gitignore"), "mine").unwrap();
    let code = |line| run_in(folder.path(), line).0;
    assert_eq!([code("new bot . --language rust"), code("new bot . --language Python")], [2, 0]);
    assert_eq!(fs::read_to_string(folder.path().join(".gitignore")).unwrap(), "mine");
    assert!(folder.path().join("bot.py").is_file() && !folder.path().join("src").exists());
}

#[test]
fn nothing_is_overwritten_and_a_refusal_writes_nothing() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("my-bot")).unwrap();
    let mine = ["my-bot/bot.py", "my-arena.toml"].map(|name| folder.path().join(name));
    mine.iter().for_each(|path| fs::write(path, "mine").unwrap());
    for (line, complaint) in [
        ("new bot", "my-bot is not empty"),
        ("new bot my-arena.toml", "my-arena.toml is a file"),
        ("new bot other --language cobol", "python, javascript, rust"),
        ("new arena", "my-arena.toml exists already"),
        ("new scenario my-arena", "my-arena.toml exists already"),
        ("new arena other.json", "must end in .toml"),
    ] {
        let (code, _, stderr) = run_in(folder.path(), line);
        assert!(code == 2 && stderr.contains(complaint), "{line}: {stderr}");
    }
    assert_eq!(mine.map(|path| fs::read_to_string(path).unwrap()), ["mine"; 2]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
mod bots {
    use std::{
        env,
        process::{Command, Stdio},
    };

    use serde_json::json;

    use super::*;
    use crate::league::Class;

    /// Runs the commands of the starter's README, and those that `new` prints.
    async fn plays_everywhere(language: &str) {
        let class = Class::with(json!({})).await;
        // A real-time duel would take a minute.
        let duel = room(json!({"clock": "realtime", "timeLimitSeconds": 2})).to_string();
        fs::write(class.server.data().with_file_name("arenas").join("duel.json"), duel).unwrap();
        eventually(async || {
            let templates = class.server.get("/api/templates", HOST).await.data(200).to_string();
            templates.contains(r#""timeLimitSeconds":2.0"#).then_some(())
        })
        .await;
        let folder = TempDir::new().unwrap();
        let (_, advice, _) = run_in(folder.path(), &format!("new bot --language {language}"));
        let binary = tickpit().get_program().to_owned();
        let bin = Path::new(&binary).parent().unwrap().display();
        let shell = |start: &Path, script: &str| {
            let mut shell = Command::new("sh");
            shell.args(["-ec", script]).current_dir(start).env_remove("CARGO_TARGET_DIR");
            shell.env("PATH", format!("{bin}:{}", env::var("PATH").unwrap()));
            let ran = shell.env("TICKPIT_URL", &class.server.url).output();
            let (code, stdout, stderr) = outcome(ran.unwrap());
            assert!(code == 0 && !stdout.contains("forfeit"), "{script}\n{stdout}{stderr}");
            stdout
        };
        let first = Vec::from_iter(advice.lines().filter(|line| line.starts_with("  ")));
        assert!(shell(folder.path(), &first.join("\n")).contains("duel: "));

        let mut rival = tickpit();
        rival.args([
            "bot",
            "idle",
            "--league",
            "class",
            "--matches",
            "1",
            "--key",
            &class.keys["bob"],
        ]);
        rival.env("TICKPIT_URL", &class.server.url).stdout(Stdio::null()).stderr(Stdio::null());
        let bot = folder.path().join("my-bot");
        let readme = fs::read_to_string(bot.join("README.md")).unwrap();
        let blocks = readme.split("```sh\n").skip(1).map(|it| it.split("```").next().unwrap());
        let mut said = String::new();
        for line in blocks.flat_map(str::lines) {
            let key = format!("{} --matches 1", class.keys["ada"]);
            let line = line.replace("LEAGUE_NAME", "class").replace("YOUR_KEY", &key);
            let mut rival = line.contains("--league").then(|| rival.spawn().unwrap());
            said += &shell(&bot, &line.replace("replay view", "replay verify"));
            rival.iter_mut().for_each(|rival| assert!(rival.wait().unwrap().success()));
        }
        assert!(said.contains("against bob (rated)"), "{said}");
        let matches = class.server.get("/api/matches", HOST).await.data(200);
        assert_eq!(matches["matches"].as_array().unwrap().len(), 2, "{matches}");

        let program = readme.split('"').nth(1).unwrap();
        let against = format!("--exec '{program}' --bot wanderer --seed 1 --matches 10");
        shell(&bot, &format!("tickpit run duel {against} --min-pass-rate 0.8"));
    }

    #[tokio::test]
    #[ignore = "needs Python"]
    async fn the_python_starter_passes_its_test_and_plays_everywhere() {
        plays_everywhere("python").await;
    }

    #[tokio::test]
    #[ignore = "needs Node"]
    async fn the_javascript_starter_passes_its_test_and_plays_everywhere() {
        plays_everywhere("javascript").await;
    }

    #[tokio::test]
    #[ignore = "downloads and builds serde"]
    async fn the_rust_starter_passes_its_test_and_plays_everywhere() {
        plays_everywhere("rust").await;
    }
}
