//! How a command ends.

pub(super) type Result<T, E = crate::project::Failure> = std::result::Result<T, E>;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Success = 0,
    OverLimit = 1,
    /// Some input failed, and was reported.
    Failure = 2,
}
