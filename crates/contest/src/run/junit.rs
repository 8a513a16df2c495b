//! A run as a JUnit report: one test case for each match.

use std::{fs::File, path::Path};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{plan::Plan, play::PlayedMatch};
use crate::{Error, Result};

pub struct JunitFile {
    file: File,
    suite: TestSuite,
    /// Whether a lost match is a failed test. A forfeit is always an error.
    is_test: bool,
}

impl JunitFile {
    /// Makes the file at once, so that a wrong path does not cost a long run.
    pub fn create(path: &Path, plan: &Plan) -> Result<Self> {
        let file =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create(path));
        let file = file.map_err(|cause| {
            Error::input(format!(
                "cannot write {} ({cause}); give --junit another path",
                path.display()
            ))
        })?;
        Ok(Self {
            file,
            suite: TestSuite::new(plan.arena.name.as_str()),
            is_test: plan.min_pass_rate.is_some(),
        })
    }

    pub fn add(&mut self, played: &PlayedMatch) {
        let problem = |kind, message: String| {
            let mut status = TestCaseStatus::non_success(kind);
            status.set_message(message);
            status
        };
        let forfeits: Vec<_> = played.forfeits().collect();
        let status = match played.failure().filter(|_| self.is_test) {
            _ if !forfeits.is_empty() => problem(NonSuccessKind::Error, forfeits.join("; ")),
            Some(failure) => problem(NonSuccessKind::Failure, failure),
            None => TestCaseStatus::success(),
        };
        let result = &played.result;
        let mut case = TestCase::new(format!("seed {}", result.seed), status);
        case.set_classname(result.name.as_str())
            .set_time(played.wall_time)
            .set_system_out(result.headline());
        self.suite.add_test_case(case);
    }

    pub fn finish(self) -> Result {
        let mut report = Report::new("tickpit");
        report.add_test_suite(self.suite);
        report
            .serialize(self.file)
            .map_err(|cause| Error::work(format!("cannot write the JUnit report: {cause}")))
    }
}
