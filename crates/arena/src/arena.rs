//! A checked arena, with every default filled in.

use std::{collections::BTreeMap, sync::Arc};

use tickpit_protocol::{
    AgentStats, AgentStatsPatch, ArenaPatch, BotKind, Clock, ModeName, TemplateSummary, TowParams,
    input::Mistake,
};

use crate::{
    ArenaFile, Blueprint, BotEntry, Effect, ModeSettings, Needs, Respawn, SeatEntry, Spectators,
    Stage, draw::MapSource, rows,
};

/// The most units in one arena at one time, bots included.
pub const MAX_UNITS: u32 = 512;

/// The most objects in one arena, those that stages bring in included.
pub(crate) const MAX_OBJECTS: usize = 4096;

pub(crate) const DEFAULT_TIME_LIMIT_SECONDS: f64 = 300.0;
pub const DEFAULT_LOOK: &str = "default";

const SLOW_TURN_SECONDS: f64 = 1.0;
const SLOW_TURN_TIMEOUT_SECONDS: f64 = 600.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Arena {
    pub name: String,
    pub description: String,
    pub mode: ModeName,
    pub seed: Option<u64>,
    pub clock: Clock,
    pub turn_seconds: f64,
    pub turn_timeout_seconds: f64,
    pub time_bank_seconds: Option<f64>,
    pub time_increment_seconds: f64,
    pub paced: bool,
    pub refereed: bool,
    pub time_limit_seconds: f64,
    pub combat: bool,
    pub friendly_fire: bool,
    pub spectators: Spectators,
    pub spectator_delay_seconds: f64,
    /// See [`Arena::is_private`].
    pub private: Option<bool>,
    /// When empty, a player may name any team or none.
    pub teams: Vec<Arc<str>>,
    pub min_players: u32,
    pub max_players: u32,
    pub lobby_seconds: f64,
    pub auto_start: bool,
    pub fill_with_bots: Option<BotKind>,
    pub hide_objectives: bool,
    pub keep: bool,
    pub look: String,
    pub join_code: Option<String>,
    pub seats: Vec<SeatEntry>,
    pub bots: Vec<BotEntry>,
    pub agent_stats: AgentStats,
    pub team_stats: BTreeMap<Arc<str>, AgentStatsPatch>,
    pub classes: BTreeMap<Arc<str>, AgentStatsPatch>,
    pub respawn: Option<Respawn>,
    pub tow_params: TowParams,
    pub mode_settings: ModeSettings,
    /// Empty unless it is a scenario. They are as the file has them: a match plays its layout's.
    pub stages: Arc<[Stage]>,
    pub solution: Option<BotKind>,
    pub plan: Arc<Blueprint>,
}

impl Arena {
    pub(crate) fn new(file: ArenaFile, plan: Blueprint, default_name: &str) -> Self {
        let (max_players, teams) = (file.max_players(), file.teams());
        Self {
            name: file.name.unwrap_or_else(|| default_name.to_owned()),
            description: file.description.unwrap_or_default(),
            mode: file.mode.unwrap_or_default(),
            seed: file.seed,
            clock: file.clock.unwrap_or_default(),
            turn_seconds: file.turn_seconds.unwrap_or(0.25),
            turn_timeout_seconds: file.turn_timeout_seconds.unwrap_or(30.0),
            time_bank_seconds: file.time_bank_seconds,
            time_increment_seconds: file.time_increment_seconds.unwrap_or(0.0),
            paced: file.paced.unwrap_or(false),
            refereed: file.refereed.unwrap_or(false),
            time_limit_seconds: file.time_limit_seconds.unwrap_or(DEFAULT_TIME_LIMIT_SECONDS),
            combat: file.combat.unwrap_or(true),
            friendly_fire: file.friendly_fire.unwrap_or(false),
            spectators: file.spectators.unwrap_or_default(),
            spectator_delay_seconds: file.spectator_delay_seconds.unwrap_or(0.0),
            private: file.private,
            teams,
            min_players: file.min_players.unwrap_or(max_players.min(1)),
            max_players,
            lobby_seconds: file.lobby_seconds.unwrap_or(10.0),
            auto_start: file.auto_start.unwrap_or(true),
            fill_with_bots: file.fill_with_bots,
            hide_objectives: file.hide_objectives.unwrap_or(false),
            keep: file.keep.unwrap_or(true),
            look: file.look.unwrap_or_else(|| DEFAULT_LOOK.to_owned()),
            join_code: file.join_code,
            seats: file.seats,
            bots: file.bots,
            agent_stats: AgentStats::default().patched(&file.agent_stats),
            team_stats: file.team_stats,
            classes: file.classes,
            respawn: file.respawn,
            tow_params: TowParams::default().patched(&file.tow_params),
            mode_settings: file.mode_params,
            stages: Arc::clone(&plan.stages),
            solution: file.solution,
            plan: Arc::new(plan),
        }
    }

