//! One command in progress, and the checks that its actions share.

use tickpit_geometry::{DVec2, round3};
use tickpit_protocol::{Action, ActionType, AgentStats, Outcome, Place, Signal};

use crate::{UnitId, World, body::BodyId, hundredths::Hundredths, prop::PropId, unit::Unit};

/// A range check allows for the rounding of the positions that the player was given.
const RANGE_TOLERANCE_METERS: f64 = 1e-3;

/// The effects that commands request on anything but their own unit. They are resolved together,
/// after all commands have run.
#[derive(Default)]
pub(super) struct Claims {
    pub signals: Vec<(UnitId, Signal)>,
    pub releases: Vec<UnitId>,
    pub tows: Vec<(PropId, UnitId)>,
    pub cell_draws: Vec<(PropId, UnitId, f64)>,
    pub withdrawals: Vec<UnitId>,
}

pub(super) struct Refusal(pub Outcome, pub String);

pub(super) fn refuse<T>(outcome: Outcome, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(outcome, message.into()))
}

pub(super) struct Attempt<'a> {
    pub world: &'a mut World,
    pub claims: &'a mut Claims,
    pub actor: UnitId,
    /// 1, or 0.5 under a partial stun.
    pub effectiveness: f64,
    /// Whether an earlier action of this command set the torso turning.
    pub has_aimed: bool,
    /// The action that is being tried.
    kind: ActionType,
    paid: f64,
    remarks: Vec<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        world: &'a mut World,
        claims: &'a mut Claims,
        actor: UnitId,
        effectiveness: f64,
    ) -> Self {
        Self {
            world,
            claims,
            actor,
            effectiveness,
            has_aimed: false,
            kind: ActionType::Wait,
            paid: 0.0,
            remarks: Vec::new(),
        }
    }

    /// Tries one action, and returns its outcome, its cost and its message.
    pub fn try_action(&mut self, action: &Action) -> (Outcome, f64, Option<String>) {
        use ActionType::{Kick, Move, Project, Siphon, Tow};
        let kind = action.action_type();
        self.kind = kind;
        let attempt = match self.world.prohibition(self.actor, kind) {
            Some(why) => refuse(Outcome::NotAllowed, why),
            None => self.dispatch(action),
        };
        let (paid, remarks) = (std::mem::take(&mut self.paid), std::mem::take(&mut self.remarks));
        match attempt {
            Ok(()) => {
                self.unit().recovering &= !matches!(kind, Move | Project | Siphon | Tow | Kick);
                (Outcome::Ok, paid, (!remarks.is_empty()).then(|| remarks.join("; ")))
            }
            Err(Refusal(outcome, message)) => (outcome, paid, Some(message)),
        }
    }

    pub fn unit(&mut self) -> &mut Unit {
        &mut self.world.units[self.actor]
    }

    pub fn stats(&self) -> &AgentStats {
        &self.world.units[self.actor].stats
    }

    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    pub fn clamp(&mut self, field: &str, value: f64, limit: f64) -> f64 {
        // A player that sends back the rounded limit from its frame has not exceeded it.
        if value > limit.max(round3(limit)) {
            self.remark(format!("{field} clamped to {}", round3(limit)));
        }
        value.min(limit)
    }

    pub fn clamp_to_map(&mut self, field: &str, points: &[Place]) -> Vec<DVec2> {
        let (least, most) = (DVec2::splat(-0.5), self.world.map.size().as_dvec2() - 0.5);
        let inside: Vec<_> = points.iter().map(|point| point.xy().clamp(least, most)).collect();
        if points.iter().zip(&inside).any(|(point, inside)| point.xy() != *inside) {
            self.remark(format!("{field} clamped to the map"));
        }
        inside
    }

    /// Clamps a combat action's `energyAmount`, then lets stun halve it.
    pub fn combat_amount(&mut self, asked: f64, limit: f64) -> f64 {
        let amount = self.clamp("energyAmount", asked, limit);
        self.unit().weapon.last_amounts = (amount, 0.0);
        amount * self.effectiveness
    }

    /// Must be an action's last check, since a refused action costs nothing.
    pub fn pay(&mut self, cost: f64) -> Result<(), Refusal> {
        let energy = &mut self.world.units[self.actor].energy;
        if !energy.pay(self.kind, cost) {
            let (cost, reserve) = (Hundredths(cost), Hundredths(energy.reserve()));
            let message =
                format!("it costs {cost} and the reserve is {reserve}; ask for less, or recover");
            return refuse(Outcome::InsufficientEnergy, message);
        }
        self.paid += cost;
        Ok(())
    }

    pub fn require_power(&mut self, cost_per_second: f64) -> Result<(), Refusal> {
        if self.unit().energy.can_run(cost_per_second) {
            return Ok(());
        }
        refuse(Outcome::InsufficientEnergy, "it needs a reserve above 1; recover first")
    }

    pub fn require_cooled(&self, ready_tick: u64) -> Result<(), Refusal> {
        if self.world.tick >= ready_tick {
            return Ok(());
        }
        let wait = tickpit_protocol::seconds(ready_tick - self.world.tick);
        refuse(Outcome::CoolingDown, format!("ready in {} s", Hundredths(wait)))
    }

    /// The body with this id, if the unit saw it when the step began. A hidden body gets exactly
    /// the same answer as a made-up id.
    pub fn find_target(&self, id: &str) -> Result<BodyId, Refusal> {
        let world = &*self.world;
        let found = world.bodies().map(|(body, _)| body).find(|&body| &**world.id_of(body) == id);
        match found
            .filter(|&body| body != BodyId::Unit(self.actor) && world.sees_body(self.actor, body))
        {
            Some(body) => Ok(body),
            None => refuse(
                Outcome::NoTarget,
                "nothing with that id is in sight; use an id from your frame",
            ),
        }
    }

    pub fn require_within(&self, target: BodyId, range_meters: f64) -> Result<(), Refusal> {
        let [own, other] = [BodyId::Unit(self.actor), target].map(|id| self.world.body(id));
        let distance = own.position.extend(own.z).distance(other.position.extend(other.z));
        if distance <= range_meters + RANGE_TOLERANCE_METERS {
            return Ok(());
        }
        refuse(
            Outcome::OutOfRange,
            format!("it is {distance:.2} m away; come within {range_meters} m"),
        )
    }
}
