//! Voices, buses, rolloff and levels, with sounds whose samples are known.

use std::{f64::consts::TAU, io::Cursor, sync::Arc};

use serde_json::{Value, json};
use tickpit_feel::{Look, StageCursor};

use crate::show::*;

/// `tone.wav` is a second of a sine at half of full scale.
fn with_tone(text: &str) -> Arc<Look> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 8000,
        bits_per_sample: 24,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut wav, spec).unwrap();
    for sample in 0..16_000 {
        writer
            .write_sample(((f64::from(sample / 2) / 8.0 * TAU).sin() * f64::from(1 << 22)) as i32)
            .unwrap();
    }
    writer.finalize().unwrap();
    let files = [("tone.wav".into(), wav.into_inner()), ("theme.ogg".into(), b"OggS".into())];
    Arc::new(
        read_look(
            &format!(
                "camera = {{ kind = 'first-person', height = 1 }}\nunits.chestHeight = 1\n{text}"
            ),
            files.into(),
        )
        .unwrap(),
    )
}

fn audio_at(look: &Arc<Look>, frames: &[usize], show: &mut Show) -> Vec<Value> {
    let film = show.film(look, |stage| feel(stage, "section=audio")["audio"].take());
    frames.iter().map(|&frame| film[frame].clone()).collect()
}

#[test]
fn a_gain_is_the_volume_by_every_bus_by_the_rolloff_and_levels_come_from_the_samples() {
    let look = with_tone(
        "audio = { referenceDistance = 2, buses = [{ name = 'master', volume = 0.5 }, { name = 'sfx', volume = 0.8 }, { name = 'hum', parent = 'sfx', volume = 0.5 }] }\n\
         [[cues]]\non = 'spawn'\nsound = { asset = 'tone.wav', bus = 'hum', volume = 2, loop = true }",
    );
    let mut show =
        hall(json!({"spawns": [{"x": 10, "y": 4}, {"x": 18, "y": 4}, {"x": 10, "y": 7}]}));
    let stage = show.stage(&look);
    let audio = feel(&stage, "")["audio"].take();
    assert_eq!(
        (each(&audio["voices"], "distance"), each(&audio["voices"], "gain")),
        (json!([0.0, 3.0, 8.0]), json!([0.4, 0.2667, 0.1]))
    );
    assert_eq!(each(&audio["buses"], "name"), json!(["master", "music", "sfx", "hum"]));
    assert_eq!(
        json!([audio["sounds"][0]["rms"], audio["sounds"][0]["peak_gain"], audio["output"]]),
        json!([0.3536, 0.4, "silent"])
    );
    let gains = [0.4, 0.8 / 3.0, 0.1_f64];
    near(number(&audio["level"]["peak"]), 0.5 * gains.iter().sum::<f64>(), 1e-3);
    near(
        number(&audio["level"]["rms"]),
        0.3536 * gains.iter().map(|it| it * it).sum::<f64>().sqrt(),
        1e-3,
    );
    // Facing east, south is on the right.
    assert_eq!(
        each(&json!(stage.step(&mut StageCursor::default()).voices), "pan"),
        json!([0.0, 1.0, 0.0])
    );

    show.act(2, json!({"type": "withdraw"})).go(3, 0.0, 2.0).step(40);
    let later = show.feel(&look)["audio"].take();
    assert!(
        later["playing"] == 2 && number(&later["voices"][1]["distance"]) > 4.0,
        "a loop goes with its entity, and ends with it"
    );
    assert_eq!(
        (&later["level"]["max_peak"], &later["peak_voices"]),
        (&audio["level"]["peak"], &json!(3))
    );
}

