//! What a scenario keeps from its players: the phrases that they must signal, and with `hideObjectives`
//! where its zones and objects are. They are the same in every match, so one leak spoils it for good.

use tickpit_protocol::Condition;

use crate::Arena;

#[derive(PartialEq)]
enum Secret<'a> {
    Phrase(&'a str),
    Zone(&'a str),
    Body(&'a str),
}

impl Arena {
    /// Whether a match that has passed this many stages may have left a secret unrevealed. One counts as
    /// revealed only if a passed stage could not have been won without it.
    pub fn has_secrets_after(&self, stages_passed: usize) -> bool {
        if self.hide_objectives && stages_passed < self.stages.len() {
            return true;
        }
        let (mut all, mut revealed) = (Vec::new(), Vec::new());
        for (index, stage) in self.stages.iter().enumerate() {
            let conditions = [&stage.win].into_iter().chain(&stage.lose);
            conditions.for_each(|condition| self.collect_secrets(condition, false, &mut all));
            if index < stages_passed {
                self.collect_secrets(&stage.win, true, &mut revealed);
            }
        }
        all.iter().any(|secret| !revealed.contains(secret))
    }

    fn collect_secrets<'a>(
        &self,
        condition: &'a Condition,
        only_required: bool,
        into: &mut Vec<Secret<'a>>,
    ) {
        if let Condition::SignalContains(phrase) = condition {
            into.push(Secret::Phrase(phrase));
        }
        if self.hide_objectives {
            into.extend(condition.zone().map(Secret::Zone));
            into.extend(condition.body().map(Secret::Body));
        }
        if !only_required || matches!(condition, Condition::All(_)) {
            for part in condition.parts() {
                self.collect_secrets(part, only_required, into);
            }
        }
    }
}
