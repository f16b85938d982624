//! Limbs of any number of bones, and the back that joins a long body's legs.
//!
//! Every solver plans a leg as two bones and a foot. A person's leg is just that, and is posed in closed form. Any
//! other is shown to the solvers as two bones of the same reach, and [`Chain`] then takes its foot where they put it.

mod chain;
mod freedom;

use super::foot::axis_to_world;
pub(crate) use chain::{Aim, Chain};
use freedom::{Freedom, Shown};
use glam::Affine3A;
use std::iter::zip;

use super::{Detected, Leg};
use crate::anim::{Asset, Clip};

/// A biped's leg in which this many joints are hinges is a machine's.
const MACHINE_HINGES: usize = 5;

/// A back is long from this share of a leg.
const LONG_BACK: f32 = 0.4;

/// Whose limbs they are.
pub(super) struct Owner<'a> {
    pub asset: &'a Asset,
    pub detected: &'a Detected,
    pub world_from_model: Affine3A,
    /// In metres.
    pub leg_length: f32,
}

/// A leg that is more than a ball joint, a hinge and a foot.
#[derive(Clone, Debug)]
pub(crate) struct Limb {
    /// From its top to its ankle.
    pub chain: Chain,
    /// The length of its bones in metres, if it has more than two.
    pub length: Option<f32>,
    pub has_rigid_toe: bool,
}

/// The joints between a long body's two sets of legs.
#[derive(Clone, Debug)]
pub(crate) struct Back {
    /// It ends at the joint that carries the far legs.
    pub chain: Chain,
    /// For each leg, whether it is one of those.
    pub is_far: Vec<bool>,
}

/// How a character moves in some of its clips.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limbs {
    /// `None` for a person's leg, and for a foot that does not hang from its shin.
    pub legs: Vec<Option<Limb>>,
    pub back: Option<Back>,
}

impl Limbs {
    pub(super) fn new(owner: &Owner, clips: &[Clip]) -> Self {
        let legs: Vec<_> = owner.detected.rig.legs.iter().map(|leg| Limb::new(owner, clips, leg)).collect();
        let has_back = legs.len() >= 4 && legs.iter().all(Option::is_some);
        Self { legs, back: has_back.then(|| Back::new(owner, clips)).flatten() }
    }
}

/// From `top` down to `end`, if that hangs under it.
fn between(owner: &Owner, top: usize, end: usize) -> Option<Vec<usize>> {
    let above = owner.asset.skeleton.lineage(end).position(|joint| joint == top)?;
    let mut joints = Vec::from_iter(owner.asset.skeleton.lineage(end).take(above + 1));
    joints.reverse();
    Some(joints)
}

fn rest_pose(owner: &Owner) -> Vec<Affine3A> {
    owner.asset.skeleton.world_pose(&owner.asset.skeleton.rest_pose(), owner.world_from_model)
}

impl Limb {
    fn new(owner: &Owner, clips: &[Clip], leg: &Leg) -> Option<Self> {
        let joints = between(owner, leg.hip, leg.ankle)?;
        if !owner.detected.is_creature && joints.len() < MACHINE_HINGES {
            return None;
        }
        let show = |&joint: &usize| Shown::new(owner.asset, clips, joint);
        let shown: Vec<Shown> = joints.iter().map(show).collect();
        let rest = rest_pose(owner);
        let axes = Vec::from_iter(
            zip(&shown, &joints)
                .filter_map(|(it, &joint)| Some(axis_to_world(&rest[joint], it.hinge_axis()?))),
        );
        // Keys that were set from the side are all about one axis, but such a leg can still go sideways.
        let is_machine = shown.iter().all(|it| it.is_hinge() || it.is_still())
            && axes.iter().any(|axis| axis.dot(axes[0]).abs() < 0.7)
            && (owner.detected.is_creature || axes.len() >= MACHINE_HINGES);
        if !is_machine && !owner.detected.is_creature {
            return None;
        }
        // A leg that only stands shows nothing of what it cannot do.
        let is_used = shown[1..shown.len() - 1].iter().any(Shown::moves);
        let freedom = |(index, shown): (usize, &Shown)| match index {
            0 if !is_machine => shown.as_ball(),
            _ if is_used || shown.is_hinge() => shown.freedom(),
            _ => shown.as_ball(),
        };
        let freedoms: Vec<Freedom> = shown.iter().enumerate().map(freedom).collect();
        let has_rigid_toe = is_machine && leg.toe.is_some_and(|toe| show(&toe).is_still());
        let bones =
            joints.windows(2).map(|bone| rest[bone[0]].translation.distance(rest[bone[1]].translation));
        let length = (owner.detected.is_creature && joints.len() > 3).then(|| bones.sum());
        Some(Self { chain: Chain::new(joints, freedoms)?, length, has_rigid_toe })
    }
}

impl Back {
    fn new(owner: &Owner, clips: &[Clip]) -> Option<Self> {
        let (skeleton, legs) = (&owner.asset.skeleton, &owner.detected.rig.legs);
        let carried = |joint: usize| legs.iter().filter(|leg| skeleton.is_under(leg.hip, joint)).count();
        let girdle = |leg: &Leg| skeleton.lineage(leg.hip).find(|&joint| carried(joint) >= 2);
        let far = legs.iter().filter_map(girdle).max_by_key(|&joint| skeleton.lineage(joint).count())?;
        let fork = skeleton.lineage(far).find(|&joint| carried(joint) > carried(far))?;
        let (joints, rest) = (between(owner, fork, far)?.split_off(1), rest_pose(owner));
        let shown: Vec<Shown> = joints.iter().map(|&joint| Shown::new(owner.asset, clips, joint)).collect();
        let is_long =
            rest[joints[0]].translation.distance(rest[far].translation) > LONG_BACK * owner.leg_length;
        // A back that never bends may be a machine's.
        let bends = shown[..shown.len() - 1].iter().any(|it| !it.is_still());
        let chain =
            Chain::new(joints, shown.iter().map(Shown::as_ball).collect()).filter(|_| is_long && bends)?;
        Some(Self { chain, is_far: legs.iter().map(|leg| skeleton.is_under(leg.hip, far)).collect() })
    }
}
