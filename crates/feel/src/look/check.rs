//! Checks a look file against its assets, and checks that its parts agree with each other.
//!
//! A wrong state or sound in a cue is only a warning: the look still plays, and `/feel` counts it.

use std::{collections::BTreeMap, sync::Arc};

use tickpit_animator::{AnimatorError, Graph, normalize_path};
use tickpit_protocol::{
    check_color,
    input::{Key, Mistake},
};
use tickpit_text::unknown;

use super::{
    Bus, Files,
    file::{CameraKind, CueEntry, LookFile},
    sounds::Sound,
};
use crate::{mixer::BUILT_IN_BUSES, script::Sources, solids::FURTHEST_METERS, stage::EVENTS};

#[derive(Default)]
pub(super) struct Checked {
    pub rigs: BTreeMap<String, Arc<Graph>>,
    pub sounds: BTreeMap<Arc<str>, Sound>,
    pub buses: Vec<Bus>,
    pub scripts: Arc<Sources>,
    pub warnings: Vec<Mistake>,
    /// What `tickpit check` refuses, though a server still plays the look.
    pub defects: Vec<Mistake>,
}

pub(super) struct Checker<'a> {
    pub file: &'a LookFile,
    pub files: &'a Files,
    pub mistakes: &'a mut Vec<Mistake>,
    pub made: Checked,
}

pub(super) fn check(file: &LookFile, files: &Files, mistakes: &mut Vec<Mistake>) -> Checked {
    let mut checker = Checker { file, files, mistakes, made: Checked::default() };
    checker.rigs();
    checker.props();
    checker.camera();
    checker.audio();
    checker.behaviors();
    for (name, preset) in &file.particles {
        if let Err(why) = check_color(&preset.color) {
            checker.report(&["particles", name, "color"].map(Key::from), why);
        }
    }
    for (index, cue) in file.cues.iter().enumerate() {
        let at = |key: &str| ["cues".into(), index.into(), key.into()];
        checker.trigger(cue, at);
        checker.animator_calls(cue, at);
        checker.duration(cue, at);
        checker.other_calls(cue, at);
    }
    checker.sounds_of_scripts();
    checker.made
}

