//! Skeletons, clips and meshes; finding and measuring limbs; inverse kinematics.

pub mod anim;
pub mod chain;
pub mod humanoid;
pub mod ik;
#[cfg(feature = "files")]
pub(crate) mod mannequin;
pub mod motion;
pub mod rig;
