//! What a writer is given, and what it hands back.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat3A};

use super::bytes::Bytes;
use super::contact_curves::{self, Curve};
use crate::anim::{Clip, Model, Skeleton};
use crate::warning::Warning;

/// What to write.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// Each solved clip, with the index of the source clip that it replaces. Clips whose indices
    /// count on from the source's last are added.
    pub clips: Vec<(usize, Clip)>,
    /// Takes the file's own space to metres with Y up. A new GLB, FBX or NumPy file is written in
    /// that space, FBX in its centimetres; every other export keeps the source's units and axes.
    pub world_from_model: Affine3A,
    /// The body that a new GLB or FBX gets when the source has no mesh.
    pub fallback_model: Option<Arc<Model>>,
}

/// What a writer must know of the options that shaped its clips.
#[derive(Default)]
pub(super) struct Shaping {
    /// How many of the source's frames come before the first that is written.
    pub(super) skipped_frames: usize,
    /// By name, each clip that gets curves for an engine.
    pub(super) with_curves: std::collections::HashMap<String, contact_curves::Played>,
    /// Whether a range was chosen, whose clock starts with its first frame.
    pub(super) is_cut: bool,
    /// Whether the source's other clips are left out on purpose.
    pub(super) is_alone: bool,
}

impl Shaping {
    /// Those to write for `clip`; usually none.
    pub(super) fn contact_curves(&self, clip: &Clip) -> Vec<Curve> {
        self.with_curves
            .get(&clip.name)
            .map(|played| contact_curves::for_engine(clip, played))
            .unwrap_or_default()
    }

    /// Whether `solved` has other frames than the keys in the source file, so that none of those fits.
    pub(super) fn retimes(&self, frame_count: usize, frame_time: f64, solved: &Clip) -> bool {
        (self.skipped_frames, solved.frame_count, solved.frame_time) != (0, frame_count, frame_time)
    }
}

/// The bytes of an export, and how to recognise the clips in them.
pub(super) struct Encoded {
    pub(super) bytes: Bytes,
    pub(super) expected: Expected,
    pub(super) warnings: Vec<Warning>,
    pub(super) companions: Vec<Companion>,
}

impl Encoded {
    pub(super) fn new(bytes: impl Into<Bytes>, expected: Expected) -> Self {
        Self { bytes: bytes.into(), expected, warnings: Vec::new(), companions: Vec::new() }
    }
}

/// A file that an export refers to, and that is not yet at `path`.
pub(super) struct Companion {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

/// Where the source's joints and clips should be in an export.
pub(super) struct Expected {
    pub(super) joints: Vec<Counterpart>,
    /// The export's index of each solved clip.
    pub(super) clips: Vec<usize>,
    /// Takes the export to metres with Y up, unless it is in the source's own space.
    pub(super) world_from_file: Option<Affine3A>,
    /// Where a reader puts joints in an order of its own: the names that [`Counterpart::written`] counts.
    pub(super) names: Option<Vec<String>>,
    /// False for arrays that do not say.
    pub(super) has_frame_rate: bool,
    /// False for arrays of positions alone.
    pub(super) has_rotations: bool,
    /// The share of their size by which its numbers are rounded, where that matters.
    pub(super) rounding: f32,
    /// How far it moves each solved clip, where it has to start at the origin.
    pub(super) shifts: Vec<glam::Vec3>,
}

/// A source joint, and the joint of the export that stands for it.
#[derive(Clone, Copy)]
pub(super) struct Counterpart {
    pub(super) source: usize,
    pub(super) written: usize,
    /// The source joint's axes in the space of the written one.
    pub(super) axes: Mat3A,
}

impl Counterpart {
    pub(super) fn with_same_axes(source: usize, written: usize) -> Self {
        Self { source, written, axes: Mat3A::IDENTITY }
    }
}

impl Expected {
    /// An export with the source's own joints and space.
    pub(super) fn unchanged(skeleton: &Skeleton, clips: Vec<usize>) -> Self {
        let joints =
            (0..skeleton.joints.len()).map(|joint| Counterpart::with_same_axes(joint, joint)).collect();
        Self::in_source_space(joints, clips)
    }

    pub(super) fn in_source_space(joints: Vec<Counterpart>, clips: Vec<usize>) -> Self {
        Self {
            joints,
            clips,
            world_from_file: None,
            names: None,
            has_frame_rate: true,
            has_rotations: true,
            rounding: 0.0,
            shifts: Vec::new(),
        }
    }

    /// A new file with just the solved clips, whose joints are still to be listed.
    pub(super) fn in_space(world_from_file: Affine3A, clip_count: usize) -> Self {
        Self {
            world_from_file: Some(world_from_file),
            ..Self::in_source_space(Vec::new(), (0..clip_count).collect())
        }
    }
}
