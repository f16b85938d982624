use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{ContactMark, Skeleton};
use crate::math::Transform;

/// A value for each frame, or one for all of them. Clones share their values.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T>(
    // An `Arc<[T]>` would copy the values, which leaves a long clip in memory twice.
    Arc<Vec<T>>,
);

impl<T: Copy + PartialEq> Track<T> {
    /// The same value on every frame.
    pub fn constant(value: T) -> Self {
        Self(Arc::new(vec![value]))
    }

    /// A value for each frame, stored once if they are all equal.
    ///
    /// # Panics
    /// If `values` is empty.
    pub fn new(mut values: Vec<T>) -> Self {
        values.shrink_to_fit();
        let first = values[0];
        if values.iter().all(|&value| value == first) { Self::constant(first) } else { Self(values.into()) }
    }

    /// The value on `frame`; past the end, the last one.
    #[inline]
    pub fn at(&self, frame: usize) -> T {
        self.0[frame.min(self.0.len() - 1)]
    }

    /// The stored values: one, or one for each frame.
    pub fn values(&self) -> &[T] {
        &self.0
    }

    /// Whether the value never changes.
    pub fn is_constant(&self) -> bool {
        self.0.len() == 1
    }

    /// Whether both hold the same values; quick when one is a clone of the other.
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// One joint's local transform over a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct JointTracks {
    /// In the parent's units.
    pub translation: Track<Vec3>,
    /// Unit quaternions.
    pub rotation: Track<Quat>,
    /// Along the joint's own axes.
    pub scale: Track<Vec3>,
}

impl JointTracks {
    /// A joint that stays at `transform`.
    pub fn constant(transform: Transform) -> Self {
        Self {
            translation: Track::constant(transform.translation),
            rotation: Track::constant(transform.rotation),
            scale: Track::constant(transform.scale),
        }
    }

    /// A joint that takes one of `transforms` on each frame.
    pub fn from_transforms(transforms: &[Transform]) -> Self {
        Self {
            translation: Track::new(transforms.iter().map(|local| local.translation).collect()),
            rotation: Track::new(transforms.iter().map(|local| local.rotation).collect()),
            scale: Track::new(transforms.iter().map(|local| local.scale).collect()),
        }
    }

    /// The transform on `frame`.
    #[inline]
    pub fn at(&self, frame: usize) -> Transform {
        Transform {
            translation: self.translation.at(frame),
            rotation: self.rotation.at(frame),
            scale: self.scale.at(frame),
        }
    }
}

/// The weights of the morph targets of the meshes that one node holds.
#[derive(Clone, Debug, PartialEq)]
pub struct MorphTrack {
    /// Matches [`Mesh::node`](super::Mesh::node).
    pub node: usize,
    /// One track for each morph target.
    pub weights: Vec<Track<f32>>,
}

/// Motion sampled at a fixed step. Clones are cheap, since they share tracks.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The file's own name for it.
    pub name: String,
    /// Seconds between frames; above zero.
    pub frame_time: f64,
    /// At least one.
    pub frame_count: usize,
    /// One for each joint of the skeleton.
    pub joints: Vec<JointTracks>,
    /// Animated morph weights.
    pub morphs: Vec<MorphTrack>,
    /// Contacts stored in the file, which win over detection.
    pub marks: Option<Vec<ContactMark>>,
}

impl Clip {
    /// A clip of `frame_count` frames that stays in the rest pose.
    pub fn at_rest(
        name: impl Into<String>,
        skeleton: &Skeleton,
        frame_count: usize,
        frame_time: f64,
    ) -> Self {
        let joints = skeleton.joints.iter().map(|joint| JointTracks::constant(joint.rest)).collect();
        Self { name: name.into(), frame_time, frame_count, joints, morphs: Vec::new(), marks: None }
    }

    /// A clip with one of `poses` on each frame.
    ///
    /// # Panics
    /// If there are none.
    pub fn from_poses(name: impl Into<String>, poses: &[Vec<Transform>], frame_time: f64) -> Self {
        let joints = (0..poses[0].len())
            .map(|joint| {
                JointTracks::from_transforms(&poses.iter().map(|pose| pose[joint]).collect::<Vec<_>>())
            })
            .collect();
        Self {
            name: name.into(),
            frame_time,
            frame_count: poses.len(),
            joints,
            morphs: Vec::new(),
            marks: None,
        }
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        1.0 / self.frame_time
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        (self.frame_count - 1) as f64 * self.frame_time
    }

    /// Sorts first the clip that best shows a file: a walk or else a run, and not a still pose.
    #[cfg(feature = "files")]
    pub(crate) fn showing_order(&self) -> impl Ord + use<> {
        let moves = self.joints.iter().any(|tracks| !tracks.rotation.is_constant());
        let name = self.name.to_lowercase();
        let gait = ["walk", "jog", "run"].iter().position(|gait| name.contains(gait)).unwrap_or(usize::MAX);
        (!moves || self.duration() < 0.3, gait, !name.starts_with("walk"))
    }

    /// A clip of these `frames` of it, which must not be empty. It has no marks.
    pub(crate) fn picked(&self, frames: &[usize]) -> Self {
        fn pick<T: Copy + PartialEq>(track: &Track<T>, frames: &[usize]) -> Track<T> {
            if track.is_constant() {
                track.clone()
            } else {
                Track::new(frames.iter().map(|&frame| track.at(frame)).collect())
            }
        }
        let joint = |own: &JointTracks| JointTracks {
            translation: pick(&own.translation, frames),
            rotation: pick(&own.rotation, frames),
            scale: pick(&own.scale, frames),
        };
        let morph = |own: &MorphTrack| MorphTrack {
            node: own.node,
            weights: own.weights.iter().map(|track| pick(track, frames)).collect(),
        };
        Self {
            name: self.name.clone(),
            frame_time: self.frame_time,
            frame_count: frames.len(),
            joints: self.joints.iter().map(joint).collect(),
            morphs: self.morphs.iter().map(morph).collect(),
            marks: None,
        }
    }

    /// The pose on `frame`.
    pub fn pose(&self, frame: usize) -> Vec<Transform> {
        self.joints.iter().map(|tracks| tracks.at(frame)).collect()
    }

    /// Fills `pose` for a `frame` that may lie between two whole ones.
    pub fn sample(&self, frame: f64, pose: &mut [Transform]) {
        let frame = frame.clamp(0.0, (self.frame_count - 1) as f64);
        let (before, share) = (frame as usize, frame.fract() as f32);
        for (local, tracks) in pose.iter_mut().zip(&self.joints) {
            *local = if share == 0.0 {
                tracks.at(before)
            } else {
                tracks.at(before).lerp(&tracks.at(before + 1), share)
            };
        }
    }
}
