//! The runtime lock: causal, one frame at a time, and the same for games and for our bake.

mod blend;
mod detect;
mod flat;
mod foot;
mod foot_lock;
mod frame;
mod input;
mod report;
mod shins;
mod sole;
mod space;
mod springs;
pub(crate) mod strider;

pub use blend::{ClipContacts, Playing};
pub use foot_lock::FootLock;
pub use frame::{FeetInput, FrameInput, LockError};
pub use input::{ContactInput, PartInput, SoleInput};
pub use report::{FootReport, LockState, Reason};
