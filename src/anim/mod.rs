//! Skeletons, clips and skins.
//!
//! They stay in the file's own units and axes, called *model space*. One matrix,
//! `world_from_model`, takes them to metres with Y up, so an export has nothing to convert back.

mod asset;
mod clip;
#[cfg(feature = "files")]
mod fingerprint;
#[cfg(feature = "files")]
mod growing;
mod marks;
mod mesh;
mod skeleton;

pub use asset::{Asset, DeclaredHinge, RigNames};
pub use clip::{Clip, JointTracks, MorphTrack, Track};
#[cfg(feature = "files")]
pub(crate) use fingerprint::Fingerprint;
#[cfg(feature = "files")]
pub(crate) use growing::GrowingTracks;
pub use marks::{ContactMark, Maker, Part};
pub use mesh::{Influences, MAX_INFLUENCES, Material, Mesh, Model, MorphTarget, SkinJoint, Texture, Wrap};
pub use skeleton::{Joint, Skeleton};
