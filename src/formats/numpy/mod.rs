//! NumPy's `.npy` and `.npz`, as motion generators and video trackers write them.

mod array;
mod bodies;
mod bundle;
mod field;
mod fit;
mod layout;
mod npy;
mod pickle;
mod read;
mod source;
mod write;

pub(super) use read::read;
pub(super) use source::Source;
pub(super) use write::{convert, patch};
