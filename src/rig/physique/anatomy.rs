//! A person's joints as trunk, head and limbs.

use glam::{Affine3A, Vec3};

use crate::rig::foot::axis_to_world;

/// Limbs are counted left leg, right leg, left arm, right arm.
pub(crate) const LIMBS: usize = 4;
pub(crate) const ARMS: [usize; 2] = [2, 3];

/// A part of the body that is moved as one. Each of the last three names its limb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    /// With the pelvis and the collarbones. All of a creature counts as this.
    Trunk,
    /// With the neck.
    Head,
    Upper(usize),
    Lower(usize),
    /// A foot or a hand.
    End(usize),
}

impl Segment {
    pub const COUNT: usize = 2 + 3 * LIMBS;

    pub fn of_limb(limb: usize) -> [Self; 3] {
        [Self::Upper(limb), Self::Lower(limb), Self::End(limb)]
    }

    /// From 0 up to [`Self::COUNT`].
    pub fn index(self) -> usize {
        match self {
            Self::Trunk => 0,
            Self::Head => 1,
            Self::Upper(limb) => 2 + 3 * limb,
            Self::Lower(limb) => 3 + 3 * limb,
            Self::End(limb) => 4 + 3 * limb,
        }
    }

    pub fn limb(self) -> Option<usize> {
        self.index().checked_sub(2).map(|index| index / 3)
    }

    pub fn is_foot(self) -> bool {
        matches!(self, Self::End(limb) if !ARMS.contains(&limb))
    }

    /// The one that it hangs from in a body.
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Trunk => None,
            Self::Head | Self::Upper(_) => Some(Self::Trunk),
            Self::Lower(limb) => Some(Self::Upper(limb)),
            Self::End(limb) => Some(Self::Lower(limb)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Anatomy {
    /// The top, middle and end joint of each limb.
    pub limbs: [[usize; 3]; LIMBS],
    /// From the chest up to the head; may be empty.
    pub neck: Vec<usize>,
    pub collars: [Option<usize>; 2],
    /// For each joint, the segment that it is a main bone of. The others, such as twist bones, only help.
    pub bones: Vec<Option<Segment>>,
    /// How large the whole body is beside an adult's. Legs alone say little of a stylised one.
    pub size: f32,
    /// For each limb, the axis that it folds about, in the space of its middle joint.
    pub(in crate::rig) hinges: [Vec3; LIMBS],
}

impl Anatomy {
    /// Where the three joints of `limb` are in a pose.
    pub fn limb(&self, limb: usize, world: &[Affine3A]) -> [Vec3; 3] {
        self.limbs[limb].map(|joint| world[joint].translation.into())
    }

    /// The middle of the hips, and that of the shoulders.
    pub fn trunk(&self, world: &[Affine3A]) -> [Vec3; 2] {
        let top = |limb: usize| Vec3::from(world[self.limbs[limb][0]].translation);
        [top(0).midpoint(top(1)), top(ARMS[0]).midpoint(top(ARMS[1]))]
    }

    /// The unit axis that `limb` folds about, for when it is too straight to show that.
    pub fn hinge(&self, limb: usize, world: &[Affine3A]) -> Vec3 {
        axis_to_world(&world[self.limbs[limb][1]], self.hinges[limb])
    }
}
