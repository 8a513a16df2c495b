//! What a listener would notice, measured from the files.

use super::synth::RATE;

/// Each sound's name, whether it loops, and its samples from -1 to 1.
fn decoded() -> impl Iterator<Item = (&'static str, bool, Vec<f64>)> {
    super::all().into_iter().map(|(name, sound)| {
        let bytes = sound.wav();
        let file = hound::WavReader::new(bytes.as_slice()).unwrap();
        assert_eq!((file.spec().channels, file.spec().sample_rate), (1, RATE));
        let samples =
            file.into_samples::<i16>().map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();
        (name, sound.is_loop, samples)
    })
}

fn peak(samples: impl IntoIterator<Item = f64>) -> f64 {
    samples.into_iter().map(f64::abs).fold(0.0, f64::max)
}

#[test]
fn every_sound_is_audible_centred_and_has_headroom() {
    for (name, _, samples) in decoded() {
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        assert!(mean.abs() < 0.01, "{name} is off centre by {mean}");
        assert!((0.4..=0.9).contains(&peak(samples)), "{name}");
    }
}

#[test]
fn one_shots_begin_and_end_in_silence() {
    for (name, _, samples) in decoded().filter(|(_, is_loop, _)| !is_loop) {
        let ends = samples[..2].iter().chain(&samples[samples.len() - 20..]);
        assert!(peak(ends.copied()) < 0.005, "{name}");
    }
}

#[test]
fn a_loop_bends_no_more_at_its_seam_than_beside_it() {
    let bend = |samples: &[f64]| {
        peak(samples.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]))
    };
    for (name, _, samples) in decoded().filter(|(_, is_loop, _)| *is_loop) {
        let (tail, head) = (&samples[samples.len() - 300..], &samples[..300]);
        let seam = bend(&[&tail[298..], &head[..2]].concat());
        assert!(seam <= bend(tail).max(bend(head)) * 1.1, "{name}: {seam}");
    }
}
