//! What a script can change of the camera.

use glam::DVec3;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Camera, point};
use crate::{CameraKind, look::file::CameraEntry};

/// The keys of a look's `camera`, and three more that take what `GET /feel` reports.
#[derive(Debug, Deserialize, ToSchema)]
pub(crate) struct CameraCall {
    #[serde(flatten)]
    spec: CameraEntry,
    /// In radians: 0 looks along -Z, and a quarter turn along -X.
    #[schema(minimum = -1000000, maximum = 1000000)]
    yaw: Option<f64>,
    /// In radians, upward.
    #[schema(minimum = -1.56, maximum = 1.56)]
    pitch: Option<f64>,
    /// The point that a fixed camera looks at.
    #[schema(min_items = 3, max_items = 3)]
    target: Option<Vec<f64>>,
}

impl CameraCall {
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        [&self.spec.position, &self.spec.look_at, &self.target].into_iter().filter_map(point)
    }
}

impl Camera {
    /// Makes the settings those of the look, with the call's over them.
    pub fn set(&mut self, call: CameraCall) -> Result<(), &'static str> {
        let CameraCall { spec, yaw, pitch, target } = call;
        let (own, look_at) = (&self.look.file.camera, target.or(spec.look_at));
        let is_fixed = spec.kind == CameraKind::Fixed;
        let eye = self.view.map(|view| (view.eye - view.shake).to_array().to_vec());
        let pitch_degrees = pitch.map(f64::to_degrees).or(spec.pitch_degrees);
        let is_turned = yaw.is_some() || pitch_degrees.is_some();
        let refusal = match spec.kind {
            _ if spec.kind == CameraKind::Scene || spec.entity.is_some() => {
                Some("only the look can mount the camera on a prop; `follow` the prop instead")
            }
            _ if !is_fixed && (look_at.is_some() || spec.position.is_some()) => {
                Some("only a fixed camera has a `position` and a `target`; remove them")
            }
            _ if is_fixed && is_turned && (look_at.is_some() || yaw.is_none()) => {
                Some("aim a fixed camera with `target`, or with `yaw` and `pitch`")
            }
            _ if is_fixed && spec.position.is_none() && eye.is_none() => {
                Some("the camera is nowhere yet; give it a `position`")
            }
            _ => None,
        };
        refusal.map_or(Ok(()), Err)?;
        // A pitch that the look gives its arm would tilt any other kind into the floor.
        let inherited_pitch = own.pitch_degrees.filter(|_| {
            own.kind == spec.kind || own.has_arm() && CameraEntry::of(spec.kind).has_arm()
        });
        self.spec = CameraEntry {
            kind: spec.kind,
            fov_y: spec.fov_y.or(own.fov_y),
            near: spec.near.or(own.near),
            distance: spec.distance.or(own.distance),
            height: spec.height.or(own.height),
            pitch_degrees: pitch_degrees.or(inherited_pitch),
            collide: spec.collide.or(own.collide),
            probe_radius: spec.probe_radius.or(own.probe_radius),
            turn_seconds: spec.turn_seconds.or(own.turn_seconds),
            recover_seconds: spec.recover_seconds.or(own.recover_seconds),
            orbit_degrees_per_second: spec
                .orbit_degrees_per_second
                .or(own.orbit_degrees_per_second),
            position: spec.position.or(eye),
            look_at,
            entity: None,
        };
        self.heading_degrees = yaw.map(|yaw| -90.0 - yaw.to_degrees());
        self.arm.refit(&self.spec);
        Ok(())
    }

    /// Goes back to the look's own settings, and to the spectated unit.
    pub fn reset(&mut self) {
        self.spec = self.look.file.camera.clone();
        (self.heading_degrees, self.followed, self.director) = (None, None, None);
        self.arm.refit(&self.spec);
    }
}

impl CameraEntry {
    fn of(kind: CameraKind) -> Self {
        Self { kind, ..Self::default() }
    }
}
