//! While a long take is solved again, shows a draft of the result at the playhead.

use super::pending::{Drafter, draft_of};
use std::sync::Arc;

use super::App;
use super::job::{self, Job};
use crate::bake::Bake;
use crate::viewer::ui::Shown;

impl App {
    /// Readies a whole result to be shown. One that a dragged slider has already left behind keeps the draft
    /// that is on screen until it has its own, or the figure would step back.
    pub(super) fn with_latest_draft(&mut self, whole: Shown, is_outdated: bool) -> Shown {
        self.drafter = Drafter::default();
        let earlier =
            self.shown.as_ref().filter(|it| is_outdated && Arc::ptr_eq(it.source(), whole.source()));
        let fits = |draft: &&Arc<Bake>| draft.clip.frame_count == whole.take().clip.frame_count;
        earlier
            .and_then(|it| it.draft())
            .filter(fits)
            .map(|draft| whole.with_draft(draft.clone()))
            .unwrap_or(whole)
    }

    /// Drafts the project's latest change, unless its whole result is already shown.
    pub(super) fn drive_drafts(&mut self) {
        let (project, drafter) = (&self.state.project, &mut self.drafter);
        let Some(shown) = self.shown.clone() else { return };
        let is_same_result =
            shown.clip_path() == project.open && shown.solved.panes[1].pane == project.view.panes[1];
        if !(self.solver.is_running() && is_same_result && shown.solved.wants_drafts()) {
            *drafter = Drafter::default();
            // A solve that failed or was cancelled leaves the result that the figures are of.
            if shown.draft().is_some() {
                self.shown = Some(Arc::new(shown.with_draft(shown.panes[1].bake.clone())));
            }
            return;
        }
        if let Some(Ok(Some(drafted))) = job::finished(&mut drafter.job) {
            self.shown = Some(Arc::new(drafted));
        }
        if drafter.job.is_none() && drafter.work.as_ref() != Some(&project.work) {
            let (work, frame) = (project.work.clone(), self.state.clock.frame());
            drafter.work = Some(work.clone());
            drafter.job = Some(Job::start(&self.ctx, move |_| Ok(draft_of(&shown, &work, frame))));
        }
    }
}
