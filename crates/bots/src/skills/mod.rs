//! What several kinds of bot know how to do.

mod fighting;
mod gunnery;
mod hauling;
mod navigation;
mod patrol;
mod resting;

pub(crate) use fighting::Fighter;
pub(crate) use hauling::Hauler;
pub(crate) use navigation::Navigator;
pub(crate) use patrol::Patrol;
pub(crate) use resting::Rest;
