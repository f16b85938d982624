//! The solver that sees the whole clip.

mod direct;
mod energy;
mod goals;
mod layout;
mod terrain;

pub use direct::OfflineSettings;
pub(crate) use direct::{Corrections, LegCorrection, solve};
pub(crate) use goals::Problem;
pub(crate) use terrain::{Adaptation, Terrain};
