//! All that is measured of one clip, or of its fix.

use super::damage::{self, Damage};
use super::figure::{Figure, Reading};
use super::flaws::{self, Flaw, Verdict};
use super::sliding::{self, ContactSlip};
use super::soles::{SoleSlip, SoleSurvey};
use super::yardstick::{Posed, Yardstick};
use crate::lock::FootReport;

/// The figures, flaws and verdict of one clip, or of its fix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The figures that apply, in order of importance. One that cannot be measured is absent, never zero.
    pub readings: Vec<Reading>,
    /// Every contact of a toe that a fix holds, worst first.
    pub contacts: Vec<ContactSlip>,
    /// Each time that a heel or toe bears weight, and how far it slides; worst first.
    pub sole_slips: Vec<SoleSlip>,
    /// The moments at which it looks wrong, worst first.
    pub flaws: Vec<Flaw>,
    /// What the figures and the flaws add up to.
    pub verdict: Verdict,
}

impl Report {
    /// Of the yardstick's own input, as `posed`.
    pub fn of_input(yardstick: &Yardstick, posed: Posed) -> Self {
        Self::new(yardstick, posed, None)
    }

    /// Of a fix, with its damage to the pose. `locks` are for each leg and frame, or empty for a fix that has none.
    pub fn of_fix(yardstick: &Yardstick, posed: Posed, locks: &[Vec<FootReport>]) -> Self {
        Self::new(yardstick, posed, Some(locks))
    }

    fn new(yardstick: &Yardstick, posed: Posed, locks: Option<&[Vec<FootReport>]>) -> Self {
        let of_toes = || {
            let (mut readings, contacts) = sliding::measure(yardstick, posed);
            let damage = locks.map(|_| Damage::new(yardstick.input.tracks, posed.tracks));
            readings.extend(
                damage
                    .iter()
                    .zip(locks)
                    .flat_map(|(damage, locks)| damage::measure(yardstick, damage, locks)),
            );
            (readings, contacts, damage)
        };
        let ((mut readings, contacts, damage), survey) =
            rayon::join(of_toes, || SoleSurvey::new(yardstick, posed));
        readings.extend(&survey.readings);
        readings.sort_by_key(|reading| reading.figure as usize);
        let flaws = flaws::flaws(yardstick, &survey, damage.as_ref());
        let mut report =
            Self { readings, contacts, sole_slips: survey.slips, flaws, verdict: Verdict::Unmeasured };
        report.verdict = Verdict::of(report.get(Figure::SoleSlide), &report.flaws, posed.character.scale());
        report
    }

    /// The value of `figure`, in its own unit.
    pub fn get(&self, figure: Figure) -> Option<f32> {
        self.readings.iter().find(|reading| reading.figure == figure).map(|reading| reading.value)
    }
}
