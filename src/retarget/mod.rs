//! Puts one body's motion on another, whatever their names, axes, sizes and rest poses.
//!
//! Measure each body once as a [`Person`], then call [`Adapted::retargeted`](crate::Adapted::retargeted) for each
//! clip. The feet of the
//! result still slide a little, as the legs differ; solving it with the source's contacts plants them.

mod attach;
mod error;
mod limb;
mod namesakes;
mod neutral;
mod orient;
mod person;
mod rises;
mod root;
mod survey;
mod toes;
mod transfer;
mod turn;

pub use error::RetargetError;
pub(crate) use namesakes::Namesakes;
pub use person::Person;
pub(crate) use transfer::retarget_read;
