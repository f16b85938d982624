//! Finds which segment each joint of a person belongs to.

use glam::{Affine3A, Vec3};

use crate::rig::foot::axis_to_local;
use crate::rig::physique::{ARMS, Anatomy, LIMBS, Segment};
use crate::rig::{Character, Humanoid};
use crate::settings::{Limb, Role};

/// `None` unless `humanoid` has two legs and two arms. `world` is any pose that is whole.
pub(super) fn of(character: &Character, humanoid: &Humanoid, world: &[Affine3A]) -> Option<Anatomy> {
    /// An adult's leg, trunk and arm, end to end, in metres.
    const ADULT: f32 = 0.83 + 0.5 + 0.55;
    let ([left_leg, right_leg], [Some(left), Some(right)]) = (&character.rig().legs[..], humanoid.arms())
    else {
        return None;
    };
    let [legs, arms] = [
        [left_leg, right_leg].map(|leg| [leg.hip, leg.knee, leg.ankle]),
        [left, right].map(|arm| [arm.shoulder, arm.elbow, arm.wrist]),
    ];
    let (limbs, mut bones) = ([legs[0], legs[1], arms[0], arms[1]], vec![None; world.len()]);
    let collars = [0, 1].map(|side| humanoid.joint(Role::on(side, Limb::Collar)));
    let trunk = character.rig().pelvis.iter().chain(humanoid.spine()).chain(collars.iter().flatten());
    trunk.for_each(|&joint| bones[joint] = Some(Segment::Trunk));
    humanoid.neck().iter().for_each(|&joint| bones[joint] = Some(Segment::Head));
    for (limb, joints) in limbs.iter().enumerate() {
        let digits = match ARMS.contains(&limb) {
            true => humanoid.fingers(limb - ARMS[0]).concat(),
            false => (joints[2]..world.len())
                .filter(|&joint| {
                    character.skeleton().joints[joint].is_bone
                        && character.skeleton().is_under(joint, joints[2])
                })
                .collect(),
        };
        digits.into_iter().for_each(|joint| bones[joint] = Some(Segment::End(limb)));
        joints.iter().zip(Segment::of_limb(limb)).for_each(|(&joint, segment)| bones[joint] = Some(segment));
    }
    let neck = humanoid.neck().to_vec();
    let mut anatomy = Anatomy { limbs, neck, collars, bones, size: 1.0, hinges: [Vec3::X; LIMBS] };
    let ([hips, shoulders], [hip, other_hip]) =
        (anatomy.trunk(world), [0, 1].map(|leg| anatomy.limb(leg, world)[0]));
    let ahead = (hip - other_hip).cross(shoulders - hips).normalize_or(Vec3::Z);
    let hinge = |limb: usize| match character.feet.get(limb) {
        Some(foot) => foot.knee_axis_in_knee,
        None => {
            let [shoulder, elbow, wrist] = anatomy.limb(limb, world);
            let (upper, lower) =
                ((elbow - shoulder).normalize_or_zero(), (wrist - elbow).normalize_or_zero());
            // A straight arm folds forward.
            axis_to_local(&world[limbs[limb][1]], upper.cross(lower + 0.5 * ahead))
        }
    };
    let [shoulder, elbow, wrist] = anatomy.limb(ARMS[0], world);
    let length =
        character.leg_length + hips.distance(shoulders) + shoulder.distance(elbow) + elbow.distance(wrist);
    (anatomy.hinges, anatomy.size) = (std::array::from_fn(hinge), length / ADULT);
    Some(anatomy)
}
