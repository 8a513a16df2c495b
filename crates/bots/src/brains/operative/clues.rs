//! Filling the blanks of a win condition from what the operative has heard.
//!
//! A blank stands for a secret. The operative takes it to be the next name, of a thing of the right kind,
//! in the latest message that has one. So a message that lists several serves as many stages in turn.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Condition, HackTarget};

use crate::sense::Sense;

const MAX_MESSAGES: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Clues {
    /// The words of each message that no stage has used up, the latest message first.
    messages: VecDeque<Vec<Arc<str>>>,
    /// The words that this stage uses.
    in_use: Vec<Arc<str>>,
}

impl Clues {
    pub fn hear(&mut self, message: &str) {
        let words = message.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
        self.messages.push_front(words.filter(|word| !word.is_empty()).map(Arc::from).collect());
        self.messages.truncate(MAX_MESSAGES);
    }

    pub fn begin_stage(&mut self) {
        for used in self.in_use.drain(..) {
            for words in &mut self.messages {
                words.iter().position(|word| *word == used).map(|index| words.remove(index));
            }
        }
    }

    /// The goal with those of its blanks filled that the clues can fill.
    pub fn filled(&mut self, sense: &Sense<'_>, goal: &Condition) -> Condition {
        let mut fill = |id: &Arc<str>, is_known: &dyn Fn(&str) -> bool| {
            let guess = self.messages.iter().flatten().find(|word| id.is_empty() && is_known(word));
            self.in_use.extend(guess.filter(|word| !self.in_use.contains(word)).cloned());
            guess.unwrap_or(id).clone()
        };
        let is_zone = |id: &str| sense.memory.zone(id).is_some();
        let is_body = |id: &str| sense.memory.sighting(id).is_some();
        match goal {
            Condition::ReachZone(zone) => Condition::ReachZone(fill(zone, &is_zone)),
            Condition::ObjectInZone { object, zone } => Condition::ObjectInZone {
                object: fill(object, &is_body),
                zone: fill(zone, &is_zone),
            },
            Condition::Hacked(HackTarget::Corpse(id)) => {
                Condition::Hacked(HackTarget::Corpse(fill(id, &is_body)))
            }
            other => other.clone(),
        }
    }
}
