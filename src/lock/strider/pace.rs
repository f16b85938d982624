//! How much of its stride a character should make on the ground ahead, and how steep that ground is.

use glam::Vec3;

use super::foot::{Footprint, Walker};
use super::gait::Travel;
use super::swing::Moving;
use crate::math::horizontal;
use crate::settings::GroundSettings;

/// The least share of its stride that is ever asked for.
const SHORTEST: f32 = 0.3;
/// A step takes in one riser, and more only while they add up to less than this share of its length on the flat.
const MOST_RISE: f32 = 0.36;
/// In seconds.
const PACE_LAG: f32 = 0.12;
/// A step on a slope is the flat one over the hypotenuse of 1 and this many times the grade.
const SLOPE_SHORTENING: f32 = 2.5;
/// Nearer to a landing than this many seconds, it is too late to change the pace for it.
const TOO_LATE: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// The share of the stride to leave out: as wanted, and eased in `x`.
    wanted_cut: f32,
    cut: Moving<Vec3>,
    /// The ground's rise for each metre of travel.
    pub grade: f32,
}

impl Pace {
    pub fn stride(&self) -> f32 {
        1.0 - self.cut.value.x.clamp(0.0, 1.0 - SHORTEST)
    }

    /// The share of its stride that the root will make until the next landing.
    pub fn foreseen(&self, travel: &Travel, follows: bool) -> f32 {
        if !follows || travel.way == Vec3::ZERO {
            return 1.0;
        }
        if travel.dt == 0.0 {
            return travel.stride;
        }
        // From what it does now, since a root may be slow to do as it is asked, or have a plan of its own.
        let cut = travel.withheld.dot(travel.way) / (travel.velocity.length() * travel.dt);
        (1.0 - cut - (self.wanted_cut - self.cut.value.x)).clamp(SHORTEST, 1.0)
    }

    /// Sets the pace that brings the foot that lands next to where it should. If the root `follows` that pace,
    /// the foot is sent there.
    pub fn update(
        &mut self,
        walkers: &mut [Walker],
        travel: &Travel,
        settings: &GroundSettings,
        follows: bool,
    ) {
        let swinging = (0..walkers.len()).filter(|&leg| !walkers[leg].timing.is_down());
        let next = swinging.min_by(|&a, &b| walkers[a].left.total_cmp(&walkers[b].left));
        if travel.is_airborne || travel.way == Vec3::ZERO {
            self.grade = 0.0;
        } else if let Some(next) = next.filter(|&next| walkers[next].left > TOO_LATE) {
            // A biped steps on from its other foot. Any other body is taken one foot at a time.
            let from = walkers[if walkers.len() == 2 { 1 - next } else { next }].footprint;
            if let Some(from) = from {
                let plant = self.aim(&walkers[next], from, travel, settings);
                if follows && settings.shorten_stride == 1.0 && walkers[next].chosen.is_none() {
                    let wanted = walkers[next].landing
                        - travel.shortening(walkers[next].left) * (1.0 - self.foreseen(travel, follows));
                    walkers[next].chosen =
                        plant.filter(|plant| plant.distance(wanted) <= settings.max_plant_shift);
                }
            }
        }
        self.cut.settle(Vec3::X * self.wanted_cut, PACE_LAG, travel.dt);
    }

    /// Sets the pace for a step on `from` a footprint, and gives its plant if that is on stairs.
    fn aim(
        &mut self,
        walker: &Walker,
        from: Footprint,
        travel: &Travel,
        settings: &GroundSettings,
    ) -> Option<Vec3> {
        let (strip, way, scale) = (&walker.strip, travel.way, travel.scale);
        let step = (walker.landing - from.flat).dot(way);
        if step < 0.15 * scale {
            return None;
        }
        let after = |length: f32| walker.landing + way * ((from.real - walker.landing).dot(way) + length);
        let start = strip.along(from.real);
        let ahead = |along: f32| (along - start) * strip.way.dot(way).signum();
        let (mut is_stair, mut longest) = (false, None);
        let risers = strip.risers();
        for index in 0..risers.len() {
            let riser = risers[if strip.way.dot(way) > 0.0 { index } else { risers.len() - 1 - index }];
            if !(-0.05 * scale..step + 0.1 * scale).contains(&ahead(riser.along)) {
                continue;
            }
            // By height, since a plant beside an edge may seem to be on either side of it.
            let rise = strip.under(strip.place(riser.along) + way * strip.spacing).height - from.real.y;
            if rise.abs() > (MOST_RISE * step).max(1.5 * riser.rise.abs()) {
                longest = Some(ahead(riser.along) - 0.14 * scale);
                break;
            }
            is_stair |= rise.abs() > 0.5 * riser.rise.abs();
        }
        let grade_to =
            |place: Vec3, length: f32| (strip.under(place).height - from.real.y) / length.max(0.1 * scale);
        let plant = if !is_stair {
            // Beyond the last plant, the strip may not reach a whole step.
            let near = step * (1.0 - self.wanted_cut);
            after(step / (SLOPE_SHORTENING * grade_to(after(near), near)).hypot(1.0))
        } else {
            let wanted = after(longest.map_or(step, |longest| longest.min(step)));
            walker.chosen.unwrap_or_else(|| strip.plant(&walker.outline, wanted, 0.13 * scale, None))
        };
        self.grade = grade_to(plant, horizontal(plant - from.real).length());
        let cut = (walker.landing - plant).dot(way) / travel.shortening(walker.left).length();
        // Rounding must not slow a walk on the level.
        self.wanted_cut = if cut < 1e-3 { 0.0 } else { cut.min(1.0 - SHORTEST) * settings.shorten_stride };
        is_stair.then_some(plant)
    }
}
