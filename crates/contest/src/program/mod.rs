//! A program that plays a seat: a process that reads and writes lines. Nothing that it does, or
//! fails to do, can hang the run or fill its memory.

pub mod message;
mod options;
mod relay;
mod stderr;
mod stopwatch;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender, SyncSender, TryRecvError},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

pub use options::{Limit, ProgramOptions, SandboxOptions, TimeLimits};
pub use relay::Relay;
pub use stderr::StderrLog;
pub use stopwatch::Stopwatch;
use tickpit_protocol::ServerMessage;
use tickpit_sandbox::{Activity, Ending, Launch, Pipes, Process, ThreadProbe};
use tickpit_text::quote;

use crate::{Error, Result};

/// The usual time to save its work and exit after a match.
pub const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// A program this far behind is not reading at all, and what comes after is dropped.
const MAX_UNREAD_BYTES: usize = 16 << 20;

/// A program whose output has closed is given this long to show an exit code, and one that has ended
/// this long to close its stderr.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// Libraries print as they load, before a program can stop them. So this many lines of text may come
/// before its first message.
const MAX_BANNER_LINES: usize = 200;

pub struct Program {
    process: Process,
    pub is_sandboxed: bool,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    pending: Arc<Pending>,
    /// The text that has come on stdout, until the first message does.
    banner: Option<Banner>,
    /// Our threads that serve its pipes.
    helpers: Vec<ThreadProbe>,
    /// It comes after `process`, so that it is dropped when the program has ended.
    stderr: Option<FollowedStderr>,
}

#[derive(Default)]
struct Banner {
    lines: usize,
    last_line: Vec<u8>,
    /// Not if it came before the first frame was read, or a blank line followed. The Python package writes one.
    may_be_an_answer: bool,
}

#[derive(Default)]
struct Pending {
    unwritten_bytes: AtomicUsize,
    has_part_of_a_line: AtomicBool,
}

struct FollowedStderr {
    log: StderrLog,
    /// Its sender is dropped when the pipe closes.
    closed: Receiver<()>,
}

impl Drop for FollowedStderr {
    fn drop(&mut self) {
        _ = self.closed.recv_timeout(CLOSE_TIMEOUT);
    }
}

pub enum Output {
    /// Never blank.
    Line(Vec<u8>),
    NothingYet,
    Closed,
}

impl Program {
    /// Without a log, its stderr goes to ours. The calling thread is unparked whenever it has output.
    pub fn start(launch: &Launch, log: Option<&StderrLog>) -> Result<Self> {
        Self::spawn(launch, log).map_err(|cause| {
            Error::work(format!("cannot start {}: {cause}", quote(&launch.command)))
        })
    }

    fn spawn(launch: &Launch, log: Option<&StderrLog>) -> io::Result<Self> {
        let is_sandboxed = launch.sandbox.is_some();
        let log = log.cloned().or(is_sandboxed.then(StderrLog::passing_on));
        let (process, Pipes { mut stdin, stdout, stderr }) = Process::start(launch, log.is_some())?;
        let ((input, to_write), (lines, output)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(1));
        let (pending, host) = (Arc::<Pending>::default(), thread::current());
        let (writing, reading) = (Arc::clone(&pending), Arc::clone(&pending));
        let mut helpers = vec![
            spawn_helper(move || {
                _ = to_write.iter().try_for_each(|line| {
                    writing.unwritten_bytes.fetch_sub(line.len(), Relaxed);
                    stdin.write_all(&line)
                });
            })?,
            spawn_helper(move || {
                read_lines(stdout, lines, &reading, &host);
                host.unpark();
            })?,
        ];
        let mut followed = None;
        if let Some((log, pipe)) = log.zip(stderr) {
            let (is_open, closed) = mpsc::channel();
            followed = Some(FollowedStderr { log: log.clone(), closed });
            helpers.push(spawn_helper(move || {
                log.follow(pipe);
                drop(is_open);
            })?);
        }
        Ok(Self {
            process,
            is_sandboxed,
            input: Some(input),
            output,
            pending,
            banner: Some(Banner::default()),
            helpers,
            stderr: followed,
        })
    }

    pub fn send(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        if self.pending.unwritten_bytes.load(Relaxed) < MAX_UNREAD_BYTES {
            self.pending.unwritten_bytes.fetch_add(line.len(), Relaxed);
            _ = self.input.as_ref().map(|input| input.send(line));
        }
    }

    pub fn send_message(&mut self, message: &ServerMessage) {
        self.send(serde_json::to_vec(message).unwrap_or_default());
    }

    pub fn poll(&mut self) -> Output {
        loop {
            let line = match self.output.try_recv() {
                Ok(line) => line,
                Err(TryRecvError::Empty) => return Output::NothingYet,
                Err(TryRecvError::Disconnected) => return Output::Closed,
            };
            let is_text = || message::is_text(&line) && line.len() <= message::MAX_LINE_BYTES;
            match &mut self.banner {
                banner if line.is_empty() => {
                    banner.iter_mut().for_each(|it| it.may_be_an_answer = false)
                }
                Some(banner) if banner.lines < MAX_BANNER_LINES && is_text() => {
                    StderrLog::add(self.stderr.as_ref().map(|it| &it.log), &line);
                    let may_be_an_answer = self.process.has_unread_input() != Some(true);
                    *banner = Banner { lines: banner.lines + 1, last_line: line, may_be_an_answer };
                }
                banner => {
                    *banner = None;
                    return Output::Line(line);
                }
            }
        }
    }

