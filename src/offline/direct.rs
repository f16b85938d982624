//! The `offline` method: splits a clip into windows, solves them on all cores and joins them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

use super::correction::LegCorrection;
use super::energy::Window;
use super::goals::{self, LegGoals};
use super::problem::{Landing, Problem};
use crate::math::{Timeline, smoothstep};
use crate::progress::{Cancelled, Progress};
use crate::settings::OfflineSettings;

/// A take longer than this, in seconds, is split into windows of about this length.
const WINDOW: f32 = 60.0;
/// Corrections die out within this many seconds, so each window solves that much of its neighbours.
const MARGIN: f32 = 3.0;
/// Windows cross-fade for this many seconds either side of their border.
const FADE: f32 = 0.5;

/// The result of [`solve`], for each frame of the clip's timeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections {
    /// Added to the pelvis, in world space.
    pub pelvis: Vec<Vec3>,
    /// On a long body, added in its place to the legs at the far end of the back.
    pub far_end: Vec<Vec3>,
    /// For each leg.
    pub legs: Vec<Vec<LegCorrection>>,
}

/// How a timeline is split into windows. Places are frames, but run on past the seam of a loop.
#[derive(Clone, Copy)]
struct Split {
    timeline: Timeline,
    count: usize,
}

impl Split {
    fn new(timeline: Timeline) -> Self {
        let count = (timeline.len as f32 * timeline.frame_time / WINDOW).ceil();
        Self { timeline, count: count.clamp(1.0, timeline.len as f32) as usize }
    }

    /// The frames in `seconds`, where there are windows to overlap.
    fn overlap(&self, seconds: f32) -> isize {
        if self.count > 1 { self.timeline.frames(seconds) as isize } else { 0 }
    }

    /// Where the window of this index takes over from the one before.
    fn border(&self, index: usize) -> isize {
        (index * self.timeline.len / self.count) as isize
    }

    /// The places within `seconds` of a window's own.
    fn places(&self, index: usize, seconds: f32) -> Range<isize> {
        let (start, end) =
            (self.border(index) - self.overlap(seconds), self.border(index + 1) + self.overlap(seconds));
        if self.timeline.cyclic { start..end } else { start.max(0)..end.min(self.timeline.len as isize) }
    }

    /// A window's share of the result at `place`.
    fn share(&self, index: usize, place: isize) -> f32 {
        let past = |index: usize| {
            let is_shared = self.count > 1 && (self.timeline.cyclic || (1..self.count).contains(&index));
            let (fade, beyond) = (self.overlap(FADE) as f32 + 0.5, (place - self.border(index)) as f32 + 0.5);
            if is_shared { smoothstep(-fade, fade, beyond) } else { f32::from(beyond > 0.0) }
        };
        past(index) - past(index + 1)
    }

    /// The corrections of one window, for each of its places with their margins.
    fn solve(
        &self,
        index: usize,
        problem: &Problem,
        (goals, tether): (&[LegGoals], Option<&[Vec3]>),
        settings: &OfflineSettings,
    ) -> Corrections {
        let (places, kept) = (self.places(index, MARGIN), self.places(index, FADE));
        let frames: Vec<usize> = places.clone().map(|place| self.timeline.step(0, place)).collect();
        let mut window =
            Window::new(problem, goals, &frames, self.timeline.cyclic && self.count == 1, settings);
        if let Some(tether) = tether {
            window.tether(frames.iter().map(|&frame| tether[frame]));
        }
        window.minimise(settings.steps, kept.start.abs_diff(places.start)..kept.end.abs_diff(places.start));
        let of_leg = |leg: usize| (0..frames.len()).map(|frame| window.leg(frame, leg)).collect();
        let pelvis = (0..frames.len()).map(|frame| window.pelvis(frame)).collect();
        Corrections { pelvis, far_end: Vec::new(), legs: (0..goals.len()).map(of_leg).collect() }
    }

