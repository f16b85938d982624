//! Transforms and small geometric helpers.

pub(crate) use stats::{even_midmean, midmean};
mod axis;
pub(crate) mod band;
pub(crate) mod curves;
pub(crate) mod geometry;
pub(crate) mod hull;
mod inertializer;
pub(crate) mod layout;
pub(crate) mod stats;
pub(crate) mod tiled_band;
pub(crate) mod timeline;
mod transform;
pub(crate) mod wide;

pub use axis::UpAxis;
pub(crate) use geometry::{
    GRAVITY, angle_between, atan2_near, catmull_rom, ease, from_plan, horizontal, same_side, segment_gap,
    shortest_arc, sin_cos_near, smoothstep, travelled, yaw_between,
};
pub(crate) use hull::Hull;
pub use inertializer::Inertializer;
pub(crate) use stats::{mean, median, median_by_axis, percentile};
pub(crate) use timeline::Timeline;
pub use transform::Transform;
