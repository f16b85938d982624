//! Turns what the user does to an added step into the project's edits.

use super::clock::Frames;
use super::contact_edits::stating;
use super::lane::{ContactRow, LaneId};
use super::state::{Gesture, Selection, StepDrag};
use super::{Shown, State};
use crate::anim::Part;
use crate::footing::AddedStep;
use crate::repair::StepEdit;

/// A step leaves at least this many frames of the stance before it and after it.
const LEAST_REST: usize = 2;

impl StepDrag {
    pub fn begin(name: &'static str, step: AddedStep, state: &mut State, shown: &Shown) -> Self {
        let last = shown.take().clip.frame_count - 1;
        let now = (step.start, step.end.min(last));
        let neighbours = Part::SOLE.map(|part| {
            let at = |frame: Option<usize>| shown.contact_at(LaneId { leg: step.leg, part }, frame?).copied();
            [step.start.checked_sub(1), Some(step.end + 1)].map(at)
        });
        let side = |side: usize| neighbours.iter().filter_map(move |lane| lane[side]);
        let first = side(0).map(|row| row.contact.start + LEAST_REST).min().unwrap_or(now.0);
        let end = side(1).map(|row| row.contact.end.saturating_sub(LEAST_REST)).max().unwrap_or(now.1);
        let room = (first.min(now.0), end.max(now.1));
        Self { gesture: Gesture::begin(name, state, shown), step, room, neighbours, now }
    }

    /// Takes the step to other frames, or away.
    pub fn put(&self, to: Option<Frames>, state: &mut State, shown: &Shown) {
        self.gesture.restart(state, shown);
        let (AddedStep { leg, start, end, .. }, clip) = (self.step, state.clip_edits(shown));
        let edit = |(start, end): Frames, steps: bool| {
            StepEdit::new(
                shown.character().rig().legs[leg].name.clone(),
                [start, end].map(|at| shown.seconds(at)),
                steps,
            )
        };
        if to != Some((start, end)) {
            clip.steps.extend([edit((start, end), false)].into_iter().chain(to.map(|to| edit(to, true))));
            // Edited contacts have the last word on where a gap is, so they must make way themselves.
            let edited =
                self.neighbours.iter().filter(|lane| lane.iter().flatten().any(|row| row.contact.edited));
            clip.edits.extend(
                edited.flat_map(|lane| around(lane, (start, end), to)).map(|row| stating(shown, &row)),
            );
        }
        state.selection =
            to.map_or_else(Selection::default, |(first, last)| Selection::of_step(leg, first.midpoint(last)));
    }
}

/// The contacts of a lane that had these on either side of a gap, once that is at `to`.
fn around([before, after]: &[Option<ContactRow>; 2], gap: Frames, to: Option<Frames>) -> Vec<ContactRow> {
    let whole = (before.map_or(gap.0, |row| row.contact.start), after.map_or(gap.1, |row| row.contact.end));
    let Some((first, last)) = to else {
        return before.or(*after).map(|row| row.over(whole)).into_iter().collect();
    };
    let before = before.filter(|_| whole.0 < first).map(|row| row.over((whole.0, first - 1)));
    before
        .into_iter()
        .chain(after.filter(|_| last < whole.1).map(|row| row.over((last + 1, whole.1))))
        .collect()
}
