//! Checking the rules that an arena turns on: classes, respawning and the ring.

use std::sync::Arc;

use tickpit_protocol::input::Key;
use tickpit_text::unknown;

use super::{Check, field};

/// Every player's baseline carries both tables.
const MAX_STAT_TABLES: usize = 32;

impl Check<'_> {
    pub(super) fn rules(&mut self) {
        let file = self.file;
        for (key, table) in [("teamStats", &file.team_stats), ("classes", &file.classes)] {
            if table.len() > MAX_STAT_TABLES {
                let message = format!("has {} entries; use at most {MAX_STAT_TABLES}", table.len());
                self.report([key.into()], message);
            }
        }
        for team in file.team_stats.keys().take(MAX_STAT_TABLES) {
            self.team_name(["teamStats".into(), (&**team).into()], Some(team));
        }
        for class in file.classes.keys().take(MAX_STAT_TABLES) {
            self.name(["classes".into(), (&**class).into()], class);
        }
        for (index, spawn) in file.spawns.iter().enumerate() {
            self.class(field("spawns", index, "class").into(), spawn.class.as_ref());
        }
        let settings = &file.mode_params;
        let has_own_rule =
            settings.incapacitation.is_some() || settings.respawn_delay_seconds.is_some();
        if file.respawn.is_some() && has_own_rule {
            let message = "`modeParams` also says how units come back; remove one of the two";
            self.report(["respawn".into()], message);
        }
        let Some(ring) = &file.ring else { return };
        if ring.start_seconds > ring.end_seconds {
            self.report(["ring".into(), "endSeconds".into()], "is before `startSeconds`; raise it");
        }
        if ring.start_radius_meters.is_some_and(|start| start < ring.end_radius_meters) {
            let message = "is more than `startRadiusMeters`, and a ring only closes; lower it";
            self.report(["ring".into(), "endRadiusMeters".into()], message);
        }
    }

    pub(super) fn class(&mut self, path: Vec<Key>, class: Option<&Arc<str>>) {
        let classes = &self.file.classes;
        let options = class.map_or_else(Vec::new, |class| self.options(&path, class));
        if let Some(class) = options.iter().find(|&class| !classes.contains_key(class)) {
            let message = unknown("class", class, classes.keys().map(|name| &**name));
            self.report(path, message + " Or add it to `classes`.");
        }
    }
}
