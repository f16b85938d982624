//! All that is measured of one clip, or of its fix.

use super::body;
use super::change::Change;
use super::damage::{self, Damage};
use super::figure::Summary;
use super::figure::{Figure, Reading};
use super::flaws::{Finder, FlawKind};
use super::flaws::{Flaw, Verdict};
use super::sliding::{self, ContactSlip};
use super::soles::{SoleSlip, SoleSurvey};
use super::yardstick::{Posed, Yardstick};
use super::{published, skin, supports};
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
    /// For a fix, on each frame, the furthest that a joint is from where its file had it, in cm.
    pub moved: Vec<f32>,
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
            readings.extend(published::measure(yardstick, posed));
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
        let mut finder = Finder::new(yardstick, &survey, damage.as_ref());
        body::add_flaws(&mut finder, posed);
        readings.extend(supports::measure(&mut finder, yardstick, posed));
        readings.extend(skin::measure(&mut finder, yardstick, posed));
        let moved = if locks.is_some() { add_change(&mut finder, yardstick, posed) } else { Vec::new() };
        readings.extend(Reading::of(
            Figure::PoseChange,
            Summary::Percentile(1.0),
            moved.iter().copied().enumerate(),
        ));
        readings.sort_by_key(|reading| reading.figure as usize);
        let flaws = finder.worst_first();
        Self {
            readings,
            contacts,
            verdict: Verdict::of(&survey, &flaws, yardstick),
            moved,
            sole_slips: survey.slips,
            flaws,
        }
    }

    /// The value of `figure`, in its own unit.
    pub fn get(&self, figure: Figure) -> Option<f32> {
        self.readings.iter().find(|reading| reading.figure == figure).map(|reading| reading.value)
    }
}

/// Adds the flaws that come of moving joints, and gives how far the furthest is on each frame from the file as it came.
fn add_change(finder: &mut Finder, yardstick: &Yardstick, posed: Posed) -> Vec<f32> {
    let between = |clips| {
        Change::between(posed.character, clips, posed.tracks.first_frame, !yardstick.is_changed_on_purpose)
    };
    let (came, cleaned) = (yardstick.as_it_came, yardstick.input.clip);
    let planting = between([cleaned, posed.clip]);
    finder.add_frames(FlawKind::FootPop, None, planting.pops.iter().copied().enumerate());
    let (whole, mut unexplained) = match std::ptr::eq(came, cleaned) {
        true => (planting.moved.clone(), planting.moved),
        false => {
            let (whole, repairs) = (between([came, posed.clip]).moved, between([came, cleaned]).moved);
            // A small repair does not excuse a large change.
            let small = 0.7 * FlawKind::LargeChange.limit(posed.character.scale());
            let own =
                |frame: usize| planting.moved[frame].max(whole[frame] * f32::from(repairs[frame] < small));
            let unexplained = (0..whole.len()).map(own).collect();
            (whole, unexplained)
        }
    };
    unexplained.retain(|_| !yardstick.is_changed_on_purpose);
    finder.add_frames(FlawKind::LargeChange, None, unexplained.into_iter().enumerate());
    whole
}
