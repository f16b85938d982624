//! Searches the open take for cycles, in the background, while their list is on show.

use super::fields::App;
use super::job::{self, Job};
use crate::pipeline::PipelineError;
use crate::viewer::ui;

impl App {
    pub(super) fn drive_search(&mut self) {
        if let Some(found) = job::finished(&mut self.searching) {
            self.state.cycles.found = Some(found);
        }
        let Some(shown) = &self.shown else { return };
        let wanted = ui::wanted_cycles(&self.state, shown);
        if wanted.is_some() && wanted != self.state.cycles.searched {
            let (pipeline, clip) = (shown.solved.pipeline.clone(), shown.solved.clip);
            (self.state.cycles.searched, self.state.cycles.found) = (wanted, None);
            self.searching = Some(Job::start(&self.ctx, move |_| {
                pipeline.cycles_of(clip).map_err(|error| match error {
                    PipelineError::Cycle { problem, .. } => problem.into(),
                    error => error.into(),
                })
            }));
        }
    }
}
