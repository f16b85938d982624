//! glTF 2.0, as JSON or binary, with VRM and VRMA.
//!
//! The `gltf` crate's types are used one item at a time, over the file's untyped JSON. As a whole
//! document they refuse legal files over one unknown extension, and drop data on the way back out.

mod channels;
mod container;
mod details;
mod integers;
mod json;
mod keys;
mod marks;
mod read;
mod source;
mod uri;
mod write;

pub(super) use details::details;

pub(super) use read::{bone_names, read};
pub(super) use source::Source;
#[cfg(any(feature = "viewer", feature = "internals"))]
pub use write::encode_glb;
pub(super) use write::{convert, patch, vrm_animation, with_bone_above, with_no_clip_but};
