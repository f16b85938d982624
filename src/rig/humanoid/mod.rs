//! Which joint is which in a person's body: from a file's own map, then names, then shape.

mod by_name;
mod by_shape;
mod chains;
mod guess;
#[cfg(feature = "files")]
mod named_legs;

pub use guess::Mapped;

use std::collections::BTreeMap;

use crate::settings::{BoneNames, Limb, Role};
use chains::{branch, finger_from};

use crate::rig::{Basis, Body, Character, RigError, find_joint, not_under};

/// Two arms, or an arm's two bones, that differ in length by more than this factor are suspect.
const UNEVEN_ARMS: f32 = 1.25;
const UNEVEN_BONES: f32 = 2.5;

/// One arm's joints, as indices into the skeleton. Twist bones may lie between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arm {
    /// The top of the upper arm.
    pub shoulder: usize,
    /// The top of the forearm.
    pub elbow: usize,
    /// The end of the forearm.
    pub wrist: usize,
    /// Whether turning the wrist turns a whole hand. It does not if it only marks the forearm's end.
    pub has_hand: bool,
}

/// A skeleton's joints by role. A role that was not found is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Humanoid {
    roles: BTreeMap<Role, Mapped>,
    arms: [Option<Arm>; 2],
    fingers: [[Vec<usize>; 5]; 2],
    spine: Vec<usize>,
    neck: Vec<usize>,
    /// For each joint, whether its name says that it takes up a limb's roll.
    is_twist: Vec<bool>,
    moves_skin: Vec<bool>,
    faults: Vec<String>,
}

impl Character {
    /// The left and the right arm of a biped, where they can be found.
    pub fn arms(&self) -> [Option<Arm>; 2] {
        Humanoid::guess(self).arms()
    }
}

impl Humanoid {
    /// Guesses every role. The pelvis and the legs are the character's own.
    pub fn guess(character: &Character) -> Self {
        Self::with_given(character, BTreeMap::new())
    }

    /// Takes the roles that a user has `chosen`, then those that the file has `declared`, and guesses
    /// the rest. It fails only if a chosen name is not in the skeleton.
    ///
    /// For chosen legs, see [`BoneNames::rig_choices`].
    pub fn new(character: &Character, declared: &BoneNames, chosen: &BoneNames) -> Result<Self, RigError> {
        let skeleton = character.skeleton();
        let mut given = BTreeMap::new();
        for role in Role::all() {
            let entry = match (chosen.get(role), declared.get(role).and_then(|name| skeleton.find(name))) {
                (Some(""), _) => None,
                (Some(name), _) => Some((find_joint(skeleton, name)?, Basis::User)),
                (None, Some(joint)) => Some((joint, Basis::Declared)),
                (None, None) => continue,
            };
            given.insert(role, entry);
        }
        Ok(Self::with_given(character, given))
    }

    fn with_given(character: &Character, given: guess::Given) -> Self {
        let mut body = Body::new(&character.asset);
        body.keep_to(character.own_joints());
        let mut humanoid = Self {
            roles: guess::roles(character, &body, given),
            is_twist: body.meanings.iter().map(|meaning| meaning.is_helper && !meaning.is_control).collect(),
            moves_skin: body.is_skinned.clone(),
            ..Self::default()
        };
        for side in 0..2 {
            humanoid.fingers[side] = Limb::FINGERS.map(|finger| {
                humanoid.joint(Role::on(side, finger)).map_or(Vec::new(), |first| finger_from(&body, first))
            });
            humanoid.arms[side] = humanoid.checked_arm(&body, side);
        }
        humanoid.link_trunk(character);
        humanoid.doubt_uneven_arms(&body);
        humanoid
    }

    /// The joint that has `role`, with how sure that is.
    pub fn get(&self, role: Role) -> Option<&Mapped> {
        self.roles.get(&role)
    }

    /// The joint that has `role`.
    pub fn joint(&self, role: Role) -> Option<usize> {
        self.get(role).map(|mapped| mapped.joint)
    }

    /// Left before right.
    pub fn arms(&self) -> [Option<Arm>; 2] {
        self.arms
    }

    /// The joints above the pelvis, up to and with the chest.
    pub fn spine(&self) -> &[usize] {
        &self.spine
    }

    /// The joints above the chest, up to and with the head.
    pub fn neck(&self) -> &[usize] {
        &self.neck
    }

