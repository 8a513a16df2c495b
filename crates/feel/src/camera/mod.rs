//! The camera rigs, and measurements of their view from real geometric queries.

mod arm;
mod settings;
mod shake;

use std::sync::Arc;

use arm::Arm;
use glam::{DVec3, Vec3Swizzles};
pub(crate) use settings::CameraCall;
use shake::Shake;
use tickpit_animator::{Placement, round4, rounded, smoothing_factor};
use tickpit_geometry::{direction, turn_between};

use crate::{
    CameraArmView, CameraKind, FeelCamera, Look, StageCamera,
    look::file::{CameraEntry, ShakeCall},
    mixer::Listener,
    solids::{Body, Columns, REACH_METERS, Solids},
    stage::EntityKey,
    tick_state::y_up,
};

/// The widest aspect ratio that the viewer draws.
const WIDEST_ASPECT: f64 = 2.4;

/// The time that the pivot takes to follow the unit up or down a step.
const CLIMB_SECONDS: f64 = 0.3;

/// The entity that a rig follows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Subject {
    pub feet: DVec3,
    pub chest: DVec3,
    pub torso_degrees: f64,
}

pub(crate) struct Camera {
    look: Arc<Look>,
    /// The look's settings, or those that a script has made.
    spec: CameraEntry,
    /// The heading that a script has chosen, as the arena measures it.
    heading_degrees: Option<f64>,
    /// What a script has it follow, in place of the spectated unit.
    pub followed: Option<EntityKey>,
    /// The entity whose script last changed any of these.
    pub director: Option<EntityKey>,
    /// The subject as last seen, with its height and heading smoothed.
    trail: Option<Subject>,
    arm: Arm,
    shake: Shake,
    /// None until a rig that follows has had something to follow.
    view: Option<View>,
}

#[derive(Debug, Clone, Copy)]
struct View {
    eye: DVec3,
    forward: DVec3,
    look_at: Option<DVec3>,
    shake: DVec3,
}

fn point(numbers: &Option<Vec<f64>>) -> Option<DVec3> {
    numbers.as_deref()?.first_chunk().copied().map(DVec3::from_array)
}

fn pitched(level: DVec3, degrees: f64) -> DVec3 {
    let tilt = direction(degrees);
    level * tilt.x + DVec3::Y * tilt.y
}

impl CameraEntry {
    fn fov_y(&self) -> f64 {
        self.fov_y.unwrap_or(60.0)
    }

    fn near(&self) -> f64 {
        self.near.unwrap_or(0.1)
    }

    /// The distance from the eye to a corner of the near plane.
    fn near_radius(&self) -> f64 {
        let half_height = libm::tan(self.fov_y().to_radians() / 2.0);
        self.near() * DVec3::new(half_height * WIDEST_ASPECT, half_height, 1.0).length()
    }

    fn has_arm(&self) -> bool {
        matches!(self.kind, CameraKind::ThirdPerson | CameraKind::Orbit)
    }
}

impl Camera {
    pub fn new(look: Arc<Look>) -> Self {
        let spec = look.file.camera.clone();
        Self {
            look,
            arm: Arm::new(&spec),
            spec,
            heading_degrees: None,
            followed: None,
            director: None,
            trail: None,
            shake: Shake::default(),
            view: None,
        }
    }

    /// The id of the prop that a scene camera rides on.
    pub fn mount(&self) -> Option<&str> {
        self.spec.entity.as_deref().filter(|_| self.spec.kind == CameraKind::Scene)
    }

    pub fn arm(&self) -> Option<CameraArmView> {
        self.spec.has_arm().then(|| self.arm.report())
    }

    pub fn shake(&mut self, call: &ShakeCall, share: f64) {
        self.shake.begin(call.meters * share, call.seconds);
    }

