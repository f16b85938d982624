//! The order of the stages, from a clip and settings to poses and a report.
//!
//! A [`Take`] is a clip made ready: observed, cleaned up and staged. A [`Bake`] is one method's result on it,
//! solved from the start, so seeking to a frame equals playing to it. The window, recordings, exports and
//! commands all read these two.

pub(crate) mod adapted;
mod chains;
mod choices;
#[cfg(feature = "viewer")]
mod draft;
mod ends;
mod exported;
mod faults;
pub(crate) mod footsteps;
mod glides;
mod guard;
mod inherited;
mod inputs;
mod live;
mod methods;
mod play;
mod result;
mod retouch;
mod rounding;
mod staged;
mod stillness;
mod supports;
mod take;
mod terrain;
mod travel;
mod wishes;

#[cfg(feature = "files")]
pub(crate) use adapted::Adapted;
pub use choices::{KneeNudge, TakeChoices};
#[cfg(feature = "files")]
pub(crate) use footsteps::Footstep;
pub use result::Bake;
pub use staged::Staged;
pub use take::Take;
