//! Finding a skeleton's legs and measuring them.

mod axis;
mod legs;
mod setup;

pub use axis::UpAxis;
pub use legs::{Leg, Rig};
pub use setup::RigSetup;
mod choices;
mod detect;

pub use choices::{Basis, RigChoices, RigError};
pub use detect::{Actor, Detected, actors, detect};
pub(crate) use detect::{Body, Side, detect_setup, find_joint, not_under, sided_words};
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
