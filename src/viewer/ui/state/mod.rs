//! Everything that the panels can change, and what they ask the app to do. It draws nothing, so
//! that the panels use it and it uses none of them.

mod action;
mod clip_list;
mod dialog;
mod pointer;
mod scope;
mod selection;
mod tools;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use action::{Action, Activity, ExportChoices, Purpose};
pub(crate) use clip_list::{ClipList, Exports, ListedClip, Listing, Row, Sliding, Standing};
pub use dialog::Desktop;
pub(crate) use dialog::{Dialog, FileDialog, JointPicker};
pub(crate) use pointer::{BarDrag, Gesture, Grip, HandleDrag, Handles, StepDrag, Timeline};
pub(crate) use scope::Scope;
pub(crate) use selection::Selection;
pub(crate) use tools::{Cycles, DriveMode, Searched, TuneOutcome, TunePanel, TuneRequest};

use super::clock::Clock;
use super::lane::ContactRow;
use super::layout::Layout;
use super::{Command, Shown};
use crate::anim::Part;
use crate::project::{ClipEdits, Project, Tuning};
use crate::settings::Parameter;
use crate::terrain::TerrainChoice;
use crate::viewer::scene::{Camera, Overlays};
use crate::warning::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Done,
    Warning,
    Error,
}

#[derive(Debug)]
pub(crate) struct Notice {
    pub tone: Tone,
    pub text: String,
    pub shown_at: Option<f64>,
}

#[derive(Default)]
pub(crate) struct State {
    pub project: Project,
    pub clock: Clock,
    pub camera: Camera,
    pub overlays: Overlays,
    pub layout: Layout,
    pub record: crate::viewer::record::Options,
    /// Changing it makes egui forget the panels' sizes, and take those of `layout`.
    pub layout_generation: u32,
    pub selection: Selection,
    pub scope: Scope,
    /// The key of a setting that was searched for, and whether it has yet to be brought into view.
    pub sought: Option<(&'static str, bool)>,
    /// The name of the undo step that is being made, where the change alone would not tell it.
    pub step_name: Option<String>,
    /// As the last export had them.
    pub export: ExportChoices,
    /// The playback position on which a still camera shows the same spot in both panes.
    pub still_at: f64,
    /// The camera to go back to after a close-up.
    pub camera_before_close_up: Option<Camera>,
    /// Width over height of a pane.
    pub aspect: f32,
    /// The title of the right panel's open tab.
    pub tab: &'static str,
    pub timeline: Timeline,
    pub drive: DriveMode,
    pub cycles: Cycles,
    pub footsteps: crate::viewer::sound::Footsteps,
    pub handles: Handles,
    pub clip_list: ClipList,
    pub tune: TunePanel,
    pub dialog: Option<Dialog>,
    /// Those on show.
    pub notices: Vec<Notice>,
    /// All that have been shown, latest last.
    pub messages: Vec<(Tone, String)>,
    pub actions: Vec<Action>,

    // Kept up by the app, for the panels to show.
    pub library: BTreeMap<PathBuf, Listing>,
    pub activities: Vec<(Activity, f32)>,
    pub recent: Vec<PathBuf>,
    pub exported: Exports,
    pub project_path: Option<PathBuf>,
    pub missing: Option<PathBuf>,
    pub frame_rate: Option<String>,
    /// Whether the solver has dealt with the project as it now is.
    pub is_up_to_date: bool,
    /// Whether its last try failed or was cancelled, so that the picture is of earlier settings.
    pub is_stale: bool,
    /// The names of the steps that would be undone and redone.
    pub next_steps: [Option<String>; 2],
    /// What was amiss with the project when it was opened.
    pub warnings: Vec<Warning>,
    pub desktop: Desktop,
}

impl State {
    pub fn ask(&mut self, command: Command) {
        self.actions.push(Action::Command(command));
    }

    pub fn is_driving(&self) -> bool {
        self.drive.session.is_some()
    }

    pub fn tell(&mut self, tone: Tone, text: impl ToString) {
        const MAX_NOTICES: usize = 3;
        const MAX_MESSAGES: usize = 50;
        let text = super::words::without_flags(&text.to_string());
        self.messages.push((tone, text.clone()));
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES));
        // A success makes an earlier failure old news.
        let is_outdated = |old: Tone| old == Tone::Done || (old, tone) == (Tone::Error, Tone::Done);
        self.notices.retain(|notice| notice.text != text && !is_outdated(notice.tone));
        self.notices.push(Notice { tone, text, shown_at: None });
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    pub fn clip_edits(&mut self, shown: &Shown) -> &mut ClipEdits {
        self.project.work.clip_mut(shown.file(), shown.clip_name())
    }

    pub fn selected<'a>(&self, shown: &'a Shown) -> Option<&'a ContactRow> {
        self.selection.main(shown)
    }

    pub fn select(&mut self, row: &ContactRow) {
        self.selection = [row.place()].into_iter().collect();
    }

    /// The part that the plots show and the keys step through: the selected contact's, or the toe.
    pub fn part_in_focus(&self, shown: &Shown) -> Part {
        self.selected(shown).map_or(Part::Toe, |row| row.lane.part)
    }

    /// A parameter, scaled to the open rig, and its value for the open clip.
    pub fn setting(&self, shown: &Shown, key: &str) -> Option<(Parameter, f32)> {
        let parameter = *shown.parameters.iter().find(|parameter| parameter.key == key)?;
        let work = &self.project.work;
        let own = work.clip(shown.file(), shown.clip_name()).map(|clip| &clip.settings);
        let value = own.into_iter().chain([&work.settings]).find_map(|it| it.get(&parameter, shown.scale()));
        Some((parameter, value.unwrap_or(parameter.default)))
    }

    pub fn set(&mut self, shown: &Shown, parameter: &Parameter, value: f32) {
        self.scope.set(&mut self.project.work, shown, parameter, value);
    }

    /// The settings in force for the open clip.
    pub fn tuning(&self, shown: &Shown) -> Tuning {
        self.project.work.tuning_of(shown.file(), shown.clip_name())
    }

    pub fn terrain(&self, shown: &Shown) -> TerrainChoice {
        self.project.work.terrain_of(shown.file(), shown.clip_name()).clone()
    }

    pub fn set_terrain(&mut self, shown: &Shown, terrain: TerrainChoice) {
        self.scope.set_terrain(&mut self.project.work, shown, terrain);
    }

    /// The project with the playhead, camera and layout as they are now.
    pub fn snapshot(&self) -> Project {
        let mut project = Project { frame: self.clock.frame(), ..self.project.clone() };
        project.camera = toml::Table::try_from(self.camera).unwrap_or_default();
        project.overlays = toml::Table::try_from(self.overlays).unwrap_or_default();
        project.layout = toml::Table::try_from(&self.layout).unwrap_or_default();
        project.record = toml::Table::try_from(self.record).unwrap_or_default();
        project
    }

    /// Takes up a project, with its overlays and layout if it has them.
    pub fn restore(&mut self, project: Project) {
        fn adopt<T: serde::de::DeserializeOwned + Default>(value: &mut T, saved: &toml::Table) {
            if !saved.is_empty() {
                *value = saved.clone().try_into().unwrap_or_default();
            }
        }
        adopt(&mut self.layout, &project.layout);
        adopt(&mut self.overlays, &project.overlays);
        adopt(&mut self.record, &project.record);
        self.layout_generation += u32::from(!project.layout.is_empty());
        self.project = project;
        self.library.clear();
        self.drive = Default::default();
        self.clip_list = Default::default();
        self.notices.clear();
        self.missing = None;
    }
}
