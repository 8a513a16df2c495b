//! A model of a disk, driven by the system calls that `strace -f -y -xx` recorded of a server.
//!
//! A write is safe once a sync that began after it has succeeded. A failed sync forgets the writes that
//! it covered, as Linux does. A file's name is safe once its folder has been synced.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

pub const TRACED: &str = "openat,write,writev,pwrite64,sendto,lseek,ftruncate,fsync,fdatasync,syncfs,\
                          ?rename,?renameat,renameat2,?unlink,unlinkat";

/// What a data folder holds, by path within it.
pub type Image = BTreeMap<PathBuf, Vec<u8>>;

pub enum Event {
    /// The server has begun to send these bytes to a client.
    Sent(Vec<u8>),
    Synced,
    SyncFailed,
}

#[derive(Clone)]
enum Change {
    Write(usize, Vec<u8>),
    Resize(usize),
}

#[derive(Default)]
struct File {
    safe: Vec<u8>,
    /// Each with its place among all changes.
    unsynced: Vec<(usize, Change)>,
}

#[derive(Default)]
pub struct Disk {
    root: PathBuf,
    files: Vec<File>,
    names: BTreeMap<PathBuf, usize>,
    safe_names: BTreeMap<PathBuf, usize>,
    cursors: HashMap<usize, usize>,
    changes: usize,
    /// By thread: the start of a call that has yet to return, and the changes and names as it began.
    unfinished: HashMap<String, (String, usize, BTreeMap<PathBuf, usize>)>,
}

fn apply(bytes: &mut Vec<u8>, change: &Change) {
    match change {
        Change::Resize(length) => bytes.resize(*length, 0),
        Change::Write(at, more) => {
            bytes.resize(bytes.len().max(at + more.len()), 0);
            bytes[*at..at + more.len()].copy_from_slice(more);
        }
    }
}

fn unescaped(text: &str) -> Vec<u8> {
    text.split("\\x").skip(1).map(|digits| u8::from_str_radix(&digits[..2], 16).unwrap()).collect()
}

fn strings(call: &str) -> Vec<Vec<u8>> {
    call.split('"').skip(1).step_by(2).map(unescaped).collect()
}

fn as_path(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8(bytes).unwrap().into()
}

/// The number and the path of the first file descriptor in some text.
fn descriptor(text: &str) -> Option<(usize, PathBuf)> {
    let (number, rest) = text.split_once('<')?;
    Some((number.trim().parse().ok()?, as_path(unescaped(rest.split_once('>')?.0))))
}

impl Disk {
    pub fn of(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// What a power cut would leave now, if it spared the unsynced changes of just these paths.
    pub fn after_a_cut(&self, is_spared: impl Fn(&Path) -> bool) -> Image {
        let spared = self.names.iter().filter(|(path, _)| is_spared(path));
        let others = self.safe_names.iter().filter(|(path, _)| !is_spared(path));
        let contents = |(path, &file): (&PathBuf, &usize)| {
            let File { safe, unsynced } = &self.files[file];
            let mut bytes = safe.clone();
            unsynced.iter().filter(|_| is_spared(path)).for_each(|(_, it)| apply(&mut bytes, it));
            (path.strip_prefix(&self.root).unwrap().to_owned(), bytes)
        };
        // SQLite's index of its log is in mapped memory, and is made again after a crash.
        let is_index = |path: &Path| path.to_string_lossy().ends_with("-shm");
        spared.chain(others).filter(|(path, _)| !is_index(path)).map(contents).collect()
    }

    pub fn follow(&mut self, line: &str) -> Option<Event> {
        let (thread, text) = line.split_once(' ').map(|(thread, text)| (thread, text.trim()))?;
        if let Some(rest) = text.strip_prefix("<... ") {
            let (start, changes, names) = self.unfinished.remove(thread)?;
            return self.finish(&(start + rest.split_once("resumed>")?.1), changes, names);
        }
        let target = descriptor(text.split_once('(')?.1);
        if target.is_some_and(|(_, path)| path.to_string_lossy().starts_with("socket:")) {
            return Some(Event::Sent(strings(text).concat()));
        }
        let Some(start) = text.strip_suffix(" <unfinished ...>") else {
            return self.finish(text, self.changes, self.names.clone());
        };
        self.unfinished.insert(thread.into(), (start.into(), self.changes, self.names.clone()));
        None
    }

    /// `changes` and `names` are as they were when the call began.
    fn finish(
        &mut self,
        call: &str,
        changes: usize,
        names: BTreeMap<PathBuf, usize>,
    ) -> Option<Event> {
        let (call, result) =
            call.rsplit_once(" = ").filter(|(_, result)| !result.starts_with('?'))?;
        let (name, arguments) = call.trim_end().strip_suffix(')')?.split_once('(')?;
        let has_failed = result.starts_with('-');
        if name.contains("sync") {
            let (_, path) = descriptor(arguments)?;
            let is_covered = |it: &Path| name == "syncfs" || it == path;
            for (_, &file) in self.names.iter().filter(|(it, _)| is_covered(it)) {
                let File { safe, unsynced } = &mut self.files[file];
                let covered = unsynced.extract_if(.., |(place, _)| *place < changes);
                covered.filter(|_| !has_failed).for_each(|(_, change)| apply(safe, &change));
            }
            if has_failed {
                return Some(Event::SyncFailed);
            }
            self.safe_names.retain(|it, _| !it.parent().is_some_and(is_covered));
            self.safe_names
                .extend(names.into_iter().filter(|(it, _)| it.parent().is_some_and(is_covered)));
            return Some(Event::Synced);
        }
        let mut paths = strings(arguments).into_iter().map(as_path);
        match name {
            _ if has_failed => {}
            "openat" => self.open(descriptor(result)?, arguments),
            "unlink" | "unlinkat" => _ = self.names.remove(&paths.next()?),
            "rename" | "renameat" | "renameat2" => {
                let file = self.names.remove(&paths.next()?)?;
                self.names.insert(paths.next()?, file);
            }
            _ => self.change(name, arguments, result.parse().ok()?)?,
        }
        None
    }

    fn open(&mut self, (number, path): (usize, PathBuf), flags: &str) {
        self.cursors.insert(number, 0);
        if flags.contains("O_CREAT")
            && path.starts_with(&self.root)
            && !self.names.contains_key(&path)
        {
            self.names.insert(path, self.files.len());
            self.files.push(File::default());
        }
    }

    fn change(&mut self, name: &str, arguments: &str, result: usize) -> Option<()> {
        let (number, path) = descriptor(arguments)?;
        let (file, cursor) = (*self.names.get(&path)?, self.cursors.get_mut(&number)?);
        let last_number = || arguments.rsplit(' ').next().unwrap().parse().unwrap();
        let bytes = || strings(arguments).concat()[..result].to_vec();
        let change = match name {
            "lseek" => {
                *cursor = result;
                return None;
            }
            "ftruncate" => Change::Resize(last_number()),
            "pwrite64" => Change::Write(last_number(), bytes()),
            _ => Change::Write(std::mem::replace(cursor, *cursor + result), bytes()),
        };
        self.files[file].unsynced.push((self.changes, change));
        self.changes += 1;
        Some(())
    }
}
