//! What drive mode, the list of cycles and the tuner remember.

use crate::cycles::Found;
use crate::lab::drive::Drive;
use crate::lab::tune::{Trial, Tuned};
use crate::pipeline::source::Stamp;
use crate::project::SourceEdits;
use crate::settings::{Method, Parameter};
use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct DriveMode {
    /// The clip for each gait, where the user has chosen one.
    pub chosen: [Option<String>; 3],
    pub session: Option<Drive>,
    /// Seconds that have passed and are less than a step.
    pub owed: f32,
    pub steps: u32,
}

/// Work for the app to do in the background.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TuneRequest {
    pub method: Method,
    /// Without one, a search.
    pub swept: Option<Parameter>,
    pub all_clips: bool,
}

pub(crate) enum TuneOutcome {
    Search { method: Method, tuned: Tuned, held_out_note: String },
    Sweep { method: Method, parameter: Parameter, trials: Vec<Trial> },
}

#[derive(Default)]
pub(crate) struct TunePanel {
    pub is_open: bool,
    pub request: Option<TuneRequest>,
    /// How far the work has come. Taking it away cancels the work.
    pub progress: Option<f32>,
    pub outcome: Option<TuneOutcome>,
    pub method: Option<Method>,
    pub swept: usize,
    pub only_open_clip: bool,
}

/// All that a search for cycles depends on: its files, what was chosen for them, and the clip's name.
pub(crate) type Searched = (Vec<(PathBuf, Stamp)>, SourceEdits, String);

#[derive(Default)]
pub(crate) struct Cycles {
    pub searched: Option<Searched>,
    /// What that search gave, once it has ended.
    pub found: Option<Result<Vec<Found>, String>>,
    /// The name that is being typed for the open clip.
    pub name: Option<String>,
    /// The end of the open cycle that is being dragged, and the cycle's frames when that began.
    pub drag: Option<(usize, [usize; 2])>,
}
