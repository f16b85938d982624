use glam::{Affine3A, Vec2, Vec3, Vec4};

/// How many joints can move one vertex. Readers keep the strongest and renormalise.
pub const MAX_INFLUENCES: usize = 8;

/// The joints that move one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into [`Mesh::skin`].
    pub joints: [u16; MAX_INFLUENCES],
    /// Strongest first, summing to 1.
    pub weights: [f32; MAX_INFLUENCES],
}

impl Influences {
    /// Keeps the strongest of `(index into the skin, weight)` pairs, adding up repeats, and
    /// makes them sum to 1.
    /// With no positive weight, the vertex follows the skin's first joint.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (u16, f32)>) -> Self {
        let mut pairs: Vec<_> =
            pairs.into_iter().filter(|&(_, weight)| weight > 0.0 && weight.is_finite()).collect();
        pairs.sort_by_key(|&(joint, _)| joint);
        pairs.dedup_by(|repeat, kept| {
            kept.1 += if repeat.0 == kept.0 { repeat.1 } else { 0.0 };
            repeat.0 == kept.0
        });
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        pairs.truncate(MAX_INFLUENCES);
        let total: f32 = pairs.iter().map(|&(_, weight)| weight).sum();
        let mut influences = Self::default();
        influences.weights[0] = 1.0;
        for (slot, (joint, weight)) in pairs.into_iter().enumerate() {
            influences.joints[slot] = joint;
            influences.weights[slot] = weight / total;
        }
        influences
    }
}

/// A joint that a mesh is bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinJoint {
    /// Index into the skeleton.
    pub joint: usize,
    /// The inverse bind matrix.
    pub joint_from_mesh: Affine3A,
}

/// Offsets that a weight blends in, one for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to [`Mesh::positions`].
    pub positions: Vec<Vec3>,
    /// Added to [`Mesh::normals`]; may be empty.
    pub normals: Vec<Vec3>,
    /// The weight when no clip sets one.
    pub rest_weight: f32,
}

/// Triangles with one material. A rigid part is a mesh whose skin has one joint.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In mesh space.
    pub positions: Vec<Vec3>,
    /// One for each position.
    pub normals: Vec<Vec3>,
    /// One for each position, with V down as in glTF, or empty.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA, one for each position, or empty.
    pub colors: Vec<Vec4>,
    /// One for each position.
    pub influences: Vec<Influences>,
    /// Three for each triangle, anticlockwise from outside.
    pub indices: Vec<u32>,
    /// Never empty.
    pub skin: Vec<SkinJoint>,
    /// Index into [`Model::materials`].
    pub material: Option<usize>,
    /// The skeleton's node that holds the mesh, if any.
    pub node: Option<usize>,
    /// Blend shapes.
    pub morph_targets: Vec<MorphTarget>,
}

impl Mesh {
    /// Where `vertex` is in a pose, without morphs.
    pub fn skinned_position(&self, vertex: usize, world_from_joint: &[Affine3A]) -> Vec3 {
        let Influences { joints, weights } = self.influences[vertex];
        std::iter::zip(joints, weights)
            .take_while(|&(_, weight)| weight > 0.0)
            .map(|(index, weight)| {
                let bound = self.skin[usize::from(index)];
                weight
                    * world_from_joint[bound.joint]
                        .transform_point3(bound.joint_from_mesh.transform_point3(self.positions[vertex]))
            })
            .sum()
    }
}

/// A matte surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The file's own name for it.
    pub name: String,
    /// Linear RGBA, multiplied with the texture and vertex colours.
    pub base_color: Vec4,
    /// Index into [`Model::textures`].
    pub texture: Option<usize>,
    /// Alpha under this is not drawn; `None` is opaque.
    pub alpha_cutoff: Option<f32>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
}

/// A picture, as its file has it. Only drawing decodes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// A PNG, JPEG or WebP file.
    pub file: std::sync::Arc<[u8]>,
}

/// What a texture does past its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// It starts again.
    #[default]
    Repeat,
    /// It goes back the way that it came.
    Mirror,
    /// Its edge goes on.
    Clamp,
}

/// Everything that is drawn on a skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Empty for a file that holds only motion.
    pub meshes: Vec<Mesh>,
    /// Shared between meshes.
    pub materials: Vec<Material>,
    /// Shared between materials.
    pub textures: Vec<Texture>,
}

impl Model {
    /// The material of the body that a bare skeleton is given.
    pub(crate) const STAND_IN: &str = "footlock stand-in";

    /// The meshes that show the character's true shape. A stand-in was fitted to the bones, so it tells nothing new.
    pub(crate) fn own_meshes(&self) -> &[Mesh] {
        if matches!(&self.materials[..], [only] if only.name == Self::STAND_IN) { &[] } else { &self.meshes }
    }
}
