//! Where a command that takes many files writes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::outcome::Result;

/// Whether `output` is a folder for the results of `paths`, and not one file.
pub(super) fn is_folder(paths: &[PathBuf], output: &Path) -> bool {
    let ends_as_folder = output.to_string_lossy().ends_with(std::path::is_separator);
    paths.len() > 1 || paths[0].is_dir() || output.is_dir() || ends_as_folder
}

/// Fails if two inputs, each given with its output, would be written to one file.
pub(super) fn check_names_differ<'a>(pairs: impl Iterator<Item = (&'a PathBuf, PathBuf)>) -> Result<()> {
    let mut sources = HashMap::new();
    for (input, output) in pairs {
        // Windows and macOS ignore case.
        if let Some(other) = sources.insert(output.to_string_lossy().to_lowercase(), input) {
            let (one, other, output) = (other.display(), input.display(), output.display());
            return Err(
                format!("{one} and {other} would both be written to {output}; take them separately").into()
            );
        }
    }
    Ok(())
}

pub(super) fn make_folder(folder: &Path) -> Result<()> {
    Ok(std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?)
}

/// Of several files that belong together, none is written if one could not be.
pub(super) fn refuse_some<'a>(
    mut files: impl ExactSizeIterator<Item = &'a PathBuf>,
    force: bool,
) -> Result<()> {
    let is_several = files.len() > 1;
    match files.find(|file| is_several && !force && file.exists()) {
        Some(file) => Err(crate::formats::Problem::Exists.in_file(file).into()),
        None => Ok(()),
    }
}
