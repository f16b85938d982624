//! The runtime lock: causal, one frame at a time, and the same for games and for our bake.

mod body;
mod foot;
mod foot_lock;
mod input;
mod settings;
mod shins;
mod sole;
mod terrain;

pub use foot_lock::FootLock;
pub use input::{ContactInput, PartInput, SoleInput};
pub use settings::RuntimeSettings;
