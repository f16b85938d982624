//! Tries every stride and every calm stretch of a take, and keeps the best of each kind. Time and memory are linear.

use crate::footing::RUNNING_SPEED;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::found::{CycleError, Found, Gait};
use super::seam::{self, Moment, Seam};
use crate::anim::Part;
use crate::bake::{Staged, Take};
use crate::math::{horizontal, yaw_between};

// Lengths and speeds are for the reference leg.
/// How many seconds a stride takes, and an idle.
const STRIDE_TIMES: RangeInclusive<f32> = 0.3..=3.0;
const IDLE_TIMES: RangeInclusive<f32> = 0.7..=4.0;
/// A stride that covers less than this only shifts the weight.
const SHORTEST_STRIDE: f32 = 0.25;
/// A body is in the air once all of it is this high.
const ALOFT: f32 = 0.03;
/// Idles are tried at moments this many seconds apart, and a stride's end within a quarter of it.
const GRID: f32 = 0.25;
/// A cycle may turn by this many radians, and its ends be this many metres and m/s apart on average.
const MOST_TURN: f32 = 0.5;
const MOST_GAP: f32 = 0.09;
const MOST_SPEED_GAP: f32 = 0.45;
/// The joints of an idle are slower than this on average, in m/s.
const CALM: f32 = 0.25;
/// Two cycles are of one kind if their speeds, in ratio, and their directions, in radians, are this near.
const SAME_KIND: [f32; 2] = [0.15, 0.5];

struct Candidate {
    found: Found,
    /// How much of what is allowed is used by its turn, its seam and its change of speed.
    strains: [f32; 3],
    /// Less is better.
    cost: f32,
    /// In radians.
    turn: f32,
    /// Of its hips, in lengths of the leg.
    height: f32,
}

impl Candidate {
    fn new(take: &Take, [first, last]: [usize; 2], seam: Seam) -> Self {
        let (tracks, scale) = (&take.tracks, take.character.scale());
        let (travel, turn) = (
            horizontal(tracks.hips(last) - tracks.hips(first)),
            yaw_between(tracks.facing(first), tracks.facing(last)),
        );
        let goes = travel.length() > SHORTEST_STRIDE * scale;
        let speed = f32::from(goes) * travel.length() / ((last - first) as f32 * tracks.frame_time);
        let facing: Vec3 = (first..last).map(|frame| tracks.facing(frame)).sum();
        let direction = if goes { yaw_between(facing, travel).to_degrees() } else { 0.0 };
        let share = |is_so: &dyn Fn(usize) -> bool| {
            (first..last).filter(|&frame| is_so(frame)).count() as f32 / (last - first) as f32
        };
        let is_down = |part: Part, frame: usize| take.footing.planted[part].iter().any(|down| down[frame]);
        let stands =
            |leg: usize, frame: usize| Part::SOLE.iter().any(|&part| take.footing.planted[part][leg][frame]);
        let is_quick = speed > RUNNING_SPEED * scale.sqrt();
        let is_aloft = |frame: usize| {
            let mut points = take.footing.touches.all.iter().map(|touch| touch.points[frame]);
            points.all(|point| point.y > take.footing.floor.height_at(point) + ALOFT * scale)
        };
        let gait = match direction.abs() {
            _ if !goes => Gait::Idle,
            _ if share(&|frame| is_down(Part::Knee, frame)) > 0.5 => Gait::Crawl,
            _ if tracks.legs.len() == 2 && share(&|frame| stands(0, frame) != stands(1, frame)) < 0.15 => {
                Gait::Hop
            }
            135.0.. => Gait::Backward,
            45.0.. => Gait::Sidestep,
            // Keyed feet may skid through half of a walk, so a run must also be quick or leave the floor.
            _ if share(&|frame| is_down(Part::Heel, frame) || is_down(Part::Toe, frame)) < 0.88
                && (is_quick || share(&is_aloft) > 0.1) =>
            {
                Gait::Run
            }
            _ => Gait::Walk,
        };
        // Limbs that move fast miss by more, and it shows less.
        let pace = 1.0 + 0.3 * speed / scale;
        let strains = [
            turn.abs() / MOST_TURN,
            seam.mean / (MOST_GAP * scale * pace.sqrt()),
            seam.mean_speed / (MOST_SPEED_GAP * scale * pace),
        ];
        // A stride that bends and comes back has no turn to show for it.
        let middle = first.midpoint(last);
        let aside = (Quat::from_rotation_y(yaw_between(travel, Vec3::Z))
            * (tracks.hips(middle) - tracks.hips(first)))
        .x
        .abs();
        let mut mended = take.faults.iter().flat_map(|fault| &fault.frames);
        let is_mended = mended.any(|&[start, end]| start <= last && end >= first);
        Self {
            found: Found { frames: [first, last], gait, speed, direction, seam: 100.0 * seam.widest },
            cost: strains.iter().sum::<f32>() + aside / (3.0 * MOST_GAP * scale) + f32::from(is_mended),
            strains,
            turn,
            height: (tracks.hips(middle).y - take.footing.floor.height) / take.character.leg_length,
        }
    }

