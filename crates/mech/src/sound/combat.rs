//! The sounds of weapons, shields and losses.

use super::synth::{BUZZ, HOLLOW, SINE, Sound, WARM, glide, steady, struck, swell};

pub fn shot() -> Sound {
    Sound::once(0.36, 0.85)
        .tone(struck(0.0, 0.7, 0.055), glide(1900.0, 210.0, 0.035), WARM)
        .tone(struck(0.0, 0.3, 0.07), glide(1400.0, 160.0, 0.05), HOLLOW)
        .tone(struck(0.0, 0.8, 0.045), glide(190.0, 65.0, 0.03), SINE)
        .noise(struck(0.0, 0.5, 0.018), glide(5000.0, 1500.0, 0.02), 1.0)
        .driven(1.2)
        .echo(0.083, 0.16)
}

pub fn impact() -> Sound {
    Sound::once(0.3, 0.7)
        .noise(struck(0.0, 1.0, 0.03), glide(3600.0, 800.0, 0.03), 1.2)
        .tone(struck(0.0, 0.6, 0.025), glide(420.0, 130.0, 0.015), SINE)
        .noise(struck(0.02, 0.14, 0.07), steady(5200.0), 3.0)
        .driven(1.0)
}

pub fn hit() -> Sound {
    Sound::once(0.45, 0.88)
        .tone(struck(0.0, 1.0, 0.06), glide(230.0, 70.0, 0.025), SINE)
        .noise(struck(0.0, 0.9, 0.035), glide(2800.0, 700.0, 0.04), 0.9)
        .clang(0.003, 0.36, 410.0, 0.11)
        .driven(1.6)
}

pub fn shield_hit() -> Sound {
    Sound::once(0.5, 0.75)
        .tone(struck(0.0, 0.5, 0.1), glide(1250.0, 740.0, 0.02), SINE)
        .tone(struck(0.0, 0.4, 0.1), glide(1290.0, 763.0, 0.02), SINE)
        .tone(struck(0.0, 0.2, 0.07), steady(1865.0), SINE)
        .tone(struck(0.0, 0.5, 0.06), glide(260.0, 150.0, 0.04), WARM)
        .noise(struck(0.0, 0.3, 0.05), glide(6000.0, 2600.0, 0.06), 4.0)
}

pub fn shield_up() -> Sound {
    Sound::once(0.5, 0.6)
        .tone(swell(0.0, 0.5, 0.12, 0.36), glide(130.0, 440.0, 0.08), WARM)
        .tone(swell(0.0, 0.3, 0.18, 0.3), glide(200.0, 663.0, 0.08), SINE)
        .noise(swell(0.0, 0.14, 0.16, 0.3), glide(700.0, 4200.0, 0.15), 5.0)
}

pub fn down() -> Sound {
    Sound::once(1.5, 0.9)
        .noise(struck(0.0, 1.3, 0.22), glide(2200.0, 140.0, 0.13), 0.7)
        .tone(struck(0.0, 1.2, 0.2), glide(150.0, 42.0, 0.08), SINE)
        .tone(swell(0.05, 0.16, 0.08, 1.1), glide(620.0, 45.0, 0.35), BUZZ)
        // The wreck meets the ground when the `down` clip's knees give out.
        .clang(0.55, 0.24, 196.0, 0.16)
        .noise(struck(0.55, 0.4, 0.05), steady(600.0), 0.8)
        .clang(0.76, 0.1, 331.0, 0.1)
        .driven(1.5)
}

pub fn siphon() -> Sound {
    let breath =
        Sound::once(0.6, 0.6).noise(swell(0.0, 0.16, 0.3, 0.22), glide(500.0, 3400.0, 0.3), 6.0);
    (0..5).map(f64::from).fold(breath, |sound, gulp| {
        let hertz = 260.0 + 75.0 * gulp;
        sound.tone(swell(0.085 * gulp, 0.45, 0.03, 0.14), glide(hertz, hertz * 1.7, 0.07), WARM)
    })
}

pub fn drone_lost() -> Sound {
    Sound::once(0.65, 0.7)
        .noise(struck(0.0, 0.9, 0.04), glide(4200.0, 1200.0, 0.04), 1.2)
        .tone(swell(0.0, 0.32, 0.015, 0.55), glide(1150.0, 110.0, 0.18), BUZZ)
        .noise(struck(0.14, 0.3, 0.012), steady(3600.0), 2.0)
        .noise(struck(0.25, 0.2, 0.012), steady(2900.0), 2.0)
}
