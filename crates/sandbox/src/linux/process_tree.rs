//! The processes below a supervisor, as /proc shows them. Any of them may end while it is read.

use std::{fs, path::Path, time::Duration};

use rustix::process::Pid;

use crate::Activity;

/// No walk goes further, so that a program cannot make it last.
const MAX_PROCESSES: usize = 4096;

pub struct Member {
    pub pid: Pid,
    /// The folder in /proc of each thread.
    pub threads: Vec<String>,
}

pub fn is_supported() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// `root` first, and each parent before its children.
pub fn walk(root: Pid) -> impl Iterator<Item = Member> {
    let mut waiting = vec![root];
    let next = move || {
        let pid = waiting.pop()?;
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let threads = Vec::from_iter(threads.map(|thread| thread.path().display().to_string()));
        for thread in &threads {
            let children = read(&format!("{thread}/children"));
            waiting.extend(children.split(' ').filter_map(|it| Pid::from_raw(it.parse().ok()?)));
        }
        Some(Member { pid, threads })
    };
    std::iter::from_fn(next).take(MAX_PROCESSES)
}

/// What the processes below a supervisor are doing.
pub fn activity(supervisor: Pid) -> Option<Activity> {
    let (mut ticks, mut has_threads, mut is_runnable) = (0, false, false);
    let mut members = is_supported().then(|| walk(supervisor))?;
    let own = Stat::of(&format!("/proc/{}", members.next()?.pid));
    for Member { pid, threads } in members {
        let stat = Stat::of(&format!("/proc/{pid}"));
        ticks += stat.own_ticks + stat.children_ticks;
        has_threads |= !threads.is_empty();
        is_runnable = is_runnable
            || stat.is_runnable
            || threads.iter().skip(1).any(|thread| Stat::of(thread).is_runnable);
    }
    // The supervisor has yet to start the program, or is reporting its end.
    is_runnable |= !has_threads;
    let seconds =
        (ticks + own.children_ticks) as f64 / rustix::param::clock_ticks_per_second() as f64;
    Some(Activity { cpu: Duration::from_secs_f64(seconds), is_runnable })
}

pub fn is_own_thread_runnable(thread: Pid) -> bool {
    Stat::of(&format!("/proc/self/task/{thread}")).is_runnable
}

impl Member {
    /// Its resident memory, without the files that it has mapped.
    pub fn memory_bytes(&self) -> u64 {
        // The first thread may have ended, and then shows none.
        let of_thread = |thread: &String| {
            let text = read(&format!("{thread}/statm"));
            let mut pages = text.split(' ').skip(1).map_while(|it| it.parse::<u64>().ok());
            Some(pages.next()?.saturating_sub(pages.next()?)).filter(|&pages| pages > 0)
        };
        self.threads.iter().find_map(of_thread).unwrap_or(0) * rustix::param::page_size() as u64
    }

    /// The same, with each page that it shares after a fork counted in part. This is slow to read.
    pub fn own_memory_bytes(&self) -> u64 {
        let text = read(&format!("/proc/{}/smaps_rollup", self.pid));
        let line = text.lines().find_map(|line| line.strip_prefix("Pss_Anon:"));
        let kibibytes = line.and_then(|it| it.trim_end_matches("kB").trim().parse::<u64>().ok());
        kibibytes.map_or_else(|| self.memory_bytes(), |kibibytes| kibibytes << 10)
    }
}

struct Stat {
    is_runnable: bool,
    own_ticks: u64,
    /// Of the children that it has waited for.
    children_ticks: u64,
}

impl Stat {
    fn of(folder: &str) -> Self {
        let text = read(&format!("{folder}/stat"));
        // The name before these fields may hold anything.
        let fields = Vec::from_iter(text.rsplit(") ").next().unwrap_or_default().splitn(16, ' '));
        let number = |index: usize| fields.get(index).and_then(|it| it.parse().ok()).unwrap_or(0);
        Self {
            is_runnable: fields.first() == Some(&"R"),
            own_ticks: number(11) + number(12),
            children_ticks: number(13) + number(14),
        }
    }
}

fn read(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
