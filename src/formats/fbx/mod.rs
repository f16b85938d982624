//! Autodesk FBX.

mod read;
mod source;
mod space;
mod write;

pub(super) use read::read;
pub(super) use source::Source;
pub(super) use write::{convert, patch, with_bone_above, with_no_take_but};
