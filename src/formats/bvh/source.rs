use std::ops::Range;

use super::channels::Channels;
use crate::formats::bytes::Bytes;

/// A file's own text, from which an export copies every value that did not change.
#[derive(Debug)]
pub(in crate::formats) struct Source {
    pub(super) text: Bytes,
    /// Where the `MOTION` keyword starts.
    pub(super) hierarchy_end: usize,
    /// The frame time as the file spells it.
    pub(super) frame_time: Range<usize>,
    /// The text of each frame.
    pub(super) rows: Vec<Range<usize>>,
    /// What was added to each joint's position channels; usually empty.
    pub(super) added_offsets: Vec<glam::Vec3>,
    /// One for each joint.
    pub(super) channels: Vec<Channels>,
}
