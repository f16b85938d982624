//! The last stages: solving the chosen clips, and writing them.

use crate::formats::ExportOptions;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::error::{PipelineError, Result};
use super::gathered::Gathered;
use super::stages::Pipeline;
use crate::anim::Clip;
use crate::bake::Bake;
use crate::formats::{self, Document, Export, Exported, Format};
use crate::mannequin;
use crate::progress::Progress;
use crate::terrain::Shape;
use crate::warning::Warning;

/// The solved clips of one file, ready to be saved.
#[derive(Clone, Debug)]
pub struct Fixed {
    pipeline: Pipeline,
    /// One for each of the pipeline's chosen clips.
    bakes: Vec<Bake>,
    /// Those of the file's other characters, if all are fixed.
    others: Vec<Self>,
}

impl Pipeline {
    /// Solves the chosen clips, on all cores.
    pub fn fix(&self) -> Result<Fixed> {
        self.fix_watched(&Progress::default())
    }

    /// Like [`Self::fix`], while another thread watches or cancels `progress`.
    pub fn fix_watched(&self, progress: &Progress) -> Result<Fixed> {
        // A project may be there for its chains alone, or to convert a file.
        if !self.is_project {
            self.require_motion()?;
        }
        let (clips, done) = (self.clips(), AtomicUsize::new(0));
        let bake = |&clip: &usize| -> Result<Bake> {
            progress.report(progress.share())?;
            // One clip reports its own progress; many are counted.
            let uncounted = Progress::default();
            let bake = self.bake(clip, if clips.len() == 1 { progress } else { &uncounted })?;
            if let Err(problem) = bake.chains {
                return Err(PipelineError::Chains { clip: bake.clip.name, problem });
            }
            progress.report((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / clips.len() as f32)?;
            Ok(bake)
        };
        let bakes = clips.par_iter().map(bake).collect::<Result<_>>()?;
        let others =
            self.other_actors()?.iter().map(|other| other.fix_watched(progress)).collect::<Result<_>>()?;
        Ok(Fixed { bakes, others, pipeline: self.clone() })
    }

    /// Writes `clip`, which is on this skeleton but not from this file, as a new file.
    #[cfg(feature = "viewer")]
    pub(crate) fn export_new_clip(&self, clip: Clip, path: &Path) -> Result<Exported> {
        self.export(
            &self.document().with_only(clip.clone()),
            vec![(0, clip)],
            &self.export_options,
            path,
            true,
        )
    }

    /// The one place where clips are written. Each comes with the index of the one of `document` that it replaces.
    fn export(
        &self,
        document: &Document,
        clips: Vec<(usize, Clip)>,
        options: &ExportOptions,
        path: &Path,
        overwrite: bool,
    ) -> Result<Exported> {
        let ground = (0..self.source.clips.len()).filter_map(|clip| {
            if let Shape::Mesh(file) = &self.terrain(clip).shape { Some(file) } else { None }
        });
        let mut read = self.source.stamps.iter().map(|(file, _)| file).chain(ground);
        if self.is_project && read.any(|file| formats::inputs::is_same_file(path, file)) {
            return Err(PipelineError::ReplacesSource { file: path.to_owned() });
        }
        self.source.require_fit()?;
        if let Some(cast) = &self.source.cast {
            return Gathered::new(cast, options, document, clips)?.write(path, overwrite);
        }
        let character = self.character();
        let needs_body = document.asset.model.meshes.is_empty()
            && matches!(Format::of(path), Some(Format::Glb | Format::Fbx));
        let export = Export {
            clips,
            world_from_model: character.world_from_model,
            fallback_model: needs_body.then(|| mannequin::body(character)),
        };
        Ok(formats::export_with(document, &export, options, path, overwrite)?)
    }
}

impl Fixed {
    /// Each clip's poses, figures and what its solver did, in the order of [`Pipeline::clips`].
    pub fn bakes(&self) -> &[Bake] {
        &self.bakes
    }

    /// The fix of each of the file's other characters, after [`Pipeline::choose_all_actors`]. They are saved with this one.
    pub fn other_actors(&self) -> &[Self] {
        &self.others
    }

    /// The bakes of every actor, each with what reports call it.
    pub fn titled_bakes(&self) -> impl Iterator<Item = (String, &Bake)> {
        let all = std::iter::once(self).chain(&self.others);
        all.flat_map(|fixed| fixed.bakes.iter().map(|bake| (fixed.pipeline.title_of(&bake.clip.name), bake)))
    }

    /// Writes a new file, in the format that its extension names. It is read back and compared before it is kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Exported> {
        self.write(path.as_ref(), false)
    }

    /// Like [`Self::save`], but replaces any file that is there. A failure leaves the old one whole.
    pub fn save_over(&self, path: impl AsRef<Path>) -> Result<Exported> {
        self.write(path.as_ref(), true)
    }

    /// The clips, to be written with those of other files, if they are on another character.
    pub(crate) fn gathered(&self) -> Result<Option<Gathered>> {
        let gather =
            |cast| Gathered::new(cast, &self.export_options(), self.pipeline.document(), self.clips()?);
        self.pipeline.source.cast.as_ref().map(gather).transpose()
    }

    /// The chosen options, with what solving has done and found.
    fn export_options(&self) -> ExportOptions {
        let repeats_first = |bake: &Bake| {
            Some((bake.clip.name.clone(), bake.take.tracks.cycle?.period < bake.clip.frame_count))
        };
        ExportOptions {
            are_cut: true,
            loops: self.bakes.iter().filter_map(repeats_first).collect(),
            ..self.pipeline.export_options.clone()
        }
    }

    /// What [`Self::save`] would write in the source's own format, at each clip's own rate, and its warnings.
    pub fn to_bytes(&self) -> Result<(Vec<u8>, Vec<Warning>)> {
        let (document, world_from_model) =
            (self.pipeline.document(), self.pipeline.character().world_from_model);
        Ok(formats::to_bytes(
            document,
            &Export { clips: self.clips()?, world_from_model, fallback_model: None },
            &document.path,
        )?)
    }

    pub(crate) fn write(&self, path: &Path, overwrite: bool) -> Result<Exported> {
        self.pipeline.export(self.pipeline.document(), self.clips()?, &self.export_options(), path, overwrite)
    }

    /// Each solved clip with every actor's part in it, and its index in the file.
    fn clips(&self) -> Result<Vec<(usize, Clip)>> {
        let document = self.pipeline.document();
        let solved = self.pipeline.clips().into_iter().enumerate().map(|(place, index)| {
            let mut whole = self.pipeline.cut(&document.asset.clips[index])?;
            for fixed in std::iter::once(self).chain(&self.others) {
                fixed.pipeline.graft(fixed.bakes[place].export_clip(), &mut whole);
            }
            Ok((index, whole))
        });
        solved.collect()
    }
}
