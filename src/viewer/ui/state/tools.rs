//! What drive mode and the tuner remember.

use crate::lab::drive::Drive;
use crate::lab::tune::{Trial, Tuned};
use crate::settings::{Method, Parameter};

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
