//! Writes the models and sounds into a folder: `cargo run -p tickpit-mech --example write -- DIR`.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write into")?);
    let started = Instant::now();
    let files = tickpit_mech::files();
    let took = started.elapsed();
    for (name, bytes) in &files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        fs::write(path, bytes)?;
    }
    let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    println!("{} files, {bytes} bytes, made in {took:.0?}", files.len());
    Ok(())
}