    /// The roles that a body needs and this one lacks.
    pub fn missing(&self) -> Vec<Role> {
        Role::all().filter(|&role| role.is_needed() && self.get(role).is_none()).collect()
    }

    /// The roles that a person should check.
    pub fn doubtful(&self) -> impl Iterator<Item = Role> + '_ {
        Role::all().filter(|&role| self.get(role).is_some_and(|mapped| mapped.doubt.is_some()))
    }

    /// Why the joints that were given cannot be one body. Empty if they can.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Each finger's joints on one side, from the thumb's to the little finger's.
    pub(crate) fn fingers(&self, side: usize) -> &[Vec<usize>; 5] {
        &self.fingers[side]
    }

    pub(crate) fn is_twist(&self, joint: usize) -> bool {
        self.is_twist[joint]
    }

    pub(crate) fn moves_skin(&self, joint: usize) -> bool {
        self.moves_skin[joint]
    }

    fn checked_arm(&mut self, body: &Body, side: usize) -> Option<Arm> {
        let skeleton = body.skeleton;
        let [shoulder, elbow, wrist] = Limb::ARM.map(|limb| self.joint(Role::on(side, limb)));
        let (shoulder, elbow, wrist) = (shoulder?, elbow?, wrist?);
        let carries_other_limbs = self.roles.iter().any(|(&role, mapped)| {
            let is_own = matches!((role, side), (Role::Left(limb), 0) | (Role::Right(limb), 1) if !Limb::LEG.contains(&limb));
            !is_own && skeleton.is_under(mapped.joint, shoulder)
        });
        let fault = not_under(skeleton, elbow, shoulder).or_else(|| {
            let reason = if skeleton.is_under(elbow, wrist) {
                "its wrist must come after its elbow"
            } else if !body.distance(shoulder, elbow).min(body.distance(elbow, wrist)).is_normal() {
                "one of its bones has no length"
            } else if carries_other_limbs {
                "its shoulder also carries another part of the body"
            } else {
                return None;
            };
            Some(reason.to_owned())
        });
        if let Some(reason) = fault {
            self.faults.push(format!("the {} arm cannot be used: {reason}", ["left", "right"][side]));
            return None;
        }
        let mut knuckles = self.fingers[side].iter().filter_map(|finger| finger.first());
        let has_hand = !body.is_tip(wrist) && knuckles.all(|&joint| skeleton.is_under(joint, wrist));
        Some(Arm { shoulder, elbow, wrist, has_hand })
    }

    /// A joint that also carries a leg is part of the pelvis, whatever it is called.
    fn link_trunk(&mut self, character: &Character) {
        let skeleton = character.skeleton();
        let hips: Vec<usize> = character.rig().legs.iter().map(|leg| leg.hip).collect();
        let chest = self.joint(Role::Chest);
        self.spine = chest.map_or(Vec::new(), |chest| branch(skeleton, chest, &hips));
        let below: Vec<usize> = hips.iter().copied().chain(chest).collect();
        self.neck = self.joint(Role::Head).map_or(Vec::new(), |head| branch(skeleton, head, &below));
        // Some rigs hang the head from a second spine, which follows the first.
        if chest.zip(self.joint(Role::Head)).is_some_and(|(chest, head)| !skeleton.is_under(head, chest)) {
            self.neck = self.neck.last().copied().into_iter().collect();
        }
    }

    fn doubt_uneven_arms(&mut self, body: &Body) {
        let bones = self.arms.map(|arm| {
            arm.map(|arm| [body.distance(arm.shoulder, arm.elbow), body.distance(arm.elbow, arm.wrist)])
        });
        let ratio = |a: f32, b: f32| a.max(b) / a.min(b);
        for side in 0..2 {
            let Some([upper, lower]) = bones[side] else { continue };
            let doubt = if bones[1 - side]
                .is_some_and(|other| ratio(upper + lower, other[0] + other[1]) > UNEVEN_ARMS)
            {
                "the two arms differ in length"
            } else if ratio(upper, lower) > UNEVEN_BONES {
                "the upper arm and the forearm differ greatly in length"
            } else {
                continue;
            };
            for limb in Limb::ARM {
                self.roles.entry(Role::on(side, limb)).and_modify(|mapped| mapped.doubt = Some(doubt));
            }
        }
    }
}
