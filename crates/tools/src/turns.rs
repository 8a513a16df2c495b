//! The tools that play: `observe`, `act` and `travel`.

use serde_json::Value;
use tickpit_geometry::{DVec2, round_degrees};
use tickpit_protocol::{Action, ActionType, ErrorCode, Phase, Place};
use tickpit_text::unknown;

use crate::{
    Answer, Nothing, Output, Seat, Summary,
    arguments::{Act, Travel},
    interruptions::{Watch, is_still},
    read,
    route::{self, Route},
    seat_tools,
};

/// A unit that is still this near to the end of its route has arrived.
const ARRIVED_METERS: f64 = 0.5;

impl Seat {
    /// Serves one of [`seat_tools`]. If the future is dropped, no mail is lost.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        self.start_call();
        let summary = match tool {
            "observe" => self.observe(read(arguments)?).await,
            "act" => self.act(read(arguments)?).await,
            "travel" => self.travel(read(arguments)?).await,
            _ => Err(unknown("tool", tool, seat_tools().iter().map(|tool| tool.name))),
        };
        summary.map(Into::into)
    }

    /// The view as it is, with no wait for the match to start.
    pub fn view_now(&mut self) -> Output {
        self.show().into()
    }

    async fn observe(&mut self, Nothing {}: Nothing) -> Result<Summary, String> {
        let turn = self.frame.state.turn;
        // After two missed turns a lockstep match no longer waits for this seat, and runs by itself.
        let has_moved_on = |seat: &Self| {
            let state = &seat.frame.state;
            state.turn != turn && state.phase == Phase::Live && seat.frame.observation.me.alive
        };
        self.wait_until(|seat| seat.may_act() || has_moved_on(seat)).await?;
        Ok(self.show())
    }

    async fn act(&mut self, Act { actions, max_turns }: Act) -> Result<Summary, String> {
        self.require_play().await?;
        let moves = actions.iter().any(|action| action.action_type() == ActionType::Move);
        let (mut watch, mut next) = (Watch::new(self, max_turns), actions);
        let reason = loop {
            let has_run = self.take_turn(next, &mut watch).await?;
            let is_over = (moves && is_still(self)).then(|| "your move is over".into());
            match watch.interruption(self, has_run).or(is_over).or_else(|| watch.limit(self)) {
                Some(reason) => break reason,
                None => next = vec![Action::Wait],
            }
        };
        Ok(self.show_after(&watch, reason))
    }

    async fn travel(&mut self, asked: Travel) -> Result<Summary, String> {
        self.require_play().await?;
        // Off the lockstep clock the unit has moved on since the last view.
        if self.frame.state.turn.is_none() {
            self.refresh().await?;
        }
        let (goal, looks_ahead) = (DVec2::new(asked.x, asked.y), asked.aim_degrees.is_none());
        let mut route = route::plan(self, goal, looks_ahead)
            .map_err(|why| format!("Nothing was sent: {why}"))?;
        let mut watch = Watch::new(self, asked.max_turns);
        let reason = loop {
            let has_run = self.take_turn(command_for(&route, &asked), &mut watch).await?;
            if let Some(reason) = watch.interruption(self, has_run) {
                break reason;
            }
            let left = route.end.distance(self.frame.observation.me.position.xy());
            if route.is_whole && left < ARRIVED_METERS && is_still(self) {
                break "you have arrived".into();
            }
            if let Some(reason) = watch.stall(self).or_else(|| watch.limit(self)) {
                break reason;
            }
            match route::plan(self, goal, looks_ahead) {
                Ok(next) => route = next,
                Err(why) => break why.trim_end_matches('.').into(),
            }
        };
        // After several turns, the last plan is only the end of the way.
        self.mail.notes.extend((watch.turns == 1).then_some(route.summary));
        Ok(self.show_after(&watch, reason))
    }

    async fn require_play(&mut self) -> Result<(), String> {
        if !self.has_ended() && self.frame.state.phase != Phase::Lobby {
            return Ok(());
        }
        self.refresh().await?;
        Err(format!("Nothing was sent: the match was not being played.\n{}", self.show().text))
    }

    /// Sends a command, and waits until the next is due. Returns whether this one has run.
    async fn take_turn(&mut self, actions: Vec<Action>, watch: &mut Watch) -> Result<bool, String> {
        let turn = if watch.turns == 0 { self.turn_shown } else { self.frame.state.turn };
        watch.before_turn(self);
        let command = match self.send(actions, turn).await {
            Err(error) if error.code == Some(ErrorCode::StaleTurn) => {
                self.refresh().await?;
                let opening =
                    "Nothing was sent: that turn has passed, or has your command already.";
                return Err(format!(
                    "{opening} Decide again from this view.\n{}",
                    self.show().text
                ));
            }
            sent => sent?,
        };
        self.wait_until(|it| it.has_results_of(command) && it.frame.state.phase != Phase::Paused)
            .await?;
        let has_run = self.has_results_of(command);
        if !has_run {
            let note = "Your command is accepted, and has yet to run. Do not send it again.";
            self.mail.notes.push(note.into());
        }
        Ok(has_run)
    }

    fn show_after(&mut self, watch: &Watch, reason: String) -> Summary {
        let stopped_because = watch.was_asked_for_more_turns().then_some(reason);
        if let Some(reason) = &stopped_because {
            let turns = tickpit_text::counted(watch.turns as usize, "turn");
            self.mail.notes.push(format!("Stopped after {turns}: {reason}."));
            watch.drop_routine_results(self);
        }
        Summary { stopped_because, ..self.show() }
    }
}

fn command_for(route: &Route, asked: &Travel) -> Vec<Action> {
    vec![
        Action::Move {
            heading_degrees: None,
            waypoints: Some(route.waypoints.iter().copied().map(Place::rounded).collect()),
            speed_meters_per_second: asked.speed_meters_per_second,
            duration_seconds: None,
        },
        Action::Aim {
            heading_degrees: asked.aim_degrees.unwrap_or_else(|| round_degrees(route.aim_degrees)),
        },
    ]
}
