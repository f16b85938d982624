//! Presets: settings and rig choices as commented TOML.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{BoneChoices, REFERENCE_LEG, RigChoices, SettingError, Settings, Unit};

/// The version of the preset format that this release writes, and the newest that it reads.
const PRESET_VERSION: u32 = 2;

/// The key of the wanted speed, which belongs to one clip and so is in no preset.
pub(crate) const SPEED: &str = "speed.wanted";

/// What a preset file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    /// For the leg length that the preset was made on; see [`Settings::rescaled`].
    pub settings: Settings,
    /// The joints, unit and up axis that the user chose, if any.
    pub rig: RigChoices,
    /// Corrections to the bone maps of a retarget.
    pub bones: BoneChoices,
}

#[derive(Deserialize)]
struct Stored {
    version: Option<u32>,
    leg_length: Option<f32>,
    #[serde(default)]
    rig: RigChoices,
    #[serde(default)]
    bones: BoneChoices,
    #[serde(flatten)]
    groups: Table,
}

#[derive(Serialize)]
struct Choices<'a> {
    rig: Option<RigChoices>,
    bones: Option<&'a BoneChoices>,
}

impl Preset {
    /// Reads a preset. What it leaves out keeps its default.
    pub fn from_toml(text: &str) -> Result<Self, SettingError> {
        let unreadable =
            |error: toml::de::Error| SettingError::Unreadable(error.to_string().trim_end().to_owned());
        // A newer file is named as such before anything in it can be called a mistake.
        let version = text.parse::<Table>().map_err(unreadable)?.get("version").and_then(Value::as_integer);
        if let Some(version) = version.filter(|&version| version > i64::from(PRESET_VERSION)) {
            return Err(SettingError::Unreadable(format!(
                "this preset is version {version}, from a newer footlock; this one reads up to version {PRESET_VERSION}"
            )));
        }
        let stored: Stored = toml::from_str(text).map_err(unreadable)?;
        let leg_length = stored.leg_length.unwrap_or(REFERENCE_LEG);
        if stored.version == Some(0) || !leg_length.is_normal() || leg_length < 0.0 {
            return Err(SettingError::Unreadable("version and leg_length must be above zero".to_owned()));
        }
        let mut settings = Settings::for_leg(leg_length);
        for (group, entries) in &stored.groups {
            let entries = match entries {
                Value::Table(entries) => {
                    entries.iter().map(|(name, value)| (format!("{group}.{name}"), value)).collect()
                }
                value => vec![(group.clone(), value)],
            };
            for (key, value) in entries.into_iter().filter(|(key, _)| !is_retired(key)) {
                settings.set_text(&key, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
            }
        }
        Ok(Self { settings, rig: stored.rig, bones: stored.bones })
    }

    /// Writes the preset, with each value's help, unit and range above it.
    ///
    /// The `motion` and `game` groups, `hold.looping` and the speed are left out: they belong to one clip, and would
    /// harm every other that the preset was used on.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# A footlock preset.\nversion = {PRESET_VERSION}\n\n# Hip to knee plus knee to ankle, in m. Distances and speeds are rescaled for other legs.\nleg_length = {:?}\n",
            self.settings.leg_length
        );
        let mut group = "";
        for parameter in self.settings.parameters().iter().filter(|parameter| {
            !matches!(parameter.group(), "motion" | "game")
                && !["hold.looping", SPEED].contains(&parameter.key)
        }) {
            if std::mem::replace(&mut group, parameter.group()) != parameter.group() {
                let _ = write!(text, "\n[{group}]");
            }
            let value = self.settings.get(parameter.key).unwrap_or(parameter.default);
            let range =
                format!("  # {:.3} to {:.3} {}", parameter.min, parameter.max, parameter.unit.symbol())
                    .replace(".000", "");
            let value = match parameter.unit {
                Unit::Switch => (value != 0.0).to_string(),
                Unit::Choice => {
                    let words = Settings::choices(parameter.key);
                    format!("{:?}  # {}", words[value as usize], words.join(", "))
                }
                Unit::Count => format!("{value}{}", range.trim_end()),
                _ => format!("{value:?}{}", range.trim_end()),
            };
            let _ = write!(text, "\n# {}\n{} = {value}\n", parameter.help, parameter.name());
        }
        let choices = Choices {
            rig: Some(RigChoices::default().with_preset(self.rig.clone()))
                .filter(|rig| *rig != RigChoices::default()),
            bones: Some(&self.bones).filter(|&bones| *bones != BoneChoices::default()),
        };
        let tables = toml::to_string(&choices).unwrap_or_default();
        if tables.is_empty() { text } else { format!("{text}\n{tables}") }
    }
}

/// Whether `key` was a setting of an earlier release. Stored files may still hold it, and it is passed over.
pub(crate) fn is_retired(key: &str) -> bool {
    ["offline.heel_strike", "offline.hold_height", "offline.steady_noise"].contains(&key)
}
