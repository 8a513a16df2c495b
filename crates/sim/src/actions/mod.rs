//! Executing commands: one file for each action.
//!
//! Each command is checked, charged and applied to its own unit in written order. Whatever touches
//! anything else is noted as a claim, and the claims resolve together afterwards. So every command
//! is judged against the same world, and seat order gives no advantage.

mod aim;
mod attempt;
mod defend;
mod drone;
mod hack;
mod kick;
mod movement;
mod project;
mod recover;
mod release;
mod scan;
mod signal;
mod siphon;
mod tow;

use attempt::{Attempt, Claims, Refusal};
use tickpit_geometry::round3;
use tickpit_protocol::{
    Action, ActionCost, ActionDebug, ActionResult, ActionType, CommandId, Outcome,
};

use crate::{
    Execute, UnitId, World,
    log::{CommandFate, CommandReport},
    mechanics::StunEffect,
    world::MatchPhase,
};

impl World {
    pub(crate) fn execute(&mut self, inputs: &[Execute]) {
        let mut claims = Claims::default();
        for input in inputs {
            let report = if self.units[input.unit].is_up() {
                self.run_command(input, &mut claims)
            } else {
                self.refuse_command(input)
            };
            self.log.reports.push(report);
        }
        self.deliver_signals(claims.signals);
        self.settle_ropes(&claims.releases, claims.tows);
        self.share_cells(claims.cell_draws);
        // Only now, since a claim that is lost fails its action.
        for report in
            self.log.reports.iter().filter(|it| !matches!(it.fate, CommandFate::TurnedAway))
        {
            report.results.iter().for_each(|it| self.units[report.unit].failures.note(it.outcome));
        }
        self.apply_damage();
        self.eliminate_exhausted();
        for unit in claims.withdrawals {
            self.withdraw(unit);
        }
    }

    /// Answers a command that no step will run: in the lobby or a scenario's pause, for a unit that
    /// is down, or after the end. It uses up no stun, and only an allowed `withdraw` has any
    /// effect.
    pub fn answer_unplayed(&mut self, input: &Execute) {
        self.begin_change();
        let report = self.refuse_command(input);
        let withdraws = report.results.iter().any(|result| result.success);
        self.log.reports.push(report);
        if withdraws {
            self.withdraw(input.unit);
        }
    }

    /// Whether a command from this unit would wait for a step.
    pub fn is_playing(&self, unit: UnitId) -> bool {
        self.phase == MatchPhase::Live && !self.is_in_briefing() && self.units[unit].is_up()
    }

