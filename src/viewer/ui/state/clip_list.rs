//! What the clip list remembers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::measure::Verdict;
use crate::project::ClipPath;

/// One file's clips, or why it could not be read.
pub(crate) type Listing = Result<Vec<ListedClip>, String>;

#[derive(Clone, Debug)]
pub(crate) struct ListedClip {
    pub name: String,
    /// Once measured.
    pub sliding: Option<Sliding>,
}

/// How a clip slides before any fix, and after.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sliding {
    /// Its soles' slide in cm/s and worst slip in cm, or why they could not be measured.
    pub figures: Result<(f32, f32), &'static str>,
    pub verdict: Verdict,
    /// Its soles' slide and its verdict once fixed, where those are known.
    pub fixed: Option<(f32, Verdict)>,
    /// How far that fix moves a joint, in cm.
    pub pose_change: Option<f32>,
    /// Differs whenever anything that its result depends on does.
    pub fingerprint: u64,
}

#[derive(Debug, Default)]
pub(crate) struct ClipList {
    pub search: String,
    pub by_slide: bool,
    /// In the order shown; rebuilt only when something has changed.
    pub rows: Option<Vec<Row>>,
    /// The row that was last brought into view.
    pub scrolled_to: Option<usize>,
    /// By file and clip: the fingerprint that it was last exported with, and where to.
    pub exported: BTreeMap<(PathBuf, String), (u64, PathBuf)>,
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
    pub sliding: Option<Result<Sliding, String>>,
    /// Where it was exported to, and whether it is still as it was then.
    pub exported: Option<(PathBuf, bool)>,
}
