//! How the ground seems to move under what bears weight.
//!
//! It is still in a clean clip. Where the root is too fast or off course, it moves at the pelvis's velocity times a
//! slowly varying complex factor, and in a clip that plays in place it is a treadmill. Horizontal vectors are
//! complex numbers here, x + iz.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::parts::ByPart;
use super::touch::Touches;
use crate::math::{Timeline, from_plan, horizontal};
use crate::rig::LegTracks;

/// The ground's velocity is taken to change no faster than this, in seconds.
const WINDOW: f32 = 0.2;
/// Changes of a root's velocity within this many seconds are a shake.
pub(crate) const SHAKE_TIME: f32 = 0.1;

/// A value that only planted parts can show, with how surely they do, from 0 to 1.
pub(crate) type Sample = (Vec3, f32);

/// On each frame of the timeline, in m/s.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroundMotion {
    /// The mean velocity of what is down until the next frame.
    pub samples: Vec<Sample>,
    /// That in plan, without its noise, and carried on through flights.
    pub velocity: Vec<Vec3>,
    /// The root's velocity is about the feet's times this.
    pub factor: Vec2,
    /// The RMS speed that the feet show.
    pub stride_speed: f32,
}

/// `b / a`, times the square of the length of `a`.
fn quotient(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.dot(b), a.perp_dot(b))
}

impl GroundMotion {
    pub fn new(tracks: &LegTracks, touches: &Touches, holds: &ByPart<Vec<Vec<f32>>>) -> Self {
        let timeline = tracks.timeline();
        let mut sums = vec![Vec4::ZERO; timeline.len];
        for touch in &touches.all {
            let holds = &holds[touch.part][touch.leg];
            for (frame, velocity) in tracks.velocities(|frame| touch.points[frame]).into_iter().enumerate() {
                sums[frame] += velocity.extend(1.0) * step_hold(timeline, holds, frame);
            }
        }
        let samples: Vec<Sample> =
            sums.iter().map(|sum| (sum.truncate() / sum.w.max(1e-9), sum.w.min(1.0).sqrt())).collect();

        let root = tracks.pelvis_velocities();
        let (steady_root, steady) =
            (timeline.smooth(&root, SHAKE_TIME), steadied(timeline, &samples, SHAKE_TIME));
        let feet = |frame: usize| (steady_root[frame] - steady[frame]).xz();
        let energy = sure_mean(&samples, |frame| feet(frame).length_squared());
        let error = sure_mean(&samples, |frame| quotient(feet(frame), steady[frame].xz()));
        let velocity = along_root(timeline, &samples, &root, touches.scale);
        Self { samples, velocity, factor: Vec2::X + error / energy.max(1e-9), stride_speed: energy.sqrt() }
    }

    /// The treadmill's velocity, if there is one that gets anywhere: steady, unless the clip really speeds up or
    /// turns. Feet that tread to and fro only look like a walk in place.
    pub fn belt(&self, timeline: Timeline, scale: f32) -> Option<Vec<Vec3>> {
        let firm: Vec<Sample> =
            self.samples.iter().map(|&(velocity, sure)| (horizontal(velocity), sure)).collect();
        // Toward the median, so that a fix, whose feet all keep one pace, shows that very pace again.
        let usual = (0..8).fold(sure_mean(&firm, |frame| firm[frame].0), |usual, _| {
            let near =
                |&(velocity, sure): &Sample| (velocity, sure / velocity.distance(usual).max(1e-3 * scale));
            sure_mean(&firm.iter().map(near).collect::<Vec<_>>(), |frame| firm[frame].0)
        });
        let rest: Vec<Sample> = firm.iter().map(|&(velocity, sure)| (velocity - usual, sure)).collect();
        let rest = steadied(timeline, &rest, WINDOW);
        let varies = !timeline.cyclic
            && timeline.smooth(&rest, 2.0 * WINDOW).iter().any(|rest| rest.length() > 0.2 * usual.length());
        let belt: Vec<Vec3> = rest.iter().map(|rest| usual + rest * f32::from(varies)).collect();
        belt.iter().any(|velocity| velocity.length() > 0.05 * scale).then_some(belt)
    }
}

/// The `samples` as the `root`'s velocity times a factor that may wander.
fn along_root(timeline: Timeline, samples: &[Sample], root: &[Vec3], scale: f32) -> Vec<Vec3> {
    let moment = |(&(ground, sure), root): (&Sample, &Vec3)| {
        quotient(root.xz(), ground.xz()).extend(root.xz().length_squared()) * sure * sure
    };
    let moments: Vec<Vec3> = samples.iter().zip(root).map(moment).collect();
    // With little to go by, as in flight, the factor falls back on that of the whole clip.
    let (whole, prior) = (moments.iter().sum::<Vec3>() / timeline.len as f32, 5e-4 * scale * scale);
    let overall = whole.xy() / (whole.z + 0.02 * prior);
    let velocity = |(sum, root): (Vec3, &Vec3)| {
        let factor = (sum.xy() + overall * prior) / (sum.z + prior);
        // Where the pelvis hardly moves, a huge factor would explain any wave of the feet.
        from_plan(factor.clamp_length_max(4.0).rotate(root.xz()))
    };
    timeline.smooth(&moments, WINDOW).into_iter().zip(root).map(velocity).collect()
}

/// How firmly a part with these `holds` is down from `frame` to the next.
#[inline]
pub(crate) fn step_hold(timeline: Timeline, holds: &[f32], frame: usize) -> f32 {
    timeline.checked_step(frame, 1).map_or(0.0, |next| holds[frame].min(holds[next]))
}

/// The mean of `value` over the frames of `samples`, each counted as far as it is sure.
pub(crate) fn sure_mean<T>(samples: &[Sample], value: impl Fn(usize) -> T) -> T
where
    T: std::iter::Sum + std::ops::Mul<f32, Output = T>,
{
    let total: f32 = samples.iter().map(|&(_, sure)| sure).sum();
    samples.iter().enumerate().map(|(frame, &(_, sure))| value(frame) * sure).sum::<T>()
        * total.max(1e-9).recip()
}

/// `samples` under a Gaussian of `sigma` seconds, with its gaps filled from the frames around them.
pub(crate) fn steadied(timeline: Timeline, samples: &[Sample], sigma: f32) -> Vec<Vec3> {
    let weighted: Vec<Vec4> = samples.iter().map(|&(velocity, sure)| velocity.extend(1.0) * sure).collect();
    timeline.smooth(&weighted, sigma).iter().map(|sum| sum.truncate() / (sum.w + 1e-3)).collect()
}
