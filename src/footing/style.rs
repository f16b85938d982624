//! How a person wants one contact held, beyond its frames.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::math::smoothstep;

/// Adjusts the result of any method over one contact. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ContactStyle {
    /// The share of its slide that is taken out, from 0 to 1.
    #[serde(deserialize_with = "share")]
    pub weight: f32,
    /// Seconds over which the hold comes on.
    #[serde(deserialize_with = "finite")]
    pub ease_in: f32,
    /// Seconds over which it lets go.
    #[serde(deserialize_with = "finite")]
    pub ease_out: f32,
    /// Degrees that the footprint is turned to the left, about its ball.
    #[serde(deserialize_with = "finite")]
    pub turn: f32,
    /// Metres that the footprint is raised.
    #[serde(deserialize_with = "finite")]
    pub raise: f32,
}

impl Default for ContactStyle {
    fn default() -> Self {
        Self { weight: 1.0, ease_in: 0.0, ease_out: 0.0, turn: 0.0, raise: 0.0 }
    }
}

impl ContactStyle {
    /// Whether it changes nothing.
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// The share of the slide that is taken out, this many seconds after the contact's start and before its end.
    pub fn weight_at(&self, since_start: f32, until_end: f32) -> f32 {
        let eased = |ease: f32, seconds: f32| if ease > 0.0 { smoothstep(0.0, ease, seconds) } else { 1.0 };
        self.weight.clamp(0.0, 1.0) * eased(self.ease_in, since_start) * eased(self.ease_out, until_end)
    }
}

/// Reads a number that can be calculated with, and compared.
pub(crate) fn finite<'de, D: Deserializer<'de>>(text: D) -> Result<f32, D::Error> {
    Some(f32::deserialize(text)?)
        .filter(|it| it.is_finite())
        .ok_or(Error::custom("this needs a finite number"))
}

fn share<'de, D: Deserializer<'de>>(text: D) -> Result<f32, D::Error> {
    Some(finite(text)?).filter(|it| (0.0..=1.0).contains(it)).ok_or(Error::custom("a weight is from 0 to 1"))
}
