//! What only the window does with a project.

use std::path::{Path, PathBuf};

use super::Failure;
use super::file::absolute;
use super::model::{ClipPath, Pane, Project, SourceEdits, Work, is_default};
use super::tuning::{ROOT_SCALE, Tuning};
use crate::demo::bundled;
use crate::formats::Format;
use crate::settings::{Method, Parameter};

/// The short name of a source.
pub(crate) fn file_name(path: &Path) -> String {
    match bundled::at(path) {
        Some(bundled) => bundled.title.to_owned(),
        None => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
    }
}

/// Each named file, and every animation file under each named folder.
pub(crate) fn sources_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    Ok(crate::formats::inputs::expand(paths)?.iter().map(|input| absolute(&input.path)).collect())
}

impl Pane {
    /// Shows the open clip on its own skeleton.
    pub fn source() -> Self {
        Self { shows_source: true, ..Method::None.into() }
    }

    pub fn label(&self) -> String {
        match (&self.file, &self.pinned) {
            _ if self.shows_source => "Source".to_owned(),
            (Some(file), _) => file_name(file),
            (None, Some(_)) => format!("{}, pinned", self.method.label()),
            (None, None) => self.method.label().to_owned(),
        }
    }
}

impl Tuning {
    /// Whether the setting with `key` mends a fault of the clip itself, and so must not reach the original.
    pub fn is_remedy(key: &str) -> bool {
        matches!(Self::group_of(key), "motion" | "repair" | "answer") && key != ROOT_SCALE
    }

    /// What suits the clip that it was chosen for, and would harm its neighbours.
    pub fn is_for_one_clip(key: &str) -> bool {
        Self::is_remedy(key)
            || [super::tuning::LOOPING, crate::settings::SPEED, "hold.ends", "hold.leave_alone"]
                .contains(&key)
    }

    /// The value on legs `scale` times the reference, if it has been changed.
    pub fn get(&self, parameter: &Parameter, scale: f32) -> Option<f32> {
        self.0.get(parameter.key).map(|value| value * parameter.unit.growth(scale))
    }
}

impl Work {
    /// The file whose body the clips of `file` play on, if it is another.
    pub fn character_of(&self, file: &Path) -> Option<&Path> {
        self.sources.get(file)?.character.as_deref()
    }

    /// Drops entries that say nothing, so that equal work compares equal.
    pub fn prune(&mut self) {
        self.sources.retain(|_, source| {
            source.clips.values_mut().filter(|clip| !clip.has_times()).for_each(|clip| clip.made_for = None);
            source.clips.retain(|_, clip| !is_default(clip));
            !is_default(source)
        });
    }

    /// A clip whose edits differ in `other`, unless that came with a change of its file's character.
    pub fn changed_clip(&self, other: &Self) -> Option<ClipPath> {
        let sources = self.sources.iter().chain(&other.sources);
        let sources = sources.filter(|(file, _)| self.character_of(file) == other.character_of(file));
        let mut clips = sources.flat_map(|(file, source)| source.clips.keys().map(move |clip| (file, clip)));
        let (file, clip) = clips.find(|(file, clip)| self.clip(file, clip) != other.clip(file, clip))?;
        Some(ClipPath { file: file.clone(), clip: Some(clip.clone()) })
    }

    /// Moves everything that was said of the file at `old` to the one at `new`.
    pub fn relink(&mut self, old: &Path, new: &Path) {
        self.map_paths(&|path| if path == old { new.to_owned() } else { path.to_owned() });
        // Whoever relinks a file means the edits for it.
        self.sources
            .get_mut(new)
            .into_iter()
            .flat_map(|source| source.clips.values_mut())
            .for_each(|clip| clip.made_for = None);
        // A BVH clip has no name but its file's.
        if let Some(SourceEdits { clips, .. }) = self.sources.get_mut(new)
            && Format::of(old) == Some(Format::Bvh)
            && let Some((_, edits)) = clips.pop_first()
        {
            clips.insert(new.file_stem().unwrap_or_default().to_string_lossy().into_owned(), edits);
        }
    }
}

impl Project {
    /// Plays the clips of `file` on another character, or on their own. A bone map belongs to one character.
    pub fn set_character(&mut self, file: &Path, character: Option<PathBuf>) {
        let edits = self.work.source_mut(file);
        if edits.character.is_some() && edits.character != character {
            edits.bones.character = Default::default();
        }
        if character.is_none() {
            self.view.panes.iter_mut().for_each(|pane| pane.shows_source = false);
        }
        edits.character = character;
        if file == bundled::CLIPS.path() {
            self.work.fit_demo_chains();
        }
    }

    /// Replaces the file at `old` by the one at `new`, keeping its edits.
    pub fn relink(&mut self, old: &Path, new: &Path) {
        self.files.retain(|file| file != new || old == new);
        self.work.relink(old, new);
        if self.open.file == old && Format::of(old) == Some(Format::Bvh) {
            self.open.clip = None;
        }
        self.map_paths(&|path| if path == old { new.to_owned() } else { path.to_owned() });
    }
}
