//! One foot of the `runtime` lock: where its toe should be.

use glam::Vec3;

use super::{ContactInput, RuntimeSettings};
use crate::base::math::{Inertializer, angle_between, ease, horizontal, smoothstep};
use crate::body::rig::LegPose;
use crate::contact::report::{FootReport, Reason};
use crate::contact::{HEEL_STRIKE_SPEED, HEEL_STRIKE_TIME};

/// However soon the next contact comes, it shortens a release to no less than this many seconds.
const QUICKEST_RELEASE: f32 = 0.12;

#[derive(Clone, Copy, Debug)]
struct Hold {
    anchor: Vec3,
    /// Not zero while the anchor is dragged.
    velocity: Vec3,
    /// Where the foot pointed when it locked.
    heading: Vec3,
    /// The velocity that the toe eases to rest from.
    coasting: Vec3,
}

/// What a foot is told on each frame.
pub(super) struct Step<'a> {
    pub leg: &'a LegPose,
    pub contact: ContactInput,
    /// How far the toe goes on this frame by rolling about a heel that is down.
    pub roll: Vec3,
    pub ground_velocity: Vec3,
    pub dt: f32,
    pub scale: f32,
    pub settings: &'a RuntimeSettings,
}

/// Holds the toe in the horizontal plane. Its height stays as animated, so every plant keeps its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ToeLock {
    hold: Option<Hold>,
    blend: Inertializer,
    /// What has been added since heel strike to keep the heel from skidding.
    drift: Vec3,
    drift_velocity: Vec3,
    /// The part of `drift` that moves the foot toward its landing offset.
    placed: Vec3,
    /// The animated toe and heel on the last frame.
    last: Option<(Vec3, Vec3)>,
    /// Without what rolling about the heel gives it.
    toe_velocity: Vec3,
    heel_velocity: Vec3,
    /// While stepping to a new plant within one contact: why, and how high.
    replant: Option<(Reason, f32)>,
    was_in_contact: bool,
}

impl ToeLock {
    pub(super) fn is_new(&self) -> bool {
        self.last.is_none()
    }

    pub(super) fn is_replanting(&self) -> bool {
        self.replant.is_some() && self.blend.share() < 0.9
    }

    /// The animated toe's horizontal velocity, if it is firmly planted and so shows the ground's.
    pub(super) fn planted_velocity(&self) -> Option<Vec3> {
        (self.was_in_contact && self.hold.is_some() && !self.blend.is_blending()).then_some(self.toe_velocity)
    }

    /// The report's toe target is set; its other targets are left to the leg solver.
    pub(super) fn update(&mut self, step: &Step) -> FootReport {
        let Step { leg, contact, dt, settings, .. } = *step;
        let (toe, heel, is_first) = (horizontal(leg.toe), horizontal(leg.heel), self.last.is_none());
        let before = (self.last.map_or(toe, |(last_toe, _)| last_toe), self.toe_velocity);
        if let Some((last_toe, last_heel)) = self.last.filter(|_| dt > 0.0) {
            (self.toe_velocity, self.heel_velocity) =
                ((toe - last_toe - step.roll) / dt, (leg.heel - last_heel) / dt);
        }
        self.last = Some((toe, heel.with_y(leg.heel.y)));
        let wants_lock =
            contact.in_contact || contact.time_to_contact.is_some_and(|time| time <= settings.lead);
        let was_held = self.hold.is_some();

        let reason = match self.hold {
            Some(hold) => {
                let reason = self.keep_or_release(hold, toe, before, wants_lock, step);
                self.blend.advance(dt);
                reason
            }
            None => {
                self.blend.advance(dt);
                self.follow_heel_strike(step);
                if wants_lock { self.try_lock(toe, is_first, step).err() } else { None }
            }
        };
        self.was_in_contact = contact.in_contact;
        self.replant = self.replant.filter(|_| self.blend.is_blending());

        let arc = self
            .replant
            .map_or(0.0, |(_, height)| height * (std::f32::consts::PI * self.blend.share()).sin().powi(2));
        let source = self.hold.map_or(toe + self.drift, |hold| hold.anchor);
        let anchor = self.hold.map(|hold| hold.anchor.with_y(leg.toe.y));
        let mut report =
            FootReport::of_lock(anchor, self.blend.share(), reason, contact.in_contact && !was_held);
        report.stepped = self.hold.is_some() && !was_held && !is_first;
        report.animated_toe = leg.toe;
        report.targets.toe = (source + self.blend.offset().0).with_y(leg.toe.y + arc);
        report
    }

