//! Keyframes, and the fixed step at which a clip samples them.

use std::rc::Rc;

use glam::Quat;
use gltf::json::animation::Interpolation;

use super::nodes::unit_rotation;
use crate::base::math::median;

/// Keys further apart than this are poses to move between, not frames.
const LONGEST_FRAME: f64 = 1.0 / 19.5;
/// The step used between such poses, and for a single pose.
const USUAL_FRAME: f64 = 1.0 / 30.0;
/// Uneven keys are never sampled more finely than this.
const SHORTEST_UNEVEN_FRAME: f64 = 1.0 / 240.0;

/// One sampler. Times never fall, and there is at least one.
pub(super) struct Keys {
    pub(super) times: Rc<[f32]>,
    /// `width` numbers for each key; three times that for a cubic one.
    pub(super) values: Vec<f32>,
    pub(super) width: usize,
    pub(super) interpolation: Interpolation,
    pub(super) is_rotation: bool,
}

impl Keys {
    fn first_time(&self) -> f64 {
        self.times[0].into()
    }

    fn last_time(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    /// The in-tangent, value or out-tangent of a cubic key, as `part` is 0, 1 or 2.
    fn part(&self, key: usize, part: usize) -> &[f32] {
        &self.values[(3 * key + part) * self.width..][..self.width]
    }

    fn value(&self, key: usize) -> &[f32] {
        match self.interpolation {
            Interpolation::CubicSpline => self.part(key, 1),
            _ => &self.values[key * self.width..][..self.width],
        }
    }

    pub(super) fn moves(&self) -> bool {
        let has_slope = |key| self.part(key, 0).iter().chain(self.part(key, 2)).any(|&slope| slope != 0.0);
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        (1..self.times.len())
            .any(|key| self.value(key) != self.value(0) || (is_cubic && (has_slope(key) || has_slope(0))))
    }

    /// `width` numbers for each frame, or for just one if they never change.
    pub(super) fn sample(&self, frames: &Frames) -> Vec<f32> {
        let count = if self.moves() { frames.count } else { 1 };
        let mut samples = Vec::with_capacity(count * self.width);
        let mut key = 0;
        for frame in 0..count {
            let time = frames.start + frame as f64 * frames.step;
            // Key times are single precision, so a frame on a key may miss it by a hair.
            let hair = 2e-3 * frames.step + 2e-7 * time.abs();
            while self.times.get(key + 1).is_some_and(|&next| f64::from(next) <= time + hair) {
                key += 1;
            }
            let since = time - f64::from(self.times[key]);
            match self.times.get(key + 1) {
                Some(&next) if since > hair => {
                    self.push_between(key, since as f32, next - self.times[key], &mut samples)
                }
                _ => samples.extend(self.value(key)),
            }
        }
        samples
    }

    fn push_between(&self, key: usize, since: f32, gap: f32, samples: &mut Vec<f32>) {
        let (from, to, t) = (self.value(key), self.value(key + 1), since / gap);
        match self.interpolation {
            Interpolation::Step => samples.extend(from),
            Interpolation::Linear if self.is_rotation => {
                let [from, to] = [from, to].map(|value| unit_rotation(Quat::from_slice(value)));
                samples.extend(from.slerp(to, t).to_array());
            }
            Interpolation::Linear => {
                samples.extend(from.iter().zip(to).map(|(from, to)| from + (to - from) * t))
            }
            Interpolation::CubicSpline => {
                // The specification would swing the long way round between keys of opposite sign.
                let is_flipped = self.is_rotation && Quat::from_slice(from).dot(Quat::from_slice(to)) < 0.0;
                let sign = if is_flipped { -1.0 } else { 1.0 };
                let (leaving, arriving, u) = (self.part(key, 2), self.part(key + 1, 0), 1.0 - t);
                samples.extend((0..self.width).map(|i| {
                    u * u * ((1.0 + 2.0 * t) * from[i] + t * gap * leaving[i])
                        + sign * t * t * ((1.0 + 2.0 * u) * to[i] - u * gap * arriving[i])
                }));
            }
        }
    }
}

/// Evenly spaced moments, in seconds.
pub(super) struct Frames {
    pub(super) start: f64,
    pub(super) step: f64,
    pub(super) count: usize,
}

impl Frames {
    /// Frames that fall on the keys wherever those are regular, from the first key that moves.
    pub(super) fn covering(samplers: &[&Keys]) -> Self {
        let first = |only_moving: bool| {
            samplers
                .iter()
                .filter(|keys| !only_moving || keys.moves())
                .map(|keys| keys.first_time())
                .reduce(f64::min)
        };
        let start = first(true).or_else(|| first(false)).unwrap_or_default();
        let span = samplers.iter().map(|keys| keys.last_time()).fold(start, f64::max) - start;
        if span < SHORTEST_UNEVEN_FRAME {
            return Self { start, step: USUAL_FRAME, count: 1 };
        }
        let even = samplers.iter().filter_map(|keys| even_steps(&keys.times, start, span)).max();
        let mut steps = even
            .filter(|&steps| span / steps as f64 <= LONGEST_FRAME)
            .unwrap_or_else(|| uneven_steps(samplers, start, span)) as f64;
        if span / steps > LONGEST_FRAME {
            steps *= (span / steps / USUAL_FRAME - 0.01).ceil();
        }
        let whole_rate = (steps / span).round();
        let step = if (span * whole_rate - steps).abs() < 1e-3 + 2e-7 * steps {
            1.0 / whole_rate
        } else {
            span / steps
        };
        Self { start, step, count: (steps + 1.0) as usize }
    }
}

/// How many steps `times` take, if they cross the whole span at an even pace.
fn even_steps(times: &[f32], start: f64, span: f64) -> Option<usize> {
    let steps = times.len() - 1;
    let step = span / steps.max(1) as f64;
    let is_on_time =
        |(key, &time): (usize, &f32)| (f64::from(time) - start - key as f64 * step).abs() < 0.1 * step;
    (steps > 0 && step >= 1e-4 && times.iter().enumerate().all(is_on_time)).then_some(steps)
}

/// How many steps cross the span at the usual gap between any two keys, as after key reduction.
fn uneven_steps(samplers: &[&Keys], start: f64, span: f64) -> usize {
    let mut times: Vec<f32> = samplers
        .iter()
        .flat_map(|keys| keys.times.iter().copied())
        .filter(|&time| f64::from(time) >= start)
        .collect();
    times.sort_unstable_by(f32::total_cmp);
    times.dedup_by(|later, earlier| f64::from(*later - *earlier) < 0.5 * SHORTEST_UNEVEN_FRAME);
    let gaps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let least = gaps().fold(span as f32, f32::min);
    let usual = median(gaps()).unwrap_or(least);
    // Counting gap by gap stays exact where one rounded step would drift over a long clip.
    let on_grid =
        |step: f32| gaps().all(|gap| (gap / step - (gap / step).round()).abs() < 0.1 && gap > 0.5 * step);
    let steps = match [usual, least].into_iter().find(|&step| on_grid(step)) {
        Some(step) => gaps().map(|gap| f64::from(gap / step).round()).sum(),
        None => span / f64::from(usual).clamp(SHORTEST_UNEVEN_FRAME, LONGEST_FRAME),
    };
    (steps.round() as usize).max(1)
}
