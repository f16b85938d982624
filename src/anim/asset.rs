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

/// A joint that its file says can only turn about one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeclaredHinge {
    /// Its index in the skeleton.
    pub joint: usize,
    /// A unit vector in the joint's own space.
    pub axis: glam::Vec3,
    /// Its local rotation at an angle of zero.
    pub zero: glam::Quat,
    /// The least and the most angle, in radians.
    pub range: [f32; 2],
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
    /// The joints of its legs that are hinges, where the format says, as for a known robot.
    pub declared_hinges: Vec<DeclaredHinge>,
    /// What was wrong with the file, or left out, without stopping it from loading.
    pub warnings: Vec<Warning>,
}
