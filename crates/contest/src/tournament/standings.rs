//! Points, ranks and ratings. None depends on the order in which the matches were played.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use tickpit_protocol::Verdict;
use tickpit_statistics::{Leg, Meeting, Rating, ratings};
use tickpit_text::printable;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Entrant, Format, Outcome, Pairing, Record, formats::BYE_POINTS};
use crate::sheet::{self, text_cell};

pub const COLUMNS: [&str; 10] = [
    "rank",
    "name",
    "points",
    "rating",
    "uncertainty",
    "played",
    "wins",
    "draws",
    "losses",
    "forfeits",
];

pub struct Standing<'a> {
    /// Its place in the list of entrants.
    pub index: usize,
    pub entrant: &'a Entrant,
    /// Entrants that the format does not tell apart share a rank.
    pub rank: usize,
    points: f64,
    pub rating: Rating,
    verdicts: Vec<Verdict>,
    pub forfeits: usize,
    pub first_forfeit: Option<String>,
}

/// Best first. Also returns how many of the matches were copies of others.
pub fn of<'a>(
    entrants: &'a [Entrant],
    format: Format,
    outcome: &Outcome,
    records: &[(Pairing, Record)],
) -> (Vec<Standing<'a>>, usize) {
    let meetings = meetings(records);
    let blank = |(index, (entrant, rating))| Standing {
        index,
        entrant,
        rank: 0,
        points: 0.0,
        rating,
        verdicts: Vec::new(),
        forfeits: 0,
        first_forfeit: None,
    };
    let rated = entrants.iter().zip(ratings(entrants.len(), &meetings));
    let mut standings: Vec<_> = rated.enumerate().map(blank).collect();
    for (&index, side) in
        records.iter().flat_map(|(pairing, record)| pairing.sides.iter().zip(&record.sides))
    {
        let standing = &mut standings[index];
        standing.points += side.outcome.points();
        standing.verdicts.push(side.outcome);
        standing.forfeits += usize::from(side.forfeit.is_some());
        standing.first_forfeit = standing.first_forfeit.take().or_else(|| side.forfeit.clone());
    }
    outcome.byes.iter().for_each(|&(_, index)| standings[index].points += BYE_POINTS);

    let merits = merits(&standings, format, outcome, records);
    for standing in &mut standings {
        standing.rank = 1 + merits.iter().filter(|other| **other > merits[standing.index]).count();
    }
    standings.sort_by(|a, b| {
        (a.rank.cmp(&b.rank).then(b.points.total_cmp(&a.points)))
            .then_with(|| a.entrant.name.cmp(&b.entrant.name))
    });
    let legs =
        meetings.iter().flat_map(|it| it.legs.iter().map(|leg| (it.players, leg.fingerprint)));
    (standings, records.len() - BTreeSet::from_iter(legs).len())
}

/// What each entrant is ranked by, and what breaks a tie in that.
fn merits(
    standings: &[Standing<'_>],
    format: Format,
    outcome: &Outcome,
    records: &[(Pairing, Record)],
) -> Vec<[f64; 2]> {
    let mut merits = Vec::from_iter(standings.iter().map(|it| [it.points, 0.0]));
    match format {
        Format::RoundRobin => {}
        // Buchholz's score: the points of the opponents that it had.
        Format::Swiss => {
            records.iter().for_each(|(Pairing { sides: [a, b], .. }, _)| {
                merits[*a][1] += standings[*b].points
            });
        }
        Format::Knockout => {
            merits.fill([0.0; 2]);
            outcome.bracket.iter().flatten().for_each(|series| merits[series.winner()][0] += 1.0);
        }
    }
    merits
}

/// Each two entrants' matches on one seed, from the side of the one whose name sorts first. So the
/// order of the list changes nothing.
fn meetings(records: &[(Pairing, Record)]) -> Vec<Meeting> {
    let mut meetings = BTreeMap::new();
    for (pairing, record) in records {
        let own = usize::from(record.sides[0].name > record.sides[1].name);
        let (side, players) = (&record.sides[own], [pairing.sides[own], pairing.sides[1 - own]]);
        let play = side.fingerprint.as_ref().unwrap_or(&record.state_hash);
        let score = side.outcome.score_against(record.sides[1 - own].outcome);
        let leg = Leg { score, fingerprint: xxh3_64_with_seed(play.as_bytes(), score.to_bits()) };
        let blank = Meeting::new(players, record.seed, Vec::new());
        meetings.entry((pairing.seed_slot(), players)).or_insert(blank).legs.push(leg);
    }
    meetings.into_values().collect()
}

impl Standing<'_> {
    /// A cell for each of the [`COLUMNS`].
    pub fn cells(&self) -> Vec<String> {
        let Rating { elo, uncertainty } = self.rating;
        let [wins, draws, losses] = [Verdict::Win, Verdict::Draw, Verdict::Loss]
            .map(|it| self.verdicts.iter().filter(|own| **own == it).count());
        let (name, played) = (&self.entrant.name, self.verdicts.len());
        let mut cells = vec![self.rank.to_string(), printable(name)];
        cells.extend([self.points, elo.round(), uncertainty.round()].map(|it| it.to_string()));
        cells.extend([played, wins, draws, losses, self.forfeits].map(|it| it.to_string()));
        cells
    }
}

pub fn csv(standings: &[Standing<'_>]) -> io::Result<Vec<u8>> {
    let mut writer =
        sheet::writer(Vec::new(), standings.iter().all(|it| it.entrant.name.is_ascii()))?;
    writer.write_record(COLUMNS)?;
    for standing in standings {
        let mut cells = standing.cells();
        cells[1] = text_cell(&standing.entrant.name);
        writer.write_record(cells)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}
