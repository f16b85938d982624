//! What outlives the window without being saved: its look, recent files, what was exported, and work to recover after a crash.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::{self, Project};
use crate::viewer::ui::Exports;

const RECENT_FILE: &str = "recent.toml";
const LOOK_FILE: &str = "window.toml";
const EXPORTS_FILE: &str = "exported.json";
const MAX_RECENT: usize = 10;

#[derive(Serialize, Deserialize)]
struct Recent {
    version: u32,
    paths: Vec<PathBuf>,
}

/// How the window was left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Look {
    /// In the desktop's points, when it is not maximised.
    pub size: [f32; 2],
    pub is_maximised: bool,
    pub is_dark: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { size: [1440.0, 820.0], is_maximised: false, is_dark: false }
    }
}

/// A project kept for recovery, and a lock that the system releases when its window dies.
pub(super) struct Recovery {
    pub path: PathBuf,
    lock: File,
}

impl Recovery {
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::create(path.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { path, lock })
    }

    pub fn discard(self) {
        // What cannot be removed is only offered once more.
        _ = std::fs::remove_file(&self.path);
        drop(self.lock);
        _ = std::fs::remove_file(self.path.with_extension("lock"));
    }
}

/// With no folder, nothing is remembered.
pub(super) struct Store {
    folder: Option<PathBuf>,
    own: Option<Recovery>,
}

impl Store {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: folder.filter(|folder| std::fs::create_dir_all(folder).is_ok()), own: None }
    }

    pub fn remembers(&self) -> bool {
        self.folder.is_some()
    }

    pub fn look(&self) -> Look {
        let text =
            self.folder.as_ref().and_then(|folder| std::fs::read_to_string(folder.join(LOOK_FILE)).ok());
        let look = text.and_then(|text| toml::from_str::<Look>(&text).ok());
        look.filter(|look| look.size.iter().all(|side| (100.0..=16384.0).contains(side))).unwrap_or_default()
    }

    pub fn keep_look(&self, look: Look) {
        if let (Some(folder), Ok(text)) = (&self.folder, toml::to_string(&look)) {
            // A convenience, not worth a warning.
            _ = crate::formats::write_whole(&folder.join(LOOK_FILE), text.as_bytes(), true);
        }
    }

    /// Latest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let text =
            self.folder.as_ref().and_then(|folder| std::fs::read_to_string(folder.join(RECENT_FILE)).ok());
        text.and_then(|text| toml::from_str::<Recent>(&text).ok()).map_or(Vec::new(), |recent| recent.paths)
    }

    pub fn remember(&self, path: &Path) {
        let earlier = self.recent().into_iter().filter(|earlier| earlier != path);
        let paths = std::iter::once(path.to_owned()).chain(earlier).take(MAX_RECENT).collect();
        if let (Some(folder), Ok(text)) = (&self.folder, toml::to_string(&Recent { version: 1, paths })) {
            // The list is a convenience, not worth a warning.
            _ = crate::formats::write_whole(&folder.join(RECENT_FILE), text.as_bytes(), true);
        }
    }

    /// Those whose files are still there.
    pub fn exports(&self) -> Exports {
        let bytes = self.folder.as_ref().and_then(|folder| std::fs::read(folder.join(EXPORTS_FILE)).ok());
        let listed: Vec<(_, (u64, PathBuf))> =
            bytes.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        listed.into_iter().filter(|(_, (_, path))| path.exists()).collect()
    }

    /// Adds these to what any window has exported.
    pub fn add_exports(&self, exports: Exports) {
        let all = Vec::from_iter(self.exports().into_iter().chain(exports).collect::<Exports>());
        if let (Some(folder), Ok(bytes)) = (&self.folder, serde_json::to_vec(&all)) {
            // A convenience, not worth a warning.
            _ = crate::formats::write_whole(&folder.join(EXPORTS_FILE), &bytes, true);
        }
    }

    /// Keeps unsaved work where the next launch will find it.
    pub fn keep(&mut self, project: &Project) -> Result<(), String> {
        let name = || format!("unsaved-{:016x}.{}", fastrand::u64(..), project::EXTENSION);
        self.own = self.own.take().or_else(|| Recovery::claim(self.folder.as_ref()?.join(name())));
        self.own.as_ref().map_or(Ok(()), |own| project.save(&own.path).map_err(|error| error.to_string()))
    }

    /// There is no unsaved work any more.
    pub fn release(&mut self) {
        if let Some(own) = self.own.take() {
            own.discard();
        }
    }

    /// Unsaved work whose window is gone.
    pub fn abandoned(&self) -> Option<Recovery> {
        let paths = std::fs::read_dir(self.folder.as_ref()?).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| project::is_project(path)).find_map(Recovery::claim)
    }
}
