//! A clip, or a part of one, sampled frame by frame: its seam, its root's travel and its gait.

use glam::DVec3;

use super::BindMetrics;
use crate::{Pose, Rig, pose::degrees_between};

const FRAMES_PER_SECOND: f64 = 60.0;
/// A longer clip is sampled more coarsely.
const MAX_FRAMES: usize = 1800;
/// Clips are also sampled more coarsely if bones × clips × frames would exceed this.
const MAX_SAMPLES: usize = 4_000_000;

/// A seam counts as a jump if it exceeds both limits: an angle, and a multiple of the motion in the
/// neighbouring frames.
const QUIET_SEAM_DEGREES: f64 = 5.0;
const SEAM_TO_STEP: f64 = 3.0;

// These are fractions of the rig's size.
const QUIET_SEAM_SHIFT: f64 = 0.05;
const LEAST_TRAVEL: f64 = 0.02;
const LEAST_LIFT: f64 = 0.01;
const LEAST_SLIDE: f64 = 0.03;
const HIGHEST_FOOTFALL: f64 = 0.25;
/// How far above its bind height a planted foot may be. Any higher, it is pedalling in the air.
const MOST_HOVER: f64 = 0.04;

/// A foot is planted while it is in this lowest fraction of its range of heights.
const PLANTED: f64 = 0.1;

/// A step that is too small to count as a turn at all.
const STILL_DEGREES: f64 = 0.01;

pub(crate) struct SampledClip {
    frame_seconds: f64,
    /// The poses of the first two frames and the last two.
    pub ends: [Pose; 4],
    /// Where each bone is at each frame, with the root's travel taken out.
    positions: Vec<Vec<DVec3>>,
    pub root: RootPath,
    /// The largest turn of a joint between two frames, and that joint if it turns at all.
    pub max_step_degrees: f64,
    fastest_joint: Option<usize>,
}

/// How far the root has gone along the ground at each frame. Empty for a clip in place.
#[derive(Debug, Clone, Default)]
pub(crate) struct RootPath {
    frame_seconds: f64,
    offsets: Vec<DVec3>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Seam {
    pub degrees: f64,
    pub joint: Option<usize>,
    pub jumps: bool,
}

/// The source of a clip's ground speed, with the velocity in the file's units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Gait {
    Root(DVec3),
    Feet(DVec3),
    None,
}

/// A joint that a clip puts down, slides and lifts.
pub(super) struct Stance {
    pub is_planted: Vec<bool>,
    pub lowest: f64,
    velocity: DVec3,
}

