//! Lowers the pelvis and bends the legs, for feet that the ground has moved.

use glam::{Quat, Vec3, Vec3A};

use super::foot::Fitting;
use super::swing::Moving;
use crate::ik::{HeelLever, Hinge, LegTargets, Stance};
use crate::lock::springs::{Body, Give, Leash, LegSprings};
use crate::math::{ease, horizontal, smoothstep};
use crate::rig::{LegPose, SolvedLeg};

/// The ankle and the pelvis take up quick changes, since a knee that did would pop.
const GIVE: Give = Give {
    most_pelvis_push: 40.0,
    pelvis_softness: Vec3A::new(0.28, 1.2, 0.28),
    pelvis_frequency: Vec3A::new(7.0, 6.4, 7.0),
    limb_softness: Vec3A::new(29.0, 2.2, 0.14),
    limb_frequency: Vec3A::new(28.0, 15.0, 56.0),
};
/// A foot is held more and more firmly within this many seconds of the ground.
const GRIP_TIME: f32 = 0.09;
/// The furthest that a raised heel is lowered to spare its knee, in radians.
const MOST_HEEL_DROP: f32 = 0.6;
/// The pelvis sinks by this share of the feet's rise or fall, up to this much of that for the reference leg.
const CROUCH: [f32; 2] = [0.18, 0.34];
/// In seconds: the need to sink is eased by the first, and the pelvis follows that by the second.
const DROP_LAGS: [f32; 2] = [0.17, 0.3];
/// The ground does not straighten a knee past this many radians.
const SAFE_BEND: f32 = 0.24;
const BEND_LAG: f32 = 0.07;
/// Bends of less than this many radians are all alike.
const STRAIGHT: f32 = 0.02;
/// Before the pelvis sinks, a knee straightens by this share, and a heel lifts by this many radians.
const SPARE: [f32; 2] = [0.6, 0.27];

/// One leg and where its foot should be.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    leg: LegPose,
    stance: Stance,
    toe: Vec3,
    ankle: Vec3,
    /// How much further the knee must bend, eased in `x`.
    bend: Moving<Vec3>,
}

#[derive(Clone, Debug)]
pub(super) struct Legs {
    reaches: Vec<Reach>,
    limbs: Vec<LegSprings>,
    body: Body,
    /// How far the pelvis is lowered: as needed lately, and eased in `x`.
    drop: Option<(f32, Moving<Vec3>)>,
    scale: f32,
    pub pelvis_offset: Vec3,
}

impl Legs {
    pub fn new(count: usize, scale: f32) -> Self {
        let (reaches, limbs) = (vec![Reach::default(); count], vec![LegSprings::default(); count]);
        Self { reaches, limbs, body: Body::default(), drop: None, scale, pelvis_offset: Vec3::ZERO }
    }

    pub fn reset(&mut self) {
        self.reaches.fill(Reach::default());
        self.limbs.fill(LegSprings::default());
        (self.body, self.drop, self.pelvis_offset) = Default::default();
    }

    /// Sends one foot `weight` of the way to its `fitting`. It lands in `left` seconds, and has been in the air
    /// for `aloft`.
    pub fn aim(
        &mut self,
        index: usize,
        leg: LegPose,
        fitting: &Fitting,
        weight: f32,
        [left, aloft]: [f32; 2],
    ) {
        let (toe, tilt) = (leg.toe + fitting.toe * weight, Quat::IDENTITY.lerp(fitting.tilt, weight));
        let tip = toe.y + (tilt * (leg.toe_end - leg.toe)).y + fitting.tip_lift * weight;
        let stance = Stance { rise: toe.y - leg.toe.y, tilt, toe_end_height: Some(tip) };
        let (tilted, limb) = (stance.tilted(&leg), &mut self.limbs[index]);
        (limb.hinge, limb.lever) =
            (Hinge::new(leg.hip, leg.knee, leg.ankle, leg.knee_axis), HeelLever::new(&tilted));
        limb.weight = smoothstep(GRIP_TIME, 0.0, left.min(aloft));
        let room = 0.9 * fitting.room.max(0.0) * (1.0 - limb.weight);
        (limb.room, limb.least_bend) = (Some(room), SAFE_BEND);
        let length = leg.toe.distance(leg.ankle).max(1e-6);
        limb.least_lift = -(0.7 * (fitting.heel_room - room) / length).clamp(0.0, MOST_HEEL_DROP);
        let reach = &mut self.reaches[index];
        *reach = Reach { leg, stance, toe, ankle: toe + tilted.ankle - leg.toe, ..*reach };
    }

