//! Knowing where to look for the ball in `football`.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, nearest};
use tickpit_protocol::ObjectKind;

use crate::sense::Sense;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BallWatch {
    /// Where the ball was last seen to be heading.
    pub last_ball: Option<DVec2>,
    /// Where the unit first saw the ball, which is where it returns after a goal.
    pub kick_off: Option<DVec2>,
    goals_seen: f64,
}

impl BallWatch {
    /// The position and the velocity of the nearest ball in sight.
    pub fn look(&mut self, sense: &Sense<'_>) -> Option<(DVec2, DVec2)> {
        let goals = sense.params().side_scores.values().sum();
        if std::mem::replace(&mut self.goals_seen, goals) != goals {
            self.last_ball = self.kick_off;
        }
        let objects = sense.observation.visible_objects.iter();
        let balls = objects.filter(|it| it.kind == ObjectKind::Ball);
        let ball = nearest(sense.position(), balls, |it| it.position.xy())?;
        self.kick_off.get_or_insert(ball.position.xy());
        Some((ball.position.xy(), ball.velocity.xy()))
    }
}
