use std::sync::Arc;

use glam::Quat;
use serde::{Deserialize, Serialize};

use super::{Clip, Model, Skeleton};

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    /// As in glTF, Maya and most BVH.
    Y,
    /// As in Blender, 3ds Max and Unreal.
    Z,
}

impl Up {
    /// The rotation that turns this axis to +Y.
    pub fn to_y_up(self) -> Quat {
        match self {
            Self::Y => Quat::IDENTITY,
            Self::Z => Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        }
    }
}

/// A leg's joints by name, as users and files give them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LegNames {
    /// The leg's own name: `left` or `right` on a biped.
    pub name: String,
    /// The top of the thigh.
    pub hip: String,
    /// The top of the shin.
    pub knee: String,
    /// The ankle.
    pub heel: String,
    /// The ball of the foot.
    pub toe: Option<String>,
    /// The tip of the toes.
    pub toe_end: Option<String>,
}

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
    pub declared_up: Option<Up>,
    /// The file's own map of its legs, as in VRM.
    pub declared_rig: Option<RigNames>,
    /// What was wrong with the file, or left out, without stopping it from loading.
    pub warnings: Vec<String>,
}
