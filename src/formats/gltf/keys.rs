//! Keyframes, and the fixed step at which a clip samples them.

use std::sync::Arc;

use glam::Quat;
use gltf::json::animation::Interpolation;

/// The name of an accessor whose times are the frames of an exported clip, so that they need no guessing.
pub(super) const FRAMES_NAME: &str = "footlock frames";

/// One sampler. Times never fall, and there is at least one.
#[derive(Clone, Debug)]
pub(super) struct Keys {
    pub(super) times: Arc<[f32]>,
    /// `width` numbers for each key; three times that for a cubic one.
    pub(super) values: Vec<f32>,
    pub(super) width: usize,
    pub(super) interpolation: Interpolation,
    pub(super) is_rotation: bool,
    /// Whether the times are known to be a clip's frames.
    pub(super) is_on_frames: bool,
    /// Whether its value ever changes.
    pub(super) moves: bool,
}

impl Keys {
    pub(super) fn first_time(&self) -> f64 {
        self.times[0].into()
    }

    pub(super) fn last_time(&self) -> f64 {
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

    pub(super) fn has_motion(&self) -> bool {
        let has_slope = |key| self.part(key, 0).iter().chain(self.part(key, 2)).any(|&slope| slope != 0.0);
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        (1..self.times.len())
            .any(|key| self.value(key) != self.value(0) || (is_cubic && (has_slope(key) || has_slope(0))))
    }

    /// `width` numbers for each frame, or for just one if they never change.
    pub(super) fn sample(&self, frames: &Frames) -> Vec<f32> {
        let count = if self.moves { frames.count } else { 1 };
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

/// `rotation` at unit length; no rotation at all where it has no length.
pub(super) fn unit_rotation(rotation: Quat) -> Quat {
    // Left exactly as it is where it can be, so that a file reads back to the bit.
    if (rotation.length_squared() - 1.0).abs() < 1e-6 {
        return rotation;
    }
    glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
