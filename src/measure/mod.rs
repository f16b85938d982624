//! How much a clip slides, and how much a fix changed it. Everything is measured on final poses.

mod damage;
mod figure;
mod sliding;

pub use figure::{Figure, Reading};
pub use sliding::ContactSlip;

use glam::Vec3;

use crate::body::motion::LegTracks;
use crate::body::rig::Character;
use crate::contact::Floor;
use crate::contact::report::FootReport;
use crate::ground::Ground;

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
        sliding::measure(yardstick, yardstick.input)
    }

    /// The figures of `fixed`, with its damage to the pose. `reports` are for each leg and frame,
    /// or empty for a fix that has no locks.
    pub fn of_fix(yardstick: &Yardstick, fixed: &LegTracks, reports: &[Vec<FootReport>]) -> Self {
        let (mut metrics, damage) =
            rayon::join(|| sliding::measure(yardstick, fixed), || damage::measure(yardstick, fixed, reports));
        metrics.readings.extend(damage);
        metrics.readings.sort_by_key(|reading| reading.figure as usize);
        metrics
    }

    /// The value of `figure`, in its own unit.
    pub fn get(&self, figure: Figure) -> Option<f32> {
        self.readings.iter().find(|reading| reading.figure == figure).map(|reading| reading.value)
    }
}
