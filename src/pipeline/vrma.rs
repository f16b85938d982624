//! Writes the fix of any person's clip as a VRM animation.

use super::gathered::Gathered;
use std::path::Path;

use glam::Affine3A;

use super::Pipeline;
use super::cast::Member;
use super::error::{PipelineError, Result};
use crate::bake::Bake;
use crate::formats::{self, Export, Exported, Format};
use crate::math::UpAxis;

impl Pipeline {
    /// Whether `path` is a VRM animation that has to be made anew. One that came as such is patched like any glTF file.
    pub(super) fn needs_standard_skeleton(&self, path: &Path) -> bool {
        Format::is_vrm_animation(path)
            && (self.source.cast.is_some() || !Format::is_vrm_animation(&self.document().path))
    }

    pub(super) fn export_standard(
        &self,
        (bakes, gathered): (&[Bake], Gathered),
        path: &Path,
        overwrite: bool,
    ) -> Result<Exported> {
        let Gathered { clips, mut options, .. } = gathered;
        if options.root_bone.is_some() {
            let why = "a .vrma file has only the standard bones of VRM".to_owned();
            return Err(PipelineError::BadOption { name: "root bone".to_owned(), why });
        }
        let ([bake], [outgoing]) = (bakes, &clips[..]) else {
            return Err(PipelineError::SeveralClips {
                file: self.document().path.clone(),
                count: bakes.len(),
            });
        };
        let edits = self.work.sources.get(&self.source.file).cloned().unwrap_or_default();
        let person = match &self.source.cast {
            Some(cast) => cast.target.person()?.clone(),
            None => Member::new(self.document(), &edits.rig, &edits.bones.source)?.person()?.clone(),
        };
        let motion = (&outgoing.clip, bake.tracks.first_frame);
        let is_vrm = Format::own_extension(&self.source.output_document().path).eq_ignore_ascii_case("vrm");
        let (skeleton, clip) = person.standardised(motion, bake.take.footing.floor.height, is_vrm);
        let document = formats::from_clips(path, skeleton, vec![clip.clone()], (Some(1.0), Some(UpAxis::Y)))?;
        options.played.insert(clip.name.clone(), outgoing.played.clone());
        let export =
            Export { clips: vec![(0, clip)], world_from_model: Affine3A::IDENTITY, fallback_model: None };
        Ok(formats::export_with(&document, &export, &options, path, overwrite)?)
    }
}
