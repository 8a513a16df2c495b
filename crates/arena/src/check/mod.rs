//! What the schema cannot check: how the parts of an arena fit together.

mod objectives;
mod piles;
mod places;
mod rules;
mod secrets;
mod stages;

use std::{collections::BTreeSet, sync::Arc};

use objectives::ReachableTiles;
use tickpit_protocol::{
    AgentStats, Clock, ObjectKind, STEP_SECONDS, Spectators,
    input::{Key, Mistake},
};
use tickpit_text::{check_player_name, check_printable, quote, unknown};

use crate::{
    ArenaFile, Blueprint, DrawnPlace, MAX_UNITS, ObjectEntry, PlaceChoice, arena::MAX_OBJECTS,
    draw::MapSource,
};

pub(crate) const MAX_NAME_CHARACTERS: usize = 64;

pub(crate) fn check(file: &ArenaFile, plan: Option<&Blueprint>, mistakes: &mut Vec<Mistake>) {
    let mut check = Check { file, mistakes, written_places: Vec::new() };
    check.settings();
    check.privacy();
    check.head_count();
    check.teams();
    check.seats();
    check.ids();
    check.energies();
    check.rules();
    // Too many objects would take long to look through, and too many places or secrets to draw.
    let is_small = check.secrets() && file.object_count() <= MAX_OBJECTS;
    let Some(plan) = plan.filter(|plan| check.named_places(plan) && is_small) else { return };
    check.symmetry(plan);
    // One seed stands for all. `tickpit check --seeds` plays the others.
    let (layout, misses) = plan.draw(0, false);
    check.places(&layout.map);
    check.piles(&layout);
    check.mode(&layout);
    let mut reach = ReachableTiles::of(&layout);
    check.stages(plan, &layout, |map| reach.extend(map));
    check.objectives(&layout, &reach);
    if check.mistakes.is_empty() {
        check.misses(plan, misses);
    }
}

/// Checks only what the simulation relies on, for an arena that has already been played. Whether
/// the arena can be won is not checked again, since later releases may judge that differently.
pub(crate) fn check_played(
    file: &ArenaFile,
    plan: Option<&Blueprint>,
    mistakes: &mut Vec<Mistake>,
) {
    let mut check = Check { file, mistakes, written_places: Vec::new() };
    check.head_count();
    if let Some(plan) = plan.filter(|plan| plan.as_written().is_some())
        && let MapSource::Written(map) = &plan.source
    {
        check.places(map);
    }
}

struct Check<'a> {
    file: &'a ArenaFile,
    mistakes: &'a mut Vec<Mistake>,
    /// The places that are written out where they are used, each with its path.
    written_places: Vec<(Vec<Key>, DrawnPlace)>,
}

fn under(path: &[Key], keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    path.iter().cloned().chain(keys).collect()
}

fn field(list: &str, index: usize, name: &str) -> [Key; 3] {
    [list.into(), index.into(), name.into()]
}

/// Equal for objects that will have one id. An object that is drawn gets its default id from its tile,
/// which only another at the same named place shares.
fn id_before_draw(object: &ObjectEntry, index: usize) -> Arc<str> {
    match (&object.id, &object.site.place) {
        (None, Some(PlaceChoice::Named(place))) => format!("{}-{place}", object.kind).into(),
        (None, Some(_)) => format!("{}-#{index}", object.kind).into(),
        _ => object.id(),
    }
}

