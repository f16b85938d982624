//! The rows of a BVH file.

use std::ops::Range;

use rayon::prelude::*;

use super::channels::{Part, first_columns};
use super::header::Header;
use super::text::{ROWS_PER_JOB, lines, not_a_number, syntax_error, take_number, words};
use crate::body::anim::{Clip, JointTracks, Track};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

/// The text of each whole row. The rows that are there count, whatever the header promised.
pub(super) fn find_rows(
    text: &[u8],
    header: &Header,
    warnings: &mut Vec<String>,
) -> Result<Vec<Range<usize>>> {
    let most = limits::FRAMES.most as usize;
    let mut rows: Vec<_> = lines(text, header.frame_time_text.end).take(most + 1).collect();
    limits::FRAMES.check(rows.len())?;
    limits::JOINT_FRAMES.check(rows.len() * header.channels.len())?;
    if rows.pop_if(|row| is_cut_off(&text[row.clone()], header.columns())).is_some() {
        warnings.push("the file is cut off in mid-row; that last row is left out".into());
    }
    if rows.is_empty() {
        return Err(syntax_error(
            text,
            header.frame_time_text.start,
            "no whole frame follows the frame time",
        ));
    }
    if rows.len() != header.declared_frames {
        let (declared, found) = (header.declared_frames, rows.len());
        warnings.push(format!(
            "the header says {declared} frames, but the file has {found} whole rows; those are loaded"
        ));
    }
    Ok(rows)
}

fn is_cut_off(row: &[u8], columns: usize) -> bool {
    let ends_in_mid_number = matches!(row.last(), Some(b'-' | b'+' | b'e' | b'E'));
    words(row).count() - usize::from(ends_in_mid_number) < columns
}

pub(super) fn read_clip(text: &[u8], header: &Header, rows: &[Range<usize>], name: &str) -> Result<Clip> {
    let columns = header.columns();
    // A row too short to hold its values is reported before memory is set aside for them all.
    if rows.iter().any(|row| row.len() < columns) {
        let mut scratch = vec![0.0; columns];
        rows.iter()
            .try_for_each(|row| read_row(text, row, &mut scratch).map_err(|fault| fault.locate(text, row)))?;
    }
    let mut values = vec![0.0_f32; rows.len() * columns];
    let fault = values
        .par_chunks_mut(columns)
        .zip(rows)
        .with_min_len(ROWS_PER_JOB)
        .find_map_first(|(values, row)| read_row(text, row, values).err().map(|fault| (fault, row)));
    if let Some((fault, row)) = fault {
        return Err(fault.locate(text, row));
    }

    let joints = first_columns(&header.channels).into_par_iter().enumerate().map(|(joint, first)| {
        joint_tracks(header, joint, values.chunks_exact(columns).map(|row| &row[first..]))
    });
    Ok(Clip {
        name: name.to_owned(),
        frame_time: header.frame_time,
        frame_count: rows.len(),
        joints: joints.collect(),
        morphs: Vec::new(),
        marks: None,
    })
}

fn joint_tracks<'a>(header: &Header, joint: usize, rows: impl Iterator<Item = &'a [f32]>) -> JointTracks {
    let (channels, rest) = (&header.channels[joint], header.skeleton.joints[joint].rest);
    if channels.0.is_empty() {
        return JointTracks::constant(rest);
    }
    let locals = rows.map(|row| channels.transform(rest.translation, row));
    if channels.0.iter().all(|channel| channel.part == Part::Rotation) {
        let rotation = Track::new(locals.map(|local| local.rotation).collect());
        return JointTracks { rotation, ..JointTracks::constant(rest) };
    }
    JointTracks::from_transforms(&locals.collect::<Vec<_>>())
}

/// What is wrong with a row. Its line is counted only for the one fault that is reported.
struct RowFault(String);

impl RowFault {
    fn locate(self, text: &[u8], row: &Range<usize>) -> Problem {
        syntax_error(text, row.start, self.0)
    }
}

fn read_row(text: &[u8], row: &Range<usize>, values: &mut [f32]) -> Result<(), RowFault> {
    let (mut rest, mut found) = (&text[row.clone()], 0);
    while let Some(value) = take_number(&mut rest) {
        let value = value.map_err(|word| RowFault(not_a_number(word)))?;
        if let Some(slot) = values.get_mut(found) {
            *slot = value as f32;
        }
        found += 1;
    }
    if found == values.len() {
        Ok(())
    } else {
        Err(RowFault(format!("the row has {found} values, but the joints have {} channels", values.len())))
    }
}
