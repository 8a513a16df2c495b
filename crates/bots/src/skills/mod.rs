//! What several kinds of bot know how to do.

mod ball;
mod fighting;
mod flags;
mod gunnery;
mod hauling;
mod heat;
mod navigation;
mod patrol;
mod resting;
mod ring;

pub(crate) use ball::BallWatch;
pub(crate) use fighting::{Fighter, siphon_if_ready};
pub(crate) use flags::{FlagWatch, own_base};
pub(crate) use gunnery::passes_bodies;
pub(crate) use hauling::{Hauler, spot_beyond};
pub(crate) use heat::{HeatGauge, cruising_speed};
pub(crate) use navigation::Navigator;
pub(crate) use patrol::Patrol;
pub(crate) use resting::Rest;
pub(crate) use ring::{flee_ring, stays_in_ring};
