use std::sync::Arc;

use super::{Clip, Model, Skeleton};
use crate::math::UpAxis;
use crate::settings::LegNames;
use crate::warning::Warning;

/// A pelvis and legs by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RigNames {
    /// The joint that carries the legs.
    pub pelvis: Option<String>,
    /// Left before right.
    pub legs: Vec<LegNames>,
}

/// What one file holds. It is never changed once read.
#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// Every node of the file.
    pub skeleton: Skeleton,
    /// Its meshes, if any.
    pub model: Arc<Model>,
    /// May be empty.
    pub clips: Vec<Clip>,
    /// Metres to one model unit, where the format says. Files do get this wrong.
    pub declared_unit: Option<f32>,
    /// The up axis of model space, where the format says.
    pub declared_up: Option<UpAxis>,
    /// The file's own map of its legs, as in VRM.
    pub declared_rig: Option<RigNames>,
    /// What was wrong with the file, or left out, without stopping it from loading.
    pub warnings: Vec<Warning>,
}
