use std::path::PathBuf;

use serde_json::Value;

/// The document as it was read, which an export edits as little as it can.
#[derive(Debug)]
pub(in crate::formats) struct Source {
    pub(super) json: Value,
    /// Each buffer's bytes; empty for one that only stands in for compressed data.
    pub(super) buffers: Vec<Vec<u8>>,
    pub(super) is_binary: bool,
    /// Where relative URIs start.
    pub(super) folder: PathBuf,
    /// The node behind each joint.
    pub(super) nodes: Vec<usize>,
    /// One for each clip.
    pub(super) clips: Vec<ClipSource>,
}

#[derive(Debug)]
pub(super) struct ClipSource {
    /// Usually one; old exporters write one for each joint.
    pub(super) animations: Vec<usize>,
    /// The time of the clip's first frame, in seconds.
    pub(super) start: f64,
}
