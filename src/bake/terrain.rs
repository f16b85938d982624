//! Puts a take on uneven ground.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::Staged;
use super::play::{Solved, play};
use super::staged::Laid;
use super::travel::Travel;
use crate::anim::Part;
use crate::ground::Ground;
use crate::lock::FootReport;
use crate::lock::strider::{Situation, Strider, Timing};
use crate::math::horizontal;
use crate::progress::{Cancelled, Progress};
use crate::repair::{Fault, FaultKind};
use crate::rig::LegTracks;
use crate::settings::{GroundSettings, Settings};

/// The root takes steps and bumps over about this many seconds.
const ROOT_SMOOTHING: f32 = 0.22;
/// Its travel is the pelvis's without the sway, which this many seconds of smoothing take out.
const TRAVEL_SMOOTHING: f32 = 0.3;
/// Legs that walked on the flat cannot cover more rise than this for each metre.
const STEEPEST: f32 = 0.75;

/// `take` with its root following `ground`, and slowed to suit it.
pub(super) fn lay(mut take: Staged, ground: Arc<dyn Ground>, settings: &GroundSettings) -> Staged {
    let (floors, flat) = (floors(&take), Arc::new((take.tracks.clone(), take.travel.clone())));
    let path = path_over(&take, &*ground, &floors, settings);
    take.tracks.cycle = None;
    let timeline = take.tracks.timeline();
    let plane_heights = timeline.smooth(&path.iter().map(|it| it.y).collect::<Vec<_>>(), ROOT_SMOOTHING);
    let withheld: Vec<Vec3> =
        (0..timeline.len).map(|frame| horizontal(path[frame.saturating_sub(1)] - path[frame])).collect();
    let shifts: Vec<Vec3> =
        (0..timeline.len).map(|frame| path[frame].with_y(plane_heights[frame] - floors[frame])).collect();
    take.tracks.shift(&shifts);
    let Travel { shift, exported, ground_velocity, .. } = &mut take.travel;
    shift.iter_mut().zip(&shifts).for_each(|(shift, more)| *shift += more);
    exported.clone_from(shift);
    // A loop's repeated last frame is now a frame like any other.
    ground_velocity.resize(timeline.len, ground_velocity[0]);
    ground_velocity
        .iter_mut()
        .zip(&withheld)
        .for_each(|(velocity, lost)| *velocity -= lost / timeline.frame_time);
    Staged { terrain: Some(Laid { ground, plane_heights, withheld, flat }), ..take }
}

/// The fault of ground that is too steep for `take`, if it is.
pub(super) fn steepness(take: &Staged) -> Option<Fault> {
    let (heights, pelvis, stride) =
        (&take.terrain.as_ref()?.plane_heights, &take.tracks.pelvis, take.tracks.timeline().frames(0.8));
    let grade = |frame: usize| {
        let run = horizontal(pelvis[frame + stride] - pelvis[frame]).length();
        (heights[frame + stride] - heights[frame]).abs() / run.max(0.5 * take.character.scale())
    };
    let steepest = (0..heights.len() - stride).map(grade).fold(0.0, f32::max);
    (steepest > STEEPEST).then(|| Fault::new(FaultKind::TooSteep, steepest.atan().to_degrees()))
}

/// On each frame, the height that its own feet rest at. A capture's floor is seldom one plane.
fn floors(take: &Staged) -> Vec<f32> {
    let (tracks, timeline) = (&take.tracks, take.tracks.timeline());
    let fitted = |frame: usize| take.footing.floor.height_at(tracks.pelvis[frame]);
    let error = |frame: usize| -> Vec2 {
        let rest = |leg: usize| {
            let settling = take.surfaces.seats[leg][frame].above_rest[1];
            tracks.legs[leg][frame].toe.y - take.character.feet[leg].toe_height - settling
        };
        let planted = (0..tracks.legs.len()).filter(|&leg| take.footing.planted[Part::Toe][leg][frame]);
        planted.map(|leg| Vec2::new(rest(leg) - fitted(frame), 1.0)).sum()
    };
    let errors = timeline.smooth(&(0..timeline.len).map(error).collect::<Vec<_>>(), TRAVEL_SMOOTHING);
    let floor = |frame: usize| {
        fitted(frame) + errors[frame % timeline.len].x / (errors[frame % timeline.len].y + 1e-3)
    };
    (0..tracks.frame_count()).map(floor).collect()
}

