//! When each foot is planted: detection, and the user's corrections to it.

mod article;
mod detect;
mod filter;
mod floor;
mod ground_velocity;
mod landing;
pub(crate) mod report;
mod spans;

pub use detect::{ContactCurves, ContactSettings, Detection, detect};
pub use floor::Floor;
pub(crate) use ground_velocity::{in_place_velocities, is_travel, planted_velocities};
pub(crate) use landing::{HEEL_STRIKE_SPEED, HEEL_STRIKE_TIME, landing_frames};
pub use spans::{Contact, ContactEdit, Contacts, EditKind, UnknownFoot};