    /// `mount` is the prop that a scene camera rides on.
    pub fn advance<'a>(
        &mut self,
        seconds: f64,
        subject: Option<Subject>,
        mount: Option<Placement>,
        columns: &Columns,
        props: impl Iterator<Item = Body<'a>>,
    ) {
        if let Some(subject) = subject {
            self.follow(subject, seconds);
        }
        let (spec, mut near_props) = (&self.spec, Vec::new());
        let pitch = spec.pitch_degrees.unwrap_or(if spec.has_arm() { -18.0 } else { 0.0 });
        let placed = match spec.kind {
            CameraKind::Scene => {
                mount.map(|it| (it.position, pitched(it.rotation * DVec3::Z, pitch), None))
            }
            CameraKind::Fixed => point(&spec.position).map(|eye| {
                if let Some(degrees) = self.heading_degrees {
                    return (eye, pitched(y_up(direction(degrees), 0.0), pitch), None);
                }
                let target = point(&spec.look_at).or(self.trail.map(|trail| trail.chest));
                (
                    eye,
                    target.map_or(DVec3::NEG_Z, |it| (it - eye).normalize_or(DVec3::NEG_Z)),
                    target,
                )
            }),
            CameraKind::ThirdPerson | CameraKind::Orbit | CameraKind::FirstPerson => {
                self.trail.map(|trail| {
                    let forward = pitched(y_up(direction(trail.torso_degrees), 0.0), pitch);
                    let pivot =
                        trail.feet + DVec3::Y * spec.height.unwrap_or(self.look.unit_height());
                    let length = if spec.has_arm() {
                        near_props.extend(props.filter(|it| self.arm.can_meet(it.distance(pivot))));
                        let solids = Solids { columns, bodies: &near_props };
                        self.arm.reach(pivot, -forward, seconds, solids)
                    } else {
                        0.0
                    };
                    (pivot - forward * length, forward, None)
                })
            }
        };
        let wanted = self.shake.advance(seconds);
        self.view = placed.map(|(eye, forward, look_at)| {
            let stop = (wanted != DVec3::ZERO && spec.collide != Some(false)).then(|| {
                Solids { columns, bodies: &near_props }.sweep(
                    eye,
                    eye + wanted,
                    spec.near_radius().min(arm::WIDEST_PROBE),
                )
            });
            let shake = stop.flatten().map_or(wanted, |(clear, _)| wanted.clamp_length_max(clear));
            View { eye: eye + shake, forward, look_at, shake }
        });
    }

    fn follow(&mut self, subject: Subject, seconds: f64) {
        let (spec, trail) = (&self.spec, self.trail.get_or_insert(subject));
        // An orbit only starts from a chosen heading.
        let chosen = self.heading_degrees.take_if(|_| spec.kind == CameraKind::Orbit);
        let chosen = chosen.or(self.heading_degrees);
        trail.torso_degrees = chosen.unwrap_or(trail.torso_degrees);
        let turn = turn_between(trail.torso_degrees, chosen.unwrap_or(subject.torso_degrees));
        trail.torso_degrees += match spec.kind {
            CameraKind::Orbit => spec.orbit_degrees_per_second.unwrap_or(20.0) * seconds,
            CameraKind::FirstPerson => {
                turn * smoothing_factor(seconds, spec.turn_seconds.unwrap_or(0.0))
            }
            _ => turn * smoothing_factor(seconds, spec.turn_seconds.unwrap_or(0.8)),
        };
        // The camera watches a unit fall into a gap, and does not follow it in.
        let floor = subject.feet.y.max(0.0);
        let height =
            trail.feet.y + (floor - trail.feet.y) * smoothing_factor(seconds, CLIMB_SECONDS);
        (trail.feet, trail.chest) = (subject.feet.with_y(height.max(floor - 0.5)), subject.chest);
    }

    pub fn listener(&self) -> Listener {
        self.view.map_or_else(Listener::default, |view| Listener {
            position: view.eye,
            right: view.forward.cross(DVec3::Y).normalize_or(DVec3::X),
        })
    }

    pub fn for_the_viewer(&self) -> Option<StageCamera> {
        let spec = &self.spec;
        self.view.map(|view| StageCamera {
            position: rounded(view.eye),
            forward: rounded(view.forward),
            fov_y: spec.fov_y(),
            near: spec.near(),
            fade: match spec.kind {
                _ if self.followed.is_some() => 0.0,
                CameraKind::FirstPerson => 1.0,
                _ if spec.has_arm() => round4(self.arm.fade()),
                _ => 0.0,
            },
        })
    }

    /// `subject` is the spectated unit, and `solids` has every body but its own. `followed` is the
    /// id of what the rig follows.
    pub fn report(
        &self,
        followed: Option<&str>,
        subject: Option<Subject>,
        solids: Solids<'_>,
    ) -> Option<FeelCamera> {
        let (spec, View { eye, forward, look_at, shake }) = (&self.spec, self.view?);
        let nearest = solids.nearest(eye);
        let near_hit = nearest.filter(|(distance, _)| *distance < spec.near_radius());
        let occluder = subject.map(|subject| solids.sweep(eye, subject.chest, 0.0));
        let is_scene = spec.kind == CameraKind::Scene;
        let is_aimed = spec.kind == CameraKind::Fixed
            && (spec.look_at.is_some() || self.heading_degrees.is_some());
        Some(FeelCamera {
            kind: spec.kind,
            source: if is_scene { "entity" } else { "rig" }.into(),
            entity: spec.entity.clone().filter(|_| is_scene),
            position: rounded(eye),
            forward: rounded(forward),
            yaw: round4(libm::atan2(-forward.x + 0.0, -forward.z + 0.0)),
            fov_y: spec.fov_y(),
            near: spec.near(),
            near_radius: round4(spec.near_radius()),
            near_clear: near_hit.is_none(),
            near_hit: near_hit.map(|(_, solid)| solid.name()),
            clearance: round4(nearest.map_or(REACH_METERS, |(distance, _)| distance)),
            pitch: Some(round4(libm::atan2(forward.y, forward.xz().length()))),
            look_at: look_at.map(rounded),
            target: None,
            follow: followed.filter(|_| !is_scene && !is_aimed).map(String::from),
            to_player: subject.map(|subject| round4(eye.distance(subject.chest))),
            player_visible: occluder.map(|occluder| occluder.is_none()),
            occluder: occluder.flatten().map(|(_, solid)| solid.name()),
            arm: self.arm(),
            shake: self.shake.is_running().then(|| round4(shake.length())),
        })
    }
}
