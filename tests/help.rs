//! What the command says of itself: `--help`, the man page and completions.

use clap::Command;

use crate::commands::run_with;

/// Every command, with its words after `tickpit`.
pub fn all_commands() -> Vec<(String, Command)> {
    let (mut all, mut next) = (vec![(String::new(), tickpit_cli::definition())], 0);
    while let Some((path, command)) = all.get(next).cloned() {
        let named = |it: &Command| (format!("{path} {}", it.get_name()).trim().into(), it.clone());
        all.extend(command.get_subcommands().map(named));
        next += 1;
    }
    all
}

fn output_of(arguments: &str) -> String {
    let (code, stdout, stderr) = run_with(&[], arguments.trim());
    assert_eq!((code, stderr.as_str()), (0, ""), "{arguments}");
    stdout
}

#[test]
fn every_help_ends_with_examples_of_its_own_command_that_parse() {
    for (path, _) in all_commands() {
        let help = output_of(&format!("{path} --help"));
        assert!(help.contains(&format!("Usage: tickpit {path}")), "{help}");
        let examples = help.split_once("\nExamples:\n").map_or("", |(_, examples)| examples);
        let lines = examples.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        assert_ne!(lines.clone().count(), 0, "`{path}` has no example");
        for line in lines {
            assert!(line.starts_with(&format!("tickpit {path}")), "{line}");
            let words = shlex::split(line).unwrap().into_iter().skip(1).take_while(|it| it != ">");
            let parsed = tickpit_cli::definition().try_get_matches_from(words);
            assert_eq!(parsed.err().map(|error| error.to_string()), None, "{line}");
        }
    }
}

#[test]
fn every_flag_and_argument_is_explained() {
    for (path, command) in all_commands() {
        let bare = command.get_arguments().filter(|it| it.get_help().is_none());
        assert_eq!(Vec::from_iter(bare.map(|it| it.get_id().as_str())), [""; 0], "in `{path}`");
    }
}

#[test]
fn the_man_page_and_the_manual_have_every_command_and_completions_every_flag() {
    let (man, manual) = (output_of("man"), include_str!("../docs/command-line.md"));
    let shells = ["bash", "zsh", "fish", "powershell", "elvish"];
    let scripts = shells.map(|shell| output_of(&format!("completions {shell}")));
    assert!(scripts[..3].iter().all(|script| script.contains("wanderer")), "no house bots");
    for (path, command) in all_commands().into_iter().skip(1) {
        if command.is_subcommand_required_set() {
            continue;
        }
        assert!(manual.contains(&format!("`tickpit {path}")), "command-line.md lacks `{path}`");
        let heading = format!("\n.SH \"TICKPIT {}\"\n", path.to_uppercase());
        let section = man.split(&heading).nth(1).expect(&heading).split("\n.SH ").next().unwrap();
        assert!(section.contains("Examples:"), "{section}");
        for flag in command.get_arguments().filter(|it| !it.is_hide_set()) {
            let Some(flag) = flag.get_long() else { continue };
            assert!(section.contains(&format!("--{flag}").replace('-', r"\-")), "{path} --{flag}");
            assert!(scripts.iter().all(|script| script.contains(flag)), "{path} --{flag}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_program_gets_none_of_the_variables_that_help_keeps_secret() {
    let commands = all_commands();
    let flags = commands.iter().flat_map(|(_, command)| command.get_arguments());
    let secrets = flags.filter(|it| it.is_hide_env_values_set()).filter_map(|it| it.get_env());
    let mut run = crate::server::tickpit();
    run.args(["run", "first-walk", "--exec", "env >&2"]).env("PLAIN", "passed-on");
    let (_, _, stderr) =
        crate::server::outcome(run.envs(secrets.map(|name| (name, "hush"))).output().unwrap());
    let leaks = Vec::from_iter(stderr.lines().filter(|line| line.contains("=hush")));
    assert!(stderr.contains("PLAIN=passed-on") && leaks.is_empty(), "{leaks:?}");
}
