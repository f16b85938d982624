//! Shares the stretch that placed toes put on the legs between pelvis, heels and knees.
//!
//! Each of those corrections is a damped spring at rest at zero, and each leg is a constraint
//! between them: hip to ankle must be the length that the knee's bend gives. Solving for the bend,
//! not the length, is what keeps a nearly straight knee from popping.

use glam::{Vec3, Vec3A};

use crate::ik::{HeelLever, Hinge, LEAST_BEND, LegGoal, LegTargets, Stance, solve_leg};
use crate::rig::{LegPose, SolvedLeg};

const MAX_LIFT: f32 = 0.6;
/// In radians a second.
const HELD_SLACK_FREQUENCY: f32 = 100.0;
const MAX_ROUNDS: usize = 4;

/// A foot that was out of reach takes this many seconds to stop pointing at its anchor.
const LETTING_GO: f32 = 0.12;

/// A leg this near its length, in metres for the reference leg, needs no further round.
const SETTLED: f32 = 1e-4;

/// How readily each correction gives. Softness is the inverse of stiffness, and frequencies are in radians a second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Give {
    /// The legs never push the pelvis harder than this, in m/s² for the reference leg.
    pub most_pelvis_push: f32,
    pub pelvis_softness: Vec3A,
    pub pelvis_frequency: Vec3A,
    /// Of the heel's lift, the knee's bend, and a free foot's slack.
    pub limb_softness: Vec3A,
    pub limb_frequency: Vec3A,
}

impl Give {
    /// `share` of the way to `other`.
    #[inline]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            most_pelvis_push: self.most_pelvis_push
                + (other.most_pelvis_push - self.most_pelvis_push) * share,
            pelvis_softness: self.pelvis_softness.lerp(other.pelvis_softness, share),
            pelvis_frequency: self.pelvis_frequency.lerp(other.pelvis_frequency, share),
            limb_softness: self.limb_softness.lerp(other.limb_softness, share),
            limb_frequency: self.limb_frequency.lerp(other.limb_frequency, share),
        }
    }
}

/// Where the pelvis may go, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leash {
    /// How far it has been moved already.
    pub from: Vec3,
    /// The most that it may be moved in all: on the level, and up or down.
    pub shift: f32,
    pub drop: f32,
}

impl Leash {
    /// How freely a pelvis at `offset` still moves along each axis, from 0 to 1. It stiffens toward its limits, so that
    /// it does not strike them.
    #[inline]
    fn freedom(&self, offset: Vec3A) -> Vec3A {
        let (whole, limits) =
            (offset + Vec3A::from(self.from), Vec3A::new(self.shift, self.drop, self.shift) + 1e-6);
        let squares = whole * whole;
        let used = Vec3A::new(squares.x + squares.z, squares.y, squares.x + squares.z) / (limits * limits);
        (1.0 - used).max(Vec3A::ZERO)
    }

    #[inline]
    fn hold(&self, offset: Vec3A) -> Vec3A {
        let (from, whole) = (Vec3A::from(self.from), offset + Vec3A::from(self.from));
        whole.with_y(0.0).clamp_length_max(self.shift).with_y(whole.y.clamp(-self.drop, self.drop)) - from
    }
}

/// Three critically damped springs, stepped by implicit Euler so that no time step can upset them.
#[derive(Clone, Copy, Debug, Default)]
struct Springs {
    value: Vec3A,
    last: Vec3A,
    velocity: Vec3A,
    /// How far a unit force moves each within this step.
    compliance: Vec3A,
}

impl Springs {
    /// `frequency` is in radians a second, and `softness` is the inverse of stiffness.
    #[inline]
    fn coast(&mut self, softness: Vec3A, frequency: Vec3A, dt: f32) {
        let periods = (frequency * dt).recip();
        let (inertia, drag) = (periods * periods, 2.0 * periods);
        let share = (inertia + drag + 1.0).recip();
        self.last = self.value;
        self.value = (inertia * (self.value + self.velocity * dt) + drag * self.value) * share;
        self.compliance = share * softness;
    }

