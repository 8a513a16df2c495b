//! Checking a scenario's secrets, and the texts that use them.

use std::{collections::BTreeSet, sync::Arc};

use tickpit_protocol::input::Key;
use tickpit_text::{quote, unknown};

use super::{Check, under};
use crate::{Secret, draw::names_in, secrets::secret_named};

const MAX_SECRETS: usize = 64;
const MAX_OPTIONS: usize = 256;

/// Each use makes the stored match longer.
const MAX_USES: usize = 1024;

impl Check<'_> {
    /// Returns false if the secrets are too many to draw.
    pub(super) fn secrets(&mut self) -> bool {
        let (stages, before) = (&self.file.stages, self.mistakes.len());
        let count: usize = stages.iter().map(|stage| stage.secrets.len()).sum();
        if count > MAX_SECRETS {
            self.report(
                ["stages".into()],
                format!("have {count} secrets; use at most {MAX_SECRETS}"),
            );
            return false;
        }
        let mut known = BTreeSet::new();
        for (index, stage) in stages.iter().enumerate() {
            for (name, secret) in &stage.secrets {
                let path = ["stages".into(), index.into(), "secrets".into(), (&**name).into()];
                if names_in(&format!("{{{name}}}")).next() != Some(name) {
                    self.report(path.clone(), "use only letters, digits, `-` and `_` in its name");
                } else if !known.insert(&**name) {
                    self.report(
                        path.clone(),
                        "an earlier stage has a secret of this name; rename one",
                    );
                }
                let Secret::OneOf(options) = secret else { continue };
                if !(1..=MAX_OPTIONS).contains(&options.len()) {
                    self.report(
                        under(&path, ["oneOf".into()]),
                        format!("list 1 to {MAX_OPTIONS} texts"),
                    );
                }
                for (index, option) in options.iter().enumerate().take(MAX_OPTIONS) {
                    self.name(under(&path, ["oneOf".into(), index.into()]), option);
                }
            }
        }
        let is_drawable = self.mistakes.len() == before;
        let mut uses = 0;
        // In a scenario with no secrets, braces are plain text.
        for (index, stage) in stages.iter().enumerate().filter(|_| count > 0) {
            stage.clone().visit_texts(&mut |text| {
                uses += names_in(text).count();
                if let Some(name) = names_in(text).find(|name| !known.contains(name)) {
                    self.report(
                        ["stages".into(), index.into()],
                        unknown("secret", name, known.iter().copied()),
                    );
                }
            });
        }
        if uses > MAX_USES {
            self.report(
                ["stages".into()],
                format!("use secrets {uses} times; use them at most {MAX_USES} times"),
            );
        }
        is_drawable && uses <= MAX_USES
    }

    /// What an id or a name may turn out to be: itself, or each item of the secret that it is.
    pub(super) fn options(&mut self, path: &[Key], text: &Arc<str>) -> Vec<Arc<str>> {
        let stages = &self.file.stages;
        let Some(name) = names_in(text).find(|name| secret_named(stages, name).is_some()) else {
            return vec![text.clone()];
        };
        match secret_named(stages, name) {
            Some(Secret::OneOf(options)) if text.len() == name.len() + 2 => {
                options.iter().take(MAX_OPTIONS).cloned().collect()
            }
            _ => {
                let message = format!(
                    "{} may name nothing; make it just a secret that has `oneOf`",
                    quote(text)
                );
                self.report(path.to_vec(), message);
                Vec::new()
            }
        }
    }
}
