//! Watching and cancelling long jobs.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Lets another thread watch a long job, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    share_bits: AtomicU32,
    cancelled: AtomicBool,
}

/// The job was stopped through its [`Progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }

    /// Asks the job to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Called by the job: says how much is done, and fails once it should stop.
    pub fn report(&self, share: f32) -> Result<(), Cancelled> {
        self.share_bits.store(share.to_bits(), Ordering::Relaxed);
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
