//! The solver that sees the whole clip.

mod correction;
mod direct;
mod energy;
mod goals;
mod link;
mod problem;
mod seating;
mod shins;
pub(crate) mod supports;

pub(crate) use direct::solve;
pub(crate) use problem::Problem;
