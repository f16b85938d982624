//! How firmly each contact is held.

use super::model::PartCurves;
use super::spans::Contact;

/// A part that the model only just calls down is held this share as firmly as one that it is sure of.
const LIGHTEST_HOLD: f32 = 0.04;

/// For each of `frames`, from 0 to 1. What a person marked is held in full, as is all that has no `curves`.
pub(super) fn of(contacts: &[Contact], curves: Option<&PartCurves>, frames: usize) -> Vec<f32> {
    let mut holds = vec![0.0; frames];
    for contact in contacts.iter().filter(|contact| !contact.intended) {
        let (own, curves) = (&mut holds[contact.start..=contact.end], curves.filter(|_| !contact.edited));
        for (frame, hold) in (contact.start..).zip(&mut *own) {
            *hold = curves.map_or(1.0, |curves| {
                let frame = frame % curves.down.len();
                LIGHTEST_HOLD.powf(1.0 - curves.firmness(frame)) * curves.margin[frame].powi(2).max(1e-4)
            });
        }
        fill_dips(own);
    }
    holds
}

/// Only a contact's ends are eased. A doubt in its middle is noise, and would let the part slip.
fn fill_dips(holds: &mut [f32]) {
    let Some(peak) = (0..holds.len()).max_by(|&a, &b| holds[a].total_cmp(&holds[b])) else { return };
    (1..peak).for_each(|frame| holds[frame] = holds[frame].max(holds[frame - 1]));
    (peak..holds.len() - 1).rev().for_each(|frame| holds[frame] = holds[frame].max(holds[frame + 1]));
}
