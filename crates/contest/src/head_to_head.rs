//! Playing a match between two players.

use std::{sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_matchup::{TwoSides, outcomes};
use tickpit_protocol::{MatchResult, Verdict};
use tickpit_session::{Identity, Session};

use crate::{
    Error, Player, Result, TimeLimits,
    fingerprint::side_fingerprint,
    play::{ProgramRules, ProgramSeat, play_to_end},
    program::{Program, StderrLog},
};

/// This is short, because a program that never exits costs this much in each of its matches.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

pub struct PlayedMatch {
    pub result: MatchResult,
    /// Empty unless the match is kept.
    pub journal: Vec<u8>,
    pub sides: [PlayedSide; 2],
}

pub struct PlayedSide {
    pub outcome: Verdict,
    pub forfeit: Option<String>,
    pub has_hung: bool,
    /// Of the match as this side played it. With a forfeit it is of the match's start, since the turn in
    /// which a program's time runs out varies by chance.
    pub fingerprint: u64,
    /// Empty unless the match is kept.
    pub stderr: Vec<u8>,
}

/// An arena as two players play it. In a team arena, each has a copy of itself in every seat of one team.
pub struct HeadToHead {
    two_sides: TwoSides,
    limits: TimeLimits,
    /// Whether a match's journal and its programs' stderr are kept.
    keeps_matches: bool,
}

impl HeadToHead {
    /// Fails for an arena that two sides cannot play.
    pub fn new(arena: &Arena, limits: TimeLimits, keeps_matches: bool) -> Result<Self> {
        Ok(Self { two_sides: TwoSides::of(arena).map_err(Error::input)?, limits, keeps_matches })
    }

    /// The ids of each side's players in a match of this arena.
    pub fn ids_in(&self, session: &Session) -> [Vec<Arc<str>>; 2] {
        let seats = || session.seats().take(2 * self.two_sides.seats_each);
        [0, 1]
            .map(|side| seats().skip(side).step_by(2).map(|it| Arc::clone(&it.player_id)).collect())
    }

    /// Each side is a name and its player, in the order of their seats.
    pub fn play(&self, identity: Identity, sides: [(&str, &Player); 2]) -> Result<PlayedMatch> {
        let (names, occupant) =
            (sides.map(|it| it.0), |side: usize, gaii| sides[side].1.seated_as(gaii));
        let started = self.two_sides.start(identity, self.keeps_matches, names, &occupant);
        let (mut session, seats) = started.map_err(Error::input)?;
        let (mut programs, mut ids) = (Vec::new(), [Vec::new(), Vec::new()]);
        let stderr = [(); 2].map(|()| self.keeps_matches.then(StderrLog::default));
        for (seat, side) in seats.into_iter().zip([0, 1].into_iter().cycle()) {
            ids[side].push(Arc::clone(&seat.player_id));
            if let Player::Program(launch) = sides[side].1 {
                programs
                    .push(ProgramSeat::new(seat, Program::start(launch, stderr[side].as_ref())?));
            }
        }
        let at_start = ids.each_ref().map(|ids| side_fingerprint(&session, ids));
        let rules = ProgramRules {
            limits: self.limits,
            exit_timeout: EXIT_TIMEOUT,
            ends_at_a_forfeit: true,
        };
        let (result, journal) = play_to_end(&mut session, &mut programs, rules)?;

        let outcomes = outcomes(&result, &|it, side| ids[side].contains(&it.player_id));
        let sides = [0, 1].map(|side| PlayedSide {
            outcome: outcomes[side].verdict,
            forfeit: outcomes[side].forfeit.clone(),
            has_hung: programs
                .iter()
                .any(|it| it.has_hung && ids[side].contains(&it.info.player_id)),
            fingerprint: if outcomes.iter().all(|it| it.forfeit.is_none()) {
                side_fingerprint(&session, &ids[side])
            } else {
                at_start[side]
            },
            stderr: stderr[side].clone().map(StderrLog::take).unwrap_or_default(),
        });
        Ok(PlayedMatch { result, journal, sides })
    }
}
