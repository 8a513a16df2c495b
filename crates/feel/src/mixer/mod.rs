//! The mixer. It works out each voice's gain, and the level of their sum, and renders no sample.

mod report;

use std::{collections::BTreeMap, ops::Add, sync::Arc};

use glam::DVec3;
use tickpit_animator::smoothing_factor;

use crate::{
    Look,
    look::{
        file::{AudioEntry, BusCall, SoundCall},
        sounds::{Level, Sound},
    },
    recent::Recent,
    stage::EntityKey,
};

pub(crate) const BUILT_IN_BUSES: [&str; 3] = ["master", "music", "sfx"];
const MUSIC: usize = 1;
const SFX: usize = 2;

/// The limiter's release time.
const RELEASE_SECONDS: f64 = 1.0;

pub(crate) struct Mixer {
    look: Arc<Look>,
    faders: Vec<Ramp>,
    mutes: Vec<bool>,
    voices: Vec<Voice>,
    listener: Listener,
    /// The factor that the limiter applies to every gain.
    limiter_gain: f64,
    recent: Recent<Arc<str>, 16>,
    music: u64,
    unplayable: u64,
    last_unplayable: String,
    stats: BTreeMap<Arc<str>, SoundStats>,
    peak_voices: usize,
    level: Level,
    loudest: Level,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Listener {
    pub position: DVec3,
    pub right: DVec3,
}

/// Where a voice comes from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    pub place: Option<DVec3>,
    /// A looping voice follows this entity, and ends when the entity is gone.
    pub entity: Option<EntityKey>,
    /// The entity whose script started the voice.
    pub script: Option<EntityKey>,
}

struct Voice {
    id: u64,
    asset: Arc<str>,
    sound: Sound,
    bus: usize,
    volume: f64,
    pitch: f64,
    loops: bool,
    origin: Origin,
    fade: Ramp,
    fade_seconds: f64,
    seconds: f64,
    /// The gain from the latest mix.
    gain: f64,
}

#[derive(Default)]
struct SoundStats {
    plays: u64,
    peak_gain: f64,
    max_overlap: usize,
    max_stacked_loops: usize,
}

#[derive(Clone, Copy)]
struct Ramp {
    value: f64,
    target: f64,
    per_second: f64,
}

impl Ramp {
    fn new(value: f64, target: f64, seconds: f64) -> Self {
        match seconds > 0.0 {
            true => Self { value, target, per_second: (target - value).abs() / seconds },
            false => Self { value: target, target, per_second: 0.0 },
        }
    }

    fn advance(&mut self, seconds: f64) {
        let (gap, stride) = (self.target - self.value, self.per_second * seconds);
        self.value = if gap.abs() <= stride + 1e-9 {
            self.target
        } else {
            self.value + stride.copysign(gap)
        };
    }
}

impl Voice {
    fn stop(&mut self) {
        if self.fade.target > 0.0 {
            self.fade = Ramp::new(self.fade.value, 0.0, self.fade_seconds);
        }
    }

    fn is_over(&self) -> bool {
        (self.fade.target == 0.0 && self.fade.value == 0.0)
            || (!self.loops && self.seconds * self.pitch >= self.sound.seconds)
    }

    fn peak(&self) -> f64 {
        self.gain * self.sound.level.unwrap_or_default().peak
    }

    fn is_stackable(&self) -> bool {
        self.loops && self.origin.place.is_none()
    }
}

/// Maps a number to the range -1 to 1, so that consecutive numbers land far apart.
fn scatter(number: u64) -> f64 {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    (number as f64 * GOLDEN_RATIO).fract() * 2.0 - 1.0
}

impl Mixer {
    pub fn new(look: Arc<Look>) -> Self {
        Self {
            faders: look.buses.iter().map(|bus| Ramp::new(bus.volume, bus.volume, 0.0)).collect(),
            mutes: look.buses.iter().map(|bus| bus.is_muted).collect(),
            look,
            voices: Vec::new(),
            listener: Listener::default(),
            limiter_gain: 1.0,
            recent: Recent::default(),
            music: 0,
            unplayable: 0,
            last_unplayable: String::new(),
            stats: BTreeMap::new(),
            peak_voices: 0,
            level: Level::default(),
            loudest: Level::default(),
        }
    }

    pub fn bus_named(&self, name: &str) -> Option<usize> {
        self.look.buses.iter().position(|bus| bus.name == name)
    }

