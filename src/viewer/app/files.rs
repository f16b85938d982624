//! Opening sources and projects, saving, and recovery.

use super::pending::Found;
use crate::viewer::ui::Exports;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::App;
use super::job::{self, Job};
use crate::demo::bundled;
use crate::formats;
use crate::pipeline::Pipeline;
use crate::project::{self, ClipPath, Failure, History, Project, Work, file_name};
use crate::viewer::ui::{Action, Command, Dialog, Purpose, Shown, Tone};
use crate::warning::WarningKind;

/// Opening a source adds to the list, which loses nothing; these do not.
pub(super) fn replaces_project(action: &Action) -> bool {
    match action {
        Action::Command(command) => matches!(command, Command::Quit | Command::OpenDemo),
        Action::Open(paths) => paths.iter().any(|path| project::is_project(path)),
        _ => false,
    }
}

/// What was exported from a folder's own files is no more of its sources.
fn find(asked: Vec<PathBuf>, work: &Work, exported: &Exports) -> Result<Found, Failure> {
    let (mut files, mut first_error) = (project::sources_in(&asked)?, None);
    let sources = HashSet::<&PathBuf>::from_iter(&files);
    let copies =
        exported.iter().filter(|((source, _), (_, copy))| source != copy && sources.contains(source));
    let copies: HashSet<PathBuf> = copies.map(|(_, (_, copy))| project::absolute(copy)).collect();
    files.retain(|file| asked.contains(file) || !copies.contains(file));
    for file in &files {
        match Pipeline::in_project(file, work, None) {
            Ok(first) => return Ok(Found { asked, files, first }),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.map_or_else(|| "there is nothing to open".into(), Failure::from))
}

/// Whether a dropped file is meant to play the open clip: it has a body, and either it has no motion or the clip has no body.
fn is_character_for(dropped: &Pipeline, shown: &Shown) -> bool {
    let (own, open) = (&dropped.document().asset, shown.source().motion_asset());
    let has_body = !own.model.meshes.is_empty() && !dropped.character().feet.is_empty();
    let is_playing = !open.clips.is_empty() && !shown.feet.is_empty();
    has_body && is_playing && (own.clips.is_empty() || open.model.meshes.is_empty())
}

impl App {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        let paths: Vec<_> = paths.iter().map(|path| project::absolute(path)).collect();
        if let Some(path) = paths.iter().find(|path| project::is_project(path)) {
            return match Project::load(path) {
                Ok(project) => self.adopt(project, Some(path.clone())),
                Err(error) => self.state.tell(Tone::Error, error),
            };
        }
        let (work, exported) = (self.state.project.work.clone(), self.state.exported.clone());
        self.opening = Some(Job::start(&self.ctx, move |_| find(paths, &work, &exported)));
    }

    pub(super) fn finish_opening(&mut self) {
        let Found { asked, files, first } = match job::finished(&mut self.opening) {
            Some(Ok(found)) => found,
            Some(Err(error)) => return self.state.tell(Tone::Error, error),
            None => return,
        };
        if std::mem::take(&mut self.dropped) == files
            && let ([file], Some(shown)) = (&files[..], self.shown.clone())
            && is_character_for(&first, &shown)
        {
            let listed = &mut self.state.project.files;
            // Its own clips stay a click away.
            listed.extend((!first.clip_names().is_empty() && !listed.contains(file)).then(|| file.clone()));
            return self.try_character(shown, file.clone());
        }
        asked.iter().take(3).for_each(|path| self.remember(path));
        if self.state.project.is_demo() && self.state.project_path.is_none() {
            self.leave_demo();
        }
        let project = &mut self.state.project;
        let known: std::collections::HashSet<_> = project.files.iter().cloned().collect();
        project.files.extend(files.into_iter().filter(|file| !known.contains(file)));
        if project.open.file != first.source.file {
            project.open = ClipPath { file: first.source.file.clone(), clip: None };
        }
        self.solver.invalidate();
        self.solver.read_ahead = Some(first);
        self.state.notices.clear();
        self.state.clock.play();
    }

    fn leave_demo(&mut self) {
        let project = &mut self.state.project;
        project.leave_demo();
        if project.files.is_empty() {
            (self.history, self.saved) = (History::new(project.work.clone()), Work::default());
        }
    }

    /// Replaces the project, as saved at `path`.
    pub(super) fn adopt(&mut self, project: Project, path: Option<PathBuf>) {
        (self.history, self.saved) = (History::new(project.work.clone()), project.work.clone());
        (self.solver, self.library, self.has_moved_files) = Default::default();
        (self.shown, self.opening, self.fetching) = (None, None, None);
        self.solver.saved_view =
            path.is_some().then(|| (project.frame, project.camera.clone().try_into().ok()));
        // The open file says so for itself, in place of the picture.
        let is_missing =
            |file: &&PathBuf| **file != project.open.file && !bundled::has(file) && !file.exists();
        let missing: Vec<_> = project.files.iter().filter(is_missing).map(|file| file_name(file)).collect();
        let mut warnings = [project.warnings.clone(), crate::viewer::ui::unread_state(&project)].concat();
        if project.predates_soles {
            warnings.push(WarningKind::ToesOnly.warn("This project was made when only toes could be held."));
        }
        self.state.restore(project);
        self.state.warnings = warnings;
        if let [first, others @ ..] = &missing[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            self.state.tell(
                Tone::Warning,
                format!("Missing: {first}{others}. Click a missing file in the list to relink it."),
            );
        }
        if let Some(path) = &path {
            self.remember(path);
            self.state.clock.pause();
        } else {
            self.state.clock.play();
        }
        self.state.project_path = path;
    }

    fn remember(&mut self, path: &Path) {
        self.store.remember(path);
        self.state.recent = self.store.recent();
    }

    pub(super) fn save_then(&mut self, next: Option<Box<Action>>) {
        match self.state.project_path.clone() {
            Some(path) => self.state.actions.push(Action::Chosen(Purpose::SaveProject(next), path)),
            None => self.state.dialog = Some(Dialog::file(Purpose::SaveProject(next), &self.state, None)),
        }
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<(), Failure> {
        self.state.snapshot().save(&path).map_err(|error| format!("The project was not saved. {error}"))?;
        (self.saved, self.has_moved_files) = (self.state.project.work.clone(), false);
        self.remember(&path);
        self.state.tell(Tone::Done, format!("Saved {}.", file_name(&path)));
        self.state.project_path = Some(path);
        Ok(())
    }

    /// Points the missing file, or the open one, at `new`. Its undo steps follow it.
    pub(super) fn relink(&mut self, new: &Path) -> Result<(), Failure> {
        if formats::Format::of(new).is_none() || !new.is_file() {
            return Err(format!("{}: this is not an animation file", new.display()).into());
        }
        let project = &mut self.state.project;
        let old = self.state.missing.take().unwrap_or_else(|| project.open.file.clone());
        // A folder that has moved takes its other files with it.
        let beside = |file: &PathBuf| Some((file.clone(), new.with_file_name(file.file_name()?)));
        let lost = project
            .files
            .iter()
            .filter(|file| **file != old && file.parent() == old.parent() && !file.exists());
        let mut moves: Vec<_> = lost.filter_map(beside).filter(|(_, found)| found.exists()).collect();
        moves.push((old, new.to_owned()));
        for (old, new) in &moves {
            project.relink(old, new);
            self.history.change_all(|work| work.relink(old, new));
        }
        self.has_moved_files = true;
        Ok(())
    }

    pub(super) fn offer_recovery(&mut self) {
        if let Some(project) = self.abandoned.as_ref().and_then(|it| Project::load(&it.path).ok()) {
            self.state.dialog = Some(Dialog::Recover(file_name(&project.open.file)));
        }
    }

    pub(super) fn recover(&mut self, is_wanted: bool) {
        let Some(abandoned) = self.abandoned.take() else { return };
        if is_wanted && let Ok(mut project) = Project::load(&abandoned.path) {
            let (path, view) =
                (project.recovers.take(), (project.frame, project.camera.clone().try_into().ok()));
            self.adopt(project, path);
            self.solver.saved_view = Some(view);
            (self.saved, self.kept) = Default::default();
            self.commit();
        }
        abandoned.discard();
    }
}
