//! Whether a setting belongs to the open clip or to all.

use crate::project::{Tuning, Work};
use crate::settings::Parameter;
use crate::terrain::TerrainChoice;
use crate::viewer::ui::Shown;

/// The clips that a change of a setting is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    #[default]
    ThisClip,
    AllClips,
}

impl Scope {
    /// Whose is the value of `key` that the open clip uses. `None` if it is the default.
    pub fn of(key: &str, work: &Work, shown: &Shown) -> Option<Self> {
        let own =
            work.clip(shown.file(), shown.clip_name()).is_some_and(|clip| clip.settings.0.contains_key(key));
        own.then_some(Self::ThisClip).or(work.settings.0.contains_key(key).then_some(Self::AllClips))
    }

    /// Gives `value` to the clips of this scope. Other clips that have a value of their own keep it.
    pub fn set(self, work: &mut Work, shown: &Shown, parameter: &Parameter, value: f32) {
        let is_shared = self == Self::AllClips && !Tuning::is_for_one_clip(parameter.key);
        if is_shared {
            work.settings.set(parameter, value, shown.scale());
        }
        let shared = work.settings.get(parameter, shown.scale()).unwrap_or(parameter.default);
        let own = &mut work.clip_mut(shown.file(), shown.clip_name()).settings;
        if is_shared || value.is_nan() || (value - shared).abs() <= 1e-6 * (parameter.max - parameter.min) {
            own.0.remove(parameter.key);
        } else {
            own.state(parameter, value, shown.scale());
        }
    }

    /// Likewise for the ground.
    pub fn set_terrain(self, work: &mut Work, shown: &Shown, terrain: TerrainChoice) {
        if self == Self::AllClips {
            work.terrain = terrain.clone();
        }
        let own = Some(terrain).filter(|terrain| *terrain != work.terrain);
        work.clip_mut(shown.file(), shown.clip_name()).terrain = own;
    }
}
