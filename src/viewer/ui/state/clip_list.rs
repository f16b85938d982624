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
    /// `None` for a body with no motion.
    pub standing: Option<Standing>,
    /// How far that fix moves a joint, in cm.
    pub pose_change: Option<f32>,
    /// Differs whenever anything that its result depends on does.
    pub fingerprint: u64,
}

/// What a clip's result asks of the user, most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    NeedsAnswer,
    NeedsWork,
    /// The user has said that it stays as it is, or it is only a pose.
    LeftAlone,
    Ready,
}

/// By file and clip: the fingerprint that it was last exported with, and where to.
pub(crate) type Exports = BTreeMap<(PathBuf, String), (u64, PathBuf)>;

#[derive(Debug, Default)]
pub(crate) struct ClipList {
    /// The only clips that are listed.
    pub only: Option<Standing>,
    /// How many there are of each standing, listed or not.
    pub counts: [usize; 4],
    /// Which of the open clip's flaws and questions the review is at. `None` before the first.
    pub stop: Option<usize>,
    /// A clip that the review is opening, and whether it is going forward.
    pub opening: Option<(ClipPath, bool)>,
    /// Whether contacts that are fixed are listed beside flaws.
    pub lists_fixed_contacts: bool,
    pub search: String,
    pub by_slide: bool,
    /// In the order shown; rebuilt only when something has changed.
    pub rows: Option<Vec<Row>>,
    /// The row that was last brought into view, and the list's height then.
    pub scrolled_to: Option<(usize, u32)>,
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

impl Row {
    pub fn is(&self, open: &ClipPath) -> bool {
        self.path.file == open.file && (self.path.clip.is_none() || self.path.clip == open.clip)
    }

    /// `None` until it has been measured. A file that cannot be read needs work.
    pub fn standing(&self) -> Option<Standing> {
        self.sliding.as_ref()?.as_ref().map_or(Some(Standing::NeedsWork), |it| it.standing)
    }
}
