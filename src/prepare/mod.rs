//! What changes a clip before it is solved.

pub(crate) mod provoke;
mod reach;
pub(crate) mod repair;
pub mod retarget;
pub mod speed;
