use crate::progress::Cancelled;
use crate::viewer::render::RenderError;

/// Why there is no recording.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// The options ask for something impossible.
    #[error("{0}")]
    Invalid(String),
    /// The output is there already, and was not to be replaced.
    #[error("it already exists; use --force to replace it")]
    Exists,
    /// There is no adapter, or it failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// An encoder refused a frame.
    #[error("encoding failed: {0}")]
    Encoding(String),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl RecordError {
    pub(super) fn encoding(error: impl ToString) -> Self {
        Self::Encoding(error.to_string())
    }
}
