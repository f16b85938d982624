//! Reading the files that a user or another file names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::{Problem, Result};
use super::limits;

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    // A device or a pipe could be read for ever.
    if !metadata.is_file() {
        return Err(Problem::Invalid("not a file".into()));
    }
    limits::FILE_BYTES.check(metadata.len() as usize)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A path that one file gives for another, unless it names a drive, a root, a host or a scheme.
pub(super) fn relative_path(written: &str) -> Option<PathBuf> {
    let path = written.replace('\\', "/");
    (!path.starts_with('/') && !path.contains(':')).then(|| path.into())
}
