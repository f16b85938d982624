//! Writes a clip in the hierarchy and channels of the BVH file that it came from.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::channels::{Channels, Part};
use super::motion::text_of;
use super::offsets;
use super::source::Source;
use super::text::{ROWS_PER_JOB, batches, number, push_number, push_source_number, words};
use crate::anim::{Asset, Clip, JointTracks};
use crate::formats::bytes::Spool;
use crate::formats::encoded::{Encoded, Expected};
use crate::formats::error::Result;
use crate::formats::euler::angles_near;

/// Angles closer than this many degrees are the same turn, not another spelling of it.
const SAME_ANGLE: f64 = 0.5;

/// The source file with the values that `solved` changed replaced.
pub(in crate::formats) fn rewrite(source: &Source, asset: &Asset, solved: &Clip) -> Result<Encoded> {
    let [original, solved] =
        &[&asset.clips[0], solved].map(|clip| offsets::shifted(clip, &source.added_offsets, -1.0));
    let header = source.text.within(0..source.frame_time.end);
    let header = header.read()?;
    let (hierarchy, own_frame_time) = (&header[..source.hierarchy_end], &header[source.frame_time.clone()]);
    let newline = if hierarchy.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let frame_time = if Some(solved.frame_time) == number(own_frame_time) {
        String::from_utf8_lossy(own_frame_time).into_owned()
    } else {
        solved.frame_time.to_string()
    };
    let (mut out, frames) = (Spool::default(), solved.frame_count);
    out.push(hierarchy);
    out.push(format!("MOTION{newline}Frames: {frames}{newline}Frame Time: {frame_time}{newline}").as_bytes());

    let joints = source.channels.iter().zip(original.joints.iter().zip(&solved.joints));
    let writers =
        joints.map(|(channels, (original, solved))| JointWriter::new(channels, Some(original), solved));
    let mut writer = RowWriter::new(writers.collect(), newline);
    for frames in writer.batches(frames) {
        // Past the source's end, its last row stands in, as its tracks do.
        let row_of = |frame: usize| frame.min(source.rows.len() - 1);
        let (text, start) =
            text_of(&source.text, &source.rows[row_of(frames.start)..=row_of(frames.end - 1)]);
        let text = text.read()?;
        writer.push_rows(&mut out, frames, |frame| {
            let row = &source.rows[row_of(frame)];
            &text[row.start - start..row.end - start]
        });
    }
    Ok(Encoded::new(out.finish()?, Expected::unchanged(&asset.skeleton, vec![0])))
}

/// Writes a clip's rows, one batch after another.
pub(super) struct RowWriter<'a> {
    joints: Vec<JointWriter<'a>>,
    columns: usize,
    newline: &'a str,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new(mut joints: Vec<JointWriter<'a>>, newline: &'a str) -> Self {
        let mut columns = 0;
        for joint in &mut joints {
            joint.first_column = columns;
            columns += joint.channels.0.len();
        }
        Self { joints, columns, newline }
    }

    pub(super) fn batches(&self, frames: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        batches(frames, self.columns)
    }

    /// Appends the next `frames`. `source_row` is empty where there is no source text.
    pub(super) fn push_rows<'t>(
        &mut self,
        out: &mut Spool,
        frames: Range<usize>,
        source_row: impl Fn(usize) -> &'t [u8] + Sync,
    ) {
        self.joints.par_iter_mut().for_each(|joint| joint.find_angles(frames.clone(), &source_row));
        let block = |first: usize| {
            let mut text = Vec::with_capacity(ROWS_PER_JOB * source_row(first).len() * 3 / 2);
            for frame in first..frames.end.min(first + ROWS_PER_JOB) {
                let mut source = words(source_row(frame));
                self.joints.iter().for_each(|joint| joint.push_frame(&mut text, frame, &mut source));
                text.pop();
                text.extend_from_slice(self.newline.as_bytes());
            }
            text
        };
        let blocks: Vec<Vec<u8>> = frames.clone().into_par_iter().step_by(ROWS_PER_JOB).map(block).collect();
        blocks.iter().for_each(|block| out.push(block));
    }
}

/// Writes one joint's values.
pub(super) struct JointWriter<'a> {
    channels: &'a Channels,
    first_column: usize,
    original: Option<&'a JointTracks>,
    solved: &'a JointTracks,
    is_untouched: bool,
    /// The first frame of the present batch.
    first_frame: usize,
    /// For each of its frames, new angles, unless the source's own still serve and cause no flip.
    angles: Vec<Option<DVec3>>,
}

impl<'a> JointWriter<'a> {
    pub(super) fn new(
        channels: &'a Channels,
        original: Option<&'a JointTracks>,
        solved: &'a JointTracks,
    ) -> Self {
        let is_untouched = original.is_some_and(|original| {
            original.translation.same_as(&solved.translation)
                && original.rotation.same_as(&solved.rotation)
                && original.scale.same_as(&solved.scale)
        });
        Self { channels, first_column: 0, original, solved, is_untouched, first_frame: 0, angles: Vec::new() }
    }

    /// Goes on to the next batch of `frames`.
    fn find_angles<'t>(&mut self, frames: Range<usize>, source_row: impl Fn(usize) -> &'t [u8]) {
        if self.is_untouched {
            return;
        }
        let source_angles = |frame: usize| {
            let mut angles = DVec3::ZERO;
            let columns = self.channels.0.iter().zip(words(source_row(frame)).skip(self.first_column));
            let columns = columns.filter(|(channel, _)| channel.part == Part::Rotation);
            columns.enumerate().for_each(|(slot, (_, word))| angles[slot] = number(word).unwrap_or_default());
            angles
        };
        let (order, mut previous) = (self.channels.rotation_order(), self.angles.last().copied().flatten());
        let next = |frame: usize| {
            let rotation = self.solved.rotation.at(frame);
            let is_turned = self.original.is_none_or(|original| original.rotation.at(frame) != rotation);
            if is_turned || previous.is_some() {
                let angles = angles_near(rotation, order, previous.unwrap_or_else(|| source_angles(frame)));
                previous =
                    (is_turned || !angles.abs_diff_eq(source_angles(frame), SAME_ANGLE)).then_some(angles);
            }
            previous
        };
        (self.first_frame, self.angles) = (frames.start, frames.map(next).collect());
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
        let mut angles = self.angles[frame - self.first_frame].map(|angles| angles.to_array().into_iter());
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
