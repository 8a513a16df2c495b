//! Who is told of what has just happened, and in what words.
//!
//! A notice's data holds what its line says and no more, down to the number of decimals.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{
    ActionResult, DownReason, IncomingHit, Notice, NoticeKind, Signal, TetherEndReason,
};

use crate::{
    UnitId, World,
    body::BodyId,
    hundredths::Hundredths,
    log::{CommandFate, CommandReport, LogEvent},
};

/// One item for a player's mailbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Mail {
    /// Goes in `notices`, and its text goes in `events`.
    Notice(Notice),
    /// A line for `events` with no notice, because another field of the frame has its data.
    Line(String),
    /// The results of one command.
    Results(Vec<ActionResult>),
    Hit(IncomingHit),
    TeamSignal(Signal),
    InterceptedSignal(Signal),
}

impl World {
    /// Hands over what the latest change has to tell each player. Call it once after each change.
    pub fn news(&self, tell: impl FnMut(UnitId, Mail)) {
        self.news_terse_for(|_| false, tell);
    }

    /// As [`World::news`], but some units get only the results of their commands, and no words on them.
    pub fn news_terse_for(
        &self,
        is_terse: impl Fn(UnitId) -> bool,
        mut tell: impl FnMut(UnitId, Mail),
    ) {
        for report in &self.log.reports {
            tell(report.unit, Mail::Results(report.results.clone()));
            if !is_terse(report.unit) {
                word_report(report, &mut tell);
            }
        }
        for event in &self.log.events {
            self.tell_event(event, &mut tell);
        }
    }

    fn tell_event(&self, event: &LogEvent, tell: &mut impl FnMut(UnitId, Mail)) {
        let players = || (0..self.units.len()).filter(|&unit| self.units[unit].has_played());
        let mut notify = |unit: UnitId, notice: Notice| tell(unit, Mail::Notice(notice));
        let mut notify_all = |notice: &Notice| players().for_each(|it| notify(it, notice.clone()));
        match *event {
            LogEvent::Started => {
                let count = players().count();
                let text =
                    format!("Arena started. {count} players ready. You may now submit actions.");
                notify_all(&NoticeKind::MatchStarted { player_count: count as u32 }.saying(text));
            }
            LogEvent::Ended(reason) => {
                let text = format!("Match ended: {reason}.");
                notify_all(&NoticeKind::MatchEnded { reason }.saying(text));
            }
            LogEvent::Shot { victim, attacker, position, tick, damage, absorbed, from_degrees } => {
                let from_bearing_degrees = round_degrees(from_degrees);
                let line = format!("Hit for {damage:.2} from bearing {from_bearing_degrees:.0}.");
                tell(victim, Mail::Line(line));
                if self.witnessed(attacker, position) {
                    let target_id = self.units[victim].id.clone();
                    let text = format!("Your shot hit {target_id}.");
                    tell(attacker, Mail::Notice(NoticeKind::ShotHit { target_id }.saying(text)));
                }
                let attacker_id = self.witnessed_attacker(victim, attacker);
                let (damage, absorbed) = (round3(damage), round3(absorbed));
                let hit = IncomingHit { tick, damage, absorbed, from_bearing_degrees, attacker_id };
                tell(victim, Mail::Hit(hit));
            }
            LogEvent::Siphoned { victim, attacker, amount, absorbed, gained } => {
                let attacker_id = (self.recognise(victim, BodyId::Unit(attacker)))
                    .or_else(|| self.witnessed_attacker(victim, attacker));
                let who = attacker_id.as_deref().unwrap_or("something unseen");
                let text =
                    format!("Siphoned for {amount:.2} by {who}; the shield took {absorbed:.2}.");
                let (amount, absorbed) = (as_printed(amount), as_printed(absorbed));
                notify(victim, NoticeKind::Siphoned { amount, absorbed, attacker_id }.saying(text));
                notify(attacker, energy_gained(gained, &self.units[victim].id));
            }
            LogEvent::DrewFromCell { unit, cell, gained } => {
                notify(unit, energy_gained(gained, &self.props[cell].id));
            }
            LogEvent::Overheated { unit } => {
                notify(unit, NoticeKind::Overheated.saying("Weapon overheated."));
            }
            LogEvent::HitWall { unit, speed, stun } => {
                let text = format!("Hit a wall at {speed:.2} m/s: weakened for {stun} executes.");
                let speed_meters_per_second = as_printed(speed);
                let kind = NoticeKind::HitWall { speed_meters_per_second, stun_executes: stun };
                notify(unit, kind.saying(text));
            }
            LogEvent::Landed { unit, meters, stun } => {
                let text = format!("Fell {meters:.2} m: helpless for {stun} executes.");
                let kind = NoticeKind::Landed { meters: as_printed(meters), stun_executes: stun };
                notify(unit, kind.saying(text));
            }
            LogEvent::TetherEnded { unit, tether, prop, reason } => {
                let (target_id, why) = (self.props[prop].id.clone(), why_tether_ended(reason));
                let text = format!("Your {tether} of {target_id} ended: {why}.");
                notify(unit, NoticeKind::TetherEnded { tether, target_id, reason }.saying(text));
            }
            LogEvent::DroneLost { owner, ref name, destroyed } => {
                let fate = if destroyed { "was shot down" } else { "ran out" };
                let kind = NoticeKind::DroneLost { drone_id: name.clone(), destroyed };
                notify(owner, kind.saying(format!("Your {name} {fate}.")));
            }
            LogEvent::Signalled { ref signal, ref teammates, ref eavesdroppers, .. } => {
                teammates.iter().for_each(|&unit| tell(unit, Mail::TeamSignal(signal.clone())));
                eavesdroppers
                    .iter()
                    .for_each(|&unit| tell(unit, Mail::InterceptedSignal(signal.clone())));
            }
            LogEvent::Respawned { unit } => {
                notify(unit, NoticeKind::Respawned.saying("You are back at your spawn."));
            }
            LogEvent::Kicked { unit, ball } => {
                let target_id = self.recognise(unit, BodyId::Prop(ball));
                let text = format!("You kicked {}.", target_id.as_deref().unwrap_or("a ball"));
                notify(unit, NoticeKind::Kicked { target_id }.saying(text));
            }
            LogEvent::Scored { side } => {
                let side = self.sides[side].name.clone();
                let text = format!("{side} scored.");
                notify_all(&NoticeKind::Scored { side }.saying(text));
            }
            LogEvent::FlagChanged { flag, state } => {
                let team = self.props[flag].team.clone().unwrap_or_default();
                let text = format!("The flag of {team} is {state}.");
                notify_all(&NoticeKind::FlagChanged { team, state }.saying(text));
            }
            LogEvent::PassedCheckpoint { unit, order } => {
                let text = format!("Passed checkpoint {order}.");
                notify(unit, NoticeKind::CheckpointPassed { order }.saying(text));
            }
            LogEvent::Announced(ref notice) => notify_all(notice),
            LogEvent::WentDown { unit, reason, position, .. } => {
                let fallen = &self.units[unit];
                let text = format!("You are down: {}.", why_down(reason));
                notify(unit, NoticeKind::Down { reason }.saying(text));
                let witnesses = players().filter(|&other| other != unit).filter(|&other| {
                    let ally = self.units[other].is_up() && self.units[other].is_ally_of(fallen);
                    ally || self.witnessed(other, position)
                });
                let withdrew = reason == DownReason::Withdrew;
                let fate = if withdrew { "withdrew" } else { "is down" };
                let notice = NoticeKind::PlayerDown { player_id: fallen.id.clone(), withdrew }
                    .saying(format!("{} {fate}.", fallen.id));
                witnesses.for_each(|witness| notify(witness, notice.clone()));
            }
        }
    }
}

