//! Takes a pose whose feet are held on the flat, and walks it over uneven ground. Both solvers end with it.

mod foot;
mod gait;
mod legs;
mod pace;
mod swing;
mod trunk;
mod walk;

pub(crate) use gait::{Situation, Timing};
pub(crate) use trunk::trunk_joint;
pub(crate) use walk::Strider;