    #[must_use]
    pub fn patched(&self, patch: &ArenaPatch) -> Self {
        Self {
            agent_stats: self.agent_stats.patched(&patch.agent_stats),
            tow_params: self.tow_params.patched(&patch.tow_params),
            ..self.clone()
        }
    }

    /// The stats in which a unit of this team and class differs from `agent_stats`, if it has any.
    pub fn own_stats(&self, team: Option<&str>, class: Option<&str>) -> Option<AgentStatsPatch> {
        AgentStatsPatch::of_unit((&self.team_stats, team), (&self.classes, class))
    }

    pub fn stats_of(&self, team: Option<&str>, class: Option<&str>) -> AgentStats {
        self.agent_stats.patched(&self.own_stats(team, class).unwrap_or_default())
    }

    pub fn is_invitation_only(&self) -> bool {
        self.join_code.is_some() || !self.seats.is_empty()
    }

    /// Whether results and replays take one of the arena's tokens.
    pub fn is_private(&self) -> bool {
        self.private.unwrap_or_else(|| self.is_invitation_only())
    }

    /// The most units that a match can have at one time.
    pub fn most_units(&self) -> usize {
        let units = self.max_players + self.bots.iter().map(BotEntry::count).sum::<u32>();
        units as usize + self.effects().filter(|it| matches!(it, Effect::SpawnBot(_))).count()
    }

    /// The most units, and objects that the file places, that a match can have.
    pub fn most_bodies(&self) -> usize {
        let brought = self.effects().filter(|it| matches!(it, Effect::SpawnObject(_)));
        self.most_units() + self.plan.objects.len() + brought.count()
    }

    fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.stages.iter().flat_map(|stage| &stage.on_start)
    }

    /// A scenario's tier, if its description begins as the bundled ones do: `Tier 2, ...`.
    pub fn tier(&self) -> Option<u8> {
        let (tier, _) = self.description.strip_prefix("Tier ")?.split_once(',')?;
        tier.parse().ok().filter(|_| self.is_scenario())
    }

    /// The same arena for a player that thinks slowly, such as a language model: on the lockstep clock,
    /// with long turns that wait for minutes. The error says what is wrong with `turn_seconds`.
    pub fn for_slow_players(self, turn_seconds: Option<f64>) -> Result<Self, String> {
        let own = (self.clock == Clock::Lockstep).then_some(self.turn_seconds);
        let turn_seconds = turn_seconds.or(own).unwrap_or(SLOW_TURN_SECONDS);
        crate::check::check_turn_seconds(turn_seconds)?;
        Ok(Self {
            clock: Clock::Lockstep,
            turn_seconds,
            turn_timeout_seconds: SLOW_TURN_TIMEOUT_SECONDS,
            time_bank_seconds: None,
            time_increment_seconds: 0.0,
            paced: false,
            ..self
        })
    }

    pub fn is_scenario(&self) -> bool {
        !self.stages.is_empty()
    }

    /// The house bot for a player's seat that must be filled. In a scenario it must not earn the pass.
    pub fn filler(&self) -> BotKind {
        if self.is_scenario() {
            BotKind::Idle
        } else {
            self.fill_with_bots.unwrap_or(BotKind::Hunter)
        }
    }

    pub fn summary(&self) -> TemplateSummary {
        TemplateSummary {
            name: self.name.clone(),
            description: self.description.clone(),
            mode: self.mode,
            scenario: self.is_scenario(),
            clock: self.clock,
            max_players: self.max_players,
            teams: self.teams.clone(),
            map_width: self.plan.size().x as u32,
            map_height: self.plan.size().y as u32,
            time_limit_seconds: self.time_limit_seconds,
            spectators: self.spectators,
            spectator_delay_seconds: self.spectator_delay_seconds,
            min_players: self.min_players,
            lobby_seconds: self.lobby_seconds,
            auto_start: self.auto_start,
            fill_with_bots: self.fill_with_bots,
            invitation_only: self.is_invitation_only(),
            fixed_seed: self.seed.is_some(),
        }
    }
}