    /// How far each moves for a unit force along `slope`: not at all where `stretch` pushes it into a limit.
    #[inline]
    fn yielding(&self, slope: Vec3A, stretch: f32, min: Vec3A, max: Vec3A) -> Vec3A {
        let push = slope * -stretch;
        let is_stopped =
            push.cmplt(Vec3A::ZERO) & self.value.cmple(min) | push.cmpgt(Vec3A::ZERO) & self.value.cmpge(max);
        Vec3A::select(is_stopped, Vec3A::ZERO, self.compliance * slope)
    }

    #[inline]
    fn settle(&mut self, dt: f32) {
        // Flushing the tail keeps a long rest out of slow subnormal numbers.
        self.value = Vec3A::select(self.value.abs().cmplt(Vec3A::splat(1e-9)), Vec3A::ZERO, self.value);
        self.velocity = (self.value - self.last) / dt;
    }
}

/// One leg's inputs for a frame, and its springs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LegSprings {
    pub hinge: Hinge,
    pub lever: HeelLever,
    /// From the toe's target to the animated hip.
    pub toe_to_hip: Vec3A,
    /// How firmly the toe is held, from 0 to 1.
    pub weight: f32,
    /// That, but slow to let go.
    pointing: f32,
    /// How firmly the heel is held down, from 0 to 1.
    pub heel_weight: f32,
    /// How far a heel that is well off the ground may be lowered, as a negative lift in radians.
    pub least_lift: f32,
    /// How far the foot may be pushed down its leg. Without this, the knee bends for the whole of any such push.
    pub room: Option<f32>,
    /// The bend that the knee's spring rests at: the animated one, or more on raised ground.
    pub start_bend: f32,
    /// It is not straightened past this many radians, since it could not bend again gently.
    pub least_bend: f32,
    /// The heel's lift, the knee's bend, and the slack: how far the foot falls short along the leg.
    springs: Springs,
    /// The unit vector from the lifted ankle to the hip.
    up_leg: Vec3A,
    /// How much further apart they are than the bend and the slack allow.
    stretch: f32,
    /// The rate of change of `stretch` with each of `springs`.
    slopes: Vec3A,
}

impl LegSprings {
    #[inline]
    fn max_lift(&self) -> f32 {
        MAX_LIFT * (1.0 - self.heel_weight).powi(3)
    }

    #[inline]
    fn least_slack(&self) -> f32 {
        self.room.map_or(f32::MIN, |room| -room)
    }

    /// Poses `leg` as the springs have it, with its toe at `toe`. Also gives the targets of that pose.
    #[inline(always)]
    pub(crate) fn pose(
        &self,
        leg: &LegPose,
        stance: Stance,
        toe: Vec3,
        pelvis_offset: Vec3,
    ) -> (SolvedLeg, LegTargets) {
        let [lift, bend, slack] = self.springs.value.to_array();
        let (ankle, miss) = (
            toe + Vec3::from(self.lever.at(lift).0),
            Vec3::from(self.up_leg * slack.max(self.least_slack())),
        );
        // A foot falls short along its leg, but is never pushed down it into the floor.
        let miss = if miss.y > 0.0 || self.room.is_some() { miss } else { Vec3::ZERO };
        // A held foot that falls short points at its anchor; a free one keeps its shape.
        let goal = LegGoal {
            pelvis_offset,
            bend_change: bend + self.start_bend - self.hinge.bend(),
            ankle: ankle + miss,
            toe: toe + miss * (1.0 - self.pointing),
            stance: Stance { rise: stance.rise + miss.y.min(0.0), ..stance },
        };
        let solved = solve_leg(leg, &self.hinge, &goal);
        (solved, LegTargets { ankle, toe, toe_end: toe + solved.pose.toe_end - solved.pose.toe })
    }

