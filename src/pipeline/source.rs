//! The first stages, which a change of settings does not repeat: read, dress and rig.

use super::recipes::{Made, with_made};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::cast::Cast;
use super::error::{PipelineError, Result};
use crate::anim::Clip;
use crate::demo::bundled;
use crate::formats::{self, Document, FormatError, ReadOptions};
use crate::project::Work;
use crate::rig::{Actor, Character, actors};
use crate::settings::{BoneChoices, RigChoices};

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
pub(crate) struct ReadFile {
    /// What a project calls it.
    file: PathBuf,
    document: Document,
    stamp: Stamp,
}

impl ReadFile {
    /// A document that is already in memory, and that a project calls `file`.
    pub fn of(file: PathBuf, document: Document) -> Self {
        Self { stamp: Stamp::of(&file), file, document }
    }

    /// Reads `file`, unless `earlier` already has. A file that has since been deleted stays usable.
    /// A `frame_rate` is used here only for a file that cannot be read without one.
    pub fn from_disk(
        file: &Path,
        frame_rate: Option<f64>,
        earlier: Option<&Self>,
    ) -> Result<Self, FormatError> {
        let stamp = Stamp::of(file);
        match earlier.filter(|earlier| earlier.file == file && (earlier.stamp == stamp || !stamp.exists())) {
            Some(earlier) => Ok(earlier.clone()),
            None => {
                let at_rate = |error| {
                    frame_rate.map_or(Err(error), |_| formats::open_with(file, ReadOptions { frame_rate }))
                };
                let document = match bundled::at(file) {
                    Some(bundled) => bundled.open(),
                    None => formats::open(file).or_else(at_rate)?,
                };
                Ok(Self { file: file.to_owned(), document, stamp })
            }
        }
    }
}

/// A file that has been read, on its body, with its rig set up.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// What a project calls it.
    pub file: PathBuf,
    /// Its clips, at the frame rate that was chosen.
    pub document: Document,
    /// Who plays the clips: the file's own character, or the one that they are retargeted to.
    pub character: Arc<Character>,
    /// The file's characters, if it has several.
    pub actors: Vec<Actor>,
    /// The index of the one whose motion is used.
    pub actor: usize,
    /// Both bodies, where a character is chosen.
    pub cast: Option<Cast>,
    /// Never empty, and no two share a name: a file with no motion has its rest pose.
    pub clips: Vec<(String, Clip)>,
    /// How some of those were made, by name.
    pub made: BTreeMap<String, Made>,
    /// The file, then those that lend it a body, as they were when read.
    pub stamps: Vec<(PathBuf, Stamp)>,
    pub(super) motion: ReadFile,
    body: Option<ReadFile>,
    chosen: (RigChoices, BoneChoices),
    pub(super) frame_rate: Option<f64>,
}

impl Source {
    /// Sets `motion` up as `work` wants it, keeping what it can of `earlier`.
    pub(super) fn new(motion: ReadFile, work: &Work, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        let edits = work.sources.get(&motion.file);
        let chosen = edits.map(|edits| (edits.rig.clone(), edits.bones.clone())).unwrap_or_default();
        let read_body =
            |file| ReadFile::from_disk(file, None, earlier.and_then(|earlier| earlier.body.as_ref()));
        let body = edits.and_then(|edits| edits.character.as_deref()).map(read_body).transpose()?;
        let model = edits.and_then(|edits| edits.body_model.as_ref());
        let stamps = [&motion].into_iter().chain(&body).map(|it| (it.file.clone(), it.stamp));
        let stamps = Vec::from_iter(stamps.chain(model.map(|file| (file.clone(), Stamp::of(file)))));
        let frame_rate = edits.and_then(|edits| edits.fps);
        let is_same = |earlier: &&Arc<Self>| {
            (&earlier.stamps, &earlier.chosen, earlier.frame_rate) == (&stamps, &chosen, frame_rate)
        };
        let recipes = edits.map(|edits| edits.made.clone()).unwrap_or_default();
        if let Some(earlier) = earlier.filter(is_same) {
            if earlier.made.iter().map(|(name, made)| (name, &made.recipe)).eq(&recipes) {
                return Ok(earlier.clone());
            }
            let (clips, made) = with_made((&earlier.document, earlier.performer()), &recipes, &earlier.made);
            return Ok(Arc::new(Self { clips, made, ..Self::clone(earlier) }));
        }
        let document = model
            .map_or_else(|| Ok(motion.document.clone()), |file| motion.document.with_body_model(file))?;
        let document =
            frame_rate.map_or_else(|| Ok(document.clone()), |rate| document.with_frame_rate(rate))?;
        let cast = body
            .as_ref()
            .map(|body| Cast::new(&document, &chosen.0, &body.document, &chosen.1))
            .transpose()?;
        let character = match &cast {
            Some(cast) if cast.require_fit().is_ok() => cast.target.character.clone(),
            Some(cast) => cast.source.character.clone(),
            None => Character::new(document.asset.clone(), &chosen.0)
                .map_err(|problem| PipelineError::Rig { file: document.path.clone(), problem })?
                .into(),
        };
        let actors = actors(&document.asset);
        let actor =
            chosen.0.actor.as_deref().and_then(|wanted| Actor::find(&actors, wanted).ok()).unwrap_or(0);
        let (file, performer) =
            (motion.file.clone(), cast.as_ref().map_or(&character, |cast| &cast.source.character));
        let (clips, made) = with_made((&document, performer), &recipes, &BTreeMap::new());
        Ok(Arc::new(Self {
            file,
            document,
            character,
            actors,
            actor,
            cast,
            clips,
            made,
            stamps,
            motion,
            body,
            chosen,
            frame_rate,
        }))
    }

    /// The character that the file's own clips are on.
    pub fn performer(&self) -> &Arc<Character> {
        self.cast.as_ref().map_or(&self.character, |cast| &cast.source.character)
    }

    /// How many clips there are. A rest pose is none.
    pub fn clip_count(&self) -> usize {
        if self.document.asset.clips.is_empty() { 0 } else { self.clips.len() }
    }

    /// If the clip at this index is a cycle that was cut here, the frame on which its ends were joined.
    pub fn seam_of(&self, clip: usize) -> Option<usize> {
        self.made.get(&self.clips[clip].0)?.outcome.as_ref().ok()?.1
    }

    /// The cast, if the clips play on its target.
    pub fn recast(&self) -> Option<&Cast> {
        self.cast.as_ref().filter(|cast| cast.require_fit().is_ok())
    }

    /// Fails if the clips cannot be put on the chosen character. Only the window goes on then, with the
    /// clips on their own skeleton, so that the bone map can be mended.
    pub fn require_fit(&self) -> Result<()> {
        self.cast.as_ref().map_or(Ok(()), Cast::require_fit)
    }

    /// What its own file holds, with no other body.
    #[cfg(feature = "viewer")]
    pub fn motion_asset(&self) -> &crate::anim::Asset {
        &self.motion.document.asset
    }

    /// The picture files that it and its body refer to.
    #[cfg(feature = "viewer")]
    pub fn pictures(&self) -> Vec<PathBuf> {
        [&self.motion].into_iter().chain(&self.body).flat_map(|it| it.document.pictures()).collect()
    }

    /// The file that an export starts from.
    pub fn output_document(&self) -> &Document {
        self.cast.as_ref().map_or(&self.document, |cast| &cast.document)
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