impl Check<'_> {
    fn report(&mut self, path: impl IntoIterator<Item = Key>, message: impl Into<String>) {
        self.mistakes.push(Mistake::at(path, message));
    }

    fn name(&mut self, path: impl IntoIterator<Item = Key>, name: &str) {
        if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            self.report(path, format!("use a name of 1 to {MAX_NAME_CHARACTERS} characters"));
        } else if let Err(message) = check_printable(name) {
            self.report(path, message);
        }
    }

    fn settings(&mut self) {
        let file = self.file;
        if let Some(name) = &file.name {
            self.name(["name".into()], name);
        }
        if let Some(Err(message)) = file.turn_seconds.map(check_turn_seconds) {
            self.report(["turnSeconds".into()], message);
        }
        if file.time_increment_seconds.is_some() && file.time_bank_seconds.is_none() {
            let message = "it adds to a time bank; give `timeBankSeconds` too".to_owned();
            self.report(["timeIncrementSeconds".into()], message);
        }
        let is_lockstep = file.clock == Some(Clock::Lockstep);
        if file.paced == Some(true) && !is_lockstep {
            self.report(
                ["paced".into()],
                "it slows lockstep turns; give `clock` as `lockstep` too",
            );
        }
        if file.refereed == Some(true)
            && (!is_lockstep || file.time_bank_seconds.is_none() || file.seats.is_empty())
        {
            let message =
                "it needs `seats`, `timeBankSeconds`, and `clock` as `lockstep`; add them";
            self.report(["refereed".into()], message);
        }
        if let Some(Err(message)) = file.look.as_deref().map(check_look_name) {
            self.report(["look".into()], message);
        }
    }

    fn privacy(&mut self) {
        let is_public = self.file.spectators == Some(Spectators::Public);
        if is_public && self.file.private == Some(true) {
            let message = "anyone may watch this arena to its end; remove this, or `spectators`";
            self.report(["private".into()], message);
        }
    }

    fn head_count(&mut self) {
        let players = self.file.max_players();
        let bots = self.file.unit_count() - players;
        if let Some(least) = self.file.min_players.filter(|&least| least > players) {
            let message =
                format!("{least} is more than `maxPlayers`, which is {players}; lower it");
            self.report(["minPlayers".into()], message);
        }
        if players + bots > MAX_UNITS {
            let message = format!(
                "{bots} bots and {players} players are over the limit of {MAX_UNITS} units; \
                 use fewer bots or lower `maxPlayers`"
            );
            self.report(["bots".into()], message);
        }
        let objects = self.file.object_count();
        if objects > MAX_OBJECTS {
            let message = format!(
                "these bring the arena to {objects} objects, over the limit of {MAX_OBJECTS}; use fewer"
            );
            self.report(["stages".into()], message);
        }
        if players + bots == 0 {
            self.report(["maxPlayers".into()], "nobody could play; raise it or add `bots`");
        }
        if self.file.seats.len() > players as usize {
            let message = format!("is less than the {} `seats`; raise it", self.file.seats.len());
            self.report(["maxPlayers".into()], message);
        }
    }

    fn teams(&mut self) {
        let file = self.file;
        for (index, team) in file.teams.iter().enumerate() {
            self.name(["teams".into(), index.into()], team);
            if file.teams[..index].contains(team) {
                let message = format!("{} is listed twice; remove one", quote(team));
                self.report(["teams".into(), index.into()], message);
            }
        }
        self.team_names("seats", file.seats.iter().map(|seat| &seat.team));
        self.team_names("spawns", file.spawns.iter().map(|spawn| &spawn.team));
        self.team_names("zones", file.zones.iter().map(|zone| &zone.team));
        self.team_names("objects", file.objects.iter().map(|object| &object.team));
        self.team_names("bots", file.bots.iter().map(|bot| &bot.team));
    }

    fn team_names<'a>(&mut self, list: &str, teams: impl Iterator<Item = &'a Option<Arc<str>>>) {
        for (index, team) in teams.enumerate() {
            self.team_name(field(list, index, "team"), team.as_ref());
        }
    }

    fn team_name(&mut self, path: impl IntoIterator<Item = Key>, team: Option<&Arc<str>>) {
        let (Some(team), declared) = (team, &self.file.teams) else { return };
        if declared.is_empty() {
            self.name(path, team);
        } else if !declared.contains(team) {
            let message = unknown("team", team, declared.iter().map(|team| &**team));
            self.report(path, message + " Or add it to `teams`.");
        }
    }

    fn seats(&mut self) {
        let mut taken = BTreeSet::new();
        for (index, seat) in self.file.seats.iter().enumerate() {
            if let Err(message) = check_player_name(&seat.gaii) {
                self.report(field("seats", index, "gaii"), message);
            } else if !taken.insert(&seat.gaii) {
                let message = format!("{} has two seats; rename one", quote(&seat.gaii));
                self.report(field("seats", index, "gaii"), message);
            }
        }
    }

    fn ids(&mut self) {
        let file = self.file;
        self.distinct("zones", file.zones.iter().enumerate().map(|(index, zone)| zone.id(index)));
        let ids = file.objects.iter().enumerate().map(|(index, it)| id_before_draw(it, index));
        self.distinct("objects", ids);
    }

    fn distinct(&mut self, list: &str, ids: impl Iterator<Item = Arc<str>>) {
        let mut taken = BTreeSet::new();
        for (index, id) in ids.enumerate() {
            self.id(field(list, index, "id").into(), &id, taken.insert(id.clone()));
        }
    }

    fn id(&mut self, path: Vec<Key>, id: &str, is_new: bool) {
        if id.strip_prefix("player-").is_some_and(|number| number.parse::<u32>().is_ok()) {
            self.report(path, format!("{} is a player's id; choose another", quote(id)));
        } else if is_new {
            self.name(path, id);
        } else {
            self.report(path, format!("{} is used twice; give each its own `id`", quote(id)));
        }
    }

    fn energies(&mut self) {
        let file = self.file;
        for (index, spawn) in file.spawns.iter().enumerate() {
            let of_team = spawn.team.as_ref().and_then(|team| file.team_stats.get(team));
            let of_class = spawn.class.as_ref().and_then(|class| file.classes.get(class));
            let patches = [&file.agent_stats].into_iter().chain(of_team).chain(of_class);
            let most =
                patches.fold(AgentStats::default(), |stats, it| stats.patched(it)).max_energy;
            if let Some(energy) = spawn.energy.filter(|&energy| energy > most) {
                let message =
                    format!("{energy} is over `agentStats.maxEnergy`; use at most {most}");
                self.report(field("spawns", index, "energy"), message);
            }
        }
        for (index, object) in self.file.objects.iter().enumerate() {
            if object.energy.is_some() && object.kind != ObjectKind::EnergyCell {
                let message = "only an `energy-cell` holds energy; remove it";
                self.report(field("objects", index, "energy"), message);
            }
            self.flag_team(field("objects", index, "team").into(), object);
        }
    }

    fn flag_team(&mut self, path: Vec<Key>, object: &ObjectEntry) {
        if object.kind == ObjectKind::Flag && object.team.is_none() {
            self.report(path, "is missing; name the team that defends this flag");
        }
    }
}

/// A look's name is part of a URL, and must never be usable as a path.
pub fn check_look_name(name: &str) -> Result<(), String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if (1..=MAX_NAME_CHARACTERS).contains(&name.len()) && name.bytes().all(is_plain) {
        return Ok(());
    }
    Err(format!(
        "{} cannot name a look; use letters, digits, `-` and `_`, and no path",
        tickpit_text::quote(name)
    ))
}

pub(crate) fn check_turn_seconds(seconds: f64) -> Result<(), String> {
    let steps = seconds / STEP_SECONDS;
    if (steps - steps.round()).abs() > 1e-6 {
        let nearest = steps.round() * STEP_SECONDS;
        return Err(format!("a turn is a multiple of {STEP_SECONDS} s; try {nearest:.2}"));
    }
    Ok(())
}
