//! A view's main facts as data, for a program that drives the tools. These names are a contract.

use std::sync::Arc;

use serde::Serialize;
use tickpit_protocol::{ActionType, EndReason, Outcome, Phase};
use utoipa::ToSchema;

use crate::{Seat, things};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The whole view.
    pub text: String,
    pub phase: Phase,
    /// On the lockstep clock, the turn that the next command answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// Whether `act` and `travel` can be called now.
    pub your_move: bool,
    pub you: You,
    /// In a scenario, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<u32>,
    /// The zones and bodies that the view lists.
    pub things: Vec<Thing>,
    /// How your actions went, since the last view.
    pub results: Vec<ActionOutcome>,
    /// Why a call with `maxTurns` stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_because: Option<String>,
    /// Present once the match is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
}

#[derive(Serialize, ToSchema)]
pub struct You {
    id: Arc<str>,
    x: f64,
    y: f64,
    energy: f64,
    alive: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Thing {
    /// `objective`, `zone`, `object`, `corpse`, `drone`, `shot`, `teammate` or `enemy`.
    kind: &'static str,
    id: Arc<str>,
    x: f64,
    y: f64,
}

#[derive(Serialize, ToSchema)]
pub struct ActionOutcome {
    #[serde(rename = "type")]
    action_type: ActionType,
    outcome: Outcome,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// Whether your side won, or passed the scenario.
    won: bool,
    reason: EndReason,
    /// The match's id, by which its replay is found.
    session_id: Arc<str>,
}

impl Summary {
    pub(crate) fn of(seat: &Seat, text: String) -> Self {
        let (state, seen) = (&seat.frame.state, &seat.frame.observation);
        let lists = things::lists(seen);
        let things = lists.iter().flat_map(|list| {
            list.shown().iter().map(|it| Thing {
                kind: list.kind,
                id: Arc::clone(&it.id),
                x: it.position.x,
                y: it.position.y,
            })
        });
        let results = (seat.mail.results.iter())
            .map(|it| ActionOutcome { action_type: it.action_type, outcome: it.outcome });
        Self {
            text,
            phase: state.phase,
            turn: state.turn,
            your_move: seat.may_act(),
            you: You {
                id: Arc::clone(&seen.me.id),
                x: seen.me.position.x,
                y: seen.me.position.y,
                energy: seen.me.energy_reserve,
                alive: seen.me.alive,
            },
            stage: seen.arena.mode_params.scenario.as_ref().map(|stage| stage.stage),
            things: things.collect(),
            results: results.collect(),
            stopped_because: None,
            ending: seat.result.as_ref().map(|result| Ending {
                won: result.winners.contains(&seen.me.id),
                reason: result.reason,
                session_id: Arc::clone(&result.session_id),
            }),
        }
    }
}
