//! Every parameter in one place, reached by key.

use super::repair::AnswerSettings;
use serde::{Deserialize, Serialize};

use super::params::Group;
use super::{
    ArticleLockSettings, ArticleOfflineSettings, ContactSettings, GameSettings, GroundSettings, HoldSettings,
    LegSettings, MotionSettings, OfflineSettings, Parameter, REFERENCE_LEG, RepairSettings, RetargetSettings,
    RuntimeSettings, SpeedSettings, Unit,
};

/// What was wrong with a setting or a preset.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// No parameter has this key.
    #[error("there is no setting \"{key}\"; the nearest is \"{nearest}\"")]
    UnknownKey {
        /// As given.
        key: String,
        /// The most similar real key.
        nearest: &'static str,
    },
    /// The value is outside the parameter's range.
    #[error("{key} = {value} is outside {min} to {max}; the nearest valid value is {}", value.clamp(*min, *max))]
    OutOfRange {
        /// The parameter.
        key: &'static str,
        /// As given.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The greatest allowed.
        max: f32,
    },
    /// The text could not be read.
    #[error("{0}")]
    Unreadable(String),
}

/// Every parameter, in real metres for legs of `leg_length`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The leg length that the distances and speeds are for, in metres.
    pub leg_length: f32,
    /// Root scale and remedies.
    pub motion: MotionSettings,
    /// What a game does to the clip.
    pub game: GameSettings,
    /// What is held, and whether the clip loops.
    pub hold: HoldSettings,
    /// What is mended before `offline` solves.
    pub repair: RepairSettings,
    /// What a person says of motion that has two readings.
    pub answer: AnswerSettings,
    /// Contact detection.
    pub contact: ContactSettings,
    /// The `runtime` method.
    pub runtime: RuntimeSettings,
    /// The `offline` method.
    pub offline: OfflineSettings,
    /// The `article-runtime` method.
    pub article_runtime: ArticleLockSettings,
    /// The `article-offline` method.
    pub article_offline: ArticleOfflineSettings,
    /// The leg solver of both article methods.
    pub leg: LegSettings,
    /// Uneven ground.
    pub ground: GroundSettings,
    /// How a clip is put on another character.
    pub retarget: RetargetSettings,
    /// The speed that a gait is taken to.
    pub speed: SpeedSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            leg_length: REFERENCE_LEG,
            motion: MotionSettings::default(),
            game: GameSettings::default(),
            hold: HoldSettings::default(),
            repair: RepairSettings::default(),
            answer: AnswerSettings::default(),
            contact: ContactSettings::default(),
            runtime: RuntimeSettings::default(),
            offline: OfflineSettings::default(),
            article_runtime: ArticleLockSettings::default(),
            article_offline: ArticleOfflineSettings::default(),
            leg: LegSettings::default(),
            ground: GroundSettings::default(),
            retarget: RetargetSettings::default(),
            speed: SpeedSettings::default(),
        }
    }
}

impl Settings {
    /// Each group's key and title, in the order of [`Self::parameters`].
    pub const GROUPS: &[(&str, &str)] = &[
        ("motion", "Root motion"),
        ("speed", "Speed"),
        ("game", "Game conditions"),
        ("hold", "Holding"),
        ("repair", "Clean-up"),
        ("answer", "Answers"),
        ("contact", "Contacts"),
        ("runtime", "Runtime lock"),
        ("offline", "Offline solver"),
        ("article_runtime", "Article's runtime lock"),
        ("article_offline", "Article's offline solver"),
        ("leg", "Article's leg IK"),
        ("ground", "Feet on uneven ground"),
        ("retarget", "On another character"),
    ];

    fn groups(&mut self) -> [&mut dyn Group; Self::GROUPS.len()] {
        [
            &mut self.motion,
            &mut self.speed,
            &mut self.game,
            &mut self.hold,
            &mut self.repair,
            &mut self.answer,
            &mut self.contact,
            &mut self.runtime,
            &mut self.offline,
            &mut self.article_runtime,
            &mut self.article_offline,
            &mut self.leg,
            &mut self.ground,
            &mut self.retarget,
        ]
    }

    /// The defaults for legs of `leg_length` metres.
    pub fn for_leg(leg_length: f32) -> Self {
        Self::default().rescaled(leg_length)
    }

