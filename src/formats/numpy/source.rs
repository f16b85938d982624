use super::array::Array;
use super::bundle::Bundle;
use super::layout::Layout;

/// The file as it was read, in which an export replaces only the numbers that changed.
#[derive(Debug)]
pub(in crate::formats) struct Source {
    pub(super) bundle: Bundle,
    pub(super) arrays: Vec<Array>,
    pub(super) layout: Layout,
    /// Where the file gives its frame rate, and that rate.
    pub(super) rate: Option<(Array, f64)>,
}

impl Source {
    /// Whether it is an `.npz`, and not a lone `.npy`.
    pub(in crate::formats) fn is_zip(&self) -> bool {
        !self.bundle.entries.is_empty()
    }
}
