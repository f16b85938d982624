//! What the planted parts say of the root: a planted foot neither moves nor turns.

use glam::Vec3;

use crate::anim::Part;
use crate::footing::{ByPart, Touch, Touches};
use crate::math::{Timeline, smoothstep};
use crate::rig::LegTracks;

/// The upward share of a sole's normal, from where it may be on pointe to where it is not.
const STEEP: [f32; 2] = [0.3, 0.7];

/// A clip's parts, and how firmly each is down. Lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct Plants<'a> {
    pub tracks: &'a LegTracks,
    pub touches: &'a Touches,
    /// By leg and frame, from 0 to 1.
    pub holds: &'a ByPart<Vec<Vec<f32>>>,
}

/// One stay of one foot.
pub(super) struct Footprint {
    /// Each of its frames, with the lowest part that is down and how surely that is on the ground.
    pub frames: Vec<(usize, Vec3, f32)>,
}

impl Plants<'_> {
    pub(super) fn timeline(&self) -> Timeline {
        self.tracks.timeline()
    }

    pub(super) fn scale(&self) -> f32 {
        self.touches.scale
    }

    /// How firmly `touch` is down from `frame` to the next.
    pub(super) fn step_hold(&self, touch: &Touch, frame: usize) -> f32 {
        let holds = &self.holds[touch.part][touch.leg];
        self.timeline().checked_step(frame, 1).map_or(0.0, |next| holds[frame].min(holds[next]))
    }

    /// For each frame: the mean velocity of what is down until the next, and how sure that is, from 0 to 1.
    pub(super) fn ground_velocities(&self) -> Vec<(Vec3, f32)> {
        let mut sums = vec![(Vec3::ZERO, 0.0); self.timeline().len];
        for touch in &self.touches.all {
            for (frame, velocity) in
                self.tracks.velocities(|frame| touch.points[frame]).into_iter().enumerate()
            {
                let hold = self.step_hold(touch, frame);
                sums[frame] = (sums[frame].0 + velocity * hold, sums[frame].1 + hold);
            }
        }
        sums.into_iter().map(|(sum, total)| (sum / total.max(1e-9), total.min(1.0).sqrt())).collect()
    }

    /// The heel and the toe of `leg`.
    pub(super) fn sole(&self, leg: usize) -> [&Touch; 2] {
        [&self.touches.all[2 * leg], &self.touches.all[2 * leg + 1]]
    }

    /// Every stay of every foot, in order of landing.
    pub(super) fn footprints(&self) -> Vec<Footprint> {
        let (timeline, mut prints) = (self.timeline(), Vec::new());
        for leg in 0..self.tracks.legs.len() {
            let lowest = |frame: usize| {
                let parts = self
                    .sole(leg)
                    .map(|touch| (frame, touch.points[frame], self.holds[touch.part][leg][frame]));
                let (_, point, hold) = parts
                    .into_iter()
                    .filter(|&(.., hold)| hold > 0.0)
                    .min_by(|a, b| a.1.y.total_cmp(&b.1.y))?;
                // A steep foot may be on pointe, where its ball says little of the floor.
                Some((
                    frame,
                    point,
                    hold * smoothstep(STEEP[0], STEEP[1], self.tracks.legs[leg][frame].sole_up.y),
                ))
            };
            let stands: Vec<bool> = (0..timeline.len).map(|frame| lowest(frame).is_some()).collect();
            let print = |run: (usize, usize)| Footprint {
                frames: timeline.frames_of(run).filter_map(lowest).collect(),
            };
            prints.extend(timeline.runs(&stands).into_iter().map(print));
        }
        prints.sort_by_key(|print| print.frames[0].0);
        prints
    }

    /// The share of frames on which a sole that faces down is firmly planted. With few, as in swimming
    /// or lying, the feet say nothing of the root.
    pub(super) fn standing_share(&self) -> f32 {
        let stands = |frame: &usize| {
            let of_leg = |leg: usize| {
                self.tracks.legs[leg][*frame].sole_up.y > 0.7 && self.holds[Part::Toe][leg][*frame] > 0.1
            };
            (0..self.tracks.legs.len()).any(of_leg)
        };
        (0..self.timeline().len).filter(stands).count() as f32 / self.timeline().len as f32
    }
}

/// The mean of `value` over the frames of `ground`, each counted as far as it is sure.
pub(super) fn sure_mean<T>(ground: &[(Vec3, f32)], value: impl Fn(usize) -> T) -> T
where
    T: std::iter::Sum + std::ops::Mul<f32, Output = T>,
{
    let total: f32 = ground.iter().map(|&(_, sure)| sure).sum();
    ground.iter().enumerate().map(|(frame, &(_, sure))| value(frame) * sure).sum::<T>()
        * total.max(1e-9).recip()
}

/// `ground` under a Gaussian of `sigma` seconds, with its gaps filled from the frames around them.
pub(super) fn steadied(timeline: Timeline, ground: &[(Vec3, f32)], sigma: f32) -> Vec<Vec3> {
    let weighted: Vec<glam::Vec4> =
        ground.iter().map(|&(velocity, sure)| velocity.extend(1.0) * sure).collect();
    timeline.smooth(&weighted, sigma).iter().map(|sum| sum.truncate() / (sum.w + 1e-3)).collect()
}
