//! Plays a take frame by frame through a method, and gathers the poses into a clip.

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::Staged;
use crate::anim::{Clip, JointTracks, Track};
use crate::ik::{LegTargets, make_up_for_skew};
use crate::lock::FootReport;
use crate::lock::strider::trunk_joint;
use crate::math::Transform;
use crate::math::wide::widely;
use crate::progress::{Cancelled, Progress};
use crate::rig::{LegPose, Poser, STRETCH, SolvedLeg, stretches_of};

/// A lock runs over a loop for this many seconds before the pass that is kept, so that it closes.
const WARM_UP: f32 = 4.0;

/// A solved clip, and a report for each leg and frame.
pub(super) type Solved = (Clip, Vec<Vec<FootReport>>);

/// Plays the take through `correct`, which gets each frame's number, placement and pose, and fills
/// in its reports. Each frame keeps its share of the correction. A `causal` method plays in order, after a loop's earlier passes; any other is
/// cloned to play stretches on all cores.
pub(super) fn play(
    (take, shares): (&Staged, &[f32]),
    causal: bool,
    progress: &Progress,
    correct: impl FnMut(usize, Affine3A, &mut [Transform], &mut [FootReport]) + Clone + Sync,
) -> Result<Solved, Cancelled> {
    let (source, timeline, poser) =
        (&take.clip, take.tracks.timeline(), Poser::for_clip(&take.character, &take.clip));
    // On uneven ground the trunk leans too.
    let trunk = take.ground().and_then(|_| trunk_joint(&take.character));
    let (read, written): (Vec<usize>, Vec<usize>) =
        (poser.read_joints().chain(trunk).collect(), poser.written_joints().chain(trunk).collect());
    let frames = source.frame_count;
    let mut locals = vec![vec![(Vec3::ZERO, Quat::IDENTITY); frames]; written.len()];
    let mut reports = vec![vec![FootReport::default(); frames]; take.tracks.legs.len()];
    let warm_up = if causal && timeline.cyclic {
        (WARM_UP / timeline.frame_time).min(1e5) as isize + timeline.len as isize
    } else {
        0
    };

    let len = if causal { frames } else { STRETCH };
    let stretches =
        stretches_of(&mut locals, frames, len).into_par_iter().zip(stretches_of(&mut reports, frames, len));
    stretches.enumerate().try_for_each(|(stretch, (mut locals, mut reports))| {
        let (mut correct, mut pose) = (correct.clone(), source.pose(0));
        let (first, mut now) = (stretch * len, vec![FootReport::default(); reports.len()]);
        for place in first as isize - warm_up..frames.min(first + len) as isize {
            let (frame, travel) =
                if place < 0 { take.wrap(place as f64) } else { (place as f64, Vec3::ZERO) };
            let frame = frame as usize;
            read.iter().for_each(|&joint| pose[joint] = source.joints[joint].at(frame));
            let is_motion = frame >= take.tracks.first_frame;
            if is_motion {
                let world_from_model = Affine3A::from_translation(take.travel.shift[frame] + travel)
                    * take.character.world_from_model;
                correct(frame, world_from_model, &mut pose, &mut now);
            }
            if place < 0 {
                continue;
            }
            if frame.is_multiple_of(STRETCH) {
                progress.report(progress.share().max(frame as f32 / frames as f32))?;
            }
            let share = if is_motion { shares[frame] } else { 0.0 };
            for (locals, &joint) in locals.iter_mut().zip(&written) {
                let local = match share {
                    1.0 => pose[joint],
                    0.0 => source.joints[joint].at(frame),
                    _ => source.joints[joint].at(frame).lerp(&pose[joint], share),
                };
                locals[frame - first] = (local.translation, local.rotation);
            }
            for ((reports, &report), track) in reports.iter_mut().zip(&now).zip(&take.tracks.legs) {
                reports[frame - first] =
                    if share > 0.0 { report } else { FootReport::untouched(&track[frame]) };
            }
        }
        Ok(())
    })?;

    let mut clip = source.clone();
    for (locals, &joint) in locals.into_iter().zip(&written) {
        let JointTracks { translation, rotation, .. } = &mut clip.joints[joint];
        if !translation.is_constant() || locals.iter().any(|local| local.0 != translation.at(0)) {
            *translation = Track::new(locals.iter().map(|local| local.0).collect());
        }
        *rotation = Track::new(locals.iter().map(|local| local.1).collect());
    }
    Ok((clip, reports))
}

/// [`play`] for a method that gives a pelvis offset for each frame, and perhaps another for the far end of a long
/// back, then solves leg by leg.
pub(super) fn play_legs(
    (take, shares): (&Staged, &[f32]),
    causal: bool,
    progress: &Progress,
    pelvis_offset: impl Fn(usize) -> (Vec3, Option<Vec3>) + Sync,
    mut solve_leg: impl FnMut(usize, usize, &LegPose, Vec3) -> (SolvedLeg, FootReport) + Clone + Sync,
) -> Result<Solved, Cancelled> {
    let (mut poser, pelvis_offset) = (Poser::for_clip(&take.character, &take.clip), &pelvis_offset);
    let mut placed = vec![LegTargets::default(); take.tracks.legs.len()];
    play((take, shares), causal, progress, move |frame, world_from_model, pose, reports| {
        widely(
            #[inline(always)]
            || {
                poser.read(|joint| pose[joint], world_from_model);
                let (offset, far_offset) =
                    if poser.can_move_pelvis() { pelvis_offset(frame) } else { (Vec3::ZERO, None) };
                if let Some(far_offset) = far_offset {
                    // Each leg is planned as it was animated, and then reaches from wherever the back has put it.
                    let plan = |(leg, report): (usize, &mut FootReport)| {
                        let is_far = poser.far_legs().is_some_and(|far| far[leg]);
                        let solved;
                        (solved, *report) =
                            solve_leg(frame, leg, &poser.leg(leg), if is_far { far_offset } else { offset });
                        solved
                    };
                    let planned: Vec<SolvedLeg> = reports.iter_mut().enumerate().map(plan).collect();
                    poser.write_ends([offset, far_offset], pose);
                    poser.read(|joint| pose[joint], world_from_model);
                    return planned
                        .iter()
                        .enumerate()
                        .for_each(|(leg, solved)| poser.write_leg(leg, solved, Vec3::ZERO, pose));
                }
                poser.write_pelvis(offset, pose);
                for (leg, report) in reports.iter_mut().enumerate() {
                    let solved;
                    (solved, *report) = solve_leg(frame, leg, &poser.leg(leg), offset);
                    poser.write_leg(leg, &solved, offset, pose);
                    placed[leg] = LegTargets::at(&solved.pose);
                }
                if poser.is_skewed(pose) {
                    make_up_for_skew(&mut poser, pose, world_from_model, &placed);
                }
            },
        )
    })
}
