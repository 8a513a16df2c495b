//! What can play a seat, and what to call it.

use std::sync::Arc;

use tickpit_protocol::BotKind;
use tickpit_sandbox::Launch;
use tickpit_session::headless::Occupant;
use tickpit_text::{fold, printable, quote};

/// Of a name that a user gives a player.
pub const MAX_NAME_CHARACTERS: usize = 100;

#[derive(Debug, Clone)]
pub enum Player {
    Bot(BotKind),
    Program(Arc<Launch>),
}

impl Player {
    /// A shell command.
    pub fn program(command: &str) -> Self {
        Self::Program(Arc::new(Launch { command: command.into(), ..Launch::default() }))
    }

    /// Reads `bot:KIND`, or else a shell command.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.split_once(':').filter(|(start, _)| fold(start) == "bot") {
            Some((_, kind)) => kind.trim().to_lowercase().parse().map(Self::Bot),
            None => Ok(Self::program(text)),
        }
    }

    pub(crate) fn seated_as(&self, gaii: String) -> Occupant {
        match *self {
            Self::Bot(kind) => Occupant::NamedBot { gaii, kind },
            Self::Program(_) => Occupant::External { gaii },
        }
    }
}

#[derive(Debug, Clone)]
pub struct NamedPlayer {
    pub player: Player,
    /// The name that the user gave it, if any.
    pub name: Option<String>,
}

impl From<Player> for NamedPlayer {
    fn from(player: Player) -> Self {
        Self { player, name: None }
    }
}

impl NamedPlayer {
    /// What to print for each player. No two are alike.
    pub fn labels(players: &[Self]) -> Vec<String> {
        let label = |each: &Self, is_whole: bool| match (&each.name, &each.player) {
            (Some(name), _) => printable(name),
            (None, Player::Bot(kind)) => kind.to_string(),
            (None, Player::Program(it)) if is_whole => format!("`{}`", printable(&it.command)),
            (None, Player::Program(it)) => quote(&it.command),
        };
        let is_repeated =
            |labels: &[String], label: &String| labels.iter().filter(|it| *it == label).count() > 1;
        let short = Vec::from_iter(players.iter().map(|each| label(each, false)));
        let long =
            players.iter().zip(&short).map(|(each, own)| label(each, is_repeated(&short, own)));
        let long = Vec::from_iter(long);
        let numbered = |(index, own): (usize, &String)| {
            let number = long[..=index].iter().filter(|it| *it == own).count();
            if is_repeated(&long, own) { format!("{own} #{number}") } else { own.clone() }
        };
        long.iter().enumerate().map(numbered).collect()
    }
}
