//! `include_dir!` notices a changed arena file, and not a new one.

fn main() {
    println!("cargo::rerun-if-changed=../../arenas");
}
