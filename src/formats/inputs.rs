//! Turns the files and folders that a user names into files.

use std::path::{Path, PathBuf};

use super::format::Format;

/// One file to work on.
pub(crate) struct Input {
    pub path: PathBuf,
    /// Its path under the folder that it was found in, or just its name.
    pub relative: PathBuf,
    /// False where the user named the file itself.
    pub is_from_folder: bool,
}

/// Each named file, and every animation file under each named folder, in order of name.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<Input>, Box<dyn std::error::Error + Send + Sync>> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(Input {
                path: path.clone(),
                relative: path.file_name().unwrap_or_default().into(),
                is_from_folder: false,
            });
            continue;
        }
        let before = inputs.len();
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        for entry in walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let file = match entry {
                Ok(entry) => entry.into_path(),
                // What a link back up leads to is listed already.
                Err(error) if error.loop_ancestor().is_some() => continue,
                // A broken link to an animation fails when it is read.
                Err(error) => error
                    .path()
                    .filter(|path| path.is_symlink() && !path.exists())
                    .map(Path::to_owned)
                    .ok_or(error)?,
            };
            if Format::of(&file).is_some() && !file.is_dir() {
                inputs.push(Input {
                    relative: file.strip_prefix(path).map(Path::to_owned)?,
                    path: file,
                    is_from_folder: true,
                });
            }
        }
        if inputs.len() == before {
            return Err(format!(
                "{}: no file in this folder ends in .{}",
                path.display(),
                Format::ALL_EXTENSIONS.join(", .")
            )
            .into());
        }
    }
    Ok(inputs)
}

/// Whether two paths lead to one file, however they are spelt.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
