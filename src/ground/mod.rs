//! The ground as a probe, and how a foot made for a flat floor is fitted to it.

mod plant;
mod strip;

pub(crate) use plant::Outline;
pub(crate) use strip::{MOST_SAMPLES, Strip};

use std::sync::Arc;

use glam::Vec3;

use crate::base::params::parameters;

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

/// The ground under a character on one frame.
#[derive(Clone, Copy)]
pub struct Footing<'a> {
    /// What its feet should stand on.
    pub ground: &'a dyn Ground,
    /// The world height of the flat floor that its pose was made for, usually its root's. Where a
    /// probe misses, this is the ground.
    pub plane_height: f32,
}

/// One probe that a solver made, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// The point of the sole that it looked under.
    pub from: Vec3,
    /// What it found.
    pub hit: Hit,
}

parameters! {
    /// How `runtime` and `offline` put feet on uneven ground.
    GroundSettings in "ground" {
        /// The furthest that the pelvis is lowered for a foot to reach the ground.
        max_pelvis_drop: f32 = 0.35, "Pelvis drop limit", Metres, 0.0..=0.6;
        /// How fully a foot tilts to the slope under it.
        alignment: f32 = 1.0, "Alignment", Factor, 0.0..=1.0;
        /// How far above and below a foot the ground is looked for.
        probe_range: f32 = 0.6, "Probe range", Metres, 0.1..=2.0;
        /// The furthest that a plant moves forward or back to fit on a tread. A foot that is on its way
        /// there goes up to 60% further, sooner than turn back.
        max_plant_shift: f32 = 0.15, "Plant shift limit", Metres, 0.0..=0.3;
        /// How fully the stride shortens to the slope, or to one tread. At 0 the root keeps its speed.
        shorten_stride: f32 = 1.0, "Shorten the stride", Factor, 0.0..=1.0;
        /// How far the trunk leans into a climb as steep as stairs. It leans a little back on the way down.
        lean: f32 = 8.0, "Trunk lean", Degrees, 0.0..=25.0;
    }
}
