//! What every report is made from.

use std::path::Path;

use super::plots;
use crate::base::progress::Progress;
use crate::cli::Result;
use crate::measure::{Figure, Metrics};
use crate::pipeline::bake::{Cause, Remedy};
use crate::pipeline::{self, Pipeline};
use crate::solve::settings::Method;

/// An output that takes each result as it comes, and keeps next to nothing of it.
pub(super) trait Report {
    fn add_clip(&mut self, clip: &Entry) -> Result<()>;
    /// Takes a file that could not be checked.
    fn add_failure(&mut self, file: &Path, error: &str) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// What the user wants to know of each clip.
pub(super) struct Asked {
    pub(super) method: Method,
    pub(super) max_slip: Option<f32>,
    pub(super) plots: bool,
}

/// All that is kept of a clip once it has been checked.
pub(super) struct Entry {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) feet: Vec<String>,
    pub(super) causes: Vec<Cause>,
    /// For each cause, the remedy that is not yet on.
    pub(super) remedies: Vec<Option<Remedy>>,
    pub(super) before: Metrics,
    /// With the chosen method, where there is one and it has contacts to work on.
    pub(super) after: Option<Metrics>,
    /// Why it fails `--max-slip`.
    pub(super) fault: Option<String>,
    /// Whether its figures cannot be relied on.
    is_unjudged: bool,
    /// Drawn only for `--html`.
    pub(super) plots: Option<plots::Plots>,
}

impl Entry {
    pub(super) fn new(asked: &Asked, pipeline: &Pipeline, clip: usize) -> Result<Self> {
        let (checked, settings) = (pipeline::Checked::of(pipeline.take(clip)?), pipeline.settings_of(clip));
        let (take, before) = (checked.take(), checked.metrics().clone());
        let is_untried = |remedy: &Remedy| settings.get(remedy.key) != Some(remedy.value);
        let fixed = (asked.method != Method::None && checked.slip().is_some())
            .then(|| pipeline::solve(take.clone(), asked.method, &settings, &Progress::default()));
        Ok(Self {
            file: pipeline.document().path.display().to_string(),
            name: take.clip.name.clone(),
            feet: take.character.rig().legs.iter().map(|leg| leg.name.clone()).collect(),
            causes: take.causes.clone(),
            remedies: take.causes.iter().map(|cause| cause.remedy().filter(is_untried)).collect(),
            plots: asked.plots.then(|| plots::Plots::draw(take, &before.contacts, asked.max_slip)),
            after: fixed.transpose()?.map(|bake| bake.metrics),
            before,
            fault: asked.max_slip.and_then(|limit| checked.fault(limit)),
            is_unjudged: checked.why_unjudged().is_some(),
        })
    }

    /// The figure as it is, and fixed.
    pub(super) fn figure(&self, figure: Figure) -> [Option<f32>; 2] {
        [self.before.get(figure), self.after.as_ref().and_then(|after| after.get(figure))]
    }

    /// Highest first: a clip that could not be judged may be the worst of all.
    pub(super) fn rank(&self) -> f32 {
        self.before.get(Figure::Slip).unwrap_or(if self.is_unjudged { f32::INFINITY } else { -1.0 })
    }
}

/// Two decimals, or nothing.
pub(super) fn shown(value: Option<f32>) -> String {
    value.map_or(String::new(), |value| format!("{value:.2}"))
}
