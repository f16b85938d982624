//! Films a project as its window shows it.

use std::path::Path;

use super::{Film, Options};
use crate::base::progress::Progress;
use crate::pipeline::project::{self, Arrangement, Failure, Loaded, Project, Solved};

impl Film {
    pub(crate) fn of_project(project: &Project, solved: &Solved) -> Self {
        let arrangement = project.view.arrangement;
        let panes = solved.panes.iter().skip(usize::from(arrangement != Arrangement::Split));
        Self {
            panes: panes.map(|pane| (pane.label.clone(), pane.bake.clone())).collect(),
            ghost: (arrangement == Arrangement::Ghost).then(|| solved.panes[0].bake.clone()),
            camera: project.camera.clone().try_into().ok(),
            overlays: project.overlays.clone().try_into().unwrap_or_default(),
        }
    }

    /// Solves the project at `path`, and gives the options that it was last recorded with.
    pub fn open_project(path: &Path) -> Result<(Self, Options), Failure> {
        let project = Project::load(path)?;
        let loaded = Loaded::new(&project.open.file, &project.work, None)?;
        let (clip, panes) = (project.open.clip.as_deref(), &project.view.panes);
        let solved = project::solve(loaded, clip, &project.work, panes, None, &Progress::default())?;
        // The window shows something else and warns; a script should not go on with the wrong picture.
        match solved.warnings.first() {
            Some(warning) => Err(format!("{}: {warning}", path.display()).into()),
            None => Ok((Self::of_project(&project, &solved), project.record.try_into()?)),
        }
    }
}
