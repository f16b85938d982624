//! NumPy's `.npy` and `.npz`, as motion generators and video trackers write them.

mod array;
mod bodies;
mod body_model;
mod bundle;
mod encoding;
mod features;
mod field;
mod fit;
mod gaps;
mod hierarchy;
mod layout;
mod npy;
mod pickle;
mod read;
mod recognise;
mod rotations;
mod size;
mod source;
mod tracks;
mod write;

pub(super) use body_model::BodyModel;
pub(super) use read::read;
pub(super) use source::Source;
pub(super) use write::{convert, patch};
