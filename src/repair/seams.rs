//! A pose that jumps in one frame and stays so, as where two clips were joined.

use glam::{Quat, Vec3, Vec4};

use super::fault::{Fault, FaultKind};
use super::glitches::{LONGEST, harmless_moves};
use super::jumps;
use super::proof::{CALM_SHARE, LASTING, VISIBLE_JUMP, least_jump, pulse, turn_between};
use super::stage::RepairStage;
use crate::anim::{Clip, Track};
use crate::math::smoothstep;
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A pose has a seam only if this many joints jump at once. One alone is a flick.
const FEWEST_JOINTS: usize = 3;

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

/// Spreads what `values` jump by after `frame` over `reach` frames on either side, and rounds the corner at which
/// their two speeds meet. `step` goes from one value to another, and `moved` takes a value by such a step.
fn spread<T: Copy>(
    values: &mut [T],
    (frame, reach): (usize, usize),
    step: impl Fn(T, T) -> Vec3,
    moved: impl Fn(T, Vec3) -> T,
) {
    // Turns do not simply add up, so a large one leaves a little for a second round.
    for rounds_corner in [false, true] {
        let [before, jump, after] = [frame - 1, frame, frame + 1].map(|at| step(values[at], values[at + 1]));
        let (excess, swerve) = (jump - before.midpoint(after), (after - before) * f32::from(rounds_corner));
        for away in 0..reach {
            let (span, from_seam) = (reach as f32, away as f32 + 0.5);
            let share = excess * smoothstep(span, -span, from_seam);
            let round = swerve * (0.5 * span - from_seam).max(0.0).powi(2) / (2.0 * span);
            values[frame - away] = moved(values[frame - away], round + share);
            values[frame + 1 + away] = moved(values[frame + 1 + away], round - share);
        }
    }
}

/// `clip` with each of `seams` blended. No joint's place is, unless it `may_shift`.
fn blended(clip: &Clip, seams: &[Seam], reach: usize, may_shift: bool) -> Clip {
    let mut mended = clip.clone();
    for own in &mut mended.joints {
        let (mut turns, mut places) = (own.rotation.values().to_vec(), own.translation.values().to_vec());
        for seam in seams {
            if !own.rotation.is_constant() {
                // In the parent's space, a turn about the vertical stays one while the body leans.
                let step = |from: Quat, to: Quat| from * turn_between(from, to);
                spread(&mut turns, (seam.frame, reach), step, |turn, by| Quat::from_scaled_axis(by) * turn);
            }
            if may_shift && !own.translation.is_constant() {
                spread(&mut places, (seam.frame, reach), |from, to| to - from, |place, by| place + by);
            }
        }
        (own.rotation, own.translation) = (Track::new(turns), Track::new(places));
    }
    mended
}

/// How many frames on either side of a seam take part in closing it.
fn reach(tracks: &LegTracks) -> usize {
    tracks.timeline().frames(2.0 * LONGEST).max(2)
}

/// The seams of `clip` that are proven, and far enough from its ends to be closed.
pub(super) fn joins(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Vec<Seam> {
    let (reach, least) = (reach(tracks), VISIBLE_JUMP / settings.glitch_strength * character.scale());
    let mut seams = in_pose(character, clip, tracks.first_frame, least);
    seams.retain(|seam| {
        (tracks.first_frame + reach..(clip.frame_count - 1).saturating_sub(reach)).contains(&seam.frame)
    });
    if seams.is_empty() {
        return seams;
    }
    let turns = jumps::turns(tracks, LASTING * least_jump(tracks.frame_time, settings.glitch_strength));
    let turns =
        |seam: &Seam| settings.root != RootRepair::Keep && turns.iter().any(|turn| turn.0 == seam.frame);
    seams.retain(|seam| seam.joints >= FEWEST_JOINTS || turns(seam));
    let tried = blended(clip, &seams, reach, false);
    seams.retain(|seam| {
        let around = seam.frame + 1 - reach..seam.frame + 1 + reach;
        // A large jump of much of the body is no snap, and a joint that happens not to share it may be moved too.
        turns(seam)
            || (seam.size > LASTING * least && seam.joints > 2 * FEWEST_JOINTS)
            || harmless_moves(character, [clip, &tried], &around, 0.25 * least).is_some()
    });
    seams
}

/// `clip` with the seams in its pose closed, if it has any.
pub(super) fn close(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let seams = joins(character, clip, tracks, settings);
    let largest = seams.iter().map(|seam| seam.size).fold(0.0, f32::max);
    let fault = Fault::at(FaultKind::Seam, largest, seams.iter().map(|seam| [seam.frame + 1; 2]).collect())?;
    let mended = blended(clip, &seams, reach(tracks), settings.root != RootRepair::Keep);
    Some((mended, vec![fault.repaired(RepairStage::Glitches, 0.5 * largest)]))
}
