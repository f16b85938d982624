//! One whole foot of the `runtime` lock: how far it rises, pitches and turns, so that its heel and ball rest.

use glam::{Quat, Vec3};

use super::{FootReport, LockState, SoleInput};
use crate::ik::Stance;
use crate::math::{horizontal, sin_cos_near, smoothstep};
use crate::rig::{LegPose, Sole};
use crate::settings::RuntimeSettings;

/// A part that lands this near the model's plane rests on it, in metres for the reference leg.
const NEAR_PLANE: f32 = 0.06;
/// However soon the next contact comes, a part takes at least this many seconds to let go.
const QUICKEST_RELEASE: f32 = 0.12;
/// A part starts to settle this many leads before it is down, since it has further to come than to stop.
const SETTLING_LEADS: f32 = 2.0;
/// A foot stops turning ahead of its contact only within this many radians of it.
const LONGEST_TURN: f32 = 0.12;
/// A flat foot is being turned from this many radians a second.
const TWISTING_RATE: f32 = 1.0;

/// In radians. It is less than offline, since a heel that lifts for reach bends the toes further.
const MOST_TOE_BEND: f32 = 0.6;
/// The tangent of half the furthest that a foot is pitched.
const MOST_PITCH: f32 = 0.22;

/// What a correction follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Leader {
    #[default]
    Nothing,
    /// The correction of the foot's other part, so that the foot pitches as it was animated.
    OtherPart,
    Held,
}

/// One number that follows a source, and hides each change of source.
#[derive(Clone, Copy, Debug, Default)]
struct Follower {
    source: Leader,
    /// The cubic that hides the last change, lowest power first, in the share of it that is over.
    blend: [f32; 4],
    /// The share of it that is left, and how much of it passes in a second.
    left: f32,
    pace: f32,
    value: f32,
    rate: f32,
}

impl Follower {
    /// `wanted` is the source's value and rate. A new source is reached in `duration` seconds.
    #[inline(always)]
    fn follow(&mut self, source: Leader, wanted: (f32, f32), duration: f32, dt: f32) {
        if std::mem::replace(&mut self.source, source) != source {
            // From the last frame, so that this one already moves toward the new source.
            let time = duration + dt;
            let (jump, drift) = (self.value - (wanted.0 - wanted.1 * dt), (self.rate - wanted.1) * time);
            self.blend = [jump, drift, -3.0 * jump - 2.0 * drift, 2.0 * jump + drift];
            (self.left, self.pace) = if time > 0.0 { (1.0, time.recip()) } else { (0.0, 0.0) };
        }
        (self.value, self.rate) = wanted;
        if self.left > 0.0 {
            self.left = (self.left - self.pace * dt).max(0.0);
            let ([a, b, c, d], t) = (self.blend, 1.0 - self.left);
            self.value += (a + b * t) + (c + d * t) * (t * t);
            self.rate += (b + (2.0 * c + 3.0 * d * t) * t) * self.pace;
        }
    }

    fn state(&self) -> LockState {
        match (self.source, self.left > 0.0) {
            (_, true) => LockState::Blending,
            (Leader::Held, _) => LockState::Locked,
            _ => LockState::Free,
        }
    }
}

/// What a whole foot is told on each frame.
pub(super) struct SoleStep<'a> {
    pub leg: &'a LegPose,
    pub sole: &'a Sole,
    pub input: &'a SoleInput,
    /// The world height of the floor that the pose was made for.
    pub plane_height: f32,
    /// Whether the foot is stepping to a new plant within one contact.
    pub is_replanting: bool,
    pub dt: f32,
    pub scale: f32,
    pub settings: &'a RuntimeSettings,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SoleLock {
    /// Of the heel and the ball.
    rises: [Follower; 2],
    /// How far each is above the plane where it rests, if the game does not say.
    own_rests: [f32; 2],
    were_down: [bool; 2],
    yaw: Follower,
    /// The yaw that keeps a flat foot's heading.
    held_yaw: f32,
    /// For how many seconds that has been growing.
    twisting: f32,
    /// On the last frame: each part's height over its rest, and the way from heel to toe before and after the yaw.
    last: Option<([f32; 2], Vec3, Vec3)>,
    was_toe_locked: bool,
    /// How far the lower of the heel and the ball is above its least height.
    pub room: f32,
}

