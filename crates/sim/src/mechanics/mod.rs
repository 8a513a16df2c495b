//! What happens tick by tick, whatever the players ask: one file for each mechanic.

mod damage;
mod drones;
mod elimination;
mod energy;
mod heat;
mod height;
mod impacts;
mod kicks;
mod motion;
mod motor;
mod respawn;
mod ring;
mod route;
mod shots;
mod stun;
mod tethers;
mod torso;
mod upkeep;

pub(crate) use damage::{DamageKind, PendingDamage, Shield};
pub(crate) use drones::{DRONE_RADIUS_METERS, Drone};
pub(crate) use energy::Energy;
pub(crate) use heat::{Heat, HeatSettings};
pub(crate) use impacts::Contact;
pub(crate) use kicks::KickState;
pub(crate) use motor::{Course, Drive, Motor};
pub(crate) use route::Route;
pub(crate) use shots::{Shot, Weapon};
pub(crate) use stun::{Stun, StunEffect};
pub(crate) use tethers::Tow;
pub(crate) use torso::Torso;
