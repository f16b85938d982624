//! The root's height, rebuilt so that planted feet neither rise nor sink. That tells drift from stairs: on
//! stairs, a planted foot does not rise.

use glam::Vec3;

use super::path::{CLOSELY, COASTING_WEIGHT, LOOSELY, past, shake};
use super::plants::{Footprint, Plants};
use crate::footing::{LEAST_RISER, steadied, sure_mean};
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::math::{GRAVITY, mean, median, percentile, travelled};
use crate::rig::LegTracks;

/// Nothing is planted during a flight, so each second of it may hide this much drift, in metres for the reference leg.
const HIDDEN_DRIFT: f32 = 0.1;
/// A body is drawn to its level within about this many seconds.
const LEVELLING_TIME: f32 = 0.2;
/// Footprints of one level whose heights range wider than this need more than the solver can give.
const GROSS_RANGE: f32 = 0.08;
/// It is drift if the planted feet themselves rise and sink by at least this share of that.
const PLANTED_SHARE: f32 = 0.5;
/// Planted feet that typically rise or sink faster than this drift steadily, in m/s for the reference leg.
const STEADY_DRIFT: f32 = 0.03;
/// The footprints then range over at least this share of that drift.
const ADDING_UP: f32 = 0.25;
/// Over this many seconds, a foot's own roll averages out.
const DRIFT_SMOOTHING: f32 = 0.3;
/// A time in the air, from the shortest that shows gravity to the longest that a jump lasts, in seconds.
const FLIGHT: std::ops::Range<f32> = 0.12..1.0;
/// Hips whose height ranges over less than this are pinned, in metres for the reference leg.
const PINNED: f32 = 0.005;
/// The solver lifts a foot out of the floor by this much, in metres for the reference leg.
const DEEPEST_FOOT: f32 = 0.04;
/// A footprint's height may be off by this many times the usual scatter,
const SCATTER_PEAKS: f32 = 2.5;
/// but a change of this much is always a step, in metres for the reference leg.
const SURE_RISER: f32 = 0.155;
/// On a flight's acceleration, in seconds.
const BALLISTIC_WEIGHT: f32 = 0.3;

/// What to add to the root's height.
pub(super) struct Height {
    /// For each frame and one more: what takes out its drift,
    pub steady: Vec<f32>,
    /// and what takes out its shake.
    pub shakes: Vec<f32>,
    /// How far each of those is proven, from 0 to 1.
    pub proof: [f32; 2],
    /// The frames on which the body stands at a height that may be right or wrong.
    pub doubt: Option<[usize; 2]>,
}

