//! The project that the window opens with, and putting it away.

use std::path::Path;

use super::model::{ClipPath, Project, SourceEdits, Work, is_default};
use super::tuning::ROOT_SCALE;
use crate::demo::{self, bundled};

impl Project {
    /// The demo, open on its walk, with the root a quarter too fast.
    pub fn demo() -> Self {
        let [clips, rough] = [bundled::CLIPS.path(), bundled::ROUGH.path()];
        let mut work = Work::default();
        work.settings.0.insert(ROOT_SCALE.to_owned(), demo::facts::ROOT_SCALE);
        work.clip_mut(clips, demo::facts::CARRY).chains = demo::facts::chains(demo::facts::CARRY);
        // Its faults are its own.
        work.clip_mut(rough, bundled::ROUGH_CLIP).settings.0.insert(ROOT_SCALE.to_owned(), 1.0);
        let open = ClipPath { file: clips.into(), clip: None };
        Self { files: vec![clips.into(), rough.into()], open, work, ..Self::default() }
    }

    /// Whether it lists files, and only the demo's.
    pub fn is_demo(&self) -> bool {
        !self.files.is_empty() && self.files.iter().all(|file| bundled::has(file))
    }

    /// Whether the clips of `file` play on the demo's robot.
    pub fn is_on_robot(&self, file: &Path) -> bool {
        self.work.character_of(file) == Some(bundled::ROBOT.path())
    }

    /// Keeps what was set for all clips on the demo, but not its exaggerated root or the robot. A file whose contacts,
    /// chains or body were changed stays in the list, and that root becomes its own.
    pub fn leave_demo(&mut self) {
        for file in self.files.clone() {
            if self.is_on_robot(&file) {
                self.set_character(&file, None);
            }
        }
        let (Self { files, work, .. }, untouched) = (self, Self::demo().work);
        let root_scale = work.settings.0.remove(ROOT_SCALE);
        files.retain(|file| {
            edits_worth_keeping(work, file)
                .is_some_and(|own| Some(own) != edits_worth_keeping(&untouched, file))
        });
        work.sources.retain(|file, _| files.contains(file));
        if let Some(scale) = root_scale.filter(|_| files.iter().any(|file| file == bundled::CLIPS.path())) {
            for clip in &demo::open().asset.clips {
                let own = &mut work.clip_mut(bundled::CLIPS.path(), &clip.name).settings.0;
                own.entry(ROOT_SCALE.to_owned()).or_insert(scale);
            }
        }
    }
}

impl Work {
    /// The staff's chains name the mannequin's joints, so unless they were edited they come and go with it.
    pub fn fit_demo_chains(&mut self) {
        let has_own_body = self.character_of(bundled::CLIPS.path()).is_none();
        let (chains, staff) = (
            &mut self.clip_mut(bundled::CLIPS.path(), demo::facts::CARRY).chains,
            demo::facts::chains(demo::facts::CARRY),
        );
        if has_own_body && is_default(chains) {
            *chains = staff;
        } else if !has_own_body && *chains == staff {
            *chains = Default::default();
        }
    }
}

/// What was chosen for `file`, apart from settings and the ground.
fn edits_worth_keeping(work: &Work, file: &Path) -> Option<SourceEdits> {
    let mut work = work.of_file(file);
    work.retain_settings(|_| false);
    work.share_terrain(Default::default());
    work.prune();
    work.sources.remove(file)
}
