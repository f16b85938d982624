//! Mends rough capture before it is solved: glitches, jitter, a wrong root, a wavering floor and lost steps.

pub(crate) mod dropouts;
mod finding;
pub(crate) mod glitches;
mod heading;
mod height;
pub(crate) mod jitter;
mod path;
mod plants;
mod root;

pub(crate) mod steps;
pub(crate) mod swaps;
pub(crate) mod teleports;
mod tilt;

pub use finding::{Repair, RepairStage};
pub(crate) use plants::Plants;
pub(crate) use root::{RootFaults, unpin};

pub use steps::AddedStep;

use crate::rig::LegTracks;

/// A clip shorter than this many seconds is a single move.
const SHORTEST_TAKE: f32 = 1.8;

/// Whether a clip may be raw capture. A loop or a single move was keyed or cut by someone who watched it, so
/// its snaps and lunges are meant, and it is too short to tell them from a tracker's faults.
fn may_be_raw(tracks: &LegTracks) -> bool {
    tracks.cycle.is_none() && tracks.frame_count() as f32 * tracks.frame_time >= SHORTEST_TAKE
}