impl SoleLock {
    /// The foot's stance, and how far its toe must go on this frame for a heel that is down alone to stay.
    #[inline(always)]
    pub fn update(&mut self, step: &SoleStep) -> (Stance, Vec3) {
        let SoleStep { leg, sole, input, plane_height, .. } = *step;
        let (heights, [heel_rise, ball_rise]) = self.settle(step);
        let length = leg.toe - leg.ankle - sole.ankle_to_heel(leg);
        let pitch = raising_heel(-length, horizontal(leg.sole_across()), heel_rise - ball_rise);
        let pitched = horizontal(pitch * length);
        let yaw = self.turn(pitched, step);
        let turned = yaw * pitched;
        let on_heel = input.heel.wait() < input.toe.wait();
        let roll = self.last.filter(|_| on_heel).map_or(Vec3::ZERO, |(.., last)| turned - last);
        self.last = Some((heights, pitched, turned));
        let tip_above = input.tip_above_least.unwrap_or_else(|| sole.tip(leg).y - plane_height);
        self.room = self.room.min(tip_above + ball_rise).max(0.0);
        let stance = Stance { rise: ball_rise, tilt: yaw * pitch, toe_end_height: None }.with_tip_raised(
            leg,
            -tip_above,
            MOST_TOE_BEND,
        );
        // What the toes cannot bend out of the floor, the foot rises by. Where only toes are held, heights are kept.
        let tip = stance
            .toe_end_height
            .filter(|_| input.tip_above_least.is_none() && tip_above > -3.0 * NEAR_PLANE * step.scale);
        let lacking = tip.map_or(0.0, |tip| leg.toe_end.y - tip_above - tip);
        (
            Stance {
                rise: ball_rise + lacking,
                toe_end_height: stance.toe_end_height.map(|tip| tip + lacking),
                ..stance
            },
            roll,
        )
    }

    /// How far the heel and the ball are above their rests, and how far each is raised.
    #[inline(always)]
    fn settle(&mut self, step: &SoleStep) -> ([f32; 2], [f32; 2]) {
        let SoleStep { leg, sole, input, settings, .. } = *step;
        let (parts, lead) = ([&input.heel, &input.toe], SETTLING_LEADS * settings.lead);
        let over_plane = [sole.heel(leg).y - step.plane_height, sole.ball(leg).y - step.plane_height];
        let is_held =
            [parts[0].wait() <= lead && !step.is_replanting, parts[1].wait() <= lead && !step.is_replanting];
        // A part that is held comes first, since the other may follow it.
        let heights = if is_held[0] {
            let heel = self.settle_part::<0>(step, over_plane[0], is_held);
            [heel, self.settle_part::<1>(step, over_plane[1], is_held)]
        } else {
            let ball = self.settle_part::<1>(step, over_plane[1], is_held);
            [self.settle_part::<0>(step, over_plane[0], is_held), ball]
        };
        let least = |index: usize| {
            // What is animated far under the plane is not on it.
            let from_plane = || {
                over_plane[index]
                    * smoothstep(-3.0 * NEAR_PLANE, -2.0 * NEAR_PLANE, over_plane[index] / step.scale)
            };
            -parts[index].above_least.unwrap_or_else(from_plane)
        };
        let least = [least(0), least(1)];
        self.room = (self.rises[0].value - least[0]).min(self.rises[1].value - least[1]).max(0.0);
        (heights, [self.rises[0].value.max(least[0]), self.rises[1].value.max(least[1])])
    }

    /// Steps the rise of the heel (0) or the ball (1), and gives how far that part is above its rest.
    #[inline(always)]
    fn settle_part<const PART: usize>(
        &mut self,
        step: &SoleStep,
        over_plane: f32,
        is_held: [bool; 2],
    ) -> f32 {
        let (part, dt, settings) = ([&step.input.heel, &step.input.toe][PART], step.dt, step.settings);
        let (rest, near) = (&mut self.own_rests[PART], NEAR_PLANE * step.scale);
        if self.rises[PART].source != Leader::Held {
            *rest = 0.0;
        } else if self.were_down[PART] {
            // Once it is down, its rest never jumps. It comes down with a blend, and goes along with a lift.
            *rest = rest.min(over_plane.max(0.0)).clamp(over_plane - 0.99 * near, over_plane + 2.0 * near);
        }
        let was_down = std::mem::replace(&mut self.were_down[PART], part.in_contact && is_held[PART]);
        // Far from the plane it is on something else, so it goes on as animated until it is down.
        let is_elsewhere = part.above_rest.is_none()
            && !was_down
            && (over_plane - self.own_rests[PART]).abs() > NEAR_PLANE * step.scale;
        if is_elsewhere && part.in_contact {
            self.own_rests[PART] = over_plane;
        }
        let (height, other) =
            (part.above_rest.unwrap_or(over_plane - self.own_rests[PART]), &self.rises[1 - PART]);
        let (source, wanted) = if is_held[PART] && (part.in_contact || !is_elsewhere) {
            let risen = self.last.as_ref().map_or(0.0, |(last, ..)| height - last[PART]);
            // A larger jump is a change of rest, not motion.
            let is_motion = dt > 0.0 && risen.abs() < NEAR_PLANE * step.scale;
            (Leader::Held, (-height, if is_motion { -risen / dt } else { 0.0 }))
        } else if other.source == Leader::Held && is_held[1 - PART] {
            (Leader::OtherPart, (other.value, other.rate))
        } else {
            (Leader::Nothing, (0.0, 0.0))
        };
        let duration = match source {
            _ if self.last.is_none() => -dt,
            Leader::Held => part.wait().max(0.5 * settings.blend_in),
            _ => settings.blend_out.min(part.wait().max(QUICKEST_RELEASE)),
        };
        self.rises[PART].follow(source, wanted, duration, dt);
        height
    }

