//! Runs the searches and sweeps that the tuner's window asks for.

use std::sync::Arc;
use std::time::Duration;

use super::App;
use super::job::{Job, finished};
use crate::base::progress::Progress;
use crate::body::rig::REFERENCE_LEG;
use crate::pipeline::project::{Failure, Loaded, Project};
use crate::pipeline::tune::{Condition, Search, Subject, Suite, sweep};
use crate::viewer::ui::{Tone, TuneOutcome, TuneRequest};

impl App {
    pub(super) fn drive_tuner(&mut self) {
        if let Some((request, shown)) = self.state.tune.request.take().zip(self.shown.as_ref()) {
            let (project, open, clip) =
                (self.state.project.clone(), shown.solved.loaded.clone(), shown.solved.clip);
            self.tuning =
                Some(Job::start(&self.ctx, move |progress| tune(request, &project, &open, clip, progress)));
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
    open: &Arc<Loaded>,
    open_clip: usize,
    progress: &Progress,
) -> Result<TuneOutcome, Failure> {
    let (work, method) = (&project.work, request.method);
    let mut subjects = Vec::new();
    for file in project.files.iter().filter(|file| request.all_clips || **file == open.file) {
        progress.report(0.0)?;
        // The clip list already shows why a file does not open.
        let Ok(loaded) = Loaded::new(file, work, Some(open)) else { continue };
        for index in (0..loaded.clips.len()).filter(|&index| request.all_clips || index == open_clip) {
            let mut settings = loaded.tuning(index, work).settings(loaded.character.leg_length);
            // The conditions set the root scale.
            settings.motion.root_scale = 1.0;
            let (character, clip) = (loaded.character.clone(), loaded.clips[index].1.clone());
            subjects.push(Subject { character, clip, settings, options: loaded.take_options(index, work) });
        }
    }
    let suite = Suite::new(&subjects, &[], &Condition::usual())?;
    let start = work.settings.settings(REFERENCE_LEG);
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
