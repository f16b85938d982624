//! Declares each parameter once, with its unit, range, default and help.
//!
//! Sliders, `--set`, presets, the tuner and the reference page all read these declarations.

/// What a parameter's number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Scales with the rig's leg.
    Metres,
    /// Scales with the rig's leg.
    MetresPerSecond,
    /// A time.
    Seconds,
    /// An angle.
    Degrees,
    /// A plain number.
    Factor,
    /// A whole number.
    Count,
    /// 0 is off and 1 is on.
    Switch,
    /// Metres a second, the same on a rig of any size.
    GroundSpeed,
    /// The index of one of the words that `Settings::choices` lists.
    Choice,
}

impl Unit {
    /// What is written after the number; may be empty.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::MetresPerSecond | Self::GroundSpeed => "m/s",
            Self::Seconds => "s",
            Self::Degrees => "°",
            Self::Factor | Self::Count | Self::Switch | Self::Choice => "",
        }
    }

    /// What a value in this unit is multiplied by on legs `scale` times as long.
    pub fn growth(self, scale: f32) -> f32 {
        if matches!(self, Self::Metres | Self::MetresPerSecond) { scale } else { 1.0 }
    }
}

/// One tunable value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// `group.name`, as typed in `--set`.
    pub key: &'static str,
    /// Its name on screen.
    pub label: &'static str,
    /// What it does, in a sentence or two.
    pub help: &'static str,
    /// What its number means.
    pub unit: Unit,
    /// The least value allowed.
    pub min: f32,
    /// The greatest value allowed.
    pub max: f32,
    /// The value before anyone changes it.
    pub default: f32,
}

impl Parameter {
    /// The part of the key before the dot.
    pub fn group(&self) -> &'static str {
        self.key.split('.').next().unwrap_or(self.key)
    }

    /// The part of the key after the dot.
    pub fn name(&self) -> &'static str {
        self.key.rsplit('.').next().unwrap_or(self.key)
    }
}

/// A field's type, as the one number that a slider holds.
pub(crate) trait Number: Copy {
    /// The word for each value, where it is a choice.
    const WORDS: &[&str] = &[];

    fn to_number(self) -> f32;
    fn from_number(number: f32) -> Self;
}

impl Number for f32 {
    fn to_number(self) -> f32 {
        self
    }
    fn from_number(number: f32) -> Self {
        number
    }
}

impl Number for u32 {
    fn to_number(self) -> f32 {
        self as f32
    }
    fn from_number(number: f32) -> Self {
        number.round() as u32
    }
}

impl Number for bool {
    fn to_number(self) -> f32 {
        f32::from(self)
    }
    fn from_number(number: f32) -> Self {
        number >= 0.5
    }
}

/// A struct of parameters, reached by index into its declarations.
pub(crate) trait Group {
    fn declared(&self) -> &'static [Parameter];
    fn words(&self, index: usize) -> &'static [&'static str];
    fn get(&self, index: usize) -> f32;
    fn set(&mut self, index: usize, value: f32);
}

/// Declares a struct whose fields are parameters. A field's doc comment is its help.
macro_rules! parameters {
    ($(#[doc = $doc:literal])* $name:ident in $group:literal {
        $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr, $label:literal, $unit:ident, $min:literal..=$max:literal;)+
    }) => {
        $(#[doc = $doc])*
        ///
        /// The defaults suit a 0.83 m leg; `Settings::for_leg` scales them to another.
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $crate::settings::params::Group for $name {
            fn declared(&self) -> &'static [$crate::settings::params::Parameter] {
                static DECLARED: std::sync::LazyLock<Vec<$crate::settings::params::Parameter>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::settings::params::Parameter {
                        key: concat!($group, ".", stringify!($field)),
                        label: $label,
                        help: concat!($($help),+).trim(),
                        unit: $crate::settings::params::Unit::$unit,
                        min: $min,
                        max: $max,
                        default: <$type as $crate::settings::params::Number>::to_number($default),
                    },)+]
                });
                &DECLARED
            }

            fn words(&self, index: usize) -> &'static [&'static str] {
                [$(<$type as $crate::settings::params::Number>::WORDS,)+][index]
            }

            fn get(&self, index: usize) -> f32 {
                [$($crate::settings::params::Number::to_number(self.$field),)+][index]
            }

            fn set(&mut self, index: usize, value: f32) {
                let setters: &[fn(&mut Self, f32)] = &[$(|group, value| group.$field = $crate::settings::params::Number::from_number(value),)+];
                setters[index](self, value);
            }
        }
    };
}
pub(crate) use parameters;

/// Declares an enum that a parameter can hold.
macro_rules! choice {
    ($(#[doc = $doc:literal])+ $name:ident { $($(#[doc = $help:literal])+ $variant:ident = $word:literal,)+ }) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $help])+ #[serde(rename = $word)] $variant,)+
        }

        impl $crate::settings::params::Number for $name {
            const WORDS: &[&str] = &[$($word,)+];

            fn to_number(self) -> f32 {
                f32::from(self as u8)
            }

            fn from_number(number: f32) -> Self {
                [$(Self::$variant,)+][(number.round() as usize).min(Self::WORDS.len() - 1)]
            }
        }
    };
}
pub(crate) use choice;