    /// Steps the pelvis and the knees. The plane has `jolted` up by more than its steady climb.
    pub fn update(&mut self, leash: Leash, pelvis_weight: f32, jolted: f32, dt: f32) {
        let limit = leash.drop * pelvis_weight.min(1.0);
        let needed = self.reaches.iter().map(Reach::drop).fold(-limit, f32::max);
        let is_new = self.drop.is_none();
        // A knee that is a little bent takes up a change of length without a jerk.
        let uneven = self.reaches.iter().map(|it| it.stance.rise.abs()).fold(0.0, f32::max);
        let needed = (needed + CROUCH[0] * uneven.min(CROUCH[1] * self.scale)).min(limit);
        let (lately, drop) =
            self.drop.get_or_insert((needed, Moving { value: Vec3::X * needed, rate: Vec3::ZERO }));
        *lately += (needed - *lately) * ease(dt, DROP_LAGS[0]);
        drop.value.x += jolted * pelvis_weight.min(1.0);
        drop.settle(Vec3::X * *lately, DROP_LAGS[1], dt);
        let sunk = Vec3::NEG_Y * eased_within(drop.value.x, limit);
        let leash = Leash { from: leash.from + sunk, ..leash };
        for (limb, reach) in self.limbs.iter_mut().zip(&mut self.reaches) {
            limb.toe_to_hip = (reach.leg.hip + sunk - reach.toe).into();
            // At a dead straight knee, a rounding error in its length would be a bend.
            let [needed, own] = [limb.hinge.bend_for(reach.ankle - reach.leg.hip - sunk), limb.hinge.bend()]
                .map(|bend| (bend * bend + STRAIGHT * STRAIGHT).sqrt());
            let bend = Vec3::X * (needed - own).max(0.0);
            if is_new {
                reach.bend.value = bend;
            }
            reach.bend.settle(bend, BEND_LAG, dt);
            limb.start_bend = limb.hinge.bend() + reach.bend.value.x;
        }
        // With no time passing, the springs stay as they are and the legs take up any change.
        if dt > 0.0 {
            self.pelvis_offset =
                self.body.update(&mut self.limbs, pelvis_weight, (&GIVE, &leash), self.scale, dt) + sunk;
        }
    }

    pub fn pose(&self, index: usize) -> (SolvedLeg, LegTargets) {
        let Reach { leg, stance, toe, .. } = &self.reaches[index];
        self.limbs[index].pose(leg, *stance, *toe, self.pelvis_offset)
    }
}

impl Reach {
    /// How far the pelvis must sink for the leg to be no longer than it was, once its knee has straightened
    /// and its heel has lifted a little. It is negative where the pelvis may rise.
    fn drop(&self) -> f32 {
        let LegPose { hip, knee, ankle, toe, .. } = self.leg;
        let (animated, straight) = (hip.distance(ankle), hip.distance(knee) + knee.distance(ankle));
        let height = |ankle: Vec3| {
            (animated * animated - horizontal(ankle - hip).length_squared())
                .max(0.25 * animated * animated)
                .sqrt()
        };
        let exact = ankle.y - self.ankle.y + height(ankle) - height(self.ankle);
        let spare = SPARE[0] * (straight - animated) + SPARE[1] * horizontal(toe - ankle).length();
        exact - exact.clamp(0.0, spare.max(0.0))
    }
}

/// `value` as far as half of `limit`, and from there ever nearer to that.
fn eased_within(value: f32, limit: f32) -> f32 {
    let (half, free) = (0.5 * limit, value.clamp(-0.5 * limit, 0.5 * limit));
    free + half * ((value - free) / half.max(1e-9)).tanh()
}
