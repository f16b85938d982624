//! The leg solver that `runtime` and `offline` pose with.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Hinge, LegTargets, Stance};
use crate::math::{Transform, shortest_arc, sin_cos_near, smoothstep};
use crate::rig::{Foot, LegPose, Poser, SolvedLeg};

/// The least world heights that a foot's joints may be put at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clearance {
    /// Of the ankle.
    pub ankle: f32,
    /// Of the ball.
    pub toe: f32,
    /// Of the tip.
    pub toe_end: f32,
}

impl Clearance {
    /// The heights of `foot`'s joints when it stands flat at `floor`.
    pub fn standing(foot: &Foot, floor: f32) -> Self {
        Self {
            ankle: floor + foot.ankle_height,
            toe: floor + foot.toe_height,
            toe_end: floor + foot.toe_end_height,
        }
    }
}

/// The heel as it swings up about the toe.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeelLever {
    arm: Vec3A,
    /// `arm` turned a quarter of the way round.
    raised: Vec3A,
}

impl HeelLever {
    /// The lever of `leg`'s foot.
    #[inline]
    pub fn new(leg: &LegPose) -> Self {
        let [arm, up, forward] = [leg.ankle - leg.toe, leg.sole_up, leg.sole_forward].map(Vec3A::from);
        Self::of(arm, up.cross(forward))
    }

    /// The lever from toe to heel of a foot whose sideways axis is `across`.
    #[inline(always)]
    pub fn of(arm: Vec3A, across: Vec3A) -> Self {
        let across = across.cross(arm);
        let mut raised = across * (arm.length_squared() / across.length_squared().max(1e-24)).sqrt();
        // On a foot that lies upside down, as in a crawl, the same turn would drive the heel into the floor.
        if raised.y < 0.0 {
            raised.y *= smoothstep(0.7, 0.9, arm.y / arm.length());
        }
        Self { arm, raised }
    }

    /// From toe to heel at a `lift` in radians, and its rate of change with that lift.
    #[inline]
    pub fn at(&self, lift: f32) -> (Vec3A, Vec3A) {
        if lift == 0.0 {
            return (self.arm, self.raised);
        }
        let (sine, cosine) = sin_cos_near(lift);
        (self.arm * cosine + self.raised * sine, self.raised * cosine - self.arm * sine)
    }
}

/// `arm`, from a joint at `pivot`, turned up until its end is at `height`. `None` if it is no lower.
#[inline]
fn raised(pivot: Vec3, arm: Vec3, height: f32) -> Option<Vec3> {
    // Asking for the length only if it matters keeps a square root off the common path.
    if height - pivot.y <= arm.y + 1e-6 {
        return None;
    }
    let rise = (height - pivot.y).min(0.95 * arm.length());
    let reach = (arm.length_squared() - rise * rise).max(0.0).sqrt();
    (rise > arm.y).then(|| arm.with_y(0.0).normalize_or_zero() * reach + Vec3::Y * rise)
}

/// The turn that gives [`raised`].
#[inline]
pub(super) fn raising(pivot: Vec3, arm: Vec3, height: f32) -> Quat {
    raised(pivot, arm, height).map_or(Quat::IDENTITY, |raised| shortest_arc(arm, raised))
}

/// `input` under a pelvis moved by `pelvis_offset`, with its bones turned by `turns`.
#[inline(always)]
pub(super) fn turned(input: &LegPose, pelvis_offset: Vec3, turns: [Quat; 4]) -> SolvedLeg {
    let hip = input.hip + pelvis_offset;
    let knee = hip + turns[0] * (input.knee - input.hip);
    let ankle = knee + turns[1] * (input.ankle - input.knee);
    let toe = ankle + turns[2] * (input.toe - input.ankle);
    let pose = LegPose {
        hip,
        knee,
        ankle,
        toe,
        toe_end: toe + turns[3] * (input.toe_end - input.toe),
        knee_axis: turns[1] * input.knee_axis,
        sole_up: turns[2] * input.sole_up,
        sole_forward: turns[2] * input.sole_forward,
    };
    SolvedLeg { pose, turns }
}

/// What a solver has chosen for one leg.
pub(crate) struct LegGoal {
    pub pelvis_offset: Vec3,
    /// What it expects of the knee; see [`Hinge::reach_with`].
    pub bend_change: f32,
    pub ankle: Vec3,
    /// The foot is aimed at this.
    pub toe: Vec3,
    pub stance: Stance,
}

/// Poses a leg for `goal`. A goal equal to the input changes nothing.
///
/// The foot and toes keep their animated direction in the world as far as the goal allows, and
/// end no lower than they were animated, on their stance's ground.
#[inline(always)]
pub(crate) fn solve_leg(input: &LegPose, hinge: &Hinge, goal: &LegGoal) -> SolvedLeg {
    let (hip, tilt, wish) = (input.hip + goal.pelvis_offset, goal.stance.tilt, goal.stance.tilted(input));
    let (thigh, shin, to_ankle) = hinge.reach_with(goal.bend_change, goal.ankle - hip);
    let (ankle, sole) = (hip + to_ankle, wish.toe - wish.ankle);
    // The toe's place is found apart from the turns, so that neither waits for the other.
    let to_goal = goal.toe - ankle;
    let aimed = to_goal * (sole.length_squared() / to_goal.length_squared().max(1e-12)).sqrt();
    let to_toe = raised(ankle, aimed, input.toe.y + goal.stance.rise).unwrap_or(aimed);
    let foot = shortest_arc(sole, to_toe) * tilt;
    let tip_height = goal.stance.toe_end_height.unwrap_or(input.toe_end.y);
    let toes = raising(ankle + to_toe, wish.toe_end - wish.toe, tip_height) * tilt;
    let mut solved = turned(input, goal.pelvis_offset, [thigh, shin, foot, toes]);
    // The same places, without the work of turning each bone.
    (solved.pose.ankle, solved.pose.toe) = (ankle, ankle + to_toe);
    solved.pose.toe_end = solved.pose.toe + toes * (input.toe_end - input.toe);
    solved
}

/// Under squashed bones, a written leg misses the places that were `solved` for it. This solves for them again.
#[cold]
pub(crate) fn make_up_for_skew(
    poser: &mut Poser,
    pose: &mut [Transform],
    world_from_model: Affine3A,
    solved: &[LegTargets],
) {
    for _ in 0..2 {
        poser.read(|joint| pose[joint], world_from_model);
        for (index, solved) in solved.iter().enumerate() {
            let leg = poser.leg(index);
            let hinge = Hinge::new(leg.hip, leg.knee, leg.ankle, leg.knee_axis);
            let stance = Stance {
                rise: solved.toe.y - leg.toe.y,
                toe_end_height: Some(solved.toe_end.y),
                ..Stance::default()
            };
            // The foot's length has changed too, and it is the toe that must stay.
            let ankle =
                solved.toe + (solved.ankle - solved.toe).normalize_or_zero() * leg.ankle.distance(leg.toe);
            let ankle = ankle.with_y(ankle.y.max(solved.ankle.y));
            let goal =
                LegGoal { pelvis_offset: Vec3::ZERO, bend_change: 0.0, ankle, toe: solved.toe, stance };
            poser.write_leg(index, &solve_leg(&leg, &hinge, &goal), Vec3::ZERO, pose);
        }
    }
}
