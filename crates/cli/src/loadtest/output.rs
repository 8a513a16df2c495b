//! Where a report goes, and what it is compared with.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tickpit_loadtest::{Baseline, Plan, Report, SavedReport, html_page, junit_report};
use tickpit_text::printable;

use crate::{
    failure::{Failure, Outcome},
    table::{row, write_table},
    values,
};

/// The report of a day-long test has about 35 MB.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Prints the report as one JSON object.
    #[arg(long)]
    json: bool,
    /// Also writes the report as a web page, with plots.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also writes a JUnit report, with a test case for each check.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// An earlier --json report of the same load. The test fails if a figure has become worse.
    #[arg(long, value_name = "FILE.json")]
    baseline: Option<PathBuf>,
    /// The share, 0 to 10, by which a figure may rise over the baseline's.
    #[arg(long, value_name = "F", default_value = "0.25", requires = "baseline", value_parser = tolerance)]
    tolerance: f64,
}

fn tolerance(text: &str) -> Result<f64, String> {
    values::number_up_to(text, 10.0)
}

pub struct Output<'a> {
    flags: &'a OutputFlags,
    baseline: Option<(&'a Path, Baseline)>,
}

/// A flag, its path, and what it writes there.
type ReportFile<'a> = (&'static str, &'a Path, fn(&Report) -> String);

impl OutputFlags {
    /// Call it first, since a wrong path must not cost a long run.
    pub fn prepare(&self) -> Outcome<Output<'_>> {
        for (flag, path, _) in self.files() {
            tickpit_contest::check_writable(path)
                .map_err(|cause| unwritable(flag, path, &cause))?;
        }
        let read = |path| {
            Baseline::new(read_reports(path)?, self.tolerance).map_err(|why| unusable(path, &why))
        };
        let baseline =
            self.baseline.as_deref().map(|path| read(path).map(|it| (path, it))).transpose()?;
        Ok(Output { flags: self, baseline })
    }

    fn files(&self) -> impl Iterator<Item = ReportFile<'_>> {
        let page = self.report.as_deref().map(|path| ("--report", path, html_page as _));
        page.into_iter()
            .chain(self.junit.as_deref().map(|path| ("--junit", path, junit_report as _)))
    }
}

impl Output<'_> {
    pub fn require_load_of(&self, plan: &Plan, seconds: f64) -> Outcome {
        let Some((path, baseline)) = &self.baseline else { return Ok(()) };
        baseline.require_load_of(plan, seconds).map_err(|why| unusable(path, &why))
    }

    pub fn finish(self, mut report: Report) -> Outcome {
        self.baseline.iter().for_each(|(_, baseline)| baseline.judge(&mut report));
        // A container's log can put a line of stderr in the middle of a long line of stdout.
        let is_quiet = self.flags.json && report.plan.part.is_some();
        if self.flags.json && !is_quiet {
            report
                .warning()
                .into_iter()
                .chain([report.verdict()])
                .for_each(|line| eprintln!("{line}"));
        }
        let printed = print(&report, self.flags.json);
        for (flag, path, write) in self.flags.files() {
            fs::write(path, write(&report)).map_err(|cause| unwritable(flag, path, &cause))?;
        }
        if report.passed {
            Ok(printed?)
        } else {
            Err(Failure::work(if is_quiet { "" } else { "the load test failed" }))
        }
    }
}

/// The path `-` is stdin.
pub fn read_reports(path: &Path) -> Outcome<Vec<SavedReport>> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    let count = if path == "-" {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut it| read(&mut it))
    };
    if count.map_err(|cause| unusable(path, &format!("{cause}; check the path")))? as u64
        > MAX_FILE_BYTES
    {
        return Err(unusable(
            path,
            &format!("it is over {} MiB; give each report as a file", MAX_FILE_BYTES >> 20),
        ));
    }
    SavedReport::all_in(&bytes).map_err(|why| unusable(path, &why))
}

fn unusable(path: &Path, why: &str) -> Failure {
    Failure::input(format!("cannot use {}: {why}", path.display()))
}

fn unwritable(flag: &str, path: &Path, cause: &io::Error) -> Failure {
    Failure::input(format!("cannot write {} ({cause}); give {flag} another path", path.display()))
}

fn print(report: &Report, is_json: bool) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    if is_json {
        return writeln!(out, "{}", serde_json::to_string(report)?);
    }
    let rows: Vec<_> =
        report.rows().iter().map(|(name, text)| row![name, printable(text)]).collect();
    write_table(out, &rows)?;
    let examples = report.examples.iter().map(|example| format!("  {}\n", printable(example)));
    let examples = Some(examples.collect::<String>()).filter(|text| !text.is_empty());
    examples.into_iter().try_for_each(|text| write!(out, "\nWhat went wrong first:\n{text}"))?;
    report.warning().into_iter().try_for_each(|warning| writeln!(out, "\n{warning}"))?;
    writeln!(out, "\n{}", report.verdict())
}
