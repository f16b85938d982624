//! A clip's legs as world-space tracks, which is all that detection, solvers and metrics read.

mod cycle;
mod timeline;
mod tracks;

pub use cycle::{Cycle, Looping};
pub use timeline::Timeline;
pub use tracks::LegTracks;
pub(crate) use tracks::{STRETCH, stretches_of};
