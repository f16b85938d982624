//! The solver that sees the whole clip.

mod direct;
mod energy;
mod goals;
mod link;
mod seating;
mod shins;
mod soles;
pub(crate) mod supports;

pub(crate) use direct::{Corrections, LegCorrection};
pub(crate) use goals::Problem;
pub(crate) use soles::{Soles, solve_soles};
