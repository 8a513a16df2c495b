//! The sounds of a heavy body moving and straining.

use super::synth::{HOLLOW, SINE, Sound, WARM, glide, steady, struck, swell};

pub fn step() -> Sound {
    Sound::once(0.2, 0.6)
        .tone(struck(0.0, 1.0, 0.028), glide(170.0, 72.0, 0.014), SINE)
        .noise(struck(0.0, 0.4, 0.014), steady(850.0), 1.0)
        .clang(0.004, 0.09, 520.0, 0.03)
        .noise(swell(0.03, 0.035, 0.03, 0.1), glide(2400.0, 3600.0, 0.08), 4.0)
        .driven(1.3)
}

pub fn land() -> Sound {
    Sound::once(0.55, 0.88)
        .tone(struck(0.0, 1.2, 0.085), glide(140.0, 48.0, 0.03), SINE)
        .noise(struck(0.0, 0.7, 0.045), glide(1100.0, 260.0, 0.04), 0.8)
        .clang(0.012, 0.17, 270.0, 0.08)
        .noise(swell(0.08, 0.06, 0.06, 0.32), glide(4200.0, 2400.0, 0.2), 2.0)
        .driven(1.8)
}

pub fn wall() -> Sound {
    Sound::once(0.5, 0.85)
        .tone(struck(0.0, 1.0, 0.055), glide(160.0, 60.0, 0.02), SINE)
        .clang(0.0, 0.42, 173.0, 0.12)
        .noise(struck(0.0, 0.6, 0.04), glide(1700.0, 480.0, 0.03), 0.9)
        .driven(1.5)
}

pub fn kick() -> Sound {
    Sound::once(0.3, 0.8)
        .tone(struck(0.0, 1.0, 0.045), glide(380.0, 125.0, 0.016), SINE)
        .tone(struck(0.0, 0.22, 0.07), steady(345.0), HOLLOW)
        .noise(struck(0.0, 0.5, 0.009), steady(1900.0), 1.0)
        .driven(1.2)
}

pub fn overheat() -> Sound {
    Sound::once(1.0, 0.6)
        .tone(swell(0.0, 0.5, 0.012, 0.16), steady(880.0), HOLLOW)
        .tone(swell(0.17, 0.5, 0.012, 0.2), steady(622.0), HOLLOW)
        .noise(swell(0.04, 0.3, 0.1, 0.84), glide(5600.0, 2600.0, 0.5), 1.6)
        .tone(swell(0.0, 0.14, 0.05, 0.7), glide(240.0, 80.0, 0.3), WARM)
}
