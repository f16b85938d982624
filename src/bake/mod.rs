//! From a clip and settings to poses, a trace and figures.
//!
//! A [`Take`] is a clip made ready: given travel, labelled and provoked. A [`Bake`] is one
//! method's result on it, solved from the start, so seeking to a frame equals playing to it. The
//! window, recordings, exports and commands all read these two.

mod adapted;
mod cause;
mod chains;
mod choices;
#[cfg(feature = "viewer")]
mod draft;
mod game;
mod glides;
mod inputs;
mod label;
mod live;
mod mend;
mod methods;
mod play;
mod result;
mod retouch;
mod step_edits;
mod steps;
mod stillness;
mod supports;
mod take;
mod terrain;
mod touch_ups;
mod travel;

pub use adapted::Adapted;
pub use cause::{Cause, Remedy};
pub use choices::TakeChoices;
pub use result::Bake;
pub use step_edits::StepEdit;
pub use steps::Step;
pub use take::Take;
pub use touch_ups::KneeNudge;
