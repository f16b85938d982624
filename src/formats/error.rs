use std::path::{Path, PathBuf};

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FormatError {
    /// The file in question.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system refused to read or write it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A fault in a text file.
    #[error("line {line}: {message}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What was expected, and what was found.
        message: String,
    },
    /// The contents break the format's rules.
    #[error("{0}")]
    Invalid(String),
    /// The contents may be sound, but are more than footlock takes.
    #[error("too large: {found} {what}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many the file has or promises.
        found: u64,
        /// One of [`limits`](super::limits).
        limit: u64,
    },
    /// A format, or a conversion, that footlock does not have.
    #[error("{0}")]
    Unsupported(String),
    /// An export would replace a file, and was not allowed to.
    #[error("the file already exists (--force replaces it)")]
    Exists,
    /// The export did not read back as the motion it was made from, so it was not kept.
    #[error("not written, because it would differ from the preview: {0}")]
    Mismatch(String),
}

impl Problem {
    /// Says which part of the file a broken rule was met in.
    pub(super) fn within(self, part: &str) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{part}: {message}")),
            other => other,
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> FormatError {
        FormatError { path: path.to_owned(), problem: self }
    }
}

pub(super) type Result<T, E = Problem> = std::result::Result<T, E>;
