//! All that sets a project of an earlier version apart from one of today's.

use super::model::{Project, Work};
use super::tuning::{HOLD, ROOT_SCALE, Tuning};
use crate::settings::Hold;

impl Project {
    /// Brings a project that was read from a file of `version` up to date.
    pub(super) fn migrate_from(&mut self, version: u32) {
        if version > 1 {
            return;
        }
        // Only toes could be held then.
        self.predates_soles = !self.work.settings.0.contains_key(HOLD);
        self.work.settings.0.entry(HOLD.to_owned()).or_insert(f32::from(Hold::Toe as u8));
        // And the root scale and game conditions were only for looking at.
        let is_exported = |key: &str| key != ROOT_SCALE && Tuning::group_of(key) != "game";
        let mut exported = self.work.clone();
        exported.retain_settings(is_exported);
        self.exported_work = Some(exported);
    }

    /// The work that a command exports.
    pub fn work_to_export(&self) -> &Work {
        self.exported_work.as_ref().unwrap_or(&self.work)
    }
}
