//! What every report is made from.

use crate::repair::FaultKind;
use crate::repair::Question;
use std::path::Path;

use super::limit::Limit;
use super::plots;
use crate::bake::Bake;
use crate::cli::Result;
use crate::cli::repairs::{Made, unmet_wish, with_remedy};
use crate::measure::{Figure, Flaw, Report, Verdict};
use crate::pipeline::{self, Pipeline};
use crate::progress::Progress;
use crate::settings::Method;

/// An output that takes each result as it comes, and keeps next to nothing of it.
pub(super) trait Output {
    fn add_clip(&mut self, clip: &Entry) -> Result<()>;
    /// Takes a file that could not be checked.
    fn add_failure(&mut self, file: &Path, error: &str) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// What the user wants to know of each clip.
pub(super) struct Asked<'a> {
    pub(super) method: Method,
    pub(super) limits: &'a [Limit],
    pub(super) max_slip: Option<f32>,
    pub(super) plots: bool,
}

/// What was measured of a clip as it is, or of its fix.
pub(super) struct Judged {
    pub(super) report: Report,
    /// Worst first, each with its description.
    pub(super) flaws: Vec<(Flaw, String)>,
    /// Why it has no sole figures, if it has none.
    pub(super) why_unmeasured: Option<&'static str>,
}

impl From<&Bake> for Judged {
    fn from(bake: &Bake) -> Self {
        Self {
            report: bake.report.clone(),
            flaws: bake.report.flaws.iter().map(|flaw| (*flaw, bake.describe_flaw(flaw))).collect(),
            why_unmeasured: (bake.report.verdict == Verdict::Unmeasured).then(|| bake.why_unmeasured()),
        }
    }
}

impl Judged {
    /// The worst `most` flaws, and then how many more there are.
    pub(super) fn worst_flaws(&self, most: usize) -> impl Iterator<Item = String> {
        let more = self.flaws.len().checked_sub(most).filter(|&more| more > 0);
        self.flaws
            .iter()
            .take(most)
            .map(|(_, words)| words.clone())
            .chain(more.map(|more| format!("and {more} more, which --json lists")))
    }
}

/// All that is kept of a clip once it has been checked.
pub(super) struct Entry {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) feet: Vec<String>,
    /// Why it slides, in sentences, and the same with the option that removes each.
    pub(super) causes: Vec<[String; 2]>,
    /// What the chosen method changes before it solves.
    pub(super) repairs: Vec<Made>,
    pub(super) questions: Vec<Question>,
    /// What was asked of the clean-up in vain, and what the fix left on purpose.
    pub(super) left_undone: Vec<String>,
    pub(super) before: Judged,
    /// With the chosen method, where there is one and it has contacts to work on.
    pub(super) after: Option<Judged>,
    /// Why it fails `--max` or `--max-slip`.
    pub(super) fault: Option<String>,
    /// Whether its figures cannot be relied on.
    is_unjudged: bool,
    /// Drawn only for `--html`.
    pub(super) plots: Option<plots::Plots>,
}

impl Entry {
    pub(super) fn new(asked: &Asked, pipeline: &Pipeline, clip: usize) -> Result<Self> {
        let (checked, settings) = (pipeline::Checked::of(pipeline.take(clip)?), pipeline.settings_of(clip));
        let take = checked.take();

        let fixed = (asked.method != Method::None)
            .then(|| pipeline::solve(take.clone(), asked.method, &settings, &Progress::default()));
        let fixed = fixed.transpose()?.filter(|bake| bake.method != Method::None);
        let mut faults: Vec<_> =
            asked.limits.iter().filter_map(|limit| limit.fault(&checked, fixed.as_ref())).collect();
        faults.extend(asked.max_slip.and_then(|limit| checked.fault(limit)));
        faults.dedup();
        // Every cause is a matter of speeds, which mean nothing at an absurd frame time.
        let causes = take
            .faults
            .iter()
            .filter(|it| it.kind != FaultKind::FromFeet && checked.why_unmeasurable().is_none());
        Ok(Self {
            file: pipeline.document().path.display().to_string(),
            name: pipeline.title_of(&take.clip.name),
            feet: take.character.rig().legs.iter().map(|leg| leg.name.clone()).collect(),
            causes: causes.map(|fault| [fault.to_string(), with_remedy(fault, &settings)]).collect(),
            repairs: fixed.iter().flat_map(Made::in_bake).collect(),
            questions: take.questions.clone(),
            left_undone: fixed
                .iter()
                .flat_map(|bake| [unmet_wish(bake).map(str::to_owned), bake.describe_restraint()])
                .flatten()
                .collect(),
            plots: asked.plots.then(|| plots::Plots::draw(&checked.0)),
            after: fixed.as_ref().map(Judged::from),
            before: Judged::from(&checked.0),
            fault: (!faults.is_empty()).then(|| faults.join("; ")),
            is_unjudged: checked.why_unjudged().is_some(),
        })
    }

    /// The figure as it is, and fixed.
    pub(super) fn figure(&self, figure: Figure) -> [Option<f32>; 2] {
        self.both().map(|judged| judged?.report.get(figure))
    }

    /// The verdict as it is, and fixed; empty where there is no fix.
    pub(super) fn verdicts(&self) -> [&'static str; 2] {
        self.both().map(|judged| judged.map_or("", |judged| judged.report.verdict.name()))
    }

    /// As it is, and fixed.
    pub(super) fn both(&self) -> [Option<&Judged>; 2] {
        [Some(&self.before), self.after.as_ref()]
    }

    /// Highest first: a clip that could not be judged may be the worst of all.
    pub(super) fn rank(&self) -> f32 {
        self.before.report.get(Figure::SoleSlide).unwrap_or(if self.is_unjudged {
            f32::INFINITY
        } else {
            -1.0
        })
    }
}

/// Two decimals, or nothing.
pub(super) fn shown(value: Option<f32>) -> String {
    value.map_or(String::new(), |value| format!("{value:.2}"))
}
