//! The jingles that mark the events of a match. They keep to D minor's notes, as the ambience does.

use super::synth::{BUZZ, SINE, Sound, WARM, glide, note, steady, struck, swell};

/// Chimes the notes one after another.
fn arpeggio(sound: Sound, at: f64, gap: f64, notes: &[u8], time_constant: f64) -> Sound {
    let times = (0..).map(|index| at + gap * f64::from(index));
    notes
        .iter()
        .zip(times)
        .fold(sound, |sound, (&number, at)| sound.chime(at, 0.5, number, time_constant))
}

/// Swells the notes together, each doubled a little sharp.
fn chord(sound: Sound, at: f64, notes: &[u8], attack: f64, release: f64) -> Sound {
    notes.iter().fold(sound, |sound, &number| {
        let envelope = swell(at, 0.14, attack, release);
        sound.tone(envelope, steady(note(number)), BUZZ).tone(
            envelope,
            steady(note(number) * 1.005),
            WARM,
        )
    })
}

pub fn respawn() -> Sound {
    let rise = Sound::once(1.0, 0.7)
        .tone(swell(0.0, 0.4, 0.3, 0.35), glide(70.0, note(62), 0.14), WARM)
        .noise(swell(0.0, 0.16, 0.32, 0.25), glide(400.0, 5000.0, 0.35), 4.0);
    arpeggio(rise, 0.26, 0.06, &[69, 74, 81], 0.13).echo(0.11, 0.25)
}

pub fn score() -> Sound {
    arpeggio(Sound::once(1.0, 0.75), 0.0, 0.075, &[72, 77, 81, 84], 0.15).echo(0.15, 0.25)
}

pub fn checkpoint() -> Sound {
    arpeggio(Sound::once(0.6, 0.65), 0.0, 0.09, &[81, 86], 0.09).echo(0.12, 0.2)
}

pub fn signal() -> Sound {
    Sound::once(0.6, 0.5)
        .tone(struck(0.0, 1.0, 0.05), glide(1000.0, note(88), 0.008), SINE)
        .echo(0.14, 0.35)
}

pub fn start() -> Sound {
    let count = arpeggio(Sound::once(1.3, 0.8), 0.0, 0.18, &[69, 69], 0.05)
        .tone(struck(0.36, 0.6, 0.14), glide(150.0, note(38), 0.03), SINE)
        .chime(0.36, 0.5, 81, 0.2);
    chord(count, 0.36, &[50, 57, 62, 69], 0.025, 0.85)
}

pub fn end() -> Sound {
    let descent = arpeggio(Sound::once(1.9, 0.8), 0.0, 0.16, &[81, 77, 76, 74], 0.22);
    chord(chord(descent, 0.0, &[46, 58, 65], 0.05, 0.6), 0.45, &[38, 50, 57, 64, 69], 0.1, 1.3)
}