    #[inline(always)]
    fn measure(&mut self, pelvis_offset: Vec3A) {
        let [lift, bend, slack] = self.springs.value.to_array();
        let (arm, arm_slope) = self.lever.at(lift);
        let (up_leg, distance) = (self.toe_to_hip + pelvis_offset - arm).normalize_and_length();
        let (length, length_slope) = self.hinge.length_at(self.start_bend + bend);
        // A dead straight knee has no slope, and would prop the pelvis up instead of bending.
        let bend_slope = (-length_slope).max(0.25 * LEAST_BEND * length);
        (self.up_leg, self.stretch) = (up_leg, distance - length - slack);
        self.slopes = Vec3A::new(-up_leg.dot(arm_slope), bend_slope, -1.0);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pelvis: Springs,
}

impl Body {
    /// Steps every spring by `dt` and returns the pelvis's offset.
    #[inline(always)]
    pub(crate) fn update(
        &mut self,
        limbs: &mut [LegSprings],
        pelvis_weight: f32,
        (give, leash): (&Give, &Leash),
        scale: f32,
        dt: f32,
    ) -> Vec3 {
        let (drifting, most_push) =
            (self.pelvis.value + self.pelvis.velocity * dt, give.most_pelvis_push * scale * dt * dt);
        self.pelvis.coast(give.pelvis_softness * pelvis_weight, give.pelvis_frequency, dt);
        self.pelvis.value = leash.hold(self.pelvis.value);
        self.pelvis.compliance *= leash.freedom(self.pelvis.value);
        // Angles count by the distance that they move the reference leg.
        let per_radian = (scale * scale).recip();
        for limb in limbs.iter_mut() {
            limb.pointing = limb.weight.max(limb.pointing - dt / LETTING_GO);
            let slack_softness = 0.002 + give.limb_softness.z * (1.0 - limb.weight).powi(2);
            // What a foot fell short by in the air must be gone once it is down.
            let frequency = give.limb_frequency.max(Vec3A::Z * HELD_SLACK_FREQUENCY * limb.weight);
            limb.springs.coast((give.limb_softness * per_radian).with_z(slack_softness), frequency, dt);
            limb.springs.value = limb
                .springs
                .value
                .min(Vec3A::new(limb.max_lift(), f32::MAX, f32::MAX))
                .max(Vec3A::new(f32::MIN, f32::MIN, limb.least_slack()));
            limb.measure(self.pelvis.value);
        }
        for round in 0..MAX_ROUNDS {
            if round > 0 && limbs.iter().all(|limb| limb.stretch.abs() < SETTLED * scale) {
                break;
            }
            // Measuring every leg before moving any lets the processor overlap their square roots.
            let measured_at = self.pelvis.value;
            for limb in limbs.iter_mut() {
                self.relax(limb, measured_at);
            }
            let pushed = self.pelvis.value - drifting;
            if pushed.length_squared() > most_push * most_push {
                // The legs take up the rest in the next round.
                (self.pelvis.value, self.pelvis.compliance) =
                    (drifting + pushed.clamp_length_max(most_push), Vec3A::ZERO);
            }
            self.pelvis.value = leash.hold(self.pelvis.value);
            for limb in limbs.iter_mut() {
                limb.measure(self.pelvis.value);
            }
        }
        self.pelvis.settle(dt);
        for limb in limbs {
            limb.springs.value += Vec3A::Z * limb.stretch;
            limb.springs.settle(dt);
        }
        self.pelvis.value.into()
    }

    /// One Newton step on a leg's length, shared out by compliance.
    #[inline(always)]
    fn relax(&mut self, limb: &mut LegSprings, measured_at: Vec3A) {
        let stretch = limb.stretch + limb.up_leg.dot(self.pelvis.value - measured_at);
        let min =
            Vec3A::new(limb.least_lift, (limb.least_bend - limb.start_bend).min(0.0), limb.least_slack());
        let max = Vec3A::new(limb.max_lift(), (2.8 - limb.start_bend).max(0.0), f32::MAX);
        let pelvis = self.pelvis.compliance * limb.up_leg;
        let own = limb.springs.yielding(limb.slopes, stretch, min, max);
        let force = -stretch / (pelvis * limb.up_leg + own * limb.slopes).element_sum();
        self.pelvis.value += pelvis * force;
        limb.springs.value = (limb.springs.value + own * force).max(min).min(max);
    }
}
