//! A body or its pose that jumps in one frame and stays so: where a tracker found it again, or two clips were joined.

use super::glitches::harmless_moves;
use super::proof::VISIBLE_JUMP;
use crate::rig::Movers;
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::ops::Range;

use super::fault::{Fault, FaultKind};
use super::glitches::LONGEST;
use super::proof::{CALM_SHARE, least_jump, turn_between};
use super::stage::RepairStage;
use crate::anim::{Clip, Track};
use crate::math::smoothstep;
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A jump that stays is this many times longer than one that comes back, before no push could explain it.
const LASTING: f32 = 2.0;
/// A pose has a seam only if this many joints jump at once. One alone is a flick.
const FEWEST_JOINTS: usize = 3;

/// What `step` does from `frame` to the next beyond what it does on either side, if that is calm beside it. A keyed
/// snap eases in or out, however briefly.
fn pulse(step: impl Fn(usize) -> Vec3, frame: usize, steps: &Range<usize>) -> Option<Vec3> {
    let inside = |by: isize| frame.checked_add_signed(by).filter(|it| steps.contains(it));
    let near = |by: isize| step(inside(by).or(inside(by.signum())).or(inside(-by)).unwrap_or(frame));
    let excess = step(frame) - near(-1).midpoint(near(1));
    let is_calm = |(a, b): (isize, isize)| near(a).distance(near(b)) < CALM_SHARE * excess.length();
    [(-1, 1), (-2, -1), (1, 2)].into_iter().all(is_calm).then_some(excess)
}

/// A frame after which the pose jumps.
pub(crate) struct Seam {
    pub frame: usize,
    /// The furthest that this takes a joint, in metres.
    pub size: f32,
    /// How many joints jump.
    joints: usize,
}

/// Each moment at which joints of `clip` jump by more than `least` metres, and stay.
pub(crate) fn in_pose(character: &Character, clip: &Clip, first_frame: usize, least: f32) -> Vec<Seam> {
    let (skeleton, steps) = (character.skeleton(), first_frame..clip.frame_count - 1);
    let rest = skeleton.world_pose(&clip.pose(first_frame), character.world_from_model);
    let mut reach = vec![0.0_f32; rest.len()];
    for joint in (0..rest.len()).filter(|&joint| skeleton.joints[joint].is_bone) {
        for above in skeleton.lineage(joint) {
            reach[above] = reach[above].max(rest[joint].translation.distance(rest[above].translation));
        }
    }
    let mut jumps = vec![(0.0_f32, 0); clip.frame_count];
    for (own, reach) in clip
        .joints
        .iter()
        .zip(reach)
        .filter(|(own, reach)| !own.rotation.is_constant() && *reach > 0.0 && steps.len() > 4)
    {
        let (values, least_dot) = (own.rotation.values(), (0.25 * CALM_SHARE * least / reach).min(1.5).cos());
        let step = |frame: usize| turn_between(values[frame], values[frame + 1]);
        // A steady swing is no jump, however fast. The margin covers a swing that changes its axis.
        let steadiest = (0.25 * CALM_SHARE * least / reach).powi(2);
        let may_jump = |at: &[Quat]| {
            let [a, b, c, d] = [at[0], at[1], at[2], at[3]].map(Vec4::from);
            b.dot(c).abs() < least_dot && (d - a - 3.0 * (c - b)).length_squared() >= steadiest
        };
        // Many a keyed clip starts or ends with a snap, so the first step and the last are left out.
        let inner = (steps.start + 1..).zip(values[steps.start..].windows(4));
        for (frame, _) in inner.filter(|(_, at)| may_jump(at)) {
            let size = pulse(step, frame, &steps).map_or(0.0, |excess| reach * excess.length());
            jumps[frame] =
                (jumps[frame].0.max(size), jumps[frame].1 + usize::from(size > 0.5 * CALM_SHARE * least));
        }
    }
    let moved = |frame: usize| {
        let places = |frame: usize| skeleton.world_pose(&clip.pose(frame), character.world_from_model);
        let first = frame.max(steps.start + 2).min(steps.end - 3) - 2;
        let poses: Vec<_> = (first..first + 6).map(places).collect();
        let from_pelvis = |joint: usize, at: usize| {
            Vec3::from(
                poses[at][joint].translation - poses[at][character.rig().pelvis.unwrap_or(0)].translation,
            )
        };
        let bones = (0..rest.len()).filter(|&joint| skeleton.joints[joint].is_bone);
        let jumps = bones.filter_map(|joint| {
            pulse(|at| from_pelvis(joint, at + 1) - from_pelvis(joint, at), frame - first, &(0..5))
        });
        Seam { frame, size: jumps.map(Vec3::length).fold(0.0, f32::max), joints: 0 }
    };
    let likely = (steps.start + 1..steps.end.max(1) - 1).filter(|&frame| jumps[frame].0 > CALM_SHARE * least);
    likely
        .map(|frame| Seam { joints: jumps[frame].1, ..moved(frame) })
        .filter(|seam| seam.size > least)
        .collect()
}