    fn strain(&self) -> f32 {
        self.strains.into_iter().fold(0.0, f32::max)
    }

    fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = (self.found, other.found);
        let shared = own.frames[1].min(theirs.frames[1]).saturating_sub(own.frames[0].max(theirs.frames[0]));
        let apart = (own.direction - theirs.direction).to_radians().cos().acos();
        let is_same_kind = own.gait == theirs.gait
            && (own.speed - theirs.speed).abs() <= SAME_KIND[0] * theirs.speed
            && apart < SAME_KIND[1]
            && (self.height - other.height).abs() < SAME_KIND[0];
        is_same_kind || 2 * shared > own.frames[1] - own.frames[0]
    }

    fn why_not(&self) -> String {
        let (Found { frames: [first, last], seam, .. }, strain) = (self.found, self.strain());
        let fault = match self.strains.iter().position(|&own| own == strain) {
            Some(0) => format!("turn by {:.0}°", self.turn.abs().to_degrees()),
            Some(1) => format!("end {seam:.0} cm from the pose that they start in"),
            _ => "end at another speed than they start at".to_owned(),
        };
        format!("Nearest came frames {first}..{last}, which {fault}; they can still be chosen as a cycle.")
    }
}

/// The cycles of `take` within `frames`, best first: walks and runs, then other strides, then idles.
pub(crate) fn search(take: &Take, frames: RangeInclusive<usize>) -> Result<Vec<Found>, CycleError> {
    let frames =
        take.tracks.first_frame.max(*frames.start())..=(take.tracks.frame_count() - 1).min(*frames.end());
    let joints = seam::landmarks(take);
    let tried = |[first, last]: [usize; 2]| {
        Candidate::new(
            take,
            [first, last],
            Moment::of(take, &joints, first).seam_with(&Moment::of(take, &joints, last)),
        )
    };
    let of_strides = |landings: usize| -> Vec<Candidate> {
        // Marking time is no idle.
        strides(take, &frames, landings)
            .into_par_iter()
            .map(tried)
            .filter(|it| it.found.gait != Gait::Idle)
            .collect()
    };
    let mut candidates = of_strides(1);
    let has_stride = candidates.iter().any(|candidate| candidate.strain() < 1.0);
    // In a skip, each foot lands twice before the other takes over.
    if !has_stride {
        candidates.extend(of_strides(2));
    }
    candidates.extend(idles(take, &joints, &frames));
    if let Some(cycle) =
        take.tracks.cycle.filter(|cycle| frames.contains(&0) && frames.contains(&(cycle.period - 1)))
    {
        let whole = Candidate::new(
            take,
            [0, cycle.period.min(*frames.end())],
            Seam { widest: 0.0, mean: 0.0, mean_speed: 0.0 },
        );
        // Loops of one stride each blend in step, so a longer one gives way to any of its own.
        let stances = take.tracks.timeline().runs(&take.footing.stands(0)).len();
        let cost = if has_stride && stances > 1 && whole.found.gait != Gait::Idle { f32::MAX } else { 0.0 };
        candidates.push(Candidate { strains: [0.0; 3], cost, ..whole });
    }
    let nearest = candidates.iter().min_by(|a, b| a.strain().total_cmp(&b.strain())).map(Candidate::why_not);
    candidates.retain(|candidate| candidate.strain() < 1.0);
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut kinds: Vec<(Candidate, f32)> = Vec::new();
    for candidate in candidates {
        match kinds.iter_mut().find(|(best, _)| candidate.is_like(best)) {
            Some((_, count)) => *count += 1.0,
            None => kinds.push((candidate, 1.0)),
        }
    }
    // What the take does again and again is what it was recorded for.
    let rank = |(best, count): &(Candidate, f32)| {
        ((best.found.gait == Gait::Idle, !best.found.gait.is_forward()), (best.cost / count.sqrt()).to_bits())
    };
    kinds.sort_by_key(rank);
    let nothing = || "No foot lands twice, and the body is never still for most of a second.".to_owned();
    if kinds.is_empty() {
        return Err(CycleError::None(nearest.unwrap_or_else(nothing)));
    }
    Ok(kinds.into_iter().map(|(best, _)| best.found).collect())
}

