use std::sync::Arc;

use super::{Check, plots};
use crate::cli::options::Opened;
use crate::measure::{Figure, Metrics};
use crate::pipeline::bake::{Bake, Cause, Remedy, Take};
use crate::solve::settings::Method;

/// A clip faster than this many m/s, for the usual leg, is locomotion and must have contacts.
const TRAVELLING: f32 = 0.2;

/// All that is kept of a clip once it has been checked.
pub(super) struct Checked {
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
    /// Whether it travels with no contacts to judge.
    is_unjudged: bool,
    /// Drawn only for `--html`.
    pub(super) plots: Option<plots::Plots>,
}

impl Checked {
    pub(super) fn new(check: &Check, opened: &Opened, take: Arc<Take>) -> Self {
        let before = Metrics::of_input(&take.yardstick());
        let slip = before.get(Figure::Slip);
        // Slides that are marked as intended are contacts too, though they have no slip.
        let is_unjudged = take.contacts.count() == 0 && take.speed > TRAVELLING * opened.character.scale();
        let fault = check.max_slip.and_then(|limit| match slip {
            Some(slip) => (slip > limit).then(|| format!("slips {slip:.2} cm, over the limit of {limit} cm")),
            None => is_unjudged.then(|| "travels, but has no contacts to judge".to_owned()),
        });
        let is_untried = |remedy: &Remedy| opened.settings.get(remedy.key) != Some(remedy.value);
        Self {
            file: opened.document.path.display().to_string(),
            name: take.clip.name.clone(),
            feet: opened.character.rig().legs.iter().map(|leg| leg.name.clone()).collect(),
            causes: take.causes.clone(),
            remedies: take.causes.iter().map(|cause| cause.remedy().filter(is_untried)).collect(),
            plots: check.html.is_some().then(|| plots::Plots::draw(&take, &before.contacts, check.max_slip)),
            after: (check.method != Method::None && slip.is_some())
                .then(|| Bake::solve(take, check.method, &opened.settings).metrics),
            before,
            fault,
            is_unjudged,
        }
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