    /// Cross-fades the `windows` into corrections for the whole timeline.
    fn join(&self, mut windows: Vec<Corrections>) -> Corrections {
        if self.count == 1 {
            return windows.swap_remove(0);
        }
        let (len, legs) = (self.timeline.len, windows[0].legs.len());
        let mut joined = Corrections {
            pelvis: vec![Vec3::ZERO; len],
            far_end: Vec::new(),
            legs: vec![vec![LegCorrection::default(); len]; legs],
        };
        for (index, part) in windows.into_iter().enumerate() {
            for (own, place) in self.places(index, MARGIN).enumerate() {
                let (frame, share) = (self.timeline.step(0, place), self.share(index, place));
                joined.pelvis[frame] += part.pelvis[own] * share;
                for (whole, part) in joined.legs.iter_mut().zip(&part.legs) {
                    whole[frame].toe += part[own].toe * share;
                    whole[frame].lift += part[own].lift * share;
                    whole[frame].bend += part[own].bend * share;
                }
            }
        }
        joined
    }
}

/// Finds the gentlest corrections that hold every planted toe still. A loop is solved cyclically.
///
/// A footprint that the user has placed leaves every other where it would be without that.
pub fn solve(
    problem: &Problem,
    settings: &OfflineSettings,
    progress: &Progress,
) -> Result<Corrections, Cancelled> {
    let (mut landings, unplaced) = (problem.landings(), solve_with(problem, &[], settings, progress)?);
    if landings.is_empty() {
        return Ok(unplaced);
    }
    // The first landing of a stance wins, so the user's come first.
    let timeline = problem.tracks.timeline();
    for (leg, planted) in problem.footing.toes().iter().enumerate() {
        let middles = timeline.runs(planted).into_iter().map(|(start, len)| (start + len / 2) % timeline.len);
        landings.extend(
            middles.map(|frame| {
                (leg, frame, problem.tracks.legs[leg][frame].toe + unplaced.legs[leg][frame].toe)
            }),
        );
    }
    solve_with(problem, &landings, settings, progress)
}

/// Each end of a long body is then solved again with its own legs, so that they do not fight over one height.
fn solve_with(
    problem: &Problem,
    landings: &[Landing],
    settings: &OfflineSettings,
    progress: &Progress,
) -> Result<Corrections, Cancelled> {
    let all = Vec::from_iter(0..problem.soles.len());
    let (far, near): (Vec<usize>, Vec<usize>) = all.iter().partition(|&&leg| problem.is_far(leg));
    let together = solve_legs(problem, (&all, None), landings, settings, progress)?;
    if far.is_empty() {
        return Ok(together);
    }
    let [near_end, far_end] = [&near, &far]
        .map(|legs| solve_legs(problem, (legs, Some(&together.pelvis)), landings, settings, progress));
    let (mut whole, far_end) = (near_end?, far_end?);
    far.into_iter().zip(far_end.legs).for_each(|(leg, corrections)| whole.legs.insert(leg, corrections));
    Ok(Corrections { far_end: far_end.pelvis, ..whole })
}

/// With a `tether`, the pelvis stays near that in plan.
fn solve_legs(
    problem: &Problem,
    (legs, tether): (&[usize], Option<&[Vec3]>),
    landings: &[Landing],
    settings: &OfflineSettings,
    progress: &Progress,
) -> Result<Corrections, Cancelled> {
    let (split, done) = (Split::new(problem.tracks.timeline()), AtomicUsize::new(0));
    // Windows could each choose another spot for a contact that outlasts their margin.
    let pin_from = if split.count > 1 { split.timeline.frames(MARGIN - FADE) } else { usize::MAX };
    let goals: Vec<LegGoals> =
        legs.iter().map(|&leg| (leg, goals::of_leg(problem, leg, landings, pin_from))).collect();
    let solve_window = |index: usize| {
        progress.report(done.fetch_add(1, Ordering::Relaxed) as f32 / split.count as f32)?;
        Ok(split.solve(index, problem, (&goals, tether), settings))
    };
    let mut joined =
        split.join((0..split.count).into_par_iter().map(solve_window).collect::<Result<_, _>>()?);

    for (frame, pelvis) in joined.pelvis.iter_mut().enumerate() {
        *pelvis = if problem.pelvis_weight > 0.0 { *pelvis } else { Vec3::ZERO }
            - Vec3::Y * problem.pelvis_drops[frame];
    }
    Ok(joined)
}