impl Height {
    /// With `from_feet`, the root's own rise and fall count for nothing. With `one_floor`, nothing is a step.
    pub fn rebuild(plants: Plants, [from_feet, one_floor, path_shakes]: [bool; 3]) -> Self {
        let (timeline, scale, prints) = (plants.timeline(), plants.scale(), plants.footprints());
        let upward = |velocity: Vec3| Vec3::Y * velocity.y;
        let root: Vec<Vec3> = plants.tracks.pelvis_velocities().into_iter().map(upward).collect();
        let ground: Vec<_> =
            plants.footing.ground.samples.iter().map(|&(velocity, sure)| (upward(velocity), sure)).collect();
        // A runner's toes bounce too, but a tracker that shakes does so in plan as well.
        let shake = if path_shakes || from_feet || plants.footing.labels.noisy {
            shake(plants, &root, &ground)
        } else {
            0.0
        };
        let shakes = shake > 0.0;
        let mut curves = still_feet(plants, &root, &ground, shakes, from_feet);

        let planted = steadied(timeline, &ground, DRIFT_SMOOTHING);
        let usual_rate = median(planted.iter().map(|velocity| velocity.y)).unwrap_or(0.0);
        let drift = travelled(
            ground.iter().map(|&(rate, sure)| (Vec3::Y * usual_rate).lerp(rate, sure)),
            timeline.frame_time,
        );
        let height = |print: &Footprint, rises: &dyn Fn(usize) -> f32| {
            median(print.frames.iter().map(|&(frame, point, _)| point.y + rises(frame))).unwrap_or(0.0)
        };
        let own: Vec<f32> = prints.iter().map(|print| height(print, &|_| 0.0)).collect();
        let still: Vec<f32> = prints.iter().map(|print| height(print, &|frame| -drift[frame].y)).collect();
        // Footprints that still climb once their own rise is taken out are on a ramp.
        let ramp = |print: &Footprint| {
            let floor = &plants.footing.floor;
            floor.height_at(print.frames[print.frames.len() / 2].1) - floor.height_at(prints[0].frames[0].1)
        };
        let mut ramps: Vec<f32> = prints.iter().map(ramp).collect();
        let level: Vec<f32> = still.iter().zip(&ramps).map(|(still, ramp)| still - ramp).collect();
        let is_ramp = range(&level) < range(&still) && !one_floor;
        ramps.iter_mut().for_each(|ramp| *ramp *= f32::from(is_ramp));
        let mut levels =
            levels(plants, &prints, if is_ramp { &level } else { &still }, floor_of(&own, plants));
        let elsewhere = prints
            .iter()
            .zip(&levels)
            .filter(|(_, level)| **level != levels[0])
            .flat_map(|(print, _)| &print.frames);
        let elsewhere = elsewhere
            .clone()
            .map(|it| it.0)
            .min()
            .zip(elsewhere.map(|it| it.0).max())
            .map(<[usize; 2]>::from);
        if let Some(&first) = levels.first().filter(|_| one_floor) {
            levels.fill(first);
        }
        for ((print, level), ramp) in prints.iter().zip(&levels).zip(&ramps) {
            for &(frame, point, hold) in &print.frames {
                curves.ask_value(frame, 0, level + ramp - point.y, hold.sqrt() / LEVELLING_TIME);
            }
        }
        if let Some(lowest_level) =
            levels.iter().zip(&ramps).map(|(level, ramp)| level + ramp).reduce(f32::min)
        {
            keep_above(lowest_level, plants, &mut curves);
        }
        let rises: Vec<[f32; 1]> = curves.solve();
        let rises: Vec<f32> =
            (0..=timeline.len).map(|frame| rises[timeline.step(0, frame as isize)][0]).collect();

        let mut steady = timeline.smooth(&rises[..timeline.len], DRIFT_SMOOTHING);
        steady.push(steady[timeline.step(0, timeline.len as isize)]);
        let rate = |frame: usize| (steady[frame] - steady[timeline.step(frame, 1)]) / timeline.frame_time;
        let own_rise = sure_mean(&ground, |frame| rate(frame) * planted[frame].y)
            / sure_mean(&ground, |frame| rate(frame).powi(2)).max(1e-9);
        // Planted feet always seem to rise or sink a little. It is the root's fault only if that adds up to
        // one floor being met at several heights, or never lets up.
        let is_steady = usual_rate.abs() > STEADY_DRIFT * scale;
        // A runner's feet rise throughout each stance. Only a drift takes the footprints along.
        let adds_up =
            if is_steady { past(range(&own) / (ADDING_UP * range(&steady)).max(1e-6)) } else { 1.0 };
        let range = if is_steady || is_ramp {
            range(&steady)
        } else {
            range_on_first_level(&prints, &levels, plants)
        };
        // Each foot of a tracked body scatters, so there the floor itself has to speak.
        let is_tracked = plants.footing.labels.noisy || shakes;
        let rises_planted = past(own_rise / PLANTED_SHARE)
            .max(f32::from(is_tracked && elsewhere.is_none() && range < 4.0 * GROSS_RANGE * scale));
        // Clean feet meet the floor at other heights on pointe, on a mat or on a rung, and planting absorbs twice as much there.
        let gross = GROSS_RANGE * scale * if is_tracked || is_steady { 1.0 } else { 2.0 };
        let (is_gross, witness) = (past(range / gross), plants.witness());
        let whole = [plants.tracks.first_frame, timeline.len - 1];
        let is_lifted = range > 2.0 * GROSS_RANGE * scale && rises_planted > 0.0 && witness == 0.0;
        let doubt = elsewhere
            .filter(|_| is_tracked)
            .or(is_lifted.then_some(whole))
            .filter(|[first, last]| !timeline.cyclic && last - first > timeline.frames(FLIGHT.end / 2.0));
        let drift = if from_feet || (one_floor && doubt.is_some()) {
            1.0
        } else {
            is_gross * rises_planted * adds_up * witness
        };
        Self {
            shakes: rises.iter().zip(&steady).map(|(rise, steady)| rise - steady).collect(),
            steady,
            proof: [drift, drift.max(shake)],
            doubt,
        }
    }
}

