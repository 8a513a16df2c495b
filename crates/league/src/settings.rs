//! Making a league, changing its settings, and showing it.

use std::collections::BTreeSet;

use tickpit_arena::Catalog;
use tickpit_matchup::TwoSides;
use tickpit_protocol::{Error, ErrorCode, League, LeagueRequest, LeagueSettings, SeasonRequest};
use tickpit_session::{Identity, headless::Occupant};
use tickpit_store::{ROWS_PER_INSERT, Row, Statement, now_ms, sql};
use tickpit_text::quote;

use crate::{
    Call, Leagues,
    seasons::{DAY_MS, Dates, SeasonState},
};

const MAX_LEAGUES: u32 = 1000;

fn defaults() -> LeagueSettings {
    LeagueSettings {
        templates: Vec::new(),
        anchors: Vec::new(),
        matches_per_day: 500,
        matches_at_once: 500,
        time_bank_seconds: 60.0,
        time_increment_seconds: 1.0,
        no_show_seconds: 30.0,
        finalists: 8,
        best_of: 3,
        final_delay_seconds: 30.0,
        final_wait_seconds: 600.0,
    }
}

impl Leagues {
    pub fn create(&self, request: LeagueRequest) -> Call<'_, League> {
        Box::pin(async move {
            let name = request.name.as_deref().unwrap_or_default();
            check_name(name)?;
            let settings = self.changed(defaults(), &request)?;
            let dates = Dates::default().with(&dates_in(&request))?;
            let count = self.database.first(sql!("SELECT count(*) FROM leagues"), Row::cell::<u32>);
            if count.await? >= Some(MAX_LEAGUES) {
                return Err(ErrorCode::ServerFull
                    .because(format!("a server holds {MAX_LEAGUES} leagues; use another")));
            }
            let league = sql!(
                "INSERT INTO leagues SELECT $1, $2, 1
                 WHERE NOT EXISTS (SELECT 1 FROM leagues WHERE lower(name) = lower($1))
                 ON CONFLICT DO NOTHING",
                name,
                to_json(&settings)
            );
            let mut statements = vec![league.required(), dates.new_season(name, 1)];
            statements.extend(self.members(name, &request).await?);
            if !self.database.write(&statements).await? {
                let message =
                    format!("there is a league {} already; choose another name", quote(name));
                return Err(ErrorCode::NameTaken.because(message).in_field("name"));
            }
            self.show(name, true).await
        })
    }

    pub fn update<'a>(&'a self, name: &'a str, request: LeagueRequest) -> Call<'a, League> {
        Box::pin(async move {
            let state = self.database.season(name, None).await?;
            if request.name.as_ref().is_some_and(|new| *new != state.league) {
                return Err(Error::invalid("name", "a league keeps its name; leave this out"));
            }
            let settings = self.changed(state.settings.clone(), &request)?;
            let mut statements = vec![sql!(
                "UPDATE leagues SET settings = $2 WHERE name = $1",
                &state.league,
                to_json(&settings)
            )];
            if settings.matches_per_day != state.settings.matches_per_day {
                statements.push(repriced_matches(&state, settings.matches_per_day));
            }
            statements.extend(self.members(&state.league, &request).await?);
            let dates = dates_in(&request);
            if dates != SeasonRequest::default() {
                statements.push(state.dates.with(&dates)?.change(&state));
            }
            if !self.database.write(&statements).await? {
                return Err(ErrorCode::WrongPhase.because(
                    "a closed season keeps its dates; to move its final, close it again",
                ));
            }
            self.room.readmit(&state.league);
            self.show(name, true).await
        })
    }

    pub fn show<'a>(&'a self, name: &'a str, lists_members: bool) -> Call<'a, League> {
        Box::pin(async move {
            let mut league = self.shown(self.database.season(name, None).await?);
            if lists_members && league.members_only {
                let query = sql!(
                    "SELECT account FROM league_members WHERE league = $1 ORDER BY account",
                    &league.name
                );
                league.members = Some(self.database.all(query, Row::cell).await?);
            }
            Ok(league)
        })
    }

    pub fn list(&self) -> Call<'_, Vec<League>> {
        Box::pin(async move {
            Ok(self.database.latest_seasons().await?.into_iter().map(|it| self.shown(it)).collect())
        })
    }

    fn shown(&self, state: SeasonState) -> League {
        League {
            season: state.shown(),
            name: state.league,
            settings: state.settings,
            members_only: state.has_members,
            members: None,
            open_registration: self.is_registration_open,
        }
    }

    fn changed(&self, old: LeagueSettings, new: &LeagueRequest) -> Result<LeagueSettings, Error> {
        let templates = match (&new.template, &new.templates) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid(
                    "templates",
                    "cannot stand beside `template`; remove one",
                ));
            }
            (None, None) if old.templates.is_empty() => {
                return Err(Error::invalid("template", "is missing; name one, such as `duel`"));
            }
            (one, several) => one.clone().map(|it| vec![it]).or_else(|| several.clone()),
        };
        let catalog = self.host.templates();
        templates.iter().flatten().try_for_each(|name| check_template(&catalog, name))?;
        let anchors = new.anchors.clone().map(|kinds| Vec::from_iter(BTreeSet::from_iter(kinds)));
        Ok(LeagueSettings {
            templates: templates.unwrap_or(old.templates),
            anchors: anchors.unwrap_or(old.anchors),
            matches_per_day: new.matches_per_day.unwrap_or(old.matches_per_day),
            matches_at_once: new.matches_at_once.unwrap_or(old.matches_at_once),
            time_bank_seconds: new.time_bank_seconds.unwrap_or(old.time_bank_seconds),
            time_increment_seconds: new
                .time_increment_seconds
                .unwrap_or(old.time_increment_seconds),
            no_show_seconds: new.no_show_seconds.unwrap_or(old.no_show_seconds),
            finalists: new.finalists.unwrap_or(old.finalists),
            best_of: new.best_of.unwrap_or(old.best_of),
            final_delay_seconds: new.final_delay_seconds.unwrap_or(old.final_delay_seconds),
            final_wait_seconds: new.final_wait_seconds.unwrap_or(old.final_wait_seconds),
        })
    }

    /// What replaces the league's members, if the request lists any.
    async fn members(
        &self,
        league: &str,
        request: &LeagueRequest,
    ) -> Result<Vec<Statement>, Error> {
        let Some(names) = &request.members else { return Ok(Vec::new()) };
        let mut rows = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let account =
                self.database.account_named(name).await.map_err(|error| match error.code {
                    ErrorCode::NotFound => Error::invalid(
                        &format!("members[{index}]"),
                        &format!("{} has no account; make that first", quote(name)),
                    ),
                    _ => error,
                });
            rows.push(vec![league.into(), account?.into()]);
        }
        let inserts =
            rows.chunks(ROWS_PER_INSERT).map(|it| Statement::insert("league_members", it.to_vec()));
        Ok([sql!("DELETE FROM league_members WHERE league = $1", league)]
            .into_iter()
            .chain(inserts)
            .collect())
    }
}

