//! Contacts that come from a file, held against those that the motion shows.

use super::parts::ByPart;
use super::spans::{Contact, ContactEdit, Contacts, EditKind};
use crate::anim::Maker;
#[cfg(feature = "files")]
use crate::anim::Part;
use crate::rig::Rig;

fn overlap(a: &Contact, b: &Contact) -> bool {
    a.start <= b.end && b.start <= a.end
}

/// What a person did to the `found` contacts to make the `given` ones. `None` if most of the detector's are not
/// among those, so that they were found some other way.
///
/// In a file that `may_be_retyped`, a contact that has changed is a person's whatever it says.
pub(crate) fn edits_between(
    found: &ByPart<Contacts>,
    given: &ByPart<Contacts>,
    may_be_retyped: bool,
    (rig, frame_time): (&Rig, f64),
) -> Option<Vec<ContactEdit>> {
    let is_same = |given: &Contact, found: &Contact| match may_be_retyped {
        true => (given.start, given.end, given.intended) == (found.start, found.end, found.intended),
        false => overlap(given, found),
    };
    let (mut removed, mut added, mut lead_of_kept) = (Vec::new(), Vec::new(), 0);
    for (part, contacts) in given.iter() {
        for ((given, found), leg) in contacts.legs.iter().zip(&found[part].legs).zip(&rig.legs) {
            let edit = |contact: &Contact, kind: EditKind| {
                let seconds = [contact.start, contact.end].map(|frame| frame as f64 * frame_time);
                ContactEdit::new(leg.name.clone(), part, seconds, kind)
            };
            // Both lists are in order of time, so only a few neighbours can match.
            let has = |list: &[Contact], own: &Contact| {
                let near = &list[list.partition_point(|it| it.end < own.start)..];
                near.iter().take_while(|it| overlap(it, own)).any(|it| is_same(own, it))
            };
            removed.extend(found.iter().filter(|it| !has(given, it)).map(|it| edit(it, EditKind::Free)));
            for contact in given {
                let (is_detectors, is_found) = (contact.by == Maker::Detector, has(found, contact));
                lead_of_kept += i64::from(is_detectors) * if is_found { 1 } else { -1 };
                let kind = if contact.intended { EditKind::Intended } else { EditKind::Planted };
                added.extend((!is_detectors || (may_be_retyped && !is_found)).then(|| edit(contact, kind)));
            }
        }
    }
    (lead_of_kept > 0).then(|| [removed, added].concat())
}

/// Whether more than a quarter of the `given` contacts of soles hold a foot that, by the `found` ones, is in the air
/// for a quarter of that time.
#[cfg(feature = "files")]
pub(crate) fn belong_elsewhere(given: &ByPart<Contacts>, found: &ByPart<Contacts>) -> bool {
    let (mut all, mut airborne) = (0, 0);
    for (leg, contacts) in Part::SOLE.iter().flat_map(|&part| given[part].legs.iter().enumerate()) {
        let is_in_air = |&frame: &usize| Part::SOLE.iter().all(|&part| found[part].at(leg, frame).is_none());
        for contact in contacts.iter().filter(|contact| !contact.intended) {
            let frames = contact.start..contact.end + 1;
            all += 1;
            airborne += usize::from(4 * frames.clone().filter(is_in_air).count() > frames.len());
        }
    }
    4 * airborne > all
}
