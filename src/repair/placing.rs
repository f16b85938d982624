//! Puts a body back where it was before it jumped or turned.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};

use super::fault::{Fault, FaultKind};
use super::jumps::{BODY_RADIUS, carries_feet, is_at_end, pelvis_jump, steps, turns};
use super::path::LEAST_STRIDE_SPEED;
use super::proof::{LASTING, LONGEST, least_jump};
use super::seams;
use super::stage::RepairStage;
use crate::anim::Clip;
use crate::math::horizontal;
use crate::rig::{Character, LegTracks, Movers};
use crate::settings::{RepairSettings, RootRepair};

/// How the frames from one jump to the next are put back.
#[derive(Clone, Copy, Default)]
struct Placing {
    /// Moves the pelvis's path.
    path: Affine3A,
    /// Turns the body about its pelvis, beyond what the path is turned by, in radians.
    twist: f32,
}

impl Placing {
    fn motion(&self, pelvis: Vec3) -> Affine3A {
        let turn = Quat::from_rotation_y(self.twist);
        self.path * Affine3A::from_rotation_translation(turn, pelvis - turn * pelvis)
    }
}

/// How far the stillest foot goes on `frames`, once the body is turned about its pelvis by `twist`.
fn slide(tracks: &LegTracks, frames: Range<usize>, twist: f32) -> f32 {
    let turn = Quat::from_rotation_y(twist);
    let stillest = |frame: usize| {
        let hips = tracks.pelvis[frame + 1] - tracks.pelvis[frame];
        let feet = tracks.legs.iter().map(|leg| hips + turn * (leg[frame + 1].toe - leg[frame].toe - hips));
        feet.map(|step| horizontal(step).length()).fold(f32::MAX, f32::min)
    };
    frames.map(stillest).sum()
}

/// A loop that plays in place may jump back on purpose.
pub(super) fn may_move(tracks: &LegTracks, settings: &RepairSettings) -> bool {
    settings.root != RootRepair::Keep && tracks.cycle.is_none_or(|cycle| cycle.travel != Vec3::ZERO)
}

/// `clip` without the jumps and turns of its whole body, if it has any.
///
/// A body that only sets off another way keeps its course, since that may be meant. Its turn is left to [`seams`].
pub(super) fn bring_back(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    if !may_move(tracks, settings) {
        return None;
    }
    let (least, scale) =
        (LASTING * least_jump(tracks.frame_time, settings.glitch_strength), character.scale());
    // A first or last frame that faces another way may be a pose for calibration, and a loop has to end as it starts.
    let mut turns = turns(tracks, least);
    turns.retain(|turn| !is_at_end(tracks, turn.0) && tracks.cycle.is_none());
    let yaw_at = |frame: usize| turns.iter().find(|turn| turn.0 == frame).map(|turn| turn.1);
    let jump_at = |frame: usize| {
        pelvis_jump(tracks, frame, least * scale, scale)
            .filter(|_| tracks.cycle.is_none() || !is_at_end(tracks, frame))
    };
    let moments: Vec<usize> =
        steps(tracks).filter(|&it| jump_at(it).is_some() || yaw_at(it).is_some()).collect();
    let joins = (!moments.is_empty()).then(|| seams::joins(character, clip, tracks, settings))?;

    let mut placings = vec![(0, Placing::default())];
    let (mut jumped, mut turned) = (Vec::new(), Vec::new());
    for (index, &frame) in moments.iter().enumerate() {
        let (Placing { mut path, mut twist }, from) = (placings[placings.len() - 1].1, tracks.pelvis[frame]);
        let is_join = yaw_at(frame).is_some() || joins.iter().any(|seam| seam.frame == frame);
        // The hips of a new pose may be at another height, over the same floor.
        let jump = jump_at(frame).and_then(|jump| match is_join {
            true if carries_feet(tracks, frame, jump.with_x(0.0).with_z(0.0)) => Some(jump),
            true => Some(horizontal(jump)).filter(|jump| jump.length() > least * scale),
            false => carries_feet(tracks, frame, jump).then_some(jump),
        });
        let step = |at: usize| horizontal(tracks.pelvis[at + 1] - tracks.pelvis[at]);
        let mut shift = jump.unwrap_or_default();
        if let Some(yaw) = yaw_at(frame) {
            let after = frame + 1..moments.get(index + 1).copied().unwrap_or(clip.frame_count - 1);
            let speed = step(frame - 1).length().max(step(frame + 1).length()) / tracks.frame_time;
            if LASTING * slide(tracks, after.clone(), twist - yaw) < slide(tracks, after, twist) {
                // The body has turned and its travel has not.
                twist -= yaw;
                turned.push((frame, yaw));
            } else if speed < LEAST_STRIDE_SPEED * scale || shift.length() > BODY_RADIUS * scale {
                path *= Placing { twist: -yaw, ..Placing::default() }.motion(from);
                let meant = (Quat::from_rotation_y(yaw) * step(frame - 1)).midpoint(step(frame + 1));
                shift = (step(frame) - meant).with_y(shift.y);
                turned.push((frame, yaw));
            }
        }
        path *= Affine3A::from_translation(-shift);
        jumped.extend(jump.map(|jump| (frame, jump.length())));
        placings.push((frame + 1, Placing { path, twist }));
    }
    if jumped.is_empty() && turned.is_empty() {
        return None;
    }

    let placing = |frame: usize| placings[placings.partition_point(|it| it.0 <= frame) - 1].1;
    // The clip starts where it did, unless its first frames are the ones that are off.
    let usual = placing((tracks.first_frame + tracks.timeline().frames(LONGEST)).min(clip.frame_count / 2));
    let back = |frame: usize| {
        let (Placing { path, twist }, pelvis) = (placing(frame), tracks.pelvis[frame]);
        let own = Placing { path: usual.path.inverse() * path, twist: twist - usual.twist };
        if frame < tracks.first_frame { Affine3A::IDENTITY } else { own.motion(pelvis) }
    };
    let mut mended = clip.clone();
    let movers = Movers::of(character, clip, tracks);
    // A root bone that did not jump must not be made to.
    let is_in_hips = |&(frame, size): &(usize, f32)| movers.root_kink(character, clip, frame) < 0.5 * size;
    let movers =
        if turned.is_empty() && jumped.iter().all(is_in_hips) { Movers::of_hips(character) } else { movers };
    movers.apply(character, &mut mended, back);
    let moved = |frame: usize| {
        let points = tracks.legs.iter().map(|leg| leg[frame].toe).chain([tracks.pelvis[frame]]);
        points.map(|point| back(frame).transform_point3(point).distance(point)).fold(0.0, f32::max)
    };
    let furthest = (0..clip.frame_count).map(moved).fold(0.0, f32::max);
    let fault = |kind: FaultKind, found: &[(usize, f32)], unit: f32| {
        let largest = found.iter().map(|(_, size)| unit * size.abs()).fold(0.0, f32::max);
        let fault = Fault::at(kind, largest, found.iter().map(|&(frame, _)| [frame + 1; 2]).collect())?;
        Some(fault.repaired(RepairStage::Glitches, furthest))
    };
    let faults =
        [fault(FaultKind::Teleport, &jumped, 1.0), fault(FaultKind::Spin, &turned, 1.0_f32.to_degrees())];
    Some((mended, faults.into_iter().flatten().collect()))
}
