//! WAV files in the shapes that tools write, and damaged files.

use std::{f64::consts::TAU, sync::Arc};

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;
use tickpit_arena::Problems;
use tickpit_feel::Look;

use crate::show::*;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const UNKNOWN_LENGTH: [u8; 4] = [0xff; 4];

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

fn wav(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// One channel, at 8 kHz.
fn format(tag: u16, bits: u16, extra: &[u8]) -> Vec<u8> {
    let words = [tag, 1, 8000, 0, 1000 * bits, 0, bits / 8, bits];
    chunk(b"fmt ", &[&words.map(u16::to_le_bytes).concat(), extra].concat())
}

fn extensible(bits: u16, valid_bits: u8) -> Vec<u8> {
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    format(0xfffe, bits, &[&[22, 0, valid_bits, 0, 4, 0, 0, 0], &pcm[..]].concat())
}

/// Half a second of a sine at half of full scale.
fn data<const N: usize>(encode: impl Fn(f64) -> [u8; N]) -> Vec<u8> {
    let samples = (0..4000).map(|at| (f64::from(at) / 16.0 * TAU).sin() / 2.0);
    chunk(b"data", &Vec::from_iter(samples.flat_map(encode)))
}

fn data_16() -> Vec<u8> {
    data(|it| ((it * 32768.0) as i16).to_le_bytes())
}

fn plain() -> Vec<u8> {
    wav(&[format(PCM, 16, &[]), data_16()])
}

fn software_tag() -> Vec<u8> {
    chunk(b"LIST", &[b"INFO", &chunk(b"ISFT", b"Lavf63.1.102\0")[..]].concat())
}

fn overwritten(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes
}

fn look_with(wav: Vec<u8>) -> Arc<Look> {
    let text = "audio = {}\n[[cues]]\non = 'start'\nsound.asset = 'tone.wav'";
    Arc::new(read_look(text, [("tone.wav".into(), wav)].into()).unwrap())
}

#[test]
fn each_kind_of_file_has_its_true_level_and_length() {
    let piped =
        wav(&[format(PCM, 16, &[]), software_tag(), overwritten(data_16(), 4, &UNKNOWN_LENGTH)]);
    let padded = data(|it| (((it * 8_388_608.0) as i32) << 8).to_le_bytes());
    let fact = chunk(b"fact", &4000_u32.to_le_bytes());
    for (kind, bytes, warning) in [
        ("plain", plain(), ""),
        ("piped", overwritten(piped, 4, &UNKNOWN_LENGTH), ""),
        ("odd chunk", wav(&[format(PCM, 16, &[]), chunk(b"iXML", b"<a></a>"), data_16()]), ""),
        ("wrong length", overwritten(plain(), 4, &8000_u32.to_le_bytes()), ""),
        ("tag at the end", wav(&[format(PCM, 16, &[]), data_16(), software_tag()]), ""),
        ("float", wav(&[format(FLOAT, 32, &[]), data(|it| (it as f32).to_le_bytes())]), ""),
        ("24 in 32", wav(&[extensible(32, 24), padded]), "padded to 32 bits, which Chrome"),
        ("double", wav(&[format(FLOAT, 64, &[0; 2]), fact, data(f64::to_le_bytes)]), "64-bit"),
    ] {
        let look = look_with(bytes);
        let warnings = Problems(look.warnings().to_vec()).to_string();
        assert!(look.defects().is_empty(), "{kind}: {:?}", look.defects());
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{kind}");
        let film = hall(json!({})).step(11).film(&look, |it| feel(it, "section=audio"));
        near(number(&film[1]["audio"]["sounds"][0]["rms"]), 0.3536, 2e-4);
        assert_eq!([29, 31].map(|it| film[it]["audio"]["playing"].clone()), [1, 0], "{kind}");
    }
}

#[test]
fn a_damaged_file_is_a_defect_that_says_why_and_its_cue_is_unplayable() {
    let huge_tag = overwritten(overwritten(software_tag(), 4, &[0xf0; 4]), 16, &[0xe0; 4]);
    for (bytes, why) in [
        (Vec::new(), "cut short"),
        (b"ID3 not a wave".into(), "missing wave riff stream marker"),
        (plain()[..30].into(), "cut short"),
        (plain()[..5001].into(), "cut short"),
        (overwritten(plain(), 40, &[0xf0; 4]), "cut short"),
        (wav(&[format(PCM, 16, &[]), huge_tag, data_16()]), "cut short"),
        (overwritten(plain(), 22, &[0; 2]), "invalid channel count"),
        (overwritten(plain(), 24, &[0; 4]), "no sample rate"),
        (wav(&[format(PCM, 16, &[]), chunk(b"data", &[])]), "no samples"),
        (wav(&[format(FLOAT, 32, &[]), data(|_| f32::NAN.to_le_bytes())]), "not numbers"),
    ] {
        let look = look_with(bytes);
        let defect = Problems(look.defects().to_vec()).in_file("look.toml");
        let start = "look.toml:4: cues[0].sound: `tone.wav` is no WAV file that can be read";
        assert!(defect.starts_with(start) && defect.contains(why), "{why}: {defect}");
        let audio = hall(json!({})).step(1).feel(&look)["audio"].take();
        assert_eq!(audio["unplayable"], 1);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_header_gives_a_sound_or_a_defect(
        is_extensible: bool,
        changes in prop::collection::vec((12_usize..100, prop_oneof![0_u8..40, any::<u8>()]), 1..5),
    ) {
        let format = if is_extensible { extensible(16, 16) } else { format(PCM, 16, &[]) };
        let mut bytes = wav(&[format, software_tag(), chunk(b"data", &[7; 400])]);
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        let look = look_with(bytes);
        prop_assert_eq!(look.summary().contains("1 sound"), look.defects().is_empty());
    }
}
