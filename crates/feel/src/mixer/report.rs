//! The mixer's numbers, for `GET /feel` and for the viewer.

use std::collections::BTreeMap;

use tickpit_animator::round4;

use super::Mixer;
use crate::{FeelAudio, FeelBus, FeelLevel, FeelSound, FeelStack, FeelVoice, StageVoice};

/// Two copies of a loop may be intended. More add up to a sound that masks the other sounds.
const LEAST_STACK: usize = 3;

impl Mixer {
    /// The voices that are playing, loudest first.
    pub fn voices(&self) -> Vec<StageVoice> {
        let mut voices: Vec<_> = self.voices.iter().collect();
        voices.sort_by(|a, b| b.gain.total_cmp(&a.gain).then(a.id.cmp(&b.id)));
        let shown = voices.into_iter().map(|voice| {
            let toward =
                voice.origin.place.map(|it| (it - self.listener.position).normalize_or_zero());
            StageVoice {
                pan: round4(toward.map_or(0.0, |toward| toward.dot(self.listener.right))),
                voice: FeelVoice {
                    voice: voice.id,
                    asset: voice.asset.to_string(),
                    bus: self.look.buses[voice.bus].name.clone(),
                    gain: round4(voice.gain),
                    looped: voice.loops,
                    spatial: voice.origin.place.is_some(),
                    distance: round4(self.distance_to(voice)),
                    pitch: round4(voice.pitch),
                    seconds: round4(voice.seconds),
                },
            }
        });
        shown.collect()
    }

    pub fn report(&self) -> FeelAudio {
        let counts = FeelAudio {
            started: self.recent.total() - self.music,
            music: self.music,
            unplayable: self.unplayable,
            recent: self.recent.numbered().map(|(_, asset)| asset.to_string()).collect(),
            ..FeelAudio::default()
        };
        if self.look.file.audio.is_none() {
            return counts;
        }
        let sounds = self.stats.iter().map(|(asset, stats)| FeelSound {
            asset: asset.to_string(),
            plays: stats.plays,
            peak_gain: round4(stats.peak_gain),
            max_overlap: stats.max_overlap,
            max_stacked_loops: stats.max_stacked_loops,
            rms: self.look.sounds[asset].level.map(|level| round4(level.rms)),
        });
        let buses = self.look.buses.iter().enumerate().map(|(index, bus)| FeelBus {
            name: bus.name.clone(),
            volume: round4(self.faders[index].value),
            muted: self.mutes[index],
        });
        FeelAudio {
            output: Some("silent".into()),
            playing: Some(self.voices.len()),
            peak_voices: Some(self.peak_voices),
            voices: Some(self.voices().into_iter().map(|shown| shown.voice).collect()),
            sounds: Some(sounds.collect()),
            stacked: Some(self.stacks()).filter(|stacks| !stacks.is_empty()),
            level: Some(FeelLevel {
                rms: round4(self.level.rms),
                peak: round4(self.level.peak),
                max_rms: round4(self.loudest.rms),
                max_peak: round4(self.loudest.peak),
            }),
            buses: Some(buses.collect()),
            ..counts
        }
    }

    fn stacks(&self) -> Vec<FeelStack> {
        let mut stacks = BTreeMap::<&str, (usize, f64)>::new();
        for voice in self.voices.iter().filter(|voice| voice.is_stackable()) {
            let stack = stacks.entry(&voice.asset).or_default();
            *stack = (stack.0 + 1, stack.1 + voice.gain);
        }
        let stacks = stacks.into_iter().filter(|(_, (voices, _))| *voices >= LEAST_STACK);
        stacks
            .map(|(asset, (voices, gain))| FeelStack {
                asset: asset.into(),
                voices,
                gain: round4(gain),
            })
            .collect()
    }
}
