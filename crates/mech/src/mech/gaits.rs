//! The clips that travel in place: one cycle each, from the moment that the left foot touches down.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use super::posture::{Posture, STANDING, ramp, wave};
use super::skeleton::ANKLE_HEIGHT;
use crate::rig::Clip;

pub struct Gait {
    pub name: &'static str,
    /// The speed at which a planted foot slides back, in metres per second.
    pub speed: f64,
    pub cycle_ticks: u32,
    pub stance_ticks: u32,
    /// The middle of a foot's slide, ahead of the hips.
    lead: f64,
    lift: f64,
    hip_height: f64,
    /// How far the hips rise in the middle of a stance. A run sinks there instead.
    bob: f64,
    sway: f64,
    lean: f64,
    /// The free arm's pitch: its middle, and its swing to either side.
    arm: [f64; 2],
    /// The free forearm's pitch.
    forearm: f64,
    fins: f64,
}

pub const ALL: [Gait; 3] = [
    Gait {
        name: "walk",
        speed: 1.5,
        cycle_ticks: 42,
        stance_ticks: 22,
        lead: 0.0,
        lift: 0.11,
        hip_height: 0.695,
        bob: 0.012,
        sway: 0.018,
        lean: 5.0,
        arm: [10.0, 14.0],
        forearm: 14.0,
        fins: 10.0,
    },
    Gait {
        name: "run",
        speed: 4.5,
        cycle_ticks: 36,
        stance_ticks: 7,
        lead: 0.0,
        lift: 0.17,
        hip_height: 0.665,
        bob: -0.018,
        sway: 0.008,
        lean: 12.0,
        arm: [12.0, 26.0],
        forearm: 6.0,
        fins: 38.0,
    },
    Gait {
        name: "tow",
        speed: 2.2,
        cycle_ticks: 34,
        stance_ticks: 16,
        lead: -0.05,
        lift: 0.09,
        hip_height: 0.63,
        bob: 0.012,
        sway: 0.022,
        lean: 21.0,
        arm: [32.0, 5.0],
        forearm: 105.0,
        fins: 50.0,
    },
];

impl Gait {
    pub fn clip(&self) -> Clip {
        Clip::sampled(self.name, 60, self.cycle_ticks, |phase| self.posture(phase.fract()).pose())
    }

    fn duty(&self) -> f64 {
        f64::from(self.stance_ticks) / f64::from(self.cycle_ticks)
    }

    fn posture(&self, phase: f64) -> Posture {
        let (left, right) = (self.foot(phase, 1.0), self.foot((phase + 0.5).fract(), -1.0));
        let since_mid_stance = phase - self.duty() / 2.0;
        // 1 with the weight on the left foot, and -1 on the right.
        let weight = wave(since_mid_stance + 0.25);
        // 1 with the left foot ahead.
        let stride = -wave(since_mid_stance);
        let bounce = |lag: f64| wave(2.0 * since_mid_stance + 0.25 - lag);
        let nod = 1.5 * bounce(0.15);
        Posture {
            hips: dvec3(self.sway * weight, self.hip_height + self.bob * bounce(0.0), 0.0),
            pelvis: dvec3(0.0, -4.0 * stride, 2.0 * weight),
            chest: dvec3(self.lean + nod, 5.0 * stride, -3.0 * weight),
            head: dvec3(-0.8 * self.lean - nod, -stride, weight),
            antenna: dvec3(-self.lean + 7.0 * bounce(0.35), 0.0, 4.0 * stride),
            fins: self.fins + 4.0 * bounce(0.3),
            arms: [
                dvec3(self.arm[0] + self.arm[1] * stride, 0.0, 7.0),
                dvec3(-0.5 * self.lean - 4.0 * stride, 0.0, 0.0),
            ],
            forearms: [self.forearm + 0.8 * self.arm[1] * stride, 0.0],
            feet: [left.0, right.0],
            soles: [left.1, right.1],
            ..STANDING
        }
    }

    /// A foot's place and angles, `phase` of a cycle after it touched down.
    fn foot(&self, phase: f64, side: f64) -> (DVec3, DVec3) {
        let duty = self.duty();
        let cycle_meters = self.speed * f64::from(self.cycle_ticks) / 60.0;
        let swing = ((phase - duty) / (1.0 - duty)).max(0.0);
        // Over the ground the foot eases from one footprint to the next, so it leaves and lands
        // without a skid.
        let ahead = self.lead + cycle_meters * (duty / 2.0 - phase + ramp(swing, 0.0, 1.0));
        // Steep at the ends, which keeps the lift-off and the footfall distinct from the stance.
        let arch = libm::sin(PI * swing);
        let height = self.lift * arch * arch * 1.3 / (arch + 0.3);
        let toes_down = height * (90.0 + 170.0 * libm::cos(PI * swing));
        (dvec3(side * 0.185, ANKLE_HEIGHT + height, ahead), dvec3(toes_down, side * 4.0, 0.0))
    }
}
