//! What the clip list remembers.

use crate::pipeline::project::ClipPath;

/// One file's clips, or why it could not be read.
pub(crate) type Listing = Result<Vec<ListedClip>, String>;

#[derive(Clone, Debug)]
pub(crate) struct ListedClip {
    pub name: String,
    /// Once measured: the worst slip in centimetres, if there are contacts.
    pub slip: Option<Option<f32>>,
}

#[derive(Debug, Default)]
pub(crate) struct ClipList {
    pub search: String,
    pub by_slip: bool,
    /// In the order shown; rebuilt only when something has changed.
    pub rows: Option<Vec<Row>>,
    /// The row that was last brought into view.
    pub scrolled_to: Option<usize>,
}

impl ClipList {
    /// The files, or what is known of them, have changed.
    pub fn refresh(&mut self) {
        self.rows = None;
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub path: ClipPath,
    pub title: String,
    /// `None` until the file has been measured.
    pub slip: Option<Result<Option<f32>, String>>,
}
