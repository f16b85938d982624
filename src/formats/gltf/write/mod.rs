mod added;
mod binary;
mod contacts;
mod fresh;
mod meshes;
mod patch;
mod resources;
mod tracks;

pub(in crate::formats) use fresh::convert;
#[cfg(any(feature = "viewer", feature = "internals"))]
pub use fresh::encode_glb;
pub(in crate::formats) use patch::patch;
