//! Puts one body's motion on another, whatever their names, axes, sizes and rest poses.
//!
//! Measure each body once as a [`Person`], then call [`Adapted::retargeted`](crate::Adapted::retargeted) for each
//! clip. The feet of the
//! result still slide a little, as the legs differ; solving it with the source's contacts plants them.

mod arms;
mod attach;
mod body;
mod error;
mod floor;
mod knots;
mod limb;
#[cfg(feature = "files")]
mod mirror;
mod namesakes;
mod neutral;
mod orient;
mod person;
mod rises;

mod segments;
mod shoes;
#[cfg(feature = "files")]
mod standard;
mod survey;
mod toes;
mod touches;
mod transfer;
mod turn;

pub(crate) use body::settle;
pub use error::RetargetError;
#[cfg(feature = "files")]
pub(crate) use mirror::Mirror;
pub(crate) use namesakes::Namesakes;
pub use person::Person;
pub(crate) use transfer::retarget_read;