    /// The same settings for legs of another length.
    pub fn rescaled(mut self, leg_length: f32) -> Self {
        let scale = leg_length / self.leg_length;
        for group in self.groups() {
            for (index, parameter) in group.declared().iter().enumerate() {
                group.set(index, group.get(index) * parameter.unit.growth(scale));
            }
        }
        Self { leg_length, ..self }
    }

    /// Every parameter, with its range and default scaled to this leg length.
    pub fn parameters(&self) -> Vec<Parameter> {
        let scaled = |parameter: &Parameter| {
            let growth = parameter.unit.growth(self.leg_length / REFERENCE_LEG);
            Parameter {
                min: parameter.min * growth,
                max: parameter.max * growth,
                default: parameter.default * growth,
                ..*parameter
            }
        };
        { *self }.groups().iter().flat_map(|group| group.declared()).map(scaled).collect()
    }

    /// The parameter with `key`, scaled to this leg length.
    pub fn parameter(&self, key: &str) -> Result<Parameter, SettingError> {
        let (parameters, wanted) = (self.parameters(), key.trim().replace('-', "_").to_lowercase());
        parameters.iter().find(|parameter| parameter.key == wanted).copied().ok_or_else(|| {
            let likeness = |parameter: &Parameter| {
                [parameter.key, parameter.name()]
                    .map(|known| strsim::normalized_damerau_levenshtein(known, &wanted))
                    .into_iter()
                    .fold(0.0, f64::max)
            };
            let nearest = parameters.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            SettingError::UnknownKey {
                key: key.to_owned(),
                nearest: nearest.map_or("", |parameter| parameter.key),
            }
        })
    }

    fn locate(&mut self, key: &str) -> Option<(&mut dyn Group, usize)> {
        self.groups().into_iter().find_map(|group| {
            group.declared().iter().position(|parameter| parameter.key == key).map(|index| (group, index))
        })
    }

    /// The value of the parameter with `key`. A switch is 0 or 1.
    pub fn get(&self, key: &str) -> Option<f32> {
        { *self }.locate(key).map(|(group, index)| group.get(index))
    }

    /// The word for each value of the [`Unit::Choice`] with `key`, from 0. Any other parameter has none.
    pub fn choices(key: &str) -> &'static [&'static str] {
        Self::default().locate(key).map_or(&[], |(group, index)| group.words(index))
    }

    /// Sets the parameter with `key`, if `value` is in its range.
    pub fn set(&mut self, key: &str, value: f32) -> Result<(), SettingError> {
        let Parameter { key, min, max, .. } = self.parameter(key)?;
        if value.is_nan() {
            return Err(SettingError::Unreadable(format!("{key} needs a number")));
        }
        // Rescaling to another leg and back may leave a value at the end of its range a hair outside.
        if !(min - 1e-4 * min.abs()..=max * 1.0001).contains(&value) {
            // Rounded inwards, so that the values named are short, and valid.
            let (min, max) = ((min * 1e3 - 1e-3).ceil() / 1e3 + 0.0, (max * 1e3 + 1e-3).floor() / 1e3);
            return Err(SettingError::OutOfRange { key, value, min, max });
        }
        if let Some((group, index)) = self.locate(key) {
            group.set(index, value);
        }
        Ok(())
    }

    /// Sets a parameter from typed text: a number, a choice's word, or `on`, `off`, `true` or `false` for a switch.
    pub fn set_text(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        let Parameter { key, unit, .. } = self.parameter(key)?;
        let value =
            match (unit, text.trim().to_lowercase().as_str()) {
                (Unit::Switch, "on" | "true" | "yes" | "1") => Ok(1.0),
                (Unit::Switch, "off" | "false" | "no" | "0") => Ok(0.0),
                (Unit::Switch, _) => Err("true or false".to_owned()),
                (Unit::Choice, word) => {
                    let words = Self::choices(key);
                    let index = words.iter().position(|known| *known == word);
                    index.map(|index| index as f32).ok_or_else(|| format!("one of {}", words.join(", ")))
                }
                (_, number) => number.strip_suffix(unit.symbol()).unwrap_or(number).trim().parse().map_err(
                    |_| match unit.symbol() {
                        "" => "a number such as 0.5".to_owned(),
                        symbol => format!("a number such as 0.5, in {symbol}"),
                    },
                ),
            };
        self.set(
            key,
            value.map_err(|wanted| {
                SettingError::Unreadable(format!("{key} needs {wanted}, not \"{text}\""))
            })?,
        )
    }
}
