use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::{FormatError, Problem, Result};
use super::unfinished::Unfinished;

/// Linux follows no more links in a row than this.
const MOST_LINKS: usize = 40;

/// A file that is written beside its place, and renamed into it only when kept. Until then, an
/// older file there stays whole.
pub(crate) struct PendingFile {
    file: NamedTempFile,
    path: PathBuf,
    overwrite: bool,
    unfinished: Unfinished,
}

impl PendingFile {
    pub(crate) fn create(path: &Path, overwrite: bool) -> Result<Self, FormatError> {
        let path = &if overwrite { follow_links(path) } else { Ok(path.to_owned()) }
            .map_err(|problem| problem.in_file(path))?;
        let (file, unfinished) =
            Unfinished::begin(|| create_beside(path, overwrite)).map_err(|problem| problem.in_file(path))?;
        Ok(Self { file, path: path.to_owned(), overwrite, unfinished })
    }

    /// Writes `bytes` as the last of the file, and keeps it.
    pub(crate) fn keep_with(mut self, bytes: &[u8]) -> Result<(), FormatError> {
        self.append(bytes)?;
        self.keep()
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<(), FormatError> {
        self.file.as_file_mut().write_all(bytes).map_err(|error| Problem::Io(error).in_file(&self.path))
    }

    pub(crate) fn keep(self) -> Result<(), FormatError> {
        let Self { file, path, overwrite, unfinished } = self;
        let rename = || {
            if let Ok(old) = std::fs::metadata(&path) {
                // A network share may have no permissions to set.
                _ = file.as_file().set_permissions(old.permissions());
                // The old file goes only once the new one is safely on the disk.
                file.as_file().sync_all()?;
            }
            match if overwrite { file.persist(&path) } else { file.persist_noclobber(&path) } {
                Err(failure) if !overwrite && failure.error.kind() != ErrorKind::AlreadyExists => {
                    claim_and_rename(failure.file, &path)
                }
                renamed => renamed.map(drop).map_err(|failure| failure.error),
            }
        };
        unfinished.finish(&path, rename).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Problem::Exists.in_file(&path),
            _ => Problem::Io(error).in_file(&path),
        })
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let written = self.file.as_file_mut().write(bytes);
        written.map_err(|error| std::io::Error::new(error.kind(), Problem::Io(error).in_file(&self.path)))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush()
    }
}

/// The folder that `path` is to be written in, which must exist.
pub(crate) fn folder_for(path: &Path) -> std::io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let missing =
        || std::io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", folder.display()));
    folder.is_dir().then_some(folder).ok_or_else(missing)
}

/// A rename that replaces nothing needs hard links, which many network shares and memory cards lack.
fn claim_and_rename(file: NamedTempFile, path: &Path) -> std::io::Result<()> {
    File::create_new(path)?;
    file.persist(path).map(drop).map_err(|failure| {
        _ = std::fs::remove_file(path);
        failure.error
    })
}

/// Where `path` leads, even if nothing is there yet. A rename would replace the link itself.
pub(crate) fn follow_links(path: &Path) -> Result<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), target).take(MOST_LINKS).last();
    end.filter(|end| !end.is_symlink()).ok_or_else(|| Problem::Invalid("its links lead in a circle".into()))
}

fn create_beside(path: &Path, overwrite: bool) -> Result<NamedTempFile> {
    match std::fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(Problem::Invalid("not a file".into())),
        Ok(_) if !overwrite => return Err(Problem::Exists),
        Ok(old) if old.permissions().readonly() => {
            return Err(Problem::Io(ErrorKind::PermissionDenied.into()));
        }
        _ => {}
    }
    // Made by hand to get the permissions of an ordinary file, not those of a private one.
    Ok(tempfile::Builder::new()
        .prefix(".footlock")
        .make_in(folder_for(path)?, |path| File::create_new(path))?)
}

/// Writes `bytes` beside `path` and renames them into place, so a failure leaves an old file whole.
pub fn write_whole(path: &Path, bytes: &[u8], overwrite: bool) -> Result<(), FormatError> {
    PendingFile::create(path, overwrite)?.keep_with(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_hard_links_a_new_name_is_taken_and_an_old_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let place = |text: &str| {
            let mut file = NamedTempFile::new_in(folder.path()).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            claim_and_rename(file, &path).map_err(|error| error.kind())
        };
        assert_eq!((place("first"), place("second")), (Ok(()), Err(ErrorKind::AlreadyExists)));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "first");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
