//! Turns what the user does to contacts into the project's edits.

use super::lane::{ContactRow, LaneId};
use super::state::Gesture;
use super::{Command, Shown, State};
use crate::contact::{Contact, ContactEdit, EditKind, Part, PartEdit};

impl Gesture {
    pub fn begin(state: &mut State, shown: &Shown, lane: LaneId) -> Self {
        Self { lane, earlier: state.clip_edits(shown).edits.len() }
    }

    /// Puts `new` in the place of `old`, and selects it.
    pub fn replace(&self, state: &mut State, shown: &Shown, old: Option<Contact>, new: Contact) {
        let edits = &mut state.clip_edits(shown).edits;
        edits.truncate(self.earlier);
        if old != Some(new) {
            // An edit replaces the contacts that it overlaps, so only one left behind needs clearing.
            let left_behind = old.filter(|old| old.end < new.start || old.start > new.end);
            edits.extend(left_behind.map(|old| removal(shown, self.lane, old)));
            edits.push(stating(shown, self.lane, new));
        }
        state.selection = Some((self.lane, new.start.midpoint(new.end)));
    }
}

fn edit(shown: &Shown, lane: LaneId, (start, end): (usize, usize), kind: EditKind) -> PartEdit {
    let foot = shown.character().rig().legs[lane.leg].name.clone();
    let (start, end) = (shown.seconds(start), shown.seconds(end));
    PartEdit::new(lane.part, ContactEdit { foot, start, end, kind, landing: None })
}

pub(super) fn stating(shown: &Shown, lane: LaneId, contact: Contact) -> PartEdit {
    let kind = if contact.intended { EditKind::Intended } else { EditKind::Planted };
    let mut stated = edit(shown, lane, (contact.start, contact.end), kind);
    stated.edit.landing = contact.landing;
    stated
}

/// Clears halfway to the neighbours, so that looser thresholds bring back no slivers.
fn removal(shown: &Shown, lane: LaneId, contact: Contact) -> PartEdit {
    let (first, last) = shown.room_around(lane, (contact.start, contact.end));
    edit(shown, lane, (first.midpoint(contact.start), last.midpoint(contact.end)), EditKind::Free)
}

/// A slide of the heel or the toe frees the other too, and splits its contact. So both are planted again, whole.
fn planting(shown: &Shown, &ContactRow { lane, contact: slide, .. }: &ContactRow) -> Vec<PartEdit> {
    let parts = if Part::SOLE.contains(&lane.part) { &Part::SOLE[..] } else { &[lane.part] };
    let is_of_slide = |row: &ContactRow| {
        row.contact.intended && row.contact.start <= slide.end && slide.start <= row.contact.end
    };
    let of_lane = |lane: LaneId| {
        let runs = shown.contacts_in(lane).chunk_by(|a, b| a.contact.end + 1 == b.contact.start);
        runs.filter(|run| run.iter().any(is_of_slide)).map(move |run| {
            stating(
                shown,
                lane,
                Contact { end: run[run.len() - 1].contact.end, intended: false, ..run[0].contact },
            )
        })
    };
    parts.iter().flat_map(|&part| of_lane(LaneId { part, ..lane })).collect()
}

/// The edits that `command` makes of the selected contact; `None` where it does not apply.
pub(super) fn edits_for(command: Command, state: &State, shown: &Shown) -> Option<Vec<PartEdit>> {
    let row @ &ContactRow { lane, contact, .. } = state.selected(shown)?;
    let restated = |contacts: &[Contact]| contacts.iter().map(|&it| stating(shown, lane, it)).collect();
    match command {
        Command::DeleteContact => Some(vec![removal(shown, lane, contact)]),
        Command::ToggleIntended if contact.intended => Some(planting(shown, row)),
        Command::ToggleIntended => Some(restated(&[Contact { intended: true, ..contact }])),
        Command::ResetLanding => {
            let ContactRow { lane, contact, .. } = *shown.landing_of(row)?;
            contact.landing.map(|_| vec![stating(shown, lane, Contact { landing: None, ..contact })])
        }
        Command::MergeContact => {
            let contacts = shown.contacts_in(lane);
            let next = contacts.get(contacts.partition_point(|row| row.contact.start <= contact.end))?;
            Some(restated(&[Contact { end: next.contact.end, ..contact }]))
        }
        Command::SplitContact if contact.end - contact.start >= 2 => {
            let playhead =
                Some(state.clock.frame()).filter(|at| (contact.start + 1..contact.end).contains(at));
            let gap = playhead.unwrap_or(contact.start.midpoint(contact.end));
            Some(restated(&[
                Contact { end: gap - 1, ..contact },
                Contact { start: gap + 1, landing: None, ..contact },
            ]))
        }
        _ => None,
    }
}
