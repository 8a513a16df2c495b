//! The table, against a class of known strength. `--nocapture` prints the figures.

use fastrand::Rng;

use super::*;

/// The winner's and the loser's name and version.
type Game = [(String, String); 2];

fn player(number: usize, version: &str) -> (String, String) {
    (format!("player {number}"), version.into())
}

/// About 50 matches each for 60 players, whose strengths are 10 Elo apart.
fn class(rng: &mut Rng) -> Vec<Game> {
    (0..1500).map(|_| game_of(rng.usize(..60), "1", rng)).collect()
}

/// Against any other player of the class.
fn game_of(own: usize, version: &str, rng: &mut Rng) -> Game {
    let other = (own + rng.usize(1..60)) % 60;
    let expected = 1.0 / (1.0 + 10f64.powf((other as f64 - own as f64) / 40.0));
    let [own, other] = [player(own, version), player(other, "1")];
    if rng.f64() < expected { [own, other] } else { [other, own] }
}

/// Takes each game with the time at which it began.
fn standings<'a>(games: impl IntoIterator<Item = (u64, &'a Game)>) -> Vec<LeagueStanding> {
    let mut results = Results::default();
    for (time, [winner, loser]) in games {
        let sides = [(winner.clone(), Verdict::Win), (loser.clone(), Verdict::Loss)];
        let side = |((name, version), verdict)| PlayedSide {
            name,
            version,
            verdict,
            has_forfeited: false,
        };
        results.add(time, time, sides.map(side));
    }
    results.standings()
}

fn row(games: &[Game], (name, version): (String, String)) -> LeagueStanding {
    standings((0..).zip(games))
        .into_iter()
        .find(|it| it.name == name && it.version == version)
        .unwrap()
}

#[test]
fn the_order_in_which_results_arrive_changes_nothing() {
    let mut rng = Rng::with_seed(1);
    let mut games = class(&mut rng);
    games.extend((0..30).map(|it| [player(7, "2"), player(10 + it % 3, "1")]));
    let mut timed = Vec::from_iter((0..).zip(&games));
    let in_order = standings(timed.clone());
    rng.shuffle(&mut timed);
    assert_eq!(standings(timed), in_order);
    let versions = in_order.iter().filter(|it| it.name == "player 7");
    assert_eq!(
        Vec::from_iter(versions.map(|it| (&*it.version, it.rank > 0))),
        [("2", true), ("1", false)]
    );
}

/// How far player 29 is above the class's mean, and half its interval. More versions move the whole scale.
fn lead(games: &[Game]) -> (f64, f64) {
    let class =
        Vec::from_iter(standings((0..).zip(games)).into_iter().filter(|it| it.version == "1"));
    let own = class.iter().find(|it| it.name == "player 29").unwrap();
    (own.rating - class.iter().map(|it| it.rating).sum::<f64>() / 60.0, own.high - own.rating)
}

#[test]
fn a_thousand_wins_from_a_friend_gain_less_than_the_rating_is_unsure_by() {
    for (friend, versions) in [(30, 1), (59, 1), (59, 40)] {
        let gains = (0..8).map(|seed| {
            let mut games = class(&mut Rng::with_seed(seed));
            let (honest, margin) = lead(&games);
            games.extend(
                (0..1000)
                    .map(|it| [player(29, "1"), player(friend, &(1 + it % versions).to_string())]),
            );
            [lead(&games).0 - honest, margin]
        });
        let [gain, margin] =
            gains.fold([0.0; 2], |sum, it| [sum[0] + it[0] / 8.0, sum[1] + it[1] / 8.0]);
        println!(
            "{gain:.0} Elo, with a margin of {margin:.0}, from player {friend} in {versions} versions"
        );
        assert!(gain < 0.6 * margin);
    }
}

#[test]
fn a_version_that_has_beaten_only_its_friends_ranks_below_all_who_have_met_the_field() {
    let mut games = class(&mut Rng::with_seed(1));
    games.extend((0..1000).map(|it| [player(0, "fed"), player(58 + it % 2, "1")]));
    let fed = row(&games, player(0, "fed"));
    assert_eq!((fed.rank, fed.provisional, fed.wins), (60, true, 1000));
}

/// About 2,000 matches each.
fn long_season(rng: &mut Rng) -> Vec<Game> {
    (0..60_000).map(|_| game_of(rng.usize(..60), "1", rng)).collect()
}

#[test]
fn a_bot_that_takes_new_names_until_one_is_lucky_gains_little() {
    let mut rng = Rng::with_seed(1);
    let season = long_season(&mut rng);
    for matches in [10, 50, 125] {
        let tries = (0..2000).map(|it| game_of(29, &format!("try {}", it / matches), &mut rng));
        let table = standings((0..).zip(season.iter().chain(&Vec::from_iter(tries))));
        let own = || table.iter().filter(|it| it.name == "player 29");
        let honest = own().find(|it| it.version == "1").unwrap().rating;
        let best =
            |merit: fn(&LeagueStanding) -> f64| own().map(merit).fold(0.0, f64::max) - honest;
        let gain = best(|it| if it.provisional { it.low } else { it.rating });
        println!(
            "{matches} matches under each name: {gain:.0} Elo, and by rating {:.0}",
            best(|it| it.rating)
        );
        assert!(gain < 100.0);
    }
}

#[test]
fn late_in_a_season_a_new_version_ranks_last_then_by_its_low_end_and_then_by_its_rating() {
    let mut rng = Rng::with_seed(2);
    let season = long_season(&mut rng);
    let late = Vec::from_iter((0..150).map(|_| game_of(50, "2", &mut rng)));
    let after = |matches: usize| {
        let table = standings((0..).zip(season.iter().chain(&late[..matches])));
        let own = table.iter().find(|it| it.version == "2").unwrap().clone();
        let rank_at = |elo| {
            1 + table[..60].iter().filter(|it| it.version == "1" && it.rating > elo).count() as u32
        };
        (own.provisional, own.rank, [rank_at(own.low), rank_at(own.rating)])
    };
    assert!(matches!(after(9), (true, 60, _)));
    assert!(
        matches!(after(40), (true, rank, [low, rating]) if rank == low && rank > rating && rank < 40)
    );
    assert!(matches!(after(150), (false, rank, [_, rating]) if rank == rating));
}

#[test]
fn with_no_repeats_to_cap_the_ratings_are_a_tournaments() {
    let pairs =
        (0..6).flat_map(|a| (0..a).map(move |b| if (a + b) % 4 == 0 { [b, a] } else { [a, b] }));
    let games = Vec::from_iter(pairs.clone().map(|pair| pair.map(|it| player(it, "1"))));
    let meeting = |(seed, [a, b]): (u64, [usize; 2])| {
        Meeting::new(
            [a.min(b), a.max(b)],
            seed,
            vec![Leg { score: f64::from(a < b), fingerprint: seed }],
        )
    };
    for (number, rating) in
        ratings(6, &Vec::from_iter((0..).zip(pairs).map(meeting))).iter().enumerate()
    {
        let found = row(&games, player(number, "1"));
        assert!(
            (found.rating - rating.elo).abs() <= 0.05
                && (found.low - rating.interval().low).abs() <= 0.05
        );
    }
}
