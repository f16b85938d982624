//! The library's errors as Python's own.

use std::io::{self, ErrorKind};

use footlock::PipelineError;
use footlock::formats::{FormatError, Problem};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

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
        error => PyValueError::new_err(error.to_string()),
    }
}
