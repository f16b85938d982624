//! Holds a skeleton and clips that were made in code to the rules that a file's are held to.

use super::error::{Problem, Result};
use super::limits;
use crate::anim::{Clip, JointTracks, Skeleton};

/// A rotation whose squared length is further than this from 1 is no rounded one.
const MOST_UNNORMALISED: f32 = 1e-3;

pub(super) fn check(skeleton: &Skeleton, clips: &[Clip]) -> Result<()> {
    limits::JOINTS.check(skeleton.joints.len())?;
    let mut depths: Vec<usize> = Vec::new();
    for joint in &skeleton.joints {
        let above = joint.parent.map_or(Some(0), |parent| depths.get(parent).copied());
        let misplaced = || Problem::Invalid(format!("\"{}\" must come after its parent", joint.name));
        depths.push(above.ok_or_else(misplaced)? + 1);
    }
    let deepest = depths.into_iter().max().ok_or_else(|| Problem::Invalid("there are no joints".into()))?;
    limits::NESTING.check(deepest)?;
    check_clip(skeleton, &Clip::at_rest("", skeleton, 1, 1.0)).map_err(|it| it.within("the rest pose"))?;
    for clip in clips {
        check_clip(skeleton, clip).map_err(|it| it.within(&format!("the clip \"{}\"", clip.name)))?;
    }
    limits::JOINT_FRAMES
        .check(skeleton.joints.len() * clips.iter().map(|clip| clip.frame_count).sum::<usize>())
}

fn check_clip(skeleton: &Skeleton, clip: &Clip) -> Result<()> {
    limits::FRAMES.check(clip.frame_count)?;
    limits::frame_time(clip.fps())?;
    if clip.frame_count == 0 || clip.joints.len() != skeleton.joints.len() {
        return Err(Problem::Invalid("it needs at least one frame, and tracks for every joint".into()));
    }
    for (joint, tracks) in skeleton.joints.iter().zip(&clip.joints) {
        let JointTracks { translation, rotation, scale } = tracks;
        let lengths = [translation.values().len(), rotation.values().len(), scale.values().len()];
        if lengths.iter().any(|length| ![1, clip.frame_count].contains(length)) {
            return Err(Problem::Invalid(format!("\"{}\" has another number of frames", joint.name)));
        }
        let is_sound = |frame: usize| {
            let is_unit = (rotation.at(frame).length_squared() - 1.0).abs() < MOST_UNNORMALISED;
            is_unit && translation.at(frame).is_finite() && scale.at(frame).is_finite()
        };
        if let Some(frame) = (0..lengths.into_iter().fold(1, usize::max)).find(|&frame| !is_sound(frame)) {
            return Err(Problem::Invalid(format!(
                "on frame {frame}, \"{}\" has a number that is not finite, or a rotation that is no unit quaternion",
                joint.name
            )));
        }
    }
    Ok(())
}
