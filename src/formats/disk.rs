//! Reading the files that a user or another file names.

use std::fs::File;
use std::io::{Read, Take};
use std::path::{Path, PathBuf};

use super::bytes::{Bytes, MOST_IN_MEMORY};
use super::error::{Problem, Result};
use super::limits;
use crate::warning::{Warning, WarningKind};

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_start(path, u64::MAX)
}

/// The first `most` bytes of a file, or all of a shorter one.
pub(super) fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    read_rest(open_start(path, most)?)
}

fn read_rest(mut file: Take<File>) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(file.limit() as usize);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Like [`read_start`], for a reader that takes a part at a time.
pub(super) fn load_start(path: &Path, most: u64) -> Result<Bytes> {
    let file = open_start(path, most)?;
    if file.limit() > MOST_IN_MEMORY as u64 { Bytes::on_disk(file) } else { Ok(read_rest(file)?.into()) }
}

fn open_start(path: &Path, most: u64) -> Result<Take<File>> {
    let metadata = std::fs::metadata(path)?;
    // A device or a pipe could be read for ever.
    if !metadata.is_file() {
        return Err(Problem::Invalid("not a file".into()));
    }
    let length = metadata.len().min(most);
    limits::FILE_BYTES.check(length as usize)?;
    Ok(File::open(path)?.take(length))
}

/// A path that one file gives for another, unless it names a drive, a root, a host or a scheme.
pub(super) fn relative_path(written: &str) -> Option<PathBuf> {
    let path = written.replace('\\', "/");
    (!path.starts_with('/') && !path.contains(':')).then(|| path.into())
}

/// A file from elsewhere can make an export carry off any file that it points to, by `..` or a link.
pub(super) fn warn_if_outside(folder: &Path, path: &Path, warnings: &mut Vec<Warning>) {
    // The empty path of the current folder cannot be resolved by itself.
    let (Ok(folder), Ok(path)) = (folder.join(".").canonicalize(), path.canonicalize()) else { return };
    // Windows resolves a path to a spelling that nobody types.
    let shown = path.display().to_string().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
    let warning = WarningKind::OutsideFile
        .warn(format!("it uses {shown}, which is outside its folder; an export may hold that file's data"));
    if !path.starts_with(folder) && !warnings.contains(&warning) {
        warnings.push(warning);
    }
}
