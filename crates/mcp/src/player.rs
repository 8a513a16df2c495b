//! What each tool does.

use std::time::Duration;

use tickpit_client::{Client, ClientError, Reconnect};
use tickpit_geometry::{DVec2, heading, round_degrees};
use tickpit_protocol::{Action, ErrorCode, JoinRequest, Phase, Place, PlayRequest};
use tickpit_text::{fold, unknown};

use crate::{
    Answer,
    arguments::{Act, Feel, Join, Nothing, Rules, Travel},
    route,
    seat::Seat,
    view,
};

const DEFAULT_TEMPLATE: &str = "llm-duel";
const DEFAULT_SECTIONS: &str = "player,camera,unit,animator_misses";
const NO_SEAT: &str = "You have no seat. Call `join` with a `gaii`, which is your name.";

/// The server answers `/feel` with 503 until it has played the match through. This is as long as a
/// call can wait for that, since MCP clients give up after a minute.
const FEEL_RETRY_LIMIT: Duration = Duration::from_secs(45);

pub(crate) struct Player {
    client: Client,
    seat: Option<Seat>,
}

/// A refusal, with what to do about it.
fn advice(error: ClientError) -> String {
    let next = match error.code() {
        Some(ErrorCode::NotFound | ErrorCode::Unauthorized) => {
            "The arena may have closed. Call `join` for a new match."
        }
        Some(ErrorCode::InvalidRequest) => "Nothing was sent. Fix the arguments and call again.",
        Some(_) if !error.is_temporary() => "Do as that says, or call `join` with other arguments.",
        _ => "Call again in a little while. If it goes on, tell your user.",
    };
    format!("{error}\n{next}")
}

fn show(seat: &mut Seat) -> String {
    let text = view::of(&seat.frame, &seat.baseline, seat.result.as_ref());
    seat.mark_read();
    text
}

impl Player {
    pub fn new(client: Client) -> Self {
        Self { client, seat: None }
    }

    fn seat(&mut self) -> Result<&mut Seat, String> {
        self.seat.as_mut().ok_or_else(|| NO_SEAT.into())
    }

    pub async fn rules(&self, Rules { section }: Rules) -> Answer {
        let manual = self.client.manual().await.map_err(advice)?;
        let Some(wanted) = section else {
            // The rest is the wire protocol, which these tools speak for the model.
            return Ok(manual.split("\n# Protocol").next().unwrap_or_default().into());
        };
        let sections = manual.split("\n## ").skip(1).filter_map(|it| it.split_once('\n'));
        let found = sections.clone().find(|(title, _)| fold(title) == fold(&wanted));
        let missing = || unknown("section", &wanted, sections.map(|(title, _)| title));
        found.map(|(title, text)| format!("## {title}\n{text}")).ok_or_else(missing)
    }

    pub async fn join(&mut self, Join { gaii, template, arena, join_code, team }: Join) -> Answer {
        if let Some(seat) = &mut self.seat
            && seat.refresh().await.is_ok()
            && !seat.has_ended()
        {
            return Err(
                "You are in a match already. Call `observe` to go on with it, or `leave` first."
                    .into(),
            );
        }
        let joined = match (arena, template) {
            (Some(_), Some(_)) => return Err("Give `arena` or `template`, and not both.".into()),
            (Some(arena), None) => {
                self.client.join(&arena, &JoinRequest { gaii, team, join_code }).await
            }
            (None, template) => {
                let template = Some(template.unwrap_or_else(|| DEFAULT_TEMPLATE.into()));
                self.client.play(&PlayRequest { gaii, template, team, opponent: None }).await
            }
        };
        let joined = joined.map_err(|error| {
            format!("{error}\nYou have no seat. Fix that, and call `join` again.")
        })?;
        let seat = self.seat.insert(Seat::take(self.client.clone(), joined).await.map_err(advice)?);
        seat.wait_until(Seat::may_act).await.map_err(advice)?;
        Ok(format!("{}\n{}", view::welcome(&seat.joined, &seat.baseline), show(seat)))
    }

