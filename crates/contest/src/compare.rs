//! Which of two players is better: they play on seed after seed until a sequential test can tell.

use std::{num::NonZeroU32, ops::Range};

use rayon::prelude::*;
use tickpit_arena::Arena;
use tickpit_session::Identity;
use tickpit_statistics::{Decision, Interval, Reference, SequentialTest};

use crate::{
    Error, NamedPlayer, Player, ProgramOptions, Result,
    fingerprint::{combine, of_unordered},
    head_to_head::HeadToHead,
    run::{self, Plan},
};

/// More would be played in vain once the test has stopped, and fewer would leave cores idle.
const BATCH_SEEDS_PER_THREAD: u32 = 4;

/// After this many seeds in a row that played as earlier ones did, more are unlikely to tell anything.
const MAX_COPIES_IN_A_ROW: u32 = 100;

/// A program that forfeits all of its matches on so many seeds is broken, and not weaker.
const BROKEN_AFTER_SEEDS: u32 = 2;

const MAX_OPPONENTS: usize = 32;

pub struct Options {
    pub players: [NamedPlayer; 2],
    /// With any, the two play these and not each other.
    pub opponents: Vec<Player>,
    /// The first seed. The default is the arena's, else random.
    pub seed: Option<u64>,
    /// The least difference that matters.
    pub margin_elo: f64,
    pub max_pairs: NonZeroU32,
    pub programs: ProgramOptions,
}

pub struct Comparison {
    pub labels: [String; 2],
    pub first_seed: u64,
    players: [Player; 2],
    contest: Contest,
    margin_elo: f64,
    max_pairs: u32,
}

enum Contest {
    EachOther(HeadToHead),
    Pool(HeadToHead, Vec<Player>),
    /// A run of the scenario for each player.
    Scenario(Box<[Plan; 2]>),
}

/// What the seeds so far have shown.
pub struct Findings {
    test: SequentialTest,
    /// How many seeds have been played.
    pub pairs: u32,
    copies_in_a_row: u32,
    score_sums: [f64; 2],
    /// Of the two players, and then of the opponents together.
    pub forfeits: [Forfeits; 3],
}

#[derive(Default)]
pub struct Forfeits {
    pub count: u32,
    matches: u32,
    /// With its seed.
    pub first: Option<String>,
}

/// All that was played on one seed.
#[derive(Default)]
struct Trial {
    scores: [f64; 2],
    fingerprints: Vec<u64>,
    /// For each side of each match, its place in [`Findings::forfeits`], and why it forfeited if it did.
    appearances: Vec<(usize, Option<String>)>,
}

impl Comparison {
    pub fn new(arena: &Arena, mut options: Options) -> Result<Self> {
        if options.opponents.len() > MAX_OPPONENTS {
            return Err(Error::input(format!(
                "--against takes up to {MAX_OPPONENTS} players; name fewer"
            )));
        }
        let labels = NamedPlayer::labels(&options.players);
        let mut players = options.players.map(|it| it.player);
        options.programs.prepare(players.iter_mut().chain(&mut options.opponents), &[])?;
        let first_seed = options.seed.or(arena.seed).unwrap_or_else(tickpit_random::new_seed);
        let limits = options.programs.limits;
        let contest = match (arena.is_scenario(), options.opponents.is_empty()) {
            (true, true) => {
                let [first, second] =
                    players.clone().map(|it| Plan::of_one(arena, it, first_seed, limits));
                Contest::Scenario(Box::new([first, second]))
            }
            (true, false) => {
                return Err(Error::input(format!(
                    "`{}` is a scenario, which has no seat for an opponent; leave out --against",
                    arena.name
                )));
            }
            (false, true) => Contest::EachOther(HeadToHead::new(arena, limits, false)?),
            (false, false) => {
                Contest::Pool(HeadToHead::new(arena, limits, false)?, options.opponents)
            }
        };
        Ok(Self {
            labels: [labels[0].clone(), labels[1].clone()],
            first_seed,
            players,
            contest,
            margin_elo: options.margin_elo,
            max_pairs: options.max_pairs.get(),
        })
    }

    /// Seeds are judged in order, so the findings do not depend on the number of cores.
    pub fn play(&self, on_progress: &dyn Fn(&Findings)) -> Result<Findings> {
        let is_direct = matches!(self.contest, Contest::EachOther(_));
        let reference = if is_direct { Reference::EachOther } else { Reference::SameTask };
        let mut findings = Findings {
            test: SequentialTest::new(reference, self.margin_elo),
            pairs: 0,
            copies_in_a_row: 0,
            score_sums: [0.0; 2],
            forfeits: Default::default(),
        };
        loop {
            for (seed, trial) in self.play_batch(self.next_batch(findings.pairs))? {
                findings.add(seed, trial);
                self.check_for_a_broken_program(&findings)?;
                if findings.verdict() != Decision::Undecided
                    || findings.pairs == self.max_pairs
                    || findings.has_only_copies_left()
                {
                    return Ok(findings);
                }
            }
            on_progress(&findings);
        }
    }

