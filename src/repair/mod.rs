//! Mends rough capture before it is solved, and says what was amiss.

mod cleanup;
mod dropouts;
mod fault;
mod glitches;
mod heading;
mod height;
mod jitter;
mod path;
mod plants;
mod root;
mod stage;
mod step_edits;
mod steps;
mod swaps;
mod teleports;
mod tilt;
mod words;

pub(crate) use cleanup::Cleanup;
#[cfg(feature = "files")]
pub(crate) use fault::Remedy;
pub use fault::{Fault, FaultKind, Repair};
pub(crate) use path::root_mismatch;
pub use stage::RepairStage;
pub use step_edits::StepEdit;
pub(crate) use steps::rides;
