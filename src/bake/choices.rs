//! What the user has said of one clip.

use crate::anim::ContactMark;
use crate::chain::ChainSet;
use crate::footing::{ContactEdit, finite};
use crate::repair::StepEdit;
use serde::Deserialize;
use serde::Serialize;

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
    /// The seconds before each frame, where they are not all the clip's own.
    pub clock: Vec<f32>,
    /// Whether `contacts` were looked for on the heels too, so that soles are held even if none ever lands.
    pub covers_heels: bool,
}

/// Swings a knee about the line from hip to ankle, so that the foot stays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KneeNudge {
    /// The leg's name.
    pub foot: String,
    /// Seconds from the clip's first frame.
    pub start: f64,
    /// Seconds from the clip's first frame, included.
    pub end: f64,
    /// Outward; negative is inward.
    #[serde(deserialize_with = "finite")]
    pub degrees: f32,
}

impl KneeNudge {
    /// A nudge of the knee above `foot`, from the first of `seconds` to the second.
    pub fn new(foot: String, [start, end]: [f64; 2], degrees: f32) -> Self {
        Self { foot, start, end, degrees }
    }
}
