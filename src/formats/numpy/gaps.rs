//! Frames that a tracker lost, or that only pad a take. They are NaN, or zeros.

use std::ops::Range;

use super::field::{Field, Holds};
use super::layout::Take;
use crate::formats::error::{Problem, Result};

/// A longer gap, in seconds, is not bridged: nobody can say what the feet did in it.
const LONGEST: f64 = 1.0;

/// The joints of `field` that a body of `joints` has.
fn used(field: &Field, joints: usize) -> Range<usize> {
    field.joints().start..field.joints().end.min(joints)
}

/// Leaves the padding out of `take`, and bridges its gaps in `members`. Gives those, in the file's own frames, or
/// `None` if the take is all padding.
pub(super) fn mend(
    take: &mut Take,
    joints: usize,
    frame_time: f64,
    members: &mut [Vec<u8>],
) -> Result<Option<Vec<Range<usize>>>> {
    let has = |frame: usize, test: fn(f64) -> bool| {
        take.fields
            .iter()
            .any(|field| used(field, joints).any(|joint| field.raw(members, frame, joint).any(test)))
    };
    let is_blank = Vec::from_iter((0..take.frames()).map(|frame| !has(frame, |it| it != 0.0)));
    let mut is_lost =
        Vec::from_iter((0..take.frames()).map(|frame| is_blank[frame] || has(frame, f64::is_nan)));
    let (Some(first), Some(last)) = (is_lost.iter().position(|it| !it), is_lost.iter().rposition(|it| !it))
    else {
        return Ok(None);
    };
    for field in &take.fields {
        for joint in used(field, joints) {
            let mut is_missing = Vec::from_iter((0..take.frames()).map(|frame| {
                is_lost[frame] && (is_blank[frame] || field.raw(members, frame, joint).any(f64::is_nan))
            }));
            dropouts(field, joint, first..last + 1, members)
                .into_iter()
                .flatten()
                .for_each(|frame| is_missing[frame] = true);
            for gap in runs(first..last, |frame| is_missing[frame]) {
                is_lost[gap.clone()].fill(true);
                if gap.len() as f64 * frame_time > LONGEST {
                    return Err(Problem::Invalid(format!(
                        "{} has nothing for joint {joint} on frames {} to {} of take {}. A gap of over {LONGEST} s is not bridged, so save the frames before it and after it apart",
                        field.array,
                        gap.start,
                        gap.end - 1,
                        take.index
                    )));
                }
                bridge(field, joint, gap, members)?;
            }
        }
    }
    take.fields.iter_mut().for_each(|field| field.keep_frames(first..last + 1));
    Ok(Some(runs(first..last, |frame| is_lost[frame])))
}

/// The stretches within `frames` on which one place alone jumps to the origin, and back.
fn dropouts(field: &Field, joint: usize, frames: Range<usize>, members: &[Vec<u8>]) -> Vec<Range<usize>> {
    let place = |frame: usize| field.vector(members, frame, joint).unwrap_or_default();
    let is_place = matches!(field.holds, Holds::WorldPositions | Holds::RootShift | Holds::TurnedRootShift);
    let zeros =
        runs(frames.clone(), |frame| is_place && field.raw(members, frame, joint).all(|it| it == 0.0));
    let is_jump = |gap: &Range<usize>| {
        let (before, after) = (place(gap.start - 1), place(gap.end));
        before.length().min(after.length()) > 3.0 * before.distance(after) / (gap.len() + 1) as f32
    };
    zeros.into_iter().filter(|gap| gap.start > frames.start && gap.end < frames.end).filter(is_jump).collect()
}

fn runs(frames: Range<usize>, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let chosen = Vec::from_iter(frames.filter(|&frame| holds(frame)));
    chosen.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

fn bridge(field: &Field, joint: usize, gap: Range<usize>, members: &mut [Vec<u8>]) -> Result<()> {
    let (before, after) = (gap.start - 1, gap.end);
    for frame in gap {
        let share = (frame - before) as f64 / (after - before) as f64;
        if matches!(field.holds, Holds::LocalRotations | Holds::WorldRotations) {
            let rotation = field
                .rotation(members, before, joint)?
                .slerp(field.rotation(members, after, joint)?, share as f32);
            field.set_rotation(members, [frame, frame - 1], joint, rotation);
        } else {
            let ends = field.raw(members, before, joint).zip(field.raw(members, after, joint));
            let numbers = Vec::from_iter(ends.map(|(from, to)| from + (to - from) * share));
            field.set(members, frame, joint, numbers);
        }
    }
    Ok(())
}
