//! The ground as a probe, and how a foot made for a flat floor is fitted to it.

mod plant;
mod strip;

pub(crate) use plant::Outline;
pub(crate) use strip::{MOST_SAMPLES, Strip};

use std::sync::Arc;

use glam::Vec3;

/// Where a probe met the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ground's world height, in metres.
    pub height: f32,
    /// Its upward unit normal.
    pub normal: Vec3,
}

/// A question for the game's physics: what is the first surface straight down from here?
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts, in world space.
    pub from: Vec3,
    /// How far down it goes, in metres.
    pub length: f32,
}

impl Ray {
    /// The answer that `ground` gives.
    pub fn cast(&self, ground: &dyn Ground) -> Option<Hit> {
        let half = 0.5 * self.length;
        ground.probe(self.from - Vec3::Y * half, half, half)
    }
}

/// Static terrain, in world space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroundMesh {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`, wound either way.
    pub triangles: Vec<[u32; 3]>,
}

/// Anything that feet can stand on. A game implements it with a ray cast.
pub trait Ground: Send + Sync {
    /// The first surface on the way down from `above` metres over `point` to `below` metres under it.
    fn probe(&self, point: Vec3, above: f32, below: f32) -> Option<Hit>;

    /// Its triangles, if it has any for the viewer to draw.
    fn mesh(&self) -> Option<Arc<GroundMesh>> {
        None
    }
}

impl std::fmt::Debug for dyn Ground {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Ground")
    }
}

/// One probe that a solver made, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// The point of the sole that it looked under.
    pub from: Vec3,
    /// What it found.
    pub hit: Hit,
}
