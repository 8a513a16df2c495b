//! Finds which joints are a rig's feet, and reports the method used and its confidence.

use super::{BindMetrics, SampledClip};
use crate::Rig;

const MAX_FEET: usize = 4;

/// A foot is at most this fraction of the way up the rig, in its bind pose and when it is planted.
const NEAR_THE_GROUND: f64 = 0.15;

/// Two limb tips that branch below this fraction of the rig's height are toes of the same foot.
const ANKLE_HEIGHT: f64 = 0.25;

#[derive(Debug, Clone, Default)]
pub(crate) struct Feet {
    pub joints: Vec<usize>,
    pub method: &'static str,
    /// The confidence and the reason, or `None` if no feet were found.
    pub evidence: Option<(f64, String)>,
    pub unknown: Vec<String>,
}

struct Search<'a> {
    rig: &'a Rig,
    metrics: &'a BindMetrics,
    /// The clips that loop, by name.
    loops: Vec<(&'a str, &'a SampledClip)>,
}

impl Feet {
    pub fn find(
        rig: &Rig,
        metrics: &BindMetrics,
        sampled_clips: &[SampledClip],
        declared: &[String],
    ) -> Self {
        let loops = rig.clip_names().zip(sampled_clips);
        let loops =
            loops.filter(|(_, sampled)| !sampled.seam_into(sampled, rig, metrics).jumps).collect();
        let search = Search { rig, metrics, loops };
        let found = match declared {
            [] => search.by_names().or_else(|| search.by_motion()),
            _ => search.as_declared(declared),
        };
        let none = Self { joints: Vec::new(), method: "none", evidence: None, unknown: Vec::new() };
        let unknown = declared.iter().filter(|name| rig.joint_named(name).is_none()).cloned();
        Self { unknown: unknown.collect(), ..found.or_else(|| search.by_height()).unwrap_or(none) }
    }
}

fn is_named_a_foot(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    ["foot", "toe", "ankle"].iter().any(|word| name.contains(word))
        && !words.any(|word| ["ik", "pole", "target"].contains(&word))
}

