//! Finds which heels and toes are down from the poses so far, for a game that has no contact curves.
//!
//! A capsule drags the feet at any speed, so theirs over the ground proves nothing. Of the parts that are low, the
//! likeliest bears the body, and any other is down if it moves with that one.

use glam::{Affine3A, Vec3};

use super::SoleInput;
use crate::math::{ease, horizontal, smoothstep};
use crate::rig::{Poser, Sole};

/// A part comes down under the first of these heights, and lifts over the second. In metres for the reference leg.
const HEIGHTS: [f32; 2] = [0.025, 0.04];
/// Likewise for its speed against the part that bears the body, in m/s,
const SPEEDS: [f32; 2] = [0.25, 0.35];
/// to which these shares of the pace are added.
const SPEED_SHARES: [f32; 2] = [0.35, 0.4];
/// Likewise for how fast it rises.
const RISING_SPEEDS: [f32; 2] = [0.05, 0.25];
/// A foot that moves with all of it under this height is dragged.
const DRAGGING: f32 = 0.02;
/// The soles may stand this far from the model's plane.
const MOST_FLOOR_ERROR: f32 = 0.08;
/// In choosing what bears the body, a metre a second over the ground counts as this height, and so does being up.
const HEIGHT_PER_SPEED: f32 = 0.02;
/// A foot that passes the pelvis the way that the body goes, at this many m/s, is in its swing.
const SWINGING: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
struct Watched {
    /// Over the plane, and then from the pelvis in the model's own space.
    last: Option<[Vec3; 2]>,
    velocity: Vec3,
    /// What the pose alone gives it, against the pelvis.
    posed_velocity: Vec3,
    is_down: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Detector {
    /// The heel and the toe of each leg.
    parts: Vec<[Watched; 2]>,
    /// How far above the plane the soles have been seen to stand.
    floor: Option<f32>,
}

/// The body on one frame.
pub(super) struct Carried {
    pub world_from_model: Affine3A,
    /// The height of the floor that it stands on.
    pub plane: f32,
    pub velocity: Vec3,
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
            .for_each(|[last, _]| *last += horizontal(by));
    }

    /// Fills `inputs` from the pose that `poser` last read.
    pub fn update(
        &mut self,
        (poser, soles): (&Poser, &[Sole]),
        body: &Carried,
        scale: f32,
        dt: f32,
        inputs: &mut [SoleInput],
    ) {
        let floor = self.watch((poser, soles), body, scale, dt);
        let height = |part: &Watched| part.last.map_or(0.0, |[last, _]| last.y) - floor;
        let is_low = |part: &Watched| {
            let side = usize::from(part.is_down);
            // A blend may sink a foot, which then rises without leaving the floor.
            let is_sunk = part.is_down && height(part) < 0.0;
            is_sunk || (height(part) < HEIGHTS[side] * scale && part.velocity.y < RISING_SPEEDS[side] * scale)
        };
        let pace = body.velocity.length();
        let way = body.velocity.normalize_or_zero() * smoothstep(0.0, SWINGING * scale, pace);
        let doubt = |part: &&Watched| {
            height(part)
                + HEIGHT_PER_SPEED * (horizontal(part.velocity).length() - scale * f32::from(part.is_down))
        };
        let may_bear = |part: &&Watched| {
            is_low(part) && (part.is_down || part.posed_velocity.dot(way) < SWINGING * scale)
        };
        let bearer = self
            .parts
            .iter()
            .flatten()
            .filter(may_bear)
            .min_by(|a, b| doubt(a).total_cmp(&doubt(b)))
            .copied();
        for (parts, input) in self.parts.iter_mut().zip(inputs) {
            let is_flat = parts.iter().all(|part| height(part) < DRAGGING * scale);
            for part in parts.iter_mut() {
                let side = usize::from(part.is_down);
                let keeps_up = |bearer: Watched| {
                    let pace = horizontal(bearer.posed_velocity).length();
                    horizontal(part.posed_velocity - bearer.posed_velocity).length()
                        < SPEEDS[side] * scale + SPEED_SHARES[side] * pace
                };
                // A flat foot that sets off without lifting is kept, so that the lock makes a step of its slide.
                let is_dragged = part.is_down && is_flat;
                part.is_down = is_low(part) && (is_dragged || bearer.is_some_and(keeps_up));
            }
            *input = SoleInput::default();
            (input.heel.in_contact, input.toe.in_contact) = (parts[0].is_down, parts[1].is_down);
        }
    }

    /// Follows every part, and gives the height over the plane at which the soles stand.
    fn watch(&mut self, (poser, soles): (&Poser, &[Sole]), body: &Carried, scale: f32, dt: f32) -> f32 {
        let (mut lowest, turn) = ((f32::MAX, 0.0), body.world_from_model.matrix3);
        let (unturn, share) = (turn.inverse(), ease(dt, 0.012));
        for (index, (parts, sole)) in self.parts.iter_mut().zip(soles).enumerate() {
            let leg = poser.leg(index);
            for (part, place) in parts.iter_mut().zip([sole.heel(&leg), sole.ball(&leg)]) {
                let (place, posed) = (place - Vec3::Y * body.plane, unturn * (place - poser.pelvis()));
                if let Some([last, last_posed]) = part.last.replace([place, posed]).filter(|_| dt > 0.0) {
                    part.velocity = part.velocity.lerp((place - last) / dt, share);
                    part.posed_velocity = part.posed_velocity.lerp(turn * (posed - last_posed) / dt, share);
                }
                lowest = if place.y < lowest.0 { (place.y, part.velocity.y) } else { lowest };
            }
        }
        let seen = lowest.0.clamp(-MOST_FLOOR_ERROR * scale, MOST_FLOOR_ERROR * scale);
        let floor = self.floor.get_or_insert(seen.min(HEIGHTS[0] * scale));
        // A foot in flight says nothing of the floor, and one that a blend has sunk says little.
        if seen < *floor || lowest.1.abs() < 0.5 * RISING_SPEEDS[1] * scale {
            *floor += (seen - *floor) * ease(dt, if seen < floor.min(0.0) { 2.0 } else { 0.15 });
        }
        *floor
    }
}
