//! How firmly each contact is held.

use super::model::{EVEN_HOLD, PartCurves};
use super::spans::Contact;

/// For each of `frames`, from 0 to 1. What a person marked is held in full, as is all that has no `curves`.
pub(super) fn of(contacts: &[Contact], curves: Option<&PartCurves>, frames: usize) -> Vec<f32> {
    let mut holds = vec![0.0; frames];
    for contact in contacts.iter().filter(|contact| !contact.intended) {
        let Some(curves) = curves.filter(|_| !contact.edited) else {
            holds[contact.start..=contact.end].fill(1.0);
            continue;
        };
        let hold = |frame: usize| curves.holds[frame % curves.holds.len()];
        (contact.start..=contact.end).for_each(|frame| holds[frame] = hold(frame));
        let is_near = |&frame: &usize| !curves.down[frame % curves.down.len()] && hold(frame) > 0.0;
        for frame in
            (1..contact.start).rev().take_while(is_near).chain((contact.end + 1..frames).take_while(is_near))
        {
            holds[frame] = holds[frame].max(hold(frame));
        }
    }
    holds
}

/// About what share of a part's slide a `hold` takes out. The solver is so stiff that a light one does much.
pub(super) fn effect(hold: f32) -> f32 {
    hold * (1.0 + 2.0 * EVEN_HOLD) / (hold + 2.0 * EVEN_HOLD)
}
