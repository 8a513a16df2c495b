//! A round robin of programs and house bots, which keeps its results in a folder and can be resumed.

mod entrants;
mod folder;
mod page;
mod queue;
mod record;
mod schedule;
mod setup;
mod standings;

use std::{
    collections::BTreeMap,
    num::{NonZeroU16, NonZeroUsize},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

pub use entrants::{Entrant, parse_entrants};
use folder::Folder;
pub use folder::stored_arena;
use record::Record;
use schedule::Pairing;
pub use setup::Setup;
pub use standings::{COLUMNS, Standing};
use tickpit_arena::Arena;
use tickpit_text::counted;

use crate::Result;

pub struct Options<'a> {
    /// The folder for the results.
    pub folder: &'a Path,
    pub rounds: NonZeroU16,
    /// The first round's seed. The default is the folder's, else the arena's, else random.
    pub seed: Option<u64>,
}

pub struct Tournament<'a> {
    title: String,
    entrants: &'a [Entrant],
    folder: Folder,
    played: Vec<(Pairing, Record)>,
    unplayed: Vec<Pairing>,
}

pub struct Results<'a> {
    pub title: String,
    /// Best first.
    pub standings: Vec<Standing<'a>>,
    /// The web page with the cross-table.
    pub page: PathBuf,
}

impl<'a> Tournament<'a> {
    /// Creates or reopens the folder, and works out which matches are still to be played.
    pub fn open(arena: &Arena, entrants: &'a [Entrant], options: &Options<'_>) -> Result<Self> {
        let (folder, earlier) = Folder::open(options.folder, arena, options.seed, entrants)?;
        let pairings = schedule::round_robin(entrants.len(), options.rounds.get(), folder.seed)?;
        let (played, unplayed) = schedule::split_by_played(pairings, earlier, entrants);
        let title = format!(
            "{}: {}, {}, from seed {}",
            arena.name,
            counted(entrants.len(), "entrant"),
            counted(options.rounds.get().into(), "round"),
            folder.seed
        );
        Ok(Self { title, entrants, folder, played, unplayed })
    }

    /// The number of matches that earlier runs left in the folder.
    pub fn matches_played(&self) -> usize {
        self.played.len()
    }

    pub fn matches_left(&self) -> usize {
        self.unplayed.len()
    }

    /// Plays the remaining matches, and writes the standings and the page. `on_match` is called from
    /// any thread as each match is saved.
    pub fn play(
        self,
        setup: &Setup,
        cores: NonZeroUsize,
        on_match: &(dyn Fn() + Sync),
    ) -> Result<Results<'a>> {
        let Self { title, entrants, folder, played, unplayed } = self;
        // A round that an earlier release began goes on with the map and the spawns that it drew.
        let begun = played.iter().map(|(pairing, record)| (pairing.round, record.replay.clone()));
        let begun = BTreeMap::from_iter(begun);
        let records = Mutex::new(played);
        queue::play_all(unplayed, cores.get(), |pairing| {
            let layout = begun.get(&pairing.round).and_then(|replay| folder.layout_in(replay));
            let played = setup.play(pairing, folder.rules, layout, entrants)?;
            let record = folder.save_match(pairing, entrants, &played)?;
            records.lock().unwrap_or_else(PoisonError::into_inner).push((pairing, record));
            on_match();
            Ok(played.timed_out)
        })?;
        let mut records = records.into_inner().unwrap_or_else(PoisonError::into_inner);
        records.sort_by_key(|(pairing, _)| *pairing);
        let standings = standings::of(entrants, &records);
        let page = folder.publish(&standings, &page::of(&title, &standings, &records))?;
        Ok(Results { title, standings, page })
    }
}
