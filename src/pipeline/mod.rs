//! From a file and the choices made for it to a fixed clip.

pub mod bake;
#[cfg(feature = "files")]
pub mod demo;
#[cfg(feature = "viewer")]
pub(crate) mod project;
#[cfg(feature = "files")]
pub(crate) mod steps_file;
#[cfg(feature = "files")]
pub mod terrain;
#[cfg(feature = "files")]
pub(crate) mod tune;
