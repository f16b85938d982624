use serde::{Deserialize, Serialize};

use super::{RigChoices, UpAxis};
use crate::body::anim::LegNames;

/// All that a user can say about a rig: [`RigChoices`], with any up axis and any of a file's characters.
/// Whatever is `None` is guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RigSetup {
    /// Metres to one unit of the file.
    pub unit: Option<f32>,
    /// The file's up axis.
    pub up: Option<UpAxis>,
    /// The height of the floor, in metres.
    pub floor: Option<f32>,
    /// Which of the file's [actors](super::actors) to work on, by name or by index from 0.
    pub actor: Option<String>,
    /// Whether a fix takes in the other actors too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_actors: bool,
    /// The joint that carries the legs and the body.
    pub pelvis: Option<String>,
    /// Left before right.
    pub legs: Option<Vec<LegNames>>,
}

impl RigSetup {
    /// The part that [`RigChoices`] can hold. An up axis other than +Y or +Z is left to be guessed.
    pub fn choices(&self) -> RigChoices {
        let Self { unit, up, floor, pelvis, legs, .. } = self.clone();
        RigChoices { unit, up: up.and_then(UpAxis::to_up), floor, pelvis, legs }
    }

    /// With a preset's choices in place of its own. Which actor is meant belongs to the file, and stays.
    #[cfg(feature = "files")]
    pub(crate) fn with_preset(&self, preset: RigChoices) -> Self {
        Self { actor: self.actor.clone(), all_actors: self.all_actors, ..preset.into() }
    }
}

impl From<RigChoices> for RigSetup {
    fn from(RigChoices { unit, up, floor, pelvis, legs }: RigChoices) -> Self {
        Self { unit, up: up.map(UpAxis::from), floor, pelvis, legs, ..Self::default() }
    }
}
