//! What counts as evidence for a rating.

use super::Contest;

fn ratings(contest: &Contest) -> Vec<String> {
    contest.standings(&["name", "rating", "uncertainty"])
}

#[test]
fn ten_rounds_of_one_repeated_match_say_no_more_than_one_round_and_the_output_says_so() {
    let contest = Contest::of("name,player\nstill,sh pass.sh\nidle,bot:idle\ncrash,exit 1\n");
    contest.play("pit.json");
    let after_one = ratings(&contest);
    let said = contest.play("pit.json --rounds 10");
    assert_eq!(ratings(&contest), after_one);
    assert!(said.contains("of the 60 matches played exactly as another"), "{said}");
    assert!(contest.read("index.html").contains("count once in the ratings"));
    let header = "rank,name,points,rating,uncertainty,played,wins,draws,losses,forfeits\n";
    assert!(contest.read("standings.csv").starts_with(header));
}

#[test]
fn rounds_that_differ_leave_less_doubt_and_the_order_of_the_list_changes_nothing() {
    let contest = Contest::of("name,player\na,bot:hunter\nb,bot:sentry\nc,bot:wanderer\n");
    let doubt = || contest.standings(&["uncertainty"])[1].parse::<f64>().unwrap();
    assert!(contest.play("duel --seed 1").contains("All matches had one seed"));
    let after_one = doubt();
    contest.play("duel --rounds 8");
    let after_eight = ratings(&contest);
    assert!(doubt() < 0.8 * after_one, "{after_one} and {after_eight:?}");
    contest.write("in.csv", "name,player\nc,bot:wanderer\na,bot:hunter\nb,bot:sentry\n");
    contest.play("duel --rounds 8");
    assert_eq!(ratings(&contest), after_eight);
}