    /// The turn about the vertical that stops a flat foot from spinning. `heading` is from heel to toe.
    #[inline(always)]
    fn turn(&mut self, heading: Vec3, step: &SoleStep) -> Quat {
        let SoleStep { input, dt, settings, .. } = *step;
        let wait = input.heel.wait().max(input.toe.wait());
        let last = self.last.map_or(heading, |(_, last, _)| last);
        let back = || heading.cross(last).y / (0.5 * (heading + last)).length_squared().max(1e-8);
        // A quick pivot that was stopped early would be left far from its animation.
        let is_due = || self.yaw.source == Leader::Held || back().abs() * wait <= LONGEST_TURN * dt;
        if wait <= settings.lead && !step.is_replanting && is_due() {
            let back = back();
            let (rate, duration) =
                (if dt > 0.0 { back / dt } else { self.yaw.rate }, wait.max(0.5 * settings.blend_in));
            if self.yaw.source != Leader::Held {
                // Where the slowing turn comes to rest.
                self.held_yaw = self.yaw.value + (self.yaw.rate - rate) * duration / 3.0;
            }
            // A foot that will step may have to wait its turn.
            let most = settings.max_yaw.to_radians() * if settings.quick_steps { 1.5 } else { 1.0 };
            self.held_yaw = (self.held_yaw + back).clamp(-most, most);
            self.yaw.follow(Leader::Held, (self.held_yaw, rate), duration, dt);
        } else {
            let duration = if step.is_replanting { settings.step_time } else { settings.blend_out };
            self.yaw.follow(Leader::Nothing, (0.0, 0.0), duration, dt);
        }
        let is_twisting =
            self.yaw.source == Leader::Held && self.yaw.rate * self.yaw.value.signum() > TWISTING_RATE;
        self.twisting = if is_twisting { self.twisting + dt } else { 0.0 };
        let (sine, cosine) = sin_cos_near(0.5 * self.yaw.value);
        Quat::from_xyzw(0.0, sine, 0.0, cosine)
    }

    /// How far a flat foot is turned from its animation, in radians, and for how many seconds that has been growing.
    #[inline]
    pub fn twist(&self) -> [f32; 2] {
        if self.yaw.source == Leader::Held { [self.yaw.value.abs(), self.twisting] } else { [0.0; 2] }
    }

    #[inline]
    pub fn holds_heel(&self) -> bool {
        self.rises[0].source == Leader::Held
    }

    /// How firmly the heel is held on its surface, from 0 to 1.
    #[inline]
    pub fn heel_weight(&self) -> f32 {
        if self.holds_heel() { 1.0 - self.rises[0].left } else { 0.0 }
    }

    /// Turns the report of the foot's lock into one of its toe and its heel. A heel that is held is at `heel`.
    #[inline]
    pub fn report(&mut self, report: &mut FootReport, input: &SoleInput, heel: Option<Vec3>, is_first: bool) {
        if report.state == LockState::Refused {
            report.heel_state = if heel.is_some() { LockState::Refused } else { LockState::Free };
        } else if report.is_locked() {
            // A part is locked once it is down, and both the foot and its own height have come to rest.
            let is_at_rest = report.state == LockState::Locked;
            let state = |rise: &Follower, is_down: bool| match rise.state() {
                LockState::Locked if !(is_at_rest && is_down) => LockState::Blending,
                state => state,
            };
            (report.heel_state, report.heel_anchor) = (state(&self.rises[0], input.heel.in_contact), heel);
            report.state = state(&self.rises[1], input.toe.in_contact);
            if self.rises[0].source != Leader::Held && input.never_steps {
                report.heel_state = LockState::Free;
            }
            if self.rises[1].source != Leader::Held {
                (report.state, report.anchor, report.weight) = (LockState::Free, None, 0.0);
            }
        }
        report.stepped = report.is_locked() && !self.was_toe_locked && !is_first;
        self.was_toe_locked = report.is_locked();
    }
}

/// The turn about `across` that raises the end of `arm` by `rise`. A foot too steep for that turns less.
#[inline]
fn raising_heel(arm: Vec3, across: Vec3, rise: f32) -> Quat {
    // Most of the time, the heel and the ball rise together.
    if rise == 0.0 {
        return Quat::IDENTITY;
    }
    let axis = across.normalize_or_zero();
    let lever = axis.cross(arm).y;
    let gearing =
        smoothstep(0.0, 0.1, lever * lever.abs() * across.length_squared() / arm.length_squared().max(1e-12));
    // The tangent of half the angle, from the quadratic that the turned arm's height gives.
    let root = (lever * lever - rise * (2.0 * arm.y + rise)).max(0.0).sqrt();
    let tangent = (gearing * rise / (lever + root).max(1e-6)).clamp(-MOST_PITCH, MOST_PITCH);
    Quat::from_vec4((axis * tangent).extend(1.0)).normalize()
}
