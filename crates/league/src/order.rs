//! A match that a league wants played: its arena, its seats' tokens, and the rows that record it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_arena::{Arena, Catalog, SeatEntry, Spectators};
use tickpit_matchup::{SideSeat, TwoSides};
use tickpit_protocol::{BotKind, Error, ErrorCode, LeagueMatchKind, LeagueSettings};
use tickpit_random::{new_seed, new_token};
use tickpit_session::{PlayerNumber, SeatInfo};
use tickpit_store::{Statement, hash_of, now_ms, sql};

use crate::{
    accounts::names::side_of,
    seasons::{DAY_MS, SeasonState},
};

/// An account has one match at a time in each of these, so that it can try a bot out while another is rated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Slot {
    Queue,
    Challenge,
}

impl Slot {
    pub fn name(self) -> &'static str {
        match self {
            Self::Queue => "queue",
            Self::Challenge => "challenge",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Side {
    HouseBot(BotKind),
    Account { name: String, version: String, slot: Slot },
}

impl Side {
    pub fn name(&self) -> &str {
        match self {
            Self::HouseBot(kind) => kind.name(),
            Self::Account { name, .. } => name,
        }
    }

    fn version(&self) -> &str {
        if let Self::Account { version, .. } = self { version } else { "" }
    }
}

/// One node may send it to another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MatchOrder {
    pub(crate) league: String,
    pub(crate) season: u32,
    pub(crate) settings: LeagueSettings,
    pub(crate) kind: LeagueMatchKind,
    pub(crate) template: String,
    /// Its round and its game in a final, or zeros.
    pub(crate) place: [u16; 2],
    /// The season's finalists, games in a series, and time of the final, when the order was made.
    pub(crate) plan: (u32, u16, u64),
    /// In the order of their seats.
    pub(crate) sides: [Side; 2],
}

/// What to store with a league's new arena.
pub struct Opening {
    pub tokens: Vec<SeatToken>,
    pub rows: Vec<Statement>,
}

pub struct SeatToken {
    pub seat: SeatInfo,
    pub token: String,
    pub account: Arc<str>,
}

/// A seat's token can be made again while its match is in play, and is not stored.
pub(crate) fn seat_token(secret: &str, number: PlayerNumber) -> String {
    hex::encode(&hash_of(&format!("{secret} {}", number.0))[..24])
}

impl MatchOrder {
    pub(crate) fn new(season: &SeasonState, kind: LeagueMatchKind, sides: [Side; 2]) -> Self {
        let settings = season.settings.clone();
        Self {
            league: season.league.clone(),
            season: season.number,
            template: fastrand::choice(&settings.templates).cloned().unwrap_or_default(),
            settings,
            kind,
            place: [0; 2],
            plan: (season.finalists, season.best_of, season.dates.final_at_ms),
            sides,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        serde_json::from_slice(bytes)
            .map_err(|cause| ErrorCode::MalformedJson.because(cause.to_string()))
    }

    fn delay_seconds(&self) -> f64 {
        if self.kind == LeagueMatchKind::Final { self.settings.final_delay_seconds } else { 0.0 }
    }

    /// The template as a tournament would play it. Each match has a new seed: a result gives its seed
    /// away, so a return match on the same one would have no fog.
    pub fn arena(&self, catalog: &Catalog) -> Result<Arena, Error> {
        let template = catalog.get(&self.template).map_err(|error| error.message);
        let two_sides = template.and_then(|it| TwoSides::of(&it.arena)).map_err(|why| {
            ErrorCode::Unavailable
                .because(format!("the host must mend this league's template: {why}"))
        })?;
        let seat = |SideSeat { side, gaii, team }| SeatEntry {
            gaii: gaii.into(),
            team,
            bot: if let Side::HouseBot(kind) = self.sides[side] { Some(kind) } else { None },
        };
        let (template, settings) = (&*two_sides.arena, &self.settings);
        let (bank, increment) = match template.time_bank_seconds {
            Some(bank) => (bank, template.time_increment_seconds),
            None => (settings.time_bank_seconds, settings.time_increment_seconds),
        };
        let is_shown = self.kind == LeagueMatchKind::Final;
        Ok(Arena {
            seats: two_sides
                .seats(self.sides.each_ref().map(Side::name))
                .into_iter()
                .map(seat)
                .collect(),
            refereed: true,
            auto_start: true,
            lobby_seconds: settings.no_show_seconds,
            time_bank_seconds: Some(bank),
            time_increment_seconds: increment,
            paced: is_shown,
            spectators: if is_shown { Spectators::Public } else { Spectators::Token },
            spectator_delay_seconds: self.delay_seconds(),
            private: Some(template.private == Some(true) && !is_shown),
            keep: true,
            ..template.clone()
        })
    }

    /// Storing the rows fails if either account has a match in its slot already, or if the host has
    /// changed the plan of the final that this is a game of.
    pub fn opening(
        &self,
        arena_id: &str,
        session_id: &str,
        arena: &Arena,
        seats: &[SeatInfo],
    ) -> Opening {
        let ([first, second], now) = (&self.sides, now_ms());
        let record = sql!(
            "INSERT INTO league_matches (
                 session_id, arena_id, league, season, kind, template, round, game, delay_ms,
                 started_at_ms, fingerprint, first_name, first_version, second_name, second_version
             ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
            session_id,
            arena_id,
            &self.league,
            self.season,
            self.kind.name(),
            &self.template,
            self.place[0],
            self.place[1],
            (1000.0 * self.delay_seconds()) as u64,
            now,
            // The result is hashed with this. Matches on different maps are no copies, however alike they end.
            if arena.plan.has_generated_map() { new_seed() } else { 0 },
            first.name(),
            first.version(),
            second.name(),
            second.version()
        );
        let mut opening = Opening { tokens: Vec::new(), rows: vec![record] };
        if self.kind == LeagueMatchKind::Final {
            let check = sql!(
                "UPDATE seasons SET results = results WHERE league = $1 AND number = $2
                 AND finalists = $3 AND best_of = $4 AND final_at_ms = $5",
                &self.league,
                self.season,
                self.plan.0,
                self.plan.1,
                self.plan.2
            );
            opening.rows.push(check.required());
        }
        for side in &self.sides {
            let Side::Account { name, slot, .. } = side else { continue };
            let secret = new_token();
            let own = seats.iter().filter(|seat| side_of(&seat.gaii) == name);
            opening.tokens.extend(own.map(|seat| SeatToken {
                token: seat_token(&secret, seat.number),
                seat: seat.clone(),
                account: name.as_str().into(),
            }));
            opening.rows.push(sql!(
                "INSERT INTO league_seats VALUES ($1, $2, $3, $4, $5)",
                &self.league,
                name,
                slot.name(),
                session_id,
                secret
            ));
            let has_asked = self.kind == LeagueMatchKind::Rated || *slot == Slot::Challenge;
            opening.rows.push(sql!(
                "INSERT INTO league_waits (league, account, paid_at_ms) VALUES ($1, $2, $3 + $4)
                 ON CONFLICT (league, account) DO UPDATE SET paid_at_ms = $4
                     + CASE WHEN league_waits.paid_at_ms > $3 THEN league_waits.paid_at_ms ELSE $3 END",
                &self.league,
                name,
                now,
                if has_asked { DAY_MS / u64::from(self.settings.matches_per_day) } else { 0 }
            ));
        }
        opening
    }
}
