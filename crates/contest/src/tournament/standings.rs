//! Points and ratings. Neither depends on the order in which the matches were played.

use std::io;

use skillratings::{
    Outcomes,
    glicko::{GlickoConfig, GlickoRating, glicko_rating_period},
};
use tickpit_text::printable;

use super::{
    Entrant, Pairing,
    record::{Record, Verdict},
};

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
    /// Entrants with equal points share a rank.
    pub rank: usize,
    verdicts: Vec<Verdict>,
    pub forfeits: usize,
    pub first_forfeit: Option<String>,
}

/// Best first.
pub fn of<'a>(entrants: &'a [Entrant], records: &[(Pairing, Record)]) -> Vec<Standing<'a>> {
    let blank = |(index, entrant)| Standing {
        index,
        entrant,
        rank: 0,
        verdicts: Vec::new(),
        forfeits: 0,
        first_forfeit: None,
    };
    let mut standings: Vec<_> = entrants.iter().enumerate().map(blank).collect();
    for (&index, side) in
        records.iter().flat_map(|(pairing, record)| pairing.sides.iter().zip(&record.sides))
    {
        let standing = &mut standings[index];
        standing.verdicts.push(side.outcome);
        standing.forfeits += usize::from(side.forfeit.is_some());
        standing.first_forfeit = standing.first_forfeit.take().or_else(|| side.forfeit.clone());
    }
    standings.sort_by(|a, b| {
        b.points().total_cmp(&a.points()).then_with(|| a.entrant.name.cmp(&b.entrant.name))
    });
    let points: Vec<_> = standings.iter().map(Standing::points).collect();
    for (standing, own) in standings.iter_mut().zip(&points) {
        standing.rank = 1 + points.partition_point(|other| other > own);
    }
    standings
}

impl Standing<'_> {
    fn points(&self) -> f64 {
        self.verdicts.iter().map(|verdict| verdict.points()).fold(0.0, |sum, points| sum + points)
    }

    /// The whole tournament is one Glicko period, which every entrant begins unrated.
    fn rating(&self) -> GlickoRating {
        let game = |verdict: &Verdict| (GlickoRating::new(), Outcomes::from(*verdict));
        glicko_rating_period(
            &GlickoRating::new(),
            &Vec::from_iter(self.verdicts.iter().map(game)),
            &GlickoConfig::new(),
        )
    }

    /// A cell for each of the [`COLUMNS`].
    pub fn cells(&self) -> Vec<String> {
        let GlickoRating { rating, deviation } = self.rating();
        let [wins, draws, losses] = [Verdict::Win, Verdict::Draw, Verdict::Loss]
            .map(|it| self.verdicts.iter().filter(|own| **own == it).count());
        let (name, played) = (&self.entrant.name, self.verdicts.len());
        let mut cells = vec![self.rank.to_string(), printable(name)];
        cells.extend([self.points(), rating.round(), deviation.round()].map(|it| it.to_string()));
        cells.extend([played, wins, draws, losses, self.forfeits].map(|it| it.to_string()));
        cells
    }
}

impl From<Verdict> for Outcomes {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Win => Self::WIN,
            Verdict::Draw => Self::DRAW,
            Verdict::Loss => Self::LOSS,
        }
    }
}

pub fn csv(standings: &[Standing<'_>]) -> io::Result<Vec<u8>> {
    // Excel needs the mark to read UTF-8, and some other readers trip on it.
    let needs_mark = standings.iter().any(|standing| !standing.entrant.name.is_ascii());
    let mut writer = csv::Writer::from_writer(Vec::from(if needs_mark { "\u{feff}" } else { "" }));
    writer.write_record(COLUMNS)?;
    for standing in standings {
        writer.write_record(standing.cells().iter().map(|cell| escape_formula(cell)))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet would run a cell that opens like a formula. Some also begin a cell at a semicolon.
fn escape_formula(cell: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    Vec::from_iter(
        cell.split(';').map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" })),
    )
    .join(";")
}
