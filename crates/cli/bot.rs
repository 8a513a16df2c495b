//! `tickpit bot`

use std::io::{self, Write};

use tickpit_bots::HouseBot;
use tickpit_client::{Client, ClientError, MatchHandler, SeatSource, play_match};
use tickpit_protocol::{Action, BotKind, Error, Frame, JoinRequest, Joined, PlayRequest};
use tickpit_random::{new_seed, random_hex};
use tickpit_text::printable;

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The house bot to play; `tickpit arenas` lists them.
    kind: BotKind,
    /// The server's address.
    #[arg(long, default_value = "http://127.0.0.1:7700")]
    url: String,
    /// The arena to join [default: a new duel]
    #[arg(long, value_name = "ID")]
    arena: Option<String>,
    /// Joins an open lobby of this template, or opens one.
    #[arg(long, value_name = "NAME", conflicts_with = "arena")]
    template: Option<String>,
    /// The player's name [default: the kind and a random suffix]
    #[arg(long)]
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
    let Args { kind, url, arena, template, gaii, team, join_code, json } = args;
    let gaii = gaii.unwrap_or_else(|| format!("{kind}-{}", random_hex::<2>()));
    let request = match arena {
        Some(arena_id) => {
            SeatSource::Join { arena_id, request: JoinRequest { gaii, team, join_code } }
        }
        None => SeatSource::Play(PlayRequest { gaii, template, team, opponent: None }),
    };
    let mut bot = Bot(HouseBot::new(kind, new_seed()));
    let result = Client::new(&url).and_then(|client| play_match(&client, &request, &mut bot));
    let result = result.map_err(|error| match error {
        ClientError::BadUrl(_) | ClientError::Refused(_) => Failure::input(error),
        _ => Failure::work(error),
    })?;
    let line =
        if json { serde_json::json!(result).to_string() } else { printable(&result.headline()) };
    Ok(writeln!(io::stdout(), "{line}")?)
}

struct Bot(HouseBot);

impl MatchHandler for Bot {
    fn on_seated(&mut self, seat: &Joined) {
        eprintln!("{} is {} in arena {}", seat.gaii, seat.player_id, seat.arena_id);
        if let Some(url) = &seat.watch_url {
            eprintln!("watch it at {url}");
        }
    }

    fn on_frame(&mut self, frame: Frame) -> Option<Vec<Action>> {
        self.0.play(frame)
    }

    fn on_refused_command(&mut self, error: &Error) {
        eprintln!("the server refused a command: {error}");
    }
}
