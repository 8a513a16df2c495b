//! The bundled contests reward skill. `cargo test` plays a few matches of each kind. The figures in the
//! docs come from `cargo test --release -p tickpit-session skill -- --ignored --nocapture`.

mod bouts;
mod simple_bots;

use bouts::{Contender, bundled, series};
use simple_bots::Style;
use tickpit_bots::Mechanic;
use tickpit_protocol::{BotKind, EndReason};

const VETERAN: Contender = Contender::House(BotKind::Veteran);
const HUNTER: Contender = Contender::House(BotKind::Hunter);

/// No arena and no bot was tuned on these seeds.
const FIRST_SEED: u64 = 2_000_000;

/// Each contest, and the least share of its matches that `veteran` wins against the arena's own bot.
const CONTESTS: [(&str, f64); 10] = [
    ("duel", 0.85),
    ("skirmish", 0.85),
    ("heist", 0.85),
    ("llm-duel", 0.7),
    ("wilds", 0.7),
    ("hilltop", 0.7),
    ("turf", 0.7),
    ("scrapyard", 0.7),
    ("circuit", 0.7),
    ("pitch", 0.7),
];

fn check_win_rate(arena: &str, contenders: [Contender; 2], matches: u64, least: f64) {
    let tally = series(&bundled(arena), contenders, FIRST_SEED, matches);
    let (won, drawn, lost, seconds) = (tally.won, tally.drawn, tally.lost, tally.median_seconds());
    println!(
        "{arena}: {contenders:?}: {won} won, {drawn} drawn, {lost} lost; median {seconds:.0} s"
    );
    assert!(tally.win_rate() >= least, "{contenders:?} in {arena}: {won} of {matches}");
}

/// `slack` allows for the luck of a few matches.
fn check_veteran(matches: u64, slack: f64) {
    for (arena, least) in CONTESTS {
        check_win_rate(
            arena,
            [VETERAN, Contender::House(bundled(arena).filler())],
            matches,
            least - slack,
        );
    }
    for style in Style::ALL {
        check_win_rate("duel", [VETERAN, Contender::Simple(style)], matches, 0.85 - slack);
    }
}

#[test]
fn veteran_beats_each_contests_own_bot_and_each_simple_duellist() {
    check_veteran(6, 0.2);
}

#[test]
#[ignore = "it takes minutes"]
fn veteran_wins_its_share_of_200_matches_against_each() {
    check_veteran(200, 0.0);
}

#[test]
fn the_duellists_make_rungs_and_the_simple_ones_are_no_pushovers() {
    check_win_rate("duel", [HUNTER, Contender::House(BotKind::Sentry)], 20, 0.7);
    check_win_rate("duel", [Contender::Simple(Style::Rusher), HUNTER], 20, 0.3);
}

#[test]
fn a_duel_between_hunters_lasts_20_seconds_at_the_median() {
    assert!(series(&bundled("duel"), [HUNTER; 2], FIRST_SEED, 30).median_seconds() >= 20.0);
}

#[test]
fn waiting_loses_to_a_bot_that_only_keeps_in_the_ring_or_with_no_ring_to_one_that_plays() {
    let idle = Contender::House(BotKind::Idle);
    for (name, _) in CONTESTS {
        if ["duel", "llm-duel", "skirmish", "wilds"].contains(&name) {
            check_win_rate(name, [Contender::House(BotKind::Wanderer), idle], 10, 0.9);
        } else {
            check_win_rate(name, [Contender::House(bundled(name).filler()), idle], 2, 1.0);
        }
    }
}

/// Standing on an empty stand, towing past a gap and cornering with a hot motor could each stall it.
#[test]
fn raiders_who_meet_no_resistance_take_three_flags() {
    let contenders = [Contender::House(BotKind::Raider), Contender::House(BotKind::Idle)];
    for seed in FIRST_SEED..FIRST_SEED + 6 {
        let (result, has_won) = bouts::bout(&bundled("heist"), contenders, seed, |_| {});
        assert_eq!((result.reason, has_won), (EndReason::Objective, true), "seed {seed}");
    }
}

#[test]
fn a_veteran_without_a_mechanic_never_uses_it_and_a_whole_one_uses_them_all() {
    use Mechanic::{Drones, Hack, Heat, Scan, Signals, Tow};
    let arena = std::sync::Arc::new(tickpit_arena::Arena {
        time_limit_seconds: 40.0,
        ..(*bundled("heist")).clone()
    });
    for lacking in [Scan, Tow, Hack, Drones, Signals, Heat] {
        // On an even seed the first contender is red.
        let mut used = [false; 2];
        bouts::bout(&arena, [Contender::VeteranWithout(lacking), VETERAN], FIRST_SEED, |session| {
            let world = session.spectate(&mut Some(session.map_version()));
            for (unit, seat) in world.units.iter().zip(session.seats()) {
                let me = &unit.me;
                let actions = me.last_action_debug.iter().flat_map(|it| &it.actions);
                let did = |name: &str| actions.clone().any(|it| it.action_type.name() == name);
                used[usize::from(seat.bot.is_some())] |= match lacking {
                    Scan => did("scan"),
                    Tow => did("tow"),
                    Hack => did("hack"),
                    Drones => did("drone"),
                    Signals => did("signal"),
                    Heat => unit.motor_heat > arena.agent_stats.motor_critical_heat + 5.0,
                };
            }
        });
        assert_eq!(
            used,
            if lacking == Heat { [true, false] } else { [false, true] },
            "{lacking:?}"
        );
    }
}

#[test]
#[ignore = "it takes minutes"]
fn each_mechanic_earns_its_place_in_heist() {
    use Mechanic::{Drones, Hack, Heat, Scan, Signals, Tow};
    const DECIDED: u32 = 400;
    let losses_without = |lacking: Mechanic| {
        let contenders = [VETERAN, Contender::VeteranWithout(lacking)];
        let (mut played, mut decided, mut lost) = (0, 0, 0);
        while decided < DECIDED {
            assert!(played < 2 * u64::from(DECIDED), "most matches are drawn");
            let count = u64::from(DECIDED - decided);
            let tally = series(&bundled("heist"), contenders, FIRST_SEED + played, count);
            (played, decided, lost) =
                (played + count, decided + tally.won + tally.lost, lost + tally.won);
        }
        println!("without {lacking:?}: lost {lost} of {decided} decided matches, in {played}");
        (lacking, lost)
    };
    let losses = [Scan, Hack, Drones, Signals, Heat, Tow].map(losses_without);
    assert!(losses.iter().all(|(_, lost)| lost * 100 >= 58 * DECIDED), "{losses:?}");
}
