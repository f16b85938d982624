//! Puts a take on uneven ground.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::play::{Solved, play};
use super::{Cause, Take};
use crate::ground::Ground;
use crate::lock::FootReport;
use crate::lock::strider::{Situation, Strider, Timing};
use crate::math::horizontal;
use crate::progress::{Cancelled, Progress};
use crate::rig::LegTracks;
use crate::settings::{GroundSettings, Settings};

/// The root takes steps and bumps over about this many seconds.
const ROOT_SMOOTHING: f32 = 0.22;
/// Its travel is the pelvis's without the sway, which this many seconds of smoothing take out.
const TRAVEL_SMOOTHING: f32 = 0.3;
/// Legs that walked on the flat cannot cover more rise than this for each metre.
const STEEPEST: f32 = 0.75;

/// How a take lies on uneven ground.
#[derive(Clone, Debug)]
pub(super) struct Laid {
    /// The take before that.
    flat: Arc<Take>,
    /// The height of the clip's own flat floor on each frame.
    pub plane_heights: Vec<f32>,
    /// The travel that the root leaves out on the way to each frame.
    withheld: Vec<Vec3>,
}

impl Take {
    /// The take over `ground`: its root follows it and slows to suit it, `runtime` and `offline` put its feet on
    /// it, and metrics measure against it. It no longer loops, and exports with its travel.
    pub fn on_ground(mut self, ground: Arc<dyn Ground>, settings: &Settings) -> Self {
        let mended = self
            .mended
            .take()
            .map(|it| Arc::new(Arc::unwrap_or_clone(it).on_ground(ground.clone(), settings)));
        let flat = Arc::new(self.clone());
        (self.mended, self.tracks.cycle) = (mended, None);
        let floors = flat.floors();
        let (timeline, path) = (self.tracks.timeline(), flat.path_over(&*ground, &floors, &settings.ground));
        let plane_heights = timeline.smooth(&path.iter().map(|it| it.y).collect::<Vec<_>>(), ROOT_SMOOTHING);
        let withheld: Vec<Vec3> =
            (0..timeline.len).map(|frame| horizontal(path[frame.saturating_sub(1)] - path[frame])).collect();

        let shift = |frame: usize| path[frame].with_y(plane_heights[frame] - floors[frame]);
        let shifts: Vec<Vec3> = (0..timeline.len).map(shift).collect();
        self.tracks.shift(&shifts);
        self.shift.iter_mut().zip(&shifts).for_each(|(shift, more)| *shift += more);
        self.export_shift = self.shift.clone();
        // A loop's repeated last frame is now a frame like any other.
        for velocities in [&mut self.ground_velocity].into_iter().chain(&mut self.provoked_velocity) {
            velocities.resize(timeline.len, velocities[0]);
            velocities
                .iter_mut()
                .zip(&withheld)
                .for_each(|(velocity, lost)| *velocity -= lost / timeline.frame_time);
        }

        self.causes.retain(|cause| !matches!(cause, Cause::OffFloor { .. } | Cause::FloorNotLevel { .. }));
        let stride = timeline.frames(0.8);
        let grade = |frame: usize| {
            let run = horizontal(self.tracks.pelvis[frame + stride] - self.tracks.pelvis[frame]).length();
            (plane_heights[frame + stride] - plane_heights[frame]).abs()
                / run.max(0.5 * self.character.scale())
        };
        let steepest = (0..timeline.len - stride).map(grade).fold(0.0, f32::max);
        if steepest > STEEPEST {
            self.causes.push(Cause::TooSteep { degrees: steepest.atan().to_degrees() });
        }
        Self { ground: Some(ground), laid: Some(Laid { flat, plane_heights, withheld }), ..self }
    }

