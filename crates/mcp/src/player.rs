//! The tools that need a server: finding a match, taking and leaving a seat, and `feel`.

use std::time::Duration;

use serde_json::{Value, json};
use tickpit_client::{Client, ClientError, Reconnect};
use tickpit_protocol::{ErrorCode, JoinRequest, Joined, PlayRequest, TemplateSummary};
use tickpit_text::unknown;
use tickpit_tools::{Answer, Nothing, Output, Seat, read, seat_tools};

use crate::{
    arguments::{Feel, Join},
    catalog::{self, Templates},
    server_link::{ServerLink, advice},
};

const DEFAULT_TEMPLATE: &str = "llm-duel";
const DEFAULT_SECTIONS: &str = "player,camera,unit,animator_misses";
const NO_SEAT: &str = "You have no seat. Call `join` with a `gaii`, which is your name.";

/// The server answers `/feel` with 503 until it has played the match through. This is as long as a
/// call can wait for that, since MCP clients give up after a minute.
const FEEL_RETRY_LIMIT: Duration = Duration::from_secs(45);

pub(crate) struct Player {
    client: Client,
    seat: Option<(Joined, Seat)>,
}

fn not_seated(error: ClientError) -> String {
    format!("{error}\nYou have no seat. Fix that, and call `join` again.")
}

impl Player {
    pub fn new(client: Client) -> Self {
        Self { client, seat: None }
    }

    pub fn is_seat_tool(name: &str) -> bool {
        seat_tools().iter().any(|tool| tool.name == name)
    }

    /// Serves any tool but `join`. If the future is dropped, nothing is lost.
    pub async fn call(&mut self, name: &str, arguments: Value) -> Answer {
        match name {
            "rules" => {
                tickpit_tools::rules(&self.client.manual().await.map_err(advice)?, arguments)
            }
            "templates" => self.templates(read(arguments)?).await,
            "feel" => self.feel(read(arguments)?).await,
            "leave" => self.leave().await,
            _ if Self::is_seat_tool(name) => {
                self.seat.as_mut().ok_or(NO_SEAT)?.1.call(name, arguments).await
            }
            _ => Err(unknown("tool", name, catalog::tools().iter().map(|tool| &*tool.name))),
        }
    }

    pub fn take_back_view(&mut self) {
        self.seat.iter_mut().for_each(|(_, seat)| seat.take_back_view());
    }

    /// A request that tells the server that the seat is still wanted. The mail that it reads comes again.
    pub fn heartbeat(&self) -> Option<impl Future<Output = ()> + use<>> {
        let (joined, seat) = self.seat.as_ref().filter(|(_, seat)| !seat.has_ended())?;
        let query = format!("tiles=none&lastFrameId={}", seat.frame().state.frame_id.unwrap_or(0));
        let (client, joined) = (self.client.clone(), joined.clone());
        Some(async move { _ = client.frame_text(&joined, &query).await })
    }

    async fn templates(&self, Nothing {}: Nothing) -> Answer {
        let mut templates = self.client.templates().await.map_err(advice)?;
        // A bundled scenario's description begins with its tier and its lesson.
        templates.sort_by_key(|it| it.scenario.then(|| it.description.clone()));
        let line = |it: &TemplateSummary| {
            let kind = if it.scenario { "scenario".into() } else { it.mode.to_string() };
            let seats = tickpit_text::counted(it.max_players as usize, "seat");
            format!("{} ({kind}, {seats}): {}", it.name, it.description)
        };
        let text = Vec::from_iter(templates.iter().map(line)).join("\n");
        Ok(Output { text: text.clone(), data: Some(json!(Templates { text, templates })) })
    }

    /// Returns the first view if the match waits for players that the model must invite.
    pub async fn take_seat(&mut self, asked: Join) -> Result<Option<Output>, String> {
        if let Some((_, seat)) = &mut self.seat
            && seat.refresh().await.is_ok()
            && !seat.has_ended()
        {
            return Err(
                "You are in a match already. Call `observe` to go on with it, or `leave` first."
                    .into(),
            );
        }
        let (joined, players) = self.join(asked).await?;
        let id = &joined.arena_id;
        let watch = joined.watch_url.as_ref().map(|url| format!(" Your user can watch at {url}"));
        let others = (players > 1).then(|| {
            format!(
                "\nThe match starts when it has {players} players. Tell your user: each of the others \
                 must `join` with `arena` set to {id} and `joinCode` to {}.",
                joined.join_code.as_deref().unwrap_or_default()
            )
        });
        let (watch, others) = (watch.unwrap_or_default(), others.unwrap_or_default());
        let welcome = format!("You have a seat in arena {id}.{watch}{others}");
        let link = Box::new(ServerLink::new(self.client.clone(), joined.clone()));
        match Seat::take(link, welcome).await {
            Ok(seat) => {
                let (_, seat) = self.seat.insert((joined, seat));
                Ok((players > 1).then(|| seat.view_now()))
            }
            Err(why) => {
                _ = self.client.leave(&joined).await;
                Err(why)
            }
        }
    }

    /// Also returns how many players an arena of its own waits for.
    async fn join(&self, asked: Join) -> Result<(Joined, u32), String> {
        let Join { gaii, template, opponent, players, turn_seconds, arena, join_code, team } =
            asked;
        if let Some(arena) = arena {
            if template.is_some()
                || opponent.is_some()
                || players.is_some()
                || turn_seconds.is_some()
            {
                return Err("An `arena` is set up already. Leave out `template`, `opponent`, \
                            `players` and `turnSeconds`, or leave out `arena`."
                    .into());
            }
            let request = JoinRequest { gaii, team, join_code, ..JoinRequest::default() };
            return Ok((self.client.join(&arena, &request).await.map_err(not_seated)?, 1));
        }
        let template = template.unwrap_or_else(|| DEFAULT_TEMPLATE.into());
        let players = match players {
            Some(players) => players,
            // No house bot earns a scenario's pass, so it needs a player in every seat.
            None => (self.client.templates().await.map_err(not_seated)?.iter())
                .find(|it| it.name == template && it.scenario)
                .map_or(1, |scenario| scenario.max_players),
        };
        let request = PlayRequest {
            rename_if_taken: false,
            gaii,
            template: Some(template),
            team,
            opponent,
            players: Some(players),
            lockstep: Some(true),
            turn_seconds,
        };
        Ok((self.client.play(&request).await.map_err(not_seated)?, players))
    }

    async fn feel(
        &self,
        Feel { section, fields, id, mut arena, r#match, frame, mut unit }: Feel,
    ) -> Answer {
        let mut finished = r#match;
        if let (None, None, Some((joined, seat))) = (&arena, &finished, &self.seat) {
            match seat.has_ended() {
                true => finished = Some(seat.frame().state.session_id.to_string()),
                false => arena = Some(joined.arena_id.to_string()),
            }
            unit = unit.or_else(|| Some(joined.player_id.to_string()));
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
        let output = |text: String| Output { data: serde_json::from_str(&text).ok(), text };
        reply.map(output).map_err(|error| match error.code() {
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
        let (joined, _) = self.seat.as_ref().ok_or(NO_SEAT)?;
        match self.client.leave(joined).await {
            Err(error) if error.is_temporary() => Err(advice(error).into()),
            // Any other refusal means that the seat has gone already.
            _ => {
                self.seat = None;
                Ok("You have left. Call `join` for a new match.".to_owned().into())
            }
        }
    }
}
