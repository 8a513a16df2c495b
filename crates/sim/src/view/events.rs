//! What has just happened, with no fog, for spectators and replays. No player's route may call this.

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{MatchEvent, Point};

use crate::{UnitId, World, log::LogEvent, prop::PropId};

impl World {
    /// What the latest change brought about: the actions that failed, and then all else in order.
    pub fn events(&self) -> impl Iterator<Item = MatchEvent> + '_ {
        let failures = self.log.reports.iter().flat_map(|report| {
            report.results.iter().filter(|result| !result.success).map(|result| {
                MatchEvent::ActionFailed {
                    player_id: self.units[report.unit].id.clone(),
                    command_id: result.command_id,
                    action: result.action_type,
                    outcome: result.outcome,
                }
            })
        });
        failures.chain(self.events_after(0))
    }

    /// The events that are no failed action, but for the first `count`. They only grow in a step.
    pub fn events_after(&self, count: usize) -> impl Iterator<Item = MatchEvent> + '_ {
        self.log.events.iter().skip(count).map(|event| self.event(event))
    }

    fn event(&self, event: &LogEvent) -> MatchEvent {
        let id = |unit: UnitId| self.units[unit].id.clone();
        let prop_id = |prop: PropId| self.props[prop].id.clone();
        match *event {
            LogEvent::Started => MatchEvent::Started,
            LogEvent::Ended(reason) => MatchEvent::Ended { reason },
            LogEvent::Shot {
                victim, attacker, position, damage, absorbed, from_degrees, ..
            } => MatchEvent::Hit {
                player_id: id(victim),
                attacker_id: id(attacker),
                position: Point::rounded(position),
                damage: round3(damage),
                absorbed: round3(absorbed),
                from_bearing_degrees: round_degrees(from_degrees),
            },
            LogEvent::Siphoned { victim, attacker, gained, .. } => MatchEvent::Siphoned {
                player_id: id(attacker),
                target_id: id(victim),
                gained: round3(gained),
            },
            LogEvent::DrewFromCell { unit, cell, gained } => MatchEvent::Siphoned {
                player_id: id(unit),
                target_id: prop_id(cell),
                gained: round3(gained),
            },
            LogEvent::Overheated { unit } => MatchEvent::Overheated { player_id: id(unit) },
            LogEvent::HitWall { unit, speed, stun } => MatchEvent::HitWall {
                player_id: id(unit),
                speed_meters_per_second: round3(speed),
                stun_executes: stun,
            },
            LogEvent::Landed { unit, meters, stun } => MatchEvent::Landed {
                player_id: id(unit),
                meters: round3(meters),
                stun_executes: stun,
            },
            LogEvent::TetherEnded { unit, tether, prop, .. } => {
                MatchEvent::TetherEnded { player_id: id(unit), tether, target_id: prop_id(prop) }
            }
            LogEvent::DroneLost { owner, destroyed, .. } => {
                MatchEvent::DroneLost { player_id: id(owner), destroyed }
            }
            LogEvent::Signalled { ref signal, ref eavesdroppers, .. } => MatchEvent::Signal {
                from_id: signal.from_id.clone(),
                message: signal.message.clone(),
                overheard_by: eavesdroppers.iter().copied().map(id).collect(),
                position: signal.position,
            },
            LogEvent::WentDown { unit, reason, position, ref attackers } => MatchEvent::Down {
                player_id: id(unit),
                reason,
                position: Point::rounded(position),
                attacker_ids: attackers.iter().copied().map(id).collect(),
            },
            LogEvent::Respawned { unit } => MatchEvent::Respawned { player_id: id(unit) },
            LogEvent::Kicked { unit, ball } => {
                MatchEvent::Kicked { player_id: id(unit), target_id: prop_id(ball) }
            }
            LogEvent::Scored { side } => MatchEvent::Scored { side: self.sides[side].name.clone() },
            LogEvent::FlagChanged { flag, state } => MatchEvent::FlagChanged {
                team: self.props[flag].team.clone().unwrap_or_default(),
                state,
            },
            LogEvent::PassedCheckpoint { unit, order } => {
                MatchEvent::Checkpoint { player_id: id(unit), order }
            }
            LogEvent::Announced(ref notice) => {
                MatchEvent::Announced { text: notice.text.as_str().into() }
            }
        }
    }
}
