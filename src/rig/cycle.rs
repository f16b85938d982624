//! Recognises loops and leading reference poses from a clip's joint rotations.

use glam::Vec3;

use crate::anim::Clip;

/// A seam may bend the motion this many times more sharply than any frame inside the clip does.
const SEAM_KINK: f32 = 1.5;
/// Poses nearer than this many radians, over all their joints, are the same.
const SAME_POSE: f32 = 0.03;

/// How a looping clip repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    /// Frames in one pass: the clip's, or one fewer if its last frame repeats its first.
    pub period: usize,
    /// How far the character moves in one pass, in metres.
    pub travel: Vec3,
}

/// The root of the summed squares of the angles, in radians, that `joints` turn between two frames.
fn pose_distance(clip: &Clip, joints: &[usize], a: usize, b: usize) -> f32 {
    let turn = |&joint: &usize| {
        let rotation = &clip.joints[joint].rotation;
        4.0 * (rotation.at(a).conjugate() * rotation.at(b)).xyz().length_squared()
    };
    joints.iter().map(turn).sum::<f32>().sqrt()
}

/// Whether frame 0 is a T-pose or the like, put before the motion for reference.
pub(super) fn starts_with_reference_pose(clip: &Clip) -> bool {
    let joints: Vec<usize> = (0..clip.joints.len()).collect();
    let step = |frame: usize| pose_distance(clip, &joints, frame, frame + 1);
    clip.frame_count > 6 && step(0) > 0.3 && step(0) > 5.0 * (1..5).map(step).fold(0.0, f32::max)
}

/// The frames in one pass, were the clip a loop: all of them, unless the last repeats the first.
pub(super) fn likeliest_period(clip: &Clip, joints: &[usize]) -> Option<usize> {
    let last = clip.frame_count.checked_sub(1).filter(|&last| last >= 4)?;
    let distance = |a, b| pose_distance(clip, joints, a, b);
    let step = 0.5 * (distance(0, 1) + distance(last - 1, last));
    Some(if distance(last, 0) <= 0.3 * step + 1e-3 { last } else { last + 1 })
}

/// Whether `joints` come round to where they began after `period` frames, moving as they did then.
pub(super) fn comes_round(clip: &Clip, joints: &[usize], period: usize) -> bool {
    let (last, distance) = (clip.frame_count - 1, |a, b| pose_distance(clip, joints, a, b));
    let (seam, step) = (distance(last, 0), 0.5 * (distance(0, 1) + distance(last - 1, last)));
    // One ordinary step across the seam, going on the way the clip went: not there and back.
    let goes_on = distance(last - 1, 0) + distance(last, 1) > 2.4 * seam.max(0.8 * step);
    let kink = |frame: usize| {
        let [before, after] = [frame + period - 1, frame + 1].map(|frame| frame % period);
        let of_joint = |&joint: &usize| {
            let at = |frame: usize| clip.joints[joint].rotation.at(frame);
            let step = |from: usize, to: usize| {
                let turn = at(from).conjugate() * at(to);
                2.0 * turn.xyz() * turn.w.signum()
            };
            step(before, frame).distance_squared(step(frame, after))
        };
        joints.iter().map(of_joint).sum::<f32>().sqrt()
    };
    let is_smooth = || {
        let at_seam = kink(0).max(kink(period - 1));
        (1..period - 1).any(|frame| at_seam <= SEAM_KINK * kink(frame) + 1e-3)
    };
    // Only a person makes a clip end in the very pose that it began in, and means it to.
    seam <= SAME_POSE || ((period == last || (seam < 2.0 * step && goes_on)) && is_smooth())
}

/// The frames in one pass of a clip that does not close: its first pose is nearer to its last, or to the one that would follow.
pub(super) fn nearest_period(clip: &Clip, joints: &[usize]) -> usize {
    let last = clip.frame_count - 1;
    let lead = |&joint: &usize| {
        let step = |from: usize, to: usize| {
            let turn = clip.joints[joint].rotation.at(from).conjugate() * clip.joints[joint].rotation.at(to);
            turn.xyz() * turn.w.signum()
        };
        let usual = step(0, 1).midpoint(step(last - 1, last));
        (step(last, 0) - 0.5 * usual).dot(usual)
    };
    last + usize::from(joints.iter().map(lead).sum::<f32>() > 0.0)
}
