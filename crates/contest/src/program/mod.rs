//! A program that plays a seat: a child process that reads and writes lines. Nothing that it does,
//! or fails to do, can hang the run or fill its memory.

#[cfg(unix)]
mod groups;
mod stderr;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

pub use stderr::StderrLog;
use tickpit_protocol::ServerMessage;
use tickpit_text::quote;

use crate::{Error, Result};

/// The server's limit for a command.
const MAX_LINE_BYTES: u64 = 16 * 1024;

/// A program this far behind is not reading at all, and what comes after is dropped.
const MAX_UNREAD_LINES: usize = 4096;

/// A program whose output has closed is given this long to show an exit code.
const EXIT_STATUS_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Program {
    child: Child,
    input: Option<SyncSender<Vec<u8>>>,
    /// Each line with its arrival time, since it may wait here while another program is read.
    output: Receiver<(Instant, Vec<u8>)>,
    has_timed_out: bool,
}

impl Program {
    /// Starts a shell command. Without a log, its stderr goes to this process's stderr.
    pub fn start(command: &str, stderr: Option<&StderrLog>) -> Result<Self> {
        Self::spawn(command, stderr)
            .map_err(|cause| Error::work(format!("cannot start {}: {cause}", quote(command))))
    }

    fn spawn(command: &str, stderr: Option<&StderrLog>) -> io::Result<Self> {
        let mut child =
            spawn_shell(command, stderr.map_or_else(Stdio::inherit, |_| Stdio::piped()))?;
        let kept = stderr.zip(child.stderr.take());
        let (input, to_write) = mpsc::sync_channel::<Vec<u8>>(MAX_UNREAD_LINES);
        let (lines, output) = mpsc::sync_channel(1);
        let pipes = child.stdin.take().zip(child.stdout.take());
        let program = Self { child, input: Some(input), output, has_timed_out: false };
        kept.map_or(Ok(()), |(stderr, pipe)| stderr.follow(pipe))?;
        let (mut stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(&line)))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &lines))?;
        Ok(program)
    }

    pub fn has_timed_out(&self) -> bool {
        self.has_timed_out
    }

    pub fn send(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        _ = self.input.as_ref().map(|input| input.try_send(line));
    }

    pub fn send_message(&mut self, message: &ServerMessage) {
        self.send(serde_json::to_vec(message).unwrap_or_default());
    }

    /// The next line that is not blank, or why there is none. A deadline comes with its length.
    pub fn next_line(&mut self, deadline: Option<(Instant, Duration)>) -> Result<Vec<u8>, String> {
        let mut time_out = |length: Duration| {
            self.has_timed_out = true;
            format!(
                "it sent no command for {} s; flush stdout after each line, or raise --exec-timeout",
                length.as_secs_f64()
            )
        };
        let line = match deadline {
            Some((end, length)) => {
                match self.output.recv_timeout(end.saturating_duration_since(Instant::now())) {
                    Err(RecvTimeoutError::Timeout) => return Err(time_out(length)),
                    // A program that keeps writing and never answers must time out too.
                    Ok((came, _)) if came > end + length => return Err(time_out(length)),
                    received => received.ok(),
                }
            }
            None => self.output.recv().ok(),
        };
        match line.map(|(_, line)| line) {
            Some(line) if line.len() as u64 > MAX_LINE_BYTES => {
                Err("it wrote a line of over 16 KiB".into())
            }
            Some(line) => Ok(line),
            None => Err(match self.exit_within(EXIT_STATUS_TIMEOUT) {
                Some(status) => format!("it exited before the match was over, with {status}"),
                None => "it closed its stdout before the match was over".into(),
            }),
        }
    }

    /// Closes the programs' input, and gives them this long to save their work and exit.
    pub fn shut_down(mut programs: Vec<Self>, exit_timeout: Duration) {
        for program in &mut programs {
            program.input = None;
            // With no reader, a program that still writes gets a broken pipe and exits.
            program.output = mpsc::sync_channel(0).1;
        }
        let deadline = Instant::now() + exit_timeout;
        for program in &mut programs {
            program.exit_within(deadline.saturating_duration_since(Instant::now()));
        }
    }

    fn exit_within(&mut self, timeout: Duration) -> Option<std::process::ExitStatus> {
        wait_timeout::ChildExt::wait_timeout(&mut self.child, timeout).ok()?
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // The whole group, since the shell may have started the real program as a child.
        #[cfg(unix)]
        groups::end(&self.child);
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn spawn_shell(command: &str, stderr: Stdio) -> io::Result<Child> {
    let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut shell = Command::new(program);
    shell.args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
    #[cfg(unix)]
    return groups::spawn(&mut shell);
    #[cfg(not(unix))]
    shell.spawn()
}

fn read_lines(stdout: impl Read, lines: &SyncSender<(Instant, Vec<u8>)>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let length =
            stdout.by_ref().take(MAX_LINE_BYTES + 2).read_until(b'\n', &mut line).unwrap_or(0);
        let line = line.trim_ascii();
        if length == 0 || (!line.is_empty() && lines.send((Instant::now(), line.to_vec())).is_err())
        {
            return;
        }
    }
}
