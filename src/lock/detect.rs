//! Finds which heels and toes are down from the poses so far, for a game that has no contact curves.

use glam::Vec3;

use super::SoleInput;
use crate::math::{ease, horizontal};
use crate::rig::{Poser, Sole};

/// A part comes down under the first of these heights, and lifts over the second. In metres for the reference leg.
const HEIGHTS: [f32; 2] = [0.025, 0.04];
/// Likewise for its speed over the ground, in m/s,
const SPEEDS: [f32; 2] = [0.25, 0.45];
/// to which these shares of the body's speed are added, since the feet that need a lock are those that slide.
const SPEED_SHARES: [f32; 2] = [0.45, 0.7];
/// Likewise for how fast it rises.
const RISING_SPEEDS: [f32; 2] = [0.05, 0.25];
/// The soles may stand this far from the model's plane.
const MOST_FLOOR_ERROR: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
struct Watched {
    last: Option<Vec3>,
    velocity: Vec3,
    is_down: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Detector {
    /// The heel and the toe of each leg.
    parts: Vec<[Watched; 2]>,
    /// How far above the plane the soles have been seen to stand.
    floor: Option<f32>,
}

impl Detector {
    pub fn new(legs: usize) -> Self {
        Self { parts: vec![Default::default(); legs], floor: None }
    }

    pub fn reset(&mut self) {
        self.parts.fill(Default::default());
        self.floor = None;
    }

    pub fn translate(&mut self, by: Vec3) {
        self.parts
            .iter_mut()
            .flatten()
            .flat_map(|part| &mut part.last)
            .for_each(|last| *last += horizontal(by));
    }

    /// Fills `inputs` from the pose that `poser` last read, which stands on the plane at `plane` height.
    pub fn update(
        &mut self,
        (poser, soles): (&Poser, &[Sole]),
        (plane, body_speed): (f32, f32),
        scale: f32,
        dt: f32,
        inputs: &mut [SoleInput],
    ) {
        let mut lowest = (f32::MAX, 0.0);
        for (index, (parts, sole)) in self.parts.iter_mut().zip(soles).enumerate() {
            let leg = poser.leg(index);
            for (part, place) in parts.iter_mut().zip([sole.heel(&leg), sole.ball(&leg)]) {
                let place = place - Vec3::Y * plane;
                if let Some(last) = part.last.replace(place).filter(|_| dt > 0.0) {
                    part.velocity = part.velocity.lerp((place - last) / dt, ease(dt, 0.012));
                }
                lowest = if place.y < lowest.0 { (place.y, part.velocity.y) } else { lowest };
            }
        }
        let seen = lowest.0.clamp(-MOST_FLOOR_ERROR * scale, MOST_FLOOR_ERROR * scale);
        let floor = self.floor.get_or_insert(seen.min(HEIGHTS[0] * scale));
        // A foot in flight says nothing of the floor.
        if seen < *floor || lowest.1.abs() < 0.5 * RISING_SPEEDS[1] * scale {
            *floor += (seen - *floor) * ease(dt, 0.15);
        }
        for (parts, input) in self.parts.iter_mut().zip(inputs) {
            for part in parts.iter_mut() {
                let (side, height) =
                    (usize::from(part.is_down), part.last.map_or(0.0, |last| last.y) - *floor);
                part.is_down = height < HEIGHTS[side] * scale
                    && horizontal(part.velocity).length()
                        < SPEEDS[side] * scale + SPEED_SHARES[side] * body_speed
                    && part.velocity.y < RISING_SPEEDS[side] * scale;
            }
            *input = SoleInput::default();
            (input.heel.in_contact, input.toe.in_contact) = (parts[0].is_down, parts[1].is_down);
        }
    }
}
