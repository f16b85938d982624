//! What a fix did to the pose.

use crate::footing::LEAST_RISER;
use std::ops::{Add, Mul, Sub};

use glam::Vec3;

use super::figure::Summary::{Mean, Percentile, Rms, Sum};
use super::yardstick::{CM, Yardstick};
use super::{Figure, Reading};
use crate::lock::{FootReport, LockState, Reason};
use crate::math::{Timeline, angle_between, horizontal, median};
use crate::rig::{LegPose, LegTracks};

/// The size of the second difference of `values` over 1/30 s, on each frame that has one.
pub(super) fn kinks<T: Curve>(timeline: Timeline, values: &[T]) -> impl Iterator<Item = (usize, f32)> {
    let lag = timeline.frames(crate::repair::proof::LAG).max(1);
    let frames = if timeline.cyclic { 0..timeline.len } else { lag..timeline.len.saturating_sub(lag) };
    frames.map(move |frame| {
        let (before, after) = (timeline.step(frame, -(lag as isize)), timeline.step(frame, lag as isize));
        (frame, (values[before] - values[frame] * 2.0 + values[after]).size())
    })
}

/// A number or a vector that changes from frame to frame.
pub(super) trait Curve:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
    fn size(self) -> f32;
}

impl Curve for f32 {
    fn size(self) -> f32 {
        self.abs()
    }
}

impl Curve for Vec3 {
    fn size(self) -> f32 {
        self.length()
    }
}

/// One value of one leg on each frame of a fix, and how much of that the fix added.
pub(super) struct Changed<T> {
    pub result: Vec<T>,
    pub change: Vec<T>,
}

impl<T: Curve> Changed<T> {
    fn of(before: &[LegPose], after: &[LegPose], value: impl Fn(&LegPose) -> T) -> Self {
        let result: Vec<T> = after.iter().map(&value).collect();
        Self { change: result.iter().zip(before).map(|(&now, was)| now - value(was)).collect(), result }
    }
}

/// A fix, against its input.
pub(super) struct Damage<'a> {
    pub fixed: &'a LegTracks,
    /// For each leg, the knee's bend in degrees,
    pub knees: Vec<Changed<f32>>,
    /// and the toe's place in cm.
    pub toes: Vec<Changed<Vec3>>,
}

impl<'a> Damage<'a> {
    pub fn new(input: &LegTracks, fixed: &'a LegTracks) -> Self {
        let toe = |(before, after): (&Vec<LegPose>, &Vec<LegPose>)| {
            let Changed { result, change } = Changed::of(before, after, |leg| leg.toe);
            let in_cm = |places: Vec<Vec3>| places.into_iter().map(|place| CM * place).collect();
            Changed { result: in_cm(result), change: in_cm(change) }
        };
        let legs = || input.legs.iter().zip(&fixed.legs);
        let knees =
            legs().map(|(before, after)| Changed::of(before, after, LegPose::knee_bend_degrees)).collect();
        Self { fixed, knees, toes: legs().map(toe).collect() }
    }
}

fn off_floor(yardstick: &Yardstick, fixed: &LegTracks, leg: usize) -> Vec<(usize, f32)> {
    let (timeline, planted) = (fixed.timeline(), &yardstick.toes()[leg]);
    let was = |frame: usize| yardstick.input.tracks.legs[leg][frame].toe.y;
    let Some(floor) = median((0..timeline.len).filter(|&frame| planted[frame]).map(was)) else {
        return Vec::new();
    };
    // In a climb most contacts are on rungs, and a toe that is put on the floor has not sunk.
    let (footing, scale) = (yardstick.input.footing, yardstick.input.character.scale());
    let is_on_floor = |frame: usize| {
        let toe = yardstick.input.tracks.legs[leg][frame].toe;
        toe.y - yardstick.input.character.feet[leg].toe_height - footing.floor.height_at(toe)
            < LEAST_RISER * scale
    };
    let lowest = median((0..timeline.len).filter(|&frame| planted[frame] && is_on_floor(frame)).map(was))
        .unwrap_or(floor);
    // The lowest and highest that the toe may be, first at the ends of each contact, then between them.
    let mut knots: Vec<(usize, glam::Vec2)> = Vec::new();
    for (start, len) in (Timeline { cyclic: false, ..timeline }).runs(planted) {
        let range = (start..start + len).map(was).fold(glam::Vec2::new(f32::MAX, f32::MIN), |range, y| {
            glam::Vec2::new(range.x.min(y), range.y.max(y))
        });
        knots.extend([(start, range), (start + len - 1, range)]);
    }
    let mut next = 0;
    let outside = |frame: usize| {
        next += knots[next..].iter().take_while(|knot| knot.0 < frame).count();
        let (a, b) = (knots[next.saturating_sub(1)], knots[next.min(knots.len() - 1)]);
        let range = a.1.lerp(b.1, (frame as f32 - a.0 as f32) / (b.0 - a.0).max(1) as f32);
        let now = fixed.legs[leg][frame].toe.y;
        let lifted = if planted[frame] { now - range.y.max(floor).max(was(frame)) } else { 0.0 };
        (frame, CM * (range.x.min(lowest).min(was(frame)) - now).max(lifted).max(0.0))
    };
    (0..timeline.len).map(outside).collect()
}

