//! The sounds, synthesised.

mod combat;
mod cues;
mod loops;
mod machinery;
mod synth;
#[cfg(test)]
mod tests;

use synth::Sound;

pub fn all() -> Vec<(&'static str, Sound)> {
    vec![
        ("shot", combat::shot()),
        ("impact", combat::impact()),
        ("hit", combat::hit()),
        ("shield-hit", combat::shield_hit()),
        ("shield-up", combat::shield_up()),
        ("down", combat::down()),
        ("siphon", combat::siphon()),
        ("drone-lost", combat::drone_lost()),
        ("step", machinery::step()),
        ("land", machinery::land()),
        ("wall", machinery::wall()),
        ("kick", machinery::kick()),
        ("overheat", machinery::overheat()),
        ("respawn", cues::respawn()),
        ("score", cues::score()),
        ("checkpoint", cues::checkpoint()),
        ("signal", cues::signal()),
        ("start", cues::start()),
        ("end", cues::end()),
        ("tow", loops::tow()),
        ("hack", loops::hack()),
        ("stun", loops::stun()),
        ("drone", loops::drone()),
        ("ambience", loops::ambience()),
    ]
}
