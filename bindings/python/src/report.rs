//! What was measured of a clip or its fix, as a dictionary.

use footlock::Checked;
use footlock::bake::{Bake, Take};
use footlock::measure::{Figure, Flaw, Metrics, Verdict};
use pyo3::prelude::*;

/// Its kind, foot, first and last frame, size and unit.
type FlawRow = (&'static str, Option<String>, usize, usize, f32, &'static str);

#[derive(IntoPyObject)]
pub struct Report {
    name: String,
    verdict: &'static str,
    figures: Vec<(&'static str, Option<f32>)>,
    flaws: Vec<FlawRow>,
    repairs: Vec<String>,
}

impl Report {
    pub fn of_clip(checked: &Checked) -> Self {
        Self::new(checked.take(), checked.metrics(), checked.flaws(), checked.verdict())
    }

    pub fn of_fix(bake: &Bake) -> Self {
        let was_repaired = bake.method == footlock::settings::Method::Offline;
        let repairs = bake.take.repairs().iter().filter(|_| was_repaired).map(ToString::to_string).collect();
        Self { repairs, ..Self::new(&bake.take, &bake.metrics, &bake.flaws, bake.verdict) }
    }

    fn new(take: &Take, metrics: &Metrics, flaws: &[Flaw], verdict: Verdict) -> Self {
        let row = |flaw: &Flaw| {
            let foot = flaw.leg.map(|leg| take.character.rig().legs[leg].name.clone());
            (flaw.kind.key(), foot, flaw.start, flaw.end, flaw.size, flaw.kind.unit())
        };
        Self {
            name: take.clip.name.clone(),
            verdict: verdict.name(),
            figures: Figure::ALL.iter().map(|&figure| (figure.key(), metrics.get(figure))).collect(),
            flaws: flaws.iter().map(row).collect(),
            repairs: Vec::new(),
        }
    }
}
