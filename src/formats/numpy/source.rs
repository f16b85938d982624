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
    /// What it holds on each frame, or of the body's shape, that no clip has.
    pub(in crate::formats) fn unread(&self) -> Vec<String> {
        let fields = &self.layout.takes[0];
        let has_more_joints = fields.iter().any(|field| field.joints().end > self.layout.joints);
        let is_read = |array: &Array| fields.iter().any(|field| field.array.key == array.key);
        let matters = |array: &Array| {
            array.key == "betas" || (array.shape().len() > 1 && array.shape().contains(&fields[0].frames()))
        };
        let arrays = self.arrays.iter().filter(|array| matters(array) && !is_read(array));
        let joints = has_more_joints.then(|| "the joints of the fingers and the face".to_owned());
        joints.into_iter().chain(arrays.map(|array| format!("the array {}", array.key))).collect()
    }
    /// Whether it is an `.npz`, and not a lone `.npy`.
    pub(in crate::formats) fn is_zip(&self) -> bool {
        !self.bundle.entries.is_empty()
    }
}
