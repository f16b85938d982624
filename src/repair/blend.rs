//! Spreads the jump of a track over the frames on either side of it.

use glam::{Quat, Vec3};

use super::proof::{LAG, LONGEST, turn_between};
use crate::math::{Timeline, smoothstep};

/// How a jump is spread at one frame rate.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    /// How many frames on either side take part.
    pub reach: usize,
    /// How many of them show the speed of their side.
    lag: usize,
}

impl Blend {
    pub fn new(timeline: Timeline) -> Self {
        Self { reach: timeline.frames(2.0 * LONGEST).max(2), lag: timeline.frames(LAG).max(1) }
    }

    /// Closes what `places` jump by after `frame`.
    pub fn places(self, places: &mut [Vec3], frame: usize) {
        self.spread(places, frame, |from, to| to - from, |place, by| place + by);
    }

    /// Closes what `turns` jump by after `frame`.
    pub fn turns(self, turns: &mut [Quat], frame: usize) {
        // In the parent's space, a turn about the vertical stays one while the body leans.
        let step = |from: Quat, to: Quat| from * turn_between(from, to);
        self.spread(turns, frame, step, |turn, by| Quat::from_scaled_axis(by) * turn);
    }

    /// Each frame that takes part after `frame`, and how far it is from both sides' own poses, from 0 to 1.
    pub fn mixes(self, frame: usize) -> impl Iterator<Item = (usize, f32)> {
        let span = self.reach as f32;
        (frame + 1 - self.reach..frame + 1 + self.reach).map(move |at| {
            let share = smoothstep(-span, span, at as f32 - frame as f32 - 0.5);
            (at, 4.0 * share * (1.0 - share))
        })
    }

    /// `step` goes from one value to another, and `moved` takes a value by such a step.
    fn spread<T: Copy>(
        self,
        values: &mut [T],
        frame: usize,
        step: impl Fn(T, T) -> Vec3,
        moved: impl Fn(T, Vec3) -> T,
    ) {
        let span = self.reach as f32;
        // Turns do not simply add up, so a large one leaves a little for a second round.
        for is_last in [false, true] {
            let pace = |from: usize, frames: usize| step(values[from], values[from + frames]) / frames as f32;
            let excess = pace(frame, 1) - pace(frame - 1, 1).midpoint(pace(frame + 1, 1));
            let swerve = (pace(frame + 1, self.lag) - pace(frame - self.lag, self.lag)) * f32::from(is_last);
            for away in 0..self.reach {
                let from_seam = away as f32 + 0.5;
                let share = excess * smoothstep(span, -span, from_seam);
                // A parabola rounds the corner at which the two speeds meet.
                let round = swerve * (0.5 * span - from_seam).max(0.0).powi(2) / (2.0 * span);
                values[frame - away] = moved(values[frame - away], round + share);
                values[frame + 1 + away] = moved(values[frame + 1 + away], round - share);
            }
        }
    }
}
