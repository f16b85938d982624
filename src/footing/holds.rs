//! How firmly each contact is held.

use super::model::PartCurves;
use super::spans::Contact;

/// A part that the model only just calls down is held this share as firmly as one that it is sure of.
const LIGHTEST_HOLD: f32 = 0.04;

/// For each of `frames`, from 0 to 1. What a person marked is held in full, as is all that has no `curves`.
pub(super) fn of(contacts: &[Contact], curves: Option<&PartCurves>, frames: usize) -> Vec<f32> {
    let mut holds = vec![0.0; frames];
    for contact in contacts.iter().filter(|contact| !contact.intended) {
        let Some(curves) = curves.filter(|_| !contact.edited) else {
            holds[contact.start..=contact.end].fill(1.0);
            continue;
        };
        let (len, hold) = (curves.down.len(), |frame: usize| {
            LIGHTEST_HOLD.powf(1.0 - curves.firmness(frame % curves.down.len()))
                * curves.nearness[frame % curves.down.len()]
        });
        (contact.start..=contact.end).for_each(|frame| holds[frame] = hold(frame));
        fill_dips(&mut holds[contact.start..=contact.end]);
        let is_near = |frame: &usize| !curves.down[frame % len] && curves.nearness[frame % len] > 0.0;
        for frame in
            (1..contact.start).rev().take_while(is_near).chain((contact.end + 1..frames).take_while(is_near))
        {
            holds[frame] = holds[frame].max(hold(frame));
        }
    }
    holds
}

/// Only a contact's ends are eased. A doubt in its middle is noise, and would let the part slip.
fn fill_dips(holds: &mut [f32]) {
    let Some(peak) = (0..holds.len()).max_by(|&a, &b| holds[a].total_cmp(&holds[b])) else { return };
    (1..peak).for_each(|frame| holds[frame] = holds[frame].max(holds[frame - 1]));
    (peak..holds.len() - 1).rev().for_each(|frame| holds[frame] = holds[frame].max(holds[frame + 1]));
}
