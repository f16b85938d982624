//! IK for the rest of the body: two-bone limbs, look-ats, and hands anchored to a prop's sockets.
//!
//! A [`ChainSet`] says what is wanted, by joint names, and can be saved. [`Chains`] binds it to a
//! skeleton and corrects one pose after another, after the feet and before skinning.

mod anchor;
mod bind;
mod runner;
mod set;

pub use bind::ChainError;
pub use runner::{ChainReport, Chains};
pub use set::{Aim, Chain, ChainSet, Goal, Place, Socket, SocketSet, Span, Swap};

use glam::{Affine3A, Quat, Vec3};

/// A place and a direction in the world, with no scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Placement {
    /// A joint's, with its scale left out.
    pub fn of(world_from_joint: &Affine3A) -> Self {
        let (_, rotation, position) = world_from_joint.to_scale_rotation_translation();
        Self { position, rotation: unit(rotation) }
    }

    /// Where a `position` and `rotation` in these axes are.
    pub fn place(&self, position: Vec3, rotation: Quat) -> Self {
        Self { position: self.position + self.rotation * position, rotation: unit(self.rotation * rotation) }
    }

    /// The reverse of [`Self::place`]: `other` in these axes.
    pub fn locate(&self, other: &Self) -> Self {
        let inverse = self.rotation.inverse();
        Self { position: inverse * (other.position - self.position), rotation: inverse * other.rotation }
    }
}

/// Rotations come from files, and from joints scaled to nothing.
fn unit(rotation: Quat) -> Quat {
    Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W))
}
