//! Adds a root bone to a binary file, or takes takes out of it.

use glam::Affine3A;

use super::file::File;
use super::nodes::add_joint;
use super::record::Record;
use super::scene::{Id, ROOT, Scene};
use super::skin::matrix;
use super::take::name_of;
use crate::anim::Skeleton;
use crate::formats::error::{Problem, Result};
use crate::formats::fbx::source::Source;
use crate::formats::fbx::space::Property;

fn scene_of(source: &Source) -> Result<Scene<'_>> {
    Ok(Scene::new(File::parse(source.bytes.as_deref().unwrap_or_default())?))
}

/// The file with a bone called `name` over the joints `tops`, in its bind poses too.
pub(in crate::formats) fn with_bone_above(
    source: &Source,
    skeleton: &Skeleton,
    name: &str,
    tops: &[usize],
) -> Result<Vec<u8>> {
    let mut scene = scene_of(source)?;
    let models = scene.all("Model");
    let id_of = |joint: usize| {
        models.iter().zip(&source.models).find(|(_, model)| model.0 == joint).map(|(id, _)| *id)
    };
    let top_ids: Option<Vec<Id>> = tops.iter().map(|&top| id_of(top)).collect();
    let top_ids =
        top_ids.ok_or_else(|| Problem::Unsupported("its top bone has no node to put a root over".into()))?;
    let above = || skeleton.lineage(tops[0]).skip(1).filter(|&joint| skeleton.joints[joint].parent.is_some());
    let parent = above().find_map(id_of).unwrap_or(ROOT);
    let still = |property: Property| {
        Record::property(property.name(), property.name(), "", "A+")
            .vector(glam::Vec3::splat(f32::from(property == Property::Scaling)))
    };
    let root = add_joint(&mut scene, (name, true), parent, Property::ALL.map(still).into());
    top_ids.iter().for_each(|&top| scene.reconnect(top, [parent, root]));

    let place =
        above().fold(Affine3A::IDENTITY, |below, joint| skeleton.joints[joint].rest.to_affine() * below);
    for pose in scene.all("Pose") {
        let pose = scene.object_mut(pose);
        let entry = |id: Id| {
            pose.children.iter().find(|it| it.child("Node").and_then(|node| node.long_at(0)) == Some(id))
        };
        if top_ids.iter().any(|&top| entry(top).is_some()) {
            let bound = entry(parent)
                .and_then(|it| it.child("Matrix").cloned())
                .unwrap_or_else(|| matrix("Matrix", place));
            pose.children.push(Record::new("PoseNode").with([Record::new("Node").long(root), bound]));
            let count = pose.children.iter().filter(|it| it.is("PoseNode")).count();
            *pose.child_mut("NbPoseNodes") = Record::new("NbPoseNodes").int(count as i32);
        }
    }
    scene.encode()
}

/// The file with only the take of the clip at the index `kept`, or with none.
pub(in crate::formats) fn with_no_take_but(source: &Source, kept: Option<usize>) -> Result<Vec<u8>> {
    let mut scene = scene_of(source)?;
    let mut gone = scene.all("AnimationStack");
    let kept = kept
        .map(|kept| source.takes[kept].stack)
        .filter(|&stack| stack < gone.len())
        .map(|stack| gone.remove(stack));
    let name = kept.map(|stack| name_of(scene.object(stack)));
    scene
        .file
        .root
        .child_mut("Takes")
        .children
        .retain(|take| !take.is("Take") || take.text_at(0) == name.as_deref().map(str::as_bytes));
    super::take::activate(&mut scene, name.as_deref().unwrap_or_default());
    gone.iter().for_each(|&stack| scene.remove(stack));
    for kinds in ["AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"].windows(2) {
        let members = gone.iter().flat_map(|&owner| scene.members(owner, kinds[1])).map(|link| link.other);
        gone = members.filter(|&member| scene.owners(member, kinds[0]).next().is_none()).collect();
        gone.iter().for_each(|&member| scene.remove(member));
    }
    scene.encode()
}
