//! Skins and the bind pose of a new scene.

use glam::{Affine3A, Mat4, Vec3};

use super::record::Record;
use super::scene::{Id, Scene};
use crate::anim::{Asset, Mesh, Skeleton, SkinJoint};

/// Blender welds a bone that is bound exactly on its parent's tip, and then ignores its translation. So one
/// that translates is bound once or twice this many centimetres off, along each axis.
const LOOSENESS: f32 = 0.001;

/// Where the joints were when the meshes were bound to them. FBX has one such pose for all of them.
pub(super) struct BindPose<'s> {
    skeleton: &'s Skeleton,
    scene_from_rest: Vec<Affine3A>,
    scene_from_bound: Vec<Option<Affine3A>>,
    /// For each joint, how far off it is bound; see [`LOOSENESS`].
    loosenings: Vec<Affine3A>,
    mesh_nodes: Vec<Id>,
}

impl<'s> BindPose<'s> {
    pub(super) fn new(asset: &'s Asset) -> Self {
        let skeleton = &asset.skeleton;
        let loosening = |joint: usize| {
            let rest = skeleton.joints[joint].rest.translation;
            let mut places = asset.clips.iter().flat_map(|clip| clip.joints[joint].translation.values());
            let translates = places.any(|place| place.distance(rest) > 1e-4 * rest.length());
            // Never as far as its parent.
            let steps = if translates { 1 + skeleton.lineage(joint).count() % 2 } else { 0 };
            Affine3A::from_translation(Vec3::splat(LOOSENESS * steps as f32))
        };
        let scene_from_rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
        Self {
            skeleton,
            scene_from_bound: vec![None; scene_from_rest.len()],
            scene_from_rest,
            loosenings: (0..skeleton.joints.len()).map(loosening).collect(),
            mesh_nodes: Vec::new(),
        }
    }

    /// Where a mesh with this skin goes, so that it agrees with those bound before, or else with
    /// its top joint at rest.
    pub(super) fn scene_from_mesh(&self, skin: &[SkinJoint]) -> Affine3A {
        let anchor =
            skin.iter().min_by_key(|entry| (self.scene_from_bound[entry.joint].is_none(), entry.joint));
        let place = |entry: &SkinJoint| {
            self.scene_from_bound[entry.joint].unwrap_or(self.scene_from_rest[entry.joint])
                * entry.joint_from_mesh
        };
        anchor.map(place).filter(|matrix| matrix.inverse().is_finite()).unwrap_or_default()
    }

    /// Binds `parts`, which share a skin and make up `geometry`, whose node is at the scene's origin.
    pub(super) fn bind(
        &mut self,
        scene: &mut Scene,
        parts: &[Mesh],
        [node, geometry]: [Id; 2],
        joints: &[Option<Id>],
    ) {
        let skin = &parts[0].skin;
        let mesh_from_scene = self.scene_from_mesh(skin).inverse();
        let mut moved: Vec<(Vec<i32>, Vec<f64>)> = vec![Default::default(); skin.len()];
        for (vertex, influences) in parts.iter().flat_map(|part| &part.influences).enumerate() {
            for (slot, weight) in
                influences.joints.into_iter().zip(influences.weights).filter(|(_, weight)| *weight > 0.0)
            {
                let (vertices, weights) = &mut moved[usize::from(slot)];
                vertices.push(vertex as i32);
                weights.push(weight.into());
            }
        }
        let header = [Record::new("Version").int(101), Record::new("Link_DeformAcuracy").number(50.0)];
        let deformer = scene.add(["Deformer", "Deformer", "Skin"], "", header);
        scene.connect(deformer, geometry);
        for (entry, (vertices, weights)) in skin.iter().zip(moved) {
            let Some(joint) = joints[entry.joint] else { continue };
            let joint_from_scene = entry.joint_from_mesh * mesh_from_scene;
            let scene_from_joint =
                Some(joint_from_scene.inverse()).filter(Affine3A::is_finite).unwrap_or_default();
            self.scene_from_bound[entry.joint].get_or_insert(scene_from_joint);
            let loosening = self.loosenings[entry.joint];
            let mut children =
                vec![Record::new("Version").int(100), Record::new("UserData").text("").text("")];
            if !vertices.is_empty() {
                children.extend([
                    Record::new("Indexes").array(&vertices),
                    Record::new("Weights").array(&weights),
                ]);
            }
            children.extend([
                matrix("Transform", joint_from_scene * loosening.inverse()),
                matrix("TransformLink", loosening * scene_from_joint),
                matrix("TransformAssociateModel", self.scene_from_armature(entry.joint)),
            ]);
            let cluster = scene.add(
                ["Deformer", "SubDeformer", "Cluster"],
                &self.skeleton.joints[entry.joint].name,
                children,
            );
            scene.connect(cluster, deformer);
            scene.connect(joint, cluster);
        }
        self.mesh_nodes.push(node);
    }

    /// Where the node is that holds the bones around `joint`. Untold, Blender takes its local transform for that.
    fn scene_from_armature(&self, joint: usize) -> Affine3A {
        let armature = self.skeleton.lineage(joint).find(|&above| !self.skeleton.joints[above].is_bone);
        armature.map_or(Affine3A::IDENTITY, |armature| self.scene_from_rest[armature])
    }

    /// Adds the pose itself. A joint that moves no vertex keeps its rest place on its parent.
    pub(super) fn finish(self, scene: &mut Scene, joints: &[Option<Id>]) {
        if self.mesh_nodes.is_empty() {
            return;
        }
        let mut pose: Vec<Affine3A> = Vec::new();
        for (joint, bound) in self.skeleton.joints.iter().zip(&self.scene_from_bound) {
            let scene_from_parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| pose[parent]);
            pose.push(bound.unwrap_or(scene_from_parent * joint.rest.to_affine()));
        }
        let pose = pose.into_iter().zip(self.loosenings).map(|(place, loosening)| loosening * place);
        let joints = joints.iter().zip(pose).filter_map(|(id, place)| Some(((*id)?, place)));
        let nodes: Vec<Record> = (self.mesh_nodes.iter().map(|&id| (id, Affine3A::IDENTITY)).chain(joints))
            .map(|(id, place)| {
                Record::new("PoseNode").with([Record::new("Node").long(id), matrix("Matrix", place)])
            })
            .collect();
        let header = [
            Record::new("Type").text("BindPose"),
            Record::new("Version").int(100),
            Record::new("NbPoseNodes").int(nodes.len() as i32),
        ];
        scene.add(["Pose", "Pose", "BindPose"], "BindPose", header.into_iter().chain(nodes));
    }
}

pub(super) fn matrix<'a>(name: &'static str, matrix: Affine3A) -> Record<'a> {
    Record::new(name).array(&Mat4::from(matrix).as_dmat4().to_cols_array())
}
