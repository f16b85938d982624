//! Runs the library's work on all cores, while other Python threads go on.

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// With the process that made it. A forked child has none of its threads, and would wait for them for ever.
static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);

pub fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let pool = pool(py)?;
    py.detach(|| pool.install(work))
}

/// The GIL is held, so no fork can find the lock taken.
fn pool(_: Python<'_>) -> PyResult<&'static ThreadPool> {
    let mut made = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = made.filter(|&(process, _)| process == std::process::id()) {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(made.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
}
