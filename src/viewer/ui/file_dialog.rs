//! The dialog that chooses a file to read or write.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::path_field::PathField;
use super::state::{ExportChoices, FileDialog, Purpose};
use super::system_dialog::{Access, Answer};
use super::widgets::{cancel_button, primary};
use super::{Action, Command, Shown, State, export_options, record_options, theme};
use crate::demo::bundled;
use crate::formats::Format;
use crate::project::{self, file_name};

impl Purpose {
    pub(super) fn of(command: Command, state: &State) -> Option<Self> {
        Some(match command {
            Command::Open => Self::Open,
            Command::SaveAs => Self::SaveProject(None),
            Command::OpenFolder => Self::OpenFolder,
            Command::Export => Self::Export(ExportChoices { frames: None, ..state.export.clone() }),
            Command::ExportAll => {
                Self::ExportAll(ExportChoices { frames: None, replaces: false, ..state.export.clone() })
            }
            Command::Record => Self::Record,
            Command::LoadPreset => Self::LoadPreset,
            Command::SavePreset => Self::SavePreset,
            Command::LoadContacts => Self::LoadContacts,
            Command::SaveContacts => Self::SaveContacts,
            Command::SaveSteps => Self::SaveSteps,
            Command::ChooseGround => Self::Ground,
            Command::ChooseCharacter => Self::Character,
            Command::CompareWithFile => Self::Compare,
            Command::Relink => Self::Relink,
            Command::KeepDrive => Self::KeepDrive,
            _ => return None,
        })
    }

    /// The dialog's title, and the text of its button.
    fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a file, folder or project", "Open"),
            Self::OpenFolder => ("Open every clip in a folder", "Open"),
            Self::ExportAll(_) => ("Export every clip of every file to a folder", "Export all"),
            Self::SaveProject(_) => ("Save the project", "Save"),
            Self::Export(_) => ("Export the result", "Export"),
            Self::Record => ("Record the comparison", "Record"),
            Self::LoadPreset => ("Load a preset", "Load"),
            Self::SavePreset => ("Save the settings as a preset", "Save"),
            Self::LoadContacts => ("Load contacts for this clip", "Load"),
            Self::SaveContacts => ("Save this clip's contacts", "Save"),
            Self::SaveSteps => ("Save the result's footsteps", "Save"),
            Self::Ground => ("Choose a mesh to walk on", "Choose"),
            Self::Character => ("Choose a character to play this motion", "Choose"),
            Self::Compare => ("Choose a file for the left pane", "Compare"),
            Self::Relink => ("Find the source file", "Relink"),
            Self::KeepDrive => ("Write the drive as a clip, and open it", "Keep"),
        }
    }

    fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open => Format::ALL_EXTENSIONS.iter().copied().chain([project::EXTENSION]).collect(),
            Self::Character | Self::Compare | Self::Relink | Self::OpenFolder | Self::ExportAll(_) => {
                Format::ALL_EXTENSIONS.to_vec()
            }
            Self::SaveProject(_) => vec![project::EXTENSION],
            Self::Export(_) => vec!["glb", "fbx", "bvh", "gltf", "vrm", "vrma", "npz", "npy", "smpl"],
            Self::Record => record_options::extensions(),
            Self::LoadPreset | Self::SavePreset => vec!["toml"],
            Self::KeepDrive => vec!["glb", "fbx", "bvh"],
            Self::LoadContacts => vec!["json"],
            Self::SaveContacts | Self::SaveSteps => vec!["json", "csv"],
            Self::Ground => vec!["glb", "gltf", "fbx"],
        }
    }

    /// The file name to offer, for a purpose that writes.
    fn suggestion(&self, source: &Path, shown: Option<&Shown>) -> Option<String> {
        let name = file_name(source);
        let stem = Path::new(&name).file_stem().unwrap_or_default().display();
        match self {
            Self::Export(_) => Some(format!(
                "{stem}_fixed.{}",
                Format::own_extension(&shown?.source().output_document().path)
            )),
            Self::ExportAll(_) => Some("fixed".to_owned()),
            Self::SaveSteps => Some(format!("{stem}_steps.json")),
            Self::KeepDrive => Some(format!("{stem}_drive.glb")),
            Self::SaveProject(_) | Self::Record | Self::SavePreset | Self::SaveContacts => {
                Some(format!("{stem}.{}", self.extensions()[0]))
            }
            _ => None,
        }
    }
}