fn level(vector: DVec3) -> DVec3 {
    vector.with_y(0.0)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

impl RootPath {
    pub fn at(&self, seconds: f64) -> DVec3 {
        let Some(last) = self.offsets.len().checked_sub(1) else { return DVec3::ZERO };
        let frame = (seconds / self.frame_seconds).clamp(0.0, last as f64);
        let before = frame as usize;
        self.offsets[before].lerp(self.offsets[last.min(before + 1)], frame.fract())
    }

    pub fn travel(&self) -> f64 {
        self.offsets.last().map_or(0.0, |offset| offset.length())
    }
}

impl Gait {
    pub fn velocity(self) -> DVec3 {
        match self {
            Self::Root(velocity) | Self::Feet(velocity) => velocity,
            Self::None => DVec3::ZERO,
        }
    }
}

impl SampledClip {
    /// `part` is the start and the end of the range to sample, as fractions of the clip.
    pub fn of(rig: &Rig, metrics: &BindMetrics, clip: usize, part: [f64; 2]) -> Self {
        let [from, to] = part.map(|fraction| fraction * rig.clips[clip].seconds);
        let most = MAX_FRAMES.min(MAX_SAMPLES / (rig.bones.len() * rig.clips.len()).max(1));
        let steps = (((to - from) * FRAMES_PER_SECOND).round() as usize).clamp(1, most);
        let frame_seconds = (to - from) / steps as f64;
        let pose_at = |frame: usize| {
            rig.pose_at(clip, if frame == steps { to } else { from + frame as f64 * frame_seconds })
        };
        let (mut positions, mut earlier) = (Vec::new(), pose_at(0));
        let (mut max_step_degrees, mut fastest_joint) = (0.0, None);
        for pose in (0..=steps).map(pose_at) {
            for &joint in &rig.joints {
                let step = degrees_between(earlier.0[joint].rotation, pose.0[joint].rotation);
                if step > STILL_DEGREES.max(max_step_degrees) {
                    (max_step_degrees, fastest_joint) = (step, Some(joint));
                }
            }
            positions.push(pose.positions(rig));
            earlier = pose;
        }
        let offset = |frame: usize, bone: usize| level(positions[frame][bone] - positions[0][bone]);
        let travels = |bone: &usize| offset(steps, *bone).length() > LEAST_TRAVEL * metrics.size;
        let offsets: Vec<_> = (trunk(rig).into_iter().find(travels))
            .map_or_else(Vec::new, |root| (0..=steps).map(|frame| offset(frame, root)).collect());
        for (frame, offset) in positions.iter_mut().zip(&offsets) {
            frame.iter_mut().for_each(|position| *position -= *offset);
        }
        Self {
            frame_seconds,
            ends: [0, 1, steps - 1, steps].map(pose_at),
            positions,
            root: RootPath { frame_seconds, offsets },
            max_step_degrees,
            fastest_joint,
        }
    }

    /// Measures the seam from this clip's last frame to the first frame of `next`.
    pub fn seam_into(&self, next: &Self, rig: &Rig, metrics: &BindMetrics) -> Seam {
        let ([.., before, last], [first, after, ..]) = (&self.ends, &next.ends);
        let mut seam = Seam { degrees: 0.0, joint: self.fastest_joint, jumps: false };
        for &joint in &rig.joints {
            let turn =
                |a: &Pose, b: &Pose| degrees_between(a.0[joint].rotation, b.0[joint].rotation);
            let (degrees, beside) = (turn(last, first), turn(before, last).max(turn(first, after)));
            seam.jumps |= degrees > QUIET_SEAM_DEGREES.max(SEAM_TO_STEP * beside);
            if degrees > STILL_DEGREES.max(seam.degrees) {
                (seam.degrees, seam.joint) = (degrees, Some(joint));
            }
        }
        if !seam.jumps {
            let (ending, starting) = (&self.positions[self.positions.len() - 2..], &next.positions);
            let shifts = |&joint: &usize| {
                let shift = |a: &[DVec3], b: &[DVec3]| a[joint].distance(b[joint]);
                let beside = shift(&ending[0], &ending[1]).max(shift(&starting[0], &starting[1]));
                shift(&ending[1], &starting[0])
                    > (QUIET_SEAM_SHIFT * metrics.size).max(SEAM_TO_STEP * beside)
            };
            if let Some(joint) = rig.joints.iter().copied().find(shifts) {
                seam = Seam { jumps: true, joint: Some(joint), ..seam };
            }
        }
        seam
    }

    pub fn gait(&self, feet: &[usize], metrics: &BindMetrics) -> Gait {
        let seconds = self.frame_seconds * (self.positions.len() - 1) as f64;
        if self.root.travel() > 0.0 {
            return Gait::Root(self.root.at(seconds) / seconds);
        }
        let stances: Vec<_> = feet.iter().filter_map(|&foot| self.stance(foot, metrics)).collect();
        if stances.is_empty() {
            return Gait::None;
        }
        let velocity = stances.iter().map(|stance| stance.velocity).sum::<DVec3>();
        // Planted feet slide against the way that the body goes.
        Gait::Feet(-velocity / stances.len() as f64)
    }

    /// Returns `None` for a joint that does not step.
    pub(super) fn stance(&self, joint: usize, metrics: &BindMetrics) -> Option<Stance> {
        let path: Vec<_> = self.positions.iter().map(|frame| frame[joint]).collect();
        let (lowest, highest) = path
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
        let is_planted: Vec<_> =
            path.iter().map(|at| at.y <= lowest + PLANTED * (highest - lowest)).collect();
        let slides: Vec<_> = (path.windows(2).zip(is_planted.windows(2)))
            .filter(|(_, is_planted)| is_planted == &[true, true])
            .map(|(pair, _)| pair[1] - pair[0])
            .collect();
        if slides.is_empty() {
            return None;
        }
        // The median leaves out the frames in which the foot is only just coming down or going up.
        let usual = |axis: usize| median(slides.iter().map(|slide| slide[axis]).collect());
        let slide = DVec3::new(usual(0), 0.0, usual(2));
        let stroke = slide.length() * slides.len() as f64;
        let comes_back = path[0].distance(path[path.len() - 1]) < stroke;
        let steps = highest - lowest > LEAST_LIFT * metrics.size
            && stroke > LEAST_SLIDE * metrics.size
            && metrics.height_fraction(lowest) < HIGHEST_FOOTFALL
            && lowest - metrics.positions[joint].y < MOST_HOVER * metrics.size;
        (steps && comes_back).then(|| Stance {
            is_planted,
            lowest,
            velocity: slide / self.frame_seconds,
        })
    }
}

/// The bones that carry most of the rig, from the top down to the hips.
fn trunk(rig: &Rig) -> Vec<usize> {
    let mut loads = vec![0; rig.bones.len()];
    let mut limbs = vec![0; rig.bones.len()];
    for (index, bone) in rig.bones.iter().enumerate().rev() {
        loads[index] += 1;
        if let Some(parent) = bone.parent {
            loads[parent] += loads[index];
            limbs[parent] += usize::from(loads[index] > 1);
        }
    }
    let heaviest_under = |parent: Option<usize>| {
        (0..rig.bones.len())
            .filter(|&bone| rig.bones[bone].parent == parent)
            .max_by_key(|&bone| loads[bone])
    };
    let next = |&bone: &usize| {
        // The trunk goes on into a child that carries nearly all the bones, since a root may have a
        // few helper bones beside the hips.
        let is_all = |child: &usize| limbs[bone] < 3 && 4 * loads[*child] >= 3 * (loads[bone] - 1);
        heaviest_under(Some(bone)).filter(|child| is_all(child) && loads[*child] > 1)
    };
    std::iter::successors(heaviest_under(None), next).collect()
}
