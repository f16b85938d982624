//! What was measured of a clip or its fix, as a dictionary.

use footlock::Checked;
use footlock::bake::{Bake, Take};
use footlock::measure::{self, Figure, Flaw};
use footlock::repair::Fault;
use pyo3::prelude::*;

/// Its kind, foot, first and last frame, size and unit.
type FlawRow = (&'static str, Option<String>, usize, usize, f32, &'static str);

/// Its kind, first and last frame, sentence, setting, and each answer with its meaning.
type QuestionRow = (&'static str, [usize; 2], String, &'static str, [(&'static str, &'static str); 2]);

#[derive(IntoPyObject)]
pub struct Report {
    name: String,
    verdict: &'static str,
    figures: Vec<(&'static str, Option<f32>)>,
    flaws: Vec<FlawRow>,
    repairs: Vec<String>,
    questions: Vec<QuestionRow>,
}

impl Report {
    pub fn of_clip(checked: &Checked) -> Self {
        Self::new(checked.take(), checked.report())
    }

    pub fn of_fix(name: String, bake: &Bake) -> Self {
        let repairs = bake.repairs().filter_map(Fault::describe_repair).collect();
        Self { name, repairs, ..Self::new(&bake.source, &bake.report) }
    }

    fn new(take: &Take, report: &measure::Report) -> Self {
        let row = |flaw: &Flaw| {
            let foot = flaw.leg.map(|leg| take.character.rig().legs[leg].name.clone());
            (flaw.kind.key(), foot, flaw.start, flaw.end, flaw.size, flaw.kind.unit())
        };
        Self {
            name: take.clip.name.clone(),
            verdict: report.verdict.name(),
            figures: Figure::ALL.iter().map(|&figure| (figure.key(), report.get(figure))).collect(),
            flaws: report.flaws.iter().map(row).collect(),
            repairs: Vec::new(),
            questions: take
                .questions
                .iter()
                .map(|it| (it.kind.key(), it.frames, it.to_string(), it.kind.setting(), it.kind.answers()))
                .collect(),
        }
    }
}
