//! The numbers that an arena may tune, each with its default and its allowed range.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Declares a table of numbers and its twin in which every field is optional.
macro_rules! tunables {
    ($(#[$meta:meta])* $table:ident, $(#[$patch_meta:meta])* $patch:ident {
        $($(#[$doc:meta])* $field:ident: $kind:tt = $default:literal in $min:tt ..= $max:tt,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $table {
            $($(#[$doc])* pub $field: $kind,)+
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        $(#[$patch_meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $patch {
            $(
                $(#[$doc])*
                #[serde(skip_serializing_if = "Option::is_none")]
                #[schema(minimum = $min, maximum = $max)]
                pub $field: Option<$kind>,
            )+
        }

        impl From<$table> for $patch {
            fn from(table: $table) -> Self {
                Self { $($field: Some(table.$field),)+ }
            }
        }

        impl $patch {
            /// This patch and then a later one, as one patch.
            #[must_use]
            pub fn then(&self, later: &Self) -> Self {
                Self { $($field: later.$field.or(self.$field),)+ }
            }
        }

        impl $table {
            #[must_use]
            pub fn patched(&self, patch: &$patch) -> Self {
                Self { $($field: patch.$field.unwrap_or(self.$field),)+ }
            }
        }
    };
}

tunables! {
    /// What a unit can do. A heat threshold of 0 is off.
    AgentStats,
    /// The `agentStats` to change; the others stay as they are.
    AgentStatsPatch {
        /// The radius of a unit's body.
        body_radius_meters: f64 = 0.4 in 0.1..=2,
        /// The mass of a unit's body.
        mass_kg: f64 = 80.0 in 1..=10000,
        /// The most energy that a unit's reserve holds.
        max_energy: f64 = 100.0 in 1..=1000000,
        /// A unit's top speed on plain floor.
        max_speed_meters_per_second: f64 = 5.0 in 0..=60,
        /// The most that the motor can accelerate a unit, in m/s².
        max_acceleration: f64 = 10.0 in 0.1..=10000,
        /// The deceleration that the motor works against, in m/s² per m/s of speed.
        drag: f64 = 0.2 in 0..=20,
        /// The energy per second that the motor uses at full acceleration.
        motor_energy_cost: f64 = 1.0 in 0..=1000,
        /// The motor heat gained per unit of energy that the motor uses.
        motor_heat_factor: f64 = 10.0 in 0..=10000,
        /// The motor heat lost per second.
        motor_cooling_rate: f64 = 4.0 in 0..=10000,
        /// The motor heat above which acceleration falls.
        motor_safe_heat: f64 = 30.0 in 0..=1000000,
        /// The motor heat above which the unit loses energy.
        motor_critical_heat: f64 = 60.0 in 0..=1000000,
        /// The energy lost per second above `motorCriticalHeat`.
        motor_heat_damage_rate: f64 = 2.0 in 0..=10000,
        /// How fast the torso turns.
        max_aim_degrees_per_second: f64 = 360.0 in 1..=100000,
        /// The energy that one `aim` action costs.
        aim_energy_cost: f64 = 0.0 in 0..=1000,
        /// The aim heat gained per unit of energy that aiming uses.
        aim_heat_factor: f64 = 10.0 in 0..=10000,
        /// The aim heat lost per second.
        aim_cooling_rate: f64 = 4.0 in 0..=10000,
        /// The aim heat above which the torso turns more slowly.
        aim_safe_heat: f64 = 30.0 in 0..=1000000,
        /// The aim heat above which the unit loses energy.
        aim_critical_heat: f64 = 60.0 in 0..=1000000,
        /// The energy lost per second above `aimCriticalHeat`.
        aim_heat_damage_rate: f64 = 2.0 in 0..=10000,
        /// How far a unit can see.
        max_sight_range_meters: f64 = 50.0 in 0..=1000,
        /// The most energy that one shot can take.
        project_max_energy: f64 = 20.0 in 2..=1000000,
        /// The damage that a shot deals per unit of its energy.
        project_damage_factor: f64 = 2.0 in 0..=1000,
        /// How fast a shot flies.
        projectile_speed_meters_per_second: f64 = 15.0 in 1..=1000,
        /// How far a shot flies.
        projectile_range_meters: f64 = 30.0 in 0.5..=1000,
        /// The least time between two shots.
        project_cooldown_seconds: f64 = 0.25 in 0..=600,
        /// The `projectHeat` at which the weapon overheats.
        project_overheat_threshold: f64 = 40.0 in 0..=1000000,
        /// The `projectHeat` lost per second.
        project_cooling_rate: f64 = 10.0 in 0..=10000,
        /// The speed into a wall or a ledge from which a unit is stunned.
        wall_stun_speed_meters_per_second: f64 = 3.0 in 0.1..=1000,
        /// The damage that a shield absorbs per unit of its energy.
        defend_factor: f64 = 1.5 in 0..=1000,
        /// How far a siphon reaches, centre to centre.
        siphon_range_meters: f64 = 2.0 in 0..=1000,
        /// The energy gained per second while recovering.
        recover_rate: f64 = 2.0 in 0..=10000,
        /// How near a corpse must be to begin a hack, centre to centre.
        hack_range_meters: f64 = 2.0 in 0..=1000,
        /// How many drones a unit can have at once.
        max_drones: u32 = 2 in 0..=16,
    }
}

tunables! {
    /// How towing works.
    TowParams,
    /// The `towParams` to change; the others stay as they are.
    TowParamsPatch {
        /// How near a body must be to begin a tow, centre to centre.
        attach_range_meters: f64 = 2.0 in 0..=50,
        /// The length that the rope is wound in to.
        rope_length_meters: f64 = 1.5 in 0.5..=50,
        /// What top speed is multiplied by while towing.
        speed_factor: f64 = 0.6 in 0..=1,
        /// The energy that a tow uses.
        energy_cost_per_second: f64 = 0.2 in 0..=1000,
        /// The mass of the heaviest body that can be towed.
        max_mass_kg: f64 = 200.0 in 0..=100000,
    }
}

/// Patches by name, and the name that a unit has among them.
type Choice<'a> = (&'a BTreeMap<Arc<str>, AgentStatsPatch>, Option<&'a str>);

impl AgentStatsPatch {
    /// What a unit's team changes, and then its class, if either changes anything.
    pub fn of_unit(team: Choice<'_>, class: Choice<'_>) -> Option<Self> {
        let patches = [team, class].into_iter().filter_map(|(all, name)| all.get(name?));
        patches.copied().reduce(|first, later| first.then(&later))
    }
}
