//! What the clean-up changed in a fix, and the options that would have left it alone.

use crate::repair::Question;
use std::fmt;

use crate::bake::Bake;
use crate::repair::{Fault, FaultKind, Remedy, RepairStage};
use crate::settings::{Method, RootRepair, Settings};

/// A repair that a fix made.
pub(super) struct Made {
    pub(super) stage: RepairStage,
    pub(super) description: String,
    pub(super) frames: Vec<[usize; 2]>,
    /// The option that prevents it.
    pub(super) switch_off: String,
}

impl Made {
    pub(super) fn in_bake(bake: &Bake) -> Vec<Self> {
        let switch_off = |stage: RepairStage| match stage {
            RepairStage::Root => "--root keep".to_owned(),
            RepairStage::Floor if bake.settings.repair.root == RootRepair::Feet => "--root keep".to_owned(),
            stage => format!("--set {}=off", stage.switch_key()),
        };
        let made = |fault: &Fault| {
            let (stage, description) = (fault.repair?.stage, fault.describe_repair()?);
            Some(Self { stage, description, frames: fault.frames.clone(), switch_off: switch_off(stage) })
        };
        bake.repairs().filter_map(made).collect()
    }
}

impl fmt::Display for Made {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} To switch off: {}", self.description, self.switch_off)
    }
}

/// Says so if `--root feet` was asked of a fix that cannot do it.
pub(super) fn unmet_wish(bake: &Bake) -> Option<&'static str> {
    let can_rebuild =
        bake.method == Method::Offline && bake.take.footing.holds_soles() && bake.take.wishes.range.is_none();
    (bake.settings.repair.root == RootRepair::Feet && !can_rebuild).then_some(
        "--root feet had no effect: only offline rebuilds a root, where it holds the soles of a whole clip",
    )
}

/// `fault`, with the option that removes it if `settings` do not have that yet.
pub(super) fn with_remedy(fault: &Fault, settings: &Settings) -> String {
    let remedy = fault
        .remedy()
        .filter(|it| fault.kind != FaultKind::RootScale && settings.get(it.key) != Some(it.value));
    match remedy {
        Some(Remedy { label, .. }) if fault.kind == FaultKind::Pinned => {
            format!("{fault} {label}: --root feet")
        }
        Some(Remedy { label, key, .. }) => format!("{fault} {label}: --set {key}=on"),
        None => fault.to_string(),
    }
}

/// The flag that gives this answer.
pub(super) fn flag_of(question: &Question, answer: &str) -> String {
    format!("--set {}={answer}", question.kind.setting())
}

/// `question`, with each answer and its flag.
pub(super) fn with_answers(question: &Question) -> String {
    let answers =
        question.kind.answers().map(|(word, meaning)| format!("{meaning}: {}", flag_of(question, word)));
    format!("{question} {}", answers.join(". "))
}