    /// The first is short, so that a program which hangs is soon found.
    fn next_batch(&self, played: u32) -> Range<u32> {
        let usual = BATCH_SEEDS_PER_THREAD * rayon::current_num_threads() as u32;
        let size = if played == 0 { BROKEN_AFTER_SEEDS } else { usual };
        played..played.saturating_add(size).min(self.max_pairs)
    }

    fn play_batch(&self, indexes: Range<u32>) -> Result<Vec<(u64, Trial)>> {
        let play = |index: u32| {
            let seed = self.first_seed.wrapping_add(index.into());
            Ok((seed, self.play_seed(index, seed)?))
        };
        indexes.into_par_iter().with_max_len(1).map(play).collect()
    }

    fn play_seed(&self, index: u32, seed: u64) -> Result<Trial> {
        let mut trial = Trial::default();
        match &self.contest {
            Contest::EachOther(arena) => {
                let [first, second] = &self.players;
                trial.scores = trial.play_pair(arena, seed, [(0, first), (1, second)])?;
            }
            Contest::Pool(arena, opponents) => {
                for (own, player) in self.players.iter().enumerate() {
                    for opponent in opponents {
                        let [score, _] =
                            trial.play_pair(arena, seed, [(own, player), (2, opponent)])?;
                        trial.scores[own] += score / opponents.len() as f64;
                    }
                }
            }
            Contest::Scenario(plans) => {
                for (own, plan) in plans.iter().enumerate() {
                    let played = run::play(plan, index)?;
                    let forfeit = played.result.ranking.iter().find_map(|it| it.forfeit.clone());
                    trial.scores[own] = f64::from(played.failure().is_none());
                    trial.fingerprints.push(played.fingerprint);
                    trial.appearances.push((own, forfeit));
                }
            }
        }
        Ok(trial)
    }

    fn check_for_a_broken_program(&self, findings: &Findings) -> Result {
        let names = [&*self.labels[0], &self.labels[1], "the opponent"];
        for (name, Forfeits { count, matches, first }) in names.iter().zip(&findings.forfeits) {
            if let Some(reason) =
                first.as_ref().filter(|_| findings.pairs == BROKEN_AFTER_SEEDS && count == matches)
            {
                return Err(Error::work(format!(
                    "{name} forfeited each of its first {count} matches, so there is nothing to compare\n{reason}"
                )));
            }
        }
        Ok(())
    }
}

impl Trial {
    /// Plays both ways round, and returns each side's mean score. A side has its place in [`Findings::forfeits`].
    fn play_pair(
        &mut self,
        arena: &HeadToHead,
        seed: u64,
        sides: [(usize, &Player); 2],
    ) -> Result<[f64; 2]> {
        let (mut scores, mut fingerprints) = ([0.0; 2], Vec::new());
        for order in [[0, 1], [1, 0]] {
            // A name goes with a seat, so that no opponent can tell which of the two it has.
            let seated = [("player-1", sides[order[0]].1), ("player-2", sides[order[1]].1)];
            let played = arena.play(Identity::new("compare", seed), seated)?;
            let rivals = [1, 0].map(|seat| played.sides[seat].outcome);
            for ((side, played), rival) in order.into_iter().zip(played.sides).zip(rivals) {
                scores[side] += played.outcome.score_against(rival) / 2.0;
                fingerprints.extend(
                    (side == 0).then(|| combine([played.fingerprint, played.outcome as u64])),
                );
                self.appearances.push((sides[side].0, played.forfeit));
            }
        }
        self.fingerprints.push(of_unordered(fingerprints));
        Ok(scores)
    }
}

impl Findings {
    fn add(&mut self, seed: u64, trial: Trial) {
        let different = self.test.different();
        self.test.add(
            trial.scores,
            combine(trial.fingerprints.into_iter().chain(trial.scores.map(f64::to_bits))),
        );
        self.copies_in_a_row =
            if self.test.different() > different { 0 } else { self.copies_in_a_row + 1 };
        self.pairs += 1;
        self.score_sums = [0, 1].map(|own| self.score_sums[own] + trial.scores[own]);
        for (who, forfeit) in trial.appearances {
            let forfeits = &mut self.forfeits[who];
            forfeits.matches += 1;
            forfeits.count += u32::from(forfeit.is_some());
            forfeits.first =
                forfeits.first.take().or(forfeit.map(|why| format!("seed {seed}: {why}")));
        }
    }

    pub fn verdict(&self) -> Decision {
        self.test.decision()
    }

    /// How far the first player is ahead.
    pub fn elo(&self) -> Interval {
        self.test.elo()
    }

    /// Each player's share of the points, or in a scenario its pass rate.
    pub fn scores(&self) -> [f64; 2] {
        self.score_sums.map(|sum| sum / f64::from(self.pairs))
    }

    /// How many of the seeds did not play as another did.
    pub fn different(&self) -> u32 {
        self.test.different() as u32
    }

    pub fn has_only_copies_left(&self) -> bool {
        self.copies_in_a_row >= MAX_COPIES_IN_A_ROW
    }
}
