//! What a joint does in a person's body, and names given for those roles.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A joint of one side of the body. A finger's is its first knuckle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Limb {
    /// The inner end of the collarbone.
    Collar,
    /// The top of the upper arm.
    Shoulder,
    /// The top of the forearm.
    Elbow,
    /// The base of the hand.
    Wrist,
    /// The top of the thigh.
    Hip,
    /// The top of the shin.
    Knee,
    /// The top of the foot.
    Ankle,
    /// The ball of the foot.
    Toe,
    /// The thumb.
    Thumb,
    /// The index finger.
    Index,
    /// The middle finger.
    Middle,
    /// The ring finger.
    Ring,
    /// The little finger.
    Little,
}

impl Limb {
    /// From the thumb to the little finger.
    pub const FINGERS: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
    pub(crate) const ARM: [Self; 3] = [Self::Shoulder, Self::Elbow, Self::Wrist];
    pub(crate) const LEG: [Self; 4] = [Self::Hip, Self::Knee, Self::Ankle, Self::Toe];
}

/// What a joint does in a person's body. It is written as `head` or `left_elbow`.
///
/// The spine and the neck need no role: they are whatever lies between the pelvis, the chest and the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Role {
    /// Carries the legs and the spine.
    Pelvis,
    /// The top of the spine, which carries the arms.
    Chest,
    /// The top of the neck.
    Head,
    /// On the character's own left.
    Left(Limb),
    /// On its right.
    Right(Limb),
}

impl Role {
    /// The trunk, then the arms, the legs and the fingers, each left before right.
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs = [Limb::Collar].into_iter().chain(Limb::ARM).chain(Limb::LEG).chain(Limb::FINGERS);
        let sided = limbs.flat_map(|limb| [Self::Left(limb), Self::Right(limb)]);
        [Self::Pelvis, Self::Chest, Self::Head].into_iter().chain(sided)
    }

    /// `limb` on the left for a `side` of 0, else on the right.
    pub fn on(side: usize, limb: Limb) -> Self {
        if side == 0 { Self::Left(limb) } else { Self::Right(limb) }
    }

    /// Whether a body without it cannot give or take motion.
    pub fn is_needed(self) -> bool {
        match self {
            Self::Pelvis => true,
            Self::Chest | Self::Head => false,
            Self::Left(limb) | Self::Right(limb) => {
                Limb::ARM.contains(&limb) || Limb::LEG[..3].contains(&limb)
            }
        }
    }

    /// Whether it is a thumb or another finger.
    pub fn is_finger(self) -> bool {
        matches!(self, Self::Left(limb) | Self::Right(limb) if Limb::FINGERS.contains(&limb))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words = match self {
            Self::Left(limb) => format!("left {limb:?}"),
            Self::Right(limb) => format!("right {limb:?}"),
            trunk => format!("{trunk:?}"),
        };
        formatter.pad(&words.to_lowercase())
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.to_string().replace(' ', "_")
    }
}

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let wanted = key.trim().to_lowercase().replace([' ', '-'], "_");
        let likeness = |role: &Self| strsim::normalized_levenshtein(&String::from(*role), &wanted);
        match Self::all().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(role) if String::from(role) == wanted => Ok(role),
            nearest => Err(format!(
                "there is no role \"{key}\"; the nearest is \"{}\"",
                nearest.map(String::from).unwrap_or_default()
            )),
        }
    }
}

/// Joints given by name for some roles, by a user or by a file. An empty name says that there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BoneNames(BTreeMap<Role, String>);

impl BoneNames {
    /// The name given for `role`, if any.
    pub fn get(&self, role: Role) -> Option<&str> {
        self.0.get(&role).map(String::as_str)
    }

    /// Gives `role` to the joint called `name`.
    pub fn set(&mut self, role: Role, name: impl Into<String>) {
        self.0.insert(role, name.into());
    }

    /// Leaves `role` to be guessed.
    pub fn remove(&mut self, role: Role) {
        self.0.remove(&role);
    }

    /// Whether every role is left to be guessed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<(Role, String)> for BoneNames {
    fn from_iter<I: IntoIterator<Item = (Role, String)>>(names: I) -> Self {
        Self(names.into_iter().collect())
    }
}

/// A user's corrections to both bone maps of a retarget.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BoneChoices {
    /// For the skeleton that the motion comes on.
    #[serde(skip_serializing_if = "BoneNames::is_empty")]
    pub source: BoneNames,
    /// For the character that plays it.
    #[serde(skip_serializing_if = "BoneNames::is_empty")]
    pub character: BoneNames,
}
