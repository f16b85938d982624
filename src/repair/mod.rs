//! Mends rough capture before it is solved, and says what was amiss.

mod blend;
mod bridge;
mod cleanup;
pub(crate) mod closing;
mod fault;
mod fit;
pub(crate) mod glitches;
mod heading;
mod height;
mod jitter;
mod joins;
pub(crate) mod jumps;
mod path;
mod placing;
mod plants;
pub(crate) mod proof;
mod question;
pub(crate) mod repeats;
mod root;
pub(crate) mod seams;
pub(crate) mod smears;
mod stage;
mod step_edits;
mod steps;
mod swaps;
mod tilt;
mod words;

pub(crate) use cleanup::Cleanup;
#[cfg(feature = "files")]
pub(crate) use fault::Remedy;
pub use fault::{Fault, FaultKind, Repair};
pub(crate) use path::root_mismatch;
pub use question::{Question, QuestionKind};
pub use stage::RepairStage;
pub use step_edits::StepEdit;
pub(crate) use steps::rides;
