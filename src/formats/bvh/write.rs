//! Writes a clip in the hierarchy and channels of the BVH file that it came from.

use glam::DVec3;
use rayon::prelude::*;

use super::channels::{Channels, Part, first_columns};
use super::offsets;
use super::source::Source;
use super::text::{ROWS_PER_JOB, number, push_number, push_source_number, words};
use crate::body::anim::{Asset, Clip, JointTracks};
use crate::formats::encoded::{Encoded, Expected};
use crate::formats::euler::angles_near;

/// Angles closer than this many degrees are the same turn, not another spelling of it.
const SAME_ANGLE: f64 = 0.5;

/// The source file with the values that `solved` changed replaced.
pub(in crate::formats) fn rewrite(source: &Source, asset: &Asset, solved: &Clip) -> Encoded {
    let [original, solved] =
        &[&asset.clips[0], solved].map(|clip| offsets::shifted(clip, &source.added_offsets, -1.0));
    let text = &source.text;
    let hierarchy = &text[..source.hierarchy_end];
    let newline = if hierarchy.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let frame_time = if Some(solved.frame_time) == number(&text[source.frame_time.clone()]) {
        String::from_utf8_lossy(&text[source.frame_time.clone()]).into_owned()
    } else {
        solved.frame_time.to_string()
    };
    let mut bytes = Vec::with_capacity(text.len() * 3 / 2);
    bytes.extend_from_slice(hierarchy);
    let frames = solved.frame_count;
    bytes
        .extend(format!("MOTION{newline}Frames: {frames}{newline}Frame Time: {frame_time}{newline}").bytes());

    // Past the source's end, its last row stands in, as its tracks do.
    let source_row = |frame: usize| &text[source.rows[frame.min(source.rows.len() - 1)].clone()];
    let writer = |(joint, first_column): (usize, usize)| {
        let own_words = |frame: usize| words(source_row(frame)).skip(first_column);
        JointWriter::new(
            &source.channels[joint],
            Some(&original.joints[joint]),
            &solved.joints[joint],
            frames,
            own_words,
        )
    };
    let writers: Vec<_> = first_columns(&source.channels).into_par_iter().enumerate().map(writer).collect();
    push_rows(&mut bytes, &writers, frames, source_row, newline);
    Encoded::new(bytes, Expected::unchanged(&asset.skeleton, vec![0]))
}

/// Appends every frame. `source_row` is empty where there is no source text.
pub(super) fn push_rows<'t>(
    out: &mut Vec<u8>,
    writers: &[JointWriter],
    frames: usize,
    source_row: impl Fn(usize) -> &'t [u8] + Sync,
    newline: &str,
) {
    let block = |block: usize| {
        let first = block * ROWS_PER_JOB;
        let mut text = Vec::with_capacity(ROWS_PER_JOB * source_row(first).len() * 3 / 2);
        for frame in first..frames.min(first + ROWS_PER_JOB) {
            let mut source = words(source_row(frame));
            writers.iter().for_each(|writer| writer.push_frame(&mut text, frame, &mut source));
            text.pop();
            text.extend_from_slice(newline.as_bytes());
        }
        text
    };
    let blocks: Vec<Vec<u8>> = (0..frames.div_ceil(ROWS_PER_JOB)).into_par_iter().map(block).collect();
    blocks.iter().for_each(|block| out.extend_from_slice(block));
}

/// Writes one joint's values.
pub(super) struct JointWriter<'a> {
    channels: &'a Channels,
    original: Option<&'a JointTracks>,
    solved: &'a JointTracks,
    is_untouched: bool,
    /// For each frame, new angles, unless the source's own still serve and cause no flip.
    angles: Vec<Option<DVec3>>,
}

impl<'a> JointWriter<'a> {
    /// `source_words` gives a frame's text from this joint's first value on.
    pub(super) fn new<'t, W: Iterator<Item = &'t [u8]>>(
        channels: &'a Channels,
        original: Option<&'a JointTracks>,
        solved: &'a JointTracks,
        frames: usize,
        source_words: impl Fn(usize) -> W,
    ) -> Self {
        let is_untouched = original.is_some_and(|original| {
            original.translation.same_as(&solved.translation)
                && original.rotation.same_as(&solved.rotation)
                && original.scale.same_as(&solved.scale)
        });
        let source_angles = |frame: usize| {
            let mut angles = DVec3::ZERO;
            let columns = channels
                .0
                .iter()
                .zip(source_words(frame))
                .filter(|(channel, _)| channel.part == Part::Rotation);
            columns.enumerate().for_each(|(slot, (_, word))| angles[slot] = number(word).unwrap_or_default());
            angles
        };
        let (order, mut previous) = (channels.rotation_order(), None);
        let next = |frame: usize| {
            let rotation = solved.rotation.at(frame);
            let is_turned = original.is_none_or(|original| original.rotation.at(frame) != rotation);
            if is_turned || previous.is_some() {
                let angles = angles_near(rotation, order, previous.unwrap_or_else(|| source_angles(frame)));
                previous =
                    (is_turned || !angles.abs_diff_eq(source_angles(frame), SAME_ANGLE)).then_some(angles);
            }
            previous
        };
        let angles = if is_untouched { Vec::new() } else { (0..frames).map(next).collect() };
        Self { channels, original, solved, is_untouched, angles }
    }

    #[inline]
    fn push_frame<'t>(&self, out: &mut Vec<u8>, frame: usize, source: &mut impl Iterator<Item = &'t [u8]>) {
        if self.is_untouched {
            for word in source.take(self.channels.0.len()) {
                push_source_number(out, word);
                out.push(b' ');
            }
            return;
        }
        let (solved, original) = (self.solved.at(frame), self.original.map(|tracks| tracks.at(frame)));
        let mut angles = self.angles[frame].map(|angles| angles.to_array().into_iter());
        for channel in &self.channels.0 {
            let changed = |new: f32, old: Option<f32>| (old != Some(new)).then_some(f64::from(new));
            let (axis, word) = (channel.axis, source.next().unwrap_or_default());
            let value = match channel.part {
                Part::Position => {
                    changed(solved.translation[axis], original.map(|old| old.translation[axis]))
                }
                Part::Scale => changed(solved.scale[axis], original.map(|old| old.scale[axis])),
                Part::Rotation => angles.as_mut().and_then(Iterator::next),
            };
            match value {
                Some(value) => push_number(out, value),
                None => push_source_number(out, word),
            }
            out.push(b' ');
        }
    }
}
