use std::sync::Arc;

use glam::Affine3A;

use super::{Camera, Overlay};
use crate::anim::{Clip, Model};
use crate::footing::Floor;
use crate::ground::GroundMesh;

/// A model in a pose.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Uploaded once, and dropped from the GPU when its last owner lets go of it.
    pub model: Arc<Model>,
    /// One for each joint of the model's skeleton.
    pub world_from_joint: Vec<Affine3A>,
    /// Morph weights by node. The meshes of other nodes keep their rest weights.
    pub morph_weights: Vec<(usize, Vec<f32>)>,
    /// The indices of the meshes that are not drawn.
    pub hidden: Vec<usize>,
    /// Grey, see-through and without a shadow.
    pub is_ghost: bool,
    /// The world height above which a solid figure is cut away. A ghost that has one is fainter.
    pub ceiling: Option<f32>,
}

impl Figure {
    /// A solid figure with its morphs at rest.
    pub fn new(model: Arc<Model>, world_from_joint: Vec<Affine3A>) -> Self {
        Self {
            model,
            world_from_joint,
            morph_weights: Vec::new(),
            hidden: Vec::new(),
            is_ghost: false,
            ceiling: None,
        }
    }

    /// The same figure as a ghost.
    pub fn ghost(self) -> Self {
        Self { is_ghost: true, ..self }
    }

    /// The same figure with the morph weights that `clip` has on `frame`.
    pub fn with_morphs(self, clip: &Clip, frame: f64) -> Self {
        let (before, share) = (frame as usize, frame.fract() as f32);
        let morph_weights = clip.morphs.iter().map(|morph| {
            let weights = morph.weights.iter();
            let blended =
                weights.map(|track| track.at(before) * (1.0 - share) + track.at(before + 1) * share);
            (morph.node, blended.collect())
        });
        Self { morph_weights: morph_weights.collect(), ..self }
    }
}

/// Everything in one picture.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The point of view.
    pub camera: Camera,
    /// The characters.
    pub figures: Vec<Figure>,
    /// It has no edge.
    pub floor: Floor,
    /// Drawn with the floor's grid, above the floor, which should lie at or under its lowest point.
    pub terrain: Option<Arc<GroundMesh>>,
    /// Gizmos.
    pub overlay: Overlay,
    /// Pixels to one unit of a [`Pen`](super::Pen)'s width.
    pub pixels_per_point: f32,
    /// Whether the floor and the sky are dark.
    pub is_dark: bool,
}

impl Frame {
    /// An empty floor at height 0.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            figures: Vec::new(),
            floor: Floor::default(),
            terrain: None,
            overlay: Overlay::default(),
            pixels_per_point: 1.0,
            is_dark: false,
        }
    }
}
