//! One foot of the `runtime` lock: where its toe should be.

use glam::Vec3;

use super::{ContactInput, FootReport, Reason};
use crate::footing::{HEEL_STRIKE_SPEED, HEEL_STRIKE_TIME};
use crate::math::{Inertializer, angle_between, ease, horizontal, smoothstep};
use crate::settings::RuntimeSettings;

/// However soon the next contact comes, it shortens a release to no less than this many seconds.
const QUICKEST_RELEASE: f32 = 0.12;
/// A foot that no other can take over from holds on for this many unlock distances, and then hops.
const LAST_RESORT: f32 = 2.0;
/// Or for this many yaw limits.
const LAST_TWIST: f32 = 1.4;

/// A flat foot that is steadily turned steps at this share of the yaw limit, as the other waits its turn.
const EARLY_TWIST: f32 = 0.6;
/// Where it may step, a lock starts no further than this from the landing, in metres for the reference leg.
const LONGEST_LEAD: f32 = 0.24;
/// A foot that lands unannounced stops sooner than skid further than this, in metres for the reference leg.
const LONGEST_SKID: f32 = 0.03;
/// How high a quick step goes, in metres for the reference leg.
const STEP_HEIGHT: f32 = 0.07;
/// An animated toe is at rest once it has been slower than this many m/s for this many seconds.
const RESTING: [f32; 2] = [0.1, 0.25];
/// A plant that follows the last within this many seconds, and this many metres, is the same one flickering.
const FLICKER: [f32; 2] = [0.15, 0.2];

#[derive(Clone, Copy, Debug)]
struct Hold {
    anchor: Vec3,
    /// Not zero while the anchor is dragged.
    velocity: Vec3,
    /// Where the foot pointed when it locked.
    heading: Vec3,
    /// The velocity that the toe eases to rest from.
    coasting: Vec3,
    /// For how many seconds it has been past the unlock distance.
    strained: f32,
    has_landed: bool,
}

/// What the other feet allow one that may take quick steps.
#[derive(Clone, Copy)]
pub(super) struct Stepping {
    /// Another bears the weight, and none is stepping.
    is_supported: bool,
    /// How far the foot, if it is flat, is turned from its animation, in radians, and for how many seconds that has grown.
    twist: [f32; 2],
}

impl Stepping {
    #[inline]
    pub(super) fn among(toes: &[ToeLock], own: usize, twist: [f32; 2]) -> Self {
        let mut others = toes.iter().enumerate().filter(|&(leg, _)| leg != own).map(|(_, toe)| toe);
        let bears = |toe: &ToeLock| toe.hold.is_some() && toe.was_in_contact;
        Self { is_supported: others.clone().any(bears) && others.all(|toe| toe.arc.is_none()), twist }
    }
}

/// The rise and fall of a quick step.
#[derive(Clone, Copy, Debug)]
struct Arc {
    age: f32,
    duration: f32,
    height: f32,
}

/// What a foot is told on each frame.
pub(super) struct ToeFrame<'a> {
    /// The toe and the ankle, once the sole is seated.
    pub toe: Vec3,
    pub ankle: Vec3,
    /// The foot's level sideways direction, which shows its yaw even with the heel high.
    pub heading: Vec3,
    pub contact: ContactInput,
    /// How far the toe goes on this frame by rolling about a heel that is down.
    pub roll: Vec3,
    pub ground_velocity: Vec3,
    /// Without this it is dragged, or let go, as the settings say.
    pub stepping: Option<Stepping>,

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
    /// The animated toe and ankle on the last frame.
    last: Option<(Vec3, Vec3)>,
    /// Without what rolling about the heel gives it.
    toe_velocity: Vec3,
    ankle_velocity: Vec3,
    /// While stepping to a new plant within one contact: why, and how high.
    replant: Option<(Reason, f32)>,
    arc: Option<Arc>,
    was_in_contact: bool,
    /// For how many seconds the animated toe has been slow.
    rested: f32,
    /// Where the toe was last reported as held, and how many seconds ago.
    last_plant: Option<(Vec3, f32)>,
}

