//! `tickpit league`: what a host does to run a league.

mod connection;
mod keys;
mod settings;
mod standings;

use std::io::{self, Write};

use connection::Connection;
use tickpit_league::time_in_words;
use tickpit_protocol::{CloseRequest, InviteRequest, League, SeasonPhase, SeasonRequest};
use tickpit_text::printable;

use crate::{failure::Outcome, runtime::runtime};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    connection: Connection,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Makes a league.
    Create(settings::Flags),
    /// Changes a league's settings.
    Update(settings::Flags),
    /// Makes an account for each name in a class list, and writes a sheet of their keys.
    Keys(keys::Flags),
    /// Gives one account a new key in place of its old one, and prints it.
    NewKey {
        /// The account's name.
        account: String,
    },
    /// Revokes one account's key.
    Revoke {
        /// The account's name.
        account: String,
    },
    /// Makes a link with which people make their own accounts.
    Invite {
        /// The league whose page the link opens.
        league: String,
        /// How many accounts it makes.
        #[arg(long, value_name = "N", default_value_t = 1)]
        uses: u32,
        /// How long it lasts [default: 14]
        #[arg(long, value_name = "N")]
        days: Option<u32>,
    },
    /// Prints the standings, or exports them.
    Standings(standings::Flags),
    /// Closes the season: its table is frozen, and its best play the final.
    Close {
        /// The league's name.
        league: String,
        /// How many play the final, or 0 for none [default: the league's]
        #[arg(long, value_name = "N")]
        finalists: Option<u32>,
        /// The games in each series [default: the league's]
        #[arg(long, value_name = "N")]
        best_of: Option<u32>,
        /// When the final begins, such as 2027-02-08T14:00+01:00 [default: the league's, or now]
        #[arg(long, value_name = "TIME")]
        final_at: Option<String>,
    },
    /// Opens the next season, in which everyone starts unrated.
    NextSeason {
        /// The league's name.
        league: String,
        #[command(flatten)]
        dates: settings::Dates,
    },
}

pub fn run(args: Args) -> Outcome {
    runtime()?.block_on(carry_out(args))
}

async fn carry_out(Args { command, connection }: Args) -> Outcome {
    let (out, host) = (&mut io::stdout(), || connection.as_host());
    let league = match command {
        Command::Create(flags) => host()?.create_league(&flags.request()?).await?,
        Command::Update(flags) => {
            let mut request = flags.request()?;
            host()?.update_league(&request.name.take().unwrap_or_default(), &request).await?
        }
        Command::Close { league, finalists, best_of, final_at } => {
            host()?.close_season(&league, &CloseRequest { finalists, best_of, final_at }).await?
        }
        Command::NextSeason { league, dates } => {
            let settings::Dates { starts: starts_at, ends: ends_at, final_at } = dates;
            host()?.open_season(&league, &SeasonRequest { starts_at, ends_at, final_at }).await?
        }
        Command::Keys(flags) => return keys::make(&host()?, &flags).await,
        Command::Standings(flags) => {
            return standings::print(&connection.as_anyone()?, &flags).await;
        }
        Command::NewKey { account } => {
            return Ok(writeln!(out, "{}", host()?.replace_key(&account).await?.key)?);
        }
        Command::Revoke { account } => {
            let name = printable(&host()?.revoke_key(&account).await?.name);
            return Ok(writeln!(
                out,
                "{name} has no key now. `tickpit league new-key` gives it another."
            )?);
        }
        Command::Invite { league, uses, days } => {
            let (host, request) = (host()?, InviteRequest { uses: Some(uses), days });
            let league = host.league(&league).await?;
            keys::warn_if_members_only(&league);
            let league = league.name;
            let (url, code) = (host.url(), host.invite(&request).await?.invite);
            return Ok(writeln!(out, "{url}/#/league?name={league}&page=join&invite={code}")?);
        }
    };
    describe(&league, connection.as_anyone()?.url())
}

fn describe(League { name, settings, season, .. }: &League, url: &str) -> Outcome {
    let (out, page) = (&mut io::stdout().lock(), format!("{url}/#/league?name={name}"));
    let final_at = time_in_words(season.final_at_ms.unwrap_or_default());
    let state = match season.phase {
        SeasonPhase::Upcoming => "has yet to start",
        SeasonPhase::Open => "is open",
        SeasonPhase::Final => &format!("is closed, and its final is played from {final_at}"),
        SeasonPhase::Closed => "is over",
    };
    let templates = printable(&settings.templates.join(", "));
    writeln!(out, "{name} plays {templates}. Season {} {state}.\n", season.number)?;
    writeln!(out, "  Standings    {page}")?;
    match season.phase {
        SeasonPhase::Final => writeln!(out, "  Bracket      {page}&page=bracket")?,
        SeasonPhase::Closed => return Ok(()),
        _ => writeln!(out, "  How to join  {page}&page=join")?,
    }
    Ok(writeln!(out, "  Big screen   {page}&page=screen")?)
}
