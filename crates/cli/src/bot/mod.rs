//! `tickpit bot`: a house bot or a program, as a player on a server.

mod league;
mod program;
mod version;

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

use crate::{failure::Outcome, values::DEFAULT_URL};

#[derive(clap::Args)]
pub struct Args {
    /// The house bot to play; `tickpit arenas` lists them.
    #[arg(required_unless_present = "exec")]
    kind: Option<BotKind>,
    /// Plays your program instead: a shell command, as for `tickpit run --exec`.
    #[arg(long, value_name = "CMD", conflicts_with = "kind")]
    exec: Option<String>,
    /// The server's address.
    #[arg(long, env = "TICKPIT_URL", default_value = DEFAULT_URL)]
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
    #[command(flatten)]
    league: league::Flags,
}

pub fn play(args: Args) -> Outcome {
    let Args { kind, exec, url, arena, template, token, gaii, team, join_code, json, league } =
        args;
    let player = kind.map_or_else(|| Player::Program(exec.unwrap_or_default()), Player::HouseBot);
    let mut client = Client::new(&url)?;
    if let Some(key) = &league.key {
        client = client.with_token(key);
    }
    if league.league.is_some() {
        return league::play(client, league, player, json);
    }
    let stem = kind.map_or("exec", BotKind::name);
    let gaii = gaii.unwrap_or_else(|| format!("{stem}-{}", random_hex::<2>()));
    let source = match (token, arena) {
        (Some(token), _) => SeatSource::Token(token.trim().into()),
        (None, Some(arena_id)) => SeatSource::Join {
            arena_id,
            request: JoinRequest { gaii, team, join_code, ..JoinRequest::default() },
        },
        (None, None) => {
            SeatSource::Play(PlayRequest { gaii, template, team, ..PlayRequest::default() })
        }
    };
    let on_seated = |seat: &Joined| {
        eprintln!("{} is {} in arena {}", printable(&seat.gaii), seat.player_id, seat.arena_id);
        if let Some(url) = &seat.watch_url {
            eprintln!("watch it at {url}");
        }
    };
    let Played { outcome, failure, .. } = player.play(&client, &source, &on_seated);
    if let Some(result) = outcome? {
        let line = if json {
            serde_json::json!(result).to_string()
        } else {
            printable(&result.headline())
        };
        writeln!(io::stdout(), "{line}")?;
    }
    failure.map_or(Ok(()), |failure| Err(failure.into()))
}

#[derive(Clone)]
enum Player {
    HouseBot(BotKind),
    /// A shell command.
    Program(String),
}

/// How a seat's match went.
struct Played {
    /// It has no result if the program failed first.
    outcome: Result<Option<MatchResult>, ClientError>,
    /// Why the program failed or forfeited.
    failure: Option<tickpit_contest::Error>,
    has_answered: bool,
}

impl Player {
    /// Blocks until the match has ended.
    fn play(&self, client: &Client, source: &SeatSource, on_seated: &dyn Fn(&Joined)) -> Played {
        let on_refusal = |error: &Error| eprintln!("the server refused a command: {error}");
        let play = |handler: &mut dyn MatchHandler| {
            play_match(client, source, handler, on_seated, &on_refusal)
        };
        match self {
            Self::HouseBot(kind) => {
                let brain = HouseBot::new(*kind, new_seed());
                let outcome = play(&mut Bot { brain, unsent: None });
                Played { outcome, failure: None, has_answered: true }
            }
            Self::Program(command) => match Relay::start(command).map(ProgramSeat::new) {
                Ok(mut seat) => {
                    let (outcome, has_answered) = (play(&mut seat), seat.has_answered());
                    let failure = outcome.as_ref().ok().and_then(|_| seat.finish().err());
                    Played { outcome, failure, has_answered }
                }
                Err(failure) => {
                    Played { outcome: Ok(None), failure: Some(failure), has_answered: false }
                }
            },
        }
    }
}

struct Bot {
    brain: HouseBot,
    unsent: Option<Command>,
}

impl MatchHandler for Bot {
    fn on_message(&mut self, message: ServerMessage) {
        let ServerMessage::PlayerFrame { frame } = message else { return };
        let turn = frame.state.turn;
        if let Some(actions) = self.brain.play(*frame) {
            self.unsent = Some(Command { turn, ..Command::new(actions) });
        }
    }

    fn answer(&mut self) -> ControlFlow<(), Vec<ClientMessage>> {
        ControlFlow::Continue(Vec::from_iter(self.unsent.take().map(Into::into)))
    }
}