impl ToeLock {
    /// Moves everything that it remembers.
    pub(super) fn translate(&mut self, by: Vec3) {
        self.hold.iter_mut().for_each(|hold| hold.anchor += horizontal(by));
        self.last = self.last.map(|(toe, ankle)| (toe + horizontal(by), ankle + by));
        self.last_plant.iter_mut().for_each(|(place, _)| *place += by);
    }

    /// Seconds until a quick step lands, during one.
    pub(super) fn step_time_left(&self) -> Option<f32> {
        self.arc.map(|arc| arc.duration - arc.age)
    }

    /// Takes the step event out of `report` if a noisy contact has raised it again for the same plant.
    #[inline]
    pub(super) fn count_step(&mut self, report: &mut FootReport, scale: f32, dt: f32) {
        if let (true, Some(anchor), Some((last, ago))) = (report.stepped, report.anchor, self.last_plant) {
            report.stepped = ago >= FLICKER[0] || anchor.distance(last) >= FLICKER[1] * scale;
        }
        let aged = || self.last_plant.map(|(place, ago)| (place, ago + dt));
        self.last_plant = report.anchor.map(|anchor| (anchor, 0.0)).or_else(aged);
    }

    pub(super) fn is_replanting(&self) -> bool {
        self.replant.is_some() && self.blend.share() < 0.9
    }

    /// The animated toe's horizontal velocity, if it is firmly planted and so shows the ground's.
    pub(super) fn planted_velocity(&self) -> Option<Vec3> {
        (self.was_in_contact && self.hold.is_some() && !self.blend.is_blending()).then_some(self.toe_velocity)
    }

    /// The report's toe target is set; its other targets are left to the leg solver.
    #[inline(always)]
    pub(super) fn update(&mut self, step: &ToeFrame) -> FootReport {
        let ToeFrame { contact, dt, settings, .. } = *step;
        let (toe, ankle, is_first) = (horizontal(step.toe), horizontal(step.ankle), self.last.is_none());
        let before = (self.last.map_or(toe, |(last_toe, _)| last_toe), self.toe_velocity);
        if let Some((last_toe, last_ankle)) = self.last.filter(|_| dt > 0.0) {
            (self.toe_velocity, self.ankle_velocity) =
                ((toe - last_toe - step.roll) / dt, (step.ankle - last_ankle) / dt);
        }
        self.last = Some((toe, ankle.with_y(step.ankle.y)));
        let is_slow = self.toe_velocity.length_squared() < (RESTING[0] * step.scale).powi(2);
        self.rested = if is_slow { self.rested + dt } else { 0.0 };
        let was_held = self.hold.is_some();
        let lead =
            if self.hold.is_some_and(|hold| !hold.has_landed) { settings.lead } else { self.lead(step) };
        let wants_lock = contact.in_contact || contact.time_to_contact.is_some_and(|time| time <= lead);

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

        self.arc = self.arc.map(|arc| Arc { age: arc.age + dt, ..arc }).filter(|arc| arc.age < arc.duration);
        let wave = |share: f32| (std::f32::consts::PI * share).sin();
        // A quick step leaves the ground before it moves, so it rises more steeply.
        let arc = self.replant.map_or(0.0, |(_, height)| height * wave(self.blend.share()).powi(2))
            + self.arc.map_or(0.0, |arc| arc.height * wave(arc.age / arc.duration).max(0.0));
        let source = self.hold.map_or(toe + self.drift, |hold| hold.anchor);
        let anchor = self.hold.map(|hold| hold.anchor.with_y(step.toe.y));
        let mut report =
            FootReport::of_lock(anchor, self.blend.share(), reason, contact.in_contact && !was_held);
        report.stepped = self.hold.is_some() && !was_held && !is_first;
        report.animated_toe = step.toe;
        report.targets.toe = (source + self.blend.offset().0).with_y(step.toe.y + arc);
        report
    }

