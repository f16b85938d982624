//! Released paths whose contents now live in several folders, or further down the order.

/// The runtime locks: causal, one frame at a time, and the same for games and for our bake.
pub mod lock {
    pub use crate::contact::report::{FootReport, LockState, Reason};
    pub use crate::solve::article::{ArticleLock, ArticleLockSettings};
    pub use crate::solve::runtime::*;
}

/// How much a clip slides, and how much a fix changed it. Everything is measured on final poses.
pub mod metrics {
    pub use crate::measure::*;
}

#[cfg(feature = "files")]
pub(crate) mod formats {
    pub use crate::pipeline::steps_file::write_steps;
}
