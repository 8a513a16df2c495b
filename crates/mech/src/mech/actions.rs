//! The clips that stay on the spot. Each is a posture for every time from 0 to 1.

use glam::{DVec3, dvec3};

use super::posture::{Posture, STANDING, pulse, ramp, wave};
use super::skeleton::ANKLE_HEIGHT;
use crate::rig::Clip;

pub fn clips() -> Vec<Clip> {
    let looped = |name, steps, at: fn(f64) -> Posture| {
        Clip::sampled(name, 30, steps, |time| at(time.fract()).pose())
    };
    let once = |name, ticks, at: fn(f64) -> Posture| {
        Clip::sampled(name, 60, ticks, |time| at(time).pose())
    };
    vec![
        looped("idle", 96, idle),
        looped("stunned", 42, stunned),
        looped("hack", 36, hack),
        looped("fall", 24, fall),
        once("fire", 15, fire),
        once("hit", 18, hit),
        once("land", 21, land),
        once("down", 54, down),
    ]
}

fn idle(time: f64) -> Posture {
    let breath = (1.0 - wave(2.0 * time + 0.25)) / 2.0;
    let glance = pulse(time, 0.1, 0.3, 0.55) - pulse(time, 0.5, 0.75, 0.98);
    let mut now = STANDING;
    now.hips += dvec3(0.01 * wave(time), -0.014 * breath, 0.0);
    now.chest += dvec3(1.5 * breath, 0.0, 0.8 * wave(time));
    now.head.y = 20.0 * glance;
    now.antenna.x = 2.5 * wave(2.0 * time);
    now.fins += 9.0 * breath;
    now.arms[0].x += 3.0 * breath;
    now.forearms[0] += 3.0 * breath;
    now.claw = 25.0 * glance;
    now
}

fn stunned(time: f64) -> Posture {
    let (across, along) = (wave(time), wave(time + 0.25));
    let twitch = wave(7.0 * time) * (pulse(time, 0.05, 0.2, 0.4) + pulse(time, 0.55, 0.7, 0.85));
    Posture {
        hips: dvec3(0.03 * across, 0.61 + 0.008 * twitch, -0.02 + 0.015 * along),
        pelvis: dvec3(3.0, 0.0, -3.0 * across),
        chest: dvec3(18.0 + 4.0 * along, 3.0 * twitch, -7.0 * across),
        head: dvec3(14.0, 14.0 * across + 7.0 * twitch, 8.0 * along),
        antenna: dvec3(20.0, 0.0, 12.0 * twitch),
        fins: 22.0 + 12.0 * twitch,
        arms: [dvec3(-16.0, 0.0, 9.0 + 4.0 * across), dvec3(-16.0, 0.0, -9.0 + 4.0 * across)],
        forearms: [62.0 + 5.0 * twitch, 42.0 - 3.0 * along],
        ..STANDING
    }
}

fn hack(time: f64) -> Posture {
    Posture {
        hips: dvec3(0.0, 0.56 + 0.005 * wave(time), -0.02),
        pelvis: dvec3(0.0, -6.0, 0.0),
        chest: dvec3(9.0, -10.0, 0.0),
        head: dvec3(-4.0, 15.0 + 3.0 * wave(time), 0.0),
        antenna: dvec3(0.0, 0.0, 7.0 * wave(3.0 * time)),
        fins: 42.0 + 8.0 * wave(2.0 * time),
        arms: [dvec3(-68.0 + 2.0 * wave(2.0 * time), 8.0, 0.0), dvec3(12.0, 8.0, -6.0)],
        forearms: [-2.0, 20.0],
        claw: 55.0 * wave(time),
        feet: [dvec3(0.22, ANKLE_HEIGHT, 0.12), dvec3(-0.22, ANKLE_HEIGHT, -0.1)],
        ..STANDING
    }
}

