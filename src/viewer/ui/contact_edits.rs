//! Turns what the user does to contacts into the project's edits.

use super::clock::Frames;
use super::lane::{ContactRow, LaneId};
use super::state::Gesture;
use super::{Command, Shown, State};
use crate::anim::Part;
use crate::footing::{Contact, ContactEdit, EditKind};

impl Gesture {
    pub fn begin(name: &'static str, state: &mut State, shown: &Shown) -> Self {
        let clip = state.clip_edits(shown);
        Self { name, earlier: [clip.edits.len(), clip.steps.len()] }
    }

    /// Takes back what it has done so far.
    pub fn restart(&self, state: &mut State, shown: &Shown) {
        state.step_name = Some(self.name.to_owned());
        let clip = state.clip_edits(shown);
        clip.edits.truncate(self.earlier[0]);
        clip.steps.truncate(self.earlier[1]);
    }

    /// Puts each new contact in the place of its old one, and selects them.
    pub fn replace(&self, state: &mut State, shown: &Shown, changes: &[(Option<ContactRow>, ContactRow)]) {
        self.restart(state, shown);
        let is_changed = |(old, new): &&(Option<ContactRow>, ContactRow)| {
            old.is_none_or(|old| (old.contact, old.style) != (new.contact, new.style))
        };
        // An edit replaces the contacts that it overlaps, so only one left behind needs clearing.
        let left_behind = changes.iter().filter_map(|(old, new)| {
            old.filter(|old| old.contact.end < new.contact.start || old.contact.start > new.contact.end)
        });
        let edits = &mut state.clip_edits(shown).edits;
        edits.extend(left_behind.map(|old| edit(shown, old.lane, old.frames(), EditKind::Free)));
        edits.extend(changes.iter().filter(is_changed).map(|(_, new)| stating(shown, new)));
        state.selection = changes.iter().map(|(_, new)| new.place()).collect();
    }
}

fn edit(shown: &Shown, lane: LaneId, (start, end): Frames, kind: EditKind) -> ContactEdit {
    let foot = shown.character().rig().legs[lane.leg].name.clone();
    let (start, end) = (shown.seconds(start), shown.seconds(end));
    ContactEdit::new(foot, lane.part, [start, end], kind)
}

pub(super) fn stating(shown: &Shown, row: &ContactRow) -> ContactEdit {
    let kind = if row.contact.intended { EditKind::Intended } else { EditKind::Planted };
    let mut stated = edit(shown, row.lane, row.frames(), kind);
    (stated.landing, stated.style) = (row.contact.landing, row.style);
    stated
}

fn is_same_contact(a: &ContactEdit, b: &ContactEdit) -> bool {
    let key = |it: &ContactEdit| (it.part, it.start, it.end, it.kind);
    key(a) == key(b) && a.foot == b.foot
}

/// `row` with the values that the project has for it, which a solve may not have caught up with.
pub(super) fn latest(row: &ContactRow, state: &State, shown: &Shown) -> ContactRow {
    let clip = state.project.work.clip(shown.file(), shown.clip_name()).filter(|_| !state.is_up_to_date);
    let own = stating(shown, row);
    let found = clip.and_then(|clip| clip.edits.iter().rfind(|edit| is_same_contact(edit, &own)));
    found.map_or(*row, |it| ContactRow {
        style: it.style,
        contact: Contact { landing: it.landing, ..row.contact },
        ..*row
    })
}

/// States `rows` afresh. A slider that is dragged leaves one edit for each, not one for each of its moves.
pub(super) fn restate(rows: &[ContactRow], state: &mut State, shown: &Shown) {
    let stated: Vec<_> = rows.iter().map(|row| stating(shown, row)).collect();
    let edits = &mut state.clip_edits(shown).edits;
    if let Some(tail) = edits.len().checked_sub(stated.len())
        && std::iter::zip(&edits[tail..], &stated).all(|(old, new)| is_same_contact(old, new))
    {
        edits.truncate(tail);
    }
    edits.extend(stated);
}

