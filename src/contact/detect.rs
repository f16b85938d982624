//! Labels contacts: a speed and a height test, a majority vote, a Gaussian and a threshold.

use std::ops::Range;

use glam::Vec3;

use super::article::article_curves;
use super::filter::filter;
use super::ground_velocity::{Votes, in_place_velocities, is_travel};
use super::{Contact, Contacts};
use crate::base::math::{horizontal, median};
use crate::base::params::parameters;
use crate::body::motion::{LegTracks, Timeline};
use crate::body::rig::Character;

parameters! {
    /// How contacts are detected.
    ContactSettings in "contact" {
        /// Judges a toe's speed against the ground that the feet share, so that contacts are found
        /// in clips that already slide, and loosens the tests for runs and noisy feet. Off is the
        /// article's detector.
        adaptive: bool = true, "Follow the ground", Switch, 0.0..=1.0;
        /// A toe slower than this may be planted.
        speed: f32 = 0.25, "Speed threshold", MetresPerSecond, 0.02..=1.5;
        /// A toe lower than this may be planted. When following the ground, a higher one counts
        /// too once it has rested for a quarter of a second, as on a step or a rung.
        height: f32 = 0.1, "Height threshold", Metres, 0.0..=0.5;
        /// The width of the majority vote that removes flicker.
        vote: f32 = 0.083, "Vote window", Seconds, 0.0..=0.5;
        /// The sigma of the Gaussian that softens the voted curve.
        smoothing: f32 = 0.025, "Smoothing", Seconds, 0.0..=0.2;
        /// The smoothed curve is a contact above this. Higher gives shorter contacts.
        threshold: f32 = 0.75, "Contact threshold", Factor, 0.05..=0.95;
    }
}

/// Every stage of detection for one foot, with a value for each frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContactCurves {
    /// The toe's speed against the apparent ground, in m/s.
    pub speed: Vec<f32>,
    /// The speed threshold in force, in m/s.
    pub speed_limit: Vec<f32>,
    /// The toe's height above where it stands, in metres.
    pub height: Vec<f32>,
    /// 1 where both tests pass, else 0.
    pub raw: Vec<f32>,
    /// `raw` after the majority vote.
    pub voted: Vec<f32>,
    /// `voted` after the Gaussian.
    pub smoothed: Vec<f32>,
}

/// What [`detect`] found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// One for each leg.
    pub curves: Vec<ContactCurves>,
    /// For each leg and frame, whether the foot is in contact.
    pub planted: Vec<Vec<bool>>,
    /// Whether the feet walk while the body stays.
    pub in_place: bool,
    /// Whether supporting toes jitter, or wander each its own way.
    pub noisy: bool,
}

impl Detection {
    /// The contacts as spans. Those in which the toe of `tracks` goes too far for it to be an accident
    /// are marked as intended: a glide that no pose could hold, or a lunge or kick on the spot.
    pub fn contacts(&self, tracks: &LegTracks, leg_length: f32) -> Contacts {
        let mut contacts = Contacts::from_flags(&self.planted);
        let is_on_the_spot =
            tracks.pelvis.iter().all(|pelvis| pelvis.distance(tracks.pelvis[0]) < 0.75 * leg_length);
        let furthest = leg_length * if is_on_the_spot { 0.4 } else { 1.5 };
        let timeline = tracks.timeline();
        for (leg, contacts) in contacts.legs.iter_mut().enumerate().filter(|_| !self.in_place) {
            let toe = |frame: usize| tracks.continued(frame as isize, |frame| tracks.legs[leg][frame].toe);
            for (start, len) in timeline.runs(&self.planted[leg]) {
                if (start..start + len).any(|frame| toe(frame).distance(toe(start)) > furthest) {
                    let is_part =
                        |contact: &&mut Contact| (contact.start + timeline.len - start) % timeline.len < len;
                    contacts.iter_mut().filter(is_part).for_each(|contact| contact.intended = true);
                }
            }
        }
        contacts
    }
}

/// A foot above the height threshold must rest this long, in seconds, to count as on a step.
const RAISED_REST: f32 = 0.25;
/// A toe that is all but still for this long, in seconds, was keyed cleanly.
const CLEAN_REST: f32 = 0.2;
/// A toe that moves a little for no longer than this, in seconds, has stayed planted.
const CREEP_TIME: f32 = 0.15;
/// Above this speed, in m/s for the reference leg, contacts get brief and are never quite still.
const RUNNING_SPEED: f32 = 1.6;