fn word_report(report: &CommandReport, tell: &mut impl FnMut(UnitId, Mail)) {
    let CommandReport { unit, command_id, fate, .. } = *report;
    match fate {
        CommandFate::TurnedAway => {}
        CommandFate::Discarded { remaining } => {
            let text = format!("Full stun: {remaining} executes remaining. Actions blocked.");
            let kind = NoticeKind::FullStunned { executes_remaining: remaining };
            tell(unit, Mail::Notice(kind.saying(text)));
        }
        CommandFate::Ran { cost, reserve, stun_remaining } => {
            if let Some(remaining) = stun_remaining {
                let text = format!("Stunned: 50% effectiveness. {remaining} stuns remaining.");
                let kind = NoticeKind::Stunned { executes_remaining: remaining };
                tell(unit, Mail::Notice(kind.saying(text)));
            }
            let (cost, reserve) = (Hundredths(cost), Hundredths(reserve));
            let line = format!("Execute {command_id}: cost {cost}e, reserve {reserve}.");
            tell(unit, Mail::Line(line));
        }
    }
}

fn energy_gained(amount: f64, source_id: &Arc<str>) -> Notice {
    NoticeKind::EnergyGained { amount: as_printed(amount), source_id: source_id.clone() }
        .saying(format!("Gained {amount:.2}e from {source_id}."))
}

/// The number that `{:.2}` prints. Rounding by arithmetic would disagree with it near a tie.
fn as_printed(number: f64) -> f64 {
    Hundredths(number).to_string().parse().unwrap_or(number)
}

fn why_down(reason: DownReason) -> &'static str {
    match reason {
        DownReason::Shot => "a shot took the last of your energy",
        DownReason::Siphoned => "a siphon took the last of your energy",
        DownReason::Hazard => "a hazard drained you",
        DownReason::RiftWall => "a rift-wall drained you",
        DownReason::Heat => "your actuators burned you out",
        DownReason::Fell => "you fell into the void",
        DownReason::OutOfBounds => "you left the arena's bounds",
        DownReason::Ring => "you stayed outside the ring",
        DownReason::Withdrew => "you withdrew",
    }
}

fn why_tether_ended(reason: TetherEndReason) -> &'static str {
    match reason {
        TetherEndReason::Delivered => "it is delivered",
        TetherEndReason::PlayRestarted => "play restarted",
        TetherEndReason::Stunned => "you were stunned",
        TetherEndReason::Hit => "you were hit",
        TetherEndReason::Fell => "you fell",
        TetherEndReason::TargetFell => "it fell",
        TetherEndReason::TargetGone => "it is gone",
        TetherEndReason::OutOfRange => "it is out of range",
        TetherEndReason::InsufficientEnergy => "your reserve is too low",
    }
}