    /// Why the unit may not take an action now, if it may not.
    #[inline]
    pub(crate) fn prohibition(&self, unit: UnitId, action: ActionType) -> Option<&'static str> {
        self.ban(self.units[unit].is_up(), action)
    }

    /// Like `prohibition`, for any unit that is up or any unit that is down.
    #[inline]
    pub(crate) fn ban(&self, is_up: bool, action: ActionType) -> Option<&'static str> {
        use ActionType::{Defend, Kick, Project, Siphon, Withdraw};
        match (self.phase, action) {
            (MatchPhase::Ended(_), _) => Some("the match has ended"),
            _ if !is_up => Some("your unit is down"),
            (_, Withdraw) => None,
            (MatchPhase::Lobby, _) => Some("the match has not started; wait for the phase `live`"),
            _ if self.is_in_briefing() => Some("the scenario is paused; wait for the phase `live`"),
            (_, Project | Defend | Siphon) if !self.arena.combat => {
                Some("combat is off in this arena")
            }
            (_, Kick) if !self.mode.allows_kicks() => Some("this mode has no kicking"),
            _ => None,
        }
    }

    fn refuse_command(&self, input: &Execute) -> CommandReport {
        let result = |action: &Action| {
            let action = action.action_type();
            let (outcome, why) = match self.prohibition(input.unit, action) {
                None if action == ActionType::Withdraw => (Outcome::Ok, None),
                why => (Outcome::NotAllowed, why.map(String::from)),
            };
            action_result(input.command_id, action, outcome, 0.0, why)
        };
        CommandReport {
            unit: input.unit,
            command_id: input.command_id,
            results: input.actions.iter().map(result).collect(),
            fate: CommandFate::TurnedAway,
        }
    }

    fn run_command(&mut self, input: &Execute, claims: &mut Claims) -> CommandReport {
        let Execute { unit, command_id, ref actions, .. } = *input;
        let stun_effect = self.units[unit].stun.take_execute();
        let mut results = Vec::with_capacity(actions.len());
        let mut cost = 0.0;
        if let StunEffect::Discarded { .. } = stun_effect {
            results.extend(actions.first().map(|first| {
                action_result(command_id, first.action_type(), Outcome::FullStunned, 0.0, None)
            }));
        } else {
            let mut attempt = Attempt::new(self, claims, unit, stun_effect.effectiveness());
            for action in actions {
                let (outcome, paid, message) = attempt.try_action(action);
                cost += paid;
                results.push(action_result(
                    command_id,
                    action.action_type(),
                    outcome,
                    paid,
                    message,
                ));
            }
        }

        let reserve = self.units[unit].energy.reserve();
        let costs = results.iter().map(|result: &ActionResult| ActionCost {
            action_type: result.action_type,
            cost: result.energy_cost,
        });
        let last_action = &mut self.units[unit].last_action;
        let mut actions = last_action.take().map(|earlier| earlier.actions).unwrap_or_default();
        actions.clear();
        actions.extend(costs);
        *last_action = Some(ActionDebug {
            command_id,
            total_cost: round3(cost),
            reserve_after: round3(reserve),
            actions,
        });
        let fate = match stun_effect {
            StunEffect::Discarded { remaining } => CommandFate::Discarded { remaining },
            StunEffect::Halved { remaining } => {
                CommandFate::Ran { cost, reserve, stun_remaining: Some(remaining) }
            }
            StunEffect::None => CommandFate::Ran { cost, reserve, stun_remaining: None },
        };
        CommandReport { unit, command_id, results, fate }
    }

    /// The result of an action that ran in this step, for a claim to complete.
    fn result_mut(&mut self, unit: UnitId, action: ActionType) -> Option<&mut ActionResult> {
        let report = self.log.reports.iter_mut().find(|report| report.unit == unit)?;
        report.results.iter_mut().find(|result| result.action_type == action)
    }
}

impl Attempt<'_> {
    fn dispatch(&mut self, action: &Action) -> Result<(), Refusal> {
        match *action {
            Action::Move {
                heading_degrees,
                ref waypoints,
                speed_meters_per_second,
                duration_seconds,
            } => self.drive(
                heading_degrees,
                waypoints.as_deref(),
                speed_meters_per_second,
                duration_seconds,
            ),
            Action::Aim { heading_degrees } => self.aim(heading_degrees),
            Action::Scan { arc_degrees, range_meters, duration_seconds, heading_degrees } => {
                self.scan(arc_degrees, range_meters, duration_seconds, heading_degrees)
            }
            Action::Project { energy_amount } => self.project(energy_amount),
            Action::Defend { energy_amount, duration_seconds } => {
                self.defend(energy_amount, duration_seconds)
            }
            Action::Siphon { ref target_id, energy_amount } => {
                self.siphon(target_id, energy_amount)
            }
            Action::Recover => self.recover(),
            Action::Tow { ref target_id } => self.tow(target_id),
            Action::Hack { ref target_id } => self.hack(target_id),
            Action::Release { what } => self.release(what),
            Action::Signal { ref message, position } => self.signal(message, position),
            Action::Drone { target, ref drone_id } => self.drone(target, drone_id.as_deref()),
            Action::Withdraw => {
                self.claims.withdrawals.push(self.actor);
                Ok(())
            }
            Action::Kick { heading_degrees, power } => self.kick(heading_degrees, power),
            Action::Wait => Ok(()),
        }
    }
}

fn action_result(
    command_id: CommandId,
    action_type: ActionType,
    outcome: Outcome,
    cost: f64,
    message: Option<String>,
) -> ActionResult {
    ActionResult {
        command_id,
        action_type,
        success: outcome == Outcome::Ok,
        outcome,
        energy_cost: round3(cost),
        message,
        actuator_feedback: None,
    }
}
