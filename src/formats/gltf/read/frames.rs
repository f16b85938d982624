//! The fixed step at which a clip samples its keys.

use gltf::json::animation::Interpolation;

use crate::formats::gltf::keys::{Frames, Keys};
use crate::math::median;

/// Keys further apart than this are poses to move between, not frames.
const LONGEST_FRAME: f64 = 1.0 / 19.5;
/// Nothing lies between stepped keys, so they are frames up to this far apart: 24 a second, held for six.
const LONGEST_STEPPED_FRAME: f64 = 0.26;
/// The step used between such poses, and for a single pose.
const USUAL_FRAME: f64 = 1.0 / 30.0;
/// Uneven keys are never sampled more finely than this.
const SHORTEST_UNEVEN_FRAME: f64 = 1.0 / 240.0;

/// Frames that fall on the keys wherever those are regular, from the first key that moves.
pub(super) fn covering(samplers: &[&Keys]) -> Frames {
    let moving: Vec<&Keys> = samplers.iter().copied().filter(|keys| keys.moves).collect();
    let first = |samplers: &[&Keys]| samplers.iter().map(|keys| keys.first_time()).reduce(f64::min);
    let start = first(&moving).or_else(|| first(samplers)).unwrap_or_default();
    let length = samplers.iter().map(|keys| keys.last_time()).fold(start, f64::max) - start;
    if length < SHORTEST_UNEVEN_FRAME {
        return Frames { start, step: USUAL_FRAME, count: 1 };
    }
    let span = Span { start, length };
    let stated = samplers.iter().filter(|keys| keys.is_on_frames).find_map(|keys| span.even_steps(keys));
    let steps = stated.map_or_else(|| span.guessed_steps(samplers, &moving), |steps| steps as f64);
    let whole_rate = (steps / length).round();
    let is_whole = (length * whole_rate - steps).abs() < 1e-3 + 2e-7 * steps;
    Frames {
        start,
        step: if is_whole { 1.0 / whole_rate } else { length / steps },
        count: (steps + 1.0) as usize,
    }
}

/// In seconds.
struct Span {
    start: f64,
    length: f64,
}

impl Span {
    fn guessed_steps(&self, samplers: &[&Keys], moving: &[&Keys]) -> f64 {
        let is_stepped =
            !moving.is_empty() && moving.iter().all(|keys| keys.interpolation == Interpolation::Step);
        let longest = if is_stepped { LONGEST_STEPPED_FRAME } else { LONGEST_FRAME };
        let are_frames = |steps: &usize| self.length / *steps as f64 <= longest;
        let finest = |samplers: &[&Keys]| samplers.iter().filter_map(|keys| self.even_steps(keys)).max();
        // Two keys are always even, and so say nothing.
        let (even, uneven): (Vec<&Keys>, Vec<&Keys>) = moving
            .iter()
            .filter(|keys| keys.times.len() > 2)
            .partition(|keys| self.even_steps(keys).is_some());
        let steps = match finest(samplers).filter(are_frames) {
            None => self.uneven_steps(samplers).0,
            Some(steps) if even.len() >= uneven.len() => steps,
            // A few even channels set the rate only if that loses none of the others' keys.
            Some(steps) => match (self.uneven_steps(&uneven), finest(&even)) {
                ((grid, true), Some(even)) if even % grid == 0 && are_frames(&even) => even,
                ((grid, true), _) if are_frames(&grid) => grid,
                ((usual, _), _) => steps.max(usual),
            },
        };
        let parts =
            if are_frames(&steps) { 1.0 } else { (self.length / steps as f64 / USUAL_FRAME - 0.01).ceil() };
        steps as f64 * parts
    }

    /// How many steps the keys take, if they cross the whole span at an even pace.
    fn even_steps(&self, keys: &Keys) -> Option<usize> {
        let steps = keys.times.len() - 1;
        let step = self.length / steps.max(1) as f64;
        let is_on_time = |(key, &time): (usize, &f32)| {
            (f64::from(time) - self.start - key as f64 * step).abs() < 0.1 * step
        };
        (steps > 0 && step >= 1e-4 && keys.times.iter().enumerate().all(is_on_time)).then_some(steps)
    }

    /// How many steps cross the span at the usual gap between any two keys, as after key reduction,
    /// and whether every key is then on a frame.
    fn uneven_steps(&self, samplers: &[&Keys]) -> (usize, bool) {
        let keys = samplers
            .iter()
            .flat_map(|keys| keys.times.iter().copied())
            .filter(|&time| f64::from(time) >= self.start);
        let mut times: Vec<f32> =
            keys.chain([self.start as f32, (self.start + self.length) as f32]).collect();
        times.sort_unstable_by(f32::total_cmp);
        times.dedup_by(|later, earlier| f64::from(*later - *earlier) < 0.5 * SHORTEST_UNEVEN_FRAME);
        let gaps = || times.windows(2).map(|pair| pair[1] - pair[0]);
        let least = gaps().fold(self.length as f32, f32::min);
        let usual = median(gaps()).unwrap_or(least);
        // Counting gap by gap stays exact where one rounded step would drift over a long clip.
        let on_grid =
            |step: f32| gaps().all(|gap| (gap / step - (gap / step).round()).abs() < 0.1 && gap > 0.5 * step);
        let grid = [usual, least].into_iter().find(|&step| on_grid(step));
        let steps = match grid {
            Some(step) => gaps().map(|gap| f64::from(gap / step).round()).sum(),
            None => self.length / f64::from(usual).clamp(SHORTEST_UNEVEN_FRAME, LONGEST_FRAME),
        };
        ((steps.round() as usize).max(1), grid.is_some())
    }
}