/// Each pair of frames a whole stride apart: from the start, the middle or the end of a foot's stance to that of a later one,
/// with this many `landings` of every foot.
fn strides(take: &Staged, frames: &RangeInclusive<usize>, landings: usize) -> Vec<[usize; 2]> {
    let timeline =
        crate::math::Timeline { cyclic: false, len: take.tracks.frame_count(), ..take.tracks.timeline() };
    let (legs, slack) = (0..take.tracks.legs.len(), timeline.frames(0.25 * GRID).max(1));
    let stands = |leg: usize| {
        let knees = &take.footing.planted[Part::Knee][leg];
        if knees.contains(&true) && 3 * knees.iter().filter(|&&down| down).count() > knees.len() {
            knees.clone()
        } else {
            take.footing.stands(leg)
        }
    };
    let stances: Vec<Vec<(usize, usize)>> = legs.map(|leg| timeline.runs(&stands(leg))).collect();
    // The take's own ends are no landings or lifts.
    let events = |&(start, len): &(usize, usize)| {
        let (start, end) = (
            Some(start).filter(|&it| it > take.tracks.first_frame),
            Some(start + len).filter(|&it| it < timeline.len),
        );
        [start, start.zip(end).map(|(start, end)| start.midpoint(end)), end]
    };
    let landed = |stances: &[(usize, usize)], [first, last]: [usize; 2]| {
        stances.partition_point(|stance| stance.0 <= last)
            - stances.partition_point(|stance| stance.0 <= first)
    };
    let pairs = stances
        .iter()
        .flat_map(|own| own.windows(landings + 1))
        .flat_map(|pair| events(&pair[0]).into_iter().zip(events(&pair[landings])));
    let is_stride = |&[first, last]: &[usize; 2]| {
        let seconds = last.saturating_sub(first) as f32 * timeline.frame_time / take.character.scale().sqrt();
        frames.contains(&first)
            && last > first + 4 + slack
            && STRIDE_TIMES.contains(&seconds)
            && stances.iter().all(|own| landed(own, [first, last]) == landings)
    };
    let pairs = pairs.filter_map(|(first, last)| Some([first?, last?])).filter(is_stride);
    let ends = |last: usize| (last - slack..=last + slack).filter(|frame| frames.contains(frame));
    let mut strides: Vec<_> =
        pairs.filter_map(|[first, last]| Some([first, seam::likest(take, first, ends(last))?])).collect();
    // A lone step goes from standing to standing, and each foot lands once.
    let all_stand = |frame: usize| {
        stances.iter().all(|own| {
            own[..own.partition_point(|it| it.0 <= frame)].last().is_some_and(|it| frame < it.0 + it.1)
        })
    };
    let rests = timeline.runs(&Vec::from_iter((0..timeline.len).map(all_stand)));
    let (settling, rests) = (
        timeline.frames(GRID),
        Vec::from_iter(rests.into_iter().filter(|rest| rest.1 > timeline.frames(GRID))),
    );
    let steps = rests
        .windows(2)
        .map(|pair| [pair[0].0 + pair[0].1 - settling, pair[1].0 + (2 * settling).min(pair[1].1 - 1)]);
    strides.extend(steps.filter(|&pair| is_stride(&pair) && frames.contains(&pair[1])));
    strides
}

/// From each moment at which the body is calm, the best idle that starts there.
fn idles(take: &Take, joints: &[usize], frames: &RangeInclusive<usize>) -> Vec<Candidate> {
    let (tracks, calm) = (&take.tracks, CALM * take.character.scale());
    let grid: Vec<usize> = frames.clone().step_by(tracks.timeline().frames(GRID).max(2)).collect();
    let stays = |pair: &[usize]| {
        let most = 0.3 * calm * GRID;
        tracks.legs.iter().all(|track| {
            (pair[0]..=pair[1]).all(|frame| track[frame].toe.distance(track[pair[0]].toe) < most)
        })
    };
    let stays: Vec<bool> = grid.windows(2).map(stays).collect();
    let moment = |index: usize| {
        let is_near = stays[index.saturating_sub(1)..(index + 1).min(stays.len())].contains(&true);
        is_near.then(|| Moment::of(take, joints, grid[index]))
    };
    let moments: Vec<Option<Moment>> = (0..grid.len()).into_par_iter().map(moment).collect();
    let best_from = |start: usize| {
        let (first, mut lively) = (moments[start].as_ref()?, 0.0);
        let seconds = |end: usize| (grid[end] - grid[start]) as f32 * tracks.frame_time;
        let ends =
            (start + 1..grid.len()).take_while(|&end| stays[end - 1] && seconds(end) <= *IDLE_TIMES.end());
        let costs = ends.filter_map(|end| {
            let last = moments[end].as_ref()?;
            lively += last.liveliness() / calm;
            let (seam, lively) = (first.seam_with(last), lively / (end - start) as f32);
            let brevity = 1.0 - seconds(end) / IDLE_TIMES.end();
            let cost = lively + brevity + 10.0 * (seam.mean + GRID * seam.mean_speed) / calm;
            (IDLE_TIMES.contains(&seconds(end)) && lively < 1.0 && grid[end] - grid[start] > 4)
                .then_some((end, seam, cost))
        });
        let (end, seam, cost) = costs.min_by(|a, b| a.2.total_cmp(&b.2))?;
        Some(Candidate { cost, ..Candidate::new(take, [grid[start], grid[end]], seam) })
            .filter(|it| it.found.gait == Gait::Idle)
    };
    (0..grid.len()).into_par_iter().filter_map(best_from).collect()
}
