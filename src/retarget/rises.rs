//! How far a retargeted body and its feet must rise for its soles to be as high as the source's.
//!
//! Its thighs, shins, hips and feet have other proportions, so the same angles do not reach as far.

use crate::ik::reach::sole_heights;
use crate::math::smoothstep;
use crate::rig::{Character, LegTracks};

/// A sole that is this many metres higher than the other counts a third as much for the body's height.
const BEARING_HEIGHT: f32 = 0.02;
/// A foot is matched in full up to the first of these heights over the other, in metres for the reference
/// leg. From the second it is in the air, where the angles of its leg matter more.
const MATCHED_HEIGHTS: [f32; 2] = [0.1, 0.3];
/// A foot is left this far off, in metres for the reference leg: a solver mends that with less bend in
/// the knees. Much further, it would be taken to stand on a step.
const TOLERANCE: f32 = 0.015;
/// Rises are taken under a Gaussian of this many seconds, so that they put no kink in a knee.
const SMOOTHING: f32 = 0.08;

/// In metres, for each frame of the timeline.
pub(super) struct Rises {
    body: Vec<f32>,
    /// On top of the body's.
    feet: [Vec<f32>; 2],
}

impl Rises {
    /// The target's legs are `size` times as long as the source's, which stands `floor_height` up.
    pub fn new(
        source: (&Character, &LegTracks),
        floor_height: f32,
        target: (&Character, &LegTracks),
        size: f32,
    ) -> Self {
        let (theirs, ours) = (sole_heights(source.0, source.1), sole_heights(target.0, target.1));
        let (timeline, scale) = (source.1.timeline(), source.0.scale());
        let smoothed = |rise: &dyn Fn(usize) -> f32| {
            timeline.smooth(&(0..timeline.len).map(rise).collect::<Vec<_>>(), SMOOTHING)
        };
        let lacking =
            |side: usize, frame: usize| (theirs[side][frame] - floor_height) * size - ours[side][frame];
        let over_other = |side: usize, frame: usize| (theirs[side][frame] - theirs[1 - side][frame]) / scale;
        let body = |frame: usize| {
            let left_share = 1.0 / (1.0 + (over_other(0, frame) / BEARING_HEIGHT).exp());
            lacking(0, frame) * left_share + lacking(1, frame) * (1.0 - left_share)
        };
        let (body, tolerance) = (smoothed(&body), TOLERANCE * target.0.scale());
        let foot = |side: usize, frame: usize| {
            let in_air = smoothstep(MATCHED_HEIGHTS[0], MATCHED_HEIGHTS[1], over_other(side, frame));
            let error = (lacking(side, frame) - body[frame]) * (1.0 - in_air);
            error - error.clamp(-tolerance, tolerance)
        };
        Self { feet: [0, 1].map(|side| smoothed(&|frame| foot(side, frame))), body }
    }

    pub fn body(&self, frame: usize) -> f32 {
        self.body[frame % self.body.len()]
    }

    pub fn foot(&self, side: usize, frame: usize) -> f32 {
        self.body(frame) + self.feet[side][frame % self.body.len()]
    }
}
