//! What the clean-up changed in a fix, and the options that would have left it alone.

use std::fmt;

use crate::bake::Bake;
use crate::repair::{Repair, RepairStage};
use crate::settings::{Method, RootRepair};

/// A repair that a fix made.
pub(super) struct Made {
    pub(super) repair: Repair,
    /// The option that prevents it.
    pub(super) switch_off: String,
}

impl Made {
    pub(super) fn in_bake(bake: &Bake) -> Vec<Self> {
        // Added steps are gaps in the contacts, which every method is given.
        let is_made = |repair: &&Repair| match bake.method {
            Method::None => false,
            method => method == Method::Offline || repair.stage == RepairStage::Steps,
        };
        let switch_off = |stage: RepairStage| match stage {
            RepairStage::Root => "--root keep".to_owned(),
            RepairStage::Floor if bake.settings.repair.root == RootRepair::Feet => "--root keep".to_owned(),
            stage => format!("--set {}=off", stage.switch_key()),
        };
        let made = bake.take.repairs().iter().filter(is_made);
        made.map(|repair| Self { repair: repair.clone(), switch_off: switch_off(repair.stage) }).collect()
    }
}

impl fmt::Display for Made {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} To switch off: {}", self.repair, self.switch_off)
    }
}

/// Says so if `--root feet` was asked of a fix that cannot do it.
pub(super) fn unmet_wish(bake: &Bake) -> Option<&'static str> {
    let can_rebuild = bake.method == Method::Offline && bake.take.holds_soles() && bake.take.range.is_none();
    (bake.settings.repair.root == RootRepair::Feet && !can_rebuild).then_some(
        "--root feet had no effect: only offline rebuilds a root, where it holds the soles of a whole clip",
    )
}
