//! Mixes layers of tone and filtered noise into a sound.

use std::f64::consts::{PI, TAU};
use std::io::Cursor;
use std::sync::LazyLock;

pub const RATE: u32 = 22_050;
const HZ: f64 = RATE as f64;
const TABLE: usize = 1024;
/// A struck layer ends this many time constants after its attack, at about -50 dB.
const RING_OUT: f64 = 5.8;

/// The amplitudes of a tone's harmonics. They are few, so that no note here aliases.
pub type Timbre = &'static [f64];
pub const SINE: Timbre = &[1.0];
pub const WARM: Timbre = &[1.0, 0.35, 0.12, 0.05];
pub const HOLLOW: Timbre = &[1.0, 0.0, 0.3, 0.0, 0.14];
pub const BUZZ: Timbre = &[0.8, 0.45, 0.32, 0.24, 0.18, 0.13, 0.09, 0.06];

/// When a layer sounds, and how loud.
#[derive(Clone, Copy)]
pub struct Envelope {
    at: f64,
    gain: f64,
    attack: f64,
    fall: Fall,
}

#[derive(Clone, Copy)]
enum Fall {
    Exponential { time_constant: f64 },
    Eased { seconds: f64 },
}

/// Rises in 2 ms, and falls by a factor of e in each `time_constant`.
pub fn struck(at: f64, gain: f64, time_constant: f64) -> Envelope {
    Envelope { at, gain, attack: 0.002, fall: Fall::Exponential { time_constant } }
}

/// Eases up, and then eases down.
pub fn swell(at: f64, gain: f64, attack: f64, release: f64) -> Envelope {
    Envelope { at, gain, attack, fall: Fall::Eased { seconds: release } }
}

/// A frequency that starts at `from` and settles towards `to`.
#[derive(Clone, Copy)]
pub struct Pitch {
    from: f64,
    to: f64,
    time_constant: f64,
}

pub fn glide(from: f64, to: f64, time_constant: f64) -> Pitch {
    Pitch { from, to, time_constant }
}

pub fn steady(hertz: f64) -> Pitch {
    glide(hertz, hertz, 1.0)
}

/// The frequency of a MIDI note.
pub fn note(number: u8) -> f64 {
    440.0 * libm::exp2((f64::from(number) - 69.0) / 12.0)
}

impl Pitch {
    /// Returns a function that yields the frequency at each successive sample, in cycles per
    /// sample.
    fn steps(self) -> impl FnMut() -> f64 {
        let keep = libm::exp(-1.0 / (self.time_constant * HZ));
        let (goal, mut gap) = (self.to / HZ, (self.from - self.to) / HZ);
        move || {
            gap *= keep;
            goal + gap
        }
    }
}

pub struct Sound {
    samples: Vec<f64>,
    /// A layer that runs past a loop's end comes round to its start, which is what hides the seam.
    pub is_loop: bool,
    peak: f64,
    seed: u32,
}

impl Sound {
    pub fn once(seconds: f64, peak: f64) -> Self {
        Self {
            samples: vec![0.0; (seconds * HZ) as usize],
            is_loop: false,
            peak,
            seed: 0x9e37_79b9,
        }
    }

    pub fn looped(seconds: f64, peak: f64) -> Self {
        Self { is_loop: true, ..Self::once(seconds, peak) }
    }

    pub fn tone(mut self, envelope: Envelope, pitch: Pitch, timbre: Timbre) -> Self {
        let (table, mut step, mut phase) = (table(timbre), pitch.steps(), 0.0);
        self.layer(envelope, || {
            phase += step();
            read(&table, phase)
        });
        self
    }

    /// Noise in a band about `centre`. The higher `q` is, the narrower the band.
    pub fn noise(mut self, envelope: Envelope, centre: Pitch, q: f64) -> Self {
        self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let (mut state, mut step, mut band, mut low) = (self.seed | 1, centre.steps(), 0.0, 0.0);
        self.layer(envelope, || {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            let white = f64::from(state) / f64::from(u32::MAX) * 2.0 - 1.0;
            // A trapezoidal state-variable filter, which stays stable however fast it is swept.
            let slope = libm::tan(PI * step());
            let out = (band + slope * (white - low)) / (1.0 + slope * (slope + 1.0 / q));
            low += 2.0 * slope * out;
            band = 2.0 * out - band;
            // Scaled so that a gain means the same loudness in any band.
            out / libm::sqrt(slope * q)
        });
        self
    }

    /// A struck plate: inharmonic partials, of which the higher die sooner.
    pub fn clang(self, at: f64, gain: f64, hertz: f64, time_constant: f64) -> Self {
        [1.0, 1.59, 2.14, 2.92, 4.06].into_iter().fold(self, |sound, ratio: f64| {
            let fade = 1.0 / libm::sqrt(ratio);
            sound.tone(struck(at, gain * fade, time_constant * fade), steady(hertz * ratio), SINE)
        })
    }