/// Walks the clip over `ground` as a game would, at the stride that its feet ask for. On each frame, gives how
/// far the root is from its path on the flat, with the height of the ground under it in `y`.
fn path_over(take: &Staged, ground: &dyn Ground, floors: &[f32], settings: &GroundSettings) -> Vec<Vec3> {
    let (tracks, timings, range) = (&take.tracks, timings(take, &take.tracks), settings.probe_range);
    let travel = tracks.timeline().smooth(&tracks.pelvis_velocities(), TRAVEL_SMOOTHING);
    let (mut strider, mut lag, mut last) = (Strider::new(&take.character), Vec3::ZERO, None);
    let walk = |frame: usize| {
        let (dt, cut) = (take.step(frame), 1.0 - strider.stride());
        let withheld = horizontal(travel[frame % travel.len()]) * (cut * tracks.frame_time);
        lag -= withheld;
        // The first probe finds the ground wherever it is; each later one looks near the last.
        let pelvis = tracks.pelvis[frame] + lag;
        let hit = match last {
            Some(height) => ground.probe(pelvis.with_y(height), range, range),
            None => ground.probe(pelvis, 0.0, 1e3).or_else(|| ground.probe(pelvis, 1e3, 0.0)),
        };
        last = hit.map(|hit| hit.height).or(last);
        let floor = floors[frame];
        let plane = last.unwrap_or(floor);

        let moved = lag.with_y(plane - floor);
        let legs = |leg: usize| (tracks.legs[leg][frame].shifted(moved), timings[leg][frame]);
        strider.begin(Situation { dt, plane: Some(plane), withheld: Some(withheld), ..Situation::default() });
        strider.walk(tracks.pelvis[frame] + moved, legs, ground, settings);
        lag.with_y(plane)
    };
    (0..tracks.frame_count()).map(walk).collect()
}

/// For each leg and frame, when the foot of `tracks` is down and where it next lands.
fn timings(take: &Staged, tracks: &LegTracks) -> Vec<Vec<Timing>> {
    let of_leg = |leg: usize| {
        let (soles, toe) = (take.sole_inputs(leg), |frame: usize| tracks.legs[leg][frame].toe);
        let timing = |frame: usize| {
            let timing = Timing::of(&soles[frame % soles.len()].waits(), 1.0);
            let frames = timing.until_down.map(|time| (time / tracks.frame_time).round() as usize);
            let to_landing = frames.map(|it| tracks.continued((frame + it) as isize, toe) - toe(frame));
            Timing { to_landing, ..timing }
        };
        (0..tracks.frame_count()).map(timing).collect()
    };
    (0..tracks.legs.len()).map(of_leg).collect()
}

/// Solves `take` on the flat, and walks the result over its ground if it has any.
pub(super) fn walk(
    take: &Staged,
    settings: &Settings,
    progress: &Progress,
    solve: fn(&Staged, &Settings, &Progress) -> Result<Solved, Cancelled>,
) -> Result<Solved, Cancelled> {
    let Some(Laid { ground, plane_heights, withheld, flat }) = &take.terrain else {
        return solve(take, settings, progress);
    };
    let (ground, (tracks, travel)) = (&**ground, (**flat).clone());
    let flat = &Staged { tracks, travel, terrain: None, ..take.clone() };
    let (clip, flat_reports) = solve(flat, settings, progress)?;
    let timings = timings(flat, &flat.tracks_of(&flat.character, &clip));
    let (mut strider, pelvis_weight) = (Strider::new(&take.character), settings.offline.pelvis_weight);
    let (timings, flat_reports) = (&timings, &flat_reports);
    let fit = move |frame: usize, world_from_model: Affine3A, pose: &mut [_], reports: &mut [FootReport]| {
        for (report, flat_reports) in reports.iter_mut().zip(flat_reports) {
            *report = flat_reports[frame].shifted(take.travel.shift[frame] - flat.travel.shift[frame]);
        }
        let (plane, withheld) = (Some(plane_heights[frame]), Some(withheld[frame]));
        strider.begin(Situation {
            dt: take.step(frame),
            plane,
            withheld,
            pelvis_weight,
            max_pelvis_shift: settings.runtime.max_pelvis_shift,
            ..Situation::default()
        });
        strider.fit((pose, world_from_model), |leg| timings[leg][frame], ground, &settings.ground, reports);
    };
    play((&Staged { clip, ..take.clone() }, &take.wishes.shares), true, progress, fit)
}
