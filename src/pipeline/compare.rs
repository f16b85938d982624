//! One clip as each pane of a project shows it, reusing whatever has not changed.

use crate::project::MadeFor;
use std::path::Path;
use std::sync::Arc;

use super::error::Result;
use super::stages::{Pipeline, solve};
use crate::bake::{Bake, TakeChoices};
use crate::progress::Progress;
use crate::project::{Pane, Tuning, Work, file_name, shapes_take};
use crate::settings::{Method, SPEED};
use crate::speed::Warp;
use crate::terrain::TerrainChoice;
use crate::warning::{Warning, WarningKind};

#[derive(Clone, Debug)]
pub(crate) struct SolvedPane {
    pub label: String,
    /// What was asked for.
    pub pane: Pane,
    pub bake: Arc<Bake>,
    /// The other file that it shows, if it does.
    pub other: Option<Pipeline>,
    /// Whether it shows the clip from before its character or speed was changed.
    pub is_source: bool,
    /// The settings that its method reads.
    tuning: Tuning,
}

impl SolvedPane {
    fn new(pane: &Pane, bake: Arc<Bake>) -> Self {
        let (label, tuning) = (pane.label(), Tuning::default());
        Self { label, pane: pane.clone(), bake, other: None, is_source: false, tuning }
    }
}

/// One clip, as it is and as each pane shows it.
#[derive(Clone, Debug)]
pub(crate) struct Solved {
    pub pipeline: Pipeline,
    /// Index into the source's clips.
    pub clip: usize,
    /// With its remedies and no fix. Every method solves this one's take.
    pub prepared: Arc<Bake>,
    /// Without the remedies too.
    pub original: Arc<Bake>,
    pub panes: [SolvedPane; 2],
    /// What could not be done as the project says.
    pub warnings: Vec<Warning>,
    /// How the clip was taken to another speed, if it was.
    pub warp: Option<Warp>,
    /// Whether it is on another character or at another speed.
    pub is_adapted: bool,
    /// What edits that are made on it count in.
    pub made_for: MadeFor,
    made_from: Inputs,
}

impl Solved {
    /// Whether a change to its result is slow enough to be [drafted](Self::draft) first.
    pub fn wants_drafts(&self) -> bool {
        let result = &self.panes[1].bake;
        result.method != Method::None && result.is_long()
    }

    /// The result with nearly the poses that `work` gives it around `frame`. `None` if `work` changes nothing there.
    pub fn draft(&self, work: &Work, frame: usize) -> Option<Bake> {
        let SolvedPane { pane, bake, .. } = &self.panes[1];
        let [before, after] = [self.pipeline.clone(), self.pipeline.under(work)].map(|pipeline| {
            let choices = pipeline.choices_for(self.clip, &bake.take.clip, self.made_for.cadence);
            (pipeline.for_pane(pane).settings_of(self.clip), choices)
        });
        // Its own threads keep it from queuing behind the whole solve.
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(2).build().ok().filter(|_| before != after)?;
        threads.install(|| bake.drafted(&before, &after, frame))
    }
}

/// All that a clip's take depends on, besides its file. The last says whether stored contacts are ignored.
type Inputs = (Tuning, TakeChoices, TerrainChoice, bool);

fn differ_only_in_remedies(a: &Inputs, b: &Inputs) -> bool {
    let plain = |tuning: &Tuning| {
        let mut plain = tuning.clone();
        plain.0.retain(|key, _| !Tuning::is_remedy(key));
        plain
    };
    plain(&a.0) == plain(&b.0) && (&a.1, &a.2, a.3) == (&b.1, &b.2, b.3)
}

impl Pipeline {
    /// The same file and rig under a later revision of its project's settings and edits.
    pub(crate) fn under(&self, work: &Work) -> Self {
        Self { work: work.of_file(&self.source.file), ..self.clone() }
    }

    /// What gives the clip at this index as it came, with no fix. `None` if no remedy is on, so that this one's take is that.
    ///
    /// The root scale and game conditions stay, since they stand for a file that came sliding.
    pub(crate) fn without_remedies(&self, clip: usize) -> Option<Self> {
        self.tuning(clip).0.keys().any(|key| Tuning::is_remedy(key)).then(|| {
            let mut plain = self.clone();
            plain.set_method(Method::None).work.retain_settings(|key| !Tuning::is_remedy(key));
            plain
        })
    }

