//! What the window's background jobs are working on, and what they bring back.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::Job;
use super::watch;
use crate::anim::ContactMark;
use crate::pipeline::Pipeline;
use crate::project::{ClipPath, Pane, Project, Work};
use crate::viewer::scene::Camera;
use crate::viewer::ui::Shown;

/// The revision of a project that one solve is for.
#[derive(Clone)]
pub(super) struct Request {
    pub open: ClipPath,
    pub work: Work,
    pub panes: [Pane; 2],
}

impl Request {
    pub fn is_for(&self, project: &Project) -> bool {
        self.open == project.open && self.work == project.work && self.panes == project.view.panes
    }
}

#[derive(Default)]
pub(super) struct Solver {
    /// The latest, whether it is running, done, failed or cancelled.
    pub request: Option<Request>,
    pub job: Option<Job<Shown>>,
    pub watcher: Option<Job<watch::Change>>,
    /// A file that was read in order to open it, which need not be read again.
    pub read_ahead: Option<Pipeline>,
    /// The playhead and camera that a project was saved with, for its first result.
    pub saved_view: Option<(usize, Option<Camera>)>,
}

impl Solver {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn slow_share(&self) -> Option<f32> {
        self.job.as_ref().and_then(Job::slow_share)
    }

    /// Has the project solved again even though it has not changed.
    pub fn invalidate(&mut self) {
        (self.request, self.job) = (None, None);
    }
}

#[derive(Default)]
pub(super) struct Drafter {
    /// What the latest draft is of, whether it is running or done.
    pub work: Option<Work>,
    pub job: Option<Job<Option<Shown>>>,
}

/// What the user asked to open: the files, and the first that could be read.
pub(super) struct Found {
    pub asked: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    pub first: Pipeline,
}

/// What a job has made ready to join the project.
pub(super) enum Fetched {
    /// With the clip that they are for.
    Contacts(Vec<ContactMark>, Arc<Shown>),
    /// With the open file on that body.
    Body(PathBuf, Box<Pipeline>),
    /// A drive that has been written there, its clip's name, and the file of the ground that it was on.
    Drive(PathBuf, String, Option<PathBuf>),
}

/// What a job that writes files has to say.
#[derive(Default)]
pub(super) struct Report {
    pub news: String,
    pub warnings: Vec<String>,
    /// Of files that were not written, while others may have been.
    pub errors: Vec<String>,
    /// By file and clip: its fingerprint, and where it went.
    pub exported: Vec<((PathBuf, String), (u64, PathBuf))>,
}

/// `shown` with a draft of `work` around `frame`, if that makes a difference.
pub(super) fn draft_of(shown: &Shown, work: &Work, frame: usize) -> Option<Shown> {
    Some(shown.with_draft(Arc::new(shown.solved.draft(work, frame)?)))
}
