//! A clip, or several end to end, as one run of time that may loop over a part of itself.

use glam::DVec3;

use crate::Graph;

#[derive(Debug, Clone)]
pub(crate) struct Reel {
    /// Never empty.
    pub clips: Vec<usize>,
    pub seconds: f64,
    /// As fractions. It plays from 0 once, and then goes round this.
    pub range: Option<[f64; 2]>,
}

impl Reel {
    pub fn part(&self) -> [f64; 2] {
        self.range.unwrap_or([0.0, 1.0])
    }

    pub fn cycle_seconds(&self) -> f64 {
        let [start, end] = self.part();
        (end - start) * self.seconds
    }

    /// The place on the reel after playing for so long, and how often it has gone round.
    fn wind(&self, played: f64, loops: bool) -> (f64, f64) {
        let (end, cycle) = (self.part()[1] * self.seconds, self.cycle_seconds());
        if !loops || played < end || cycle <= 0.0 {
            return (played.min(self.seconds), 0.0);
        }
        let laps = ((played - end) / cycle).floor() + 1.0;
        (played - laps * cycle, laps)
    }

    /// The clip that is showing after playing for so long, and the time in it.
    pub fn playhead(&self, graph: &Graph, played: f64, loops: bool) -> (usize, f64) {
        let (mut place, _) = self.wind(played, loops);
        let last = self.clips.len() - 1;
        for &clip in &self.clips[..last] {
            match graph.rig.clips[clip].seconds {
                seconds if place < seconds => return (clip, place),
                seconds => place -= seconds,
            }
        }
        (self.clips[last], place)
    }

    /// How far the root has gone in all after playing for so long, in the file's units.
    pub fn travel(&self, graph: &Graph, played: f64, loops: bool) -> DVec3 {
        let up_to = |mut place: f64| {
            self.clips.iter().fold(DVec3::ZERO, |travel, &clip| {
                let part = graph.root_paths[clip].at(place);
                place -= graph.rig.clips[clip].seconds;
                travel + part
            })
        };
        let (place, laps) = self.wind(played, loops);
        let [start, end] = self.part().map(|fraction| up_to(fraction * self.seconds));
        up_to(place) + (end - start) * laps
    }
}