/// Finds the contacts of `tracks`.
pub fn detect(character: &Character, tracks: &LegTracks, settings: &ContactSettings) -> Detection {
    let (timeline, scale) = (tracks.timeline(), character.scale());
    let heights = heights_above_nearby(character, tracks);
    let mut velocities: Vec<Vec<Vec3>> = (0..heights.len()).map(|leg| tracks.toe_velocities(leg)).collect();
    let tremble = tremble(&velocities, &heights, timeline, scale);
    // Just enough smoothing to bring the jitter's speed down to about 0.04 m/s.
    let steadying = (0.375 * timeline.frame_time.sqrt() * tremble / (0.04 * scale)).powf(2.0 / 3.0).min(0.06);
    for velocities in &mut velocities {
        *velocities = timeline.smooth(velocities, steadying);
    }

    let votes = Votes::from_shape(tracks, velocities, &heights, scale);
    let treadmill = votes.treadmill(tracks, scale);
    let in_place = treadmill.is_some();
    let ground = treadmill.unwrap_or_else(|| votes.ground(tracks, scale));
    let scatter = votes.scatter(&ground);

    let mut curves: Vec<ContactCurves> = if settings.adaptive {
        let leeway = leeway(tracks, &ground, scatter, in_place, scale);
        let strict = vec![Leeway { pace: 1.0, speed: 1.0 }; timeline.len];
        let label = |(leg, heights): (usize, Vec<f32>)| {
            let (velocities, track) = (&votes.velocities[leg], &tracks.legs[leg]);
            // Feet that never turn their soles down, as in swimming, get no benefit of the doubt.
            let leeway = if track.iter().any(|pose| pose.sole_up.y > 0.85) { &leeway } else { &strict };
            let curves = |speed| {
                adaptive_curves(
                    velocities,
                    heights.clone(),
                    &ground,
                    leeway,
                    timeline,
                    &ContactSettings { speed, ..*settings },
                )
            };
            let usual = curves(settings.speed);
            // Every foot of a gait lands, however roughly it was keyed.
            let is_missed = in_place && usual.smoothed.iter().all(|&value| value <= settings.threshold);
            if is_missed { curves(2.5 * settings.speed) } else { usual }
        };
        heights.into_iter().enumerate().map(label).collect()
    } else {
        // The article is given clips that travel, so a treadmill is still taken out.
        let belt = if in_place { ground } else { vec![Vec3::ZERO; timeline.len] };
        (0..heights.len()).map(|leg| article_curves(character, tracks, leg, &belt, settings)).collect()
    };
    for curves in &mut curves {
        for curve in [
            &mut curves.speed,
            &mut curves.speed_limit,
            &mut curves.height,
            &mut curves.raw,
            &mut curves.voted,
            &mut curves.smoothed,
        ] {
            curve.resize(tracks.frame_count(), curve[0]);
        }
    }
    let flags = |curves: &ContactCurves| {
        curves
            .smoothed
            .iter()
            .enumerate()
            .map(|(frame, &value)| value > settings.threshold && frame >= tracks.first_frame)
            .collect()
    };
    let planted: Vec<Vec<bool>> = curves.iter().map(flags).collect();
    Detection {
        in_place: in_place && is_travel(&in_place_velocities(tracks, &planted, scale), scale),
        planted,
        curves,
        noisy: tremble > 0.002 * scale || scatter > 0.2 * scale * votes.vigour,
    }
}

/// Each sole's height above the lowest one within about a stride, which follows any floor.
fn heights_above_nearby(character: &Character, tracks: &LegTracks) -> Vec<Vec<f32>> {
    let timeline = tracks.timeline();
    let sole = |leg: usize, frame: usize| tracks.legs[leg][frame].toe.y - character.feet[leg].toe_height;
    let legs = 0..tracks.legs.len();
    let lowest: Vec<f32> = (0..timeline.len)
        .map(|frame| legs.clone().map(|leg| sole(leg, frame)).fold(f32::MAX, f32::min))
        .collect();
    let floor = timeline.least_nearby(&lowest, 0.6);
    legs.map(|leg| floor.iter().enumerate().map(|(frame, floor)| sole(leg, frame) - floor).collect())
        .collect()
}

/// Jitter reverses a toe's acceleration from one frame to the next, which real motion does not.
fn tremble(velocities: &[Vec<Vec3>], heights: &[Vec<f32>], timeline: Timeline, scale: f32) -> f32 {
    let reversals = velocities.iter().zip(heights).flat_map(|(velocities, heights)| {
        let low = velocities.windows(3).zip(heights).filter(|&(_, &height)| height < 0.06 * scale);
        low.map(|(run, _)| -(run[1] - run[0]).dot(run[2] - run[1]))
    });
    // For white noise of RMS length s, the reversal averages 4 s² over the squared frame time.
    0.5 * median(reversals).unwrap_or(0.0).max(0.0).sqrt() * timeline.frame_time
}

