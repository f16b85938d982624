//! What the user has said of one clip.

use super::{KneeNudge, StepEdit};
use crate::body::anim::ContactMark;
use crate::body::chain::ChainSet;
use crate::contact::{ContactEdit, PartEdit, PartMark};

/// What the user has said of one clip's toes. [`TakeChoices`] covers every part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TakeOptions {
    /// Contacts to use as they are, in place of the clip's own marks or detection. Only toes are then held.
    pub contacts: Option<Vec<ContactMark>>,
    /// Painted over the contacts in order.
    pub edits: Vec<ContactEdit>,
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// IK for other bones, which runs after every method but none.
    pub chains: ChainSet,
}

/// What the user has said of one clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TakeChoices {
    /// Contacts to use as they are, in place of stored ones or detection. If they name only toes, only
    /// toes are held.
    pub contacts: Option<Vec<PartMark>>,
    /// The contacts that the file stores, where they have more parts than the clip's own marks can hold.
    pub stored: Option<Vec<PartMark>>,
    /// Painted over the contacts in order.
    pub edits: Vec<PartEdit>,
    /// Painted over the steps that the clean-up adds, in order.
    pub steps: Vec<StepEdit>,
    /// Applied after every method but none.
    pub knees: Vec<KneeNudge>,
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// IK for other bones, which runs after every method but none.
    pub chains: ChainSet,
    /// Whether `contacts` were looked for on the heels too, so that soles are held even if none ever lands.
    pub(crate) covers_heels: bool,
}

impl From<TakeOptions> for TakeChoices {
    fn from(TakeOptions { contacts, edits, range, chains }: TakeOptions) -> Self {
        let contacts = contacts.map(|marks| marks.into_iter().map(PartMark::from).collect());
        let edits = edits.into_iter().map(PartEdit::from).collect();
        Self { contacts, edits, range, chains, ..Self::default() }
    }
}
