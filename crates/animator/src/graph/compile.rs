//! Checks a spec against its rig, and reports all of its mistakes at once.

use glam::{DVec2, DVec3};
use tickpit_protocol::input::{Key, Mistake};
use tickpit_text::{quote, unknown};

use super::{Graph, Parameter, Point, State};
use crate::{
    AnimatorSpec, BlendSpec, ChainSpec, LookAtSpec, Rig, Source, StateSpec,
    clip_sequence::ClipSequence, ik::Chain, look_at::LookAt,
};

struct Compiler<'a> {
    rig: &'a Rig,
    spec: &'a AnimatorSpec,
    mistakes: Vec<Mistake>,
}

fn under(path: &[Key], key: impl Into<Key>) -> Vec<Key> {
    [path, &[key.into()]].concat()
}

pub(super) fn graph(rig: Rig, spec: &AnimatorSpec, scale: f64) -> Result<Graph, Vec<Mistake>> {
    let mut compiler = Compiler { rig: &rig, spec, mistakes: Vec::new() };
    let mut states: Vec<_> =
        spec.states.iter().map(|(name, it)| compiler.state(name, it)).collect();
    for name in rig.clip_names() {
        states.push(
            compiler.state(name, &StateSpec { clip: Some(name.into()), ..StateSpec::default() }),
        );
    }
    let chains = spec.ik.iter().filter_map(|(name, chain)| compiler.chain(name, chain)).collect();
    let look_at = spec.look_at.as_ref().and_then(|look_at| compiler.look_at(look_at));
    let parameters = spec.parameters.iter().map(|(name, parameter)| Parameter {
        name: name.clone(),
        value: parameter.value.unwrap_or(0.0),
        source: parameter.source,
        smoothing: parameter.smoothing.unwrap_or(0.0),
    });
    let mut mistakes = compiler.mistakes;
    let mut graph = Graph {
        rig,
        scale,
        states,
        declared: spec.states.len(),
        initial: None,
        parameters: parameters.collect(),
        chains,
        look_at,
        root_paths: Vec::new(),
        measurements: Default::default(),
    };
    match spec.initial.as_deref().map(|name| graph.state_named(name)).transpose() {
        Ok(initial) => graph.initial = initial,
        Err(error) => mistakes.push(Mistake::at(["initial".into()], error.to_string())),
    }
    for (name, once) in spec.states.iter().filter_map(|(name, it)| Some((name, it.once.as_ref()?)))
    {
        let interrupt_errors =
            once.interrupt.iter().flatten().filter_map(|it| graph.playable_named(it).err());
        let path = || ["states", name, "once"].map(Key::from);
        let errors = graph.check_options(once).err().into_iter().chain(interrupt_errors);
        mistakes.extend(errors.map(|error| Mistake::at(path(), error.to_string())));
    }
    if mistakes.is_empty() { Ok(graph) } else { Err(mistakes) }
}

