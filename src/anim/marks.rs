//! Contacts as files store them.

use serde::{Deserialize, Serialize};

/// A point of the body that can rest on the ground. A hand or a knee goes by the name of its side's leg.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// The ball of the foot.
    #[default]
    Toe,
    /// The back of the sole.
    Heel,
    /// The wrist.
    Hand,
    /// The knee.
    Knee,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[Self::Toe, Self::Heel, Self::Hand, Self::Knee];
    /// Those of a foot, from the back.
    pub const SOLE: [Self; 2] = [Self::Heel, Self::Toe];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Toe => "toe",
            Self::Heel => "heel",
            Self::Hand => "hand",
            Self::Knee => "knee",
        }
    }

    /// The toe goes unnamed in a project's edits.
    pub(crate) fn is_toe(&self) -> bool {
        *self == Self::Toe
    }
}

/// Who made a contact. Only a person's overrules the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Maker {
    /// It is held however far that takes the foot.
    #[default]
    Person,
    /// footlock found it.
    Detector,
    /// It was stored by a release that did not say.
    Unknown,
}

impl Maker {
    pub(crate) fn is_person(&self) -> bool {
        *self == Self::Person
    }
}

/// One stay of one part on the ground: seconds from the clip's first frame, both ends included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContactMark {
    /// The leg's name, such as `left`.
    pub foot: String,
    /// The first planted moment.
    pub start: f64,
    /// The last planted moment.
    pub end: f64,
    /// The foot is meant to slide here, so it is neither locked nor counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intended: bool,
    /// The toe, where a file does not say.
    #[serde(default)]
    pub part: Part,
    /// A person, where a contacts file does not say.
    #[serde(default, skip_serializing_if = "Maker::is_person")]
    pub by: Maker,
    /// Whether the motion that it is stored with is the fix that planted it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub planted: bool,
}

impl ContactMark {
    /// `part` of `foot` is planted from the first of `seconds` to the second.
    pub fn new(foot: impl Into<String>, part: Part, [start, end]: [f64; 2]) -> Self {
        Self { foot: foot.into(), part, start, end, ..Self::default() }
    }
}