impl FileDialog {
    pub(super) fn new(purpose: Purpose, state: &State, shown: Option<&Shown>) -> Self {
        let source = &state.project.open.file;
        let nearby = [source].into_iter().chain(&state.project_path).chain(&state.recent);
        let folder = nearby
            .filter(|path| !bundled::has(path))
            .find_map(|path| path.ancestors().find(|it| it.is_dir()));
        let folder = project::absolute(folder.unwrap_or(Path::new(".")));
        let name = purpose.suggestion(source, shown);
        let access = match purpose {
            Purpose::Open => Access::ReadSeveral,
            Purpose::OpenFolder => Access::ReadFolder,
            Purpose::ExportAll(_) => Access::WriteFolder,
            _ if name.is_some() => Access::Write,
            _ => Access::Read,
        };
        let start = name.map_or(folder.clone(), |name| folder.join(name));
        let field = PathField::new(&start, access, &purpose.extensions());
        Self { purpose, field, is_new: true, to_replace: None, not_found: None }
    }

    pub(super) fn title(&self) -> &'static str {
        self.purpose.words().0
    }

    /// The path in the field, with the extension that it lacks.
    fn full_path(&self) -> PathBuf {
        let mut path = self.field.path();
        let writes = self.field.access() == Access::Write;
        let is_project = matches!(self.purpose, Purpose::SaveProject(_));
        if is_project && !project::is_project(&path)
            || writes && path.extension().is_none() && self.purpose != Purpose::Record
        {
            path.add_extension(self.purpose.extensions()[0]);
        }
        path
    }

    fn options(&mut self, ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
        match (&mut self.purpose, shown) {
            (Purpose::Export(choices), Some(shown)) => {
                export_options::show(ui, choices, &mut self.field, state, shown)
            }
            (Purpose::ExportAll(choices), Some(shown)) => export_options::show_all(ui, choices, state, shown),
            (Purpose::Record, Some(_)) => record_options::show(ui, &mut self.field, state),
            _ => {}
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut State, shown: Option<&Shown>) -> Option<Action> {
        ui.set_width(560.0_f32.min(ui.ctx().content_rect().width() - 40.0).max(200.0));
        let has_options =
            matches!(self.purpose, Purpose::Export(_) | Purpose::ExportAll(_) | Purpose::Record);
        if std::mem::take(&mut self.is_new) && state.desktop.has_file_dialog && !has_options {
            self.field.browse(ui.ctx());
        }
        let mut was_browsed = false;
        match self.field.poll_system_dialog() {
            Some(Answer::Chosen(paths)) if self.purpose == Purpose::Open => return Some(Action::Open(paths)),
            // The system has asked about replacing it.
            Some(Answer::Chosen(_)) => {
                (was_browsed, self.to_replace) =
                    (!has_options, Some(self.field.path()).filter(|it| it.is_file()))
            }
            Some(Answer::Cancelled) if !has_options => ui.close(),
            Some(Answer::Unavailable) => state.desktop.has_file_dialog = false,
            _ => {}
        }
        if self.field.is_browsing() {
            ui.weak("Choose in the system's dialog, or type a path here.");
        }
        let is_bare_enter =
            ui.memory(|it| it.focused().is_none()) && ui.input(|it| it.key_pressed(egui::Key::Enter));
        let entered = self.field.show(ui, state.desktop.has_file_dialog) || is_bare_enter || was_browsed;
        self.options(ui, state, shown);
        let (path, writes) = (self.full_path(), self.field.access() == Access::Write);
        let is_warned = writes && self.to_replace.as_ref() == Some(&path);
        if is_warned {
            ui.colored_label(theme::WARNING, format!("{} already exists.", file_name(&path)));
        }
        let needed = if self.field.access().writes() {
            path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."))
        } else {
            &path
        };
        if self.not_found.as_deref() == Some(needed) {
            ui.colored_label(theme::BAD, format!("{} does not exist.", needed.display()));
        }
        let verb = match self.purpose {
            _ if is_warned => "Replace",
            Purpose::Open if path.is_dir() => "Open this folder",
            _ => self.purpose.words().1,
        };
        // What is written is what the pane shows, so that has to have caught up.
        let is_ready = path.file_name().is_some() && (state.is_up_to_date || !has_options);
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| {
            let clicked = ui.add_enabled(is_ready, primary(verb)).clicked();
            cancel_button(ui);
            clicked
        });
        if !(entered || buttons.inner) || !is_ready {
            return None;
        }
        self.not_found = (!needed.exists()).then(|| needed.to_owned());
        if self.not_found.is_some() {
            return None;
        }
        if writes && !is_warned && path.exists() {
            self.to_replace = Some(path);
            return None;
        }
        if let Purpose::Export(choices) | Purpose::ExportAll(choices) = &self.purpose {
            state.export = choices.clone();
        }
        Some(Action::Chosen(self.purpose.clone(), project::absolute(&path)))
    }
}
