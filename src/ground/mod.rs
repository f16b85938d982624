//! The ground as a probe, and how a foot made for a flat floor is fitted to it.

mod plant;
mod stance;

pub(crate) use plant::Plant;
pub(crate) use stance::{Surveyor, pelvis_drop};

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
        /// The furthest that a plant moves forward or back to fit on a tread. `runtime` goes
        /// up to 60% further when the landing that it foresaw turns out wrong.
        max_plant_shift: f32 = 0.15, "Plant shift limit", Metres, 0.0..=0.3;
    }
}
