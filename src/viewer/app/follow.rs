//! Keeps a clip's edits on the motion that they were made for.

use super::App;
use crate::project::{MadeFor, Work};
use crate::viewer::ui::Tone;

impl App {
    /// Moves the open clip's edits along with its speed, and sets them aside if its file now holds another motion.
    pub(super) fn follow_motion(&mut self) {
        let Some(shown) = self.shown.clone().filter(|_| self.state.is_up_to_date && !self.state.is_stale)
        else {
            return;
        };
        let (file, name, now) = (shown.file(), shown.clip_name(), &shown.solved.made_for);
        let before = self.state.project.work.clone();
        let Some(edits) = before.clip(file, name).filter(|edits| edits.has_times()) else { return };
        let is_outlived = edits.made_for.as_ref().is_some_and(|then| !then.motion.is_like(&now.motion));
        if !is_outlived
            && edits.made_for.as_ref().is_some_and(|MadeFor { cadence, .. }| *cadence == now.cadence)
        {
            return;
        }
        // It says the same in other words, so it is no step to undo and nothing to save.
        let bring = |work: &mut Work| {
            if *work == before {
                work.clip_mut(file, name).bring_to(now.clone());
            }
        };
        [&mut self.state.project.work, &mut self.saved, &mut self.kept].into_iter().for_each(bring);
        self.history.amend(bring);
        if is_outlived {
            let edits = self.state.clip_edits(&shown);
            *edits = std::mem::take(edits).without_footwork();
            self.state.step_name = Some("Set old edits aside".to_owned());
            self.state.tell(Tone::Warning, "Undo brings back the edits that were set aside.");
        }
        self.start_solve();
    }
}
