//! The numbers that an arena may tune, each with its default and its allowed range.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Declares a table of numbers and its twin in which every field is optional.
macro_rules! tunables {
    ($(#[$meta:meta])* $table:ident, $(#[$patch_meta:meta])* $patch:ident {
        $($field:ident: $kind:tt = $default:literal in $min:tt ..= $max:tt,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $table {
            $(pub $field: $kind,)+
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

        impl $table {
            #[must_use]
            pub fn patched(&self, patch: &$patch) -> Self {
                Self { $($field: patch.$field.unwrap_or(self.$field),)+ }
            }
        }
    };
}

tunables! {
    /// What every unit in the arena can do. A heat threshold of 0 is off.
    AgentStats,
    /// The `agentStats` to change; the others stay as they are.
    AgentStatsPatch {
        body_radius_meters: f64 = 0.4 in 0.1..=2,
        mass_kg: f64 = 80.0 in 1..=10000,
        max_energy: f64 = 100.0 in 1..=1000000,
        max_speed_meters_per_second: f64 = 5.0 in 0..=60,
        max_acceleration: f64 = 10.0 in 0.1..=10000,
        drag: f64 = 0.2 in 0..=20,
        motor_energy_cost: f64 = 1.0 in 0..=1000,
        motor_heat_factor: f64 = 10.0 in 0..=10000,
        motor_cooling_rate: f64 = 4.0 in 0..=10000,
        motor_safe_heat: f64 = 30.0 in 0..=1000000,
        motor_critical_heat: f64 = 60.0 in 0..=1000000,
        motor_heat_damage_rate: f64 = 2.0 in 0..=10000,
        max_aim_degrees_per_second: f64 = 360.0 in 1..=100000,
        aim_energy_cost: f64 = 0.0 in 0..=1000,
        aim_heat_factor: f64 = 10.0 in 0..=10000,
        aim_cooling_rate: f64 = 4.0 in 0..=10000,
        aim_safe_heat: f64 = 30.0 in 0..=1000000,
        aim_critical_heat: f64 = 60.0 in 0..=1000000,
        aim_heat_damage_rate: f64 = 2.0 in 0..=10000,
        max_sight_range_meters: f64 = 50.0 in 0..=1000,
        project_max_energy: f64 = 20.0 in 2..=1000000,
        project_damage_factor: f64 = 2.0 in 0..=1000,
        projectile_speed_meters_per_second: f64 = 15.0 in 1..=1000,
        projectile_range_meters: f64 = 30.0 in 0.5..=1000,
        project_cooldown_seconds: f64 = 0.25 in 0..=600,
        project_overheat_threshold: f64 = 40.0 in 0..=1000000,
        project_cooling_rate: f64 = 10.0 in 0..=10000,
        wall_stun_speed_meters_per_second: f64 = 3.0 in 0.1..=1000,
        defend_factor: f64 = 1.5 in 0..=1000,
        siphon_range_meters: f64 = 2.0 in 0..=1000,
        recover_rate: f64 = 2.0 in 0..=10000,
        hack_range_meters: f64 = 2.0 in 0..=1000,
        max_drones: u32 = 2 in 0..=16,
    }
}

tunables! {
    /// How towing works.
    TowParams,
    /// The `towParams` to change; the others stay as they are.
    TowParamsPatch {
        attach_range_meters: f64 = 2.0 in 0..=50,
        rope_length_meters: f64 = 1.5 in 0.5..=50,
        speed_factor: f64 = 0.6 in 0..=1,
        energy_cost_per_second: f64 = 0.2 in 0..=1000,
        max_mass_kg: f64 = 200.0 in 0..=100000,
    }
}
