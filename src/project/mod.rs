//! The saved document: which files are open, and the settings and edits that apply to them.
//!
//! It holds no motion, so undo is a snapshot of something small and corrections never compound.

#[cfg(feature = "viewer")]
mod changes;
#[cfg(feature = "viewer")]
mod demo;
#[cfg(feature = "viewer")]
mod editing;
mod file;
#[cfg(feature = "viewer")]
mod history;
mod migrate;
mod model;
mod tuning;
pub(crate) mod typos;

#[cfg(feature = "viewer")]
pub(crate) use editing::{file_name, sources_in};
#[cfg(feature = "viewer")]
pub(crate) use file::EXTENSION;
pub(crate) use file::{absolute, is_project};
#[cfg(feature = "viewer")]
pub(crate) use history::History;
#[cfg(feature = "viewer")]
pub(crate) use model::{Arrangement, ClipPath};
pub(crate) use model::{ClipEdits, MadeFor, Pane, Project, Recipe, SourceEdits, Work};
pub(crate) use tuning::{HOLD, LOOPING, ROOT_SCALE, Tuning, shapes_take};

/// An error that will only be shown.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;
