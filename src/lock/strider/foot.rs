//! One foot on uneven ground. It keeps a flat floor of its own, which is carried from each plant to the next.

use crate::footing::RUNNING_SPEED;
use glam::{Quat, Vec3};

use super::gait::{Timing, Travel};
use super::swing::Moving;
use crate::ground::{Hit, Outline, Probe, Strip};
use crate::ik::Stance;
use crate::math::{ease, horizontal, smoothstep};
use crate::rig::{LegPose, Sole};
use crate::settings::GroundSettings;

/// A landing further off than this many seconds is not aimed at yet.
const LONGEST_SWING: f32 = 0.7;
/// A foot that is down reaches its ground within this many seconds.
const SEATING_TIME: f32 = 0.04;
/// And later by what it has to fall at this speed, in m/s for the reference leg.
const FALLING_SPEED: f32 = 4.0;
/// A heel that lands before its toe may skid for this many seconds.
const HEEL_SKID: f32 = 0.02;
/// In metres for the reference leg.
const AIM_DOUBT_PER_SECOND: f32 = 0.3;
/// A foot that is about to land goes between these shares of the way that its speed would take it.
const COASTING: [f32; 2] = [0.15, 0.55];
/// A foot may get anywhere this many times sooner than an even swing would.
const EARLINESS: f32 = 1.35;
/// A foot that is in a riser after all is raised by this many metres a frame, and pushed up at this many m/s².
const BRUSHING: f32 = 0.005;
const BRUSHING_PUSH: f32 = 15.0;
/// The swing is checked for obstacles at this many moments.
const HURDLES: usize = 10;
/// The tip rises by this share of the toes' length, once the foot rises at this many m/s for the reference leg.
const CURL: f32 = 0.7;
const CURLING_RATE: f32 = 1.3;

/// Where the last plant was made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    /// On the ground.
    pub real: Vec3,
    /// On the flat, where the stride is whole.
    pub flat: Vec3,
}

#[derive(Clone, Debug)]
pub(super) struct Walker {
    shape: Sole,
    pub strip: Strip,
    /// As it is held on the flat.
    pub leg: LegPose,
    pub timing: Timing,
    pub outline: Outline,
    /// The velocity of the toe on the flat.
    velocity: Vec3,
    /// From the foot on the flat to the foot on the ground, on the level.
    shift: Moving<Vec3>,
    /// The height of its own floor, under its ball.
    floor: Moving<f32>,
    normal: Moving<Vec3>,
    /// Seconds until it is down, known or guessed.
    pub left: f32,
    /// Where its toe will land on the flat.
    pub landing: Vec3,
    /// Where it will land on the ground.
    pub plant: Vec3,
    /// A plant that was moved to fit, or chosen to set the pace.
    pub chosen: Option<Vec3>,
    pub footprint: Option<Footprint>,
    /// Seconds in the air so far, and in its last swing.
    pub aloft: f32,
    swing_time: f32,
    is_new: bool,
}

