//! The open dialog, and what has been entered in it.

use std::path::PathBuf;

use super::action::{Action, Purpose};
use crate::body::anim::LegNames;
use crate::body::rig::RigSetup;
use crate::viewer::ui::path_field::PathField;

#[derive(Debug)]
pub(crate) enum Dialog {
    File(FileDialog),
    Joints(JointPicker),
    Palette(String),
    Shortcuts,
    /// Asks before an action that would lose work.
    Unsaved(Action),
    /// Offers the work of a window that did not close properly, described by its open file.
    Recover(String),
}

#[derive(Debug)]
pub(crate) struct FileDialog {
    pub purpose: Purpose,
    pub field: PathField,
    /// A file that exists, which the user has been warned of.
    pub to_replace: Option<PathBuf>,
    /// A path that was entered, and leads nowhere.
    pub not_found: Option<PathBuf>,
}

/// A draft of the rig's joints, applied only once it is whole.
#[derive(Debug)]
pub(crate) struct JointPicker {
    pub choices: RigSetup,
    pub legs: Vec<LegNames>,
    pub error: Option<String>,
}
