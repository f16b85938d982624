//! When each part of the body is on the ground: detection, and the user's corrections to it.

mod article;
mod detect;
mod filter;
mod floor;
mod ground_velocity;
mod landing;
mod model;
mod parts;

mod spans;
mod style;
mod surfaces;
mod touch;

pub use detect::{ContactCurves, Detection};
pub use floor::Floor;
pub(crate) use ground_velocity::{in_place_velocities, is_travel, planted_velocities};
pub(crate) use landing::{HEEL_STRIKE_SPEED, HEEL_STRIKE_TIME, landing_frames};
pub use model::PartCurves;
pub(crate) use model::{Labels, Purpose, soles_down};
pub use parts::ByPart;
pub use spans::{Contact, ContactEdit, Contacts, EditKind, UnknownFoot};
pub(crate) use spans::{frames_of, leg_named};
pub use style::ContactStyle;
pub(crate) use style::finite;
pub(crate) use surfaces::{Holding, LEAST_RISER, Seat, Surfaces};
pub(crate) use touch::{Touch, Touches};
