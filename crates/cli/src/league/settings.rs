//! The flags of `league create` and `league update`. The server has the defaults, and checks the values.

use std::path::PathBuf;

use tickpit_protocol::{BotKind, LeagueRequest};

use super::keys::{ClassList, NameColumn};
use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Dates {
    /// When rated play begins: a date in UTC, or a time such as 2027-01-11T09:00+01:00 [default: now]
    #[arg(long, value_name = "TIME")]
    pub starts: Option<String>,
    /// When the season closes by itself. A date includes its whole day [default: when you close it]
    #[arg(long, value_name = "TIME")]
    pub ends: Option<String>,
    /// When the final begins [default: when the season closes]
    #[arg(long, value_name = "TIME")]
    pub final_at: Option<String>,
}

#[derive(clap::Args)]
pub struct Flags {
    /// The league's name, such as cs101.
    league: String,
    /// The arena to play, by name. With several, each match draws one.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    template: Option<Vec<String>>,
    /// A house bot that is rated too, and is always there to play. Repeat it for more.
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    anchor: Option<Vec<BotKind>>,
    /// Removes the anchors.
    #[arg(long, conflicts_with = "anchor")]
    no_anchors: bool,
    #[command(flatten)]
    dates: Dates,
    /// A class list. Only its accounts may play [default: every account]
    #[arg(long, value_name = "FILE")]
    members: Option<PathBuf>,
    /// Removes that list, so that every account may play.
    #[arg(long, conflicts_with = "members")]
    no_members: bool,
    #[command(flatten)]
    column: NameColumn,
    /// For each account [default: 500]
    #[arg(long, value_name = "N")]
    matches_per_day: Option<u32>,
    /// For the whole league [default: 500]
    #[arg(long, value_name = "N")]
    matches_at_once: Option<u32>,
    /// The time bank, for a template with none of its own [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    time_bank_seconds: Option<f64>,
    /// What that bank gains in each turn [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    time_increment_seconds: Option<f64>,
    /// How long a bot has to show up at its seat [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    no_show_seconds: Option<f64>,
    /// How many play the final, or 0 for none [default: 8]
    #[arg(long, value_name = "N")]
    finalists: Option<u32>,
    /// The games in each of the final's series [default: 3]
    #[arg(long, value_name = "N")]
    best_of: Option<u32>,
    /// How far behind the final its spectators are [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    final_delay_seconds: Option<f64>,
    /// How long a series waits for each finalist's bot to come [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    final_wait_seconds: Option<f64>,
}

/// JSON has no NaN, so the server would take that for an absent value.
fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or("write a number".into())
}

impl Flags {
    pub fn request(self) -> Outcome<LeagueRequest> {
        let list = self.members.map(|path| ClassList::read(&path, &self.column)).transpose()?;
        Ok(LeagueRequest {
            name: Some(self.league),
            template: None,
            templates: self.template,
            starts_at: self.dates.starts,
            ends_at: self.dates.ends,
            final_at: self.dates.final_at,
            anchors: self.anchor.or(self.no_anchors.then(Vec::new)),
            members: list.map(|list| list.names).or(self.no_members.then(Vec::new)),
            matches_per_day: self.matches_per_day,
            matches_at_once: self.matches_at_once,
            time_bank_seconds: self.time_bank_seconds,
            time_increment_seconds: self.time_increment_seconds,
            no_show_seconds: self.no_show_seconds,
            finalists: self.finalists,
            best_of: self.best_of,
            final_delay_seconds: self.final_delay_seconds,
            final_wait_seconds: self.final_wait_seconds,
        })
    }
}
