//! What each mode needs of an arena. The checks and the generator read this table, and never match
//! on the mode.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Incapacitation, ModeName, ObjectKind, ZoneKind};
use utoipa::ToSchema;

/// A mode's own settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModeSettings {
    /// `control`: the seconds of holding that win. Default: 30.
    #[schema(minimum = 0.05, maximum = 86400)]
    pub target_seconds: Option<f64>,
    /// `salvage`, `football` and `capture`: the score that wins at once. Default: none.
    #[schema(minimum = 1, maximum = 100000)]
    pub target_score: Option<u32>,
    /// `football`: what becomes of a unit that goes down. Default: `respawn-delay`.
    pub incapacitation: Option<Incapacitation>,
    /// `football`: how long `respawn-delay` lasts. Default: 5.
    #[schema(minimum = 0, maximum = 86400)]
    pub respawn_delay_seconds: Option<f64>,
    /// `capture`: how long a dropped flag lies before it goes back. Default: 10.
    #[schema(minimum = 0.05, maximum = 86400)]
    pub return_seconds: Option<f64>,
    /// `capture`: how often a flag signals its position to its team. Default: never.
    #[schema(minimum = 0.25, maximum = 86400)]
    pub beacon_seconds: Option<f64>,
}

impl ModeSettings {
    /// The keys that are set.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            self.target_seconds.map(|_| "targetSeconds"),
            self.target_score.map(|_| "targetScore"),
            self.incapacitation.map(|_| "incapacitation"),
            self.respawn_delay_seconds.map(|_| "respawnDelaySeconds"),
            self.return_seconds.map(|_| "returnSeconds"),
            self.beacon_seconds.map(|_| "beaconSeconds"),
        ];
        keys.into_iter().flatten()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Needs {
    /// The kind of zone that the mode plays for.
    pub zone: Option<ZoneKind>,
    /// Another kind of zone that is on the mode's scoreboard.
    pub other_zone: Option<ZoneKind>,
    /// The kind of object that a generated map gets.
    pub(crate) object: Option<ObjectKind>,
    /// Whether the mode requires that object, and requires teams that own those zones.
    pub(crate) is_team_game: bool,
    pub(crate) settings: &'static [&'static str],
}

impl Needs {
    pub fn of(mode: ModeName) -> Self {
        let nothing = Self::default();
        match mode {
            ModeName::Sandbox | ModeName::LastStanding | ModeName::Territory => nothing,
            ModeName::Control => {
                Self { zone: Some(ZoneKind::Control), settings: &["targetSeconds"], ..nothing }
            }
            ModeName::Race => Self { zone: Some(ZoneKind::Checkpoint), ..nothing },
            ModeName::Salvage => Self {
                zone: Some(ZoneKind::Depot),
                object: Some(ObjectKind::TowTarget),
                settings: &["targetScore"],
                ..nothing
            },
            ModeName::Football => Self {
                zone: Some(ZoneKind::Goal),
                object: Some(ObjectKind::Ball),
                is_team_game: true,
                settings: &["targetScore", "incapacitation", "respawnDelaySeconds"],
                ..nothing
            },
            ModeName::Capture => Self {
                zone: Some(ZoneKind::Base),
                other_zone: Some(ZoneKind::Stand),
                object: Some(ObjectKind::Flag),
                is_team_game: true,
                settings: &["targetScore", "returnSeconds", "beaconSeconds"],
            },
        }
    }
}
