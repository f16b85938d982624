//! Finds the walks, runs and idles in a long take, and cuts them as loops for a game.

mod cut;
mod found;
mod seam;
mod search;

pub(crate) use cut::cut;
pub(crate) use found::Choice;
pub use found::{CycleError, Found, Gait};
pub(crate) use search::search;
