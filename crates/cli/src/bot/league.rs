//! `tickpit bot --league`: one match after another, through restarts and outages.

use std::{
    io::{self, Write},
    sync::Arc,
    time::Duration,
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tickpit_client::{Client, ClientError, SeatSource};
use tickpit_matchup::outcomes;
use tickpit_protocol::{
    CLOSE_TAKEN_OVER, EndReason, ErrorCode, Joined, MatchResult, QueueReply, QueueRequest, Verdict,
};
use tickpit_text::printable;
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::{Played, Player, version::Versions};
use crate::{
    failure::{Failure, Outcome},
    runtime::runtime,
    signals::StopRequests,
};

/// The longest is far under the time that a bot has to show up.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LEAVE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "In a league")]
pub struct Flags {
    /// Plays in this league, one match after another.
    #[arg(long, value_name = "NAME", requires = "key", conflicts_with_all = ["arena", "template", "token", "gaii", "team"])]
    pub league: Option<String>,
    /// Your account's key. Outside a league, it lets you play under the account's name.
    #[arg(long, env = "TICKPIT_KEY", hide_env_values = true)]
    pub key: Option<String>,
    /// Each version has its own rating [default: the kind, or a hash of the files that --exec names]
    #[arg(long, value_name = "NAME", requires = "league")]
    version: Option<String>,
    /// Plays an unrated match against this house bot or account.
    #[arg(long, value_name = "OPPONENT", requires = "league")]
    challenge: Option<String>,
    /// Stops after this many [default: never, or 1 with --challenge]
    #[arg(long, value_name = "N", requires = "league")]
    matches: Option<u64>,
}

pub struct LeagueBot {
    client: Client,
    flags: Flags,
    player: Player,
    prints_json: bool,
    /// It tells this run from another with the same key.
    instance: String,
    /// The seats of the match in play.
    seats: Mutex<Vec<Joined>>,
}

pub fn play(client: Client, flags: Flags, player: Player, prints_json: bool) -> Outcome {
    let instance = tickpit_random::random_hex::<8>();
    let bot = LeagueBot { client, flags, player, prints_json, instance, seats: Mutex::default() };
    let runtime = runtime()?;
    let outcome = runtime.block_on(async {
        let mut stop_requests = StopRequests::listen().map_err(Failure::work)?;
        tokio::select! {
            outcome = bot.keep_playing() => outcome,
            () = stop_requests.next() => {
                let seats = std::mem::take(&mut *bot.seats.lock());
                join_all(seats.iter().map(|seat| bot.leave(seat))).await;
                Ok(())
            }
        }
    });
    runtime.shutdown_background();
    outcome
}

impl LeagueBot {
    async fn keep_playing(&self) -> Outcome {
        let wanted = self.flags.matches.or(self.flags.challenge.as_ref().map(|_| 1));
        let (mut finished, mut has_ever_worked, mut news) = (0, false, News::default());
        let mut versions = Versions::default();
        while wanted.is_none_or(|wanted| finished < wanted) {
            let Some(assignment) = self.next_match(&mut news, &mut versions).await? else { break };
            let mut result = None;
            for Played { outcome, failure, has_answered } in
                self.play_all(&assignment.seats).await?
            {
                has_ever_worked |= has_answered;
                match (outcome, failure) {
                    // A command that is wrong would otherwise forfeit all night.
                    (_, Some(failure)) if !has_ever_worked => return Err(failure.into()),
                    (Err(error @ ClientError::Closed(CLOSE_TAKEN_OVER, _)), _) => {
                        return Err(Failure::work(format!(
                            "{error}; run one program with a key at a time"
                        )));
                    }
                    (Err(error), _) => {
                        news.tell(format!("{error}; asking the queue again"));
                        sleep(FIRST_PAUSE).await;
                    }
                    (Ok(ended), failure) => {
                        failure.inspect(|failure| eprintln!("{}", printable(&failure.to_string())));
                        result = result.or(ended);
                    }
                }
            }
            if let Some(result) = result {
                finished += 1;
                self.report(&assignment, &result)?;
            }
        }
        Ok(())
    }

    /// Returns `None` once the season is over.
    async fn next_match(
        &self,
        news: &mut News,
        versions: &mut Versions,
    ) -> Outcome<Option<QueueReply>> {
        let (league, mut pause) = (self.flags.league.as_deref().unwrap_or_default(), FIRST_PAUSE);
        loop {
            let (version, is_blind) = match (&self.flags.version, &self.player) {
                (Some(given), _) => (given.clone(), false),
                (_, Player::HouseBot(kind)) => (kind.to_string(), false),
                (_, Player::Program(command)) => {
                    (versions.current(command), !versions.has_found_files())
                }
            };
            if news.version.replace(version.clone()).as_ref() != Some(&version) {
                eprintln!("queueing in {} as version {}", printable(league), printable(&version));
                if is_blind {
                    eprintln!("--exec names no file, so give a new --version after each edit");
                }
            }
            let request =
                QueueRequest { version: Some(version), instance: Some(self.instance.clone()) };
            match self.client.queue(league, request, self.flags.challenge.clone()).await {
                Ok(QueueReply { waiting: Some(reason), .. }) => {
                    news.tell(format!("waiting: {reason}"))
                }
                Ok(assignment) => {
                    news.last.clear();
                    return Ok(Some(assignment));
                }
                Err(ClientError::Refused(error)) if error.code == ErrorCode::WrongPhase => {
                    news.tell(error.message);
                    return Ok(None);
                }
                Err(error) if error.is_temporary() || error.code() == Some(ErrorCode::Internal) => {
                    news.tell(format!("{error}; trying until it works"));
                    sleep(pause).await;
                    pause = LONGEST_PAUSE.min(2 * pause);
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Each seat has a thread, and a bot or a program of its own. One whose program fails is left at
    /// once, so that the opponent does not wait.
    async fn play_all(&self, seats: &[Joined]) -> Outcome<Vec<Played>> {
        let play = async |seat: &Joined| {
            let (client, player, source) =
                (self.client.clone(), self.player.clone(), SeatSource::Seat(seat.clone()));
            let playing = spawn_blocking(move || player.play(&client, &source, &|_| {}));
            let mut played = playing.await.map_err(Failure::work)?;
            if matches!(played.outcome, Ok(None)) {
                played.outcome = Ok(self.leave(seat).await);
            }
            Ok(played)
        };
        *self.seats.lock() = seats.into();
        let played = join_all(seats.iter().map(play)).await;
        self.seats.lock().clear();
        played.into_iter().collect()
    }

    async fn leave(&self, seat: &Joined) -> Option<MatchResult> {
        timeout(LEAVE_TIMEOUT, self.client.leave(seat)).await.ok()?.ok()?.result
    }

    fn report(&self, assignment: &QueueReply, result: &MatchResult) -> Outcome {
        let (opponent, out) =
            (assignment.opponent.as_deref().unwrap_or_default(), &mut io::stdout());
        if self.prints_json {
            return Ok(writeln!(out, "{}", serde_json::json!(result))?);
        }
        let is_own = |id: &Arc<str>| assignment.seats.iter().any(|seat| seat.player_id == *id);
        let [own, theirs] = outcomes(result, &|standing, side| match side {
            0 => is_own(&standing.player_id),
            _ => tickpit_league::side_of(&standing.gaii) == opponent,
        });
        let forfeit = (own.forfeit.map(|why| format!(": it forfeited: {why}")))
            .or(theirs.forfeit.map(|why| format!(": {opponent} forfeited: {why}")));
        let verb = match own.verdict {
            _ if result.reason == EndReason::Aborted && forfeit.is_none() => "no result",
            Verdict::Win => "won",
            Verdict::Draw => "drew",
            Verdict::Loss => "lost",
        };
        let kind = assignment.kind.map_or("", |kind| kind.name());
        let line = format!("{verb} against {opponent} ({kind}){}", forfeit.unwrap_or_default());
        Ok(writeln!(out, "{}", printable(&line))?)
    }
}

/// What stderr was last told, so that a long wait does not repeat it.
#[derive(Default)]
struct News {
    version: Option<String>,
    last: String,
}

impl News {
    fn tell(&mut self, line: String) {
        if line != self.last {
            eprintln!("{}", printable(&line));
            self.last = line;
        }
    }
}
