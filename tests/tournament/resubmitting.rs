//! Which stored matches are played again, and folders of each version.

use std::{fs, path::Path};

use super::{Contest, PASSER};
use crate::formats::{FIXTURES, copy};

/// Returns how many of the matches were played.
fn play_again(contest: &Contest, flags: &str) -> usize {
    let before = contest.records().len();
    contest.play(flags);
    contest.records().len() - before
}

#[test]
fn an_entrant_whose_files_have_changed_plays_its_matches_again_and_nobody_else_does() {
    let contest = Contest::of("name,player\nowl,sh owl/bot.sh\nfox,sh fox/bot.sh\nidle,bot:idle\n");
    for name in ["owl", "fox"] {
        contest.write(&format!("{name}/bot.sh"), format!(". {name}/lib/play.sh"));
        contest.write(&format!("{name}/lib/play.sh"), PASSER);
    }
    assert_eq!(play_again(&contest, "pit.json"), 6);
    contest.write("owl/lib/play.sh", PASSER);
    contest.write("owl/__pycache__/bot.pyc", "");
    assert_eq!(play_again(&contest, "pit.json"), 0, "the same contents are no change");

    contest.write("owl/lib/play.sh", "exit 1");
    assert!(contest.play("pit.json").contains("the files of owl have changed"));
    assert_eq!(contest.records().len(), 6 + 4);
    assert_eq!(contest.standings(&["name", "points"]), ["fox 3", "idle 3", "owl 0"]);
}

#[test]
fn in_a_shared_folder_a_change_counts_only_for_those_that_use_the_file() {
    let contest = Contest::of("name,player\nowl,sh owl.sh\nfox,sh fox.sh\nidle,bot:idle\n");
    contest.write("owl.sh", ". ./pass.sh");
    contest.write("fox.sh", PASSER);
    let flags = "pit.json --allow-read pass.sh";
    assert_eq!(play_again(&contest, flags), 6);
    for (file, expected) in
        [("marks.txt", 0), ("late-hand-in.sh", 0), ("pass.sh", 4), ("fox.sh", 4), ("fox.dat", 4)]
    {
        contest.write(file, format!("{PASSER}\n# changed"));
        assert_eq!(play_again(&contest, flags), expected, "{file}");
    }
}

#[test]
fn a_forfeit_is_played_again_under_other_limits_or_when_asked() {
    let contest = Contest::of("name,player\nhang,sh pass.sh 1\na,bot:idle\nb,bot:idle\n");
    assert_eq!(play_again(&contest, "pit.json --exec-timeout 0.1"), 6);
    assert_eq!(play_again(&contest, "pit.json --exec-timeout 0.1"), 0);
    assert_eq!(play_again(&contest, "pit.json --exec-timeout 0.2"), 4);
    assert_eq!(play_again(&contest, "pit.json --exec-timeout 0.2 --retry-forfeits"), 4);
}

#[test]
fn a_program_that_is_made_executable_plays_again_and_a_folder_keeps_its_number_of_rounds() {
    let contest = Contest::of("name,player\nowl,owl/bot\nidle,bot:idle\n");
    contest.write("owl/bot", PASSER);
    assert_eq!(play_again(&contest, "pit.json --rounds 2"), 4);
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(contest.0.path().join("owl/bot"), executable).unwrap();
    assert_eq!(play_again(&contest, "pit.json"), 4);
    assert_eq!(contest.standings(&["forfeits"]), ["0"; 2]);
}

/// A whole contest as a build left it: the list, the arena, a hand-in and the results.
fn stored(fixture: &str) -> Contest {
    let contest = Contest::of("");
    copy(&Path::new(FIXTURES).join(fixture), contest.0.path());
    contest
}

#[test]
fn a_folder_of_version_1_keeps_its_matches_and_its_seeds_and_then_notices_a_changed_file() {
    let contest = stored("tournament-1-with-a-program");
    let said = contest.play("pit.json --rounds 2");
    assert!(
        said.contains("4 of 4 matches") && said.contains("3 of the 4 matches played exactly"),
        "{said}"
    );
    assert_eq!(play_again(&contest, "pit.json --rounds 3"), 2);
    assert_eq!(contest.records()[5]["seed"], 5 + 2);
    contest.write("owl/bot.sh", "exit 1");
    assert_eq!(play_again(&contest, "pit.json --rounds 3"), 6);
}

#[test]
fn a_folder_of_version_2_goes_on_with_its_format_its_hashes_and_its_fingerprints() {
    let contest = stored("tournament-2");
    let (stored, standings) = (contest.records(), contest.standings(&["rank", "name", "points"]));
    assert_eq!(play_again(&contest, "pit.json"), 0);
    fs::remove_file(contest.0.path().join("out").join(stored[0]["replay"].as_str().unwrap()))
        .unwrap();
    assert_eq!(play_again(&contest, "pit.json"), 1);
    assert_eq!(
        (contest.records().last(), contest.standings(&["rank", "name", "points"])),
        (stored.first(), standings)
    );
}