fn fall(time: f64) -> Posture {
    let (flail, late) = (wave(time), wave(time - 0.2));
    Posture {
        hips: dvec3(0.0, 0.75, 0.0),
        chest: dvec3(-6.0, 0.0, 2.0 * flail),
        head: dvec3(16.0, 0.0, 0.0),
        antenna: dvec3(8.0 * wave(2.0 * time), 0.0, 0.0),
        fins: 62.0 + 6.0 * wave(3.0 * time),
        arms: [dvec3(0.0, 0.0, 34.0 + 6.0 * late), dvec3(0.0, 0.0, -24.0 + 5.0 * late)],
        forearms: [20.0 + 8.0 * flail, 6.0],
        feet: [
            dvec3(0.24, 0.25 + 0.03 * late, 0.1 + 0.07 * flail),
            dvec3(-0.24, 0.235 - 0.03 * late, -0.08 - 0.07 * flail),
        ],
        soles: [dvec3(18.0 - 6.0 * flail, 9.0, 0.0), dvec3(26.0 + 6.0 * flail, -9.0, 0.0)],
        ..STANDING
    }
}

fn fire(time: f64) -> Posture {
    let kick = pulse(time, 0.0, 0.27, 1.0);
    let mut now = STANDING;
    now.recoil = 0.085 * pulse(time, 0.0, 0.14, 0.9);
    now.chest += dvec3(-4.0, -6.0, 0.0) * kick;
    now.head += dvec3(3.0, 5.0, 0.0) * kick;
    now.arms[1] += dvec3(17.0, 5.0, 0.0) * kick;
    now.forearms[1] -= 5.0 * kick;
    now.antenna.x = 14.0 * wave(time) * kick;
    now.fins += 20.0 * pulse(time, 0.0, 0.45, 1.0);
    now
}

fn hit(time: f64) -> Posture {
    let jolt = pulse(time, 0.0, 0.25, 0.8) - 0.2 * pulse(time, 0.5, 0.75, 1.0);
    let whip = pulse(time, 0.05, 0.4, 1.0);
    let mut now = STANDING;
    now.chest += dvec3(-13.0, 7.0, 5.0) * jolt;
    now.head += dvec3(-10.0, -10.0, 0.0) * whip;
    now.arms[0] += dvec3(-10.0, 0.0, 16.0) * whip;
    now.arms[1].z -= 11.0 * whip;
    now.forearms = [now.forearms[0] - 24.0 * whip, -10.0 * whip];
    now.antenna.x = 22.0 * wave(time) * whip;
    now.fins += 26.0 * whip;
    now
}

fn land(time: f64) -> Posture {
    let (sink, follow) = (pulse(time, 0.0, 0.33, 1.0), pulse(time, 0.0, 0.45, 1.0));
    let mut now = STANDING;
    now.hips.y -= 0.145 * sink;
    now.chest.x += 11.0 * follow;
    now.head.x += 5.0 * follow;
    now.arms[0].z += 12.0 * follow;
    now.arms[1].z -= 9.0 * follow;
    now.forearms = now.forearms.map(|pitch| pitch + 9.0 * follow);
    now.antenna.x = 20.0 * follow;
    now.fins += 34.0 * sink;
    now
}

fn down(time: f64) -> Posture {
    let reel = pulse(time, 0.0, 0.14, 0.45);
    let buckle = ramp(time, 0.12, 0.62) - 0.06 * pulse(time, 0.6, 0.72, 0.88);
    let (slump, droop) = (ramp(time, 0.28, 0.8), ramp(time, 0.5, 1.0));
    let mut now = STANDING;
    now.hips = now.hips.lerp(dvec3(0.02, 0.315, -0.03), buckle);
    now.pelvis = dvec3(6.0, 5.0, -6.0) * buckle;
    now.chest += dvec3(-16.0, 8.0, 0.0) * reel + dvec3(22.0, -9.0, -6.0) * slump;
    now.head += DVec3::X * -14.0 * reel + dvec3(22.0, 18.0, 10.0) * droop;
    now.antenna = dvec3(-30.0, 0.0, -35.0) * droop;
    now.fins += 50.0 * reel + 24.0 * slump;
    now.arms[0] += DVec3::Z * 22.0 * reel + dvec3(-30.0, 0.0, 16.0) * slump;
    now.arms[1] += DVec3::Z * -18.0 * reel + dvec3(0.0, 16.0, -6.0) * slump;
    now.forearms = [now.forearms[0] - 20.0 * reel + 62.0 * slump, -16.0 * reel + 52.0 * slump];
    now.recoil = 0.08 * droop;
    now
}
