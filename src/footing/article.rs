//! The article's detector, which judges a toe's speed in the world.

use glam::Vec3;

use super::filter::filter;
use super::{ContactCurves, Floor};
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
) -> ContactCurves {
    let clip = tracks.timeline();
    let parts = ((60.0 * clip.frame_time).round() as usize).clamp(1, 8);
    let timeline = Timeline { len: clip.len * parts, frame_time: clip.frame_time / parts as f32, ..clip };
    let (track, steps) = (&tracks.legs[leg], tracks.toe_velocities(leg));
    let standing = character.feet[leg].toe_height;
    let floor = character.chosen_floor.map(Floor::level).map_or_else(
        || percentile(track.iter().map(|pose| pose.toe.y), 0.1).unwrap_or(0.0),
        |floor| floor.height + standing,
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
    let (voted, smoothed) = filter(&raw, timeline, settings);
    let [speed, height, raw, voted, smoothed] =
        [speed, height, raw, voted, smoothed].map(|curve| curve.into_iter().step_by(parts).collect());
    ContactCurves { speed, speed_limit: vec![settings.speed; clip.len], height, raw, voted, smoothed }
}
