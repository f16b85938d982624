//! The open dialog, and what has been entered in it.

use std::path::PathBuf;

use super::action::{Action, Purpose};
use crate::settings::{LegNames, RigChoices};
use crate::viewer::ui::path_field::PathField;

#[derive(Debug)]
pub(crate) enum Dialog {
    File(FileDialog),
    Joints(JointPicker),
    /// What has been typed, and which match is picked.
    Palette(String, usize),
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
    /// Whether it has yet to be drawn.
    pub is_new: bool,
    /// A file that exists, which the user has been warned of.
    pub to_replace: Option<PathBuf>,
    /// A path that was entered, and leads nowhere.
    pub not_found: Option<PathBuf>,
}

/// What the desktop can do for choosing files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Desktop {
    /// Whether it has a dialog of its own.
    pub has_file_dialog: bool,
    /// Whether files that are dropped on the window never arrive, as under Wayland.
    pub loses_drops: bool,
}

/// A draft of the rig's joints, applied only once it is whole.
#[derive(Debug)]
pub(crate) struct JointPicker {
    pub choices: RigChoices,
    pub legs: Vec<LegNames>,
    pub error: Option<String>,
}
