//! Binary files, patched or made anew.

mod clock;
mod curve;
mod file;
mod fresh;
mod materials;
mod meshes;
mod nodes;
mod patch;
mod pictures;
mod record;
mod regrow;
mod scene;
mod skin;
mod take;

pub(in crate::formats) use fresh::convert;
pub(in crate::formats) use patch::patch;

pub(in crate::formats) use regrow::{with_bone_above, with_no_take_but};
