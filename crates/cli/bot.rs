//! `tickpit bot`

use std::{
    io::{self, Write},
    time::Duration,
};

use tickpit_bots::HouseBot;
use tickpit_client::{Client, ClientError, Stream};
use tickpit_protocol::{
    BotKind, Command, ErrorCode, FrameOptions, JoinRequest, Joined, MatchResult, PlayRequest,
    ServerMessage, TilesMode,
};
use tickpit_text::printable;

use crate::failure::{Failure, Outcome};

/// A minute in all, which outlasts a restart of the server.
const RECONNECT_ATTEMPTS: u32 = 120;
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);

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
    let (kind, json) = (args.kind, args.json);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Failure::work)?;
    let result = runtime.block_on(async { play_out(kind, &take_seat(args).await?).await });
    let result = result.map_err(|error| match error {
        ClientError::BadUrl(_) | ClientError::Refused(_) => Failure::input(error),
        _ => Failure::work(error),
    })?;
    let line =
        if json { serde_json::json!(result).to_string() } else { printable(&result.headline()) };
    Ok(writeln!(io::stdout(), "{line}")?)
}

async fn take_seat(args: Args) -> Result<Joined, ClientError> {
    let Args { kind, url, arena, template, gaii, team, join_code, .. } = args;
    let gaii = gaii.unwrap_or_else(|| format!("{kind}-{}", &tickpit_server::new_token()[..4]));
    let client = Client::new(&url)?;
    let seat = match arena {
        Some(arena) => client.join(&arena, &JoinRequest { gaii, team, join_code }).await?,
        None => client.play(&PlayRequest { gaii, template, team, opponent: None }).await?,
    };
    eprintln!("{} is {} in arena {}", seat.gaii, seat.player_id, seat.arena_id);
    if let Some(url) = &seat.watch_url {
        eprintln!("watch it at {url}");
    }
    Ok(seat)
}

/// Plays until the match ends, and comes back after a dropped connection.
async fn play_out(kind: BotKind, seat: &Joined) -> Result<MatchResult, ClientError> {
    let mut bot = HouseBot::new(kind, tickpit_server::new_seed());
    let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    let mut attempts_left = RECONNECT_ATTEMPTS;
    loop {
        let outcome = match Stream::open(seat, options).await {
            Ok(stream) => {
                attempts_left = RECONNECT_ATTEMPTS;
                follow(stream, &mut bot).await
            }
            Err(error) => Err(error),
        };
        match outcome {
            Err(error) if error.may_pass() && attempts_left > 0 => {
                attempts_left -= 1;
                tokio::time::sleep(RECONNECT_PAUSE).await;
            }
            outcome => return outcome,
        }
    }
}

async fn follow(mut stream: Stream, bot: &mut HouseBot) -> Result<MatchResult, ClientError> {
    loop {
        match stream.receive().await? {
            ServerMessage::PlayerFrame { frame } => {
                let turn = frame.state.turn;
                if let Some(actions) = bot.play(*frame) {
                    stream.send(&Command { turn, ..Command::new(actions) }.into()).await?;
                }
            }
            ServerMessage::MatchEnded { result } => return Ok(*result),
            // A command and the end of its turn can always cross on the way.
            ServerMessage::Error { error, .. } if error.code != ErrorCode::StaleTurn => {
                eprintln!("the server refused a command: {error}");
            }
            _ => {}
        }
    }
}
