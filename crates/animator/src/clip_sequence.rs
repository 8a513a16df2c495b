//! One or more clips played end to end, as a single timeline that may loop over a part of itself.

use glam::DVec3;

use crate::Graph;

#[derive(Debug, Clone)]
pub(crate) struct ClipSequence {
    /// Never empty.
    pub clips: Vec<usize>,
    pub seconds: f64,
    /// The start and the end of the looped part, as fractions of the length. Playback starts at 0,
    /// and then repeats this part.
    pub range: Option<[f64; 2]>,
}

impl ClipSequence {
    pub fn part(&self) -> [f64; 2] {
        self.range.unwrap_or([0.0, 1.0])
    }

    pub fn cycle_seconds(&self) -> f64 {
        let [start, end] = self.part();
        (end - start) * self.seconds
    }

    /// The time within the sequence after `played` seconds, and the number of completed loops.
    fn position_after(&self, played: f64, loops: bool) -> (f64, f64) {
        let (end, cycle) = (self.part()[1] * self.seconds, self.cycle_seconds());
        if !loops || played < end || cycle <= 0.0 {
            return (played.min(self.seconds), 0.0);
        }
        let laps = ((played - end) / cycle).floor() + 1.0;
        (played - laps * cycle, laps)
    }

    /// The current clip after `played` seconds, and the time within that clip.
    pub fn playhead(&self, graph: &Graph, played: f64, loops: bool) -> (usize, f64) {
        let (mut place, _) = self.position_after(played, loops);
        let last = self.clips.len() - 1;
        for &clip in &self.clips[..last] {
            match graph.rig.clips[clip].seconds {
                seconds if place < seconds => return (clip, place),
                seconds => place -= seconds,
            }
        }
        (self.clips[last], place)
    }

    /// The root's total travel after `played` seconds, in the file's units.
    pub fn travel(&self, graph: &Graph, played: f64, loops: bool) -> DVec3 {
        let up_to = |mut place: f64| {
            self.clips.iter().fold(DVec3::ZERO, |travel, &clip| {
                let part = graph.root_paths[clip].at(place);
                place -= graph.rig.clips[clip].seconds;
                travel + part
            })
        };
        let (place, laps) = self.position_after(played, loops);
        let [start, end] = self.part().map(|fraction| up_to(fraction * self.seconds));
        up_to(place) + (end - start) * laps
    }
}