impl ArenaFile {
    pub(crate) fn max_players(&self) -> u32 {
        let counted = [self.seats.len(), self.spawns.len()].into_iter().find(|&count| count > 0);
        self.max_players.unwrap_or(counted.map_or(8, |count| count as u32))
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.stages.iter().flat_map(|stage| &stage.on_start)
    }

    /// The players, the arena's own bots, and those that stages bring in.
    pub(crate) fn unit_count(&self) -> u32 {
        let summoned =
            self.effects().filter(|effect| matches!(effect, Effect::SpawnBot(_))).count();
        self.max_players() + self.bots.iter().map(BotEntry::count).sum::<u32>() + summoned as u32
    }

    /// The arena's own objects, and those that stages bring in.
    pub(crate) fn object_count(&self) -> usize {
        let is_object = |effect: &&Effect| matches!(effect, Effect::SpawnObject(_));
        self.objects.len() + self.effects().filter(is_object).count()
    }

    fn needs(&self) -> Needs {
        Needs::of(self.mode.unwrap_or_default())
    }

    /// A team game that lists no teams uses the teams of its spawns and zones. If there are fewer
    /// than two, red and blue are added until there are two.
    pub(crate) fn teams(&self) -> Vec<Arc<str>> {
        if !self.teams.is_empty() || !self.needs().is_team_game {
            return self.teams.clone();
        }
        let named = self
            .spawns
            .iter()
            .map(|spawn| &spawn.team)
            .chain(self.zones.iter().map(|zone| &zone.team));
        let mut teams: Vec<Arc<str>> = Vec::new();
        for team in named.flatten() {
            teams.extend((!teams.contains(team)).then(|| team.clone()));
        }
        for usual in ["red", "blue"].map(Arc::from) {
            teams.extend((teams.len() < 2 && !teams.contains(&usual)).then_some(usual));
        }
        teams
    }

    /// Returns `None` if the map is unusable.
    pub(crate) fn plan(&self, mistakes: &mut Vec<Mistake>) -> Option<Blueprint> {
        let (source, symmetry) = match (&self.map.rows, &self.map.generate) {
            (Some(text), None) => {
                let map = rows::build(text, &self.map.legend, mistakes)?;
                (MapSource::Written(map), self.map.symmetry.unwrap_or_default())
            }
            (None, Some(recipe)) => (MapSource::Generated(recipe.clone()), recipe.symmetry),
            (given, _) => {
                let fix = if given.is_some() {
                    "has both `rows` and `generate`; remove one"
                } else {
                    "give it `rows` or `generate`"
                };
                mistakes.push(Mistake::at(["map".into()], fix));
                return None;
            }
        };
        // On a written map, a unit that has no rival to be fair to finds its own spawn as it joins.
        let is_contest = self.stages.is_empty() && self.mode != Some(ModeName::Sandbox);
        let places_spawns = self.map.generate.is_some() || is_contest;
        Some(Blueprint {
            source,
            symmetry,
            flip: self.map.flip.clone(),
            places: self.places.clone(),
            spawns: self.spawns.clone(),
            zones: self.zones.clone(),
            objects: self.objects.clone(),
            ring: self.ring.clone(),
            stages: self.stages.as_slice().into(),
            needs: self.needs(),
            teams: self.teams(),
            spawn_count: if places_spawns { self.spawn_count() } else { 0 },
        })
    }

    /// For each team, or in all when there are none.
    fn spawn_count(&self) -> usize {
        let teams = self.teams();
        let own_bots = |team| {
            let bots = self.bots.iter().filter(|bot| bot.team.as_ref() == team);
            bots.map(BotEntry::count).sum::<u32>()
        };
        let count = match teams.iter().map(|team| own_bots(Some(team))).max() {
            Some(most_bots) => {
                (self.max_players() + own_bots(None)).div_ceil(teams.len() as u32) + most_bots
            }
            None => self.unit_count(),
        };
        // A unit that is left without one gets a spawn as it joins.
        count.min(MAX_UNITS).min(2 * MAX_UNITS / teams.len().max(1) as u32) as usize
    }
}
