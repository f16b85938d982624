//! From a file and the choices made for it to a fixed clip.
//!
//! `source` reads a file and finds its rig, `stages` makes each clip ready and solves it, and `check`
//! and `export` turn that into figures and files. Every front end goes through [`Pipeline`].

#[cfg(feature = "files")]
mod actors;
#[cfg(feature = "files")]
mod adapt;
mod adapted;
pub mod bake;
#[cfg(feature = "files")]
pub(crate) mod bundled;
#[cfg(feature = "files")]
pub(crate) mod cast;
#[cfg(feature = "files")]
mod check;
#[cfg(feature = "files")]
mod choices;
#[cfg(feature = "viewer")]
pub(crate) mod compare;
#[cfg(feature = "files")]
pub mod demo;
#[cfg(feature = "files")]
pub(crate) mod diagnosis;
#[cfg(any(feature = "viewer", all(feature = "files", feature = "internals")))]
pub(crate) mod drive;
#[cfg(feature = "files")]
mod error;
#[cfg(feature = "files")]
mod export;
#[cfg(feature = "files")]
mod frame_rate;
#[cfg(feature = "files")]
pub(crate) mod gathered;
#[cfg(feature = "files")]
pub(crate) mod project;
#[cfg(feature = "files")]
pub(crate) mod source;
#[cfg(feature = "files")]
mod stages;
#[cfg(feature = "files")]
pub(crate) mod steps_file;
#[cfg(feature = "files")]
pub mod terrain;
#[cfg(feature = "files")]
pub(crate) mod tune;
#[cfg(feature = "files")]
mod warnings;
#[cfg(feature = "files")]
pub(crate) mod words;

pub use adapted::Adapted;
#[cfg(feature = "files")]
pub(crate) use stages::solve;
#[cfg(feature = "files")]
pub use {check::Checked, error::PipelineError, export::Fixed, stages::Pipeline};
