//! What is known of the body and its feet on one frame.

use crate::math::smoothstep;
use glam::Vec3;

use crate::math::{ease, horizontal};

/// Slower than this, a body has no way of travel. In m/s for the reference leg.
const STANDING_SPEED: f32 = 0.2;
/// The body's velocity is taken over about this many seconds, which evens out a step.
const VELOCITY_MEMORY: f32 = 0.35;
/// And its climb over this many.
const CLIMB_MEMORY: f32 = 0.08;
/// Until a landing has been seen, a toe is expected this many seconds of travel ahead of the pelvis.
const USUAL_LEAD: f32 = 0.39;
/// This share of that lead shortens with the stride. The rest is the length of the foot.
const STRIDE_CENTRE: f32 = 0.72;
/// No toe lands further ahead than this, in metres for the reference leg.
const LONGEST_LEAD: f32 = 0.62;
/// Where only the toe's contact is known, the heel is taken to land this many seconds before it.
const HEEL_LEAD: f32 = 0.08;

/// When one foot is down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// Seconds until any part of it is, if known: zero while one is.
    pub until_down: Option<f32>,
    /// Likewise for its toe.
    pub until_toe: Option<f32>,
    /// From its toe to where that next lands on the flat, where the future is known.
    pub to_landing: Option<Vec3>,
    /// How much of the fitting it gets, from 0 to 1.
    pub weight: f32,
}

impl Timing {
    /// From the seconds until its heel and its toe are down, which are infinite where they are not known.
    pub fn of(&[heel, toe]: &[f32; 2], weight: f32) -> Self {
        let known = |wait: f32| wait.is_finite().then_some(wait.max(0.0));
        let first = if heel.is_finite() { heel.min(toe) } else { toe - HEEL_LEAD };
        Self { until_down: known(first), until_toe: known(toe), to_landing: None, weight }
    }

    pub(super) fn is_down(&self) -> bool {
        self.until_down == Some(0.0)
    }
}

/// What the character does on one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Situation {
    pub dt: f32,
    /// The height of the flat floor that the pose was made for. Without one, the fitting fades out.
    pub plane: Option<f32>,
    /// The travel that the root did not make on this frame, if it keeps to the stride that is asked of it.
    pub withheld: Option<Vec3>,
    pub is_airborne: bool,
    /// 0 keeps the pelvis as it is.
    pub pelvis_weight: f32,
    /// How far the pelvis was moved on the flat, and the most that it may be on the level in all.
    pub moved: Vec3,
    pub max_pelvis_shift: f32,
}

/// The body's motion, as it would be on the flat at its whole stride.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    pub dt: f32,
    pub scale: f32,
    /// On the level.
    pub pelvis: Vec3,
    pub plane: f32,
    /// How far the plane has risen on this frame.
    pub climbed: f32,
    /// The part of that which is more than its steady climb, as when a capsule mounts a step.
    pub jolted: f32,
    /// That climb, in m/s.
    climb: f32,
    pub withheld: Vec3,
    pub velocity: Vec3,
    /// The unit vector along `velocity`, or zero while it stands.
    pub way: Vec3,
    /// How far ahead of the pelvis a toe lands, in seconds of travel, once one has been seen to.
    pub seen_lead: Option<f32>,
    /// The share of its stride that the root is expected to make until the next landing.
    pub stride: f32,
    pub is_airborne: bool,
    pub frames: u32,
}

impl Travel {
    pub fn new(scale: f32) -> Self {
        Self { scale, stride: 1.0, ..Self::default() }
    }

    pub fn follow(&mut self, pelvis: Vec3, plane: f32, situation: &Situation) {
        let (pelvis, dt) = (horizontal(pelvis), situation.dt);
        self.withheld = horizontal(situation.withheld.unwrap_or_default());
        if self.frames > 0 && dt > 0.0 {
            let velocity = (pelvis - self.pelvis + self.withheld) / dt;
            // A new character has no past to average over.
            let share = ease(dt, VELOCITY_MEMORY).max(1.0 / self.frames as f32);
            (self.velocity, self.climbed) = (self.velocity.lerp(velocity, share), plane - self.plane);
            let share = if self.is_airborne || situation.is_airborne { 1.0 } else { ease(dt, CLIMB_MEMORY) };
            self.climb += (self.climbed / dt - self.climb) * share;
            self.jolted = self.climbed - self.climb * dt;
        } else {
            (self.climbed, self.jolted) = (0.0, 0.0);
        }
        let moves = self.velocity.length() > STANDING_SPEED * self.scale;
        self.way = if moves { self.velocity.normalize() } else { Vec3::ZERO };
        (self.pelvis, self.plane, self.dt) = (pelvis, plane, dt);
        self.frames = self.frames.saturating_add(u32::from(dt > 0.0 || self.frames == 0));
    }

    /// `way`, which shrinks to nothing at the speed of hips that only sway.
    pub fn sure_way(&self) -> Vec3 {
        self.way * smoothstep(1.0, 2.5, self.velocity.length() / (STANDING_SPEED * self.scale))
    }

    pub fn lead(&self) -> f32 {
        self.seen_lead.unwrap_or(USUAL_LEAD).min(LONGEST_LEAD * self.scale / self.velocity.length())
    }

    /// How far a landing `seconds` from now comes short for each share of the stride that is not made.
    pub fn shortening(&self, seconds: f32) -> Vec3 {
        self.velocity * (seconds + self.lead() * STRIDE_CENTRE)
    }
}
