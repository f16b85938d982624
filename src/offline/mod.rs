//! Solvers that see the whole clip.

mod article;
mod band;
mod direct;
mod energy;
mod goals;
mod layout;
mod terrain;

pub use article::ArticleOfflineSettings;
pub(crate) use article::relax;
pub use direct::OfflineSettings;
pub(crate) use direct::{Corrections, LegCorrection, solve};
pub(crate) use goals::{Problem, landing_frames};
pub(crate) use terrain::{Adaptation, Terrain};
