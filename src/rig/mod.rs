//! Finding a skeleton's legs and its person, measuring them, and reading them from a clip.

mod character;
mod cycle;
pub(crate) mod detect;
mod error;
mod fitting;
pub(crate) mod followers;
mod foot;
pub(crate) mod humanoid;
mod joints;
mod legs;
pub(crate) mod limb;
mod paths;
pub(crate) mod physique;
pub(crate) mod poser;
mod root;
mod root_path;
pub(crate) mod sole;
mod sole_size;
mod tracks;

pub use character::Character;
pub use cycle::Cycle;
pub use detect::Detected;
pub(crate) use detect::{Actor, actors, detect};
pub(crate) use detect::{Body, Side, find_joint, not_under, sided_words};
pub use error::{Basis, RigError};
pub use foot::Foot;
pub(crate) use humanoid::Humanoid;
pub(crate) use joints::turned_locally;
pub use legs::{Leg, Rig};
pub use poser::LegPose;
pub(crate) use poser::{Poser, SolvedLeg};
pub(crate) use root::{Movers, move_root, root_motion};
#[cfg(feature = "files")]
pub(crate) use root::{place_root, self_placed};
pub(crate) use root_path::{RootPath, SWAY};
pub(crate) use sole::Sole;
pub use sole_size::SoleSize;
pub use tracks::LegTracks;
pub(crate) use tracks::{STRETCH, stretches_of};
