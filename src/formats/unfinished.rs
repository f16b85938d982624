//! Keeps count of temporary files, so that a process that is told to stop can leave none behind.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

/// Shared while a temporary file is made or renamed, and taken for good by [`abandon_all`].
static GATE: RwLock<()> = RwLock::new(());
static LEDGER: Mutex<Ledger> = Mutex::new(Ledger { unfinished: Vec::new(), finished: None });

struct Ledger {
    unfinished: Vec<PathBuf>,
    /// Kept only on request, since a window or a game may write files without end.
    finished: Option<Vec<PathBuf>>,
}

fn ledger() -> MutexGuard<'static, Ledger> {
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file or folder, which is on the ledger until this is dropped.
pub(crate) struct Unfinished(PathBuf);

impl Unfinished {
    /// Enters what `make` makes.
    pub fn begin<T: AsRef<Path>, E>(make: impl FnOnce() -> Result<T, E>) -> Result<(T, Self), E> {
        let _open = GATE.read();
        let made = make()?;
        let path = made.as_ref().to_owned();
        ledger().unfinished.push(path.clone());
        Ok((made, Self(path)))
    }

    /// Runs `rename`, which puts it at `path`.
    pub fn finish<E>(&self, path: &Path, rename: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let _open = GATE.read();
        rename()?;
        ledger().finished.iter_mut().for_each(|finished| finished.push(path.to_owned()));
        Ok(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        // A writer that has lost its file to `abandon_all` waits here, with no error to report.
        let _open = GATE.read();
        ledger().unfinished.retain(|path| *path != self.0);
    }
}

/// From now on, [`abandon_all`] lists what has been written.
pub(crate) fn list_finished() {
    ledger().finished.get_or_insert_default();
}

/// Removes everything unfinished, and gives what was finished. Every later write waits for ever, so
/// the process must end.
pub(crate) fn abandon_all() -> Vec<PathBuf> {
    /// A frame may still arrive in a folder that is being emptied.
    const TRIES: usize = 3;
    std::mem::forget(GATE.write());
    let mut ledger = ledger();
    for path in &ledger.unfinished {
        _ = (0..TRIES).any(|_| std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path)).is_ok());
    }
    ledger.finished.take().unwrap_or_default()
}
