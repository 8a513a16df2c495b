//! Rigs written as glTF, and an animator to tick.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use tickpit_animator::{Animator, Controller, Graph, Placement, PlayOptions, Rig};

#[derive(Clone, Default)]
pub struct Model {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub fn about_x(degrees: f64) -> Vec<f64> {
    DQuat::from_rotation_x(degrees.to_radians()).to_array().into()
}

#[track_caller]
pub fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

impl Model {
    /// Each joint is a name, its parent's name, and its position relative to the parent.
    pub fn of(joints: &[(&str, &str, [f64; 3])]) -> Self {
        let nodes = joints.iter().map(|(name, _, translation)| {
            let children: Vec<_> = (0..joints.len()).filter(|&it| joints[it].1 == *name).collect();
            json!({"name": name, "translation": translation, "children": children})
        });
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": Vec::from_iter(nodes),
            "skins": [{"joints": Vec::from_iter(0..joints.len())}],
            "animations": [], "meshes": [], "accessors": [], "bufferViews": [],
        });
        Self { json, bytes: Vec::new() }
    }

    /// A metre tall at the hips, with one arm. The tips of its legs have these names.
    pub fn biped([left, right]: [&str; 2]) -> Self {
        Self::of(&[
            ("hips", "", [0.0, 1.0, 0.0]),
            ("spine", "hips", [0.0, 0.3, 0.0]),
            ("head", "spine", [0.0, 0.3, 0.0]),
            ("arm", "spine", [0.2, 0.2, 0.0]),
            ("elbow", "arm", [0.3, 0.0, 0.0]),
            ("hand", "elbow", [0.3, 0.0, 0.0]),
            ("leg_l", "hips", [0.2, 0.0, 0.0]),
            (left, "leg_l", [0.0, -1.0, 0.0]),
            ("leg_r", "hips", [-0.2, 0.0, 0.0]),
            (right, "leg_r", [0.0, -1.0, 0.0]),
        ])
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.push(
            "bufferViews",
            json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start}),
        )
    }

    fn accessor(&mut self, rows: &[Vec<f64>]) -> usize {
        let view = self.view(rows.iter().flatten().flat_map(|&it| (it as f32).to_le_bytes()));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][rows[0].len() - 1];
        self.push(
            "accessors",
            json!({"bufferView": view, "count": rows.len(), "type": kind, "componentType": 5126}),
        )
    }

    /// Adds a mesh of which only the extent is known, and returns its index.
    pub fn mesh(&mut self, min: [f64; 3], max: [f64; 3]) -> usize {
        let positions =
            json!({"count": 8, "type": "VEC3", "componentType": 5126, "min": min, "max": max});
        let positions = self.push("accessors", positions);
        self.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}))
    }

    pub fn channel(
        mut self,
        clip: &str,
        (joint, path): (&str, &str),
        how: &str,
        times: &[f64],
        values: &[Vec<f64>],
    ) -> Self {
        let input = self.accessor(&Vec::from_iter(times.iter().map(|&time| vec![time])));
        let output = self.accessor(values);
        let place =
            |list: &Value, name| list.as_array().unwrap().iter().position(|it| it["name"] == name);
        let node = place(&self.json["nodes"], joint).unwrap();
        let clip = place(&self.json["animations"], clip).unwrap_or_else(|| {
            self.push("animations", json!({"name": clip, "channels": [], "samplers": []}))
        });
        let animation = &mut self.json["animations"][clip];
        let samplers = animation["samplers"].as_array_mut().unwrap();
        samplers.push(json!({"input": input, "output": output, "interpolation": how}));
        let channel =
            json!({"sampler": samplers.len() - 1, "target": {"node": node, "path": path}});
        animation["channels"].as_array_mut().unwrap().push(channel);
        self
    }

    /// Turns a joint about X through these angles, spread evenly over the clip.
    pub fn turning(self, clip: &str, joint: &str, seconds: f64, degrees: &[f64]) -> Self {
        let times: Vec<_> = (0..degrees.len())
            .map(|key| seconds * key as f64 / (degrees.len() - 1) as f64)
            .collect();
        self.channel(
            clip,
            (joint, "rotation"),
            "LINEAR",
            &times,
            &Vec::from_iter(degrees.iter().map(|&it| about_x(it))),
        )
    }

    /// In place: each leg slides back for half of the cycle, and swings forward for the other.
    pub fn walking(mut self, clip: &str, seconds: f64, speed: f64) -> Self {
        let (times, reach) =
            ([0.0, 0.25, 0.5, 0.75, 1.0].map(|it| it * seconds), speed * seconds / 4.0);
        let cycle = [(0.0, reach), (0.0, 0.0), (0.0, -reach), (0.2, 0.0)];
        for (leg, x, phase) in [("leg_l", 0.2, 0), ("leg_r", -0.2, 2)] {
            let keys = Vec::from_iter(
                (0..5).map(|key| cycle[(key + phase) % 4]).map(|(y, z)| vec![x, y, z]),
            );
            self = self.channel(clip, (leg, "translation"), "LINEAR", &times, &keys);
        }
        self
    }

    /// Carries the hips forward.
    pub fn travelling(self, clip: &str, seconds: f64, meters: f64) -> Self {
        let keys = [vec![0.0, 1.0, 0.0], vec![0.0, 1.0, meters]];
        self.channel(clip, ("hips", "translation"), "LINEAR", &[0.0, seconds], &keys)
    }

    pub fn file(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        let uri =
            format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.bytes));
        json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        json.to_string().into_bytes()
    }

    pub fn rig(&self) -> Rig {
        Rig::read(&self.file(), &|_| None).unwrap()
    }

    pub fn graph(&self, spec: Value, scale: f64) -> Result<Graph, Vec<String>> {
        Graph::new(self.rig(), &serde_json::from_value(spec).unwrap(), scale)
            .map_err(|mistakes| mistakes.iter().map(ToString::to_string).collect())
    }

    pub fn puppet(&self, spec: Value) -> Puppet {
        self.scaled_puppet(spec, 1.0)
    }

    pub fn scaled_puppet(&self, spec: Value, scale: f64) -> Puppet {
        let animator = Animator::new(Arc::new(self.graph(spec, scale).unwrap()));
        let (placement, controller) = Default::default();
        Puppet { animator, placement, controller, frame: 0, nodes: self.json["nodes"].clone() }
    }
}

