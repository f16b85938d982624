//! What a writer is given, and what it hands back.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat3A};

use crate::body::anim::{Clip, Model, Skeleton};
use crate::contact::PartMark;

/// The contacts of every part, by the index of their clip, whose own marks can hold only toes.
pub(super) type PartMarks = BTreeMap<usize, Vec<PartMark>>;

/// What to write.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// Each solved clip, with the index of the source clip that it replaces. Clips whose indices
    /// count on from the source's last are added.
    pub clips: Vec<(usize, Clip)>,
    /// Takes the file's own space to metres with Y up. A new GLB is written in that space; every
    /// other export keeps the source's units and axes.
    pub world_from_model: Affine3A,
    /// The body that a new GLB gets when the source has no mesh.
    pub fallback_model: Option<Arc<Model>>,
}

/// The bytes of an export, and how to recognise the clips in them.
pub(super) struct Encoded {
    pub(super) bytes: Vec<u8>,
    pub(super) expected: Expected,
    pub(super) warnings: Vec<String>,
    pub(super) companions: Vec<Companion>,
}

impl Encoded {
    pub(super) fn new(bytes: Vec<u8>, expected: Expected) -> Self {
        Self { bytes, expected, warnings: Vec::new(), companions: Vec::new() }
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
    /// Whether the export is in world space rather than the source's own.
    pub(super) in_world_space: bool,
}

/// A source joint, and the joint of the export that stands for it.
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
        Self { joints, clips, in_world_space: false }
    }
}
