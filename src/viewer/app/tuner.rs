//! Runs the searches and sweeps that the tuner's window asks for.

use std::path::Path;
use std::time::Duration;

use super::App;
use super::job::{Job, finished};
use crate::demo::bundled;
use crate::lab::tune::{Condition, Search, Subject, Suite, sweep};
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::project::{Failure, Project, ROOT_SCALE};
use crate::settings::REFERENCE_LEG;
use crate::viewer::ui::{Tone, TuneOutcome, TuneRequest};

impl App {
    pub(super) fn drive_tuner(&mut self) {
        if let Some((request, shown)) = self.state.tune.request.take().zip(self.shown.as_ref()) {
            let (project, open) = (self.state.project.clone(), shown.solved.pipeline.clone());
            self.tuning =
                Some(Job::start(&self.ctx, move |progress| tune(request, &project, &open, progress)));
        } else if self.state.tune.progress.is_none() {
            self.tuning = None;
        }
        match finished(&mut self.tuning) {
            Some(Ok(outcome)) => self.state.tune.outcome = Some(outcome),
            Some(Err(error)) => self.state.tell(Tone::Error, error),
            None => {}
        }
        self.state.tune.progress = self.tuning.as_ref().map(Job::share);
        if self.tuning.is_some() {
            self.ctx.request_repaint_after(Duration::from_millis(250));
        }
    }
}

fn tune(
    request: TuneRequest,
    project: &Project,
    open: &Pipeline,
    progress: &Progress,
) -> Result<TuneOutcome, Failure> {
    let (work, method) = (&project.work, request.method);
    let mut subjects = Vec::new();
    // The demo's rough capture is there for the clean-up, and would swamp the figures of a runtime lock.
    let is_wanted =
        |file: &Path| file == open.source.file || request.all_clips && file != bundled::ROUGH.path();
    for file in project.files.iter().filter(|file| is_wanted(file)) {
        progress.report(0.0)?;
        // The clip list already shows why a file does not open.
        let Ok(mut pipeline) = Pipeline::in_project(file, work, Some(open)) else { continue };
        pipeline.chosen = open.chosen.filter(|_| !request.all_clips);
        // The conditions set the root scale.
        subjects.extend(Subject::each_of(pipeline.set(ROOT_SCALE, 1.0)?));
    }
    let suite = Suite::new(&subjects, &[], &Condition::usual())?;
    let start = open
        .chosen
        .map_or_else(|| work.settings.clone(), |clip| open.under(work).tuning(clip))
        .settings(REFERENCE_LEG);
    Ok(match request.swept {
        Some(parameter) => TuneOutcome::Sweep {
            method,
            parameter,
            trials: sweep(&suite.all_clips(), method, &start, &parameter, progress)?,
        },
        None => TuneOutcome::Search {
            method,
            tuned: Search::new(method, start).run(&suite, progress)?,
            held_out_note: suite.held_out_note,
        },
    })
}
