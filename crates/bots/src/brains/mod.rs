//! One file for each kind of bot.

mod courier;
mod holder;
mod hunter;
mod operative;
mod painter;
mod racer;
mod raider;
mod rover;
mod sentry;
mod striker;
mod wanderer;

use serde::{Deserialize, Serialize};
use tickpit_protocol::BotKind;

use crate::{SeededRng, orders::Orders, sense::Sense, skills::flee_ring, veteran::Veteran};

/// One kind of bot's way of playing.
pub(crate) trait Brain {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders);
}

/// A brain of any kind, in a form that can be saved.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum AnyBrain {
    Idle,
    Wanderer(Box<wanderer::Wanderer>),
    Sentry(Box<sentry::Sentry>),
    Hunter(Box<hunter::Hunter>),
    Holder(Box<holder::Holder>),
    Painter(Box<painter::Painter>),
    Courier(Box<courier::Courier>),
    Racer(Box<racer::Racer>),
    Striker(Box<striker::Striker>),
    Operative(Box<operative::Operative>),
    Rover(Box<rover::Rover>),
    Raider(Box<raider::Raider>),
    Veteran(Box<Veteran>),
}

impl Brain for AnyBrain {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        let brain: &mut dyn Brain = match self {
            Self::Idle => return,
            // It weighs the ring against all else by itself.
            Self::Veteran(brain) => return brain.decide(sense, rng, orders),
            Self::Raider(brain) => &mut **brain,
            Self::Wanderer(brain) => &mut **brain,
            Self::Sentry(brain) => &mut **brain,
            Self::Hunter(brain) => &mut **brain,
            Self::Holder(brain) => &mut **brain,
            Self::Painter(brain) => &mut **brain,
            Self::Courier(brain) => &mut **brain,
            Self::Racer(brain) => &mut **brain,
            Self::Striker(brain) => &mut **brain,
            Self::Operative(brain) => &mut **brain,
            Self::Rover(brain) => &mut **brain,
        };
        brain.decide(sense, rng, orders);
        flee_ring(sense, orders);
    }
}

pub(crate) fn of_kind(kind: BotKind) -> AnyBrain {
    match kind {
        BotKind::Idle => AnyBrain::Idle,
        BotKind::Wanderer => AnyBrain::Wanderer(Box::default()),
        BotKind::Sentry => AnyBrain::Sentry(Box::default()),
        BotKind::Hunter => AnyBrain::Hunter(Box::default()),
        BotKind::Holder => AnyBrain::Holder(Box::default()),
        BotKind::Painter => AnyBrain::Painter(Box::default()),
        BotKind::Courier => AnyBrain::Courier(Box::default()),
        BotKind::Racer => AnyBrain::Racer(Box::default()),
        BotKind::Striker => AnyBrain::Striker(Box::default()),
        BotKind::Raider => AnyBrain::Raider(Box::default()),
        BotKind::Veteran => AnyBrain::Veteran(Box::default()),
        BotKind::Operative => AnyBrain::Operative(Box::default()),
        BotKind::Rover => AnyBrain::Rover(Box::default()),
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
        BotKind::Raider => {
            "plays capture: searches the stands, tows flags home, and chases thieves"
        }
        BotKind::Veteran => {
            "plays every mode well: dodges, learns your moves, scouts, and works as a team"
        }
        BotKind::Operative => "plays scenarios: reads each stage's win condition and goes after it",
        BotKind::Rover => "makes load: always roams, aims, scans and shoots, and thinks little",
    }
}
