//! What is filmed, and filming a project as its window shows it.

use std::sync::Arc;

use super::Options;
use crate::bake::Bake;
use crate::pipeline::Pipeline;
use crate::pipeline::compare::Solved;
use crate::progress::Progress;
use crate::project::{Arrangement, Failure, Project};
use crate::viewer::scene::{Camera, Overlays};

/// What is filmed.
#[derive(Clone, Debug)]
pub struct Film {
    /// Each pane's caption and bake. The first one's frames number the recording.
    pub panes: Vec<(String, Arc<Bake>)>,
    /// Drawn as a ghost in every pane.
    pub ghost: Option<Arc<Bake>>,
    /// The camera of [`Shot::Window`](super::Shot::Window).
    pub camera: Option<Camera>,
    /// The gizmos.
    pub overlays: Overlays,
    /// The names of the meshes that are not drawn.
    pub hidden_meshes: std::collections::BTreeSet<String>,
}

impl Film {
    pub(crate) fn of_project(project: &Project, solved: &Solved) -> Self {
        let arrangement = project.view.arrangement;
        let panes = solved.panes.iter().skip(usize::from(arrangement != Arrangement::Split));
        Self {
            panes: panes.map(|pane| (pane.label.clone(), pane.bake.clone())).collect(),
            ghost: (arrangement == Arrangement::Ghost).then(|| solved.panes[0].bake.clone()),
            hidden_meshes: project.view.hidden_meshes.clone(),
            camera: project.camera.clone().try_into().ok(),
            overlays: project.overlays.clone().try_into().unwrap_or_default(),
        }
    }

    /// Solves the open clip of `project`, which `pipeline` has read, and gives the options that it was last recorded with.
    pub(crate) fn of_saved(project: Project, pipeline: Pipeline) -> Result<(Self, Options), Failure> {
        let (clip, panes) = (project.open.clip.as_deref(), &project.view.panes);
        let solved = pipeline.compare(clip, &project.work, panes, None, &Progress::default())?;
        // The window shows something else and warns; a script should not go on with the wrong picture.
        match solved.warnings.first() {
            Some(warning) => Err(warning.to_string().into()),
            None => Ok((Self::of_project(&project, &solved), project.record.try_into()?)),
        }
    }
}
