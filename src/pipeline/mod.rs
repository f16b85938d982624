//! From a file and the choices made for it to a fixed clip.
//!
//! `source` reads a file and finds its rig, `stages` makes each clip ready and solves it, and `check`
//! and `export` turn that into figures and files. Every front end goes through [`Pipeline`].

mod actors;
mod adapt;
pub(crate) mod cast;
mod check;
mod choices;
#[cfg(feature = "viewer")]
pub(crate) mod compare;

mod error;
mod export;
pub(crate) mod export_options;
mod frame_rate;
pub(crate) mod gathered;
mod making;
mod motion;
mod options;
mod outgoing;
pub(crate) mod parse;
mod recipes;
mod root_bone;
pub(crate) mod source;
mod stages;
pub(crate) mod steps_file;
mod vrma;
mod warnings;
pub(crate) mod words;

pub use check::Checked;
pub use error::PipelineError;
pub use export::Fixed;
pub use options::Options;
pub use stages::Pipeline;
pub(crate) use stages::solve;
