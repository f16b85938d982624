//! A whole body that jumps or turns in one frame and stays so: where a tracker found it again, or two clips were joined.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::proof::{CALM_SHARE, LASTING, VISIBLE_JUMP, pulse};
use crate::math::yaw_between;
use crate::rig::LegTracks;

/// A turn of the body counts as it moves a point this far from the pelvis, in metres for the reference leg.
pub(super) const BODY_RADIUS: f32 = 0.25;

pub(super) fn steps(tracks: &LegTracks) -> Range<usize> {
    let steps = tracks.first_frame..tracks.frame_count() - 1;
    if steps.len() > 3 { steps } else { 0..0 }
}

/// What the pelvis jumps by after `frame`, if that is more than `least` metres.
pub(super) fn pelvis_jump(tracks: &LegTracks, frame: usize, least: f32, scale: f32) -> Option<Vec3> {
    let steps = steps(tracks);
    let least = if is_at_end(tracks, frame) { least.max(1.5 * VISIBLE_JUMP * scale) } else { least };
    pulse(|at| tracks.pelvis[at + 1] - tracks.pelvis[at], frame, &steps).filter(|jump| jump.length() > least)
}

/// Feet that stay are pushing, and those of a new pose go their own ways.
pub(super) fn carries_feet(tracks: &LegTracks, frame: usize, jump: Vec3) -> bool {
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
        let least = if is_at_end(tracks, frame) { least.max(1.5 * VISIBLE_JUMP) } else { least };
        let behind = yaw_between(Quat::from_rotation_y(yaw) * sides(frame), sides(frame + 1));
        (yaw.abs() * BODY_RADIUS > least && behind.abs() < LASTING * CALM_SHARE * yaw.abs())
            .then_some((frame, yaw))
    };
    let is_quick = |&frame: &usize| of_hips(frame).y.abs() * BODY_RADIUS > 0.5 * least;
    steps.clone().filter(is_quick).filter_map(turn).collect()
}

/// Whether only one side of the step after `frame` can be seen to be calm.
pub(super) fn is_at_end(tracks: &LegTracks, frame: usize) -> bool {
    frame == tracks.first_frame || frame + 2 == tracks.frame_count()
}

/// The first or last step, if the whole body turns in it.
pub(crate) fn turns_at_ends(tracks: &LegTracks) -> impl Iterator<Item = usize> {
    turns(tracks, VISIBLE_JUMP).into_iter().map(|turn| turn.0).filter(|&frame| is_at_end(tracks, frame))
}
