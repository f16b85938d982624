//! The library's errors as Python's own.

use std::io::{self, ErrorKind};

use footlock::PipelineError;
use footlock::formats::{FormatError, Problem};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// The advice that the library's errors give in flags, and the same in keywords.
const IN_KEYWORDS: [(&str, &str); 5] = [
    ("with --clip (`footlock info` lists them)", "with clip=, or use split()"),
    ("choose one with --clip", "choose one with clip="),
    ("in a --preset, or pick them in the window", "in a file given as preset="),
    ("(--fps overrules it)", "(fps= overrules it)"),
    ("meant (--fps ", "meant (fps="),
];

/// An `OSError` of the fitting kind for what the system refused, and a `ValueError` for the rest.
pub fn raised(error: impl Into<PipelineError>) -> PyErr {
    match &error.into() {
        PipelineError::Format(FormatError { path, problem: Problem::Exists }) => {
            let message = format!("{}: the file already exists (overwrite=True replaces it)", path.display());
            io::Error::new(ErrorKind::AlreadyExists, message).into()
        }
        error @ PipelineError::Format(FormatError { problem: Problem::Io(cause), .. }) => {
            io::Error::new(cause.kind(), error.to_string()).into()
        }
        error => PyValueError::new_err(
            IN_KEYWORDS.iter().fold(error.to_string(), |text, (flag, own)| text.replace(flag, own)),
        ),
    }
}
