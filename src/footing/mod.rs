//! What bears weight and where: contacts, the user's corrections to them, one floor and one motion of the ground.

pub(crate) use model::RUNNING_SPEED;
mod article;
mod floor;
mod ground;
mod holds;
mod landing;
mod model;
mod observe;
mod parts;
pub(crate) mod review;
mod spans;
mod state;
mod style;
mod surfaces;
mod touch;

pub use floor::Floor;
pub(crate) use ground::{GroundMotion, SHAKE_TIME, steadied, step_hold, sure_mean};
pub(crate) use landing::{HEEL_STRIKE_SPEED, HEEL_STRIKE_TIME, landing_frames};
pub(crate) use observe::{Observed, Observer};
pub use parts::ByPart;
pub use spans::{AddedStep, Contact, ContactEdit, Contacts, EditKind, UnknownFoot};
pub(crate) use spans::{frames_of, leg_named};
pub use state::Footing;
pub use style::ContactStyle;
pub(crate) use style::finite;
pub(crate) use surfaces::{LEAST_RISER, Seat, Surfaces};
pub(crate) use touch::Touch;