    /// How long before its contact the lock starts. A sprinter's foot would stop far short in the whole lead.
    #[inline]
    fn lead(&self, step: &ToeFrame) -> f32 {
        let (lead, furthest) = (step.settings.lead, LONGEST_LEAD * step.scale);
        let is_fast =
            step.stepping.is_some() && self.toe_velocity.length_squared() * lead * lead > furthest * furthest;
        if is_fast { furthest / self.toe_velocity.length() } else { lead }
    }

    /// Between heel strike and the toe's contact, cancels the ground's velocity, so that the foot
    /// rolls as the clip rolls.
    #[inline(always)]
    fn follow_heel_strike(&mut self, step: &ToeFrame) {
        let Some(time) = step.contact.time_to_contact.filter(|&time| time < 2.0 * HEEL_STRIKE_TIME) else {
            if self.drift != Vec3::ZERO {
                self.blend.switch(self.drift, self.drift_velocity, step.settings.blend_out);
                (self.drift, self.drift_velocity, self.placed) = Default::default();
            }
            return;
        };
        let heel_speed =
            self.ankle_velocity.distance(step.ground_velocity) / (HEEL_STRIKE_SPEED * step.scale);
        let landed = smoothstep(2.5, 1.0, heel_speed) * smoothstep(1.2, 0.9, time / HEEL_STRIKE_TIME);
        let wanted = -step.ground_velocity * (landed * step.settings.heel_strike);
        self.drift_velocity = self.drift_velocity.lerp(wanted, ease(step.dt, 0.015));
        let placed = horizontal(step.contact.landing_offset)
            * smoothstep(2.0 * HEEL_STRIKE_TIME, 0.5 * HEEL_STRIKE_TIME, time);
        let placing = (placed - self.placed) * ease(step.dt, 0.05);
        self.placed += placing;
        self.drift += self.drift_velocity * step.dt + placing;
    }

    #[cold]
    fn try_lock(&mut self, toe: Vec3, is_first: bool, step: &ToeFrame) -> Result<(), Reason> {
        let (settings, (offset, offset_velocity)) = (step.settings, self.blend.offset());
        if let Some((reason, _)) = self.replant.filter(|_| self.blend.share() < 0.9) {
            return Err(reason);
        }
        if offset.length() >= settings.lock_distance {
            if step.stepping.is_some() && step.contact.in_contact && self.arc.is_none() {
                self.blend.switch(Vec3::ZERO, Vec3::ZERO, settings.step_time);
                self.begin_step(Reason::StillBlending, offset.length(), step);
            }
            return Err(Reason::StillBlending);
        }
        if settings.plant_speed > 0.0 && self.toe_velocity.length() > settings.plant_speed {
            return Err(Reason::TooFast);
        }
        let (source, source_velocity) = (toe + self.drift, self.toe_velocity + self.drift_velocity);
        let blend_time =
            if is_first { 0.0 } else { (settings.blend_in - (settings.lead - self.lead(step))).max(0.0) };
        // The point where the decelerating output comes to rest.
        let coasting = source_velocity + offset_velocity;
        let furthest = if step.contact.in_contact && step.stepping.is_some() {
            LONGEST_SKID * step.scale
        } else {
            f32::MAX
        };
        let blend_time = blend_time.min((3.0 * furthest / coasting.length()).max(0.5 * blend_time));
        let rest = source + offset + coasting * (blend_time / 3.0);
        let anchor = rest + horizontal(step.contact.landing_offset) - self.placed;
        self.blend.switch(source - anchor, source_velocity, blend_time);
        self.hold = Some(Hold {
            anchor,
            velocity: Vec3::ZERO,
            heading: step.heading,
            coasting,
            strained: 0.0,
            has_landed: step.contact.in_contact,
        });
        (self.drift, self.drift_velocity, self.placed, self.replant) = Default::default();
        Ok(())
    }