/// Asks that the body not be lowered until a free foot goes through the `floor`, as a false contact would have it.
fn keep_above(floor: f32, plants: Plants, curves: &mut Curves) {
    let tried: Vec<[f32; 1]> = curves.clone().solve();
    for (frame, [rise]) in tried.into_iter().enumerate() {
        let least = floor - DEEPEST_FOOT * plants.scale() - plants.lowest(frame);
        if rise < least {
            curves.ask_value(frame, 0, least, 2.0 / LEVELLING_TIME);
        }
    }
}

pub(super) fn range(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max) - values.iter().copied().fold(f32::MAX, f32::min)
}

/// How widely the heights range at which the feet meet the level that they start on.
fn range_on_first_level(prints: &[Footprint], levels: &[f32], plants: Plants) -> f32 {
    let mut heights = vec![(Vec3::ZERO, 0.0); plants.timeline().len];
    for (print, _) in prints.iter().zip(levels).filter(|&(_, &level)| level == levels[0]) {
        for &(frame, point, hold) in print.frames.iter().filter(|&&(.., hold)| hold > 0.1) {
            let is_lower = heights[frame].1 == 0.0 || point.y < heights[frame].0.y;
            heights[frame] = if is_lower { (point, hold) } else { heights[frame] };
        }
    }
    let steady = steadied(plants.timeline(), &heights, LOOSELY);
    range(
        &steady
            .iter()
            .zip(&heights)
            .filter(|(_, known)| known.1 > 0.0)
            .map(|(point, _)| point.y)
            .collect::<Vec<f32>>(),
    )
}

/// What to add to the height of a body whose hips neither rise nor fall, as a first guess: it stands on its
/// lowest part, except where that would bring it down faster than it could fall.
pub(super) fn unpinned(plants: Plants) -> Option<Vec<f32>> {
    let (tracks, dt) = (plants.tracks, plants.tracks.frame_time);
    let pelvis: Vec<f32> = tracks.pelvis.iter().map(|pelvis| pelvis.y).collect();
    if range(&pelvis[tracks.first_frame..]) > PINNED * plants.scale() || tracks.cycle.is_some() {
        return None;
    }
    let standing: Vec<f32> = (0..pelvis.len()).map(|frame| plants.lowest(0) - plants.lowest(frame)).collect();
    let mut rises = plants.timeline().smooth(&standing, 0.5 * CLOSELY);
    let (push, mut in_flight) = (plants.timeline().frames(FLIGHT.start).max(1), false);
    for frame in push + 1..rises.len() {
        let step = rises[frame - 1] - rises[frame - 2];
        // A flick of the foot launches nobody: it takes a sustained push.
        let step = if in_flight {
            step
        } else {
            step.min((rises[frame - 1] - rises[frame - 1 - push]) / push as f32)
        };
        let flown = rises[frame - 1] + step - GRAVITY * dt * dt;
        in_flight = flown > rises[frame];
        rises[frame] = rises[frame].max(flown);
    }
    Some(rises)
}

