//! The frames on which a smooth change of the body is worked out. Those between are filled in.

use glam::Affine3A;
use rayon::prelude::*;

use crate::anim::Clip;
use crate::math::Timeline;
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::rig::Character;

/// At most about this many a second.
const RATE: f32 = 30.0;
/// And at least this many, where there are as many frames.
const FEWEST: usize = 12;

/// Moments evenly spread over a clip, or over one pass of a loop.
#[derive(Clone, Copy)]
pub(super) struct Knots {
    /// Their own.
    pub timeline: Timeline,
    /// Frames from one to the next.
    stride: f64,
}

impl Knots {
    pub fn over(frames: Timeline) -> Self {
        let ends = usize::from(!frames.cyclic);
        let steps = frames.len - ends;
        let count = ((steps as f32 * frames.frame_time * RATE).round() as usize).max(FEWEST).min(steps);
        let stride = if count > 0 { steps as f64 / count as f64 } else { 1.0 };
        Self {
            timeline: Timeline { len: count + ends, frame_time: frames.frame_time * stride as f32, ..frames },
            stride,
        }
    }

    /// The frame nearest to `knot`.
    pub fn frame(&self, knot: usize) -> usize {
        (knot as f64 * self.stride).round() as usize
    }

    /// What `look` makes of each knot's number and world pose. Frames before the `first` are a reference pose.
    pub fn survey<T: Send>(
        &self,
        character: &Character,
        (clip, first): (&Clip, usize),
        look: impl Fn(usize, &[Affine3A]) -> T + Sync,
    ) -> Vec<T> {
        let start = || (clip.pose(0), vec![Affine3A::IDENTITY; clip.joints.len()]);
        let knots = (0..self.timeline.len).into_par_iter().with_min_len(64);
        let seen = knots.map_init(start, |(pose, world), knot| {
            clip.sample(self.frame(knot).max(first) as f64, pose);
            character.skeleton().forward_kinematics(pose, character.world_from_model, world);
            look(knot, world)
        });
        seen.collect()
    }

    pub fn curves(&self, costs: &[Smoothness]) -> Curves {
        Curves::new(self.timeline.len, self.timeline.cyclic, self.timeline.frame_time, costs)
    }

    /// `values`, which are for the knots, on any frame. They pass through a spline, so that no knot shows as a kink.
    pub fn at<const N: usize>(&self, values: &[[f32; N]], frame: usize) -> [f32; N] {
        let place = frame as f64 / self.stride;
        let (before, t) = (place as usize, place.fract() as f32);
        let weights = crate::math::catmull_rom(t);
        let taps = [-1, 0, 1, 2].map(|by| &values[self.timeline.step(before, by)]);
        std::array::from_fn(|index| taps.iter().zip(weights).map(|(tap, weight)| tap[index] * weight).sum())
    }
}
