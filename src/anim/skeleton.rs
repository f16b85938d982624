use glam::Affine3A;

use crate::math::Transform;

/// One node of a hierarchy.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// The file's own name, or a made-up one where it gives none.
    pub name: String,
    /// Always smaller than the joint's own index.
    pub parent: Option<usize>,
    /// Where the joint is when no clip moves it.
    pub rest: Transform,
    /// False for a node that only holds a mesh, a camera or a whole armature.
    pub is_bone: bool,
    /// False for a BVH End Site, which has a place but no name in its file.
    pub is_named: bool,
    /// False where the file could not store a change of position (a BVH joint with 3 channels).
    pub can_translate: bool,
}

impl Joint {
    /// An ordinary bone.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, is_bone: true, is_named: true, can_translate: true }
    }
}

/// A hierarchy of joints, with parents before their children.
///
/// A *pose* is a slice with one local [`Transform`] for each joint.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// The joints; other types refer to them by index.
    pub joints: Vec<Joint>,
}

impl Skeleton {
    /// The first joint called `name`, bones before other nodes.
    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.joints.len())
            .filter(|&joint| self.joints[joint].name == name)
            .min_by_key(|&joint| !self.joints[joint].is_bone)
    }

    /// `joint`, then its parent, and so on up to a root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// Whether `joint` is `ancestor` or hangs under it.
    pub fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        self.lineage(joint).any(|joint| joint == ancestor)
    }

    /// The joints directly under `joint`.
    pub fn children(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        (joint + 1..self.joints.len()).filter(move |&child| self.joints[child].parent == Some(joint))
    }

    /// The pose that no clip moves.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// Fills `world_from_joint` for every joint of `pose`.
    pub fn forward_kinematics(
        &self,
        pose: &[Transform],
        world_from_model: Affine3A,
        world_from_joint: &mut [Affine3A],
    ) {
        for (index, (joint, local)) in self.joints.iter().zip(pose).enumerate() {
            let parent = joint.parent.map_or(world_from_model, |parent| world_from_joint[parent]);
            world_from_joint[index] = parent * local.to_affine();
        }
    }

    /// [`Self::forward_kinematics`] into a new vector.
    pub fn world_pose(&self, pose: &[Transform], world_from_model: Affine3A) -> Vec<Affine3A> {
        let mut world_from_joint = vec![Affine3A::IDENTITY; self.joints.len()];
        self.forward_kinematics(pose, world_from_model, &mut world_from_joint);
        world_from_joint
    }
}