#[test]
fn a_voice_lasts_as_long_as_its_samples_at_its_pitch() {
    let look =
        with_tone("audio = {}\n[[cues]]\non = 'start'\nsound = { asset = 'tone.wav', pitch = 2 }");
    let audio = audio_at(&look, &[15, 29, 31], hall(json!({})).step(20));
    let voice = json!({"voice": 1, "asset": "tone.wav", "bus": "sfx", "gain": 1.0, "looped": false, "spatial": false, "distance": 0.0, "pitch": 2.0, "seconds": 0.25});
    assert_eq!(
        (&audio[0]["voices"], each(&json!(audio), "playing")),
        (&json!([voice]), json!([1, 1, 0]))
    );
    assert_eq!(
        (&audio[2]["level"]["rms"], &audio[2]["level"]["max_rms"]),
        (&json!(0.0), &json!(0.3536))
    );
}

#[test]
fn a_loop_fades_in_while_its_condition_holds_and_out_when_that_ends() {
    let look = with_tone(
        "audio = {}\n[[cues]]\nwhile = 'shielded'\nsound = { asset = 'tone.wav', loop = true, fade = 0.5 }",
    );
    let mut show = hall(json!({}));
    show.act(1, json!({"type": "defend", "energyAmount": 5, "durationSeconds": 2})).step(60);
    let audio = audio_at(&look, &[16, 100, 135, 170], &mut show);
    let gains: Vec<_> = audio
        .iter()
        .map(|it| it["voices"][0]["gain"].as_f64().map(|gain| (gain * 10.0).round()))
        .collect();
    assert_eq!(gains, [Some(5.0), Some(10.0), Some(5.0), None]);
}

#[test]
fn music_is_counted_apart_and_its_bus_can_be_ramped_or_muted() {
    let text = |muted: bool| {
        format!(
            "audio = {{ streamed = {{ 'theme.ogg' = 90 }}, buses = [{{ name = 'master', muted = {muted} }}] }}\n\
         [[cues]]\non = 'load'\nsound = {{ asset = 'theme.ogg', bus = 'music' }}\n\
         [[cues]]\non = 'start'\nbus = {{ name = 'music', volume = 0.2, seconds = 1 }}"
        )
    };
    let mut show = hall(json!({}));
    let audio = audio_at(&with_tone(&text(false)), &[30, 90], show.step(30));
    assert_eq!(
        json!([audio[0]["buses"][1]["volume"], audio[1]["voices"][0]["gain"]]),
        json!([0.6, 0.2])
    );
    assert_eq!(
        json!([audio[0]["music"], audio[0]["started"], audio[0]["sounds"][0].get("rms")]),
        json!([1, 0, null])
    );
    let muted = show.feel(&with_tone(&text(true)))["audio"].take();
    assert_eq!(
        (&muted["buses"][0], &muted["voices"][0]["gain"]),
        (&json!({"name": "master", "volume": 1.0, "muted": true}), &json!(0.0))
    );
}

#[test]
fn past_the_limit_on_voices_the_quietest_go() {
    let look = with_tone("audio.maxVoices = 2\n[[cues]]\non = 'spawn'\nsound.asset = 'tone.wav'");
    let audio = hall(json!({"spawns": [{"x": 10, "y": 4}, {"x": 25, "y": 4}, {"x": 16, "y": 4}]}))
        .feel(&look)["audio"]
        .take();
    assert_eq!(
        (each(&audio["voices"], "distance"), &audio["started"]),
        (json!([0.0, 6.0]), &json!(3))
    );
}

#[test]
fn the_limiter_turns_a_mix_down_that_would_clip_and_lets_go_again() {
    let cues = "[[cues]]\non = 'load'\nsound = { asset = 'tone.wav', loop = true }\n\
        [[cues]]\non = 'start'\nsound = { asset = 'tone.wav', volume = 3 }";
    let mut show = hall(json!({}));
    let free = show.step(50).feel(&with_tone(&format!("audio = {{}}\n{cues}")));
    assert_eq!(free["audio"]["level"]["max_peak"], 2.0);
    let audio = audio_at(&with_tone(&format!("audio.maxPeak = 1\n{cues}")), &[30, 150], &mut show);
    assert_eq!(each(&audio[0]["voices"], "gain"), json!([1.5, 0.5]));
    assert_eq!(audio[1]["level"]["max_peak"], 1.0);
    near(number(&audio[1]["voices"][0]["gain"]), 1.0, 0.001);
}
