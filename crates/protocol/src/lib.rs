//! The wire types of tickpit: commands, frames, results and errors, and how to read them.
//!
//! Every name here is a contract with outside programs. Add fields; never rename or remove one.
//! The only rules of the game here are those that players need too: the fixed numbers, what a tile
//! stops, whose side a unit is on, and which stats it has.

mod account;
mod action;
mod api;
mod debug;
pub mod encode;
mod error;
mod event;
mod frame;
pub mod input;
mod league;
mod numbers;
mod observation;
mod point;
mod result;
mod scenario;
mod stats;
mod stream;
mod table;
mod tile;
mod time;
mod world;

pub use account::*;
pub use action::*;
pub use api::*;
pub use debug::*;
pub use error::*;
pub use event::*;
pub use frame::*;
pub use league::*;
pub use numbers::*;
pub use observation::*;
pub use point::*;
pub use result::*;
pub use scenario::*;
pub use stats::*;
pub use stream::*;
pub use table::Table;
pub use tile::*;
pub use time::*;
pub use world::*;

/// Declares a field-less enum together with each variant's name on the wire.
macro_rules! wire_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $wire:tt,)+ }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $wire)] $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name on the wire.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $wire,)+
                }
            }
        }

        impl $crate::encode::Encode for $name {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant => out.extend_from_slice(concat!('"', $wire, '"').as_bytes()),)+
                }
            }
        }

        impl $crate::encode::Patch for $name {}

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let known = Self::ALL.iter().copied();
                known.clone().find(|value| value.name() == text).ok_or_else(|| {
                    tickpit_text::unknown("value", text, known.map(Self::name))
                })
            }
        }
    };
}
pub(crate) use wire_enum;
