//! Runs a take's chains over a clip whose feet are done.

use glam::{Affine3A, Vec3};

use super::Staged;
use crate::anim::{Clip, Track};
use crate::chain::{ChainError, ChainReport, Chains};
use crate::progress::{Cancelled, Progress};

/// Seconds of a loop's end that are played first, so that a hand that changes hold there arrives smoothly.
const WARM_UP: f64 = 0.5;

/// A report for each chain and frame, or why the chains could not run.
pub(super) type ChainReports = Result<Vec<Vec<ChainReport>>, ChainError>;

/// Where a place with no node is measured from. It goes along with a clip that plays in place.
pub(super) fn origin(take: &Staged, frame: usize) -> Vec3 {
    if take.in_place() { take.travel.shift[frame] } else { Vec3::ZERO }
}

pub(super) fn apply(take: &Staged, clip: &mut Clip, progress: &Progress) -> Result<ChainReports, Cancelled> {
    let mut chains = match Chains::new(&take.wishes.chains, take.character.skeleton()) {
        Ok(chains) if !take.wishes.chains.chains.is_empty() => chains,
        other => return Ok(other.map(|_| Vec::new())),
    };
    let mut rotations: Vec<_> = chains.written_joints().map(|joint| (joint, Vec::new())).collect();
    let mut reports = vec![Vec::new(); take.wishes.chains.chains.len()];
    let mut pose = clip.pose(0);
    let warm_up = if take.loops() { (WARM_UP * clip.fps()).min(1e3) as isize } else { 0 };
    for place in -warm_up..clip.frame_count as isize {
        let frame = if place < 0 { take.wrap(place as f64).0 as usize } else { place as usize };
        progress.report(progress.share())?;
        clip.sample(frame as f64, &mut pose);
        let world_from_model = Affine3A::from_translation(take.travel.shift[frame] - origin(take, frame))
            * take.character.world_from_model;
        let now = chains.update(
            &mut pose,
            world_from_model,
            frame as f64 * clip.frame_time,
            clip.frame_time as f32,
        );
        if place >= 0 {
            reports.iter_mut().zip(now).for_each(|(reports, &report)| reports.push(report));
            // A reference pose is exported as it came.
            let kept = |joint: usize| {
                if frame < take.tracks.first_frame {
                    clip.joints[joint].rotation.at(frame)
                } else {
                    pose[joint].rotation
                }
            };
            rotations.iter_mut().for_each(|(joint, values)| values.push(kept(*joint)));
        }
    }
    for (joint, values) in rotations {
        clip.joints[joint].rotation = Track::new(values);
    }
    Ok(Ok(reports))
}
