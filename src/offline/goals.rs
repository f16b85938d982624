//! What the solver wants of each toe, worked out once for the whole clip.

use glam::Vec3;

use super::problem::{Landing, Problem};
use crate::anim::Part;
use crate::footing::landing_frames;
use crate::math::horizontal;

/// On the horizontal velocity of a part that is held firmly,
const STILL_WEIGHT: f32 = 300.0;
/// and of a heel that strikes with no contact of its own.
const HEEL_STRIKE_WEIGHT: f32 = 2.0;

/// The wish for one toe on one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Goal {
    /// The change of the correction from this frame to the next, and its weight as a velocity.
    pub step: Option<(Vec3, f32)>,
    /// The correction itself, where the toe is pinned.
    pub pin: Option<Vec3>,
    /// The vertical correction, which is solved alone since nothing else would move it.
    pub rise: f32,
    /// How firmly the heel is kept from lifting, from 0 to 1.
    pub heel_down: f32,
}

/// A leg, and its goal on each frame.
pub(super) type LegGoals = (usize, Vec<Goal>);

/// One leg's goals for each frame of the timeline. A stance is pinned at the first of `landings` that it has or,
/// if it lasts `pin_from` frames, where it stands on average.
pub(super) fn of_leg(problem: &Problem, leg: usize, landings: &[Landing], pin_from: usize) -> Vec<Goal> {
    let (tracks, timeline) = (problem.tracks, problem.tracks.timeline());
    let [heel_holds, toe_holds] = Part::SOLE.map(|part| &problem.footing.holds[part][leg]);
    let stances = &problem.stances[leg];
    let heel_velocities =
        tracks.velocities(|frame| problem.soles[leg].heel(&stances[frame].tilted(&tracks.legs[leg][frame])));
    let toe_velocities = tracks.toe_velocities(leg);
    let goal = |frame: usize| {
        let next = timeline
            .checked_step(frame, 1)
            .filter(|&next| !problem.is_frozen(frame) || !problem.is_frozen(next));
        let hold = |holds: &[f32]| next.map_or(0.0, |next| holds[frame].min(holds[next]));
        let (heel, toe) = (hold(heel_holds), hold(toe_holds));
        // The toe leads wherever it is held as firmly, since uneven ground may lift a heel.
        let heel_share = if heel > toe { 1.0 - (toe / heel).powi(2) } else { 0.0 };
        let velocity = toe_velocities[frame].lerp(heel_velocities[frame], heel_share);
        let step = (horizontal(velocity) * -timeline.frame_time, STILL_WEIGHT * heel.max(toe));
        Goal {
            step: (step.1 > 0.0).then_some(step),
            pin: None,
            rise: stances[frame].rise,
            heel_down: heel_holds[frame],
        }
    };
    let mut goals: Vec<Goal> = (0..timeline.len).map(goal).collect();
    if problem.soles[leg].has_heel && heel_holds.iter().all(|&hold| hold == 0.0) {
        steady_heel_strikes(problem, leg, &mut goals);
    }

    let stands: Vec<bool> = problem
        .footing
        .stands(leg)
        .into_iter()
        .zip(0..timeline.len)
        .map(|(stands, frame)| stands && heel_holds[frame].max(toe_holds[frame]) > 0.0)
        .collect();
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
        let placed = landings.iter().filter(|landing| landing.0 == leg).find_map(|&(_, frame, toe)| {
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

/// A heel that has no contacts may still be down just before its toe is, and then goes with the ground.
fn steady_heel_strikes(problem: &Problem, leg: usize, goals: &mut [Goal]) {
    let (tracks, ground) = (problem.tracks, &problem.footing.ground.velocity);
    let velocities = tracks.velocities(|frame| tracks.legs[leg][frame].ankle);
    // The margin makes up for the error in the ground's velocity.
    let speed = |frame: usize| 0.9 * velocities[frame].distance(ground[frame]);
    for frame in landing_frames(tracks, &problem.footing.toes()[leg], problem.scale, speed) {
        goals[frame].step = Some((-ground[frame] * tracks.frame_time, HEEL_STRIKE_WEIGHT));
    }
}
