//! Recognises loops and leading reference poses from a clip's joint rotations.

use glam::Vec3;

use crate::body::anim::Clip;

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

/// The frames in one pass, if `joints` come round to where they began.
pub(super) fn period(clip: &Clip, joints: &[usize]) -> Option<usize> {
    let last = clip.frame_count.checked_sub(1).filter(|&last| last >= 4)?;
    let distance = |a, b| pose_distance(clip, joints, a, b);
    let (seam, step) = (distance(last, 0), 0.5 * (distance(0, 1) + distance(last - 1, last)));
    if seam <= 0.3 * step + 1e-3 {
        return Some(last);
    }
    // One ordinary step across the seam, going on the way the clip went: not there and back.
    let goes_on = distance(last - 1, 0) + distance(last, 1) > 2.4 * seam.max(0.8 * step);
    (seam < 2.0 * step && goes_on).then_some(last + 1)
}
