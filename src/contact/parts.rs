//! The parts of a body that can rest on the ground, each with contacts of its own.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{ContactEdit, ContactStyle, Contacts, UnknownFoot};
use crate::body::anim::ContactMark;
use crate::body::rig::Rig;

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

    /// Whether it is the one part that version 1 files know, and so goes unnamed in them.
    pub fn is_toe(&self) -> bool {
        *self == Self::Toe
    }
}

/// One value for each [`Part`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByPart<T>([T; Part::ALL.len()]);

impl<T> ByPart<T> {
    /// Asks `value` for each part.
    pub fn from_fn(mut value: impl FnMut(Part) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Part::ALL[index])))
    }

    /// Each part with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Part, &T)> {
        Part::ALL.iter().copied().zip(&self.0)
    }
}

impl<T> Index<Part> for ByPart<T> {
    type Output = T;

    fn index(&self, part: Part) -> &T {
        &self.0[part as usize]
    }
}

impl<T> IndexMut<Part> for ByPart<T> {
    fn index_mut(&mut self, part: Part) -> &mut T {
        &mut self.0[part as usize]
    }
}

/// A contact of one part, as files store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartMark {
    /// Which limb, and when.
    #[serde(flatten)]
    pub mark: ContactMark,
    /// The toe, where a file does not say.
    #[serde(default)]
    pub part: Part,
}

impl PartMark {
    /// `mark`, for `part`.
    pub fn new(part: Part, mark: ContactMark) -> Self {
        Self { mark, part }
    }
}

impl From<ContactMark> for PartMark {
    fn from(mark: ContactMark) -> Self {
        Self::new(Part::Toe, mark)
    }
}

/// A correction to the contacts of one part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartEdit {
    /// Which limb, when, and what it becomes.
    #[serde(flatten)]
    pub edit: ContactEdit,
    /// The toe, where a file does not say.
    #[serde(default, skip_serializing_if = "Part::is_toe")]
    pub part: Part,
    /// How the contact that it makes is held.
    #[serde(default, skip_serializing_if = "ContactStyle::is_plain")]
    pub style: ContactStyle,
}

impl PartEdit {
    /// `edit`, for `part`.
    pub fn new(part: Part, edit: ContactEdit) -> Self {
        Self { edit, part, style: ContactStyle::default() }
    }
}

impl From<ContactEdit> for PartEdit {
    fn from(edit: ContactEdit) -> Self {
        Self::new(Part::Toe, edit)
    }
}

impl ByPart<Contacts> {
    /// `marks` at the nearest frames.
    pub fn from_marks(
        marks: &[PartMark],
        rig: &Rig,
        frame_time: f64,
        frame_count: usize,
    ) -> Result<Self, UnknownFoot> {
        let mut contacts = Self::default();
        for &part in Part::ALL {
            let own: Vec<_> = marks.iter().filter(|it| it.part == part).map(|it| it.mark.clone()).collect();
            contacts[part] = Contacts::from_marks(&own, rig, frame_time, frame_count)?;
        }
        Ok(contacts)
    }

    /// The contacts as files store them, part by part.
    pub fn to_marks(&self, rig: &Rig, frame_time: f64) -> Vec<PartMark> {
        let of_part = |(part, contacts): (Part, &Contacts)| {
            contacts.to_marks(rig, frame_time).into_iter().map(move |mark| PartMark::new(part, mark))
        };
        self.iter().flat_map(of_part).collect()
    }
}
