mod added;
mod binary;
mod contacts;
mod fresh;
mod meshes;
mod patch;
mod pruned;
mod resources;
mod root;
mod tracks;

#[cfg(any(feature = "viewer", feature = "internals"))]
pub use fresh::encode_glb;
pub(in crate::formats) use fresh::{convert, vrm_animation};
pub(in crate::formats) use patch::patch;

pub(in crate::formats) use pruned::with_no_clip_but;
pub(in crate::formats) use root::with_bone_above;
