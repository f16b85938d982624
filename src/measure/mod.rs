//! How much a clip slides, and how much a fix changed it. Everything is measured on final poses.

mod damage;
mod figure;
mod flaws;
#[cfg(feature = "files")]
mod root;
mod skating;
mod sliding;
mod soles;
#[cfg(feature = "files")]
mod tempo;

pub use figure::{Figure, Reading};
pub use flaws::{Flaw, FlawKind, Verdict};
#[cfg(feature = "files")]
pub(crate) use root::RootFault;
pub use sliding::ContactSlip;
pub use soles::SoleSlip;
#[cfg(feature = "files")]
pub(crate) use tempo::Tempo;

use glam::Vec3;

use crate::footing::Floor;
use crate::ground::Ground;
use crate::lock::FootReport;
use crate::rig::{Character, LegTracks};

/// What a clip is judged against. The same one serves before and after a fix.
#[derive(Clone, Copy, Debug)]
pub struct Yardstick<'a> {
    /// Whose feet they are.
    pub character: &'a Character,
    /// The clip before any fix.
    pub input: &'a LegTracks,
    /// For each leg and frame, whether the toe should be still.
    pub planted: &'a [Vec<bool>],
    /// What the soles stand on.
    pub floor: Floor,
    /// Uneven ground, which takes the floor's place.
    pub ground: Option<&'a (dyn Ground + 'static)>,
    /// How fast the input's ground seems to move on each frame: what provoking added, where the
    /// clip was provoked, else the apparent ground's velocity.
    pub ground_velocity: &'a [Vec3],
}

/// Every figure of one clip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    /// The figures that apply, in order of importance. With no contacts, those of sliding are
    /// absent, never zero.
    pub readings: Vec<Reading>,
    /// Every contact, worst first.
    pub contacts: Vec<ContactSlip>,
}

impl Metrics {
    /// The figures of the input itself.
    pub fn of_input(yardstick: &Yardstick) -> Self {
        Judgement::new(yardstick, None, None, &|_, _| false).metrics
    }

    /// The figures of `fixed`, with its damage to the pose. `reports` are for each leg and frame,
    /// or empty for a fix that has no locks.
    pub fn of_fix(yardstick: &Yardstick, fixed: &LegTracks, reports: &[Vec<FootReport>]) -> Self {
        Judgement::new(yardstick, Some((fixed, reports)), None, &|_, _| false).metrics
    }

    /// The value of `figure`, in its own unit.
    pub fn get(&self, figure: Figure) -> Option<f32> {
        self.readings.iter().find(|reading| reading.figure == figure).map(|reading| reading.value)
    }
}

/// All that is measured of one clip.
pub(crate) struct Judgement {
    pub metrics: Metrics,
    pub sole_slips: Vec<SoleSlip>,
    pub flaws: Vec<Flaw>,
    pub verdict: Verdict,
}

impl Judgement {
    /// Of a `fix` with its locks' reports, or else of the input. `is_intended` says, by leg and frame, where
    /// a person has marked a slide as meant. The soles are judged `as_reopened`, where a file of the fix would read differently.
    pub fn new(
        yardstick: &Yardstick,
        fix: Option<(&LegTracks, &[Vec<FootReport>])>,
        as_reopened: Option<(&Character, &LegTracks)>,
        is_intended: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Self {
        let fixed = fix.map(|(tracks, _)| tracks);
        let tracks = fixed.unwrap_or(yardstick.input);
        let of_toes = || {
            let mut metrics = sliding::measure(yardstick, tracks);
            let damage = fixed.map(|fixed| damage::Damage::new(yardstick.input, fixed));
            if let Some((damage, (_, reports))) = damage.as_ref().zip(fix) {
                metrics.readings.extend(damage::measure(yardstick, damage, reports));
            }
            (metrics, damage)
        };
        let (character, soles) = as_reopened.unwrap_or((yardstick.character, tracks));
        let of_soles = || soles::SoleSurvey::new(&Yardstick { character, ..*yardstick }, soles, is_intended);
        let ((mut metrics, damage), survey) = rayon::join(of_toes, of_soles);
        metrics.readings.extend(&survey.readings);
        metrics
            .readings
            .sort_by_key(|reading| Figure::ALL.iter().position(|&figure| figure == reading.figure));
        let flaws = flaws::flaws(yardstick, &survey, damage.as_ref());
        let verdict = Verdict::of(&metrics, &flaws, yardstick.character.scale());
        Self { metrics, sole_slips: survey.slips, flaws, verdict }
    }
}
