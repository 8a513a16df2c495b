//! A tournament of programs and house bots, which keeps its results in a folder and can be resumed.

mod bracket;
mod earlier;
mod entrants;
mod folder;
mod formats;
mod manifest;
mod page;
mod queue;
mod record;
mod seeding;
mod standings;

use std::{
    collections::{BTreeMap, BTreeSet},
    num::{NonZeroU8, NonZeroU16, NonZeroUsize},
    path::{Path, PathBuf},
};

use earlier::{Earlier, Terms};
pub use entrants::{Entrant, parse_entrants};
use folder::Folder;
pub use formats::Format;
use formats::{Outcome, Pairing};
use manifest::Manifest;
pub use manifest::stored_arena;
use parking_lot::Mutex;
use rayon::prelude::*;
use record::{Record, Side};
pub use seeding::seed_by_standings;
pub use standings::{COLUMNS, Standing};
use tickpit_arena::Arena;
use tickpit_session::Identity;
use tickpit_text::{counted, quote};

use crate::{
    Error, Player, ProgramOptions, Result,
    fingerprint::side_fingerprint,
    head_to_head::{HeadToHead, PlayedMatch},
};

/// Where a setting is `None`, a folder that has been begun keeps its own.
pub struct Options<'a> {
    /// The folder for the results.
    pub folder: &'a Path,
    pub format: Option<Format>,
    pub rounds: Option<NonZeroU16>,
    pub best_of: Option<NonZeroU8>,
    /// What the matches' seeds are made from. The default is the arena's, else random.
    pub seed: Option<u64>,
    pub programs: ProgramOptions,
    /// Whether every stored match with a forfeit is played again.
    pub retries_forfeits: bool,
    pub cores: NonZeroUsize,
}

pub enum Progress {
    /// The schedule has more matches: so many that the folder holds, and so many that it lacks.
    Scheduled { stored: usize, to_play: usize },
    /// One has been played and saved. This comes from any thread.
    Played,
}

pub struct Tournament {
    title: String,
    entrants: Vec<Entrant>,
    arena: HeadToHead,
    folder: Folder,
    terms: Terms,
    rounds: u16,
    cores: NonZeroUsize,
}

pub struct Results<'a> {
    pub title: &'a str,
    /// Best first.
    pub standings: Vec<Standing<'a>>,
    /// What a reader of the standings should know.
    pub notes: Vec<String>,
    pub page: PathBuf,
}

/// The matches that earlier runs have left in a folder.
pub struct StoredMatches(Earlier);

impl Tournament {
    /// Creates or reopens the folder. The entrants are in the order of their seeding.
    pub fn open(
        arena: &Arena,
        mut entrants: Vec<Entrant>,
        options: &Options<'_>,
    ) -> Result<(Self, StoredMatches)> {
        let head_to_head = HeadToHead::new(arena, options.programs.limits, true)?;
        let (format, asked_rounds) = Manifest::format_and_rounds(options);
        let rounds = format.rounds(entrants.len(), asked_rounds.map(NonZeroU16::get))?;
        if options.best_of.is_some() && format != Format::Knockout {
            return Err(Error::input("--best-of is for a knockout; give --format knockout too"));
        }
        let terms = prepare_programs(&mut entrants, options)?;
        let (mut folder, records) = Folder::open(arena, options, &entrants)?;
        let has_new_rounds =
            std::mem::replace(&mut folder.manifest.rounds, asked_rounds) != asked_rounds;
        if note_files_at_upgrade(&mut folder.manifest, &records, &entrants, &terms)
            || has_new_rounds
        {
            folder.manifest.write(options.folder)?;
        }
        let mut earlier =
            Earlier::new(records, &entrants, &terms, &folder.manifest.files_at_upgrade);
        if options.retries_forfeits {
            earlier.drop_forfeits();
        }
        let length = match format {
            Format::RoundRobin => counted(rounds.into(), "round"),
            Format::Swiss => counted(rounds.into(), "Swiss round"),
            Format::Knockout => format!("a knockout, best of {}", folder.manifest.best_of()),
        };
        let title = format!("{}: {}, {length}", arena.name, counted(entrants.len(), "entrant"));
        let tournament = Self {
            title,
            entrants,
            arena: head_to_head,
            folder,
            terms,
            rounds,
            cores: options.cores,
        };
        Ok((tournament, StoredMatches(earlier)))
    }

