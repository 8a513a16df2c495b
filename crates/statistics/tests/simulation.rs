//! The statistics against players of known strength. `--nocapture` prints the figures.

use fastrand::Rng;
use tickpit_statistics::{
    Decision, Interval, Leg, Meeting, Reference, SequentialTest, Tally, mean_rate, ratings,
};

fn expected_score(lead_elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-lead_elo / 400.0))
}

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0
}

fn covers(interval: Interval, truth: f64) -> bool {
    (interval.low..=interval.high).contains(&truth)
}

/// How the two matches on one seed go together. In each, the mean score is the expected one.
#[derive(Debug, Clone, Copy)]
enum Luck {
    Independent,
    /// The seed decides both the same way.
    Shared,
    /// The seed's better seat decides six pairs in ten.
    Seat,
    /// The seat decides every pair, so that equal players always split theirs.
    OnlySeat,
    Draws,
}

/// Without `OnlySeat`, under which close players have next to no scatter.
const LUCKS: [Luck; 4] = [Luck::Independent, Luck::Shared, Luck::Seat, Luck::Draws];

fn play_pair(rng: &mut Rng, expected: f64, luck: Luck) -> [f64; 2] {
    let [first, second] = [rng.f64(), rng.f64()];
    let win = |roll: f64| f64::from(u8::from(roll < expected));
    let band = 0.4 * expected.min(1.0 - expected);
    match luck {
        Luck::Shared => [win(first); 2],
        Luck::Seat if rng.f64() < 0.6 => [win(first), win(1.0 - first)],
        Luck::OnlySeat => [win(first), win(1.0 - first)],
        Luck::Independent | Luck::Seat => [win(first), win(second)],
        Luck::Draws => {
            [first, second].map(|it| if (it - expected).abs() < band { 0.5 } else { win(it) })
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Field {
    players: usize,
    rounds: u64,
    spread_elo: f64,
    /// How much a player's strength varies from map to map.
    map_elo: f64,
    /// Whether a player meets one opponent in a round, and not all.
    is_sparse: bool,
}

fn rating_coverage(field: Field, luck: Luck) -> f64 {
    let (mut rng, mut covered, mut count) = (Rng::with_seed(1), 0, 0);
    while count < 6000 {
        let strengths =
            Vec::from_iter((0..field.players).map(|_| field.spread_elo * normal(&mut rng)));
        let mut meetings = Vec::new();
        for seed in 0..field.rounds {
            let today =
                Vec::from_iter(strengths.iter().map(|it| it + field.map_elo * normal(&mut rng)));
            let mut order = Vec::from_iter(0..field.players);
            rng.shuffle(&mut order);
            for (a, b) in (0..field.players).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if !field.is_sparse || order[a] / 2 == order[b] / 2 {
                    let scores = play_pair(&mut rng, expected_score(today[a] - today[b]), luck);
                    let legs = scores.map(|score| Leg { score, fingerprint: rng.u64(..) }).into();
                    meetings.push(Meeting::new([a, b], seed, legs));
                }
            }
        }
        let mean = strengths.iter().sum::<f64>() / field.players as f64;
        for (rating, strength) in ratings(field.players, &meetings).iter().zip(strengths) {
            covered += u32::from(covers(rating.interval(), 1500.0 + strength - mean));
            count += 1;
        }
    }
    f64::from(covered) / f64::from(count)
}

#[track_caller]
fn assert_coverages(coverages: &[(String, f64)]) {
    coverages.iter().for_each(|(case, share)| println!("{:.1}% {case}", 100.0 * share));
    assert!(coverages.iter().all(|(_, share)| (93.0..=97.0).contains(&(100.0 * share).round())));
}

#[test]
fn a_ratings_interval_covers_the_true_strength_95_times_in_100() {
    let class = Field { players: 8, rounds: 3, spread_elo: 150.0, map_elo: 0.0, is_sparse: false };
    let fields = [
        class,
        Field { players: 2, rounds: 20, ..class },
        Field { players: 4, rounds: 5, ..class },
        Field { rounds: 1, ..class },
        Field { players: 20, rounds: 1, spread_elo: 300.0, ..class },
        Field { rounds: 10, spread_elo: 300.0, ..class },
        Field { players: 12, rounds: 5, map_elo: 70.0, ..class },
        Field { players: 30, rounds: 2, spread_elo: 500.0, ..class },
        Field { players: 16, rounds: 6, is_sparse: true, ..class },
    ];
    let cases = fields.into_iter().flat_map(|field| LUCKS.map(|luck| (field, luck)));
    let measure = |(field, luck)| (format!("{field:?} {luck:?}"), rating_coverage(field, luck));
    assert_coverages(&Vec::from_iter(cases.map(measure)));
}

#[test]
fn a_field_too_large_for_exact_intervals_is_covered_as_often_also_when_near_equals_are_paired() {
    let coverage = |reach: usize| {
        let (mut rng, players) = (Rng::with_seed(1), 1200);
        let mut strengths = Vec::from_iter((0..players).map(|_| 200.0 * normal(&mut rng)));
        strengths.sort_by(f64::total_cmp);
        let meeting = |seed: u64| {
            let a = rng.usize(..players - 1);
            let b = rng.usize(a + 1..players.min(a + reach));
            let score = f64::from(rng.f64() < expected_score(strengths[a] - strengths[b]));
            Meeting::new([a, b], seed, vec![Leg { score, fingerprint: seed }])
        };
        let fitted = ratings(players, &Vec::from_iter((0..30_000).map(meeting)));
        let mean = strengths.iter().sum::<f64>() / players as f64;
        let covered = fitted
            .iter()
            .zip(&strengths)
            .filter(|(rating, strength)| covers(rating.interval(), 1500.0 + *strength - mean));
        (format!("opponents within {reach} places"), covered.count() as f64 / players as f64)
    };
    assert_coverages(&[1200, 300].map(coverage));
}

#[test]
fn with_a_handful_of_matches_it_still_covers_93_times_in_100() {
    let sizes = [(2, 3), (2, 8), (4, 1), (4, 3)].into_iter();
    for ((players, rounds), spread_elo) in sizes.flat_map(|size| [(size, 100.0), (size, 500.0)]) {
        let field = Field { players, rounds, spread_elo, map_elo: 0.0, is_sparse: false };
        let coverages = LUCKS.map(|luck| rating_coverage(field, luck));
        println!("{coverages:.3?} {field:?}");
        assert!(coverages.iter().all(|&share| share >= 0.93));
    }
}

#[test]
fn equals_that_split_every_pair_do_not_make_a_far_stronger_players_rating_look_sure() {
    for lead_elo in [300.0, 500.0, 700.0] {
        let (mut rng, mut covered) = (Rng::with_seed(1), 0);
        let strengths = [0.0, 0.0, 0.0, 0.0, 0.0, lead_elo];
        for _ in 0..1000 {
            let mut meetings = Vec::new();
            for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
                for seed in 0..3 {
                    let expected = expected_score(strengths[a] - strengths[b]);
                    let scores = play_pair(&mut rng, expected, Luck::OnlySeat);
                    let legs = scores.map(|score| Leg { score, fingerprint: rng.u64(..) }).into();
                    meetings.push(Meeting::new([a, b], seed, legs));
                }
            }
            let truth = 1500.0 + lead_elo * 5.0 / 6.0;
            covered += u32::from(covers(ratings(6, &meetings)[5].interval(), truth));
        }
        println!("{covered} of 1000 with a lead of {lead_elo}");
        assert!(covered >= 900);
    }
}

#[test]
fn copies_of_a_round_change_neither_a_rating_nor_its_uncertainty() {
    let rate = |rounds: u64, is_varied: bool| {
        let round = |seed| {
            let leg =
                |score, id| Leg { score, fingerprint: id + if is_varied { 10 * seed } else { 0 } };
            [([0, 1], [1.0, 0.5]), ([0, 2], [1.0, 1.0]), ([1, 2], [0.0, 1.0])]
                .map(|(players, [a, b])| Meeting::new(players, seed, vec![leg(a, 1), leg(b, 2)]))
        };
        let rating = ratings(3, &Vec::from_iter((0..rounds).flat_map(round)))[0];
        [rating.elo, rating.uncertainty].map(|it| it.round() as i32)
    };
    assert_eq!(rate(10, false), rate(1, false));
    assert!(2 * rate(10, true)[1] < rate(1, true)[1]);
}

#[test]
fn a_player_that_scores_three_in_four_is_191_elo_ahead() {
    let meeting = |seed: u64| {
        let legs = [(1.0, 0), ((seed % 2) as f64, 1)];
        let legs = legs.map(|(score, leg)| Leg { score, fingerprint: 2 * seed + leg });
        Meeting::new([0, 1], seed, legs.into())
    };
    let rated = ratings(2, &Vec::from_iter((0..2000).map(meeting)));
    assert_eq!([rated[0].elo.round(), rated[1].elo.round()], [1595.0, 1405.0]);
}

fn compare(rng: &mut Rng, reference: Reference, lead_elo: f64, luck: Luck) -> SequentialTest {
    let mut test = SequentialTest::new(reference, 30.0);
    while test.decision() == Decision::Undecided && test.different() < 5000 {
        let mut score = |elo| play_pair(rng, expected_score(elo), luck).iter().sum::<f64>() / 2.0;
        let scores = match reference {
            Reference::EachOther => [score(lead_elo), 0.0],
            Reference::SameTask => [score(lead_elo + 100.0), score(100.0)],
        };
        test.add(scores, test.different() as u64);
    }
    test
}

fn comparisons() -> impl Iterator<Item = (Reference, Luck)> {
    let with_task = [Luck::Independent, Luck::Shared].map(|luck| (Reference::SameTask, luck));
    LUCKS.map(|luck| (Reference::EachOther, luck)).into_iter().chain(with_task)
}

const COMPARISONS: usize = 2000;

fn share(tests: &[SequentialTest], holds: impl Fn(&SequentialTest) -> bool) -> f64 {
    tests.iter().filter(|test| holds(test)).count() as f64 / tests.len() as f64
}

#[test]
fn equal_players_are_called_different_at_most_5_times_in_100() {
    for (reference, luck) in comparisons() {
        let mut rng = Rng::with_seed(2);
        let tests =
            Vec::from_iter((0..COMPARISONS).map(|_| compare(&mut rng, reference, 0.0, luck)));
        let wrong = share(&tests, |it| matches!(it.decision(), Decision::First | Decision::Second));
        let seeds = tests.iter().map(SequentialTest::different).sum::<usize>() / COMPARISONS;
        println!(
            "{:.1}% called different after {seeds} seeds: {reference:?} {luck:?}",
            100.0 * wrong
        );
        assert!(wrong <= 0.05 && share(&tests, |it| it.decision() == Decision::Equal) > 0.9);
    }
}

#[test]
fn the_better_player_is_named_and_the_interval_covers_its_lead_although_the_test_stops_early() {
    let mut coverages = Vec::new();
    for lead in [0.0, 15.0, -40.0, 100.0, 300.0] {
        for (reference, luck) in comparisons() {
            let mut rng = Rng::with_seed(3);
            let tests =
                Vec::from_iter((0..COMPARISONS).map(|_| compare(&mut rng, reference, lead, luck)));
            let better = if lead > 0.0 { Decision::First } else { Decision::Second };
            let named = share(&tests, |it| it.decision() == better);
            let seeds = tests.iter().map(SequentialTest::different).sum::<usize>() / tests.len();
            let case =
                format!("{lead} Elo, named in {named} after {seeds} seeds: {reference:?} {luck:?}");
            assert!(lead.abs() < 30.0 || named > 0.95, "{case}");
            coverages.push((case, share(&tests, |it| covers(it.elo(), lead))));
        }
    }
    assert_coverages(&coverages);
}

#[test]
fn one_seed_that_is_played_over_and_over_decides_nothing() {
    let mut test = SequentialTest::new(Reference::EachOther, 30.0);
    (0..1000).for_each(|_| test.add([1.0, 0.0], 7));
    assert!(test.decision() == Decision::Undecided && covers(test.elo(), 0.0));
}

#[test]
fn the_interval_of_a_rate_is_wilsons() {
    let percent = |successes, matches, different| {
        let Interval { estimate, low, high } = Tally { successes, matches, different }.rate();
        [estimate, low, high].map(|share| (share * 1000.0).round() / 10.0)
    };
    assert_eq!(percent(50, 100, 100), [50.0, 40.4, 59.6]);
    assert_eq!(percent(10, 10, 10), [100.0, 72.2, 100.0]);
    assert_eq!(percent(50, 50, 10), [100.0, 72.2, 100.0]);
}

#[test]
fn a_suites_interval_covers_its_true_score() {
    let measure = |(tasks, matches): (usize, u32)| {
        let mut rng = Rng::with_seed(4);
        let trial = |_: &u32| {
            let rates =
                Vec::from_iter((0..tasks).map(|_| expected_score(300.0 * normal(&mut rng))));
            let tally = |&rate: &f64| {
                let successes = (0..matches).filter(|_| rng.f64() < rate).count() as u32;
                Tally { successes, matches, different: matches }
            };
            let interval = mean_rate(&Vec::from_iter(rates.iter().map(tally)));
            covers(interval, rates.iter().sum::<f64>() / tasks as f64)
        };
        (format!("{tasks} tasks of {matches}"), (0..4000).filter(trial).count() as f64 / 4000.0)
    };
    assert_coverages(&[(2, 30), (8, 10), (8, 50), (22, 3), (22, 10)].map(measure));
}
