//! What the panels ask of the app.

use std::path::PathBuf;

use crate::project::ClipPath;
use crate::viewer::ui::Command;

/// What only the app can do, because it touches files, jobs or the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Command(Command),
    Open(Vec<PathBuf>),
    /// A file dialog has ended.
    Chosen(Purpose, PathBuf),
    BorrowContacts(ClipPath),
    Cancel(Activity),
    /// Goes on with an action that loses unsaved work.
    Discarding(Box<Action>),
    /// Saves, and goes on with the action if that worked.
    SaveThen(Box<Action>),
    Recover(bool),
}

/// What a file is being chosen for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Open,
    OpenFolder,
    /// With the action that was waiting for the save.
    SaveProject(Option<Box<Action>>),
    Export(ExportChoices),
    ExportAll(ExportChoices),
    Record,
    LoadPreset,
    SavePreset,
    LoadContacts,
    SaveContacts,
    SaveSteps,
    Ground,
    Character,
    Compare,
    Relink,
    KeepDrive,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExportChoices {
    /// Fixes every clip of the file, each with its own edits.
    pub all_clips: bool,
    /// When every listed clip is exported: the extension of all, in place of each file's own,
    pub extension: Option<&'static str>,
    /// and whether files that are there already are replaced.
    pub replaces: bool,
    /// The first and last to write.
    pub frames: Option<[usize; 2]>,
    /// Frames a second, in place of the clip's own.
    pub frame_rate: Option<u16>,
    /// With none, the clip stays as it came.
    pub in_place: Option<bool>,
    pub root_bone: Option<String>,
    pub contacts: Option<crate::formats::ContactsAs>,
}

/// Background work that shows its progress and can be cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Opening,
    Solving,
    Exporting,
    Recording,
}

impl Activity {
    pub fn label(self) -> &'static str {
        ["Opening", "Solving", "Exporting", "Recording"][self as usize]
    }
}
