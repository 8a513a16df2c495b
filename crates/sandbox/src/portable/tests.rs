//! These run on Linux too, where nothing else uses this module.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use super::Process;
use crate::{Ending, Launch, Pipes};

const PATIENCE: Duration = Duration::from_secs(30);

/// It leaves a child running that holds its stdout for two minutes, and then waits for a line.
const LEAVES_A_CHILD: &str = if cfg!(windows) {
    "start /b ping -n 120 127.0.0.1 & echo started& set /p line= & exit 3"
} else {
    "sleep 120 & echo started; read -r line; exit 3"
};

fn start(command: &str) -> (Process, Pipes) {
    Process::start(&Launch { command: command.into(), ..Launch::default() }, false).unwrap()
}

fn wait_for_line(output: impl Read, line: &str) {
    assert!(BufReader::new(output).lines().any(|it| it.unwrap().trim_end().ends_with(line)));
}

/// A pipe closes once every process that has it has ended.
fn assert_closes(mut output: impl Read + Send + 'static) {
    let (closed, news) = mpsc::channel();
    thread::spawn(move || closed.send(output.read_to_end(&mut Vec::new()).is_ok()));
    assert_eq!(news.recv_timeout(PATIENCE), Ok(true), "a process is still running");
}

#[test]
fn quotes_reach_the_shell_as_typed() {
    let (_process, mut pipes) = start(r#"echo "a  b" "c&d""#);
    let mut output = String::new();
    pipes.stdout.read_to_string(&mut output).unwrap();
    assert_eq!(output.trim_end(), if cfg!(windows) { r#""a  b" "c&d""# } else { "a  b c&d" });
}

#[test]
fn a_programs_end_is_seen_and_what_it_left_running_is_ended() {
    let (mut process, mut pipes) = start(LEAVES_A_CHILD);
    wait_for_line(&mut pipes.stdout, "started");
    assert_eq!(process.ending_within(Duration::ZERO), None);
    pipes.stdin.write_all(b"go\r\n").unwrap();
    let ending = process.ending_within(PATIENCE);
    assert!(
        matches!(&ending, Some(Ending::Exited(status)) if status.ends_with(": 3")),
        "{ending:?}"
    );
    drop(process);
    assert_closes(pipes.stdout);
}

#[test]
fn a_program_ends_with_a_host_that_is_killed() {
    const AS_HOST: &str = "TICKPIT_TEST_AS_HOST";
    if std::env::var_os(AS_HOST).is_some() {
        let (mut process, mut pipes) = start(LEAVES_A_CHILD);
        wait_for_line(&mut pipes.stdout, "started");
        eprintln!("hosting");
        process.ending_within(PATIENCE);
        return;
    }
    // The test is its own host, in a second process, whose stderr the program inherits.
    let mut host = Command::new(std::env::current_exe().unwrap());
    host.args([thread::current().name().unwrap(), "--exact", "--nocapture"]).env(AS_HOST, "1");
    let mut host = host.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = host.stderr.take().unwrap();
    wait_for_line(&mut stderr, "hosting");
    host.kill().unwrap();
    host.wait().unwrap();
    assert_closes(stderr);
}