fn dates_in(LeagueRequest { starts_at, ends_at, final_at, .. }: &LeagueRequest) -> SeasonRequest {
    SeasonRequest {
        starts_at: starts_at.clone(),
        ends_at: ends_at.clone(),
        final_at: final_at.clone(),
    }
}

/// The matches that an account has yet to earn back are earned at the new rate, and within a day.
fn repriced_matches(old: &SeasonState, matches_per_day: u32) -> Statement {
    sql!(
        "UPDATE league_waits SET paid_at_ms = $2 + CASE WHEN (paid_at_ms - $2) * $3 / $4 < $5
             THEN (paid_at_ms - $2) * $3 / $4 ELSE $5 END
         WHERE league = $1 AND paid_at_ms > $2",
        &old.league,
        now_ms(),
        old.settings.matches_per_day,
        matches_per_day,
        DAY_MS
    )
}

fn to_json(settings: &LeagueSettings) -> String {
    serde_json::json!(settings).to_string()
}

/// The name stands in URLs and in commands to paste, so it needs no quoting in either.
fn check_name(name: &str) -> Result<(), Error> {
    let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    if is_plain && name.starts_with(|it: char| it.is_ascii_alphanumeric()) {
        return Ok(());
    }
    let why = "write one such as `cs101`: a letter or a digit, and then those, `-`, `_` and `.`";
    Err(Error::invalid("name", why))
}

fn check_template(catalog: &Catalog, name: &str) -> Result<(), Error> {
    let seated = TwoSides::of(&catalog.get(name)?.arena).and_then(|sides| {
        sides.start(Identity::new("", 0), false, ["a", "b"], &|_, gaii| Occupant::External { gaii })
    });
    seated.map(drop).map_err(|why| Error::invalid("template", &why))
}
