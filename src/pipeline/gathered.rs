//! The clips of any number of files, on one character and in its own file.

use std::collections::HashSet;
use std::path::Path;

use glam::Affine3A;

use super::cast::Cast;
use super::error::Result;
use crate::anim::Clip;
use crate::formats::{self, Document, Export, ExportOptions, Exported};
use crate::warning::WarningKind;

/// Solved clips that wait to be added to a character's file.
#[derive(Clone, Debug)]
pub(crate) struct Gathered {
    character: Document,
    world_from_model: Affine3A,
    options: ExportOptions,

    /// Each with, if it loops, whether its last frame repeats its first.
    clips: Vec<(Clip, Option<bool>)>,
}

impl Gathered {
    /// Each of `clips` comes with its index in the file of the `motion`.
    pub(super) fn new(
        cast: &Cast,
        options: &ExportOptions,
        motion: &Document,
        clips: Vec<(usize, Clip)>,
    ) -> Result<Self> {
        let mut options = options.clone();
        let with_lead = |(index, clip): (usize, Clip)| {
            let lead = if options.frames.is_some() { 0.0 } else { motion.held_start(index) };
            let whole = formats::with_lead(&clip, lead).map_err(|problem| problem.in_file(&motion.path))?;
            let repeats_first =
                options.loops.remove(&clip.name).filter(|_| whole.frame_count == clip.frame_count);
            Ok((whole, repeats_first))
        };
        let clips = clips.into_iter().map(with_lead).collect::<Result<_>>()?;
        Ok(Self {
            character: cast.document.clone(),
            world_from_model: cast.target.character.world_from_model,
            options,
            clips,
        })
    }

    /// Takes the clips of `other`, which are on the same character.
    pub fn join(&mut self, other: Self) {
        self.clips.extend(other.clips);
    }

    /// Writes the character with the clips added. None replaces a clip that it has: a name that is taken gets a number.
    pub fn write(mut self, path: &Path, overwrite: bool) -> Result<Exported> {
        let own = &self.character.asset.clips;
        let mut taken: HashSet<String> = own.iter().map(|clip| clip.name.clone()).collect();
        let mut renamed = Vec::new();
        let mut clips = self.clips;
        for (clip, repeats_first) in &mut clips {
            let numbered = (2..).map(|number| format!("{} {number}", clip.name));
            let name = [clip.name.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name));
            let name = name.unwrap_or_default();
            if name != clip.name {
                renamed
                    .push(format!("there is already a clip \"{}\", so the new one is \"{name}\"", clip.name));
            }
            taken.insert(name.clone());
            self.options.loops.extend(repeats_first.map(|it| (name.clone(), it)));
            clip.name = name;
        }
        let clips = (own.len()..).zip(clips.into_iter().map(|(clip, _)| clip)).collect();
        let export = Export { clips, world_from_model: self.world_from_model, fallback_model: None };
        let mut exported = formats::export_with(&self.character, &export, &self.options, path, overwrite)?;
        exported.warnings.extend(renamed.into_iter().map(|it| WarningKind::Lost.warn(it)));
        Ok(exported)
    }
}
