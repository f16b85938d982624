//! The solvers, side by side, and the settings that choose among them.

pub(crate) mod article;
pub(crate) mod offline;
pub(crate) mod runtime;
pub mod settings;
mod springs;
pub(crate) mod terrain;
