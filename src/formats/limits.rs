//! The most that footlock reads. A file past one of these is refused before memory is set aside.

use super::error::{Problem, Result};

/// A bound on one thing that a file can hold.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// What is counted.
    pub what: &'static str,
    /// The largest count that is read.
    pub most: u64,
}

/// The size of a file, or of a buffer beside it.
pub const FILE_BYTES: Limit = Limit { what: "bytes", most: 4 << 30 };
/// Joints and other nodes in one file.
pub const JOINTS: Limit = Limit { what: "joints", most: 20_000 };
/// Joints from a root to a tip.
pub const NESTING: Limit = Limit { what: "levels of nested joints", most: 1_024 };
/// Frames in one clip: more than nine hours at 120 Hz.
pub const FRAMES: Limit = Limit { what: "frames", most: 4_000_000 };
/// Joints times frames, over all clips: an hour at 120 Hz with 150 joints. Still joints count, since
/// they are posed like any other.
pub const JOINT_FRAMES: Limit = Limit { what: "joints × frames", most: 65_000_000 };
/// Vertices over all meshes, counted again for each morph target.
pub const VERTICES: Limit = Limit { what: "vertices", most: 32_000_000 };
/// The width or height of a texture. A larger one is left out, with a warning.
pub const TEXTURE_SIDE: Limit = Limit { what: "pixels along a texture's side", most: 8_192 };
/// Pixels over all textures, which is eight of the largest. Further ones are left out.
pub const TEXTURE_PIXELS: Limit = Limit { what: "pixels of textures", most: 8 * 8_192 * 8_192 };
/// Numbers read from a glTF file's accessors, counted again for each use.
pub const VALUES: Limit = Limit { what: "numbers", most: 1_000_000_000 };
/// The size of a number in a BVH row, and how far from the origin a bone may get in the file's
/// units. It is 1,000 km in millimetres; beyond it, products of lengths overflow single precision.
pub const MAGNITUDE: Limit = Limit { what: "units from the origin", most: 1_000_000_000 };
/// Arrays in a NumPy file.
pub const ARRAYS: Limit = Limit { what: "arrays", most: 10_000 };
/// Frames a second that a clip can be given.
pub const FRAME_RATES: std::ops::RangeInclusive<f64> = 1.0..=1000.0;

/// The seconds between frames at `rate`, if that is one of [`FRAME_RATES`].
pub(super) fn frame_time(rate: f64) -> Result<f64> {
    let (least, most) = FRAME_RATES.into_inner();
    let refusal =
        || Problem::Invalid(format!("a frame rate must be {least} to {most} frames a second, not {rate}"));
    FRAME_RATES.contains(&rate).then(|| 1.0 / rate).ok_or_else(refusal)
}

impl Limit {
    pub(super) fn check(self, found: usize) -> Result<()> {
        let found = found as u64;
        if found > self.most {
            Err(Problem::TooLarge { what: self.what, found, limit: self.most })
        } else {
            Ok(())
        }
    }
}
