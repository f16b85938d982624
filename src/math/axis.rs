use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt;
use std::str::FromStr;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum UpAxis {
    /// As where a bone's own axes were taken for the world's.
    X,
    /// As in glTF, Maya and most BVH.
    Y,
    /// As in Blender, 3ds Max and Unreal.
    Z,
    /// The reverse of X.
    NegativeX,
    /// As in a camera's space, which video trackers write.
    NegativeY,
    /// As in a north-east-down frame.
    NegativeZ,
}

impl UpAxis {
    /// Every axis.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    /// As `--up` and files spell it: `y`, or `-y`.
    pub fn name(self) -> &'static str {
        ["x", "y", "z", "-x", "-y", "-z"][self as usize]
    }

    /// Up, in model space.
    pub fn direction(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }

    /// The rotation that turns this axis to +Y.
    pub fn to_y_up(self) -> Quat {
        match self {
            Self::X => Quat::from_rotation_z(FRAC_PI_2),
            Self::Y => Quat::IDENTITY,
            Self::Z => Quat::from_rotation_x(-FRAC_PI_2),
            Self::NegativeX => Quat::from_rotation_z(-FRAC_PI_2),
            Self::NegativeY => Quat::from_rotation_x(PI),
            Self::NegativeZ => Quat::from_rotation_x(FRAC_PI_2),
        }
    }
}

impl fmt::Display for UpAxis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name().to_uppercase())
    }
}

impl FromStr for UpAxis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().trim_start_matches('+').replace('−', "-");
        let axis = Self::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(&name));
        axis.ok_or_else(|| "expected x, y, z, -x, -y or -z".to_owned())
    }
}

impl TryFrom<String> for UpAxis {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<UpAxis> for String {
    fn from(axis: UpAxis) -> Self {
        axis.name().to_owned()
    }
}
