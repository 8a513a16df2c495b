//! A skeletal animator over glTF 2.0 rigs, and the measures of its poses. It knows nothing of
//! arenas.
//!
//! A [`Rig`] is what a file holds. A [`Graph`] is a rig with the states declared for it, checked
//! and measured once. An [`Animator`] plays one graph for one entity. Space is glTF's: Y is up, and
//! a rig faces +Z. Trigonometry is `libm`'s, so the same calls give the same poses everywhere.

mod animator;
mod blend;
mod clip;
mod clip_sequence;
mod error;
mod forward;
mod graph;
mod ik;
mod layer;
mod look_at;
mod measure;
mod pose;
mod report;
mod rig;
mod spec;

pub use animator::{AnimationEnd, Animator, Controller, Located};
pub use error::{AnimatorError, RigError};
pub use forward::Forward;
pub use graph::{Graph, WrongFacing};
pub use look_at::smoothing_factor;
pub use pose::{Placement, Pose, Transform};
pub use report::*;
pub use rig::{Rig, normalize_path};
pub use spec::*;
