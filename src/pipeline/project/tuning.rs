//! The settings that the user has changed, in a form that suits a rig of any size.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::params::Parameter;
use crate::solve::settings::{Method, SettingError, Settings};

pub(crate) const ROOT_SCALE: &str = "motion.root_scale";

/// Whether a group of parameters shapes the take, and so is shared by every pane.
pub(crate) fn shapes_take(group: &str) -> bool {
    Method::None.uses(group)
}

/// Values by key, for the reference leg. What is absent has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, f32>")]
pub(crate) struct Tuning(pub BTreeMap<String, f32>);

impl TryFrom<BTreeMap<String, f32>> for Tuning {
    type Error = SettingError;

    fn try_from(values: BTreeMap<String, f32>) -> Result<Self, SettingError> {
        let mut settings = Settings::default();
        values.iter().try_for_each(|(key, &value)| settings.set(key, value))?;
        Ok(Self::from(&settings))
    }
}

impl From<&Settings> for Tuning {
    fn from(settings: &Settings) -> Self {
        let (mut tuning, scale) = (Self::default(), settings.leg_length / crate::body::rig::REFERENCE_LEG);
        for parameter in settings.parameters() {
            tuning.set(&parameter, settings.get(parameter.key).unwrap_or(parameter.default), scale);
        }
        tuning
    }
}

impl Tuning {
    /// The part of `key` before the dot.
    pub fn group_of(key: &str) -> &str {
        key.split('.').next().unwrap_or(key)
    }

    /// Takes a preset's settings. What is done to the root stays, unless the preset changes it too.
    pub fn adopt(&mut self, preset: &Settings) {
        *self = self.only(|group| matches!(group, "motion" | "game")).with(&Self::from(preset));
    }

    /// `parameter` and `value` are both for legs `scale` times the reference.
    pub fn set(&mut self, parameter: &Parameter, value: f32, scale: f32) {
        let value = value.clamp(parameter.min, parameter.max);
        if value.is_nan() || (value - parameter.default).abs() <= 1e-6 * (parameter.max - parameter.min) {
            self.0.remove(parameter.key);
        } else {
            self.0.insert(parameter.key.to_owned(), value / parameter.unit.growth(scale));
        }
    }

    /// These values with `other`'s laid over them.
    pub fn with(&self, other: &Self) -> Self {
        Self(self.0.clone().into_iter().chain(other.0.clone()).collect())
    }

    /// Only the values whose group passes `keep`.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|key, _| keep(Self::group_of(key)));
        kept
    }

    pub fn settings(&self, leg_length: f32) -> Settings {
        let mut settings = Settings::default();
        for (key, &value) in &self.0 {
            // Keys and ranges were checked on the way in.
            _ = settings.set(key, value);
        }
        settings.rescaled(leg_length)
    }
}