impl Checker<'_> {
    pub(super) fn report(&mut self, path: &[Key], message: impl Into<String>) {
        self.mistakes.push(Mistake::at(path.iter().cloned(), message));
    }

    pub(super) fn require<'a>(
        &mut self,
        path: &[Key],
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) {
        if known.clone().all(|known| known != name) {
            self.report(path, unknown(what, name, known.map(String::as_str)));
        }
    }

    fn props(&mut self) {
        let file = self.file;
        for (index, prop) in file.props.iter().enumerate() {
            let at = |key: &str| ["props".into(), index.into(), key.into()];
            if file.props[..index].iter().any(|other| other.id == prop.id) {
                self.report(&at("id"), "another prop has this id; change one");
            }
            if ["player-", "drone-"].iter().any(|start| prop.id.starts_with(start)) {
                self.report(&at("id"), "ids like this are the match's own; choose another");
            }
            if let Some(rig) = &prop.rig {
                self.require(&at("rig"), "rig", rig, file.rigs.keys());
            }
        }
    }

    fn camera(&mut self) {
        let (file, camera) = (self.file, &self.file.camera);
        let at = |key: &str| ["camera", key].map(Key::from);
        for (key, point) in [("position", &camera.position), ("lookAt", &camera.look_at)] {
            if point.iter().flatten().any(|axis| axis.abs() > FURTHEST_METERS) {
                self.report(
                    &at(key),
                    format!("is far from any map; keep within {FURTHEST_METERS} m"),
                );
            }
        }
        match (camera.kind, &camera.position, &camera.entity) {
            (CameraKind::Fixed, None, _) => {
                self.report(
                    &at("kind"),
                    "a fixed camera needs a `position`; add one as [x, up, y]",
                );
            }
            (CameraKind::Scene, _, None) => {
                self.report(&at("kind"), "a scene camera rides on a prop; add its id as `entity`");
            }
            (_, _, Some(id)) => {
                self.require(&at("entity"), "prop", id, file.props.iter().map(|it| &it.id))
            }
            _ => {}
        }
    }

    fn audio(&mut self) {
        let Some(audio) = &self.file.audio else { return };
        let plain =
            |name: &str, parent| Bus { name: name.into(), parent, volume: 1.0, is_muted: false };
        let mut buses: Vec<_> = BUILT_IN_BUSES
            .iter()
            .zip([None, Some(0), Some(0)])
            .map(|(it, parent)| plain(it, parent))
            .collect();
        for (index, entry) in audio.buses.iter().enumerate() {
            let at = |key: &str| ["audio".into(), "buses".into(), index.into(), key.into()];
            if audio.buses[..index].iter().any(|other| other.name == entry.name) {
                self.report(&at("name"), "this bus is listed twice; remove one");
            }
            let own = buses.iter().position(|bus| bus.name == entry.name).unwrap_or_else(|| {
                buses.push(plain(&entry.name, Some(0)));
                buses.len() - 1
            });
            if let Some(parent) = &entry.parent {
                self.require(
                    &at("parent"),
                    "earlier bus",
                    parent,
                    buses[..own].iter().map(|it| &it.name),
                );
                buses[own].parent = buses[..own].iter().position(|bus| bus.name == *parent);
            }
            (buses[own].volume, buses[own].is_muted) =
                (entry.volume.unwrap_or(1.0), entry.muted == Some(true));
        }
        for (asset, _) in audio.streamed.iter().filter(|(_, seconds)| **seconds <= 0.0) {
            self.report(
                &["audio", "streamed", asset].map(Key::from),
                "give its length, in seconds",
            );
        }
        self.made.buses = buses;
    }

    fn trigger(&mut self, cue: &CueEntry, at: impl Fn(&str) -> [Key; 3]) {
        let file = self.file;
        match (&cue.on, cue.during) {
            (Some(event), None) => {
                let states = file.rigs.values().flat_map(|rig| rig.animator.states.values());
                let options = states
                    .filter_map(|it| it.once.as_ref())
                    .chain(file.cues.iter().map(|it| &it.options));
                let events =
                    EVENTS.iter().copied().chain(options.filter_map(|it| it.event.as_deref()));
                // A script may name the event of a one-shot that it plays.
                if events.clone().all(|known| known != event) && !self.made.scripts.mention(event) {
                    self.report(&at("on"), unknown("event", event, events));
                }
                for (key, _) in [("emitter", cue.emitter.is_some()), ("reach", cue.reach.is_some())]
                    .iter()
                    .filter(|it| it.1)
                {
                    self.report(
                        &at(key),
                        "it lasts while something holds; use `while` in place of `on`",
                    );
                }
            }
            (None, Some(_)) => {}
            (Some(_), Some(_)) => {
                self.report(&at("while"), "a cue has `on` or `while`; remove one")
            }
            (None, None) => self.report(&at("on"), "is missing; give the cue `on` or `while`"),
        }
    }

    /// If every rig would refuse the call, returns an error message, from the units' rig if there
    /// is one.
    fn refusal<T>(&self, call: impl Fn(&Graph) -> Result<T, AnimatorError>) -> Option<String> {
        let rigs = &self.made.rigs;
        // A rig that has mistakes of its own may be the rig that the cue is meant for.
        if rigs.len() < self.file.rigs.len() || rigs.values().any(|graph| call(graph).is_ok()) {
            return None;
        }
        let meant =
            self.file.units.rig.as_ref().and_then(|name| rigs.get(name)).or(rigs.values().next());
        let error = meant.and_then(|graph| call(graph).err());
        Some(error.map_or_else(|| "there is no rig to call; add one".into(), |it| it.to_string()))
    }

    fn animator_calls(&mut self, cue: &CueEntry, at: impl Fn(&str) -> [Key; 3]) {
        let misses = [
            ("set", cue.set.as_ref().and_then(|name| self.refusal(|it| it.state_named(name)))),
            ("play", cue.play.as_ref().and_then(|name| self.refusal(|it| it.playable_named(name)))),
        ];
        let misses = misses.into_iter().filter_map(|(key, why)| Some(Mistake::at(at(key), why?)));
        self.made.warnings.extend(misses);
        let options = match cue.play {
            Some(_) => self.refusal(|graph| graph.check_options(&cue.options)),
            None => (cue.options != Default::default())
                .then(|| "these are for a `play`; add one".into()),
        };
        let reach =
            cue.reach.as_ref().and_then(|call| self.refusal(|it| it.chain_named(&call.chain)));
        let params =
            cue.param.keys().map(|name| ("param", self.refusal(|it| it.parameter_named(name))));
        let refusals: Vec<_> = params.chain([("options", options), ("reach", reach)]).collect();
        self.mistakes
            .extend(refusals.into_iter().filter_map(|(key, why)| Some(Mistake::at(at(key), why?))));
    }

    fn duration(&mut self, cue: &CueEntry, at: impl Fn(&str) -> [Key; 3]) {
        if cue.seconds.is_some() && cue.speed.is_none() && cue.param.is_empty() {
            self.report(&at("seconds"), "this is how long a `speed` or a `param` lasts; add one");
        }
        let lasts = |cue: &CueEntry| cue.on.is_some() && cue.seconds.is_none();
        let thaws = |other: &CueEntry| other.speed.is_some_and(|speed| speed > 0.0);
        if lasts(cue) && cue.speed == Some(0.0) && !self.file.cues.iter().any(thaws) {
            let why = "this freezes the rig for good; for a hit-stop, add `seconds = 0.1`";
            self.made.warnings.push(Mistake::at(at("speed"), why));
        }
    }

    fn other_calls(&mut self, cue: &CueEntry, at: impl Fn(&str) -> [Key; 3]) {
        let (file, buses) = (self.file, self.made.buses.clone());
        let presets = [
            ("burst", cue.burst.as_ref().map(|call| &call.preset)),
            ("emitter", cue.emitter.as_ref().map(|call| &call.preset)),
        ];
        for (key, name) in presets.into_iter().filter_map(|(key, name)| Some((key, name?))) {
            self.require(&at(key), "particle preset", name, file.particles.keys());
        }
        let named = [
            ("sound", cue.sound.as_ref().and_then(|call| call.bus.as_ref())),
            ("bus", cue.bus.as_ref().map(|call| &call.name)),
        ];
        for (key, name) in named.into_iter().filter_map(|(key, name)| Some((key, name?))) {
            self.require(&at(key), "bus", name, buses.iter().map(|bus| &bus.name));
        }
        if let Some(call) =
            cue.sound.as_ref().filter(|it| !self.made.sounds.contains_key(&*it.asset))
        {
            self.sound(&call.asset, at("sound"));
        }
    }

    pub(super) fn sound(&mut self, asset: &str, path: [Key; 3]) {
        let (Some(audio), Some(bytes)) = (&self.file.audio, self.files.get(&normalize_path(asset)))
        else {
            let why = match self.file.audio {
                Some(_) => unknown("sound", asset, self.files.keys().map(String::as_str)),
                None => "the look has no mixer, so this cannot play; add an `audio` table".into(),
            };
            return self.made.warnings.push(Mistake::at(path, why));
        };
        match audio.streamed.get(asset) {
            Some(&seconds) => {
                self.made.sounds.insert(asset.into(), Sound { seconds, level: None });
            }
            None => self.wav(asset, bytes, path),
        }
    }
}
