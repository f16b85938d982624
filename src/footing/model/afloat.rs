//! Loops in which nothing stands: swimming, hovering, falling.

use super::cues::Cues;
use crate::anim::Part;
use crate::math::mean;
use glam::Vec3;

/// A body that stands keeps its lowest point within this band of heights, in metres,
const LEVEL_BAND: f32 = 0.01;
/// or has a sole this near to flat on the ground,
const FLAT_HEIGHT: f32 = 0.025;
/// for at least these shares of the time.
const LEAST_LEVEL: f32 = 0.4;
const LEAST_FLAT: f32 = 0.25;
/// Or else it runs or hops, and at times bears less than this share of its weight.
const UNLOADED: f32 = 0.5;

/// Or it goes faster than this, in m/s,
const LEAST_PACE: f32 = 0.1;
/// past a part that has less than this share of that speed.
const HELD: f32 = 0.4;

/// Only a loop can show this, since any other clip's height may drift.
pub(super) fn is_afloat(cues: &Cues) -> bool {
    let frames = 0..cues.timeline.len;
    if !cues.timeline.cyclic || cues.swing_factor > 1.0 || cues.load.iter().any(|&load| load < UNLOADED) {
        return false;
    }
    // What travels past something that it keeps still is on the ground, however it holds itself.
    let pace = cues.pelvis_velocity.iter().sum::<Vec3>().length() / frames.len() as f32;
    let has_hold = |&frame: &usize| cues.parts.iter().any(|part| part.velocity[frame].length() < HELD * pace);
    if pace > LEAST_PACE
        && frames.clone().filter(has_hold).count() as f32 > (1.0 - LEAST_FLAT) * frames.len() as f32
    {
        return false;
    }
    let mut heights = cues.lowest.clone();
    heights.sort_by(f32::total_cmp);
    let in_band = |first: usize| heights[first..].partition_point(|&it| it < heights[first] + LEVEL_BAND);
    let level = frames.clone().map(in_band).max().unwrap_or(0) as f32 / heights.len() as f32;
    let is_flat = |frame: usize| {
        let mut soles = cues.parts.windows(2).filter(|pair| pair[0].part == Part::Heel);
        soles.any(|sole| sole.iter().all(|part| part.points[frame].y < cues.lowest[frame] + FLAT_HEIGHT))
    };
    level < LEAST_LEVEL && mean(frames.map(|frame| f32::from(is_flat(frame)))).unwrap_or(0.0) < LEAST_FLAT
}
