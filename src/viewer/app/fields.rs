//! All that the window holds. The files beside this one give it its behaviour.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use egui::Context;

use super::job::Job;
use super::meter::{Benchmark, Meter};
use super::pending::{Drafter, Fetched, Found, Report, Solver};
use super::{library, store};
use crate::project::{History, Project, Work};
use crate::viewer::ui::{self, Activity, Canvas, Desktop, Shown, State};

/// What the window starts with.
#[derive(Debug, Default)]
pub struct Launch {
    /// Files, folders or a project. With none, the demo.
    pub paths: Vec<PathBuf>,
    /// Where recent files and work to recover are kept. With none, nothing is.
    pub state_folder: Option<PathBuf>,
    /// Plays this many frames, prints what they cost, and closes.
    pub measured_frames: Option<usize>,
    /// What the desktop can do. [`run`](super::run) finds out.
    pub desktop: Desktop,
    /// When the program began, for measuring.
    pub(crate) began: Option<Instant>,
    /// Stands in for `paths`, with the command line's options applied.
    pub(crate) project: Option<(Project, Option<PathBuf>)>,
}

/// The desktop app.
pub struct App {
    pub(super) ctx: Context,
    pub(super) state: State,
    pub(super) shown: Option<Arc<Shown>>,
    pub(super) canvas: Canvas,
    pub(super) history: History<Work>,
    /// The work as it was last opened or saved.
    pub(super) saved: Work,
    /// The work as the recovery file has it.
    pub(super) kept: Work,
    pub(super) store: store::Store,
    pub(super) abandoned: Option<store::Recovery>,
    pub(super) solver: Solver,
    pub(super) drafter: Drafter,
    pub(super) library: library::Library,
    /// What was last dropped on the window, until it has been read.
    pub(super) dropped: Vec<PathBuf>,
    pub(super) opening: Option<Job<Found>>,
    pub(super) fetching: Option<Job<Fetched>>,
    pub(super) writing: Option<(Activity, Job<Report>)>,
    pub(super) searching: Option<Job<Vec<crate::cycles::Found>>>,
    pub(super) tuning: Option<Job<ui::TuneOutcome>>,
    pub(super) meter: Option<Meter>,
    /// Set by `--measure`, until the figures are printed.
    pub(super) benchmark: Option<Benchmark>,
    /// A relink is unsaved work too, though it is no undo step.
    pub(super) has_moved_files: bool,
    pub(super) may_close: bool,
    pub(super) had_focus: bool,
    /// Why the graphics device was lost, once it has been.
    pub(super) device_loss: Arc<OnceLock<String>>,
    pub(super) look: store::Look,
    /// When that last changed, if it is not stored yet.
    pub(super) look_changed_at: Option<f64>,
    pub(super) fitted_zoom: f32,
    pub(super) title: String,
}
