//! Trying the runtime lock out: driving a character, and searching for settings.

#[cfg(any(feature = "viewer", feature = "internals"))]
pub(crate) mod drive;
pub(crate) mod tune;
