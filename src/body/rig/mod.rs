//! Finding a skeleton's legs and measuring them.

mod legs;

pub use legs::{Leg, Rig};
mod choices;
mod detect;

pub use choices::{Basis, RigChoices, RigError};
pub(crate) use detect::{Body, Side, find_joint, not_under, sided_words};
pub use detect::{Detected, detect};
mod character;
mod foot;
mod joints;
mod poser;
mod sole;

pub use character::{Character, REFERENCE_LEG};
pub use foot::Foot;
pub(crate) use joints::turned_locally;
pub use poser::{LegPose, Poser, SolvedLeg};
pub use sole::Sole;
