//! Mends rough capture before it is solved: glitches, jitter, a wrong root, a wavering floor and lost steps.

mod finding;
pub(crate) mod glitches;
mod heading;
mod height;
pub(crate) mod jitter;
mod path;
mod plants;
mod root;
mod settings;
pub(crate) mod steps;
mod tilt;

pub use finding::{Repair, RepairStage};
pub(crate) use plants::Plants;
pub(crate) use root::{RootFaults, move_root, unpin};
pub use settings::{RepairSettings, RootRepair};
pub use steps::AddedStep;