/// The spine is at 10°, 40° or 70° in `low`, `mid` and `high`. `swing` takes it from 0° to 60° in a
/// second, and `wave` does the same to the arm in half a second.
pub fn bowing_biped() -> Model {
    Model::biped(["foot_l", "foot_r"])
        .turning("low", "spine", 1.0, &[10.0, 10.0])
        .turning("mid", "spine", 1.0, &[40.0, 40.0])
        .turning("high", "spine", 1.0, &[70.0, 70.0])
        .turning("swing", "spine", 1.0, &[0.0, 60.0])
        .turning("wave", "arm", 0.5, &[0.0, 60.0])
}

pub fn options(options: Value) -> PlayOptions {
    serde_json::from_value(options).unwrap()
}

/// An animator under test, together with the inputs of its ticks.
pub struct Puppet {
    pub animator: Animator,
    pub placement: Placement,
    pub controller: Controller,
    pub frame: u64,
    nodes: Value,
}

impl std::ops::Deref for Puppet {
    type Target = Animator;

    fn deref(&self) -> &Animator {
        &self.animator
    }
}

impl std::ops::DerefMut for Puppet {
    fn deref_mut(&mut self) -> &mut Animator {
        &mut self.animator
    }
}

impl Puppet {
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.frame += 1;
            self.placement.position += self.controller.velocity / 60.0;
            self.animator.advance(self.frame, 1.0 / 60.0, &self.placement, &self.controller);
        }
        self
    }

    fn node(&self, joint: &str) -> usize {
        self.nodes.as_array().unwrap().iter().position(|node| node["name"] == joint).unwrap()
    }

    fn local(&self, node: usize) -> tickpit_animator::Transform {
        self.pose().transforms()[self.graph().rig().nodes().position(|it| it == node).unwrap()]
    }

    /// A joint's turn about X.
    pub fn degrees(&self, joint: &str) -> f64 {
        self.local(self.node(joint)).rotation.to_scaled_axis().x.to_degrees()
    }

    /// The world position of a point given in a joint's own space.
    pub fn point(&self, joint: &str, mut point: DVec3) -> DVec3 {
        let (nodes, mut node) = (self.nodes.as_array().unwrap(), Some(self.node(joint)));
        while let Some(index) = node {
            let local = self.local(index);
            point = local.translation + local.rotation * (local.scale * point);
            node = nodes
                .iter()
                .position(|it| it["children"].as_array().unwrap().contains(&json!(index)));
        }
        self.placement.to_world(point * self.graph().scale())
    }

    pub fn place(&self, joint: &str) -> DVec3 {
        self.point(joint, DVec3::ZERO)
    }

    pub fn feel(&self) -> Value {
        json!(self.report("puppet", &self.placement))
    }

    /// Each ended one-shot as its event, its name and whether it was interrupted.
    pub fn endings(&mut self) -> Value {
        self.take_endings()
            .into_iter()
            .map(|it| json!([it.event, it.name, it.interrupted]))
            .collect()
    }
}
