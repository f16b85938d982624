use std::path::PathBuf;

use super::space::NodeSpace;
use crate::formats::details::Details;

/// A take's property that gives its frame rate, where that is not the scene's.
pub(super) const TAKE_RATE: &str = "footlock_frame_rate";

/// What takes 24, 30 and 60 frames a second to the rates of video.
pub(super) const VIDEO_SLOWING: f64 = 1000.0 / 1001.0;

/// What an export needs to know of the file that was read.
#[derive(Debug)]
pub(in crate::formats) struct Source {
    /// The whole file, if it is of a kind that can be patched: binary, and of version 7.
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) ticks_per_second: f64,
    /// Frames a second, as the scene declares.
    pub(super) scene_rate: f64,
    /// The joint of each `Model` record in the file's order, and how its properties make its transform.
    pub(super) models: Vec<(usize, NodeSpace)>,
    /// One for each clip.
    pub(super) takes: Vec<TakeSource>,
    pub(in crate::formats) details: Details,
    /// The files that its textures are in.
    pub(in crate::formats) pictures: Vec<PathBuf>,
    /// Where the relative paths of those start.
    pub(super) folder: PathBuf,
}

#[derive(Debug)]
pub(super) struct TakeSource {
    /// Its place among the file's `AnimationStack` records.
    pub(super) stack: usize,
    /// The time of the clip's first frame, in seconds.
    pub(super) start: f64,
    /// The seconds from the take's start until then.
    pub(super) lead: f64,
    /// The joints that its curves turn past their limits.
    pub(super) clamped: Vec<usize>,
    /// The places among the file's `AnimationLayer` records of those that it plays.
    pub(super) layers: Vec<usize>,
    /// Seconds between frames, by the file's own clock.
    pub(super) frame_time: f64,
}

impl Source {
    /// How many frames after its take's start the clip at this index starts.
    pub(in crate::formats) fn lead_frames(&self, index: usize) -> Option<f64> {
        self.takes.get(index).map(|take| take.lead / take.frame_time)
    }
    pub(in crate::formats) fn can_be_patched(&self) -> bool {
        self.bytes.is_some()
    }
}
