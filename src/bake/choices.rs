//! What the user has said of one clip.

use super::{KneeNudge, StepEdit};
use crate::anim::ContactMark;
use crate::chain::ChainSet;
use crate::footing::ContactEdit;

/// What the user has said of one clip.
#[derive(Clone, Debug, Default, PartialEq)]

pub struct TakeChoices {
    /// Contacts to use as they are, in place of stored ones or detection. If they name only toes, only
    /// toes are held.
    pub contacts: Option<Vec<ContactMark>>,

    /// Painted over the contacts in order.
    pub edits: Vec<ContactEdit>,
    /// Painted over the steps that the clean-up adds, in order.
    pub steps: Vec<StepEdit>,
    /// Applied after every method but none.
    pub knees: Vec<KneeNudge>,
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// IK for other bones, which runs after every method but none.
    pub chains: ChainSet,
    /// Whether `contacts` were looked for on the heels too, so that soles are held even if none ever lands.
    pub covers_heels: bool,
}
