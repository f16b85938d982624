//! Holds whole soles: seats each foot, then asks the solver to keep still whichever part is down.

use glam::Vec3;
use rayon::prelude::*;

use super::goals::{Goal, Problem};
use super::seating::Seating;
use super::{Corrections, direct};
use crate::footing::Surfaces;
use crate::ik::Stance;
use crate::math::horizontal;
use crate::progress::{Cancelled, Progress};
use crate::rig::{Character, LegTracks, Sole};
use crate::settings::OfflineSettings;

/// On the horizontal velocity of a part that is held firmly.
const STILL_WEIGHT: f32 = 300.0;

/// Every foot of a clip, seated.
#[derive(Debug)]
pub(crate) struct Soles<'a> {
    shapes: Vec<Sole>,
    /// How firmly the heels and the toes are held, by leg and frame, from 0 to 1.
    holds: [&'a [Vec<f32>]; 2],
    pub(super) stances: Vec<Vec<Stance>>,
    pub(super) pelvis_drops: Vec<f32>,
    /// How much of the fix each frame gets.
    pub(super) shares: Vec<f32>,
    /// How firmly a knee or a hand keeps the pelvis where it is on each frame, from 0 to 1.
    pub body_holds: Vec<f32>,
    /// In metres.
    pub(super) shin_gap: f32,
}

impl<'a> Soles<'a> {
    /// `pelvis_share` is how much of the body's error in height the pelvis takes out.
    pub fn seat(
        character: &Character,
        tracks: &LegTracks,
        (surfaces, holds): (&Surfaces, [&'a [Vec<f32>]; 2]),
        shares: Vec<f32>,
        pelvis_share: f32,
        shin_gap: f32,
    ) -> Self {
        let (shapes, timeline) = (surfaces.soles.clone(), tracks.timeline());
        let drops =
            surfaces.body_error.iter().zip(&shares).map(|(error, share)| error * share * pelvis_share);
        let pelvis_drops: Vec<f32> = drops.collect();
        let seat = |(leg, &sole): (usize, &Sole)| {
            let (track, seats, holds) =
                (&tracks.legs[leg], &surfaces.seats[leg], holds.map(|holds| &holds[leg][..]));
            let (drops, scale) = (&pelvis_drops, character.scale());
            let mut stances =
                Seating { timeline, track, sole, seats, holds, drops, shares: &shares, scale }.stances();
            stances.resize(tracks.frame_count(), stances[0]);
            stances
        };
        let stances = shapes.par_iter().enumerate().map(seat).collect();
        Self { shapes, holds, stances, pelvis_drops, shares, body_holds: Vec::new(), shin_gap }
    }

    /// One leg's goals. A stance of `pin_from` frames or more is pinned where it stands on average.
    pub(super) fn goals(&self, problem: &Problem, leg: usize, pin_from: usize) -> Vec<Goal> {
        let (tracks, timeline) = (problem.tracks, problem.tracks.timeline());
        let stance = |frame: usize| problem.stance(leg, frame).unwrap_or_default();
        let velocities = [
            tracks.velocities(|frame| self.shapes[leg].heel(&stance(frame).tilted(&tracks.legs[leg][frame]))),
            tracks.toe_velocities(leg),
        ];
        let goal = |frame: usize| {
            let next = timeline
                .checked_step(frame, 1)
                .filter(|&next| !problem.is_frozen(frame) || !problem.is_frozen(next));
            let hold = |holds: &[f32]| next.map_or(0.0, |next| holds[frame].min(holds[next]));
            let (heel, toe) = (hold(&self.holds[0][leg]), hold(&self.holds[1][leg]));
            // The toe leads wherever it is held as firmly, since uneven ground may lift a heel.
            let heel_share = if heel > toe { 1.0 - (toe / heel).powi(2) } else { 0.0 };
            let velocity = velocities[1][frame].lerp(velocities[0][frame], heel_share);
            let step = (horizontal(velocity) * -timeline.frame_time, STILL_WEIGHT * heel.max(toe));
            Goal {
                step: (step.1 > 0.0).then_some(step),
                pin: None,
                rise: stance(frame).rise,
                heel_down: self.holds[0][leg][frame],
            }
        };
        let mut goals: Vec<Goal> = (0..timeline.len).map(goal).collect();

        let stands: Vec<bool> =
            (0..timeline.len).map(|frame| self.holds.iter().any(|holds| holds[leg][frame] > 0.0)).collect();
        for (start, len) in timeline.runs(&stands) {
            // A foot that never lifts from a loop that travels has to slide.
            if len == timeline.len && tracks.cycle.is_some_and(|cycle| cycle.travel != Vec3::ZERO) {
                goals[len - 1].step = None;
            }
            let frames = timeline.frames_of((start, len));
            let held = |sum: &mut Vec3, frame: usize| {
                Some(std::mem::replace(sum, *sum + goals[frame].step.map_or(Vec3::ZERO, |step| step.0)))
            };
            // The correction on each frame, less that on the first.
            let path: Vec<Vec3> = frames.clone().scan(Vec3::ZERO, held).collect();
            let placed =
                problem.landings.iter().filter(|landing| landing.0 == leg).find_map(|&(_, frame, toe)| {
                    let along = path.get((frame + timeline.len - start) % timeline.len)?;
                    Some(horizontal(toe - tracks.legs[leg][frame].toe) - along)
                });
            let centred = || -path.iter().sum::<Vec3>() / len as f32;
            let is_free = frames.clone().all(|frame| !problem.is_frozen(frame));
            if let Some(first) = placed.or_else(|| (len >= pin_from).then(centred)).filter(|_| is_free) {
                frames.zip(&path).for_each(|(frame, along)| goals[frame].pin = Some(first + along));
            }
        }
        goals
    }
}

/// Like [`direct::solve`], but where whole soles are held, a footprint that the user has placed leaves
/// every other where it would be without that.
pub(crate) fn solve_soles(
    problem: &Problem,
    settings: &OfflineSettings,
    progress: &Progress,
) -> Result<Corrections, Cancelled> {
    if problem.soles.is_none() || problem.landings.is_empty() {
        return direct::solve(problem, settings, progress);
    }
    let (timeline, unplaced) = (
        problem.tracks.timeline(),
        direct::solve(&Problem { landings: &[], ..*problem }, settings, progress)?,
    );
    // The first landing of a stance wins, so the user's come first.
    let mut landings = problem.landings.to_vec();
    for (leg, planted) in problem.planted.iter().enumerate() {
        let middles = timeline.runs(planted).into_iter().map(|(start, len)| (start + len / 2) % timeline.len);
        landings.extend(
            middles.map(|frame| {
                (leg, frame, problem.tracks.legs[leg][frame].toe + unplaced.legs[leg][frame].toe)
            }),
        );
    }
    direct::solve(&Problem { landings: &landings, ..*problem }, settings, progress)
}
