//! A replay verifies only if its arena is within the schema's ranges, so those may never narrow. To be
//! stricter about new files, add to `check/`, which a stored arena does not pass through.

use std::{collections::BTreeMap, fs};

use tickpit_arena::ArenaFile;
use tickpit_protocol::input::Shape;

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored-ranges.txt");

/// By path: the range of each number and of each list's length. Any other value has the range 0 to 0.
type Ranges = BTreeMap<String, (f64, f64)>;

fn collect(shape: &Shape, path: &str, ranges: &mut Ranges) {
    let mut add = |path: String, range| _ = ranges.insert(path, range);
    match shape {
        Shape::Number { range, .. } => add(path.into(), (*range.start(), *range.end())),
        Shape::Flag | Shape::Text { .. } | Shape::Again(_) => add(path.into(), (0.0, 0.0)),
        Shape::Choice(names) => {
            names.iter().for_each(|name| add(format!("{path}={name}"), (0.0, 0.0)))
        }
        Shape::List { item, items } => {
            add(format!("{path}#"), (*items.start() as f64, *items.end() as f64));
            collect(item, &format!("{path}[]"), ranges);
        }
        Shape::Record(fields) | Shape::Keyed(fields) => {
            fields.iter().for_each(|it| collect(&it.shape, &format!("{path}.{}", it.name), ranges));
        }
        Shape::Table(entry) => collect(entry, &format!("{path}.*"), ranges),
        Shape::Tagged(options) => options.iter().for_each(|(_, it)| collect(it, path, ranges)),
        Shape::Either(options) => options.iter().for_each(|it| collect(it, path, ranges)),
    }
}

fn todays() -> Ranges {
    let mut ranges = Ranges::new();
    collect(&Shape::of::<ArenaFile>(), "", &mut ranges);
    ranges
}

/// The recorded paths that today's schema lacks, or has narrowed.
fn narrowed(recorded: &str) -> Vec<&str> {
    let todays = todays();
    let is_kept = |line: &&str| {
        let [path, least, most] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
        let (least, most): (f64, f64) = (least.parse().unwrap(), most.parse().unwrap());
        todays.get(path).is_some_and(|range| range.0 <= least && range.1 >= most)
    };
    recorded.lines().filter(|line| !is_kept(line)).collect()
}

#[test]
fn the_schema_still_takes_all_that_it_has_ever_taken() {
    let recorded = fs::read_to_string(RECORD).unwrap();
    assert_eq!(narrowed(&recorded), [""; 0]);
    let lines =
        todays().into_iter().map(|(path, (least, most))| format!("{path} {least:?} {most:?}\n"));
    let todays = String::from_iter(lines);
    if !todays.lines().eq(recorded.lines()) {
        fs::write(RECORD, todays).unwrap();
        panic!("the schema has widened, and {RECORD} now says so; commit it");
    }
}

#[test]
fn a_narrower_range_or_a_lost_key_fails_the_check() {
    let recorded = ".maxPlayers 0 512\n.maxPlayers 0 513\n.mode=tag 0 0";
    assert_eq!(narrowed(recorded), [".maxPlayers 0 513", ".mode=tag 0 0"]);
}
