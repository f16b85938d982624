//! The article's detector, which judges a toe's speed in the world.

use glam::Vec3;

use super::model::PartCurves;
use crate::math::{Timeline, percentile};
use crate::rig::{Character, LegTracks};
use crate::settings::ContactSettings;

/// The article works at 60 Hz, so a slower clip is first interpolated by cubics to about that rate.
pub(super) fn article_curves(
    character: &Character,
    tracks: &LegTracks,
    leg: usize,
    belt: &[Vec3],
    settings: &ContactSettings,
) -> PartCurves {
    let clip = tracks.timeline();
    let parts = ((60.0 * clip.frame_time).round() as usize).clamp(1, 8);
    let timeline = Timeline { len: clip.len * parts, frame_time: clip.frame_time / parts as f32, ..clip };
    let (track, steps) = (&tracks.legs[leg], tracks.toe_velocities(leg));
    let standing = character.feet[leg].toe_height;
    let floor = character.chosen_floor.map_or_else(
        || percentile(track.iter().map(|pose| pose.toe.y), 0.1).unwrap_or(0.0),
        |floor| floor + standing,
    );

    let (mut speed, mut height) = (Vec::new(), Vec::new());
    for frame in 0..clip.len {
        let [before, now, after] = [-1, 0, 1].map(|step| steps[clip.step(frame, step)]);
        for t in (0..parts).map(|part| part as f32 / parts as f32) {
            // The slope of a Catmull-Rom segment, written with the steps around it.
            let velocity = now
                + (before - now) * (0.5 * (3.0 * t - 1.0) * (t - 1.0))
                + (after - now) * (0.5 * t * (3.0 * t - 2.0));
            speed.push(velocity.distance(belt[frame]));
            height.push(track[frame].toe.y + now.y * t * clip.frame_time - floor);
        }
    }
    let raw: Vec<f32> = speed
        .iter()
        .zip(&height)
        .map(|(&speed, &height)| f32::from(speed < settings.speed && height < settings.height))
        .collect();
    let confidence = filter(&raw, timeline, settings);
    let [speed, height, confidence]: [Vec<f32>; 3] =
        [speed, height, confidence].map(|curve| curve.into_iter().step_by(parts).collect());
    let is_down = |frame: usize| confidence[frame] > settings.threshold && frame >= tracks.first_frame;
    let down = (0..clip.len).map(is_down).collect();
    PartCurves {
        holds: Vec::new(),
        speed,
        speed_limit: vec![settings.speed; clip.len],
        height,
        confidence,
        raw: raw.iter().step_by(parts).map(|&it| it > 0.0).collect(),
        down,
    }
}

/// The vote and the Gaussian.
fn filter(raw: &[f32], timeline: Timeline, settings: &ContactSettings) -> Vec<f32> {
    let mean_around = |values: &[f32], frame: usize, radius: usize, weight: &dyn Fn(f32) -> f32| {
        let taps = (-(radius as isize)..=radius as isize)
            .map(|step| (values[timeline.step(frame, step)], weight(step as f32)));
        let (sum, total) =
            taps.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
        sum / total
    };
    let vote = |frame: usize| {
        f32::from(mean_around(raw, frame, timeline.frames(0.4 * settings.vote), &|_| 1.0) > 0.5)
    };
    let voted: Vec<f32> = (0..timeline.len).map(vote).collect();
    let smooth = |frame: usize| {
        let sigma = (settings.smoothing / timeline.frame_time).max(1e-3);
        mean_around(&voted, frame, ((3.0 * sigma).round() as usize).min(timeline.len), &|step| {
            (-0.5 * (step / sigma).powi(2)).exp()
        })
    };
    (0..timeline.len).map(smooth).collect()
}
