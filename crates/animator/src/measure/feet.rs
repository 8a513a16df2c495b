//! Which joints are a rig's feet, how that was decided, and how sure it is.

use super::{Stature, Take};
use crate::Rig;

const MAX_FEET: usize = 4;

/// A foot is at most this far up the rig, in its bind pose and when it is planted.
const NEAR_THE_GROUND: f64 = 0.15;

/// Two tips that part below this share of the way up are toes of one foot.
const ANKLE_HEIGHT: f64 = 0.25;

#[derive(Debug, Clone, Default)]
pub(crate) struct Feet {
    pub joints: Vec<usize>,
    pub method: &'static str,
    /// The confidence and the reason, unless none were found.
    pub evidence: Option<(f64, String)>,
    pub unknown: Vec<String>,
}

struct Search<'a> {
    rig: &'a Rig,
    stature: &'a Stature,
    /// The clips that loop, by name.
    loops: Vec<(&'a str, &'a Take)>,
}

impl Feet {
    pub fn find(rig: &Rig, stature: &Stature, takes: &[Take], declared: &[String]) -> Self {
        let loops = rig.clip_names().zip(takes);
        let loops = loops.filter(|(_, take)| !take.seam_into(take, rig, stature).jumps).collect();
        let search = Search { rig, stature, loops };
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
        self.stature.positions[joint].y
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
        sure: f64,
        reason: String,
    ) -> Option<Feet> {
        let evidence = Some((sure, reason));
        (joints.len() >= 2).then_some(Feet { joints, method, evidence, unknown: Vec::new() })
    }

    /// The lowest joint of each group, for up to four groups, in the order of the rig.
    fn one_each(
        &self,
        mut joints: Vec<usize>,
        are_one: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        joints.sort_by(|&a, &b| self.height(a).total_cmp(&self.height(b)).then(b.cmp(&a)));
        let mut kept: Vec<usize> = Vec::new();
        for joint in joints {
            if kept.len() < MAX_FEET && !kept.iter().any(|&other| are_one(joint, other)) {
                kept.push(joint);
            }
        }
        self.rig.joints.iter().copied().filter(|joint| kept.contains(joint)).collect()
    }

    fn fork(&self, a: usize, b: usize) -> Option<usize> {
        self.rig.lineage(a).find(|&ancestor| self.rig.is_under(b, ancestor))
    }

    /// The end of each limb that passes a test.
    fn tips(&self, passes: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_tip = |joint: usize| self.rig.bones.iter().all(|bone| bone.parent != Some(joint));
        let tips = self.rig.joints.iter().copied().filter(|&joint| is_tip(joint) && passes(joint));
        // A root at floor level is low too, but it also carries what is high.
        let is_low = |bone: usize| self.stature.share_up(self.height(bone)) < ANKLE_HEIGHT;
        let is_an_ankle = |fork: usize| {
            self.rig.joints.iter().all(|&joint| !self.rig.is_under(joint, fork) || is_low(joint))
        };
        self.one_each(tips.collect(), |a, b| self.fork(a, b).is_some_and(is_an_ankle))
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
        let joints = self.one_each(named.collect(), |a, b| self.fork(a, b).is_some_and(is_named));
        let opening = format!("{} are named as feet", self.list(&joints));
        let plants =
            |take: &Take| joints.iter().all(|&foot| take.stance(foot, self.stature).is_some());
        let Some(&(clip, take)) = self.loops.iter().find(|(_, take)| plants(take)) else {
            return self.feet(
                joints,
                "names",
                0.7,
                format!("{opening}, but no looping clip plants them."),
            );
        };
        let mut others = self.planted_by(take);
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

    fn planted_by(&self, take: &Take) -> Vec<usize> {
        self.tips(|tip| {
            (take.stance(tip, self.stature))
                .is_some_and(|it| self.stature.share_up(it.lowest) < NEAR_THE_GROUND)
        })
    }

    fn by_motion(&self) -> Option<Feet> {
        let in_turn = self.loops.iter().rev().filter_map(|&(clip, take)| {
            let joints = self.planted_by(take);
            let stances: Vec<_> =
                joints.iter().filter_map(|&it| take.stance(it, self.stature)).collect();
            let differ = stances.windows(2).any(|pair| pair[0].is_planted != pair[1].is_planted);
            differ.then_some((clip, joints))
        });
        let (clip, joints) = in_turn.max_by_key(|(_, joints)| joints.len())?;
        let reason =
            format!("The clip {clip} plants {} and lifts them in turn.", self.list(&joints));
        self.feet(joints, "motion", 0.8, reason)
    }

    fn by_height(&self) -> Option<Feet> {
        let joints = self.tips(|tip| self.stature.share_up(self.height(tip)) < NEAR_THE_GROUND);
        let highest =
            joints.iter().map(|&it| self.stature.share_up(self.height(it))).fold(0.0, f64::max);
        let reason = format!(
            "{} end the lowest limbs of the bind pose, within {:.0}% of its height from the ground.",
            self.list(&joints),
            (highest * 100.0).ceil().max(1.0)
        );
        self.feet(joints, "bind", 0.4, reason)
    }
}
