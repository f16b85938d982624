//! What the tab and its handles work from.

use glam::{Affine3A, Vec3};

use crate::anim::Skeleton;
use crate::bake::Bake;
use crate::chain::{ChainSet, Place, Placement};
use crate::viewer::ui::{Shown, State};

pub(crate) const TAB: &str = "Chains";

/// The result at the playhead, against which new targets and sockets are placed.
pub(super) struct Moment<'a> {
    pub bake: &'a Bake,
    pub frame: f64,
    pub seconds: f64,
    pub pose: Vec<Affine3A>,
    pub facing: Vec3,
}

impl<'a> Moment<'a> {
    pub fn new(state: &State, shown: &'a Shown) -> Self {
        // Another file's skeleton is not the one that the chains are for.
        let pane = if shown.solved.panes[1].other.is_some() { &shown.original } else { &shown.panes[1] };
        let (bake, frame) = (&*pane.bake, state.clock.unwrapped());
        let seconds = bake.take.wrap(frame).0 * bake.clip.frame_time;
        Self { bake, frame, seconds, pose: bake.world_pose(frame), facing: pane.stage.facing(frame) }
    }

    pub fn skeleton(&self) -> &'a Skeleton {
        self.bake.take.character.skeleton()
    }

    pub fn axes(&self, node: Option<&str>) -> Placement {
        self.bake.chain_axes(node, &self.pose, self.frame).unwrap_or_default()
    }

    /// `world` as a place carried by `node`, or by `usual_node` if that is `None`.
    pub fn place(&self, world: Placement, node: Option<String>, usual_node: Option<&str>) -> Place {
        let Placement { position, rotation } = self.axes(node.as_deref().or(usual_node)).locate(&world);
        Place { node, position, rotation }
    }

    pub fn resolve(&self, place: &Place, usual_node: Option<&str>) -> Placement {
        self.axes(place.node.as_deref().or(usual_node)).place(place.position, place.rotation)
    }
}

pub(super) fn chain_set<'a>(state: &'a State, shown: &Shown) -> Option<&'a ChainSet> {
    state.project.work.clip(shown.file(), shown.clip_name()).map(|edits| &edits.chains)
}