    pub async fn observe(&mut self, Nothing {}: Nothing) -> Answer {
        let seat = self.seat()?;
        let turn = seat.frame.state.turn;
        // After two missed turns a lockstep match no longer waits for this seat, and runs by itself.
        let has_moved_on =
            |seat: &Seat| seat.frame.state.turn != turn && seat.frame.observation.me.alive;
        seat.wait_until(|seat| seat.may_act() || has_moved_on(seat)).await.map_err(advice)?;
        Ok(show(seat))
    }

    pub async fn act(&mut self, Act { actions }: Act) -> Answer {
        let seat = self.seat()?;
        if seat.has_ended() || seat.frame.state.phase == Phase::Lobby {
            seat.refresh().await.map_err(advice)?;
            return Err(format!(
                "Nothing was sent: the match was not being played.\n{}",
                show(seat)
            ));
        }
        let command = match seat.send(actions).await {
            Err(ClientError::Refused(error)) if error.code == ErrorCode::StaleTurn => {
                seat.refresh().await.map_err(advice)?;
                let opening =
                    "Nothing was sent: that turn has passed, or has your command already.";
                return Err(format!("{opening} Decide again from this view.\n{}", show(seat)));
            }
            sent => sent.map_err(advice)?,
        };
        seat.wait_until(|seat| seat.has_results_of(command)).await.map_err(advice)?;
        let note = match seat.has_results_of(command) {
            true => "",
            false => "Your command is accepted, and has yet to run. Do not send it again.\n",
        };
        Ok(format!("{note}{}", show(seat)))
    }

    pub async fn travel(
        &mut self,
        Travel { x, y, speed_meters_per_second, aim_degrees }: Travel,
    ) -> Answer {
        let seat = self.seat()?;
        // Off the lockstep clock the unit has moved on since the last view.
        if seat.frame.state.turn.is_none() {
            seat.refresh().await.map_err(advice)?;
        }
        let (observation, goal) = (&seat.frame.observation, DVec2::new(x, y));
        let route = route::plan(observation, &seat.baseline, goal)?;
        let toward = round_degrees(heading(goal - observation.me.position.xy()));
        let actions = vec![
            Action::Move {
                heading_degrees: None,
                waypoints: Some(route.waypoints.iter().copied().map(Place::rounded).collect()),
                speed_meters_per_second,
                duration_seconds: None,
            },
            Action::Aim { heading_degrees: aim_degrees.unwrap_or(toward) },
        ];
        Ok(format!("{}\n{}", route.summary, self.act(Act { actions }).await?))
    }

    pub async fn feel(
        &mut self,
        Feel { section, fields, id, mut arena, r#match, frame, mut unit }: Feel,
    ) -> Answer {
        let mut finished = r#match;
        if let (None, None, Some(seat)) = (&arena, &finished, &self.seat) {
            match seat.has_ended() {
                true => finished = Some(seat.frame.state.session_id.to_string()),
                false => arena = Some(seat.joined.arena_id.to_string()),
            }
            unit = unit.or_else(|| Some(seat.joined.player_id.to_string()));
        }
        let default_section = if fields.is_some() { "animators" } else { DEFAULT_SECTIONS };
        let query = [
            ("section", section.or_else(|| Some(default_section.into()))),
            ("fields", fields),
            ("id", id),
            ("arena", arena),
            ("match", finished),
            ("frame", frame.map(|frame| frame.to_string())),
            ("unit", unit),
        ];
        let query: Vec<_> =
            query.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        let reply = Reconnect::within(FEEL_RETRY_LIMIT).retry(|| self.client.feel(&query)).await;
        reply.map_err(|error| match error.code() {
            Some(ErrorCode::Unauthorized | ErrorCode::Forbidden) => {
                "`feel` sees through fog, and you may not spectate that match. Call it once the match is over, or \
                 with the `arena` of a public one, such as `demo`. For a private match, your user must \
                 start this with --token."
                    .into()
            }
            _ => format!("{error}\nFix that, and call `feel` again."),
        })
    }

    pub async fn leave(&mut self) -> Answer {
        let seat = self.seat.take().ok_or(NO_SEAT)?;
        match self.client.leave(&seat.joined).await {
            Err(error) if error.is_temporary() => {
                self.seat = Some(seat);
                Err(advice(error))
            }
            // Any other refusal means that the seat has gone already.
            _ => Ok("You have left. Call `join` for a new match.".into()),
        }
    }
}
