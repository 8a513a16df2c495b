//! Sorting a plan's players into arenas. Every generator of a run works out the same list, and plays its share.

use std::ops::Range;

use serde_json::{Value, json};
use tickpit_protocol::{Clock, STEP_SECONDS, TemplateSummary};
use tickpit_text::unknown;

use crate::{LoadError, Plan, plan::ConnectionStyle};

const MAX_TEMPLATES: usize = 32;
const MAX_WEIGHT: u32 = 1000;

/// The players of one arena, who stay together from match to match.
pub(crate) struct Group {
    pub template: String,
    /// Their indexes among all of the run's players.
    pub players: Range<u32>,
    pub styles: Vec<ConnectionStyle>,
    /// False if its turns wait for a player that churns or reads slowly.
    pub keeps_pace: bool,
    pub spectators: u32,
    /// When in the ramp it opens, from 0 to 1.
    pub opens_at: f64,
    /// In a run that outlasts a match, the first matches are cut to lengths that spread the ends evenly. Otherwise
    /// all would end at once, as they do on no real server.
    first_match_seconds: Option<f64>,
}

pub(crate) fn find_template<'a>(
    templates: &'a [TemplateSummary],
    name: &str,
) -> Result<&'a TemplateSummary, LoadError> {
    let names = templates.iter().map(|template| template.name.as_str());
    let found = templates.iter().find(|template| template.name == name);
    let complaint = || {
        match name.ends_with(".toml") || name.ends_with(".json") {
        true => "--arena takes the name of one of the server's templates, not a file; give the \
            file's folder to the server in --arenas, or in TICKPIT_ARENAS if the test starts its own"
            .into(),
        false => unknown("arena", name, names),
    }
    };
    match found.ok_or_else(|| LoadError::Plan(complaint()))? {
        template if template.max_players > 0 => Ok(template),
        _ => Err(LoadError::Plan(format!(
            "`{name}` has no seats for players; choose another --arena"
        ))),
    }
}

impl Plan {
    /// This generator's groups.
    pub(crate) fn groups(&self, templates: &[TemplateSummary]) -> Result<Vec<Group>, LoadError> {
        let mut mix = self.mix(templates)?;
        let mut all: Vec<(&TemplateSummary, Range<u32>)> = Vec::new();
        // The next arena is of the template that is furthest behind its share of the players.
        while let first = all.last().map_or(0, |(_, players)| players.end)
            && first < self.players
            && let Some((template, _, seated)) =
                mix.iter_mut().min_by(|a, b| (a.2 * b.1).cmp(&(b.2 * a.1)))
        {
            *seated += u64::from(template.max_players);
            all.push((template, first..self.players.min(first + template.max_players)));
        }
        let count = all.len() as u32;
        if count < self.generators() {
            let message = format!(
                "these players fill only {count} arenas; give more --players, or fewer --generators"
            );
            return Err(LoadError::Plan(message));
        }
        let group = |((template, players), index): ((&TemplateSummary, Range<u32>), u32)| {
            let mut styles: Vec<_> = players.clone().map(|player| self.style_of(player)).collect();
            let keeps_pace = self.clock != Clock::Lockstep || styles.iter().all(|it| it.is_timed);
            styles.iter_mut().for_each(|style| style.is_timed &= keeps_pace);
            let (opens_at, limit) =
                (f64::from(index) / f64::from(count), template.time_limit_seconds);
            Group {
                template: template.name.clone(),
                players,
                styles,
                keeps_pace,
                spectators: (self.spectators + count - 1 - index) / count,
                opens_at,
                first_match_seconds: (self.duration.as_secs_f64() > limit)
                    .then(|| (limit * f64::from(index + 1) / f64::from(count)).ceil().min(limit)),
            }
        };
        Ok(all
            .into_iter()
            .zip(0..)
            .filter(|&(_, index)| self.has_share(index))
            .map(group)
            .collect())
    }

    /// Each template, its weight, and 0 for the players that it has so far.
    fn mix<'a>(
        &self,
        templates: &'a [TemplateSummary],
    ) -> Result<Vec<(&'a TemplateSummary, u64, u64)>, LoadError> {
        if self.arena.split(',').count() > MAX_TEMPLATES {
            return Err(LoadError::Plan(format!(
                "--arena takes up to {MAX_TEMPLATES} templates; give fewer"
            )));
        }
        let read = |item: &str| {
            let (name, weight) = item.rsplit_once(':').unwrap_or((item, "1"));
            let weight = weight.trim().parse().ok().filter(|it| (1..=MAX_WEIGHT).contains(it)).ok_or_else(|| {
                LoadError::Plan(format!("--arena has `{item}`; after the colon write a weight from 1 to {MAX_WEIGHT}"))
            })?;
            Ok((find_template(templates, name.trim())?, weight.into(), 0))
        };
        self.arena.split(',').map(read).collect()
    }

    /// Spreads churning and slow reading evenly over the players. No player does both unless the
    /// two fractions require it.
    fn style_of(&self, player: u32) -> ConnectionStyle {
        // This is prime and above any count of players, so each of them gets a rank of its own.
        const STRIDE: u64 = 2_654_435_761;
        let players = u64::from(self.players);
        let rank = u64::from(player) * STRIDE % players;
        let count = |share: f64| (share * players as f64 - 1e-9).ceil() as u64;
        let (churns, reads_slowly) =
            (rank < count(self.churn), players - rank <= count(self.slow_readers));
        ConnectionStyle {
            churns,
            reads_slowly,
            is_timed: !churns && !reads_slowly,
            is_in_league: false,
        }
    }

    /// What to ask the server for, to open one of a group's matches.
    pub(crate) fn arena_of(&self, group: &Group, is_first: bool) -> Value {
        let mut arena = json!({"template": group.template, "clock": self.clock, "keep": self.keep, "lobbySeconds": 600});
        if self.clock == Clock::Lockstep {
            let steps = (self.command_period().as_secs_f64() / STEP_SECONDS).round().max(1.0);
            arena["turnSeconds"] = (steps / STEP_SECONDS.recip()).into();
        }
        if let Some(seconds) = group.first_match_seconds.filter(|_| is_first) {
            arena["timeLimitSeconds"] = seconds.into();
        }
        arena
    }
}