    /// Lifts the foot for as long as it takes to cross `gap` and come to rest.
    fn begin_step(&mut self, reason: Reason, gap: f32, step: &ToeFrame) {
        let height = (0.5 * STEP_HEIGHT * step.scale + 0.15 * gap).min(STEP_HEIGHT * step.scale);
        let duration = 0.9 * step.settings.step_time + step.settings.blend_in;
        (self.replant, self.arc) = (Some((reason, 0.0)), Some(Arc { age: 0.0, duration, height }));
    }

    /// A toe that stops dead in the clip must not coast on past its landing.
    fn brake(&mut self, hold: &mut Hold) {
        if !self.blend.is_blending() {
            return;
        }
        let speed = hold.coasting.length() * (1.0 - self.blend.share()).powi(2);
        if speed > self.toe_velocity.length() {
            let excess = hold.coasting * (1.0 - self.toe_velocity.length() / speed);
            hold.anchor -= self.blend.stop_coasting(excess);
            hold.coasting -= excess;
        }
    }

    /// `before` is the animated toe and its velocity on the last frame.
    #[inline(always)]
    fn keep_or_release(
        &mut self,
        mut hold: Hold,
        toe: Vec3,
        before: (Vec3, Vec3),
        wants_lock: bool,
        step: &ToeFrame,
    ) -> Option<Reason> {
        let last_anchor = hold.anchor;
        hold.anchor += step.roll;
        hold.has_landed |= step.contact.in_contact;
        let (settings, gap) = (step.settings, hold.anchor.distance(toe));
        // A pivot on the toe turns the foot too, but leaves the anchor where it belongs.
        let is_twisted = || {
            let limit = settings.max_yaw.to_radians();
            step.stepping.is_some_and(|Stepping { twist: [angle, seconds], .. }| {
                angle > limit * if seconds > settings.step_time { EARLY_TWIST } else { 1.0 }
            }) || (gap > 0.12 * step.scale && angle_between(hold.heading, step.heading) > limit)
        };
        // A foot that can be held no longer hops, whatever the others do.
        let must_step =
            step.stepping.is_some_and(|it| it.twist[0] > LAST_TWIST * settings.max_yaw.to_radians());
        let may_step = must_step || step.stepping.is_none_or(|it| it.is_supported);
        let reach = settings.unlock_distance * if step.stepping.is_some() { LAST_RESORT } else { 1.0 };
        hold.strained = if gap > settings.unlock_distance { hold.strained + step.dt } else { 0.0 };
        let is_astray = || {
            let wanted = toe + horizontal(step.contact.landing_offset);
            let is_unsettled =
                self.rested > RESTING[1] && hold.anchor.distance(wanted) > settings.settle_distance;
            match step.stepping {
                // A strain that passes sooner than a step would is not worth one.
                Some(_) => gap > reach || (may_step && (is_unsettled || hold.strained > settings.step_time)),
                None => gap > reach && !settings.drag,
            }
        };
        let reason = if !wants_lock {
            Reason::ContactEnded
        } else if may_step && is_twisted() {
            Reason::TurnedTooMuch
        } else if is_astray() {
            Reason::TooFar
        } else {
            self.brake(&mut hold);
            let dragged =
                if gap > reach { toe + (hold.anchor - toe).clamp_length_max(reach) } else { hold.anchor };
            if step.dt > 0.0 {
                hold.velocity = (dragged - hold.anchor) / step.dt;
            }
            self.hold = Some(Hold { anchor: dragged, ..hold });
            return None;
        };
        // Letting go from the last frame keeps a sudden lift-off as it was animated, and a quick step
        // must be over before the next one begins.
        let swing =
            step.contact.time_to_contact.filter(|_| !wants_lock).map_or(f32::MAX, |time| time + step.dt);
        let is_quick = wants_lock && step.stepping.is_some();
        let duration =
            if is_quick { settings.step_time } else { settings.blend_out.min(swing.max(QUICKEST_RELEASE)) };
        self.blend.switch(last_anchor - before.0, hold.velocity - before.1, duration);
        self.hold = None;
        self.replant = wants_lock.then_some((reason, (0.2 * gap).min(0.04 * step.scale)));
        if is_quick {
            self.begin_step(reason, gap, step);
        }
        Some(reason)
    }
}