    /// Solves the clip called `wanted` for each pane, keeping what it can of the `earlier` result.
    /// A pane that shows another file finds that file's rig in `work`.
    pub(crate) fn compare(
        mut self,
        wanted: Option<&str>,
        work: &Work,
        panes: &[Pane; 2],
        earlier: Option<&Solved>,
        progress: &Progress,
    ) -> Result<Solved> {
        let mut warnings = Vec::new();
        let clip = wanted.map_or(Some(self.source.best_clip()), |name| self.source.find_clip(name));
        let clip = clip.unwrap_or_else(|| {
            let file = file_name(&self.source.file);
            warnings.push(
                WarningKind::Unused.warn(format!("{file} has no clip \"{}\".", wanted.unwrap_or_default())),
            );
            0
        });
        self.chosen = Some(clip);
        progress.report(0.0)?;
        warnings.extend(
            self.source.cast.as_ref().and_then(|cast| cast.refusal()).map(|it| WarningKind::Joints.warn(it)),
        );
        let warp = self.warp(clip).unwrap_or_else(|error| {
            warnings.push(WarningKind::Unused.warn(format!("It keeps its own speed. {error}.")));
            let Self { work, source, .. } = &mut self;
            work.clip_mut(&source.file, &source.clips[clip].0).settings.0.insert(SPEED.to_owned(), 0.0);
            None
        });
        let made_from = (
            self.tuning(clip).only(shapes_take),
            self.take_choices(clip),
            self.terrain(clip).clone(),
            self.ignores_stored_contacts(clip),
        );
        let same_clip =
            earlier.filter(|it| Arc::ptr_eq(&it.pipeline.source, &self.source) && it.clip == clip);
        let (prepared, original) = match same_clip.filter(|it| it.made_from == made_from) {
            Some(earlier) => (earlier.prepared.clone(), earlier.original.clone()),
            None => {
                let settings = made_from.0.settings(self.character().leg_length);
                let prepared = Arc::new(solve(self.take(clip)?, Method::None, &settings, progress)?);
                let kept = same_clip.filter(|it| differ_only_in_remedies(&it.made_from, &made_from));
                let original = match (self.without_remedies(clip), kept) {
                    (None, _) => prepared.clone(),
                    (Some(_), Some(earlier)) => earlier.original.clone(),
                    (Some(plain), None) => Arc::new(plain.bake(clip, progress)?),
                };
                (prepared, original)
            }
        };
        let earlier = earlier.map_or(&[][..], |it| &it.panes);
        let solver = PaneSolver { pipeline: &self, clip, prepared: &prepared, earlier, progress };
        // A clip on another character or at another speed is no longer the one that came.
        let is_adapted = warp.is_some() || self.source.recast().is_some();
        let mut pane = |pane: &Pane| match &pane.file {
            _ if pane.shows_source && is_adapted => solver.source(pane),
            _ if pane.shows_source => solver.method(&Method::None.into()),
            None => solver.method(pane),
            Some(file) => solver.other_file(pane, file, work).or_else(|error| {
                warnings.push(WarningKind::Unused.warn(format!("Nothing to compare with: {error}")));
                solver.method(&Method::None.into())
            }),
        };
        let is_original = is_adapted && panes[0] == Method::None.into();
        let left = if is_original { solver.source(&panes[0])? } else { pane(&panes[0])? };
        let mut panes = [left, pane(&panes[1])?];
        // A remedy acts on the result alone, which then cannot be called the original.
        if Arc::ptr_eq(&panes[0].bake, &prepared) {
            panes[0].bake = original.clone();
        }
        if Arc::ptr_eq(&panes[1].bake, &prepared) && (is_adapted || !Arc::ptr_eq(&original, &prepared)) {
            "Feet not fixed".clone_into(&mut panes[1].label);
        }
        let broken_chains = panes.iter().find_map(|pane| pane.bake.chains.as_ref().err());
        warnings.extend(
            broken_chains.map(|error| WarningKind::Unused.warn(format!("Chains are left out: {error}."))),
        );
        let made_for = self.made_for(clip, warp.map_or(1.0, |warp| warp.cadence.into()));
        Ok(Solved {
            made_for,
            pipeline: self,
            clip,
            prepared,
            original,
            panes,
            warnings,
            warp,
            is_adapted,
            made_from,
        })
    }
}

struct PaneSolver<'a> {
    pipeline: &'a Pipeline,
    clip: usize,
    prepared: &'a Arc<Bake>,
    earlier: &'a [SolvedPane],
    progress: &'a Progress,
}

impl PaneSolver<'_> {
    fn method(&self, pane: &Pane) -> Result<SolvedPane> {
        let (take, tuning) = (&self.prepared.source, self.pipeline.clone().for_pane(pane).tuning(self.clip));
        let tuning = tuning.only(|group| pane.method.uses(group) || group == "leg");
        let is_same = |it: &&SolvedPane| {
            Arc::ptr_eq(&it.bake.source, take) && it.bake.method == pane.method && it.tuning == tuning
        };
        let bake = match self.earlier.iter().find(is_same) {
            _ if pane.method == Method::None => self.prepared.clone(),
            Some(earlier) => earlier.bake.clone(),
            None => {
                let settings = tuning.settings(take.character.leg_length);
                Arc::new(solve(take.clone(), pane.method, &settings, self.progress)?)
            }
        };
        Ok(SolvedPane { tuning, ..SolvedPane::new(pane, bake) })
    }

    /// The clip as its file has it, before its character or speed was changed.
    fn source(&self, pane: &Pane) -> Result<SolvedPane> {
        let settings = self.pipeline.settings_of(self.clip);
        let take = self.pipeline.source_take(self.clip, &settings)?;
        let settings = settings.rescaled(take.character.leg_length);
        let bake = Arc::new(solve(Arc::new(take), Method::None, &settings, self.progress)?);
        Ok(SolvedPane { is_source: true, ..SolvedPane::new(pane, bake) })
    }

    /// Another file's clip of the same name, or its best one, as it is, judged over the open clip's contacts.
    fn other_file(&self, pane: &Pane, file: &Path, work: &Work) -> Result<SolvedPane> {
        let earlier =
            self.earlier.iter().filter_map(|it| it.other.as_ref()).find(|it| it.source.file == file);
        let mut other = Pipeline::in_project(file, work, earlier)?.under(&Work::default());
        let (source, open) = (other.source.clone(), &self.prepared.take);
        let clip = source.find_clip(&open.clip.name).unwrap_or_else(|| source.best_clip());
        other.work.clip_mut(file, &source.clips[clip].0).contacts = Some(open.marks());
        let bake = Arc::new(other.set_method(Method::None).bake(clip, self.progress)?);
        Ok(SolvedPane { other: Some(other), ..SolvedPane::new(pane, bake) })
    }
}