impl Walker {
    pub fn new(shape: Sole) -> Self {
        Self {
            shape,
            strip: Strip::default(),
            leg: LegPose::default(),
            timing: Timing::default(),
            outline: Outline::default(),
            velocity: Vec3::ZERO,
            shift: Moving::default(),
            floor: Moving::default(),
            normal: Moving::default(),
            left: 0.0,
            landing: Vec3::ZERO,
            plant: Vec3::ZERO,
            chosen: None,
            footprint: None,
            aloft: 0.0,
            swing_time: 0.4,
            is_new: true,
        }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.shape);
    }

    pub fn translate(&mut self, by: Vec3) {
        self.strip.translate(by);
        (self.leg, self.floor.value) = (self.leg.shifted(by), self.floor.value + by.y);
        self.chosen = self.chosen.map(|chosen| chosen + horizontal(by));
        self.footprint =
            self.footprint.map(|it| Footprint { real: it.real + by, flat: it.flat + horizontal(by) });
    }

    /// Its ball on the ground, on the level.
    pub fn ball(&self) -> Vec3 {
        horizontal(self.leg.toe) + self.shift.value
    }

    /// Whether its rays have found nothing under it.
    pub fn is_out_of_range(&self) -> bool {
        !self.strip.has_ground_at(self.ball())
    }

    /// Takes in the leg, and foresees its landing. Says whether it has just come down from a stride.
    pub fn watch(&mut self, leg: LegPose, timing: Timing, travel: &Travel) -> bool {
        let (toe, dt, scale) = (horizontal(leg.toe), travel.dt, travel.scale);
        if !self.is_new && dt > 0.0 {
            self.velocity = (toe - horizontal(self.leg.toe) + travel.withheld) / dt;
            self.shift.value += travel.withheld;
        }
        self.footprint.iter_mut().for_each(|footprint| footprint.flat -= travel.withheld);
        let forward = horizontal(leg.sole_across().cross(Vec3::Y)).normalize_or(Vec3::Z);
        let behind = (leg.toe - leg.ankle - self.shape.ankle_to_heel(&leg)).dot(leg.sole_forward);
        self.outline =
            Outline { to_heel: -forward * behind, to_tip: forward * leg.toe.distance(leg.toe_end), scale };
        (self.leg, self.timing, self.strip.plane) = (leg, timing, travel.plane);

        let has_stridden = timing.is_down() && self.aloft > 0.15;
        if has_stridden {
            self.swing_time = self.aloft.min(LONGEST_SWING);
        }
        self.aloft = if timing.is_down() { 0.0 } else { self.aloft + dt };
        self.left = timing.until_down.unwrap_or((self.swing_time - self.aloft).max(0.08)).min(LONGEST_SWING);
        self.landing =
            timing.to_landing.map_or_else(|| self.foreseen_landing(travel), |way| toe + horizontal(way));
        has_stridden
    }

    /// A stride lands as far ahead of the pelvis as the last one did, if the foot can still get there.
    fn foreseen_landing(&self, travel: &Travel) -> Vec3 {
        let (toe, way) = (horizontal(self.leg.toe), travel.way);
        if way == Vec3::ZERO || self.timing.is_down() {
            return toe + self.velocity * (0.5 * self.left.min(0.2));
        }
        let lead = travel.velocity * travel.lead();
        let ahead = (travel.pelvis + travel.velocity * self.left + lead - toe).dot(way);
        let coasting = self.velocity.dot(way).max(0.0) * self.left;
        let possible = ahead.clamp(COASTING[0] * coasting, COASTING[1] * coasting + 0.01 * travel.scale);
        toe + way * (ahead + (possible - ahead) * smoothstep(0.25, 0.12, self.left))
    }

    /// Where it would land at the stride that the root is making, on any ground.
    fn wanted(&self, travel: &Travel) -> Vec3 {
        if self.timing.is_down() {
            return self.ball();
        }
        self.landing - travel.shortening(self.left) * (1.0 - travel.stride)
    }

    /// Lays its strip afresh, unless that covers the way to its landing.
    pub fn lay_strip(&mut self, travel: &Travel) {
        let (ball, scale, Outline { to_heel, to_tip, .. }) = (self.ball(), travel.scale, self.outline);
        let end = self.chosen.unwrap_or(self.wanted(travel));
        let covers =
            |point: Vec3, inside: f32, beside: f32| self.strip.covers(point, inside * scale, beside * scale);
        let is_far = ball.distance(end) > 0.25 * scale;
        // A landing that is still some time off is only roughly known, so it may lie further to the side.
        let beside = 0.04 + AIM_DOUBT_PER_SECOND * self.left;
        let is_covered = covers(ball, 0.1, beside)
            && covers(end, if self.timing.is_down() { 0.1 } else { 0.25 }, beside)
            && (is_far || covers(end + to_heel, 0.0, 0.04 + beside));
        if !is_covered {
            let way = if is_far { end - ball } else { to_tip - to_heel }.normalize_or(Vec3::Z);
            let way = way * way.dot(travel.way + 1e-3 * way).signum();
            let (along, margin) = ((end - ball).dot(way), 0.3 * scale);
            self.strip.lay(ball + way * (along.min(0.0) - margin), way, along.abs() + 2.5 * margin, scale);
        }
    }

    /// Carries its floor one step toward its plant.
    pub fn advance(&mut self, travel: &Travel, settings: &GroundSettings) {
        let (dt, is_down) = (travel.dt, self.timing.is_down());
        let is_new = std::mem::take(&mut self.is_new);
        self.plant = self.choose_plant(travel, settings);
        let seat = self.strip.seat(&self.outline, self.plant);
        let normal = Vec3::Y.lerp(seat.normal, settings.alignment);
        self.plant.y = seat.height;
        if is_new {
            // A foot that starts on an edge starts beside it.
            if is_down {
                let fitted = self.strip.plant(&self.outline, self.ball(), settings.max_plant_shift, None);
                self.shift.value = fitted - horizontal(self.leg.toe);
            }
            let seat = self.strip.seat(&self.outline, self.ball());
            (self.floor.value, self.normal.value) =
                (seat.height, Vec3::Y.lerp(seat.normal, settings.alignment));
        } else if dt > 0.0 && travel.is_airborne {
            self.fly(travel);
        } else if dt > 0.0 {
            // A heel that lands before its toe may skid the last few millimetres.
            let until_toe = self.timing.until_toe.filter(|_| !is_down).unwrap_or(self.left);
            let left = self.left + (until_toe - self.left).clamp(0.0, HEEL_SKID);
            self.shift.steer(horizontal(self.plant) - self.landing, left, dt, travel.scale);
            self.normal.settle(normal, (0.5 * self.left).max(0.04), dt);
            self.vault(travel, seat);
        }
        if is_down {
            self.footprint = Some(Footprint { real: self.plant, flat: horizontal(self.leg.toe) });
        }
        if !is_down && !travel.is_airborne {
            self.back_off();
        }
        // Whatever was foreseen, a sole in the air stays out of the ground. On a slope it also keeps the height that
        // it was lifted by, to within a brush.
        let sunk = || self.strip.under(self.ball()).height - self.floor.value;
        let lacking = if is_down {
            sunk()
        } else if self.strip.risers().is_empty() {
            (sunk() - 0.2 * BRUSHING * travel.scale).max(self.depth())
        } else {
            self.depth()
        };
        if lacking > 1e-5 * travel.scale && !(travel.is_airborne && self.is_out_of_range()) {
            // In a walk, to jump up a riser in one frame would look worse than to brush it for a few.
            let is_at_once = self.strip.risers().is_empty()
                || is_new
                || travel.velocity.length() > RUNNING_SPEED * travel.scale;
            let push = if is_at_once {
                0.0
            } else {
                (lacking / dt.max(1e-4)).min(BRUSHING_PUSH * travel.scale * dt)
            };
            self.floor = Moving {
                value: self.floor.value
                    + if is_at_once { lacking } else { lacking.min(BRUSHING * travel.scale).max(push * dt) },
                rate: self.floor.rate.max(0.0) + push,
            };
        }
    }

    fn choose_plant(&mut self, travel: &Travel, settings: &GroundSettings) -> Vec3 {
        let wanted = self.wanted(travel);
        if self.timing.is_down() || travel.is_airborne {
            self.chosen = None;
            return wanted;
        }
        let loyalty = 5.0 + 40.0 * smoothstep(0.35, 0.1, self.left);
        // To turn back from a lower tread, it would have to rise again.
        let is_late = smoothstep(0.25, 0.15, self.left)
            * f32::from(self.plant.y < self.floor.value - 0.03 * travel.scale);
        let further = self.chosen.map_or(0.0, |_| 0.6 + 0.4 * is_late);
        let limit = settings.max_plant_shift * (1.0 + further);
        let plant =
            self.strip.plant(&self.outline, wanted, limit, self.chosen.map(|chosen| (chosen, loyalty)));
        self.chosen = (plant != wanted).then_some(plant);
        plant
    }

    /// The nearest way out of a riser is back from it, and not over it.
    fn back_off(&mut self) {
        let (depth, was, step) =
            (self.depth(), self.shift.value, self.strip.way * 0.005 * self.outline.scale);
        if self.strip.risers().is_empty() || depth < 2.0 * step.length() {
            return;
        }
        for by in (1..=12).flat_map(|steps| [-1.0, 1.0].map(|side| step * side * steps as f32)) {
            self.shift.value = was + by;
            if self.depth() < depth - 2.0 * by.length() {
                return;
            }
        }
        self.shift.value = was;
    }

    /// In a jump the foot goes with the body, and lets go of the ground.
    fn fly(&mut self, travel: &Travel) {
        let above = self.floor.value - (travel.plane - travel.climbed);
        let (lag, dt) = (0.15, travel.dt);
        self.floor = Moving { value: travel.plane + above * (1.0 - ease(dt, lag)), rate: 0.0 };
        self.shift.settle(Vec3::ZERO, lag, dt);
        self.normal.settle(Vec3::Y, lag, dt);
    }

    /// Raises or lowers its floor toward `seat`, over whatever lies on the way.
    fn vault(&mut self, travel: &Travel, seat: Hit) {
        let (dt, ball, plant) = (travel.dt, self.ball(), horizontal(self.plant));
        // On the way down stairs the heel must pass an edge first, so the foot sinks until its toe lands.
        let until_toe = self.timing.until_toe.filter(|&time| time < self.left + 0.25).unwrap_or(self.left);
        let steps_down = self.floor.value > seat.height && !self.strip.risers().is_empty();
        let to_fall = (self.floor.value - seat.height).max(0.0) / travel.scale;
        let time = (if steps_down { until_toe.max(self.left) } else { self.left } + dt)
            .max(SEATING_TIME + to_fall / FALLING_SPEED);

        let ([heel, _, tip], tilt) = (self.heights(), self.tilt());
        let velocity = self.velocity + self.shift.rate;
        let [to_heel, to_tip] = [self.outline.to_heel, self.outline.to_tip].map(|end| tilt * end);
        let place = |t: f32| {
            ball.lerp(plant, t * t * (3.0 - 2.0 * t)) + velocity * (self.left * t * (1.0 - t) * (1.0 - t))
        };
        let hurdle = |index: usize| {
            let t = index as f32 / HURDLES as f32;
            // Those that are soon matter most.
            let t = t * (1.0 + (t - 1.0) / 3.0);
            // A heel or a tip that is raised now comes down by the landing.
            let [heel, tip] = [heel, tip].map(|height| Vec3::Y * height.max(0.0) * (1.0 - t).powi(3));
            let tip = tip + Vec3::Y * self.curl(if steps_down { 0.0 } else { f32::MAX }) * (1.0 - t);
            // The foot may get anywhere sooner than foreseen, or later.
            let times = [(t * EARLINESS + 0.017).min(1.0), t];
            let depths =
                times.map(place).map(|it| self.strip.depth_of(it + to_heel + heel, it + to_tip + tip));
            (t * self.left + dt, depths[0].max(depths[1]))
        };
        // On a smooth slope the floor tilts and rises together, and needs only the last resort.
        let count = if self.timing.is_down() || self.strip.risers().is_empty() { 0 } else { HURDLES };
        let mut floor = self.floor;
        floor.vault(seat.height, time, (1..count).map(hurdle), dt, travel.scale);
        self.floor = floor;
    }

    /// Of the heel, the ball and the tip, over the flat floor.
    fn heights(&self) -> [f32; 3] {
        self.shape.points(&self.leg).map(|point| point.y - self.strip.plane)
    }

    fn tilt(&self) -> Quat {
        Stance::facing(self.normal.value).tilt
    }

    /// Where a `point` of the foot on the flat is on its own floor.
    fn carried(&self, point: Vec3, tilt: Quat) -> Vec3 {
        self.ball().with_y(self.floor.value) + tilt * (point - self.leg.toe.with_y(self.strip.plane))
    }

    /// The heel, the ball and the tip on its own floor. None is deeper than that, as the flat is not ours to mend.
    fn sole(&self) -> [Vec3; 3] {
        let tilt = self.tilt();
        let sole = self.shape.points(&self.leg).map(|point| point.with_y(point.y.max(self.strip.plane)));
        let [heel, ball, tip] = sole.map(|point| self.carried(point, tilt));
        [heel, ball, tip + Vec3::Y * self.curl(self.floor.rate)]
    }

    /// How far the tip is raised on a foot that rises at `rate`, as a climber's toes are, to clear the next step.
    fn curl(&self, rate: f32) -> f32 {
        CURL * self.outline.to_tip.length() * smoothstep(0.0, CURLING_RATE * self.outline.scale, rate)
    }

    /// How far its sole is in the ground.
    fn depth(&self) -> f32 {
        let [heel, ball, tip] = self.sole();
        self.strip.depth_of(heel, ball).max(self.strip.depth_of(ball, tip))
    }

    pub fn fitting(&self) -> Fitting {
        let ([heel, ball, tip], tilt) = (self.sole(), self.tilt());
        // Toes bend up on rising ground, and lie on a tread that they reach past.
        let lacking = self.strip.depth_of(ball.lerp(tip, 0.5), tip).clamp(0.0, 0.6 * ball.distance(tip));
        Fitting {
            toe: self.carried(self.leg.toe, tilt) - self.leg.toe,
            tilt,
            tip_lift: lacking + self.curl(self.floor.rate),
            heel_room: -self.strip.depth_of(heel, heel.lerp(ball, 0.5)),
            room: -self.depth(),
            probes: [heel, ball, tip].map(|from| Probe { from, hit: self.strip.under(from) }),
        }
    }
}

/// What the ground does to one foot on one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fitting {
    /// Added to the toe.
    pub toe: Vec3,
    /// The foot's turn about it.
    pub tilt: Quat,
    /// How much higher still the tip must be.
    pub tip_lift: f32,
    /// How far the heel is above the ground.
    pub heel_room: f32,
    /// Likewise for the lowest point of the sole.
    pub room: f32,
    pub probes: [Probe; 3],
}
