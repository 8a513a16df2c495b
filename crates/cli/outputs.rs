//! Files that a command writes at its end.

use std::{fs, io, path::Path};

/// Makes the file's folder and tries the file, which stays as it was.
pub fn check_writable(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let existed = path.exists();
    fs::File::options().create(true).append(true).open(path)?;
    if existed { Ok(()) } else { fs::remove_file(path) }
}
