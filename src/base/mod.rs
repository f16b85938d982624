//! What knows nothing of bodies: maths, banded least squares, parameter declarations and progress.

pub(crate) mod band;
pub(crate) mod curves;
pub(crate) mod layout;
pub mod math;
pub(crate) mod params;
pub mod progress;
pub(crate) mod tiled_band;
pub(crate) mod wide;
