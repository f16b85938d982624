//! How much a clip slides, and how much a fix changed it. Everything is measured on final poses.

pub(crate) use flaws::GOOD_SLIDE;
mod body;
mod change;
mod damage;
mod figure;
pub(crate) mod flaws;
mod published;
mod report;
mod skin;
mod sliding;
mod soles;
mod supports;
#[cfg(feature = "files")]
mod tempo;
pub(crate) mod yardstick;

pub use figure::{Figure, Reading};
pub use flaws::{Flaw, FlawKind, Verdict};
pub use report::Report;
pub use sliding::ContactSlip;
pub use soles::SoleSlip;
#[cfg(feature = "files")]
pub(crate) use tempo::Tempo;
pub(crate) use yardstick::{Posed, Yardstick};
