//! The server's modules form layers, with no circle between them.

use std::{collections::BTreeSet, fs, path::Path};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The text of a module's file, or of all the Rust files in its folder.
fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| kind != "rs") => String::new(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

/// The first name of each path that begins with `crate::`.
fn used_by(source: &str) -> BTreeSet<String> {
    let first_name = |path: &str| {
        path.trim_start()
            .chars()
            .take_while(|&c| c.is_alphanumeric() || c == '_')
            .collect::<String>()
    };
    let mut used = BTreeSet::new();
    for path in source.split("crate::").skip(1) {
        used.insert(first_name(path));
        let mut depth = 0;
        for (index, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => _ = used.insert(first_name(&path[index + 1..])),
                _ => {}
            }
        }
    }
    used.remove("");
    used
}

#[test]
fn a_module_uses_only_the_layers_below_it() {
    let (root, mut below) = (source_of(&Path::new(SOURCE).join("lib")), BTreeSet::new());
    for group in root.split("\n\n") {
        let layer = group.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
        for module in layer.clone() {
            let mut used = used_by(&source_of(&Path::new(SOURCE).join(module)));
            used.remove(module);
            assert_eq!(Vec::from_iter(used.difference(&below)), [""; 0], "{module} reaches up");
        }
        below.extend(layer.map(String::from));
    }
    assert!(below.contains("routes"));
}

#[test]
fn every_form_of_use_is_found() {
    let source =
        "use crate::{\n  a::{B, c},\n  d,\n};\nfn f() { crate::e::g(); crate::Root::new() }";
    assert_eq!(Vec::from_iter(used_by(source)), ["Root", "a", "d", "e"]);
}