    /// The names of the entrants that play again because their files have changed.
    pub fn changed<'a>(&'a self, stored: &'a StoredMatches) -> impl Iterator<Item = &'a str> {
        stored.0.changed.iter().map(|&index| &*self.entrants[index].name)
    }

    /// Plays the matches that the folder lacks, and writes the standings and the page.
    pub fn play(
        &self,
        StoredMatches(mut earlier): StoredMatches,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Results<'_>> {
        let (mut records, mut always_hangs) = (BTreeMap::new(), BTreeMap::new());
        let mut play = |pairings: &[Pairing]| {
            let stored =
                pairings.iter().filter_map(|&it| Some((it, earlier.take(it, &self.entrants)?)));
            let mut wave = BTreeMap::from_iter(stored);
            let missing =
                Vec::from_iter(pairings.iter().copied().filter(|it| !wave.contains_key(it)));
            on_progress(Progress::Scheduled { stored: wave.len(), to_play: missing.len() });
            wave.par_iter_mut().for_each(|(_, record)| self.add_fingerprints(record));
            records.append(&mut wave);
            self.play_missing(missing, &mut records, &mut always_hangs, on_progress)?;
            Ok(pairings
                .iter()
                .map(|it| records[it].sides.each_ref().map(|it| it.outcome.points()))
                .collect())
        };
        let manifest = &self.folder.manifest;
        let outcome = manifest.format.play(
            self.entrants.len(),
            self.rounds,
            manifest.best_of(),
            &mut play,
        )?;
        self.publish(&outcome, &Vec::from_iter(records))
    }

