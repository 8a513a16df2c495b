//! `tickpit bot`: a house bot or a program, as a player on a server.

mod program;

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use program::ProgramSeat;
use tickpit_bots::HouseBot;
use tickpit_client::{Client, ClientError, MatchHandler, SeatSource, play_match};
use tickpit_contest::Relay;
use tickpit_protocol::{
    BotKind, ClientMessage, Command, Error, JoinRequest, Joined, MatchResult, PlayRequest,
    ServerMessage,
};
use tickpit_random::{new_seed, random_hex};
use tickpit_text::printable;

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The house bot to play; `tickpit arenas` lists them.
    #[arg(required_unless_present = "exec")]
    kind: Option<BotKind>,
    /// Plays your program instead: a shell command, as for `tickpit run --exec`.
    #[arg(long, value_name = "CMD", conflicts_with = "kind")]
    exec: Option<String>,
    /// The server's address.
    #[arg(long, default_value = "http://127.0.0.1:7700")]
    url: String,
    /// The arena to join [default: a new duel]
    #[arg(long, value_name = "ID")]
    arena: Option<String>,
    /// Joins an open lobby of this template, or opens one.
    #[arg(long, value_name = "NAME", conflicts_with = "arena")]
    template: Option<String>,
    /// Takes the seat that has this token, such as a reserved one. The token says which arena, name
    /// and team that is.
    #[arg(long, env = "TICKPIT_SEAT_TOKEN", hide_env_values = true, conflicts_with_all = ["template", "join_code", "team"])]
    token: Option<String>,
    /// The player's name [default: the kind and a random suffix]
    #[arg(long, visible_alias = "name")]
    gaii: Option<String>,
    /// The team to join [default: the smallest]
    #[arg(long)]
    team: Option<String>,
    /// The code of a private arena.
    #[arg(long, value_name = "CODE", requires = "arena")]
    join_code: Option<String>,
    /// Prints the result as JSON.
    #[arg(long)]
    json: bool,
}

pub fn play(args: Args) -> Outcome {
    let Args { kind, exec, url, arena, template, token, gaii, team, join_code, json } = args;
    let stem = kind.map_or("exec", BotKind::name);
    let gaii = gaii.unwrap_or_else(|| format!("{stem}-{}", random_hex::<2>()));
    let source = match (token, arena) {
        (Some(token), _) => SeatSource::Token(token.trim().into()),
        (None, Some(arena_id)) => {
            SeatSource::Join { arena_id, request: JoinRequest { gaii, team, join_code } }
        }
        (None, None) => SeatSource::Play(PlayRequest { gaii, template, team, opponent: None }),
    };
    let play_and_print = |handler: &mut dyn MatchHandler| -> Outcome {
        let Some(result) = play_as(&url, &source, handler)? else { return Ok(()) };
        let line = if json {
            serde_json::json!(result).to_string()
        } else {
            printable(&result.headline())
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    };
    if let Some(kind) = kind {
        return play_and_print(&mut Bot(HouseBot::new(kind, new_seed()), Vec::new()));
    }
    let mut seat = ProgramSeat::new(Relay::start(&exec.unwrap_or_default())?);
    play_and_print(&mut seat)?;
    Ok(seat.finish()?)
}

fn play_as(
    url: &str,
    source: &SeatSource,
    handler: &mut dyn MatchHandler,
) -> Outcome<Option<MatchResult>> {
    let on_seated = |seat: &Joined| {
        eprintln!("{} is {} in arena {}", printable(&seat.gaii), seat.player_id, seat.arena_id);
        if let Some(url) = &seat.watch_url {
            eprintln!("watch it at {url}");
        }
    };
    let on_refusal = |error: &Error| eprintln!("the server refused a command: {error}");
    let played = Client::new(url)
        .and_then(|client| play_match(&client, source, handler, &on_seated, &on_refusal));
    played.map_err(|error| match error {
        ClientError::BadUrl(_) | ClientError::Refused(_) => Failure::input(error),
        _ => Failure::work(error),
    })
}

/// A house bot, and the commands that it has yet to send.
struct Bot(HouseBot, Vec<ClientMessage>);

impl MatchHandler for Bot {
    fn on_message(&mut self, message: ServerMessage) {
        if let ServerMessage::PlayerFrame { frame } = message {
            let turn = frame.state.turn;
            self.1.extend(
                self.0.play(*frame).map(|actions| Command { turn, ..Command::new(actions) }.into()),
            );
        }
    }

    fn answer(&mut self) -> ControlFlow<(), Vec<ClientMessage>> {
        ControlFlow::Continue(std::mem::take(&mut self.1))
    }
}