/// `clip` with half of each of `seams` spread over `reach` frames on either side.
fn blended(clip: &Clip, seams: &[Seam], reach: usize) -> Clip {
    let mut mended = clip.clone();
    for own in mended.joints.iter_mut().filter(|own| !own.rotation.is_constant()) {
        let mut values = own.rotation.values().to_vec();
        for &Seam { frame, .. } in seams {
            let step = |frame: usize| turn_between(values[frame], values[frame + 1]);
            let excess = step(frame) - step(frame - 1).midpoint(step(frame + 1));
            let (swerve, rounding) = (step(frame + 1) - step(frame - 1), 0.5 * reach as f32);
            for away in 0..reach {
                let half = 0.5 * excess * smoothstep(reach as f32, 0.0, away as f32);
                // A parabola rounds the corner at which the two speeds meet.
                let round = swerve * (rounding - 0.5 - away as f32).max(0.0).powi(2) / (4.0 * rounding);
                values[frame - away] *= Quat::from_scaled_axis(round + half);
                values[frame + 1 + away] *= Quat::from_scaled_axis(round - half);
            }
        }
        own.rotation = Track::new(values);
    }
    mended
}

/// `clip` with the seams in its pose closed, if it has any.
pub(super) fn close(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let (steps, reach) =
        (tracks.first_frame..clip.frame_count - 1, tracks.timeline().frames(2.0 * LONGEST).max(2));
    let least = VISIBLE_JUMP / settings.glitch_strength * character.scale();
    let mut seams = in_pose(character, clip, tracks.first_frame, least);
    seams.retain(|seam| {
        seam.joints >= FEWEST_JOINTS
            && (steps.start + reach..steps.end.saturating_sub(reach)).contains(&seam.frame)
    });
    let tried = (!seams.is_empty()).then(|| blended(clip, &seams, reach))?;
    seams.retain(|seam| {
        let around = seam.frame + 1 - reach..seam.frame + 1 + reach;
        // A large jump of much of the body is no snap, and a joint that happens not to share it may be moved too.
        (seam.size > LASTING * least && seam.joints > 2 * FEWEST_JOINTS)
            || harmless_moves(character, [clip, &tried], &around, 0.25 * least).is_some()
    });
    let largest = seams.iter().map(|seam| seam.size).fold(0.0, f32::max);
    let fault = Fault::at(FaultKind::Seam, largest, seams.iter().map(|seam| [seam.frame + 1; 2]).collect())?;
    Some((blended(clip, &seams, reach), vec![fault.repaired(RepairStage::Glitches, 0.5 * largest)]))
}

/// Each frame after which the whole body jumps by more than `least` metres, and that jump.
pub(crate) fn teleports(tracks: &LegTracks, least: f32, scale: f32) -> Vec<(usize, Vec3)> {
    let steps = tracks.first_frame..tracks.frame_count() - 1;
    let jump = |frame: usize| {
        // At an end, only one side can be seen to be calm.
        let least = if frame == steps.start || frame + 1 == steps.end {
            least.max(1.5 * VISIBLE_JUMP * scale)
        } else {
            least
        };
        let jump = pulse(|at| tracks.pelvis[at + 1] - tracks.pelvis[at], frame, &steps)
            .filter(|jump| jump.length() > least)?;
        // Feet that stay are pushing, and those of a new pose go their own ways.
        let hips = |at: usize| tracks.pelvis[at + 1] - tracks.pelvis[at];
        let feet: Vec3 = tracks.legs.iter().map(|leg| leg[frame + 1].toe - leg[frame].toe).sum();
        let carried = (feet / tracks.legs.len().max(1) as f32 - (hips(frame) - jump)).dot(jump);
        (carried > (1.0 - CALM_SHARE) * jump.length_squared()).then_some((frame, jump))
    };
    if steps.len() > 3 { steps.clone().filter_map(jump).collect() } else { Vec::new() }
}

/// `clip` without its teleports, if it has any.
pub(super) fn bring_back(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let mut found = teleports(
        tracks,
        LASTING * least_jump(tracks.frame_time, settings.glitch_strength) * character.scale(),
        character.scale(),
    );
    found.retain(|_| settings.root != RootRepair::Keep && tracks.cycle.is_none());
    let longest = found.iter().map(|(_, jump)| jump.length()).fold(0.0, f32::max);
    let fault =
        Fault::at(FaultKind::Teleport, longest, found.iter().map(|&(frame, _)| [frame + 1; 2]).collect())?;
    let mut offsets = vec![Vec3::ZERO; clip.frame_count];
    found.iter().for_each(|&(frame, jump)| offsets[frame + 1] = jump);
    (1..offsets.len()).for_each(|frame| offsets[frame] = offsets[frame] + offsets[frame - 1]);
    // The clip starts where it did, unless its first frames are the ones that are off.
    let usual = offsets[(tracks.first_frame + tracks.timeline().frames(LONGEST)).min(clip.frame_count / 2)];
    let back = |frame: usize| if frame < tracks.first_frame { Vec3::ZERO } else { usual - offsets[frame] };
    let mut mended = clip.clone();
    Movers::of(character, clip, tracks)
        .apply(character, &mut mended, |frame| Affine3A::from_translation(back(frame)));
    let furthest = offsets.iter().map(|offset| offset.distance(usual)).fold(0.0, f32::max);
    Some((mended, vec![fault.repaired(RepairStage::Glitches, furthest)]))
}
