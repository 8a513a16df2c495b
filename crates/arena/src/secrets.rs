//! What a scenario keeps from its players: the phrases that they must signal, the secrets that its stages
//! draw, and with `hideObjectives` where its zones and objects are.

use std::sync::Arc;

use tickpit_protocol::Condition;

use crate::{Arena, Secret, Spectators, Stage, draw::names_in};

#[derive(PartialEq)]
enum Answer<'a> {
    Phrase(&'a str),
    Zone(&'a str),
    Body(&'a str),
}

pub(crate) fn secret_named<'a>(stages: &'a [Stage], name: &str) -> Option<&'a Secret> {
    stages.iter().find_map(|stage| stage.secrets.get(name))
}

impl Arena {
    /// Whether a match that has passed this many stages may have left a secret unrevealed. One counts as
    /// revealed only if a passed stage could not have been won without it.
    pub fn has_secrets_after(&self, stages_passed: usize) -> bool {
        let draws_secrets = self.stages.iter().any(|stage| !stage.secrets.is_empty());
        let is_unfinished = stages_passed < self.stages.len();
        (self.hide_objectives || draws_secrets) && is_unfinished
            || !self.unrevealed(stages_passed).is_empty()
    }

    /// As [`Arena::has_secrets_after`], for only those that are the same in the next match. One leak of
    /// such a secret spoils the scenario for good.
    pub fn has_lasting_secrets_after(&self, stages_passed: usize) -> bool {
        if self.seed.is_some() {
            return self.has_secrets_after(stages_passed);
        }
        let hides_fixed_points = self.hide_objectives && self.plan.has_fixed_objectives();
        let is_lasting = |answer: &Answer<'_>| match answer {
            Answer::Phrase(phrase) => !self.holds_secret(phrase),
            Answer::Zone(_) | Answer::Body(_) => hides_fixed_points,
        };
        hides_fixed_points && stages_passed < self.stages.len()
            || self.unrevealed(stages_passed).iter().any(is_lasting)
    }

    /// Whether even a passed match is only for those who had a part in it, since it would tell everyone
    /// else the next match's answer. A host who lets the public watch has chosen to tell them.
    pub fn keeps_answers_after_a_pass(&self) -> bool {
        self.spectators != Spectators::Public && self.has_lasting_secrets_after(0)
    }

    /// A condition of the file as players may be shown it: with blanks for the ids that are secrets, and
    /// for the phrases, which are often a puzzle's answer.
    pub fn concealed(&self, condition: &Condition) -> Condition {
        let mut shown = without_phrases(condition, &|_| false);
        shown.visit_texts(&mut |text| {
            if self.holds_secret(text) {
                *text = Arc::default();
            }
        });
        shown
    }

    /// Whether a condition's id is this one, or is a secret that may be.
    pub fn may_name(&self, written: &str, id: &str) -> bool {
        let secret = names_in(written).find_map(|name| secret_named(&self.stages, name));
        match secret {
            Some(Secret::OneOf(options)) => options.iter().any(|option| &**option == id),
            _ => written == id,
        }
    }

    fn holds_secret(&self, text: &str) -> bool {
        names_in(text).any(|name| secret_named(&self.stages, name).is_some())
    }

    fn unrevealed(&self, stages_passed: usize) -> Vec<Answer<'_>> {
        let (mut all, mut revealed) = (Vec::new(), Vec::new());
        for (index, stage) in self.stages.iter().enumerate() {
            let conditions = [&stage.win].into_iter().chain(&stage.lose);
            conditions.for_each(|condition| self.collect_answers(condition, false, &mut all));
            if index < stages_passed {
                self.collect_answers(&stage.win, true, &mut revealed);
            }
        }
        all.retain(|answer| !revealed.contains(answer));
        all
    }

    fn collect_answers<'a>(
        &self,
        condition: &'a Condition,
        only_required: bool,
        into: &mut Vec<Answer<'a>>,
    ) {
        if let Condition::SignalContains(phrase) = condition {
            into.push(Answer::Phrase(phrase));
        }
        if self.hide_objectives {
            into.extend(condition.zone().map(Answer::Zone));
            into.extend(condition.body().map(Answer::Body));
        }
        if !only_required || matches!(condition, Condition::All(_)) {
            for part in condition.parts() {
                self.collect_answers(part, only_required, into);
            }
        }
    }
}

/// A condition with a blank for each phrase that has not been told.
pub fn without_phrases(condition: &Condition, is_told: &dyn Fn(&Arc<str>) -> bool) -> Condition {
    let blanked = |part| without_phrases(part, is_told);
    match condition {
        Condition::SignalContains(phrase) if !is_told(phrase) => {
            Condition::SignalContains(Arc::default())
        }
        Condition::All(parts) => Condition::All(parts.iter().map(blanked).collect()),
        Condition::Any(parts) => Condition::Any(parts.iter().map(blanked).collect()),
        Condition::Not(part) => Condition::Not(Box::new(blanked(part))),
        other => other.clone(),
    }
}
