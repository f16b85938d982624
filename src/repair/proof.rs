//! What no body can do, and the one measure of noise. Every repair of a few frames answers to these.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use crate::anim::Clip;
use crate::math::{Timeline, atan2_near, median};
use crate::rig::Character;

/// Kinks and noise are measured between frames this many seconds apart, so that resampling does not hide them.
pub(crate) const LAG: f32 = 1.0 / 30.0;
/// No joint jumps by this much from one frame to the next, in metres for the reference leg,
const LEAST_JUMP: f32 = 0.04;
/// and by more than this acceleration would give, in m/s²,
const MOST_ACCELERATION: f32 = 45.0;
/// while what it does just before and after is under this share of that. A real impact keeps more.
pub(crate) const CALM_SHARE: f32 = 0.33;
/// A glitch lasts no longer than this many seconds, or three frames. A tumble may last twice that.
pub(super) const LONGEST: f32 = 0.1;
/// A jump that stays is this many times longer than one that comes back, before no push could explain it.
pub(super) const LASTING: f32 = 2.0;
/// A jump this long shows at a glance, wherever in the body it is.
pub(crate) const VISIBLE_JUMP: f32 = 0.16;
/// Turns count as they move a point this far from the joint, in metres for the reference leg.
pub(super) const LEVER: f32 = 0.06;

/// The least jump that is impossible at this rate, in metres for the reference leg.
pub(super) fn least_jump(frame_time: f32, strength: f32) -> f32 {
    LEAST_JUMP.max(MOST_ACCELERATION * frame_time * frame_time) / strength
}

/// What `step` does from `frame` to the next beyond what it does on either side, if that is calm beside it. A keyed
/// snap eases in or out, however briefly.
pub(super) fn pulse(step: impl Fn(usize) -> Vec3, frame: usize, steps: &Range<usize>) -> Option<Vec3> {
    let inside = |by: isize| frame.checked_add_signed(by).filter(|it| steps.contains(it));
    let near = |by: isize| step(inside(by).or(inside(by.signum())).or(inside(-by)).unwrap_or(frame));
    let excess = step(frame) - near(-1).midpoint(near(1));
    let is_calm = |(a, b): (isize, isize)| near(a).distance(near(b)) < CALM_SHARE * excess.length();
    [(-1, 1), (-2, -1), (1, 2)].into_iter().all(is_calm).then_some(excess)
}

/// Every joint's place on each of `frames`.
pub(super) fn places(character: &Character, clip: &Clip, frames: Range<usize>) -> Vec<Vec<Vec3>> {
    let world = |frame| character.skeleton().world_pose(&clip.pose(frame), character.world_from_model);
    frames.map(|frame| world(frame).iter().map(|it| it.translation.into()).collect()).collect()
}

/// How far a mend of `gap` moves each joint, unless it does harm: each must end up with a smoother path, and
/// move no further than its own kinks show that it was off, give or take `slack` metres.
pub(super) fn harmless_moves(
    character: &Character,
    clips: [&Clip; 2],
    gap: &Range<usize>,
    slack: f32,
) -> Option<Vec<f32>> {
    let around = gap.start.saturating_sub(2)..clips[0].frame_count.min(gap.end + 2);
    let [was, now] = clips.map(|clip| places(character, clip, around.clone()));
    let unseen = 0.5 * least_jump(0.0, 1.0) * character.scale();
    let moved = |joint: usize| {
        let kink = |it: &[Vec<Vec3>]| (it[0][joint] - 2.0 * it[1][joint] + it[2][joint]).length();
        let [old, new] = [&was, &now].map(|poses| poses.windows(3).map(kink).fold(0.0, f32::max));
        let moved =
            was.iter().zip(&now).map(|(was, now)| was[joint].distance(now[joint])).fold(0.0, f32::max);
        (new < old + unseen && moved < (old - new).max(0.0) / CALM_SHARE + unseen + slack).then_some(moved)
    };
    (0..clips[0].joints.len()).map(moved).collect()
}

/// The turn from one rotation to the next, as an axis times radians.
pub(crate) fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = from.conjugate() * to;
    let sine = turn.xyz().length();
    turn.xyz() * if sine > 0.0 { (2.0 * atan2_near(sine, turn.w.abs()) / sine).copysign(turn.w) } else { 0.0 }
}

/// The RMS length of the white noise in `values`, and how surely it is noise, from 0 to 1. Noise reverses their
/// acceleration from one sample to the next, all the time. Quick keys do so now and then, and count for nothing.
pub(super) fn noise(values: &[Vec4], timeline: Timeline) -> (f32, f32) {
    let lag = timeline.frames(LAG).max(1);
    let kink = |frame: usize| values[frame - lag] - 2.0 * values[frame] + values[frame + lag];
    let frames = (lag..values.len().saturating_sub(3 * lag)).step_by(lag);
    // Chance alone reverses half of them, give or take the root of their number.
    let reversals = frames.clone().map(|frame| f32::from(kink(frame).dot(kink(frame + lag)) < 0.0) - 0.5);
    let lead = reversals.sum::<f32>() / (frames.len().max(1) as f32).sqrt();
    // Changes of the kink hold next to nothing of the motion. For noise of length s, their median reversal is about 8 s².
    let jerk = |frame: usize| kink(frame + lag) - kink(frame);
    let usual = median(frames.map(|frame| -jerk(frame).dot(jerk(frame + lag)))).unwrap_or(0.0);
    ((usual.max(0.0) / 8.0).sqrt(), crate::math::smoothstep(0.5, 1.0, lead))
}
