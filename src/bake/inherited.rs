//! What a clip on another character keeps of its source. It is cleaned up there, once, so that other proportions are
//! never taken for faults.

use crate::footing::AddedStep;
use crate::repair::{Fault, FaultKind, Question};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inherited {
    pub faults: Vec<Fault>,
    pub questions: Vec<Question>,
    pub steps: Vec<AddedStep>,
    /// Whether the body was fitted to its skin, and is to stay out of the floor.
    pub is_fitted: bool,
    /// Whether a foot of the source slid too far to be held.
    pub glides: bool,
}

impl Inherited {
    /// Whether a fault of this kind is of the motion itself, and not of where or how it is played.
    pub fn takes(kind: FaultKind) -> bool {
        use FaultKind::*;
        !matches!(kind, InPlace | OffFloor | Slope | RootScale | Glide | NoContacts | NoLegs)
    }

    /// For a clip in which each moment comes `cadence` times sooner.
    pub fn retimed(&self, cadence: f32) -> Self {
        let (mut retimed, sooner) =
            (self.clone(), |frame: &mut usize| *frame = (*frame as f32 / cadence).round() as usize);
        retimed.faults.iter_mut().flat_map(|fault| fault.frames.as_flattened_mut()).for_each(sooner);
        retimed.questions.iter_mut().flat_map(|question| &mut question.frames).for_each(sooner);
        retimed.steps.iter_mut().flat_map(|step| [&mut step.start, &mut step.end]).for_each(sooner);
        retimed
    }
}
