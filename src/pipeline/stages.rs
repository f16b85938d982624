//! The pipeline, and the stages that each clip goes through.

use crate::anim::Clip;
use crate::settings::Looping;
use std::path::Path;
use std::sync::Arc;

use super::error::{PipelineError, Result};
use super::source::{ReadFile, Source};
use crate::anim::Part;
use crate::bake::{Bake, Take};
use crate::footing::UnknownFoot;
use crate::formats::{self, Document, ExportOptions};
use crate::progress::{Cancelled, Progress};
use crate::project::{self, ClipEdits, Pane, Project, Tuning, Work, shapes_take};
use crate::rig::Character;
use crate::settings::{Method, Settings};
use crate::terrain::TerrainChoice;
use crate::warning::Warning;

/// One animation file and the choices made for it, from which its clips are checked and fixed.
///
/// The command line, the window and recordings all run this. The file is never changed, and clones
/// are cheap.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (input, output) = ("assets/demo.glb", folder.path().join("fixed.glb"));
/// let pipeline = footlock::Pipeline::open(input)?;
/// pipeline.check()?.iter().for_each(|clip| println!("{}: {:?} cm/s", clip.name(), clip.sole_slide()));
/// let fixed = pipeline.fix()?;
/// fixed.save(&output)?;
/// # assert!(output.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Any [setting](crate::settings::Settings) is reached by its key:
///
/// ```
/// use footlock::{Pipeline, measure::Figure, settings::Method};
///
/// let mut pipeline = Pipeline::from_document(footlock::demo::open())?;
/// pipeline.choose_clip("Walk")?.set("motion.root_scale", 1.25)?.set_method(Method::Runtime);
/// let (before, after) = (pipeline.check()?[0].sole_slide(), pipeline.fix()?.bakes()[0].report.get(Figure::SoleSlide));
/// assert!(after < before);
/// # Ok::<(), footlock::PipelineError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub(crate) source: Arc<Source>,
    /// The part of a project that concerns this file.
    pub(crate) work: Work,
    pub(super) method: Method,
    pub(super) export_options: ExportOptions,
    /// With none, every clip.
    pub(crate) chosen: Option<usize>,
    /// Whether the choices are a project's, which will be applied to the same file again.
    pub(super) is_project: bool,
    /// What that project said in vain.
    pub(super) project_warnings: Vec<Warning>,
}

