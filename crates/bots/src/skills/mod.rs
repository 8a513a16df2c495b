//! What several kinds of bot know how to do.

mod fighting;
mod flags;
mod gunnery;
mod hauling;
mod heat;
mod navigation;
mod patrol;
mod resting;
mod ring;

pub(crate) use fighting::Fighter;
pub(crate) use flags::{FlagWatch, own_base};
pub(crate) use hauling::Hauler;
pub(crate) use heat::{HeatGauge, cruising_speed};
pub(crate) use navigation::Navigator;
pub(crate) use patrol::Patrol;
pub(crate) use resting::Rest;
pub(crate) use ring::{flee_ring, stays_in_ring};
