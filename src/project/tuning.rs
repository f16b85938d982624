//! The settings that the user has changed, in a form that suits a rig of any size.

use std::collections::BTreeMap;

use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::settings::{Method, Parameter, SPEED, SettingError, Settings, is_retired};

pub(crate) const ROOT_SCALE: &str = "motion.root_scale";
pub(crate) const HOLD: &str = "hold.part";
pub(crate) const LOOPING: &str = "hold.looping";

/// Whether a group of parameters shapes the take, and so is shared by every pane.
pub(crate) fn shapes_take(group: &str) -> bool {
    Method::None.uses(group)
}

/// Values by key, for the reference leg. What is absent has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tuning(pub BTreeMap<String, f32>);

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, table: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Written {
            Word(&'static str),
            Number(f32),
        }
        table.collect_map(self.0.iter().map(|(key, &value)| {
            (
                key,
                Settings::choices(key)
                    .get(value as usize)
                    .map_or(Written::Number(value), |word| Written::Word(word)),
            )
        }))
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        let mut tuning = Self::default();
        table.deserialize_map(Entry { key: String::new(), tuning: &mut tuning })?;
        Ok(tuning)
    }
}

/// Reads the value of `key`, or a table of further keys, which is what TOML makes of a key with a dot and no quotes.
/// Each value is checked as it is read, so that a fault is blamed on its own line.
struct Entry<'a> {
    key: String,
    tuning: &'a mut Tuning,
}

impl Entry<'_> {
    /// A default is kept too, since a clip's own may overrule what all clips share.
    fn keep<E: Error>(
        self,
        set: impl FnOnce(&mut Settings, &str) -> Result<(), SettingError>,
    ) -> Result<(), E> {
        if is_retired(&self.key) {
            return Ok(());
        }
        let mut settings = Settings::default();
        set(&mut settings, &self.key).map_err(E::custom)?;
        let parameter = settings.parameter(&self.key).map_err(E::custom)?;
        self.tuning.state(&parameter, settings.get(parameter.key).unwrap_or(parameter.default), 1.0);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Entry<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Entry<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if self.key.is_empty() {
            "a table of settings"
        } else {
            "a number, a word, true or false"
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        while let Some(name) = table.next_key::<String>()? {
            let key = if self.key.is_empty() { name } else { format!("{}.{name}", self.key) };
            table.next_value_seed(Entry { key, tuning: self.tuning })?;
        }
        Ok(())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.keep(|settings, key| settings.set(key, value as f32))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.keep(|settings, key| settings.set_text(key, text))
    }
}

impl From<&Settings> for Tuning {
    fn from(settings: &Settings) -> Self {
        let (mut tuning, scale) = (Self::default(), settings.leg_length / crate::settings::REFERENCE_LEG);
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
        self.0.retain(|key, _| matches!(Self::group_of(key), "motion" | "game") || key == SPEED);
        *self = self.with(&Self::from(preset));
    }

    /// `parameter` and `value` are both for legs `scale` times the reference.
    pub fn set(&mut self, parameter: &Parameter, value: f32, scale: f32) {
        let value = value.clamp(parameter.min, parameter.max);
        if value.is_nan() || (value - parameter.default).abs() <= 1e-6 * (parameter.max - parameter.min) {
            self.0.remove(parameter.key);
        } else {
            self.state(parameter, value, scale);
        }
    }

    /// Like [`Self::set`], but keeps a value that is the default.
    pub fn state(&mut self, parameter: &Parameter, value: f32, scale: f32) {
        let value = value.clamp(parameter.min, parameter.max) / parameter.unit.growth(scale);
        self.0.insert(parameter.key.to_owned(), value);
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
