//! The first stages, which a change of settings does not repeat: read, dress and rig.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::demo;
use super::error::{PipelineError, Result};
use super::project::{DEMO, Work};
use crate::body::anim::Clip;
use crate::body::rig::{Character, RigChoices};
use crate::formats::{self, Document, FormatError};

/// Tells one version of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(Option<(Option<SystemTime>, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len())))
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }
}

/// A document, with the version of its file that it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// What a project calls it.
    file: PathBuf,
    document: Document,
    stamp: Stamp,
}

impl Reading {
    /// A document that is already in memory, and that a project calls `file`.
    pub fn of(file: PathBuf, document: Document) -> Self {
        Self { stamp: Stamp::of(&file), file, document }
    }

    /// Reads `file`, unless `earlier` already has. A file that has since been deleted stays usable.
    pub fn from_disk(file: &Path, earlier: Option<&Self>) -> Result<Self, FormatError> {
        let stamp = Stamp::of(file);
        match earlier.filter(|earlier| earlier.file == file && (earlier.stamp == stamp || !stamp.exists())) {
            Some(earlier) => Ok(earlier.clone()),
            None => {
                let document = if file == Path::new(DEMO) { demo::open() } else { formats::open(file)? };
                Ok(Self { file: file.to_owned(), document, stamp })
            }
        }
    }
}

/// A file that has been read, on its body, with its rig set up.
#[derive(Debug)]
pub(crate) struct Source {
    /// What a project calls it.
    pub file: PathBuf,
    /// What an export starts from.
    pub document: Document,
    pub character: Arc<Character>,
    /// Never empty, and no two share a name: a file with no motion has its rest pose.
    pub clips: Vec<(String, Clip)>,
    /// The file, then the one that lends it a body, as they were when read.
    pub stamps: Vec<(PathBuf, Stamp)>,
    pub(super) motion: Reading,
    body: Option<Reading>,
    rig: RigChoices,
}

impl Source {
    /// Sets `motion` up as `work` wants it, keeping what it can of `earlier`.
    pub(super) fn new(motion: Reading, work: &Work, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        let edits = work.sources.get(&motion.file);
        let rig = edits.map(|edits| edits.rig.clone()).unwrap_or_default();
        let read_body = |file| Reading::from_disk(file, earlier.and_then(|earlier| earlier.body.as_ref()));
        let body = edits.and_then(|edits| edits.character.as_deref()).map(read_body).transpose()?;
        let stamps: Vec<_> =
            [&motion].into_iter().chain(&body).map(|it| (it.file.clone(), it.stamp)).collect();
        if let Some(earlier) = earlier.filter(|earlier| earlier.stamps == stamps && earlier.rig == rig) {
            return Ok(earlier.clone());
        }
        let document = dress(&motion.document, body.as_ref().map(|body| &body.document))?;
        let character = Character::new(document.asset.clone(), &rig)
            .map_err(|problem| PipelineError::Rig { file: document.path.clone(), problem })?;
        let (file, clips, character) = (motion.file.clone(), named_clips(&document), Arc::new(character));
        Ok(Arc::new(Self { file, document, character, clips, stamps, motion, body, rig }))
    }

    /// The clip with this name or index. A name wins, since clips may be called "1" or "2".
    pub fn find_clip(&self, wanted: &str) -> Option<usize> {
        let names = || self.clips.iter().map(|(name, _)| name);
        (names().position(|name| name == wanted))
            .or_else(|| names().position(|name| name.eq_ignore_ascii_case(wanted.trim())))
            .or_else(|| wanted.trim().parse().ok().filter(|&index| index < self.clips.len()))
    }

    /// The clip that best shows the file: a walk, if there is one.
    pub fn best_clip(&self) -> usize {
        (0..self.clips.len()).min_by_key(|&index| self.clips[index].1.showing_order()).unwrap_or(0)
    }
}

/// The clips of `motion` on the character of `body`, or on their own.
fn dress(motion: &Document, body: Option<&Document>) -> Result<Document, FormatError> {
    body.map_or_else(|| Ok(motion.clone()), |body| motion.with_character(body))
}

fn named_clips(document: &Document) -> Vec<(String, Clip)> {
    let asset = &document.asset;
    let rest = asset.clips.is_empty().then(|| Clip::at_rest("Rest pose", &asset.skeleton, 1, 1.0 / 30.0));
    let mut taken = std::collections::HashSet::new();
    let named = asset.clips.iter().cloned().chain(rest).enumerate().map(|(index, clip)| {
        let is_first = taken.insert(clip.name.clone());
        (if is_first { clip.name.clone() } else { format!("{} ({index})", clip.name) }, clip)
    });
    named.collect()
}
