//! The parts of a body that can rest on the ground, each with contacts of its own.

use std::ops::{Index, IndexMut};

use super::{Contacts, UnknownFoot};
use crate::anim::{ContactMark, Part};
use crate::rig::Rig;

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

impl ByPart<Contacts> {
    /// `marks` at the nearest frames.
    pub fn from_marks(
        marks: &[ContactMark],
        rig: &Rig,
        frame_time: f64,
        frame_count: usize,
    ) -> Result<Self, UnknownFoot> {
        let mut contacts = Self::default();
        for &part in Part::ALL {
            contacts[part] = Contacts::from_marks(
                marks.iter().filter(|it| it.part == part),
                rig,
                frame_time,
                frame_count,
            )?;
        }
        Ok(contacts)
    }

    /// The contacts as files store them, part by part.
    pub fn to_marks(&self, rig: &Rig, frame_time: f64) -> Vec<ContactMark> {
        self.iter().flat_map(|(part, contacts)| contacts.to_marks(part, rig, frame_time)).collect()
    }
}
