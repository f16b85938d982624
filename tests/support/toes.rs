//! What a game that knows only toes tells the lock.

use footlock::bake::Staged;
use footlock::lock::{ContactInput, SoleInput};

pub fn toe_inputs(take: &Staged, leg: usize) -> Vec<ContactInput> {
    let toe = |SoleInput { toe, landing_offset, .. }| ContactInput {
        in_contact: toe.in_contact,
        time_to_contact: toe.time_to_contact,
        landing_offset,
    };
    take.sole_inputs(leg).into_iter().map(toe).collect()
}
