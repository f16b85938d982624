//! Autodesk FBX.

mod read;
mod source;
mod space;
mod write;

pub(super) use read::read;
pub(super) use source::Source;
pub(super) use write::{convert, patch};
