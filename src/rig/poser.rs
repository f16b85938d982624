//! Between a skeleton's local transforms and its legs in the world.

use super::joints::turned_locally;
use super::limb::{Aim, Back, Limb, Limbs};
use crate::anim::Clip;
use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::foot::{axis_to_world, turns_to_local};
use super::{Character, Foot};
use crate::math::{Transform, angle_between};

/// The far end of a back moves across by less than this share of its length.
const MOST_BACK_BEND: f32 = 0.08;
/// How firmly a sole, or the far end of a back, keeps the attitude that it is asked for.
const FIRM: f32 = 1500.0;
/// A limb is planned to straighten by this share of what its bones would allow.
const STRAIGHTENING: f32 = 0.4;

/// One leg in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LegPose {
    /// The top of the thigh.
    pub hip: Vec3,
    /// The top of the shin. A limb of more than two bones has the knee of two that reach as far.
    pub knee: Vec3,
    /// The ankle.
    pub ankle: Vec3,
    /// The ball of the foot.
    pub toe: Vec3,
    /// The tip of the foot; the same as `toe` on a rig with no toe joint.
    pub toe_end: Vec3,
    /// Turning the shin about this unit axis bends the knee.
    pub knee_axis: Vec3,
    /// The sole's upward unit normal.
    pub sole_up: Vec3,
    /// The unit vector from heel to toe along the sole.
    pub sole_forward: Vec3,
}

impl LegPose {
    /// The same leg, moved whole.
    #[inline]
    pub fn shifted(&self, shift: Vec3) -> Self {
        Self {
            hip: self.hip + shift,
            knee: self.knee + shift,
            ankle: self.ankle + shift,
            toe: self.toe + shift,
            toe_end: self.toe_end + shift,
            ..*self
        }
    }

    /// With the knee of two equal bones that reach about as far as its own, which are `length` metres long.
    fn as_two_bones(self, length: f32) -> Self {
        let span = self.ankle - self.hip;
        let reach = span.length() + STRAIGHTENING * (length - span.length());
        let knee_axis = self.knee_axis.reject_from(span).normalize_or(self.knee_axis);
        let bulge = 0.5 * (reach * reach - span.length_squared()).max(0.01 * span.length_squared()).sqrt();
        Self {
            knee: self.hip + 0.5 * span + span.cross(knee_axis).normalize_or_zero() * bulge,
            knee_axis,
            ..self
        }
    }

    /// How far the knee is from straight.
    #[inline]
    pub(crate) fn knee_bend_degrees(&self) -> f32 {
        angle_between(self.knee - self.hip, self.ankle - self.knee).to_degrees()
    }

    /// From knee to ankle.
    #[inline]
    pub(crate) fn shin(&self) -> [Vec3; 2] {
        [self.knee, self.ankle]
    }

    /// The foot's own sideways unit vector, about which a positive turn lifts the heel.
    #[inline]
    pub(crate) fn sole_across(&self) -> Vec3 {
        self.sole_up.cross(self.sole_forward)
    }
}

/// A leg after IK.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolvedLeg {
    /// Where its joints are now.
    pub pose: LegPose,
    /// How the thigh, shin, foot and toes turned from the input, in world space.
    pub turns: [Quat; 4],
}

/// A joint that IK turns.
#[derive(Clone, Debug)]
struct Link {
    joint: usize,
    slot: usize,
    parent_slot: usize,
    /// The nearest link of the same leg that it hangs under.
    hangs_under: Option<usize>,
    follows_pelvis: bool,
}

/// Reads the legs of a pose and writes solved ones back, visiting only the joints that lead to
/// them. It allocates nothing once made.
#[derive(Clone, Debug)]
pub struct Poser {
    /// Each visited joint with its parent's slot. Slot 0 is the model; joint `n` here fills `n + 1`.
    visited: Vec<(usize, usize)>,
    world_from_slot: Vec<Affine3A>,
    pelvis_slot: usize,
    /// The joint that moves the pelvis, with its parent's slot.
    carrier: Option<(usize, usize)>,
    legs: Vec<(Vec<Link>, Foot)>,
    limbs: Limbs,
    /// The slot of each joint of the skeleton.
    slots: Vec<usize>,
}

impl Poser {
    /// A poser for `character`'s rig.
    pub fn new(character: &Character) -> Self {
        Self::with_limbs(character, character.limbs.clone())
    }

    /// One that moves a creature's joints as `clip` alone does, so that its fix does not depend on what shares its
    /// file. A machine's hinges are the same in every clip.
    pub(crate) fn for_clip(character: &Character, clip: &Clip) -> Self {
        match character.detected.is_creature {
            true => Self::with_limbs(character, character.limbs_in(std::slice::from_ref(clip))),
            false => Self::new(character),
        }
    }

