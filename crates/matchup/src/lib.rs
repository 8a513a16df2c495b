//! What a tournament and a league share: how [two sides](TwoSides) are seated in an arena, who has
//! [won](outcomes), and a [`knockout`].

mod knockout;
mod sides;

pub use knockout::{Knockout, Series, knockout};
pub use sides::{SideOutcome, SideSeat, TwoSides, outcomes, seats_each, teams_of};

/// One match of a schedule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    /// Counted from 1.
    pub round: u16,
    /// In a knockout, its place in its series, from 1.
    pub game: Option<u16>,
    /// The two entrants' indexes, in the order of their seats.
    pub sides: [usize; 2],
}

impl Pairing {
    /// Equal for a tournament's matches that share a seed: a round's, or in a series each two games.
    pub fn seed_slot(self) -> (u16, u16) {
        (self.round, self.game.map_or(1, |game| game.div_ceil(2)))
    }
}
