//! Finds a model that does not face the way that it is said to, from the way that its clips walk.
//!
//! Poses alone cannot tell a walk from a backward walk. So only clips that are meant to go ahead
//! count, and all of them must agree.

use std::fmt;

use glam::DVec3;
use tickpit_text::quote;

use super::{Graph, Point, State};
use crate::{Forward, Source};

/// The cosine of 30°. A clip that goes further than that from every axis decides nothing.
const ALONG_AN_AXIS: f64 = 0.866;

const GAITS: [&str; 9] =
    ["walk", "run", "jog", "sprint", "trot", "gallop", "move", "forward", "fwd"];
const OTHER_WAYS: [&str; 14] = [
    "back", "bwd", "bck", "reverse", "retreat", "strafe", "side", "left", "right", "turn", "dodge",
    "crab", "moon", "wall",
];
const OTHER_WAYS_IN_SHORT: [&str; 16] = [
    "b", "l", "r", "bl", "br", "bw", "fl", "fr", "lt", "rt", "rev", "45", "90", "135", "180", "270",
];

/// A model that walks another way than ahead. It displays as the cause, to which a caller adds
/// its own way to set `forward`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrongFacing {
    /// The value that would make it walk ahead.
    pub forward: Forward,
    declared: Forward,
    clip: String,
}

impl fmt::Display for WrongFacing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { forward, declared, clip } = self;
        let how = if forward.axis().dot(declared.axis()) < -0.5 { "backwards" } else { "sideways" };
        write!(
            out,
            "animator-facing: the clip {} goes toward {forward}, but the model is taken to face \
             {declared}, so it walks {how}",
            quote(clip)
        )
    }
}

/// `headings` has the direction in which each clip covers ground, in the rig's frame, if it does.
pub(super) fn check(
    graph: &Graph,
    headings: &[Option<DVec3>],
    has_feet: bool,
) -> Option<WrongFacing> {
    let rig = &graph.rig;
    let is_meant_ahead = |state: &State, point: &Point, clip: usize| {
        let names = [&state.name, &rig.clips[clip].name];
        // With no feet, a clip named `move` may well be a sliding door's.
        let is_named = has_feet && state.points.len() == 1 && names.iter().any(|it| is_a_gait(it));
        (is_named || is_blended_ahead(graph, state, point))
            && !names.iter().any(|name| names_another_way(name))
    };
    // There is a state for each clip too, so this covers the clips that no declared state plays.
    let points = graph.states.iter().flat_map(|it| it.points.iter().map(move |point| (it, point)));
    let clips = points.flat_map(|(state, point)| {
        point.sequence.clips.iter().filter(move |&&clip| is_meant_ahead(state, point, clip))
    });
    let mut votes = clips.filter_map(|&clip| {
        let heading = rig.forward.rotation().inverse() * headings[clip]?;
        Some((clip, Forward::ALL.into_iter().find(|it| it.axis().dot(heading) > ALONG_AN_AXIS)))
    });
    let (clip, first) = votes.next()?;
    let forward = first.filter(|&it| it != rig.forward && votes.all(|vote| vote.1 == first))?;
    Some(WrongFacing { forward, declared: rig.forward, clip: rig.clips[clip].name.clone() })
}

/// Whether a blend tree plays this point when the entity goes straight ahead.
fn is_blended_ahead(graph: &Graph, state: &State, point: &Point) -> bool {
    let is_ahead = |axis: Option<usize>| {
        matches!(
            axis.and_then(|parameter| graph.parameters[parameter].source),
            Some(Source::Speed | Source::InputSpeed | Source::StrafeY | Source::InputStrafeY)
        )
    };
    let ([x, y], at) = (state.axes, point.at);
    is_ahead(x) && at.x > 0.0 && at.y == 0.0 || is_ahead(y) && at.y > 0.0 && at.x == 0.0
}

fn is_a_gait(name: &str) -> bool {
    words(name).iter().any(|word| GAITS.iter().any(|gait| word.starts_with(gait)))
}

fn names_another_way(name: &str) -> bool {
    words(name).iter().any(|word| {
        OTHER_WAYS_IN_SHORT.contains(&word.as_str())
            || OTHER_WAYS.iter().any(|way| word.contains(way))
    })
}

/// `Armature|WalkL45` has the words `armature`, `walk`, `l` and `45`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let is_one_word = |&a: &char, &b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    letters.chunk_by(is_one_word).map(|word| String::from_iter(word).to_lowercase()).collect()
}