impl Search<'_> {
    fn height(&self, joint: usize) -> f64 {
        self.metrics.positions[joint].y
    }

    fn list(&self, joints: &[usize]) -> String {
        let names: Vec<_> = joints.iter().map(|&joint| self.rig.name(joint)).collect();
        match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
            _ => names.concat(),
        }
    }

    fn feet(
        &self,
        joints: Vec<usize>,
        method: &'static str,
        confidence: f64,
        reason: String,
    ) -> Option<Feet> {
        let evidence = Some((confidence, reason));
        (joints.len() >= 2).then_some(Feet { joints, method, evidence, unknown: Vec::new() })
    }

    /// The lowest joint of each group, for up to four groups, in the order of the rig.
    fn lowest_of_each_group(
        &self,
        mut joints: Vec<usize>,
        are_same_group: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        joints.sort_by(|&a, &b| self.height(a).total_cmp(&self.height(b)).then(b.cmp(&a)));
        let mut kept: Vec<usize> = Vec::new();
        for joint in joints {
            if kept.len() < MAX_FEET && !kept.iter().any(|&other| are_same_group(joint, other)) {
                kept.push(joint);
            }
        }
        self.rig.joints.iter().copied().filter(|joint| kept.contains(joint)).collect()
    }

    fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.rig.lineage(a).find(|&ancestor| self.rig.is_under(b, ancestor))
    }

    /// The last joint of each limb, if that joint satisfies `passes`.
    fn tips(&self, passes: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_tip = |joint: usize| self.rig.bones.iter().all(|bone| bone.parent != Some(joint));
        let tips = self.rig.joints.iter().copied().filter(|&joint| is_tip(joint) && passes(joint));
        // A root at floor level is low too, but it is not an ankle: it has high joints under it in
        // the hierarchy.
        let is_low = |bone: usize| self.metrics.height_fraction(self.height(bone)) < ANKLE_HEIGHT;
        let is_an_ankle = |common_ancestor: usize| {
            self.rig
                .joints
                .iter()
                .all(|&joint| !self.rig.is_under(joint, common_ancestor) || is_low(joint))
        };
        self.lowest_of_each_group(tips.collect(), |a, b| {
            self.common_ancestor(a, b).is_some_and(is_an_ankle)
        })
    }

    fn as_declared(&self, names: &[String]) -> Option<Feet> {
        let firsts =
            names.iter().enumerate().filter(|(index, name)| !names[..*index].contains(name));
        let joints: Vec<_> =
            firsts.filter_map(|(_, name)| self.rig.joint_named(name)).take(MAX_FEET).collect();
        let reason = format!("The animator's `feet` names {}.", self.list(&joints));
        self.feet(joints, "animator", 1.0, reason)
    }

    fn by_names(&self) -> Option<Feet> {
        let is_named = |joint: usize| is_named_a_foot(self.rig.name(joint));
        let named = self.rig.joints.iter().copied().filter(|&joint| is_named(joint));
        let joints = self.lowest_of_each_group(named.collect(), |a, b| {
            self.common_ancestor(a, b).is_some_and(is_named)
        });
        let opening = format!("{} are named as feet", self.list(&joints));
        let plants = |sampled: &SampledClip| {
            joints.iter().all(|&foot| sampled.stance(foot, self.metrics).is_some())
        };
        let Some(&(clip, sampled)) = self.loops.iter().find(|(_, sampled)| plants(sampled)) else {
            return self.feet(
                joints,
                "names",
                0.7,
                format!("{opening}, but no looping clip plants them."),
            );
        };
        let mut others = self.planted_by(sampled);
        others.retain(|&tip| !self.rig.lineage(tip).any(is_named));
        let also = match others.len() {
            0 => String::new(),
            _ => {
                format!("; it also plants {}, which count if `feet` names them", self.list(&others))
            }
        };
        self.feet(
            joints,
            "names",
            0.95,
            format!("{opening}, and the clip {clip} plants them{also}."),
        )
    }

    fn planted_by(&self, sampled: &SampledClip) -> Vec<usize> {
        self.tips(|tip| {
            (sampled.stance(tip, self.metrics))
                .is_some_and(|it| self.metrics.height_fraction(it.lowest) < NEAR_THE_GROUND)
        })
    }

    fn by_motion(&self) -> Option<Feet> {
        let in_turn = self.loops.iter().rev().filter_map(|&(clip, sampled)| {
            let joints = self.planted_by(sampled);
            let stances: Vec<_> =
                joints.iter().filter_map(|&it| sampled.stance(it, self.metrics)).collect();
            let differ = stances.windows(2).any(|pair| pair[0].is_planted != pair[1].is_planted);
            differ.then_some((clip, joints))
        });
        let (clip, joints) = in_turn.max_by_key(|(_, joints)| joints.len())?;
        let reason =
            format!("The clip {clip} plants {} and lifts them in turn.", self.list(&joints));
        self.feet(joints, "motion", 0.8, reason)
    }

    fn by_height(&self) -> Option<Feet> {
        // The low parts of a model with no skin are more often hinges or wheels.
        if !self.rig.is_skinned {
            return None;
        }
        let joints =
            self.tips(|tip| self.metrics.height_fraction(self.height(tip)) < NEAR_THE_GROUND);
        let highest = joints
            .iter()
            .map(|&it| self.metrics.height_fraction(self.height(it)))
            .fold(0.0, f64::max);
        let reason = format!(
            "{} end the lowest limbs of the bind pose, within {:.0}% of its height from the ground.",
            self.list(&joints),
            (highest * 100.0).ceil().max(1.0)
        );
        self.feet(joints, "bind", 0.4, reason)
    }
}
