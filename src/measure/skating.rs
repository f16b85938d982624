//! The skating ratio of Karunratanakul and others, "Guided Motion Diffusion" (2023), so that it can stand
//! beside published figures. Its thresholds are for people, and are not scaled to the rig.

use glam::Vec3;

use super::yardstick::Yardstick;
use crate::footing::Floor;
use crate::math::horizontal;
use crate::rig::LegTracks;

/// Seconds between samples.
const STEP: f32 = 1.0 / 20.0;
/// Of the toe joint, in metres.
const LOW: f32 = 0.05;
/// In m/s.
const FAST: f32 = 0.5;
/// The mean speed takes in this many steps either side.
const MEAN_RADIUS: usize = 2;

/// For each step: its frame, and 100 if a toe skates on it, else 0.
pub(super) fn skating_steps(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<(usize, f32)> {
    let (first, last) = (tracks.first_frame, tracks.frame_count() - 1);
    let place = |sample: usize| first as f32 + sample as f32 * STEP / tracks.frame_time;
    let steps = ((last - first) as f32 * tracks.frame_time / STEP + 1e-3) as usize;
    let skates_of_leg = |track: &Vec<crate::rig::LegPose>| -> Vec<bool> {
        let toe = |sample: usize| {
            let frame = (place(sample) as usize).min(last);
            track[frame].toe.lerp(track[(frame + 1).min(last)].toe, place(sample).fract())
        };
        let toes: Vec<Vec3> = (0..=steps).map(toe).collect();
        let speeds: Vec<f32> =
            toes.windows(2).map(|pair| horizontal(pair[1] - pair[0]).length() / STEP).collect();
        // Beyond the clip's ends, the speed counts as zero.
        let mean = |step: usize| {
            let near = &speeds[step.saturating_sub(MEAN_RADIUS)..steps.min(step + MEAN_RADIUS + 1)];
            near.iter().sum::<f32>() / (2 * MEAN_RADIUS + 1) as f32
        };
        // The paper takes heights from the file's zero, not from a fitted floor.
        let is_low = |toe: &Vec3| {
            toe.y - yardstick.ground.map_or(0.0, |_| yardstick.ground_height(&Floor::level(0.0), *toe)) < LOW
        };
        (0..steps)
            .map(|step| speeds[step] > FAST && mean(step) > FAST && toes[step..step + 2].iter().all(is_low))
            .collect()
    };
    let skates: Vec<Vec<bool>> = tracks.legs.iter().map(skates_of_leg).collect();
    let share =
        |step: usize| (place(step) as usize, 100.0 * f32::from(skates.iter().any(|skates| skates[step])));
    (0..steps).filter(|_| !skates.is_empty()).map(share).collect()
}
