//! A whole body that jumps or turns in one frame and stays so: where a tracker found it again, or two clips were joined.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3};

use super::fault::{Fault, FaultKind};
use super::glitches::LONGEST;
use super::path::LEAST_STRIDE_SPEED;
use super::proof::{CALM_SHARE, LASTING, VISIBLE_JUMP, least_jump, pulse};
use super::seams;
use super::stage::RepairStage;
use crate::anim::Clip;
use crate::math::{horizontal, yaw_between};
use crate::rig::{Character, LegTracks, Movers};
use crate::settings::{RepairSettings, RootRepair};

/// A turn of the body counts as it moves a point this far from the pelvis, in metres for the reference leg.
const BODY_RADIUS: f32 = 0.25;

fn steps(tracks: &LegTracks) -> Range<usize> {
    let steps = tracks.first_frame..tracks.frame_count() - 1;
    if steps.len() > 3 { steps } else { 0..0 }
}

/// What the pelvis jumps by after `frame`, if that is more than `least` metres.
fn pelvis_jump(tracks: &LegTracks, frame: usize, least: f32, scale: f32) -> Option<Vec3> {
    let steps = steps(tracks);
    // At an end, only one side can be seen to be calm.
    let is_end = frame == steps.start || frame + 1 == steps.end;
    let least = if is_end { least.max(1.5 * VISIBLE_JUMP * scale) } else { least };
    pulse(|at| tracks.pelvis[at + 1] - tracks.pelvis[at], frame, &steps).filter(|jump| jump.length() > least)
}

/// Feet that stay are pushing, and those of a new pose go their own ways.
fn carries_feet(tracks: &LegTracks, frame: usize, jump: Vec3) -> bool {
    let usual = tracks.pelvis[frame + 1] - tracks.pelvis[frame] - jump;
    let feet: Vec3 = tracks.legs.iter().map(|leg| leg[frame + 1].toe - leg[frame].toe).sum();
    (feet / tracks.legs.len().max(1) as f32 - usual).dot(jump) > (1.0 - CALM_SHARE) * jump.length_squared()
}

/// Each frame after which the whole body jumps by more than `least` metres, and that jump.
pub(crate) fn teleports(tracks: &LegTracks, least: f32, scale: f32) -> Vec<(usize, Vec3)> {
    let jumps = steps(tracks).filter_map(|frame| Some((frame, pelvis_jump(tracks, frame, least, scale)?)));
    jumps.filter(|&(frame, jump)| carries_feet(tracks, frame, jump)).collect()
}

/// Each frame after which hips and feet turn together by more than `least` metres for the reference leg, and the radians.
pub(super) fn turns(tracks: &LegTracks, least: f32) -> Vec<(usize, f32)> {
    let steps = steps(tracks);
    let of_hips = |frame: usize| Vec3::Y * yaw_between(tracks.facing(frame), tracks.facing(frame + 1));
    // A foot's side stays level however it points.
    let sides = |frame: usize| -> Vec3 {
        tracks.legs.iter().map(|leg| leg[frame].sole_up.cross(leg[frame].sole_forward)).sum()
    };
    let turn = |frame: usize| {
        let is_upright = [frame, frame + 1].iter().all(|&at| tracks.facing(at).length() > 0.5);
        let yaw = pulse(of_hips, frame, &steps).filter(|_| is_upright)?.y;
        let behind = yaw_between(Quat::from_rotation_y(yaw) * sides(frame), sides(frame + 1));
        (yaw.abs() * BODY_RADIUS > least && behind.abs() < LASTING * CALM_SHARE * yaw.abs())
            .then_some((frame, yaw))
    };
    let is_quick = |&frame: &usize| of_hips(frame).y.abs() * BODY_RADIUS > 0.5 * least;
    (steps.start + 1..steps.end.max(1) - 1).filter(is_quick).filter_map(turn).collect()
}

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

/// `clip` without the jumps and turns of its whole body, if it has any.
///
/// A body that only sets off another way keeps its course, since that may be meant. Its turn is left to [`seams`].
pub(super) fn bring_back(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    if settings.root == RootRepair::Keep || tracks.cycle.is_some() {
        return None;
    }
    let (least, scale) =
        (LASTING * least_jump(tracks.frame_time, settings.glitch_strength), character.scale());
    let turns = turns(tracks, least);
    let yaw_at = |frame: usize| turns.iter().find(|turn| turn.0 == frame).map(|turn| turn.1);
    let jump_at = |frame: usize| pelvis_jump(tracks, frame, least * scale, scale);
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
        if let Some(yaw) = yaw_at(frame) {
            let after = frame + 1..moments.get(index + 1).copied().unwrap_or(clip.frame_count - 1);
            let speed = |at: usize| {
                horizontal(tracks.pelvis[at + 1] - tracks.pelvis[at]).length() / tracks.frame_time
            };
            let stands = speed(frame - 1).max(speed(frame + 1)) < LEAST_STRIDE_SPEED * scale;
            if LASTING * slide(tracks, after.clone(), twist - yaw) < slide(tracks, after, twist) {
                // The body has turned and its travel has not.
                twist -= yaw;
                turned.push((frame, yaw));
            } else if stands || jump.is_some() {
                path *= Placing { twist: -yaw, ..Placing::default() }.motion(from);
                turned.push((frame, yaw));
            }
        }
        path *= Affine3A::from_translation(-jump.unwrap_or_default());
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
    Movers::of(character, clip, tracks).apply(character, &mut mended, back);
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
