//! `signal`: a message to each living teammate, and to whoever hacks one of the team's corpses.

use std::sync::Arc;

use tickpit_protocol::{Place, Point, Signal};

use super::attempt::{Attempt, Refusal};
use crate::{UnitId, World, log::LogEvent, unit::Unit};

impl Attempt<'_> {
    pub(super) fn signal(
        &mut self,
        message: &Arc<str>,
        position: Option<Place>,
    ) -> Result<(), Refusal> {
        let position = self.clamp_to_map("position", position.as_slice()).pop().map(Point::rounded);
        let from_id = self.unit().id.clone();
        let signal = Signal { from_id, tick: self.world.tick, message: message.clone(), position };
        self.claims.signals.push((self.actor, signal));
        Ok(())
    }
}

impl World {
    pub(super) fn deliver_signals(&mut self, signals: Vec<(UnitId, Signal)>) {
        for (sender, signal) in signals {
            self.broadcast(Some(sender), self.units[sender].team.clone(), signal);
        }
    }

    pub(crate) fn broadcast(
        &mut self,
        sender: Option<UnitId>,
        team: Option<Arc<str>>,
        signal: Signal,
    ) {
        let those = |hears: &dyn Fn(&Unit) -> bool| {
            let others = self
                .units
                .iter()
                .enumerate()
                .filter(|&(id, _)| team.is_some() && Some(id) != sender);
            others.filter(|(_, unit)| unit.is_up() && hears(unit)).map(|(id, _)| id).collect()
        };
        let teammates = those(&|unit| unit.team == team);
        let eavesdroppers =
            those(&|unit| unit.hack.is_some_and(|prop| self.props[prop].team == team));
        self.log.events.push(LogEvent::Signalled { sender, signal, teammates, eavesdroppers });
    }
}
