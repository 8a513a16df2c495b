//! What a stage changes when it begins.

use tickpit_arena::Effect;
use tickpit_protocol::{NoticeKind, Point, Signal};

use crate::World;

/// The `fromId` of a signal that a stage sends.
pub const SCENARIO_ID: &str = "scenario";

impl World {
    pub(super) fn apply(&mut self, effect: &Effect) {
        match effect {
            Effect::Announce(line) => self.announce(NoticeKind::Announcement.saying(&**line)),
            Effect::SetTile(change) => _ = self.change_tile(change.tile(), change.ground()),
            Effect::SpawnObject(object) => self.place_object(object),
            Effect::SetStats(change) => {
                change.patches().iter().for_each(|patch| self.change_stats(patch))
            }
            Effect::SpawnBot(bot) => {
                self.scenario.iter_mut().for_each(|scenario| scenario.bot_spawns.push(bot.clone()))
            }
            Effect::Signal(dispatch) => {
                let signal = Signal {
                    from_id: SCENARIO_ID.into(),
                    tick: self.tick,
                    message: dispatch.message.clone(),
                    position: dispatch.position.map(|point| Point::rounded(point.xy())),
                };
                self.broadcast(None, Some(dispatch.team.clone()), signal);
            }
        }
    }
}
