//! The report as JUnit XML, with a test case for each check.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{Report, checks::Check};

pub fn junit_report(report: &Report) -> String {
    let case = |Check { name, failure }: &Check| {
        let mut status = TestCaseStatus::success();
        if let Some(failure) = failure {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(failure.as_str());
        }
        let mut case = TestCase::new(name.as_str(), status);
        case.set_classname("loadtest");
        case
    };
    let rows = report.rows().into_iter().map(|(name, text)| format!("{name}: {text}"));
    let mut suite =
        TestSuite::new(format!("{} players in {}", report.players_driven, report.plan.arena));
    suite.add_test_cases(report.checks.iter().map(case));
    suite.set_time(Duration::try_from_secs_f64(report.duration_seconds).unwrap_or_default());
    suite
        .set_system_out(rows.chain(report.examples.iter().cloned()).collect::<Vec<_>>().join("\n"));
    let mut xml = quick_junit::Report::new("tickpit loadtest");
    xml.add_test_suite(suite);
    xml.to_string().expect("a String takes any XML")
}
