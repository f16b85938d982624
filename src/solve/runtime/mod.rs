//! The runtime lock: causal, one frame at a time, and the same for games and for our bake.

mod body;
mod foot;
mod foot_lock;
mod terrain;

pub use foot_lock::{ContactInput, FootLock, RuntimeSettings};
