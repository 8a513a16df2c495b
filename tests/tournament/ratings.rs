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

#[test]
fn the_turn_in_which_a_program_forfeits_changes_no_rating() {
    let rated = |program: &str| {
        let contest = Contest::of(format!("name,player\nidle,bot:idle\nquits,{program}\n"));
        contest.play("pit.json --rounds 5 --exec-timeout 0.1");
        ratings(&contest)
    };
    assert_eq!(rated("sh pass.sh $(($$ % 7 + 1))"), rated("sh pass.sh 1"));
}

#[test]
fn two_that_both_forfeit_both_lose_and_neither_gains_on_the_other() {
    let contest = Contest::of("name,player\na,exit 1\nb,exit 2\n");
    contest.play("pit.json");
    assert_eq!(contest.standings(&["points", "rating"]), ["0 1500"; 2]);
}
