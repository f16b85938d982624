//! Typos in the tables of a project that only the viewer reads.

use super::layout::Layout;
use crate::project::Project;
use crate::project::typos::unread;
use crate::viewer::record;
use crate::viewer::scene::{Camera, Overlays};
use crate::warning::Warning;

/// A warning for whatever `project` says in vain of its camera, overlays, layout and recording.
pub(crate) fn unread_state(project: &Project) -> Vec<Warning> {
    [
        unread::<Camera>("camera", &project.camera),
        unread::<Overlays>("overlays", &project.overlays),
        unread::<Layout>("layout", &project.layout),
        unread::<record::Options>("record", &project.record),
    ]
    .concat()
}
