//! The mech: a reverse-jointed biped with a turret for a torso.

mod actions;
mod gaits;
mod legs;
mod posture;
mod skeleton;
#[cfg(test)]
mod tests;
mod turret;

use crate::mesh::Mesh;
use crate::rig::Model;

pub fn model() -> Model {
    let mut mesh = Mesh::default();
    legs::build(&mut mesh);
    turret::build(&mut mesh);
    let mut clips = actions::clips();
    clips.extend(gaits::ALL.iter().map(gaits::Gait::clip));
    Model { name: "mech", joints: skeleton::joints(), mesh, clips }
}
