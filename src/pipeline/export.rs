//! The last stages: solving the chosen clips, and writing them.

use super::outgoing::Outgoing;
#[cfg(feature = "viewer")]
use crate::anim::Clip;
use crate::formats::ExportOptions;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::error::{PipelineError, Result};
use super::gathered::Gathered;
use super::stages::Pipeline;
use crate::bake::Bake;
use crate::formats::{self, Document, Exported};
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
    /// Whether its clips are saved in place, whatever their settings say.
    stays: bool,
    /// The place among the bakes of the only one that is saved, in a file that has no other clip.
    alone: Option<usize>,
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
        Ok(Fixed { bakes, others, pipeline: self.clone(), stays: false, alone: None })
    }

    /// Writes `clip`, which is on this skeleton but not from this file, as a new file.
    #[cfg(feature = "viewer")]
    pub(crate) fn export_new_clip(&self, clip: Clip, path: &Path) -> Result<Exported> {
        self.allow_export(path)?;
        let replaces = self.source.cast.is_none().then_some(0);
        let outgoing =
            Outgoing { replaces, clip: clip.clone(), played: Default::default(), roots: Vec::new() };
        self.gather(&self.document().with_only(clip), vec![outgoing], self.export_options.clone())
            .write(path, true)
    }

    fn allow_export(&self, path: &Path) -> Result<()> {
        let ground = (0..self.source.clips.len()).filter_map(|clip| {
            if let Shape::Mesh(file) = &self.terrain(clip).shape { Some(file) } else { None }
        });
        let mut read = self.source.stamps.iter().map(|(file, _)| file).chain(ground);
        if self.is_project && read.any(|file| formats::inputs::is_same_file(path, file)) {
            return Err(PipelineError::ReplacesSource { file: path.to_owned() });
        }
        self.source.require_fit()
    }

    /// `clips`, on their way into `document` or, if they are on another character, into the file of that.
    fn gather(&self, document: &Document, clips: Vec<Outgoing>, options: ExportOptions) -> Gathered {
        let document = self.source.cast.as_ref().map_or(document, |cast| &cast.document).clone();
        Gathered { document, character: self.character().clone(), options, clips }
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
        all.flat_map(|fixed| {
            fixed
                .bakes
                .iter()
                .enumerate()
                .map(|(place, bake)| (fixed.pipeline.title_of(&fixed.written_name(place)), bake))
        })
    }

    /// Writes a new file, in the format that its extension names. It is read back and compared before it is kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Exported> {
        self.write(path.as_ref(), false)
    }

    /// Like [`Self::save`], but replaces any file that is there. A failure leaves the old one whole.
    pub fn save_over(&self, path: impl AsRef<Path>) -> Result<Exported> {
        self.write(path.as_ref(), true)
    }

    /// The same, to be saved with no travel or turning if it `stays`.
    pub(crate) fn staying(&self, stays: bool) -> Self {
        Self { stays, ..self.clone() }
    }

    /// Each clip's name as it is written, with what saves it in a file of its own.
    pub(crate) fn split(&self) -> impl Iterator<Item = (String, Self)> {
        (0..self.bakes.len())
            .map(|place| (self.written_name(place), Self { alone: Some(place), ..self.clone() }))
    }

    /// For each clip that is a cycle, its frames in the source.
    pub(crate) fn cycle_frames(&self) -> impl Iterator<Item = Option<[usize; 2]>> {
        self.pipeline.clips().into_iter().map(|clip| self.pipeline.recipe_of(clip).cycle)
    }

    /// Whether it is on a character from another file.
    fn is_on_another_character(&self) -> bool {
        self.pipeline.source.cast.is_some()
    }

    /// The clips, ready to be written.
    pub(crate) fn gathered(&self) -> Result<Gathered> {
        let (pipeline, options) = (&self.pipeline, self.export_options());
        if self.bakes.len() > 1 && options.name.as_ref().is_some_and(|name| !name.contains("{clip}")) {
            let why = format!(
                "{} clips cannot share one; choose a clip, or put {{clip}} in the name",
                self.bakes.len()
            );
            return Err(PipelineError::BadOption { name: "name".to_owned(), why });
        }
        let (document, indices) = (pipeline.document(), pipeline.clips());
        let outgoing = |place: usize| {
            let (index, bake) = (indices[place], &self.bakes[place]);
            let mut whole = pipeline.cut(&pipeline.source.clips[index].1)?;
            for fixed in std::iter::once(self).chain(&self.others) {
                let bake = &fixed.bakes[place];
                fixed
                    .pipeline
                    .graft(if self.stays { bake.clip_in_place() } else { bake.export_clip() }, &mut whole);
            }
            whole.name = self.written_name(place);
            let mut outgoing = Outgoing::new(
                bake,
                whole,
                self.stays || bake.is_exported_in_place(),
                options.root_bone.is_some(),
            );
            if !self.is_on_another_character() {
                outgoing.replaces = Some(index).filter(|&index| index < document.asset.clips.len());
            } else if !options.is_cut() {
                outgoing.clip = formats::with_lead(&outgoing.clip, document.held_start(index))
                    .map_err(|problem| problem.in_file(&document.path))?;
            }
            Ok(outgoing)
        };
        Ok(pipeline.gather(document, self.places().map(outgoing).collect::<Result<_>>()?, options))
    }

    /// Those of the bakes that are saved.
    fn places(&self) -> std::ops::Range<usize> {
        self.alone.map_or(0..self.bakes.len(), |place| place..place + 1)
    }

    fn written_name(&self, place: usize) -> String {
        let (own, file) =
            (&self.bakes[place].clip.name, self.pipeline.document().path.file_stem().unwrap_or_default());
        let filled = |name: &String| {
            Vec::from_iter(name.split("{clip}").map(|part| part.replace("{file}", &file.to_string_lossy())))
                .join(own)
        };
        self.pipeline.export_options.name.as_ref().map_or_else(|| own.clone(), filled)
    }

    /// The chosen options, with what solving has done.
    fn export_options(&self) -> ExportOptions {
        let has_cycle =
            self.pipeline.clips().into_iter().any(|clip| self.pipeline.source.seam_of(clip).is_some());
        ExportOptions {
            are_cut: true,
            has_cycle,
            is_alone: self.alone.is_some(),
            ..self.pipeline.export_options.clone()
        }
    }

    /// What [`Self::save`] would write in the source's own format, at each clip's own rate, and its warnings.
    pub fn to_bytes(&self) -> Result<(Vec<u8>, Vec<Warning>)> {
        let gathered = self.gathered()?;
        Ok(formats::to_bytes(&gathered.document, &gathered.export(), &gathered.document.path)?)
    }

    pub(crate) fn write(&self, path: &Path, overwrite: bool) -> Result<Exported> {
        self.pipeline.allow_export(path)?;
        let gathered = self.gathered()?;
        match self.pipeline.needs_standard_skeleton(path) {
            true => self.pipeline.export_standard((&self.bakes[self.places()], gathered), path, overwrite),
            false => gathered.write(path, overwrite),
        }
    }
}
