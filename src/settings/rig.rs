use serde::{Deserialize, Serialize};

use crate::math::UpAxis;

/// What the user has said about a rig. Whatever is `None` is guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RigChoices {
    /// Metres to one unit of the file.
    pub unit: Option<f32>,
    /// The file's up axis.
    pub up: Option<UpAxis>,
    /// The height of the floor, in metres.
    pub floor: Option<f32>,
    /// Which of the file's characters to work on, by name or by index from 0.
    pub actor: Option<String>,
    /// Whether a fix takes in the other actors too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_actors: bool,
    /// The joint that carries the legs and the body.
    pub pelvis: Option<String>,
    /// Left before right.
    pub legs: Option<Vec<LegNames>>,
}

impl RigChoices {
    /// With a preset's choices in place of its own. Which actor is meant belongs to the file, and stays.
    pub(crate) fn with_preset(&self, preset: RigChoices) -> Self {
        Self { actor: self.actor.clone(), all_actors: self.all_actors, ..preset }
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
    /// The top of the foot. Files call it `heel`.
    #[serde(rename = "heel", alias = "ankle")]
    pub ankle: String,
    /// The ball of the foot.
    pub toe: Option<String>,
    /// The tip of the toes.
    pub toe_end: Option<String>,
}

/// The leg length, in metres, for which default distances and speeds are stated.
pub const REFERENCE_LEG: f32 = 0.83;