    /// On each frame, the height that its own feet rest at. A capture's floor is seldom one plane.
    fn floors(&self) -> Vec<f32> {
        let (tracks, timeline) = (&self.tracks, self.tracks.timeline());
        let fitted = |frame: usize| self.floor.height_at(tracks.pelvis[frame]);
        let error = |frame: usize| -> Vec2 {
            let rest = |leg: usize| {
                let settling =
                    if self.holds_soles { self.surfaces.seats[leg][frame].above_rest[1] } else { 0.0 };
                tracks.legs[leg][frame].toe.y - self.character.feet[leg].toe_height - settling
            };
            let planted = (0..tracks.legs.len()).filter(|&leg| self.planted[leg][frame]);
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
    fn path_over(&self, ground: &dyn Ground, floors: &[f32], settings: &GroundSettings) -> Vec<Vec3> {
        let (tracks, timings, range) = (&self.tracks, self.timings(&self.tracks), settings.probe_range);
        let travel = tracks.timeline().smooth(&tracks.pelvis_velocities(), TRAVEL_SMOOTHING);
        let (mut strider, mut lag, mut last) = (Strider::new(&self.character), Vec3::ZERO, None);
        let walk = |frame: usize| {
            let (dt, cut) = (self.step(frame), 1.0 - strider.stride());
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
            strider.begin(Situation {
                dt,
                plane: Some(plane),
                withheld: Some(withheld),
                ..Situation::default()
            });
            strider.walk(tracks.pelvis[frame] + moved, legs, ground, settings);
            lag.with_y(plane)
        };
        (0..tracks.frame_count()).map(walk).collect()
    }

    /// For each leg and frame, when the foot of `tracks` is down and where it next lands.
    fn timings(&self, tracks: &LegTracks) -> Vec<Vec<Timing>> {
        let of_leg = |leg: usize| {
            let (soles, toe) = (self.sole_inputs(leg), |frame: usize| tracks.legs[leg][frame].toe);
            let timing = |frame: usize| {
                let timing = Timing::of(&soles[frame % soles.len()].waits(), self.holds_soles, 1.0);
                let frames = timing.until_down.map(|time| (time / tracks.frame_time).round() as usize);
                let to_landing = frames.map(|it| tracks.continued((frame + it) as isize, toe) - toe(frame));
                Timing { to_landing, ..timing }
            };
            (0..tracks.frame_count()).map(timing).collect()
        };
        (0..tracks.legs.len()).map(of_leg).collect()
    }

    /// On uneven ground, the height of the flat floor that the pose on `frame` was made for.
    pub fn plane_height(&self, frame: usize) -> Option<f32> {
        self.laid.as_ref().map(|laid| laid.plane_heights[frame])
    }

    /// On uneven ground, the travel that the root leaves out on the way to `frame`, to suit that ground. See
    /// [`FrameInput::withheld_travel`](crate::lock::FrameInput::withheld_travel).
    pub fn withheld_travel(&self, frame: usize) -> Option<Vec3> {
        self.laid.as_ref().map(|laid| laid.withheld[frame])
    }
}

/// Solves `take` on the flat, and walks the result over its ground if it has any.
pub(super) fn walk(
    take: &Take,
    settings: &Settings,
    progress: &Progress,
    solve: fn(&Take, &Settings, &Progress) -> Result<Solved, Cancelled>,
) -> Result<Solved, Cancelled> {
    let (Some(Laid { flat, plane_heights, withheld }), Some(ground)) = (&take.laid, take.ground.as_deref())
    else {
        return solve(take, settings, progress);
    };
    let (clip, flat_reports) = solve(flat, settings, progress)?;
    let solved = LegTracks::read(&take.character, &clip, take.tracks.first_frame, |frame| flat.shift[frame]);
    let timings = flat.timings(&LegTracks { cycle: flat.tracks.cycle, ..solved });
    let (mut strider, pelvis_weight) = (Strider::new(&take.character), settings.offline.pelvis_weight);
    let (timings, flat_reports) = (&timings, &flat_reports);
    let fit = move |frame: usize, world_from_model: Affine3A, pose: &mut [_], reports: &mut [FootReport]| {
        for (report, flat_reports) in reports.iter_mut().zip(flat_reports) {
            *report = flat_reports[frame].shifted(take.shift[frame] - flat.shift[frame]);
        }
        let (plane, withheld) = (Some(plane_heights[frame]), Some(withheld[frame]));
        strider.begin(Situation { dt: take.step(frame), plane, withheld, is_airborne: false, pelvis_weight });
        strider.fit((pose, world_from_model), |leg| timings[leg][frame], ground, &settings.ground, reports);
    };
    play((&Take { clip, ..take.clone() }, &take.range_shares()), true, progress, fit)
}
