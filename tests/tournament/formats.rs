//! The Swiss and the knockout, through the command.

use super::Contest;

/// `guard` beats all, and `crash` loses to all.
const FIVE: &str =
    "name,player\na,bot:idle\nb,bot:idle\ncrash,exit 1\nc,bot:idle\n<guard>,bot:sentry\n";

#[test]
fn a_swiss_has_enough_rounds_by_default_gives_byes_and_goes_on_with_more() {
    let contest = Contest::of(FIVE);
    assert!(
        contest.play("pit.json --format swiss --seed 1").contains("5 entrants, 3 Swiss rounds")
    );
    assert_eq!(contest.records().len(), 3 * 2 * 2);
    assert_eq!(contest.standings(&["rank", "name", "points", "played"])[0], "1 <guard> 6 4");
    assert!(contest.read("index.html").contains("Byes: &lt;guard&gt; in round 1"));
    assert!(contest.play("pit.json --rounds 4").contains("12 of 16 matches"));
    assert_eq!(contest.standings(&["name", "points"])[4], "crash 2");
}

#[test]
fn a_knockout_ranks_by_the_round_reached_and_its_page_has_the_bracket() {
    let contest = Contest::of(FIVE);
    contest.play("pit.json --format knockout --best-of 3");
    // `b` has a bye, beats `crash` and loses the final. `a` meets `guard` a round sooner.
    let expected = ["1 <guard> 6", "2 b 4", "3 a 2", "3 crash 2", "5 c 2"];
    assert_eq!(contest.standings(&["rank", "name", "played"]), expected);
    let page = contest.read("index.html");
    let titles = ["Quarter-finals", "Semi-finals", "Final"]
        .map(|it| page.find(&format!("<h3>{it}<")).unwrap());
    assert!(titles.is_sorted() && page.matches(">bye<").count() == 3 && !page.contains("<guard>"));
    for record in contest.records() {
        assert_eq!(page.matches(&format!("href={}", record["replay"])).count(), 2);
        assert_eq!(contest.replay_result(&record)["stateHash"], record["stateHash"]);
    }
    assert!(contest.play("pit.json").contains("8 of 8 matches"));
}

#[test]
fn a_knockout_can_be_seeded_by_earlier_standings() {
    let contest = Contest::of("name,player\na,bot:idle\n=b,bot:idle\nc,bot:idle\n");
    contest.write("league.csv", "\u{feff}rank;name\r\n1;'=b\r\n2;gone\r\n3;C\r\n");
    let said = contest.play("pit.json --format knockout --best-of 1 --seeding league.csv");
    assert!(said.contains("a is not in league.csv, so it is seeded last"), "{said}");
    // Every series stays level, so the seeding decides.
    assert_eq!(contest.standings(&["rank", "name", "played"]), ["1 '=b 5", "2 c 10", "3 a 5"]);
}

#[test]
fn settings_that_do_not_fit_the_format_are_refused() {
    let contest = Contest::of(FIVE);
    contest.write("other.csv", "name\nnobody\n");
    let refusal = |flags: &str| {
        let (code, _, stderr) = contest.run(&format!("pit.json {flags}"));
        assert_eq!(code, 2, "{stderr}");
        stderr
    };
    assert!(refusal("--best-of 3").contains("give --format knockout"));
    assert!(refusal("--format knockout --rounds 2").contains("leave out --rounds"));
    assert!(refusal("--format swiss --rounds 6").contains("at most 5 rounds"));
    assert!(refusal("--format swiss --seeding other.csv").contains("names none of the entrants"));
    assert!(!contest.0.path().join("out").exists());
    contest.play("pit.json --format knockout");
    assert!(refusal("--format swiss").contains("in the format knockout"));
    assert!(refusal("--best-of 5").contains("with --best-of 3"));
}
