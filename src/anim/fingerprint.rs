//! Tells one motion from another, whatever its unit, axes and order of joints.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::clip::Clip;
use super::skeleton::Skeleton;
use crate::math::mean;

const SLICES: usize = 16;
/// Each slice is posed at most this often.
const POSES_IN_A_SLICE: usize = 16;
/// A joint whose rotation stays within this of its first is still, however its numbers are rounded.
const UNTURNED: f32 = 0.005;

/// A few numbers that stand for a motion. It is no hash, since saving a file rounds its keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    frames: usize,
    /// How far the middle of the joints goes in each slice of the clip, in sizes of the body.
    travel: Vec<f64>,
    /// How far they go about that middle.
    limbs: Vec<f64>,
}

impl Fingerprint {
    pub fn of(skeleton: &Skeleton, clip: &Clip) -> Self {
        let turns = |&joint: &usize| {
            let rotations = clip.joints[joint].rotation.values();
            rotations.iter().any(|&it| (rotations[0].conjugate() * it).xyz().length() > UNTURNED)
        };
        let joints: Vec<usize> = (0..clip.joints.len()).filter(turns).collect();
        let steps = SLICES * POSES_IN_A_SLICE.min(clip.frame_count.div_ceil(SLICES));
        let posed = |step: usize| -> (Vec3, Vec<Vec3>) {
            let world =
                skeleton.world_pose(&clip.pose(step * (clip.frame_count - 1) / steps), Affine3A::IDENTITY);
            let places = joints.iter().map(|&joint| Vec3::from(world[joint].translation));
            let middle = places.clone().sum::<Vec3>() / joints.len().max(1) as f32;
            (middle, places.map(|place| place - middle).collect())
        };
        let (middles, limbs): (Vec<Vec3>, Vec<Vec<Vec3>>) = (0..=steps).map(posed).unzip();
        let size =
            mean(limbs[0].iter().map(|place| place.length())).filter(|size| size.is_normal()).unwrap_or(1.0);
        let in_slices = |moved: &dyn Fn(usize) -> f32| {
            let path =
                |slice: usize| (slice * steps / SLICES..(slice + 1) * steps / SLICES).map(moved).sum::<f32>();
            (0..SLICES).map(|slice| (f64::from(path(slice) / size) * 1e4).round() / 1e4).collect()
        };
        let swing = |step: usize| mean(limbs[step].iter().zip(&limbs[step + 1]).map(|(a, b)| a.distance(*b)));
        Self {
            frames: clip.frame_count,
            travel: in_slices(&|step| middles[step].distance(middles[step + 1])),
            limbs: in_slices(&|step| swing(step).unwrap_or(0.0)),
        }
    }

    /// Whether both are of one motion, apart from rounding.
    pub fn is_same(&self, other: &Self) -> bool {
        self.frames == other.frames
            && agree(&self.limbs, &other.limbs, 0.002)
            && agree(&self.travel, &other.travel, 0.002)
    }

    /// Whether both take the same steps at the same times, as after a touch-up of an arm or of the root.
    pub fn is_like(&self, other: &Self) -> bool {
        self.frames == other.frames && agree(&self.limbs, &other.limbs, 0.1)
    }
}

fn agree(one: &[f64], other: &[f64], share: f64) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| (a - b).abs() <= share * (a.max(*b) + 0.2))
}