    /// A note of a soft bell.
    pub fn chime(self, at: f64, gain: f64, number: u8, time_constant: f64) -> Self {
        self.tone(struck(at, gain, time_constant), steady(note(number)), SINE)
            .tone(struck(at, gain * 0.4, time_constant * 0.6), steady(note(number) * 2.004), SINE)
            .tone(struck(at, gain * 0.15, time_constant * 0.25), steady(note(number) * 4.01), SINE)
    }

    /// A tone that lasts the whole loop, and throbs by `depth`. Both rates are rounded to whole
    /// cycles per loop.
    pub fn hum(
        mut self,
        gain: f64,
        hertz: f64,
        timbre: Timbre,
        [throb_hertz, depth]: [f64; 2],
    ) -> Self {
        let length = self.samples.len() as f64;
        let step = |hertz: f64| libm::round(hertz * length / HZ) / length;
        let (tone, sine, tone_step, throb_step) =
            (table(timbre), table(SINE), step(hertz), step(throb_hertz));
        for (index, sample) in self.samples.iter_mut().enumerate() {
            let throb = 1.0 + depth * read(&sine, index as f64 * throb_step);
            *sample += gain * throb * read(&tone, index as f64 * tone_step);
        }
        self
    }

    /// Adds three ever fainter repeats.
    pub fn echo(mut self, seconds: f64, gain: f64) -> Self {
        let (dry, mut level) = (self.samples.clone(), 1.0);
        for repeat in 1..=3 {
            level *= gain;
            self.mix(seconds * f64::from(repeat), dry.iter().map(|sample| sample * level));
        }
        self
    }

    /// Soft clipping, whose overtones let a low thump carry on small speakers.
    pub fn driven(mut self, drive: f64) -> Self {
        self.samples
            .iter_mut()
            .for_each(|sample| *sample /= libm::sqrt(1.0 + *sample * *sample * drive * drive));
        self
    }

    fn layer(
        &mut self,
        Envelope { at, gain, attack, fall }: Envelope,
        mut source: impl FnMut() -> f64,
    ) {
        let (seconds, keep) = match fall {
            Fall::Exponential { time_constant } => {
                (time_constant * RING_OUT, libm::exp(-1.0 / (time_constant * HZ)))
            }
            Fall::Eased { seconds } => (seconds, 1.0),
        };
        let (rising, falling, mut level) = ((attack * HZ) as usize, (seconds * HZ) as usize, 1.0);
        let rise = (0..rising).map(|index| ease(index as f64 / rising as f64));
        let decay = (0..falling).map(|index| match fall {
            Fall::Exponential { .. } => {
                level *= keep;
                level
            }
            Fall::Eased { .. } => ease(1.0 - index as f64 / falling as f64),
        });
        self.mix(at, rise.chain(decay).map(|level| gain * level * source()));
    }

    fn mix(&mut self, at: f64, layer: impl Iterator<Item = f64>) {
        let length = self.samples.len();
        let mut index = (at * HZ) as usize;
        for sample in layer {
            if index >= length {
                if !self.is_loop {
                    return;
                }
                index %= length;
            }
            self.samples[index] += sample;
            index += 1;
        }
    }

    /// Mono and 16 bits, scaled to its peak. A sound that does not loop fades out over its last
    /// fifth.
    pub fn wav(&self) -> Vec<u8> {
        let length = self.samples.len();
        let fade = |index: usize| {
            if self.is_loop {
                1.0
            } else {
                ease(((length - index) as f64 * 5.0 / length as f64).min(1.0))
            }
        };
        let loudest =
            self.samples.iter().fold(0.0, |loudest: f64, sample| loudest.max(sample.abs()));
        let scale = self.peak / loudest * f64::from(i16::MAX);
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut file| {
            let mut writer = file.get_i16_writer(length as u32);
            for (index, sample) in self.samples.iter().enumerate() {
                writer.write_sample((sample * scale * fade(index)) as i16);
            }
            writer.flush()?;
            file.finalize()
        });
        written.expect("writing to memory does not fail");
        bytes.into_inner()
    }
}

fn ease(part: f64) -> f64 {
    part * part * (3.0 - 2.0 * part)
}

/// A wavetable: one cycle, and its first sample again.
fn table(timbre: Timbre) -> Vec<f64> {
    static SINES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        (0..TABLE).map(|index| libm::sin(TAU * index as f64 / TABLE as f64)).collect()
    });
    let sample = |index: usize| {
        timbre.iter().zip(1..).map(|(gain, nth)| gain * SINES[index * nth % TABLE]).sum()
    };
    (0..=TABLE).map(sample).collect()
}

fn read(table: &[f64], cycles: f64) -> f64 {
    let place = cycles * TABLE as f64;
    let whole = place as i64;
    let index = whole as usize % TABLE;
    table[index] + (table[index + 1] - table[index]) * (place - whole as f64)
}
