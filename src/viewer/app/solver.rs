//! Keeps the picture solved for the project as it changes, without ever waiting for it.

use super::pending::Request;
use std::sync::Arc;

use super::job::{self, Job, PATIENCE};
use super::{App, watch};
use crate::demo::bundled;
use crate::pipeline::Pipeline;
use crate::pipeline::source::Stamp;
use crate::project::file_name;
use crate::viewer::ui::{Shown, Tone};

impl App {
    pub(super) fn start_solve(&mut self) {
        let (solver, project) = (&mut self.solver, &self.state.project);
        let is_asked =
            project.files.is_empty() || solver.request.as_ref().is_some_and(|it| it.is_for(project));
        // A quick solve finishes even if out of date, so that a slider shows results while it is dragged.
        let must_wait = solver.is_running() && solver.slow_share().is_none();
        if !is_asked && !must_wait {
            let request = Request {
                open: project.open.clone(),
                work: project.work.clone(),
                panes: project.view.panes.clone(),
            };
            let (Request { open, work, panes }, earlier) = (request.clone(), self.shown.clone());
            let read_ahead = solver.read_ahead.take();
            solver.request = Some(request);
            solver.job = Some(Job::start(&self.ctx, move |progress| {
                let solved = earlier.as_ref().map(|shown| &shown.solved);
                let read = read_ahead.as_ref().or(solved.map(|it| &it.pipeline));
                let pipeline = Pipeline::in_project(&open.file, &work, read)?;
                let solved = pipeline.compare(open.clip.as_deref(), &work, &panes, solved, progress)?;
                Ok(Shown::new(solved, earlier.as_deref()))
            }));
            self.ctx.request_repaint_after(PATIENCE);
        }
        self.state.is_up_to_date = solver.job.is_none() && self.opening.is_none();
        self.drive_drafts();
    }

    pub(super) fn cancel_solve(&mut self) {
        self.solver.job = None;
        self.stay_on_shown_clip();
    }

    pub(super) fn drive_solver(&mut self) {
        match job::finished(&mut self.solver.watcher) {
            Some(Ok(watch::Change::Gone(file, watched))) => {
                let name = file_name(&file);
                self.state.tell(
                    Tone::Warning,
                    format!("{name} is gone from the disk. Export it before you open another file."),
                );
                self.solver.watcher = Some(watch::watch(&self.ctx, watched));
            }
            Some(_) => {
                self.solver.invalidate();
                self.library.forget(&self.state.project.open.file);
            }
            None => {}
        }
        match job::finished(&mut self.solver.job) {
            Some(Ok(shown)) => {
                let is_outdated =
                    self.solver.request.as_ref().is_some_and(|it| it.work != self.state.project.work);
                let shown = self.with_latest_draft(shown, is_outdated);
                self.present(Arc::new(shown));
            }
            Some(Err(error)) => self.report_failure(error),
            None => {}
        }
    }

    fn report_failure(&mut self, error: String) {
        let Some(file) = self.solver.request.as_ref().map(|request| request.open.file.clone()) else {
            return;
        };
        let body = self.state.project.work.sources.get(&file).and_then(|source| source.character.clone());
        let needed: Vec<_> = [file].into_iter().chain(body).filter(|path| !bundled::has(path)).collect();
        let is_shown = self.shown.as_ref().is_some_and(|shown| shown.file() == self.state.project.open.file);
        self.state.missing = needed.iter().find(|path| !path.exists()).cloned();
        if self.state.missing.is_some() && !is_shown {
            self.shown = None;
        } else {
            self.state.tell(Tone::Error, error);
            self.stay_on_shown_clip();
        }
        // A half-written or missing file may yet arrive.
        let stamps = needed.into_iter().map(|path| (path.clone(), Stamp::of(&path)));
        if is_shown || self.shown.is_none() {
            self.solver.watcher = Some(watch::watch(&self.ctx, stamps.collect()));
        }
    }

    fn stay_on_shown_clip(&mut self) {
        if let Some(shown) = &self.shown {
            self.state.is_stale = self.state.project.open == shown.clip_path();
            self.state.project.open = shown.clip_path();
        }
    }

    fn present(&mut self, shown: Arc<Shown>) {
        let (state, earlier) = (&mut self.state, self.shown.replace(shown.clone()));
        if let Some(request) = self.solver.request.as_mut().filter(|it| it.open == state.project.open) {
            (request.open, state.project.open) = (shown.clip_path(), shown.clip_path());
        }
        (state.missing, state.is_stale) = (None, false);
        if earlier.as_ref().is_none_or(|earlier| !Arc::ptr_eq(earlier.source(), shown.source())) {
            state.drive.session = None;
        }
        let (take, source) = (shown.take(), shown.source());
        state.clock.set_clip(
            take.clip.frame_count,
            take.clip.fps(),
            take.tracks.cycle.map(|cycle| cycle.period),
        );
        if earlier.as_ref().is_none_or(|earlier| earlier.clip_path() != shown.clip_path()) {
            state.begin_clip(&shown, earlier.as_deref());
        } else if earlier.as_ref().is_some_and(|it| {
            (it.character().world_from_model, it.scale())
                != (shown.character().world_from_model, shown.scale())
        }) {
            state.frame_character(&shown);
        }
        if let Some((frame, camera)) = self.solver.saved_view.take() {
            state.clock.seek(frame);
            (state.camera, state.still_at) = (camera.unwrap_or(state.camera), frame as f64);
        }
        let known = earlier.as_ref().map(|earlier| &earlier.solved);
        if known.is_some_and(|known| {
            known.pipeline.source.file == source.file && known.pipeline.source.stamps[0] != source.stamps[0]
        }) {
            state.tell(Tone::Done, format!("{} has changed, and was read again.", file_name(&source.file)));
        }
        // They stay in the left panel, which may be hidden.
        for warning in
            shown.solved.warnings.iter().filter(|&it| known.is_none_or(|known| !known.warnings.contains(it)))
        {
            state.tell(Tone::Warning, warning);
        }
        let compared = shown.solved.panes.iter().filter_map(|pane| Some(&pane.other.as_ref()?.source));
        let stamps = [source].into_iter().chain(compared).flat_map(|source| source.stamps.clone());
        self.solver.watcher = Some(watch::watch(&self.ctx, stamps.collect()));
    }
}
