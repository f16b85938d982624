//! The `offline` method: splits a clip into windows, solves them on all cores and joins them.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

use super::energy::Window;
use super::goals::{Goal, Problem};
use crate::base::math::smoothstep;
use crate::base::params::parameters;
use crate::base::progress::{Cancelled, Progress};
use crate::body::ik::{HeelLever, Hinge, LegGoal, LegTargets, Stance, solve_leg};
use crate::body::rig::{LegPose, SolvedLeg};

parameters! {
    /// The `offline` method.
    OfflineSettings in "offline" {
        /// How freely the pelvis moves to spare the legs. At 0 it stays as animated.
        pelvis_weight: f32 = 1.0, "Pelvis weight", Factor, 0.0..=4.0;
        /// How freely the knees bend or straighten.
        knee_weight: f32 = 1.0, "Knee weight", Factor, 0.1..=10.0;
        /// How freely the heels lift to gain reach.
        heel_weight: f32 = 1.0, "Heel lift weight", Factor, 0.0..=10.0;
        /// How firmly the heel's skid before the toe lands is taken out.
        heel_strike: f32 = 1.0, "Heel strike", Factor, 0.0..=3.0;
        /// How much of a planted toe's rise and fall is taken out. At 0 the foot keeps its roll.
        hold_height: f32 = 0.0, "Hold height", Factor, 0.0..=1.0;
        /// Holds the height in full when the clip's feet are noisy.
        steady_noise: bool = true, "Steady noisy feet", Switch, 0.0..=1.0;
        /// The most Gauss-Newton steps to take. Most clips settle in four or five.
        steps: u32 = 12, "Steps", Count, 1.0..=20.0;
    }
}

/// A take longer than this, in seconds, is split into windows of about this length.
const WINDOW: f32 = 60.0;
/// Corrections die out within this many seconds, so each window solves that much of its neighbours.
const MARGIN: f32 = 3.0;
/// Windows cross-fade for this many seconds either side of their border.
const FADE: f32 = 0.5;

/// What `offline` does to one leg on one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LegCorrection {
    /// Added to the toe, in world space.
    pub toe: Vec3,
    /// How far the heel lifts about the toe, in radians.
    pub lift: f32,
    /// How much further the knee bends, in radians.
    pub bend: f32,
}

impl LegCorrection {
    /// Poses `input` with this correction, under a pelvis moved by `pelvis_offset`.
    pub fn apply(
        &self,
        input: &LegPose,
        pelvis_offset: Vec3,
        stance: Option<Stance>,
    ) -> (SolvedLeg, LegTargets) {
        let on_flat = Stance { rise: self.toe.y, ..Stance::default() };
        let (toe, lever) = (input.toe + self.toe, HeelLever::new(&stance.unwrap_or(on_flat).tilted(input)));
        let least_lift = if stance.is_some() { 0.0 } else { lever.lift_for(-self.toe.y) };
        let mut heel = toe + Vec3::from(lever.at(self.lift.max(least_lift)).0);
        // A foot that lies on its side or back cannot lift its heel, which must still not follow the toe down.
        if stance.is_none() {
            heel.y = heel.y.max(input.heel.y.min(toe.y + 0.5 * input.heel.distance(input.toe)));
        }
        let hinge = Hinge::new(input.hip, input.knee, input.heel, input.knee_axis);
        let solved = solve_leg(
            input,
            &hinge,
            &LegGoal { pelvis_offset, bend_change: self.bend, heel, toe, stance: stance.unwrap_or(on_flat) },
        );
        (solved, LegTargets { heel, toe, toe_end: toe + solved.pose.toe_end - solved.pose.toe })
    }
}

/// The result of [`solve`], for each frame of the clip's timeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections {
    /// Added to the pelvis, in world space.
    pub pelvis: Vec<Vec3>,
    /// For each leg.
    pub legs: Vec<Vec<LegCorrection>>,
}

/// Finds the gentlest corrections that hold every planted toe still. A loop is solved cyclically.
pub fn solve(
    problem: &Problem,
    settings: &OfflineSettings,
    progress: &Progress,
) -> Result<Corrections, Cancelled> {
    let (timeline, legs) = (problem.tracks.timeline(), problem.planted.len());
    let count =
        (timeline.len as f32 * timeline.frame_time / WINDOW).ceil().clamp(1.0, timeline.len as f32) as usize;
    // Windows could each choose another spot for a contact that outlasts their margin.
    let pin_from = if count > 1 { timeline.frames(MARGIN - FADE) } else { usize::MAX };
    let goals: Vec<Vec<Goal>> = (0..legs).map(|leg| problem.goals(leg, pin_from, settings)).collect();

    let (margin, fade) = if count > 1 {
        (timeline.frames(MARGIN) as isize, timeline.frames(FADE) as f32 + 0.5)
    } else {
        (0, 0.0)
    };
    let done = AtomicUsize::new(0);
    let solve_window = |index: usize| {
        progress.report(done.fetch_add(1, Ordering::Relaxed) as f32 / count as f32)?;
        let (start, end) =
            ((index * timeline.len / count) as isize, ((index + 1) * timeline.len / count) as isize);
        let places: Vec<isize> = (start - margin..end + margin)
            .filter(|&place| timeline.checked_step(0, place).is_some())
            .collect();
        let frames: Vec<usize> = places.iter().map(|&place| timeline.step(0, place)).collect();
        let mut window = Window::new(problem, &goals, &frames, timeline.cyclic && count == 1, settings);
        let before = |border: isize| places.partition_point(|&place| place < border);
        window.minimise(settings.steps, before(start - fade as isize)..before(end + fade as isize));
        let past = |border: isize, place: isize| {
            let is_open = count > 1 && (timeline.cyclic || (border > 0 && border < timeline.len as isize));
            if is_open {
                smoothstep(-fade, fade, (place - border) as f32 + 0.5)
            } else {
                f32::from(place >= border)
            }
        };
        let shares: Vec<(usize, f32)> = frames
            .iter()
            .zip(&places)
            .map(|(&frame, &place)| (frame, past(start, place) - past(end, place)))
            .collect();
        let pelvis = (0..frames.len()).map(|frame| window.pelvis(frame)).collect();
        let legs =
            (0..legs).map(|leg| (0..frames.len()).map(|frame| window.leg(frame, leg)).collect()).collect();
        Ok((shares, Corrections { pelvis, legs }))
    };
    let windows: Vec<_> = if count > 1 {
        (0..count).into_par_iter().map(solve_window).collect::<Result<_, _>>()?
    } else {
        vec![solve_window(0)?]
    };

    let mut joined = Corrections {
        pelvis: vec![Vec3::ZERO; timeline.len],
        legs: vec![vec![LegCorrection::default(); timeline.len]; legs],
    };
    let moves_pelvis = problem.can_move_pelvis && settings.pelvis_weight > 0.0;
    for (shares, part) in windows {
        for (index, (frame, share)) in shares.into_iter().enumerate() {
            joined.pelvis[frame] += part.pelvis[index] * (share * f32::from(moves_pelvis));
            for (whole, part) in joined.legs.iter_mut().zip(&part.legs) {
                whole[frame].toe += part[index].toe * share;
                whole[frame].lift += part[index].lift * share;
                whole[frame].bend += part[index].bend * share;
            }
        }
    }
    joined.pelvis.iter_mut().enumerate().for_each(|(frame, pelvis)| pelvis.y -= problem.pelvis_drop(frame));
    Ok(joined)
}
