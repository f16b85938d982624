//! A body's volume: one convex shape for each bone, fitted to the skin with no set-up.

mod anatomy;
mod shape;

use glam::Affine3A;

pub(crate) use anatomy::{ARMS, Anatomy, LIMBS, Segment};
pub(crate) use shape::Shape;
pub(super) use shape::Spot;

/// The shapes of one character.
#[derive(Clone, Debug)]
pub(crate) struct Physique {
    /// How a person's joints divide into trunk, head and limbs. A creature has none.
    pub anatomy: Option<Anatomy>,
    pub shapes: Vec<Shape>,
    /// Whether the shapes come from a mesh. A bare skeleton gets those of a slim adult.
    pub has_skin: bool,
    /// For each mesh, whether all of it is carried or hangs loose, and so is no part of the body.
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub is_prop: Vec<bool>,
}

impl Physique {
    /// The shapes of one segment, from the trunk outward.
    pub fn shapes_of(&self, segment: Segment) -> impl Iterator<Item = &Shape> + Clone {
        self.shapes.iter().filter(move |shape| shape.segment == segment)
    }

    /// The shapes that the hands and forearms must stay out of.
    pub fn obstacles(&self) -> impl Iterator<Item = &Shape> + Clone {
        self.shapes.iter().filter(|shape| shape.segment.limb().is_none_or(|limb| !ARMS.contains(&limb)))
    }

    /// The middle of the palm of `limb`, in a pose.
    pub fn palm(&self, limb: usize, world: &[Affine3A]) -> Option<glam::Vec3> {
        self.shapes_of(Segment::End(limb)).next().map(|shape| shape.centre(world))
    }
}
