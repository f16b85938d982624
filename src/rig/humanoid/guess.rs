//! Fills in the roles that nobody gave, each from the ones before it.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::by_name::{Names, Word};
use super::by_shape::Shape;
use super::chains::branch;
use crate::rig::{Basis, Body, Character, Leg};
use crate::settings::{Limb, Role};

/// Roles that are settled: on a joint, or on none.
pub(super) type Given = BTreeMap<Role, Option<(usize, Basis)>>;

struct Roles(Given);

impl Roles {
    fn joint(&self, role: Role) -> Option<usize> {
        self.0.get(&role).copied().flatten().map(|(joint, _)| joint)
    }

    fn basis(&self, role: Role) -> Basis {
        self.0.get(&role).copied().flatten().map_or(Basis::Shape, |(_, basis)| basis)
    }

    /// Gives `role` to the joint that `find` finds, unless it is settled.
    fn offer(&mut self, role: Role, basis: Basis, find: impl FnOnce() -> Option<usize>) {
        if !self.0.contains_key(&role) {
            self.0.extend(find().map(|joint| (role, Some((joint, basis)))));
        }
    }
}

pub(super) fn roles(character: &Character, body: &Body, given: Given) -> BTreeMap<Role, Mapped> {
    let (mut roles, rig, detected) = (Roles(given), character.rig(), &character.detected);
    roles.0.insert(Role::Pelvis, rig.pelvis.map(|joint| (joint, detected.pelvis_basis)));
    for side in 0..2 {
        let joints = rig.legs.get(side).map(|leg| [Some(leg.hip), Some(leg.knee), Some(leg.ankle), leg.toe]);
        for (limb, joint) in Limb::LEG.into_iter().zip(joints.unwrap_or_default()) {
            roles.0.insert(Role::on(side, limb), joint.map(|joint| (joint, detected.legs_basis)));
        }
    }
    // A creature's front legs are not arms.
    if let (Ok(legs), Some(pelvis)) = (<&[Leg; 2]>::try_from(&rig.legs[..]), rig.pelvis) {
        upper_body(&mut roles, body, legs, pelvis);
    }
    let mapped = |(role, entry): (Role, Option<(usize, Basis)>)| {
        // The pelvis and the chest are where limbs meet, so the shape leaves no doubt of them.
        let is_guess = |basis| basis == Basis::Shape && !matches!(role, Role::Pelvis | Role::Chest);
        let doubt = |basis| is_guess(basis).then_some("its name does not say what it is");
        entry.map(|(joint, basis)| (role, Mapped { joint, basis, doubt: doubt(basis) }))
    };
    roles.0.into_iter().filter_map(mapped).collect()
}

fn upper_body(roles: &mut Roles, body: &Body, legs: &[Leg; 2], pelvis: usize) {
    let (skeleton, names) = (body.skeleton, Names::new(body));
    let shape = LazyCell::new(|| Shape::new(body, legs));
    // An arm is on the side of the leg that it is over, whatever it is called.
    let are_crossed = names
        .shoulder_and_elbow(0, pelvis)
        .zip(names.shoulder_and_elbow(1, pelvis))
        .is_some_and(|([left, _], [right, _])| {
            let agreement = |pose: &Vec<glam::Vec3>| {
                (pose[left] - pose[right]).dot(pose[legs[0].hip] - pose[legs[1].hip])
            };
            body.poses.iter().map(agreement).sum::<f32>() < 0.0
        });
    for side in 0..2 {
        let named_side = side ^ usize::from(are_crossed);
        let [shoulder, elbow, wrist] = Limb::ARM.map(|limb| Role::on(side, limb));
        let named = names.shoulder_and_elbow(named_side, pelvis);
        let shaped = LazyCell::new(|| shape.arm(side));
        for (index, role) in [shoulder, elbow].into_iter().enumerate() {
            roles.offer(role, Basis::Names, || named.map(|joints| joints[index]));
            roles.offer(role, Basis::Shape, || shaped.map(|joints| joints[index]));
        }
        let Some(elbow) = roles.joint(elbow) else { continue };
        roles.offer(wrist, Basis::Names, || names.wrist(named_side, elbow));
        roles.offer(wrist, Basis::Shape, || names.palm(elbow));
        roles.offer(wrist, Basis::Shape, || match *shaped {
            Some([_, same, wrist]) if same == elbow => Some(wrist),
            _ => shape.wrist(elbow),
        });
        let Some(wrist) = roles.joint(wrist) else { continue };
        let named =
            Limb::FINGERS.map(|finger| names.finger(finger, wrist).or_else(|| names.finger(finger, elbow)));
        let shaped = if named.iter().any(Option::is_some) { Vec::new() } else { shape.fingers(wrist) };
        for (index, finger) in Limb::FINGERS.into_iter().enumerate() {
            roles.offer(Role::on(side, finger), Basis::Names, || named[index]);
            roles.offer(Role::on(side, finger), Basis::Shape, || shaped.get(index).copied());
        }
    }

    let shoulders: Vec<usize> =
        (0..2).filter_map(|side| roles.joint(Role::on(side, Limb::Shoulder))).collect();
    let fork = <[usize; 2]>::try_from(&shoulders[..])
        .ok()
        .and_then(|[left, right]| skeleton.lineage(left).find(|&joint| skeleton.is_under(right, joint)));
    // 3ds Max's Biped hangs the collarbones from the neck.
    let chest =
        fork.and_then(|fork| skeleton.lineage(fork).find(|&joint| names.word(joint) != Some(Word::Neck)));
    roles.offer(Role::Chest, Basis::Shape, || chest.filter(|&chest| !skeleton.is_under(pelvis, chest)));
    roles.offer(Role::Head, Basis::Names, || names.head(pelvis));
    roles.offer(Role::Head, Basis::Shape, || shape.head(fork?, &shoulders));
    if let [left, right] = shoulders[..] {
        for (side, (own, other)) in [(left, right), (right, left)].into_iter().enumerate() {
            let between = branch(skeleton, own, &[other]);
            let collar = between.into_iter().find(|&joint| joint != own && body.is_plain(joint));
            let basis = match roles.basis(Role::on(side, Limb::Shoulder)) {
                Basis::Shape => Basis::Shape,
                _ => Basis::Names,
            };
            roles.offer(Role::on(side, Limb::Collar), basis, || collar);
        }
    }
}

/// The joint that has a role.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mapped {
    /// Its index in the skeleton.
    pub joint: usize,
    /// How it was arrived at.
    pub basis: Basis,
    /// Why a person should check it, if they should.
    pub doubt: Option<&'static str>,
}