pub(super) fn measure(
    yardstick: &Yardstick,
    &Damage { fixed, ref knees, ref toes }: &Damage,
    reports: &[Vec<FootReport>],
) -> impl Iterator<Item = Reading> + use<> {
    let (input, timeline) = (yardstick.input.tracks, fixed.timeline());
    let pelvis: Vec<Vec3> =
        input.pelvis.iter().zip(&fixed.pelvis).map(|(before, after)| CM * (after - before)).collect();
    let foot_turn = |(leg, frame): (usize, usize)| {
        let (before, after) = (&input.legs[leg][frame], &fixed.legs[leg][frame]);
        (frame, angle_between(before.toe - before.ankle, after.toe - after.ankle).to_degrees())
    };
    let swing_error = |(leg, frame): (usize, usize)| {
        (
            frame,
            toes[leg].change[timeline.step(frame, 1)].distance(toes[leg].change[frame]) / timeline.frame_time,
        )
    };
    let count_contacts = |fault: fn(&FootReport) -> bool| {
        let of_leg = move |(reports, planted): (&Vec<FootReport>, &Vec<bool>)| -> Vec<(usize, f32)> {
            let faulty = |(start, len): (usize, usize)| {
                (start, f32::from((start..start + len).any(|frame| fault(&reports[frame % timeline.len]))))
            };
            timeline.runs(planted).into_iter().map(faulty).collect()
        };
        reports.iter().zip(yardstick.toes()).flat_map(of_leg)
    };
    let is_broken = |report: &FootReport| {
        report.state != LockState::Refused
            && matches!(report.reason, Some(Reason::TooFar | Reason::TurnedTooMuch))
    };

    let readings = [
        Reading::of(
            Figure::KneeChange,
            Rms,
            yardstick.frames().map(|(leg, frame)| (frame, knees[leg].change[frame])),
        ),
        Reading::of(Figure::FootChange, Rms, yardstick.frames().map(foot_turn)),
        Reading::of(
            Figure::KneePop,
            Percentile(0.99),
            knees.iter().flat_map(|knee| kinks(timeline, &knee.change)),
        ),
        Reading::of(
            Figure::ToePop,
            Percentile(0.99),
            toes.iter().flat_map(|toe| kinks(timeline, &toe.change)),
        ),
        Reading::of(Figure::PelvisPop, Percentile(0.99), kinks(timeline, &pelvis)),
        Reading::of(
            Figure::OffFloor,
            Percentile(0.99),
            (0..toes.len())
                .filter(|_| yardstick.ground.is_none())
                .flat_map(|leg| off_floor(yardstick, fixed, leg)),
        ),
        Reading::of(Figure::PelvisDrop, Mean, pelvis.iter().map(|shift| shift.y).enumerate()),
        Reading::of(
            Figure::PelvisShift,
            Percentile(1.0),
            pelvis.iter().map(|&shift| horizontal(shift).length()).enumerate(),
        ),
        Reading::of(Figure::SwingError, Mean, yardstick.steps(false).map(swing_error)),
        Reading::of(Figure::LocksRefused, Sum, count_contacts(|report| report.state == LockState::Refused)),
        Reading::of(Figure::LocksBroken, Sum, count_contacts(is_broken)),
    ];
    readings.into_iter().flatten()
}
