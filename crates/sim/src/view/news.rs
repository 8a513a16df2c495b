//! Who is told of what has just happened, and in what words.

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{ActionResult, DownReason, IncomingHit, Signal};

use crate::{
    UnitId, World,
    body::BodyId,
    hundredths::Hundredths,
    log::{Answer, Handling, Happening},
};

/// One item for a player's mailbox.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    Event(String),
    /// The results of one command.
    Results(Vec<ActionResult>),
    Hit(IncomingHit),
    TeamSignal(Signal),
    InterceptedSignal(Signal),
}

impl World {
    /// Hands over what the latest change has to tell each player. Call it once after each change.
    pub fn news(&self, tell: impl FnMut(UnitId, Notice)) {
        self.news_with_answers_for(|_| true, tell);
    }

    /// As [`World::news`], but only some units are told how their commands went.
    pub fn news_with_answers_for(
        &self,
        is_answered: impl Fn(UnitId) -> bool,
        mut tell: impl FnMut(UnitId, Notice),
    ) {
        for answer in self.log.answers.iter().filter(|answer| is_answered(answer.unit)) {
            tell_answer(answer, &mut tell);
        }
        for happening in &self.log.happenings {
            self.tell_happening(happening, &mut tell);
        }
    }

    fn tell_happening(&self, happening: &Happening, tell: &mut impl FnMut(UnitId, Notice)) {
        let players = || (0..self.units.len()).filter(|&unit| self.units[unit].has_played());
        let mut say = |unit: UnitId, line: String| tell(unit, Notice::Event(line));
        match *happening {
            Happening::Started => {
                let count = players().count();
                for unit in players() {
                    say(
                        unit,
                        format!(
                            "Arena started. {count} players ready. You may now submit actions."
                        ),
                    );
                }
            }
            Happening::Ended(reason) => {
                players().for_each(|unit| say(unit, format!("Match ended: {reason}.")))
            }
            Happening::Shot {
                victim,
                attacker,
                position,
                tick,
                damage,
                absorbed,
                from_degrees,
            } => {
                let from_bearing_degrees = round_degrees(from_degrees);
                say(victim, format!("Hit for {damage:.2} from bearing {from_bearing_degrees:.0}."));
                if self.sees(attacker, position) {
                    say(attacker, format!("Your shot hit {}.", self.units[victim].id));
                }
                let seen = self.sees_body(victim, BodyId::Unit(attacker));
                let attacker_id = seen.then(|| self.units[attacker].id.clone());
                let (damage, absorbed) = (round3(damage), round3(absorbed));
                tell(
                    victim,
                    Notice::Hit(IncomingHit {
                        tick,
                        damage,
                        absorbed,
                        from_bearing_degrees,
                        attacker_id,
                    }),
                );
            }
            Happening::Siphoned { victim, attacker, amount, absorbed, gained } => {
                let culprit = self.recognise(victim, BodyId::Unit(attacker));
                let culprit = culprit.as_deref().unwrap_or("something unseen");
                say(
                    victim,
                    format!(
                        "Siphoned for {amount:.2} by {culprit}; the shield took {absorbed:.2}."
                    ),
                );
                say(attacker, format!("Gained {gained:.2}e from {}.", self.units[victim].id));
            }
            Happening::DrewFromCell { unit, cell, gained } => {
                say(unit, format!("Gained {gained:.2}e from {}.", self.props[cell].id));
            }
            Happening::Overheated { unit } => say(unit, "Weapon overheated.".into()),
            Happening::HitWall { unit, speed, stun } => {
                say(unit, format!("Hit a wall at {speed:.2} m/s: weakened for {stun} executes."));
            }
            Happening::Landed { unit, meters, stun } => {
                say(unit, format!("Fell {meters:.2} m: helpless for {stun} executes."));
            }
            Happening::TetherEnded { unit, tether, prop, why } => {
                say(unit, format!("Your {tether} of {} ended: {why}.", self.props[prop].id));
            }
            Happening::DroneLost { owner, ref name, destroyed } => {
                say(
                    owner,
                    format!("Your {name} {}.", if destroyed { "was shot down" } else { "ran out" }),
                );
            }
            Happening::Signalled { ref signal, ref teammates, ref eavesdroppers, .. } => {
                teammates.iter().for_each(|&unit| tell(unit, Notice::TeamSignal(signal.clone())));
                eavesdroppers
                    .iter()
                    .for_each(|&unit| tell(unit, Notice::InterceptedSignal(signal.clone())));
            }
            Happening::Respawned { unit } => say(unit, "You are back at your spawn.".into()),
            Happening::Kicked { unit, ball } => {
                let ball = self.recognise(unit, BodyId::Prop(ball));
                say(unit, format!("You kicked {}.", ball.as_deref().unwrap_or("a ball")));
            }
            Happening::Scored { side } => {
                players().for_each(|unit| say(unit, format!("{} scored.", self.sides[side].name)));
            }
            Happening::PassedCheckpoint { unit, order } => {
                say(unit, format!("Passed checkpoint {order}."))
            }
            Happening::Announced(ref line) => {
                players().for_each(|unit| say(unit, line.to_string()))
            }
            Happening::WentDown { unit, reason, position } => {
                let fallen = &self.units[unit];
                say(unit, format!("You are down: {}.", in_words(reason)));
                let witnesses = players().filter(|&other| other != unit).filter(|&other| {
                    let ally = self.units[other].is_up() && self.units[other].is_ally_of(fallen);
                    ally || self.sees(other, position)
                });
                let fate = if reason == DownReason::Withdrew { "withdrew" } else { "is down" };
                witnesses.for_each(|witness| say(witness, format!("{} {fate}.", fallen.id)));
            }
        }
    }
}

fn tell_answer(answer: &Answer, tell: &mut impl FnMut(UnitId, Notice)) {
    let Answer { unit, command_id, ref results, handling } = *answer;
    tell(unit, Notice::Results(results.clone()));
    let mut say = |line: String| tell(unit, Notice::Event(line));
    match handling {
        Handling::TurnedAway => {}
        Handling::Discarded { remaining } => {
            say(format!("Full stun: {remaining} executes remaining. Actions blocked."));
        }
        Handling::Ran { cost, reserve, stun_remaining } => {
            if let Some(remaining) = stun_remaining {
                say(format!("Stunned: 50% effectiveness. {remaining} stuns remaining."));
            }
            let (cost, reserve) = (Hundredths(cost), Hundredths(reserve));
            say(format!("Execute {command_id}: cost {cost}e, reserve {reserve}."));
        }
    }
}

fn in_words(reason: DownReason) -> &'static str {
    match reason {
        DownReason::Shot => "a shot took the last of your energy",
        DownReason::Siphoned => "a siphon took the last of your energy",
        DownReason::Hazard => "a hazard drained you",
        DownReason::RiftWall => "a rift-wall drained you",
        DownReason::Heat => "your actuators burned you out",
        DownReason::Fell => "you fell into the void",
        DownReason::OutOfBounds => "you left the arena's bounds",
        DownReason::Withdrew => "you withdrew",
    }
}
