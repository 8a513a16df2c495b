//! Points and ratings. Neither depends on the order in which the matches were played.

use std::io::{self, Write};

use skillratings::{
    Outcomes,
    glicko::{GlickoConfig, GlickoRating, glicko_rating_period},
};

use super::{
    Competitor,
    bout::{Bout, Record, Verdict},
};
use crate::table::{row, write_table};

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
    pub competitor: &'a Competitor,
    /// Those with equal points share one.
    pub rank: usize,
    verdicts: Vec<Verdict>,
    pub forfeits: usize,
    pub first_forfeit: Option<String>,
}

/// Best first.
pub fn of<'a>(field: &'a [Competitor], records: &[(Bout, Record)]) -> Vec<Standing<'a>> {
    let blank = |(index, competitor)| Standing {
        index,
        competitor,
        rank: 0,
        verdicts: Vec::new(),
        forfeits: 0,
        first_forfeit: None,
    };
    let mut standings: Vec<_> = field.iter().enumerate().map(blank).collect();
    for (&index, side) in
        records.iter().flat_map(|(bout, record)| bout.sides.iter().zip(&record.sides))
    {
        let standing = &mut standings[index];
        standing.verdicts.push(side.outcome);
        standing.forfeits += usize::from(side.forfeit.is_some());
        standing.first_forfeit = standing.first_forfeit.take().or_else(|| side.forfeit.clone());
    }
    standings.sort_by(|a, b| {
        b.points().total_cmp(&a.points()).then_with(|| a.competitor.name.cmp(&b.competitor.name))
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

    /// The whole tournament is one Glicko period, which all begin unrated.
    fn rating(&self) -> GlickoRating {
        let game = |verdict: &Verdict| (GlickoRating::new(), Outcomes::from(*verdict));
        glicko_rating_period(
            &GlickoRating::new(),
            &Vec::from_iter(self.verdicts.iter().map(game)),
            &GlickoConfig::new(),
        )
    }

    /// Under [`COLUMNS`].
    pub fn cells(&self) -> Vec<String> {
        let GlickoRating { rating, deviation } = self.rating();
        let [wins, draws, losses] = [Verdict::Win, Verdict::Draw, Verdict::Loss]
            .map(|it| self.verdicts.iter().filter(|own| **own == it).count());
        let (name, played) = (&self.competitor.name, self.verdicts.len());
        row![
            self.rank,
            name,
            self.points(),
            rating.round(),
            deviation.round(),
            played,
            wins,
            draws,
            losses,
            self.forfeits
        ]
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
    let needs_mark = standings.iter().any(|standing| !standing.competitor.name.is_ascii());
    let mut writer = csv::Writer::from_writer(Vec::from(if needs_mark { "\u{feff}" } else { "" }));
    writer.write_record(COLUMNS)?;
    for standing in standings {
        writer.write_record(standing.cells().iter().map(|cell| defused(cell)))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet would run a cell that opens like a formula. Some also begin a cell at a semicolon.
fn defused(cell: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    Vec::from_iter(
        cell.split(';').map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" })),
    )
    .join(";")
}

pub fn write_text(out: &mut impl Write, standings: &[Standing<'_>]) -> io::Result<()> {
    let header = COLUMNS.map(str::to_uppercase).into();
    write_table(
        out,
        &Vec::from_iter([header].into_iter().chain(standings.iter().map(Standing::cells))),
    )
}