    fn with_limbs(character: &Character, limbs: Limbs) -> Self {
        let (skeleton, rig) = (character.skeleton(), character.rig());
        let chains: Vec<Vec<usize>> = rig
            .legs
            .iter()
            .map(|leg| [leg.hip, leg.knee, leg.ankle].into_iter().chain(leg.toe).collect())
            .collect();
        let mut joints: Vec<usize> =
            chains.iter().flatten().chain(&rig.pelvis).flat_map(|&joint| skeleton.lineage(joint)).collect();
        joints.sort_unstable();
        joints.dedup();
        let slot = |joint: Option<usize>| {
            joint.and_then(|joint| joints.binary_search(&joint).ok()).map_or(0, |index| index + 1)
        };
        let with_parent = |joint: usize| (joint, slot(skeleton.joints[joint].parent));
        let carrier = rig
            .pelvis
            .and_then(|pelvis| skeleton.lineage(pelvis).find(|&joint| skeleton.joints[joint].can_translate));
        let links = |chain: &Vec<usize>| {
            let link = |(index, &joint): (usize, &usize)| Link {
                joint,
                slot: slot(Some(joint)),
                parent_slot: with_parent(joint).1,
                hangs_under: chain[..index].iter().rposition(|&above| skeleton.is_under(joint, above)),
                follows_pelvis: carrier.is_some_and(|carrier| skeleton.is_under(joint, carrier)),
            };
            chain.iter().enumerate().map(link).collect()
        };
        Self {
            visited: joints.iter().copied().map(with_parent).collect(),
            world_from_slot: vec![Affine3A::IDENTITY; joints.len() + 1],
            pelvis_slot: slot(rig.pelvis),
            carrier: carrier.map(with_parent),
            legs: chains.iter().map(links).zip(character.feet.iter().cloned()).collect(),
            slots: (0..joints.last().map_or(0, |last| last + 1)).map(|joint| slot(Some(joint))).collect(),
            limbs,
        }
    }

