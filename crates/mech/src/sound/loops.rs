//! The sounds that last as long as their cause.

use super::synth::{BUZZ, HOLLOW, SINE, Sound, WARM, note, steady, struck, swell};

/// A winch: a motor under load, and its ratchet.
pub fn tow() -> Sound {
    let motor = Sound::looped(1.0, 0.5).hum(0.5, 82.0, BUZZ, [4.0, 0.25]).hum(
        0.14,
        247.0,
        WARM,
        [2.0, 0.5],
    );
    (0..8).fold(motor, |sound, tooth| {
        sound.noise(struck(0.06 + f64::from(tooth) / 8.0, 0.3, 0.008), steady(1500.0), 4.0)
    })
}

/// Data chattering over a carrier.
pub fn hack() -> Sound {
    let carrier = Sound::looped(1.2, 0.45).hum(0.16, note(50), HOLLOW, [5.0, 0.5]);
    let notes = [81, 74, 86, 77, 84, 72, 79, 86, 74, 89, 81, 77, 84, 79, 72, 86];
    notes.into_iter().zip(0..).fold(carrier, |sound, (number, beat)| {
        sound.tone(swell(0.075 * f64::from(beat), 0.3, 0.005, 0.055), steady(note(number)), HOLLOW)
    })
}

/// A short circuit: a mains buzz, and sparks.
pub fn stun() -> Sound {
    let buzz = Sound::looped(1.0, 0.5).hum(0.3, 110.0, BUZZ, [13.0, 0.7]).hum(
        0.16,
        157.0,
        BUZZ,
        [7.0, 0.8],
    );
    [0.04, 0.11, 0.29, 0.33, 0.47, 0.62, 0.66, 0.71, 0.88].into_iter().zip(0..).fold(
        buzz,
        |sound, (at, spark)| {
            sound.noise(struck(at, 0.6, 0.011), steady(2600.0 + 900.0 * f64::from(spark % 4)), 1.8)
        },
    )
}

/// Rotors, a little out of tune with each other.
pub fn drone() -> Sound {
    let rotors = Sound::looped(1.0, 0.45)
        .hum(0.4, 196.0, BUZZ, [31.0, 0.2])
        .hum(0.24, 199.0, BUZZ, [23.0, 0.2])
        .hum(0.04, 1182.0, SINE, [2.0, 0.5]);
    (0..4).fold(rotors, |sound, gust| {
        sound.noise(swell(f64::from(gust) / 4.0, 0.1, 0.25, 0.25), steady(1700.0), 1.2)
    })
}

/// Dm9 and B flat major 7 fading into each other over a held D, with a few far bells.
pub fn ambience() -> Sound {
    let mut pad = Sound::looped(8.0, 0.5);
    for (at, number) in [(0.9, 81), (2.4, 76), (4.9, 77), (6.4, 74)] {
        pad = pad.chime(at, 0.06, number, 0.35);
    }
    pad = pad.echo(0.375, 0.4).hum(0.16, note(38), WARM, [0.25, 0.2]);
    for (at, notes) in [(6.0, [53, 57, 60, 64]), (2.0, [46, 53, 57, 62])] {
        for number in notes {
            let envelope = |gain| swell(at, gain, 3.4, 3.8);
            pad = pad.tone(envelope(0.12), steady(note(number)), WARM);
            pad = pad.tone(envelope(0.05), steady(note(number) * 1.004), WARM);
        }
    }
    pad
}
