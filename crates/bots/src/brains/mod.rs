//! One file for each kind of bot.

mod courier;
mod holder;
mod hunter;
mod operative;
mod painter;
mod racer;
mod sentry;
mod striker;
mod wanderer;

use tickpit_protocol::BotKind;

use crate::{Dice, orders::Orders, sense::Sense};

/// One kind of bot's way of playing.
pub(crate) trait Brain: Send {
    fn decide(&mut self, sense: &Sense<'_>, dice: &mut Dice, orders: &mut Orders);
}

struct Idle;

impl Brain for Idle {
    fn decide(&mut self, _: &Sense<'_>, _: &mut Dice, _: &mut Orders) {}
}

pub(crate) fn of_kind(kind: BotKind) -> Box<dyn Brain> {
    match kind {
        BotKind::Idle => Box::new(Idle),
        BotKind::Wanderer => Box::<wanderer::Wanderer>::default(),
        BotKind::Sentry => Box::<sentry::Sentry>::default(),
        BotKind::Hunter => Box::<hunter::Hunter>::default(),
        BotKind::Holder => Box::<holder::Holder>::default(),
        BotKind::Painter => Box::<painter::Painter>::default(),
        BotKind::Courier => Box::<courier::Courier>::default(),
        BotKind::Racer => Box::<racer::Racer>::default(),
        BotKind::Striker => Box::<striker::Striker>::default(),
        BotKind::Operative => Box::<operative::Operative>::default(),
    }
}

/// One line on how a kind of bot plays.
pub fn describe(kind: BotKind) -> &'static str {
    match kind {
        BotKind::Idle => "stands still and does nothing",
        BotKind::Wanderer => "roams the map and never fights",
        BotKind::Sentry => "holds its ground, looks all round, and shoots what it sees",
        BotKind::Hunter => {
            "plays last-standing: seeks enemies out, leads its shots, minds its energy"
        }
        BotKind::Holder => "plays control: takes a zone and fights for it",
        BotKind::Painter => "plays territory: drives the runs that gain the most tiles",
        BotKind::Courier => "plays salvage: finds objects and corpses, and tows them home",
        BotKind::Racer => "plays race: takes the shortest known way to each checkpoint",
        BotKind::Striker => {
            "plays football: meets the ball and kicks it round obstacles to the goal"
        }
        BotKind::Operative => "plays scenarios: reads each stage's win condition and goes after it",
    }
}