    /// A bus, its parent, and so on to the master.
    fn route(&self, bus: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bus), |&bus| self.look.buses[bus].parent)
    }

    /// Starts a voice, and returns its handle.
    pub fn play(&mut self, call: &SoundCall, origin: Origin, share: f64) -> Option<u64> {
        let Some((asset, &sound)) = self.look.sounds.get_key_value(&*call.asset) else {
            self.unplayable += 1;
            self.last_unplayable.clone_from(&call.asset);
            return None;
        };
        let bus = call.bus.as_deref().and_then(|name| self.bus_named(name)).unwrap_or(SFX);
        let is_music = self.route(bus).any(|bus| bus == MUSIC);
        self.music += u64::from(is_music);
        self.recent.push(Arc::clone(asset));
        self.stats.entry(Arc::clone(asset)).or_default().plays += 1;
        let (id, fade_seconds) = (self.recent.total(), call.fade.unwrap_or(0.0));
        self.voices.push(Voice {
            id,
            asset: Arc::clone(asset),
            sound,
            bus,
            volume: call.volume.unwrap_or(1.0) * share,
            pitch: call.pitch.unwrap_or(1.0)
                * (1.0 + call.pitch_spread.unwrap_or(0.0) * scatter(id)),
            loops: call.loops,
            origin: Origin {
                place: origin.place.filter(|_| call.spatial != Some(false)),
                entity: origin.entity.filter(|_| call.loops),
                ..origin
            },
            fade: Ramp::new(0.0, 1.0, fade_seconds),
            fade_seconds,
            seconds: 0.0,
            gain: 0.0,
        });
        Some(id)
    }

    pub fn stop(&mut self, voice: u64) {
        self.voices.iter_mut().filter(|it| it.id == voice).for_each(Voice::stop);
    }

    pub fn stop_loops(&mut self) {
        self.voices.iter_mut().filter(|voice| voice.loops).for_each(Voice::stop);
    }

    pub fn set_bus(&mut self, call: &BusCall) {
        if let Some(fader) = self.bus_named(&call.name).map(|bus| &mut self.faders[bus]) {
            *fader = Ramp::new(fader.value, call.volume, call.seconds.unwrap_or(0.0));
        }
    }

    /// A bus's own volume now, and whether it is muted.
    pub fn bus(&self, bus: usize) -> (f64, bool) {
        (self.faders[bus].value, self.mutes[bus])
    }

    pub fn mute(&mut self, bus: usize, is_muted: bool) {
        self.mutes[bus] = is_muted;
    }

    /// Stops the loops that an entity's script has started.
    pub fn stop_loops_of_script(&mut self, entity: EntityKey) {
        let is_its = |voice: &&mut Voice| voice.loops && voice.origin.script == Some(entity);
        self.voices.iter_mut().filter(is_its).for_each(Voice::stop);
    }

    /// The sum of the voices' peaks now.
    pub fn peak(&self) -> f64 {
        self.level.peak
    }

    /// How many sounds could not play, and the latest of them.
    pub fn unplayable(&self) -> (u64, &str) {
        (self.unplayable, &self.last_unplayable)
    }

    pub fn advance(&mut self, seconds: f64) {
        self.faders.iter_mut().for_each(|fader| fader.advance(seconds));
        self.limiter_gain += (1.0 - self.limiter_gain) * smoothing_factor(seconds, RELEASE_SECONDS);
        for voice in &mut self.voices {
            voice.seconds += seconds;
            voice.fade.advance(seconds);
        }
    }

    fn distance_to(&self, voice: &Voice) -> f64 {
        voice.origin.place.map_or(0.0, |place| place.distance(self.listener.position))
    }

    /// A voice's gain without its fade.
    fn steady_gain(&self, voice: &Voice, audio: &AudioEntry) -> f64 {
        let of_bus = |bus: usize| if self.mutes[bus] { 0.0 } else { self.faders[bus].value };
        let near = audio.reference_distance.unwrap_or(4.0);
        let beyond = (self.distance_to(voice) - near).max(0.0);
        let rolloff = near / (near + audio.rolloff.unwrap_or(1.0) * beyond);
        voice.volume * self.route(voice.bus).map(of_bus).product::<f64>() * rolloff
    }

    /// Works out the gains as they are now. `place_of` returns `None` for an entity that is gone.
    pub fn mix(&mut self, listener: Listener, place_of: impl Fn(EntityKey) -> Option<DVec3>) {
        let look = Arc::clone(&self.look);
        let Some(audio) = &look.file.audio else { return };
        self.listener = listener;
        let mut voices = std::mem::take(&mut self.voices);
        for voice in &mut voices {
            match voice.origin.entity.map(&place_of) {
                Some(Some(place)) => voice.origin.place = voice.origin.place.and(Some(place)),
                Some(None) => voice.stop(),
                None => {}
            }
            voice.gain = self.steady_gain(voice, audio);
        }
        voices.retain(|voice| !voice.is_over());
        // Over the limit, the quietest voices are dropped. Loops are dropped last, because nothing
        // would start them again.
        let most = audio.max_voices.unwrap_or(64) as usize;
        if voices.len() > most {
            voices.sort_by(|a, b| b.loops.cmp(&a.loops).then(b.gain.total_cmp(&a.gain)));
            voices.truncate(most);
        }
        voices.iter_mut().for_each(|voice| voice.gain *= voice.fade.value);
        if let Some(most) = audio.max_peak {
            self.limiter_gain =
                self.limiter_gain.min(most / voices.iter().map(Voice::peak).fold(0.0, f64::add));
            voices.iter_mut().for_each(|voice| voice.gain *= self.limiter_gain);
        }
        self.voices = voices;
        self.update_stats();
    }

    fn update_stats(&mut self) {
        let (mut power, mut peak) = (0.0, 0.0);
        for voice in &self.voices {
            let level = voice.sound.level.unwrap_or_default();
            power += (voice.gain * level.rms) * (voice.gain * level.rms);
            peak += voice.peak();
            let twins = self.voices.iter().filter(|other| Arc::ptr_eq(&other.asset, &voice.asset));
            if let Some(stats) = self.stats.get_mut(&voice.asset) {
                stats.peak_gain = stats.peak_gain.max(voice.gain);
                stats.max_overlap = stats.max_overlap.max(twins.clone().count());
                stats.max_stacked_loops =
                    stats.max_stacked_loops.max(twins.filter(|it| it.is_stackable()).count());
            }
        }
        self.level = Level { rms: power.sqrt(), peak };
        self.loudest =
            Level { rms: self.loudest.rms.max(self.level.rms), peak: self.loudest.peak.max(peak) };
        self.peak_voices = self.peak_voices.max(self.voices.len());
    }
}