/// Clears halfway to the neighbours, so that looser thresholds bring back no slivers.
fn removal(shown: &Shown, row: &ContactRow) -> ContactEdit {
    let ((start, end), (first, last)) = (row.frames(), shown.room_around(row.lane, row.frames()));
    edit(shown, row.lane, (first.midpoint(start), last.midpoint(end)), EditKind::Free)
}

fn intended(row: &ContactRow, intended: bool) -> ContactRow {
    ContactRow { contact: Contact { intended, ..row.contact }, ..*row }
}

/// A slide of the heel or the toe frees the other too, and splits its contact. So both are planted again, whole.
fn planting(shown: &Shown, &ContactRow { lane, contact: slide, .. }: &ContactRow) -> Vec<ContactEdit> {
    let parts = if Part::SOLE.contains(&lane.part) { &Part::SOLE[..] } else { &[lane.part] };
    let is_of_slide = |row: &ContactRow| {
        row.contact.intended && row.contact.start <= slide.end && slide.start <= row.contact.end
    };
    let of_lane = |lane: LaneId| {
        let runs = shown.contacts_in(lane).chunk_by(|a, b| a.contact.end + 1 == b.contact.start);
        runs.filter(|run| run.iter().any(is_of_slide)).map(|run| {
            stating(
                shown,
                &intended(&run[0].over((run[0].contact.start, run[run.len() - 1].contact.end)), false),
            )
        })
    };
    parts.iter().flat_map(|&part| of_lane(LaneId { part, ..lane })).collect()
}

/// Whether `command` does anything to the selected contacts.
pub(super) fn applies(command: Command, state: &State, shown: &Shown) -> bool {
    state.selection.rows(shown).any(|row| edits_of_row(command, row, state, shown).is_some())
}

/// The edits that `command` makes of the selected contacts.
pub(super) fn edits_for(command: Command, state: &State, shown: &Shown) -> Vec<ContactEdit> {
    let rows: Vec<&ContactRow> = state.selection.rows(shown).collect();
    let lanes = rows.chunk_by(|a, b| a.lane == b.lane);
    if command == Command::MergeContact && lanes.clone().any(|lane| lane.len() > 1) {
        let joined =
            |lane: &[&ContactRow]| lane[0].over((lane[0].contact.start, lane[lane.len() - 1].contact.end));
        return lanes.filter(|lane| lane.len() > 1).map(|lane| stating(shown, &joined(lane))).collect();
    }
    rows.into_iter().filter_map(|row| edits_of_row(command, row, state, shown)).flatten().collect()
}

fn edits_of_row(
    command: Command,
    row: &ContactRow,
    state: &State,
    shown: &Shown,
) -> Option<Vec<ContactEdit>> {
    let ContactRow { lane, contact, .. } = *row;
    let restated = |rows: &[ContactRow]| Some(rows.iter().map(|row| stating(shown, row)).collect());
    match command {
        Command::DeleteContact => Some(vec![removal(shown, row)]),
        // All go the way that the main one does.
        Command::ToggleIntended if contact.intended != state.selected(shown)?.contact.intended => None,
        Command::ToggleIntended if contact.intended => Some(planting(shown, row)),
        Command::ToggleIntended => restated(&[intended(row, true)]),
        Command::ResetLanding => {
            let mut toe = *shown.landing_of(row)?;
            let was_placed = toe.contact.landing.is_some() || toe.style.turn != 0.0 || toe.style.raise != 0.0;
            (toe.contact.landing, toe.style.turn, toe.style.raise) = (None, 0.0, 0.0);
            restated(&[toe]).filter(|_| was_placed)
        }
        Command::MergeContact => {
            let contacts = shown.contacts_in(lane);
            let next = contacts.get(contacts.partition_point(|row| row.contact.start <= contact.end))?;
            restated(&[row.over((contact.start, next.contact.end))])
        }
        Command::SplitContact if contact.end - contact.start >= 2 => {
            let playhead =
                Some(state.clock.frame()).filter(|at| (contact.start + 1..contact.end).contains(at));
            let gap = playhead.unwrap_or(contact.start.midpoint(contact.end));
            let mut second = row.over((gap + 1, contact.end));
            second.contact.landing = None;
            restated(&[row.over((contact.start, gap - 1)), second])
        }
        _ => None,
    }
}
