//! A run as a JUnit report: a test suite for each arena, and a test case for each match.

use std::{fs::File, path::Path};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{plan::Plan, play::PlayedMatch};
use crate::{Error, Result};

pub struct JunitFile {
    file: File,
    suites: Vec<TestSuite>,
}

impl JunitFile {
    /// Makes the file at once, so that a wrong path does not cost a long run.
    pub fn create(path: &Path) -> Result<Self> {
        let file =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create(path));
        let file = file.map_err(|cause| {
            Error::input(format!(
                "cannot write {} ({cause}); give --junit another path",
                path.display()
            ))
        })?;
        Ok(Self { file, suites: Vec::new() })
    }

    /// A lost match is a failure only if the run is a test. A forfeit is always an error.
    pub(super) fn add(&mut self, plan: &Plan, played: &PlayedMatch) {
        let problem = |kind, message: String| {
            let mut status = TestCaseStatus::non_success(kind);
            status.set_message(message);
            status
        };
        let forfeits: Vec<_> = played.forfeits().collect();
        let status = match played.failure().filter(|_| plan.min_pass_rate.is_some()) {
            _ if !forfeits.is_empty() => problem(NonSuccessKind::Error, forfeits.join("; ")),
            Some(failure) => problem(NonSuccessKind::Failure, failure),
            None => TestCaseStatus::success(),
        };
        let result = &played.result;
        let mut case = TestCase::new(format!("seed {}", result.seed), status);
        case.set_classname(result.name.as_str())
            .set_time(played.wall_time)
            .set_system_out(result.headline());
        let name = plan.arena.name.as_str();
        let earlier = self.suites.pop_if(|suite| suite.name == TestSuite::new(name).name);
        let mut suite = earlier.unwrap_or_else(|| TestSuite::new(name));
        suite.add_test_case(case);
        self.suites.push(suite);
    }

    pub fn finish(self) -> Result {
        let mut report = Report::new("tickpit");
        report.add_test_suites(self.suites);
        report
            .serialize(self.file)
            .map_err(|cause| Error::work(format!("cannot write the JUnit report: {cause}")))
    }
}