    /// The joints that [`Self::read`] looks at.
    pub fn read_joints(&self) -> impl Iterator<Item = usize> + '_ {
        self.visited.iter().map(|&(joint, _)| joint)
    }

    /// The joints that writing may change.
    pub fn written_joints(&self) -> impl Iterator<Item = usize> + '_ {
        let links = self.legs.iter().flat_map(|(links, _)| links).map(|link| link.joint);
        let chains = self
            .limbs
            .legs
            .iter()
            .flatten()
            .map(|limb| &limb.chain)
            .chain(self.limbs.back.iter().map(|it| &it.chain));
        let is_link =
            |joint: usize| self.legs.iter().flat_map(|(links, _)| links).any(|link| link.joint == joint);
        let others =
            chains.flat_map(|chain| chain.joints.iter().copied()).filter(move |&joint| !is_link(joint));
        self.carrier.map(|(joint, _)| joint).into_iter().chain(links).chain(others)
    }

    /// Whether the file could store a move of the pelvis.
    pub fn can_move_pelvis(&self) -> bool {
        self.carrier.is_some()
    }

    /// Whether a joint above a foot is stretched more along one axis than another, so that turns come out skewed.
    #[inline]
    pub(crate) fn is_skewed(&self, pose: &[Transform]) -> bool {
        self.read_joints().any(|joint| {
            let scale = pose[joint].scale;
            scale != Vec3::splat(scale.x) && scale.abs().min_element() < 0.999 * scale.abs().max_element()
        })
    }

    /// Takes in a pose, given as each joint's local transform.
    #[inline(always)]
    pub fn read(&mut self, local: impl Fn(usize) -> Transform, world_from_model: Affine3A) {
        self.world_from_slot[0] = world_from_model;
        for (index, &(joint, parent_slot)) in self.visited.iter().enumerate() {
            self.world_from_slot[index + 1] = self.world_from_slot[parent_slot] * local(joint).to_affine();
        }
    }

    /// The pelvis of the pose last read.
    pub fn pelvis(&self) -> Vec3 {
        self.world_from_slot[self.pelvis_slot].translation.into()
    }

    /// A leg of the pose last read.
    #[inline(always)]
    pub fn leg(&self, leg: usize) -> LegPose {
        let (links, foot) = &self.legs[leg];
        let world = |link: &Link| &self.world_from_slot[link.slot];
        let (knee, ankle, toe) = (world(&links[1]), world(&links[2]), links.get(3).map(world));
        let point = |joint: &Affine3A, local: Vec3| joint.transform_point3a(local.into()).into();
        let along_foot = |local: Vec3, fallback: Vec3A| {
            ankle.transform_vector3a(local.into()).normalize_or(fallback).into()
        };
        let pose = LegPose {
            hip: world(&links[0]).translation.into(),
            knee: knee.translation.into(),
            ankle: ankle.translation.into(),
            toe: toe.map_or_else(|| point(ankle, foot.ball_in_ankle), |toe| toe.translation.into()),
            toe_end: point(toe.unwrap_or(ankle), foot.tip_in_toe),
            knee_axis: axis_to_world(knee, foot.knee_axis_in_knee),
            sole_up: along_foot(foot.up_in_ankle, Vec3A::Y),
            sole_forward: along_foot(foot.forward_in_ankle, Vec3A::Z),
        };
        match self.limb(leg).and_then(|limb| limb.length) {
            Some(length) => pose.as_two_bones(length),
            None => pose,
        }
    }

    #[inline]
    fn limb(&self, leg: usize) -> Option<&Limb> {
        self.limbs.legs.get(leg)?.as_ref()
    }

    /// For each leg, whether it hangs from the far end of a back that bends.
    pub(crate) fn far_legs(&self) -> Option<&[bool]> {
        Some(&self.limbs.back.as_ref()?.is_far)
    }

    fn world(&self, joint: usize) -> &Affine3A {
        &self.world_from_slot[self.slots[joint]]
    }

    /// Moves the two ends of a long body by world-space offsets of their own, as far as a back can bend. What it
    /// cannot do, such as stretch, is left to the legs of both alike.
    pub(crate) fn write_ends(&self, [near, far]: [Vec3; 2], pose: &mut [Transform]) {
        let Some(Back { chain, .. }) = &self.limbs.back else { return self.write_pelvis(near, pose) };
        let [start, point] =
            [0, chain.joints.len() - 1].map(|link| Vec3::from(self.world(chain.joints[link]).translation));
        let (apart, most) = (far - near, MOST_BACK_BEND * start.distance(point));
        let shift = apart.normalize_or_zero() * most * (apart.length() / most).tanh();
        let goal = start + (point + shift - start).normalize_or_zero() * start.distance(point);
        chain.solve(
            |joint| self.world(joint),
            &Aim { point, goal, knee: None, turn: Quat::IDENTITY, firmness: Vec3::splat(FIRM) },
            pose,
        );
        self.write_pelvis(near + 0.5 * (apart - (goal - point)), pose);
    }

    /// Takes the ball of a `limb` to where it was `solved`, and turns its foot as nearly as its joints can.
    #[inline(never)]
    fn write_limb(
        &self,
        (leg, limb): (usize, &Limb),
        solved: &SolvedLeg,
        pelvis_offset: Vec3,
        pose: &mut [Transform],
    ) {
        let (links, foot) = &self.legs[leg];
        let carried = if links[0].follows_pelvis { pelvis_offset } else { Vec3::ZERO };
        let (goal, knee) = (
            solved.pose.toe - carried,
            limb.length.is_none().then(|| (links[1].joint, solved.pose.knee - carried)),
        );
        // What stands on one point may as well swivel on it.
        let firmness = if foot.has_heel { Vec3::splat(FIRM) } else { Vec3::new(0.02, 0.002, 0.02) * FIRM };
        let aim = Aim { point: self.leg(leg).toe, goal, knee, turn: solved.turns[2], firmness };
        let turn = limb.chain.solve(|joint| self.world(joint), &aim, pose);
        if let Some(toe) = links.get(3).filter(|_| foot.has_heel && !limb.has_rigid_toe) {
            let local = &mut pose[toe.joint].rotation;
            *local =
                turned_locally(&self.world_from_slot[toe.slot], *local, turn.conjugate() * solved.turns[3]);
        }
    }

    /// Moves the pelvis of the pose last read by a world-space `offset`.
    #[inline]
    pub fn write_pelvis(&self, offset: Vec3, pose: &mut [Transform]) {
        if let Some((joint, parent_slot)) = self.carrier {
            pose[joint].translation += self.vector_to_slot(parent_slot, offset);
        }
    }

    /// Gives a leg of the pose last read its `solved` shape, under a pelvis moved by `pelvis_offset`.
    #[inline(always)]
    pub fn write_leg(&self, leg: usize, solved: &SolvedLeg, pelvis_offset: Vec3, pose: &mut [Transform]) {
        if let Some(limb) = self.limb(leg) {
            return self.write_limb((leg, limb), solved, pelvis_offset, pose);
        }
        let links = &self.legs[leg].0;
        let was = |index: usize| Vec3::from(self.world_from_slot[links[index].slot].translation);
        let now = [solved.pose.hip, solved.pose.knee, solved.pose.ankle, solved.pose.toe];
        let inherited = |link: &Link| link.hangs_under.map_or(Quat::IDENTITY, |above| solved.turns[above]);
        let mut turns = [(&self.world_from_slot[0], Quat::IDENTITY); 4];
        for (index, link) in links.iter().enumerate() {
            turns[index] =
                (&self.world_from_slot[link.parent_slot], inherited(link).conjugate() * solved.turns[index]);
        }
        for (index, (link, turn)) in links.iter().zip(turns_to_local(turns)).enumerate() {
            let (local, inherited) = (&mut pose[link.joint], inherited(link));
            local.rotation = turn * local.rotation;
            // A foot that is not a child of its shin has to be carried there.
            if index > 0 && link.hangs_under != Some(index - 1) {
                let carried = match link.hangs_under {
                    Some(above) => now[above] + inherited * (was(index) - was(above)),
                    None if link.follows_pelvis => was(index) + pelvis_offset,
                    None => was(index),
                };
                local.translation +=
                    self.vector_to_slot(link.parent_slot, inherited.conjugate() * (now[index] - carried));
            }
        }
    }

    /// A joint scaled to nothing has no space to move in.
    #[inline]
    fn vector_to_slot(&self, slot: usize, vector: Vec3) -> Vec3 {
        (self.world_from_slot[slot].matrix3.inverse_or_zero() * Vec3A::from(vector)).into()
    }
}