    /// Between heel strike and the toe's contact, cancels the ground's velocity, so that the foot
    /// rolls as the clip rolls.
    fn follow_heel_strike(&mut self, step: &Step) {
        let Some(time) = step.contact.time_to_contact.filter(|&time| time < 2.0 * HEEL_STRIKE_TIME) else {
            if self.drift != Vec3::ZERO {
                self.blend.switch(self.drift, self.drift_velocity, step.settings.blend_out);
                (self.drift, self.drift_velocity, self.placed) = Default::default();
            }
            return;
        };
        let heel_speed = self.heel_velocity.distance(step.ground_velocity) / (HEEL_STRIKE_SPEED * step.scale);
        let landed = smoothstep(2.5, 1.0, heel_speed) * smoothstep(1.2, 0.9, time / HEEL_STRIKE_TIME);
        let wanted = -step.ground_velocity * (landed * step.settings.heel_strike);
        self.drift_velocity = self.drift_velocity.lerp(wanted, ease(step.dt, 0.015));
        let placed = horizontal(step.contact.landing_offset)
            * smoothstep(2.0 * HEEL_STRIKE_TIME, 0.5 * HEEL_STRIKE_TIME, time);
        let placing = (placed - self.placed) * ease(step.dt, 0.05);
        self.placed += placing;
        self.drift += self.drift_velocity * step.dt + placing;
    }

    fn try_lock(&mut self, toe: Vec3, is_first: bool, step: &Step) -> Result<(), Reason> {
        let (settings, (offset, offset_velocity)) = (step.settings, self.blend.offset());
        if let Some((reason, _)) = self.replant.filter(|_| self.blend.share() < 0.9) {
            return Err(reason);
        }
        if offset.length() >= settings.lock_distance {
            return Err(Reason::StillBlending);
        }
        if settings.plant_speed > 0.0 && self.toe_velocity.length() > settings.plant_speed {
            return Err(Reason::TooFast);
        }
        let (source, source_velocity) = (toe + self.drift, self.toe_velocity + self.drift_velocity);
        let blend_time = if is_first { 0.0 } else { settings.blend_in };
        // The point where the decelerating output comes to rest.
        let coasting = source_velocity + offset_velocity;
        let rest = source + offset + coasting * (blend_time / 3.0);
        let anchor = rest + horizontal(step.contact.landing_offset) - self.placed;
        self.blend.switch(source - anchor, source_velocity, blend_time);
        self.hold = Some(Hold { anchor, velocity: Vec3::ZERO, heading: heading(step.leg), coasting });
        (self.drift, self.drift_velocity, self.placed, self.replant) = Default::default();
        Ok(())
    }

    /// A toe that stops dead in the clip must not coast on past its landing.
    fn brake(&mut self, hold: &mut Hold) {
        let speed = hold.coasting.length() * (1.0 - self.blend.share()).powi(2);
        if speed > self.toe_velocity.length() {
            let excess = hold.coasting * (1.0 - self.toe_velocity.length() / speed);
            hold.anchor -= self.blend.stop_coasting(excess);
            hold.coasting -= excess;
        }
    }

    /// `before` is the animated toe and its velocity on the last frame.
    fn keep_or_release(
        &mut self,
        mut hold: Hold,
        toe: Vec3,
        before: (Vec3, Vec3),
        wants_lock: bool,
        step: &Step,
    ) -> Option<Reason> {
        let last_anchor = hold.anchor;
        hold.anchor += step.roll;
        let (settings, gap) = (step.settings, hold.anchor.distance(toe));
        // A pivot on the toe turns the foot too, but leaves the anchor where it belongs.
        let is_twisted = || {
            gap > 0.12 * step.scale
                && angle_between(hold.heading, heading(step.leg)) > settings.max_yaw.to_radians()
        };
        let reason = if !wants_lock {
            Reason::ContactEnded
        } else if is_twisted() {
            Reason::TurnedTooMuch
        } else if gap > settings.unlock_distance && !settings.drag {
            Reason::TooFar
        } else {
            self.brake(&mut hold);
            let dragged = toe + (hold.anchor - toe).clamp_length_max(settings.unlock_distance);
            if step.dt > 0.0 {
                hold.velocity = if gap > settings.unlock_distance {
                    (dragged - hold.anchor) / step.dt
                } else {
                    Vec3::ZERO
                };
            }
            self.hold = Some(Hold {
                anchor: if gap > settings.unlock_distance { dragged } else { hold.anchor },
                ..hold
            });
            return None;
        };
        // Letting go from the last frame keeps a sudden lift-off as it was animated, and a quick step
        // must be over before the next one begins.
        let swing =
            step.contact.time_to_contact.filter(|_| !wants_lock).map_or(f32::MAX, |time| time + step.dt);
        self.blend.switch(
            last_anchor - before.0,
            hold.velocity - before.1,
            settings.blend_out.min(swing.max(QUICKEST_RELEASE)),
        );
        self.hold = None;
        self.replant = wants_lock.then_some((reason, (0.2 * gap).min(0.04 * step.scale)));
        Some(reason)
    }
}

/// The foot's sideways direction, which shows its yaw even with the heel high.
fn heading(leg: &LegPose) -> Vec3 {
    horizontal(leg.sole_up.cross(leg.sole_forward))
}
