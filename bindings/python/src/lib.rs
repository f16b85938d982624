//! `footlock._native`: [`footlock::Pipeline`] for the Python package beside it, which is the public interface.

mod choices;
mod contacts;
mod errors;
mod motion;
mod pipeline;
mod report;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    use crate::motion::world_positions;
    #[pymodule_export]
    use crate::pipeline::{Document, Fixed, Pipeline};
}