/// How far the tests are loosened on one frame.
#[derive(Clone)]
struct Leeway {
    /// How much faster than a brisk walk the body covers the ground: 1 for a walk, 3 for a fast
    /// run. The filters narrow by this.
    pace: f32,
    /// The factor on the speed threshold.
    speed: f32,
}

fn leeway(tracks: &LegTracks, ground: &[Vec3], scatter: f32, in_place: bool, scale: f32) -> Vec<Leeway> {
    let usual_limit = ContactSettings::default().speed * scale;
    let over_ground: Vec<Vec3> = tracks
        .pelvis_velocities()
        .iter()
        .zip(ground)
        .map(|(&pelvis, &ground)| horizontal(pelvis - ground))
        .collect();
    let leeway = |velocity: &Vec3| {
        let pace = (velocity.length() / (RUNNING_SPEED * scale)).max(1.0);
        // An in-place cycle was keyed with no ground to show its feet's speed wavering.
        let keyed = if in_place { 0.4 * velocity.length() } else { 0.0 };
        Leeway {
            pace,
            speed: ((3.6 * scatter).max(keyed) / usual_limit)
                .min((0.6 * velocity.length() / usual_limit).max(5.0))
                .max(pace),
        }
    };
    tracks.timeline().smooth(&over_ground, 0.1).iter().map(leeway).collect()
}

fn adaptive_curves(
    velocities: &[Vec3],
    height: Vec<f32>,
    ground: &[Vec3],
    leeway: &[Leeway],
    timeline: Timeline,
    settings: &ContactSettings,
) -> ContactCurves {
    let step_speed = |frame: usize| velocities[frame].distance(ground[frame]);
    // Both ends of a slow step are planted.
    let speed: Vec<f32> =
        (0..timeline.len).map(|frame| step_speed(frame).min(step_speed(timeline.step(frame, -1)))).collect();
    let speed_limit: Vec<f32> = leeway.iter().map(|leeway| settings.speed * leeway.speed).collect();
    let fast: Vec<bool> = speed.iter().zip(&speed_limit).map(|(speed, limit)| speed >= limit).collect();
    let mut slow: Vec<bool> = fast.iter().map(|fast| !fast).collect();
    // A brief creep does not end a stance.
    for (start, len) in
        timeline.runs(&fast).into_iter().filter(|&(_, len)| len <= timeline.frames(CREEP_TIME))
    {
        let frames = (start..start + len).map(|frame| frame % timeline.len);
        let is_inside = timeline.cyclic || (start > 0 && start + len < timeline.len);
        if is_inside
            && frames.clone().map(|frame| speed[frame] * timeline.frame_time).sum::<f32>()
                < 1.6 * settings.speed * CREEP_TIME
        {
            frames.for_each(|frame| slow[frame] = true);
        }
    }

    let mut raw = vec![0.0; timeline.len];
    for (start, len) in timeline.runs(&slow) {
        let frames = (start..start + len).map(|frame| frame % timeline.len);
        // Under loosened limits, a foot that only just slows down is hesitating in its swing.
        if frames.clone().all(|frame| speed[frame] > (0.65 * speed_limit[frame]).max(settings.speed)) {
            continue;
        }
        let run = start..start + len;
        let run =
            if timeline.cyclic { without_loose_ends(run, &speed, &height, timeline, settings) } else { run };
        let frames = run.map(|frame| frame % timeline.len);
        let rests = frames
            .clone()
            .filter(|&frame| speed[frame] < 0.9 * settings.speed && height[frame] >= settings.height)
            .count()
            > timeline.frames(RAISED_REST);
        for frame in frames {
            raw[frame] = f32::from(rests || height[frame] < settings.height);
        }
    }
    let (voted, smoothed) = filter(&raw, timeline, settings, |frame| leeway[frame].pace);
    ContactCurves { speed, speed_limit, height, raw, voted, smoothed }
}

/// For a cycle whose toe can stand truly still, a loosened limit must not take in its landing and lift-off.
fn without_loose_ends(
    run: Range<usize>,
    speed: &[f32],
    height: &[f32],
    timeline: Timeline,
    settings: &ContactSettings,
) -> Range<usize> {
    let still: Vec<usize> =
        run.clone().filter(|frame| speed[frame % timeline.len] < 0.1 * settings.speed).collect();
    let stays_down = |rest: usize| {
        let lifted = height[rest % timeline.len] + 0.05 * settings.height;
        move |frame: &usize| {
            speed[frame % timeline.len] < settings.speed || height[frame % timeline.len] < lifted
        }
    };
    match still[..] {
        [first, .., last] if still.len() > timeline.frames(CLEAN_REST) => {
            let before = (run.start..first).rev().take_while(stays_down(first)).count();
            first - before..last + (last..run.end).take_while(stays_down(last)).count()
        }
        _ => run,
    }
}
