//! The ground path and heading that a root bone takes, under the sway of the hips.

use glam::{Quat, Vec3};

use super::orient::attitude;
use crate::math::{Timeline, horizontal};
use crate::rig::LegTracks;

/// The root follows the hips under a Gaussian of this many seconds, which evens out a step.
const SMOOTHING: f32 = 0.25;
/// Hips that never get this many leg lengths from their start only sway, and the root stays.
const LEAST_TRAVEL: f32 = 0.5;

pub(super) struct RootPath {
    /// On the floor, for each frame.
    pub places: Vec<Vec3>,
    /// The turn from the way that the character faces at rest, for each frame.
    pub headings: Vec<Quat>,
}

impl RootPath {
    /// The path under `hips`, whose left is `leftward`. `None` if they stay where they are.
    pub fn under(
        hips: &[Vec3],
        leftward: &[Vec3],
        source: &LegTracks,
        facing: Quat,
        leg_length: f32,
    ) -> Option<Self> {
        let ground: Vec<Vec3> = hips.iter().copied().map(horizontal).collect();
        let last = ground.len() - 1;
        if let Some(cycle) = source.cycle {
            // A game plays a cycle with a root that goes straight and evenly.
            let seam_step = 0.5 * (ground[1] - ground[0] + ground[last] - ground[last - 1]);
            let step = (ground.get(cycle.period).copied().unwrap_or(ground[last] + seam_step) - ground[0])
                / cycle.period as f32;
            let places = (0..=last).map(|frame| step * frame as f32).collect();
            return (cycle.travel != Vec3::ZERO)
                .then(|| Self { places, headings: vec![Quat::IDENTITY; last + 1] });
        }
        if ground.iter().all(|place| place.distance(ground[0]) < LEAST_TRAVEL * leg_length) {
            return None;
        }
        // Smoothing the steps, not the places, keeps up the speed at both ends.
        let steps: Vec<Vec3> = ground.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let steps = Timeline { len: last, ..source.timeline() }.smooth(&steps, SMOOTHING);
        let mut places = vec![ground[0]];
        steps.iter().for_each(|&step| places.push(places[places.len() - 1] + step));
        let drift = ground[last] - places[last];
        places.iter_mut().enumerate().for_each(|(frame, place)| *place += drift * frame as f32 / last as f32);
        let heading = |left: Vec3| attitude(Vec3::Y, left.cross(Vec3::Y)) * facing.conjugate();
        let headings = source.timeline().smooth(leftward, SMOOTHING).into_iter().map(heading).collect();
        Some(Self { places, headings })
    }
}