    /// Whether it has read its first frame and then written only text, which may have been meant as its answer.
    pub fn has_answered_with_text(&self) -> bool {
        self.banner.as_ref().is_some_and(|banner| banner.may_be_an_answer)
    }

    fn text_as_answer(&self) -> Option<String> {
        message::parse(&self.banner.as_ref().filter(|it| it.lines > 0)?.last_line).err()
    }

    /// A program counts as runnable while it waits for one of our own threads. Where the system does not
    /// say, it counts as asleep, so that it is charged by the clock.
    pub fn activity(&self) -> Activity {
        let mut activity = self.process.activity().unwrap_or_default();
        activity.is_runnable =
            activity.is_runnable || self.helpers.iter().any(ThreadProbe::is_runnable);
        activity
    }

    /// Why its output has closed. It is an error if that was not the program's doing.
    pub fn why_closed(&mut self) -> Result<String> {
        let status = match self.process.ending_within(CLOSE_TIMEOUT) {
            None => return Ok("it closed its stdout before the match was over".into()),
            Some(Ending::OverLimit(what)) => return Ok(what),
            Some(Ending::NotStarted(cause)) => {
                return Err(Error::work(format!("cannot start a program: {cause}")));
            }
            Some(Ending::Exited(status)) => status,
        };
        if let Some(reason) = self.text_as_answer().filter(|_| status.ends_with(": 0")) {
            return Ok(reason);
        }
        let said = self.stderr.as_ref().and_then(|FollowedStderr { log, closed }| {
            _ = closed.recv_timeout(CLOSE_TIMEOUT);
            log.last_error()
        });
        let hint = said.as_deref().filter(|_| self.is_sandboxed).map_or("", hint_for);
        let said = said.map(|line| format!(", after writing `{line}`{hint}")).unwrap_or_default();
        Ok(format!("it exited before the match was over, with {status}{said}"))
    }

    /// Why it has sent no command in the time that it had.
    pub fn why_late(&self, (time, limit): (Duration, Limit), stopwatch: &Stopwatch) -> String {
        if let Some(reason) = self.text_as_answer().filter(|_| self.has_answered_with_text()) {
            return format!("{reason}. No command followed");
        }
        let seconds = time.as_secs_f64();
        let (what, more_time) = match limit {
            Limit::Startup => (
                format!("it sent no command for {seconds} s after its start"),
                "raise --startup-timeout",
            ),
            Limit::Answer => {
                (format!("it sent no command for {seconds} s"), "raise --exec-timeout")
            }
            Limit::Bank => ("its time bank ran out".into(), "take less time over each turn"),
        };
        let is_waiting = stopwatch.was_mostly_asleep();
        let why = if self.pending.has_part_of_a_line.load(Relaxed) {
            "; end each command with a newline".into()
        } else if limit == Limit::Bank {
            return what;
        } else if limit == Limit::Startup && self.process.has_unread_input() == Some(true) {
            format!(", and had not read its first frame; start sooner, or {more_time}")
        } else if is_waiting {
            format!("; flush stdout after each line, or {more_time}")
        } else {
            format!(", and was still computing; make it faster, or {more_time}")
        };
        what + &why
    }

    /// Closes the programs' input, and gives them this long to save their work and exit.
    pub fn shut_down(mut programs: Vec<Self>, exit_timeout: Duration) {
        for program in &mut programs {
            program.input = None;
            program.process.release_stdin();
            // With no reader, a program that still writes gets a broken pipe and exits.
            program.output = mpsc::sync_channel(0).1;
        }
        let deadline = Instant::now() + exit_timeout;
        for program in &mut programs {
            program.process.ending_within(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

/// What the sandbox may have to do with an error.
fn hint_for(error: &str) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| error.to_lowercase().contains(word));
    if has(&["memory", "bad_alloc", "allocat"]) {
        "; the sandbox limits its memory, see --exec-memory"
    } else if has(&["denied", "no module named", "classnotfound"]) {
        "; the sandbox keeps it to its own files, see --allow-read and the `folder` column"
    } else if has(&["not permitted"]) {
        "; the sandbox allows no network and no shared memory"
    } else {
        ""
    }
}

fn spawn_helper(work: impl FnOnce() + Send + 'static) -> io::Result<ThreadProbe> {
    let probe = ThreadProbe::default();
    let own = probe.clone();
    thread::Builder::new().spawn(move || {
        own.attach();
        work();
    })?;
    Ok(probe)
}

fn read_lines(stdout: impl Read, lines: SyncSender<Vec<u8>>, pending: &Pending, host: &Thread) {
    let (mut stdout, mut follows_text) = (BufReader::new(stdout), false);
    while stdout.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
        let mut line = Vec::new();
        pending.has_part_of_a_line.store(true, Relaxed);
        _ = stdout.by_ref().take(message::MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut line);
        pending.has_part_of_a_line.store(false, Relaxed);
        let line = line.trim_ascii();
        if !line.is_empty() || follows_text {
            follows_text = !line.is_empty();
            if lines.send(line.to_vec()).is_err() {
                return;
            }
            host.unpark();
        }
    }
}
