//! Turns what the user does to contacts into the project's edits.

use super::shown::ContactRow;
use super::state::Gesture;
use super::{Command, Shown, State};
use crate::contact::{Contact, ContactEdit, EditKind, PartEdit};

impl Gesture {
    pub fn begin(state: &mut State, shown: &Shown, leg: usize) -> Self {
        Self { leg, earlier: state.clip_edits(shown).edits.len() }
    }

    /// Puts `new` in the place of `old`, and selects it.
    pub fn replace(&self, state: &mut State, shown: &Shown, old: Option<Contact>, new: Contact) {
        let edits = &mut state.clip_edits(shown).edits;
        edits.truncate(self.earlier);
        if old != Some(new) {
            // An edit replaces the contacts that it overlaps, so only one left behind needs clearing.
            let left_behind = old.filter(|old| old.end < new.start || old.start > new.end);
            edits.extend(left_behind.map(|old| removal(shown, self.leg, old)));
            edits.push(stating(shown, self.leg, new));
        }
        state.selection = Some((self.leg, new.start.midpoint(new.end)));
    }
}

fn edit(shown: &Shown, leg: usize, (start, end): (usize, usize), kind: EditKind) -> PartEdit {
    let foot = shown.character().rig().legs[leg].name.clone();
    ContactEdit { foot, start: shown.seconds(start), end: shown.seconds(end), kind, landing: None }.into()
}

fn stating(shown: &Shown, leg: usize, contact: Contact) -> PartEdit {
    let kind = if contact.intended { EditKind::Intended } else { EditKind::Planted };
    let mut stated = edit(shown, leg, (contact.start, contact.end), kind);
    stated.edit.landing = contact.landing;
    stated
}

/// Clears halfway to the neighbours, so that looser thresholds bring back no slivers.
fn removal(shown: &Shown, leg: usize, contact: Contact) -> PartEdit {
    let (first, last) = shown.room_around(leg, (contact.start, contact.end));
    edit(shown, leg, (first.midpoint(contact.start), last.midpoint(contact.end)), EditKind::Free)
}

/// The edits that `command` makes of the selected contact; `None` where it does not apply.
pub(super) fn edits_for(command: Command, state: &State, shown: &Shown) -> Option<Vec<PartEdit>> {
    let &ContactRow { leg, contact, .. } = state.selected(shown)?;
    let restated = |contacts: &[Contact]| contacts.iter().map(|&it| stating(shown, leg, it)).collect();
    match command {
        Command::DeleteContact => Some(vec![removal(shown, leg, contact)]),
        Command::ToggleIntended => Some(restated(&[Contact { intended: !contact.intended, ..contact }])),
        Command::ResetLanding => contact.landing.map(|_| restated(&[Contact { landing: None, ..contact }])),
        Command::MergeContact => {
            let contacts = &shown.feet[leg].contacts;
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
