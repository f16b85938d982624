//! Searching a runtime lock's parameters for the least sliding at the least damage to the pose.
//!
//! Every trial is scored on the same takes, whose contacts are fixed beforehand, so no setting can
//! win by detecting less.

mod score;
mod search;
mod suite;

pub use score::Score;
pub use search::{Search, Trial, Tuned, searched_keys, sweep};
pub use suite::{Condition, Subject, Suite};
