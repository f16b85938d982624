//! Refuses a file whose bones could get too far out to compute with, in any format.

use glam::Vec3;

use super::error::{Problem, Result};
use super::limits;
use crate::anim::{Asset, JointTracks, Skeleton, Track};

pub(super) fn check(asset: &Asset) -> Result<()> {
    let skeleton = &asset.skeleton;
    let rest: Vec<_> = skeleton.joints.iter().map(|joint| JointTracks::constant(joint.rest)).collect();
    check_tracks(skeleton, &rest).map_err(|problem| problem.within("the rest pose"))?;
    asset.clips.iter().try_for_each(|clip| {
        check_tracks(skeleton, &clip.joints)
            .map_err(|problem| problem.within(&format!("the clip \"{}\"", clip.name)))
    })
}

/// Takes the worst of each track, so no pose is needed.
fn check_tracks(skeleton: &Skeleton, tracks: &[JointTracks]) -> Result<()> {
    let most = limits::MAGNITUDE.most as f64;
    let mut reach_and_scale: Vec<(f64, f64)> = Vec::with_capacity(tracks.len());
    for (joint, tracks) in skeleton.joints.iter().zip(tracks) {
        let (parent_reach, parent_scale) = joint.parent.map_or((0.0, 1.0), |parent| reach_and_scale[parent]);
        let ((moved_frame, offset), (scaled_frame, scale)) =
            (largest(&tracks.translation), largest(&tracks.scale));
        let (reach, scale) = (parent_reach + parent_scale * offset, parent_scale * scale);
        if joint.is_bone && reach.max(scale) > most {
            let (what, frame, found) =
                if reach > most { ("position", moved_frame, reach) } else { ("scale", scaled_frame, scale) };
            return Err(Problem::Invalid(format!(
                "the {what} of \"{}\" reaches {found:.1e} on frame {frame}, and the limit is {most:.0e}",
                joint.name
            )));
        }
        reach_and_scale.push((reach, scale));
    }
    Ok(())
}

/// The frame with the largest component, and its size.
fn largest(track: &Track<Vec3>) -> (usize, f64) {
    let sizes = track.values().iter().map(|value| f64::from(value.abs().max_element()));
    sizes.enumerate().fold((0, 0.0), |worst, next| if next.1 > worst.1 { next } else { worst })
}