impl Pipeline {
    /// Reads an animation file, or a project.
    ///
    /// A project gives its open clip as the window would export it: as its result pane shows it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !project::is_project(path) {
            return Self::from_document(formats::open(path)?);
        }
        let project = Project::load(path)?;
        let project = Project { work: project.work_to_export().clone(), ..project };
        Ok(Self::of_open_clip(&project)?.for_pane(&project.view.panes[1]))
    }

    /// Starts from a file that is already in memory, as [`formats::from_bytes`] gives it.
    pub fn from_document(document: Document) -> Result<Self> {
        Self::new(ReadFile::of(project::absolute(&document.path), document), &Work::default(), None)
    }

    pub(crate) fn new(motion: ReadFile, work: &Work, earlier: Option<&Arc<Source>>) -> Result<Self> {
        let source = Source::new(motion, work, earlier)?;
        let work = work.of_file(&source.file);
        Ok(Self {
            source,
            work,
            method: Method::default(),
            export_options: ExportOptions::default(),
            chosen: None,
            is_project: false,
            project_warnings: Vec::new(),
        })
    }

    /// One file of a project. What `earlier` has read is not read again, unless it has changed.
    pub(crate) fn in_project(file: &Path, work: &Work, earlier: Option<&Self>) -> Result<Self> {
        let earlier = earlier.map(|earlier| &earlier.source);
        let frame_rate = work.sources.get(file).and_then(|edits| edits.fps);
        let motion = ReadFile::from_disk(file, frame_rate, earlier.map(|earlier| &earlier.motion))?;
        Ok(Self { is_project: true, ..Self::new(motion, work, earlier)? })
    }

    /// The clip that `project` has open.
    pub(crate) fn of_open_clip(project: &Project) -> Result<Self> {
        let pipeline = Self::in_project(&project.open.file, &project.work, None)?;
        pipeline.source.require_fit()?;
        let named = project.open.clip.as_deref().map(|name| pipeline.find_clip(name)).transpose()?;
        let chosen = Some(named.unwrap_or_else(|| pipeline.source.best_clip()));
        Ok(Self { chosen, project_warnings: project.warnings.clone(), ..pipeline })
    }

    /// With the method of `pane`, and any solver settings that it has pinned.
    pub(crate) fn for_pane(mut self, pane: &Pane) -> Self {
        if let Some(pinned) = &pane.pinned {
            self.work.retain_settings(|key| shapes_take(Tuning::group_of(key)));
            self.work.settings = self.work.settings.with(&pinned.only(|group| !shapes_take(group)));
        }
        Self { method: pane.method, ..self }
    }

    /// The file's contents, on the body that was chosen for it.
    pub fn document(&self) -> &Document {
        &self.source.document
    }

    /// The skeleton that plays the clips, with its legs found and measured.
    pub fn character(&self) -> &Arc<Character> {
        &self.source.character
    }

    /// The name of each of the file's clips, by index. No two are the same.
    pub fn clip_names(&self) -> Vec<&str> {
        let clips = self.source.clips.iter().take(self.source.clip_count());
        clips.map(|(name, _)| name.as_str()).collect()
    }

    /// The indices of the clips that are checked and fixed: the chosen one, or all.
    pub fn clips(&self) -> Vec<usize> {
        let all = 0..self.source.clip_count();
        all.filter(|&index| self.chosen.is_none_or(|chosen| chosen == index)).collect()
    }

    /// The clip at this index before any fix: as its file has it, or as it was cut or mirrored.
    pub fn clip(&self, index: usize) -> Result<&Clip> {
        Ok(&self.source.clips[self.find_clip_at(index)?].1)
    }

    /// The method that fixes them.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Every setting, in real metres for this rig.
    pub fn settings(&self) -> Settings {
        let tuning = self.chosen.map_or_else(|| self.work.settings.clone(), |clip| self.tuning(clip));
        tuning.settings(self.character().leg_length)
    }

    /// The index of the clip with this name or index.
    pub fn find_clip(&self, wanted: &str) -> Result<usize> {
        self.source.find_clip(wanted).ok_or_else(|| self.no_such_clip(wanted))
    }

    fn no_such_clip(&self, wanted: &str) -> PipelineError {
        let clips = self.clip_names().into_iter().map(str::to_owned).collect();
        PipelineError::NoSuchClip { file: self.document().path.clone(), wanted: wanted.to_owned(), clips }
    }

    /// The index of the chosen clip, or of the file's only one.
    pub fn only_clip(&self) -> Result<usize> {
        let file = self.document().path.clone();
        match self.clips()[..] {
            [] => Err(PipelineError::NoAnimation { file }),
            [clip] => Ok(clip),
            ref clips => Err(PipelineError::SeveralClips { file, count: clips.len() }),
        }
    }

    /// Fails unless there are legs and a clip to work on.
    pub(crate) fn require_motion(&self) -> Result<()> {
        let file = self.document().path.clone();
        if self.character().feet.is_empty() {
            Err(PipelineError::NoLegs { file })
        } else if self.clips().is_empty() {
            Err(PipelineError::NoAnimation { file })
        } else {
            Ok(())
        }
    }

    /// The clip at this index made ready to solve: with its contacts and edits, on its ground.
    pub fn take(&self, clip: usize) -> Result<Arc<Take>> {
        self.take_under(self.find_clip_at(clip)?, &self.settings_of(clip))
    }

    pub(super) fn find_clip_at(&self, index: usize) -> Result<usize> {
        (index < self.source.clips.len())
            .then_some(index)
            .ok_or_else(|| self.no_such_clip(&index.to_string()))
    }

    /// The clip at this index, solved by the chosen method.
    pub fn bake(&self, clip: usize, progress: &Progress) -> Result<Bake> {
        Ok(solve(self.take(clip)?, self.method, &self.settings_of(clip), progress)?)
    }

    /// The one place where a clip becomes a take.
    pub(crate) fn take_under(&self, clip: usize, settings: &Settings) -> Result<Arc<Take>> {
        let take = match self.adapted_take(clip, settings)? {
            Some(take) => take,
            None => crate::game::take(
                self.character().clone(),
                &self.motion(clip)?,
                settings,
                &self.take_choices(clip),
            )
            .map_err(|problem| self.blame_contacts(problem))?,
        };
        Ok(Arc::new(self.terrain(clip).put_under(take, settings)?))
    }

    pub(super) fn blame_contacts(&self, problem: UnknownFoot) -> PipelineError {
        PipelineError::Contacts { file: self.document().path.clone(), problem }
    }

    pub(crate) fn edits(&self, clip: usize) -> Option<&ClipEdits> {
        self.work.clip(&self.source.file, &self.source.clips[clip].0)
    }

    /// The project's settings and the clip's own.
    pub(crate) fn tuning(&self, clip: usize) -> Tuning {
        let mut tuning = self.work.tuning_of(&self.source.file, &self.source.clips[clip].0);
        if self.source.seam_of(clip).is_some() {
            tuning.0.insert(project::LOOPING.to_owned(), f32::from(Looping::On as u8));
        }
        tuning
    }

    pub(crate) fn terrain(&self, clip: usize) -> &TerrainChoice {
        self.work.terrain_of(&self.source.file, &self.source.clips[clip].0)
    }

    pub(crate) fn settings_of(&self, clip: usize) -> Settings {
        self.tuning(clip).settings(self.character().leg_length)
    }
}

/// Solves `take` by `method`, unless there is no contact to hold, ground to follow or chain to run:
/// a solver could then only do harm.
pub(crate) fn solve(
    take: Arc<Take>,
    method: Method,
    settings: &Settings,
    progress: &Progress,
) -> Result<Bake, Cancelled> {
    let has_contacts = Part::ALL.iter().any(|&part| take.footing.contacts[part].count() > 0);
    let has_work = has_contacts || take.ground().is_some() || !take.wishes.chains.chains.is_empty();
    Bake::new(
        take,
        if has_work && !settings.hold.leave_alone { method } else { Method::None },
        settings,
        progress,
    )
}
