//! Changes a character's hierarchy while every joint keeps its path through the world.

use std::sync::Arc;

use footlock::anim::{Asset, Clip, Influences, Joint, Mesh, Model, Skeleton, SkinJoint};
use footlock::glam::{Affine3A, Vec3};
use footlock::math::Transform;

/// A joint in model space: at rest, and then on each frame.
pub type Path = Vec<Affine3A>;

#[derive(Clone)]
struct Bone {
    name: String,
    parent: Option<String>,
    path: Path,
}

#[derive(Clone)]
pub struct Rerig {
    bones: Vec<Bone>,
    frame_time: f64,
}

impl Rerig {
    /// The named joints of `asset`, in its first clip.
    pub fn of(asset: &Asset) -> Self {
        let (skeleton, clip) = (&asset.skeleton, &asset.clips[0]);
        let poses = [skeleton.rest_pose()].into_iter().chain((0..clip.frame_count).map(|it| clip.pose(it)));
        let worlds: Vec<_> = poses.map(|pose| skeleton.world_pose(&pose, Affine3A::IDENTITY)).collect();
        let named = skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.is_named);
        let bones = named.map(|(index, joint)| Bone {
            name: joint.name.clone(),
            parent: joint.parent.map(|parent| skeleton.joints[parent].name.clone()),
            path: worlds.iter().map(|world| world[index]).collect(),
        });
        Self { bones: bones.collect(), frame_time: clip.frame_time }
    }

    pub fn path(&self, name: &str) -> Path {
        self.bones.iter().find(|bone| bone.name == name).expect(name).path.clone()
    }

    /// The path of a joint that stays at the origin.
    pub fn origin(&self) -> Path {
        vec![Affine3A::IDENTITY; self.bones[0].path.len()]
    }

    pub fn add(&mut self, name: &str, parent: Option<&str>, path: Path) {
        self.bones.push(Bone { name: name.into(), parent: parent.map(Into::into), path });
    }

    pub fn hang(&mut self, name: &str, parent: &str) {
        self.bones.iter_mut().find(|bone| bone.name == name).expect(name).parent = Some(parent.into());
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        for bone in &mut self.bones {
            (bone.name, bone.parent) = (rename(&bone.name), bone.parent.as_deref().map(&rename));
        }
        self
    }

    pub fn moved(mut self, by: Affine3A) -> Self {
        self.bones.iter_mut().flat_map(|bone| &mut bone.path).for_each(|world| *world = by * *world);
        self
    }

    /// Both characters, for as long as the shorter clip lasts.
    pub fn beside(mut self, other: Self) -> Self {
        let length = self.bones[0].path.len().min(other.bones[0].path.len());
        self.bones.extend(other.bones);
        self.bones.iter_mut().for_each(|bone| bone.path.truncate(length));
        self
    }

    fn depth_first(&self, parent: Option<&str>) -> Vec<&Bone> {
        let children = self.bones.iter().filter(|bone| bone.parent.as_deref() == parent);
        children.flat_map(|bone| [bone].into_iter().chain(self.depth_first(Some(&bone.name)))).collect()
    }

    /// With a vertex on each joint that `is_skinned` picks by name.
    pub fn asset(&self, is_skinned: impl Fn(&str) -> bool) -> Asset {
        let bones = self.depth_first(None);
        let parent = |bone: &Bone| bones.iter().position(|other| Some(&other.name) == bone.parent.as_ref());
        let local = |bone: &Bone, at: usize| {
            let above = parent(bone).map_or(Affine3A::IDENTITY, |parent| bones[parent].path[at]);
            let (_, rotation, translation) =
                (above.inverse() * bone.path[at]).to_scale_rotation_translation();
            Transform { rotation: rotation.normalize(), ..Transform::from_translation(translation) }
        };
        let joints = bones.iter().map(|bone| Joint::new(&bone.name, parent(bone), local(bone, 0))).collect();
        let poses: Vec<Vec<_>> =
            (1..bones[0].path.len()).map(|at| bones.iter().map(|bone| local(bone, at)).collect()).collect();
        let skinned: Vec<usize> = (0..bones.len()).filter(|&joint| is_skinned(&bones[joint].name)).collect();
        let bind = |&joint: &usize| SkinJoint { joint, joint_from_mesh: bones[joint].path[0].inverse() };
        let mesh = (!skinned.is_empty()).then(|| Mesh {
            positions: skinned.iter().map(|&joint| bones[joint].path[0].translation.into()).collect(),
            normals: vec![Vec3::Y; skinned.len()],
            indices: vec![0, 1, 2],
            influences: (0..skinned.len()).map(|slot| Influences::from_pairs([(slot as u16, 1.0)])).collect(),
            skin: skinned.iter().map(bind).collect(),
            ..Mesh::default()
        });
        Asset {
            skeleton: Skeleton { joints },
            model: Arc::new(Model { meshes: mesh.into_iter().collect(), ..Model::default() }),
            clips: vec![Clip::from_poses("take", &poses, self.frame_time)],
            ..Asset::default()
        }
    }

    pub fn bare(&self) -> Asset {
        self.asset(|_| false)
    }
}
