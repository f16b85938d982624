//! The rows of a BVH file.

use std::ops::Range;

use rayon::prelude::*;

use super::channels::first_columns;
use super::header::Header;
use super::text::{ROWS_PER_JOB, batches, error_at, lines, not_a_number, take_number, words};
use crate::anim::{Clip, GrowingTracks};
use crate::formats::bytes::{Bytes, PART_BYTES};
use crate::formats::error::Result;
use crate::formats::limits;
use crate::warning::{Warning, WarningKind};

/// The lines of `text` from `start` on that are not blank, up to `most` of them.
fn find_lines(text: &Bytes, mut start: usize, most: usize) -> Result<Vec<Range<usize>>> {
    let mut rows = Vec::new();
    while start < text.len() && rows.len() < most {
        let part = text.within(start..start + PART_BYTES);
        let part = part.read()?;
        let last_end = memchr::memrchr2(b'\n', b'\r', &part).filter(|_| start + part.len() < text.len());
        let whole = &part[..last_end.map_or(part.len(), |end| end + 1)];
        rows.extend(lines(whole).map(|row| start + row.start..start + row.end).take(most - rows.len()));
        start += whole.len();
    }
    Ok(rows)
}

/// The text of each whole row. The rows that are there count, whatever the header promised.
pub(super) fn find_rows(
    text: &Bytes,
    header: &Header,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Range<usize>>> {
    let mut rows = find_lines(text, header.frame_time_text.end, limits::FRAMES.most as usize + 1)?;
    limits::FRAMES.check(rows.len())?;
    limits::JOINT_FRAMES.check(rows.len() * header.channels.len())?;
    if let Some(last) = rows.last()
        && is_cut_off(&text.within(last.clone()).read()?, header.columns())
    {
        rows.pop();
        warnings
            .push(WarningKind::Irregular.warn("the file is cut off in mid-row; that last row is left out"));
    }
    if rows.is_empty() {
        return Err(error_at(text, header.frame_time_text.start, "no whole frame follows the frame time"));
    }
    if rows.len() != header.declared_frames {
        let (declared, found) = (header.declared_frames, rows.len());
        warnings.push(WarningKind::Irregular.warn(format!(
            "the header says {declared} frames, but the file has {found} whole rows; those are loaded"
        )));
    }
    Ok(rows)
}

fn is_cut_off(row: &[u8], columns: usize) -> bool {
    let ends_in_mid_number = matches!(row.last(), Some(b'-' | b'+' | b'e' | b'E'));
    words(row).count() - usize::from(ends_in_mid_number) < columns
}

/// The text of `rows`, which follow each other, and where it starts.
pub(super) fn text_of(text: &Bytes, rows: &[Range<usize>]) -> (Bytes, usize) {
    (text.within(rows[0].start..rows[rows.len() - 1].end), rows[0].start)
}

pub(super) fn read_clip(
    text: &Bytes,
    header: &Header,
    rows: &[Range<usize>],
    name: &str,
    likely: Option<&Clip>,
) -> Result<Clip> {
    let (columns, first_columns) = (header.columns(), first_columns(&header.channels));
    let likely =
        likely.filter(|clip| (clip.frame_count, clip.joints.len()) == (rows.len(), first_columns.len()));
    let start = |joint: usize| GrowingTracks::new(rows.len(), likely.map(|clip| &clip.joints[joint]));
    let (mut joints, mut values) = (Vec::from_iter((0..first_columns.len()).map(start)), Vec::new());
    for rows in batches(rows.len(), columns).map(|frames| &rows[frames]) {
        let (batch, start) = text_of(text, rows);
        let batch = batch.read()?;
        values.resize(rows.len() * columns, 0.0);
        let read = |(values, row): (&mut [f32], &Range<usize>)| {
            Some((row.start, read_row(&batch[row.start - start..row.end - start], values).err()?))
        };
        let rows = values.par_chunks_mut(columns).zip(rows).with_min_len(ROWS_PER_JOB);
        if let Some((offset, fault)) = rows.find_map_first(read) {
            return Err(error_at(text, offset, fault));
        }
        joints.par_iter_mut().enumerate().for_each(|(joint, tracks)| {
            let (channels, offset) =
                (&header.channels[joint], header.skeleton.joints[joint].rest.translation);
            for row in values.chunks_exact(columns) {
                tracks.push(channels.transform(offset, &row[first_columns[joint]..]));
            }
        });
    }
    Ok(Clip {
        name: name.to_owned(),
        frame_time: header.frame_time,
        frame_count: rows.len(),
        joints: joints.into_iter().map(GrowingTracks::finish).collect(),
        morphs: Vec::new(),
        marks: None,
    })
}

/// Fills `values`, or says what is wrong with the row.
fn read_row(mut row: &[u8], values: &mut [f32]) -> Result<(), String> {
    let mut found = 0;
    while let Some(value) = take_number(&mut row) {
        let value = value.map_err(not_a_number)?;
        if let Some(slot) = values.get_mut(found) {
            *slot = value as f32;
        }
        found += 1;
    }
    if found == values.len() {
        Ok(())
    } else {
        Err(format!("the row has {found} values, but the joints have {} channels", values.len()))
    }
}