/// Asks that planted parts keep their height, and that the body fall freely in between.
fn still_feet(
    plants: Plants,
    root: &[Vec3],
    ground: &[(Vec3, f32)],
    shakes: bool,
    from_feet: bool,
) -> Curves {
    let timeline = plants.timeline();
    let acceleration =
        |frame: usize| (root[frame].y - root[timeline.step(frame, -1)].y) / timeline.frame_time;
    let mut is_ballistic = vec![false; timeline.len];
    for flight in timeline.runs(&ground.iter().map(|&(_, sure)| sure == 0.0).collect::<Vec<bool>>()) {
        let frames = timeline.frames_of(flight).skip(1);
        let has_both_ends = timeline.cyclic || (flight.0 > 0 && flight.0 + flight.1 < timeline.len);
        // A root that already falls has the pelvis's own swing about the centre of mass, which is kept.
        let falls = mean(frames.clone().map(acceleration)).is_some_and(|fall| fall < -0.7 * GRAVITY);
        // A body that barely leaves the floor has missed a contact, and is in no jump as high as that time would make it.
        let apex = GRAVITY * (flight.1 as f32 * timeline.frame_time).powi(2) / 8.0;
        let clears = frames.clone().any(|frame| {
            plants.lowest(frame) - plants.lowest(flight.0) + DEEPEST_FOOT * plants.scale() > 0.25 * apex
        });
        if has_both_ends
            && clears
            && FLIGHT.contains(&(flight.1 as f32 * timeline.frame_time))
            && from_feet
            && (shakes || !falls)
        {
            frames.for_each(|frame| is_ballistic[frame] = true);
        }
    }
    let mut curves = Curves::new(
        timeline.len,
        timeline.cyclic,
        timeline.frame_time,
        &[Smoothness([1e-4, COASTING_WEIGHT, 0.0])],
    );
    for (frame, &(ground, sure)) in ground.iter().enumerate() {
        curves.ask_rate(frame, 0, -ground.y, sure);
        let (change, weight) = match is_ballistic[frame] {
            true => (-GRAVITY - acceleration(frame), BALLISTIC_WEIGHT),
            false => (
                -acceleration(frame) * f32::from(shakes),
                if shakes || from_feet { CLOSELY } else { LOOSELY },
            ),
        };
        curves.ask_acceleration(frame, 0, change, weight);
    }
    curves
}

/// The height of the first footprint, unless the floor that most of them show is near it.
fn floor_of(heights: &[f32], plants: Plants) -> f32 {
    let floor = &plants.footing.floor;
    let is_near = |first: &f32| {
        floor.slope == glam::Vec2::ZERO && (first - floor.height).abs() < 2.0 * LEAST_RISER * plants.scale()
    };
    heights.first().copied().filter(|first| !is_near(first)).unwrap_or(floor.height)
}

/// The level of each footprint, from its `heights` once drift is out. The first is on the `floor`.
fn levels(plants: Plants, prints: &[Footprint], heights: &[f32], floor: f32) -> Vec<f32> {
    let (mut levels, mut known, mut left) = (Vec::<f32>::new(), vec![floor], 0);
    // The more that footprints of one level disagree, the more it takes to show another.
    let changes = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs() / plants.scale());
    let scatter = percentile(changes.filter(|&change| change < LEAST_RISER), 0.75).unwrap_or(0.0);
    let least_change = (LEAST_RISER + SCATTER_PEAKS * scatter).min(SURE_RISER);
    for (index, print) in prints.iter().enumerate() {
        let flight = print.frames[0].0.saturating_sub(left) as f32 * plants.timeline().frame_time;
        let near = (least_change + HIDDEN_DRIFT * flight.min(FLIGHT.end)) * plants.scale();
        let own = levels.last().map_or(floor, |last| last + heights[index] - heights[index - 1]);
        let nearest = known.iter().copied().min_by(|a, b| (a - own).abs().total_cmp(&(b - own).abs()));
        let level = nearest.filter(|level| (level - own).abs() < near).unwrap_or(own);
        known.extend((!known.contains(&level)).then_some(level));
        levels.push(level);
        left = left.max(print.frames[0].0 + print.frames.len());
    }
    levels
}

/// Whether the hips hang in one place while the feet come and go under them, as many trackers write them.
pub(super) fn is_pinned(tracks: &LegTracks, scale: f32) -> bool {
    let frames = tracks.first_frame..tracks.frame_count();
    let stays = |frame: usize| {
        tracks.pelvis[frame].distance(tracks.pelvis[tracks.first_frame]) < 0.2 * PINNED * scale
    };
    let lowest = |frame: usize| {
        tracks.legs.iter().map(|leg| leg[frame].ankle.y.min(leg[frame].toe.y)).fold(f32::MAX, f32::min)
    };
    frames.clone().all(stays) && range(&frames.map(lowest).collect::<Vec<_>>()) > 6.0 * PINNED * scale
}