    fn play_missing(
        &self,
        missing: Vec<Pairing>,
        records: &mut BTreeMap<Pairing, Record>,
        always_hangs: &mut BTreeMap<usize, bool>,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> Result {
        // A round that an earlier release began goes on with the map and the spawns that it drew.
        let begun = BTreeMap::from_iter(
            records.iter().map(|(it, record)| (it.seed_slot(), record.replay.clone())),
        );
        let records = Mutex::new(records);
        queue::play_all(missing, self.cores.get(), always_hangs, |pairing| {
            let ([a, b], manifest) = (pairing.sides, &self.folder.manifest);
            let identity = Identity {
                session_id: format!("round-{}-{}-{}", pairing.round, a + 1, b + 1).into(),
                seed: manifest.seed_of(pairing),
                rules: manifest.rules(),
                layout: begun
                    .get(&pairing.seed_slot())
                    .and_then(|replay| self.folder.layout_in(replay)),
            };
            let pair = pairing.sides.map(|side| &self.entrants[side]);
            let played = self.arena.play(identity, pair.map(|it| (&*it.name, &it.player)))?;
            let record = self.record_of(pairing, &played);
            self.folder.save_match(&record, pair, &played)?;
            records.lock().insert(pairing, record);
            on_progress(Progress::Played);
            Ok(played.sides.map(|side| side.has_hung))
        })
    }

    fn record_of(&self, Pairing { round, game, sides }: Pairing, played: &PlayedMatch) -> Record {
        let [a, b] = sides.map(|side| &self.entrants[side].slug);
        let suffix = game.map(|game| format!(".{game}")).unwrap_or_default();
        let side = |seat: usize| Side {
            name: self.entrants[sides[seat]].name.clone(),
            player: self.entrants[sides[seat]].player_text.clone(),
            files: self.terms.files[sides[seat]].clone(),
            outcome: played.sides[seat].outcome,
            forfeit: played.sides[seat].forfeit.clone(),
            fingerprint: Some(format!("{:016x}", played.sides[seat].fingerprint)),
        };
        Record {
            round,
            game,
            seed: played.result.seed,
            sides: [0, 1].map(side),
            ticks: played.result.ticks,
            state_hash: played.result.state_hash.clone(),
            replay: format!("replays/round-{round}/{a}+{b}{suffix}.replay"),
            limits: played
                .sides
                .iter()
                .any(|it| it.forfeit.is_some())
                .then(|| self.terms.limits.clone()),
        }
    }

    /// A record of the first version has none, so its replay is simulated for them.
    fn add_fingerprints(&self, record: &mut Record) {
        let is_lacking = record.sides[0].fingerprint.is_none();
        let tick =
            if record.sides.iter().any(|side| side.forfeit.is_some()) { 0 } else { u64::MAX };
        if let Some(session) =
            is_lacking.then(|| self.folder.played_again(&record.replay, tick)).flatten()
        {
            for (side, ids) in record.sides.iter_mut().zip(self.arena.ids_in(&session)) {
                side.fingerprint = Some(format!("{:016x}", side_fingerprint(&session, &ids)));
            }
        }
    }

    fn publish(&self, outcome: &Outcome, records: &[(Pairing, Record)]) -> Result<Results<'_>> {
        let format = self.folder.manifest.format;
        let (standings, copies) = standings::of(&self.entrants, format, outcome, records);
        let mut notes = Vec::new();
        if copies > 0 {
            notes.push(format!(
                "{copies} of the {} matches played exactly as another between the same two did. \
                 Such copies count once in the ratings.",
                records.len()
            ));
        }
        if BTreeSet::from_iter(records.iter().map(|(it, _)| it.seed_slot())).len() == 1 {
            notes.push("All matches had one seed, so the ratings hold for that one layout.".into());
        }
        let page = page::Page {
            title: &self.title,
            format,
            standings: &standings,
            notes: &notes,
            outcome,
            records,
        };
        let page = self.folder.publish(&standings, &page.html())?;
        Ok(Results { title: &self.title, standings, notes, page })
    }
}

fn prepare_programs(entrants: &mut [Entrant], options: &Options<'_>) -> Result<Terms> {
    let players =
        entrants.iter_mut().map(|it| (&mut it.player, Some(&*it.name), it.folder.as_deref()));
    let submissions = options.programs.prepare_in_folders(players, &[options.folder])?;
    let mut programs = 0..;
    let indexes = entrants
        .iter()
        .map(|it| matches!(it.player, Player::Program(_)).then(|| programs.next()).flatten());
    let digest = |(entrant, index): (&Entrant, Option<usize>)| {
        let digest = index.map(|index| submissions.digest(index)).transpose();
        digest.map_err(|why| Error::input(format!("{}: {why}", quote(&entrant.name))))
    };
    let files =
        entrants.par_iter().zip(Vec::from_iter(indexes)).map(digest).collect::<Result<_>>()?;
    Ok(Terms { files, limits: options.programs.in_words() })
}

/// Returns whether the manifest has changed.
fn note_files_at_upgrade(
    manifest: &mut Manifest,
    records: &[Record],
    entrants: &[Entrant],
    terms: &Terms,
) -> bool {
    let sides = records.iter().flat_map(|record| &record.sides);
    let unhashed =
        BTreeSet::from_iter(sides.filter(|it| it.files.is_none()).map(|it| (&it.name, &it.player)));
    let known = manifest.files_at_upgrade.len();
    for (entrant, files) in entrants.iter().zip(&terms.files) {
        if let Some(files) =
            files.as_ref().filter(|_| unhashed.contains(&(&entrant.name, &entrant.player_text)))
        {
            manifest.files_at_upgrade.entry(entrant.name.clone()).or_insert_with(|| files.clone());
        }
    }
    manifest.files_at_upgrade.len() > known
}
