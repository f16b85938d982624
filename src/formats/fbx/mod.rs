//! Autodesk FBX.

mod read;

pub(super) use read::read;