impl Compiler<'_> {
    fn report(&mut self, path: Vec<Key>, message: impl Into<String>) {
        self.mistakes.push(Mistake::at(path, message));
    }

    fn joint(&mut self, path: Vec<Key>, name: &str) -> Option<usize> {
        let found = self.rig.joint_named(name);
        if found.is_none() {
            self.report(path, unknown("joint", name, self.rig.joint_names()));
        }
        found
    }

    /// Looks up a list of joints, and checks that each is a descendant of the joint before it.
    fn joint_chain(&mut self, path: &[Key], names: &[String]) -> Option<Vec<usize>> {
        let path = under(path, "joints");
        let joints: Vec<_> = names.iter().map(|name| self.joint(path.clone(), name)).collect();
        let joints: Vec<_> = joints.into_iter().collect::<Option<_>>()?;
        let descends = |pair: &[usize]| pair[0] != pair[1] && self.rig.is_under(pair[1], pair[0]);
        if joints.is_empty() || !joints.windows(2).all(descends) {
            self.report(
                path,
                "each joint must hang from the one before; list them from the top down",
            );
            return None;
        }
        Some(joints)
    }

    fn parameter(&mut self, path: Vec<Key>, name: &str, state: &StateSpec) -> Option<usize> {
        let names = self.spec.parameters.keys().map(String::as_str);
        let Some(index) = names.clone().position(|known| known == name) else {
            self.report(
                path,
                format!("animator-param-unknown: {}", unknown("parameter", name, names)),
            );
            return None;
        };
        let source = self.spec.parameters[name].source;
        if state.root_motion == Some(true)
            && matches!(source, Some(Source::Speed | Source::StrafeX | Source::StrafeY))
        {
            let message = format!(
                "animator-root-motion-source: root motion makes the velocity that {} reports, so \
                 the state would read its own output; bind it to inputSpeed, inputStrafeX or inputStrafeY",
                quote(name)
            );
            self.report(path, message);
        }
        Some(index)
    }

    fn sequence(
        &mut self,
        path: &[Key],
        key: &str,
        names: &[String],
        range: [Option<f64>; 2],
    ) -> ClipSequence {
        let mut clips = Vec::new();
        for name in names {
            match self.rig.clip_named(name) {
                Some(clip) => clips.push(clip),
                None => self.report(under(path, key), unknown("clip", name, self.rig.clip_names())),
            }
        }
        let range =
            (range != [None; 2]).then(|| [range[0].unwrap_or(0.0), range[1].unwrap_or(1.0)]);
        if range.is_some_and(|[start, end]| !(0.0 <= start && start < end && end <= 1.0)) {
            let message = "a loop range is a part of its clip; keep 0 <= loopStart < loopEnd <= 1";
            self.report(under(path, "loopStart"), message);
        }
        ClipSequence {
            seconds: clips.iter().map(|&clip| self.rig.clips[clip].seconds).sum(),
            clips,
            range,
        }
    }

    fn points(&mut self, path: &[Key], blend: &BlendSpec) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for (index, point) in blend.points.iter().enumerate() {
            let path = under(&under(path, "points"), index);
            if point.at_y.is_some() && blend.parameter_y.is_none() {
                self.report(under(&path, "atY"), "the tree has one axis; give it a `parameterY`");
            }
            let at = DVec2::new(point.at, point.at_y.unwrap_or(0.0));
            if points.iter().any(|other| other.at.distance(at) < 1e-6) {
                self.report(under(&path, "at"), "another point is here already; move one");
            }
            let clip = std::slice::from_ref(&point.clip);
            let sequence = self.sequence(&path, "clip", clip, [point.loop_start, point.loop_end]);
            points.push(Point { sequence, at, ref_speed: point.ref_speed, pace: 0.0 });
        }
        points
    }

    fn state(&mut self, name: &str, spec: &StateSpec) -> State {
        let path = [Key::from("states"), name.into()];
        let (range, blend_path) = ([spec.loop_start, spec.loop_end], under(&path, "blend"));
        let alone =
            |sequence| vec![Point { sequence, at: DVec2::ZERO, ref_speed: None, pace: 0.0 }];
        let points = match (&spec.clip, &spec.clips[..], &spec.blend) {
            (Some(clip), [], None) => {
                alone(self.sequence(&path, "clip", std::slice::from_ref(clip), range))
            }
            (None, clips @ [_, ..], None) => alone(self.sequence(&path, "clips", clips, [None; 2])),
            (None, [], Some(blend)) if !blend.points.is_empty() => self.points(&blend_path, blend),
            _ => {
                self.report(
                    path.to_vec(),
                    "a state plays one of `clip`, `clips` and `blend`; give one",
                );
                Vec::new()
            }
        };
        let loops = spec.loops.unwrap_or(true) && spec.once.is_none();
        if range != [None; 2] && !(loops && spec.clip.is_some()) {
            let message = "only a `clip` that loops, or a blend point, has a loop range; remove it";
            self.report(
                under(&path, if range[0].is_some() { "loopStart" } else { "loopEnd" }),
                message,
            );
        }
        if !spec.mask.is_empty() && spec.once.is_none() {
            self.report(under(&path, "mask"), "only a one-shot has a mask; add `once = {}`");
        }
        let tops: Vec<_> =
            spec.mask.iter().filter_map(|it| self.joint(under(&path, "mask"), it)).collect();
        let is_masked = |bone: &usize| tops.iter().any(|&top| self.rig.is_under(*bone, top));
        let mask =
            (!tops.is_empty()).then(|| (0..self.rig.bones.len()).filter(is_masked).collect());
        let blend = spec.blend.as_ref();
        let axes = [
            ("parameter", blend.map(|blend| &blend.parameter)),
            ("parameterY", blend.and_then(|blend| blend.parameter_y.as_ref())),
        ];
        State {
            name: name.into(),
            points,
            axes: axes.map(|(key, name)| self.parameter(under(&blend_path, key), name?, spec)),
            is_stride_matched: blend.is_some_and(|blend| blend.stride_match == Some(true)),
            loops,
            speed: spec.speed.unwrap_or(1.0),
            speed_param: (spec.speed_param.as_ref())
                .and_then(|name| self.parameter(under(&path, "speedParam"), name, spec)),
            fade: spec.fade,
            has_root_motion: spec.root_motion == Some(true),
            once: spec.once.clone(),
            mask,
        }
    }

    fn chain(&mut self, name: &str, spec: &ChainSpec) -> Option<Chain> {
        let path = [Key::from("ik"), name.into()];
        let Ok(joints) = self.joint_chain(&path, &spec.joints)?.try_into() else {
            self.report(
                under(&path, "joints"),
                "a chain has three joints, such as hip, knee and foot",
            );
            return None;
        };
        let pole =
            spec.pole.as_deref().and_then(|pole| pole.try_into().ok()).map(DVec3::from_array);
        Some(Chain { name: name.into(), joints, pole })
    }

    fn look_at(&mut self, spec: &LookAtSpec) -> Option<LookAt> {
        let limits = [spec.max_yaw.unwrap_or(80.0), spec.max_pitch.unwrap_or(60.0)];
        Some(LookAt {
            joints: self.joint_chain(&["lookAt".into()], &spec.joints)?,
            limits: limits.map(|degrees| degrees.abs().to_radians()).into(),
            smoothing: spec.smoothing.unwrap_or(0.2),
        })
    }
}
