//! A new BVH from any skeleton, in its own units and axes.
//!
//! BVH has no scale and no rest rotations. Scale goes into the offsets, and each joint's angles
//! count from its rest pose, so that a reader shows that pose when all of them are zero.

use std::collections::HashSet;
use std::fmt::Write;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::channels::{Channel, Channels, Part};
use super::write::{JointWriter, push_rows};
use crate::base::math::Transform;
use crate::body::anim::{Asset, Clip, JointTracks, Skeleton};
use crate::formats::encoded::{Counterpart, Encoded, Expected};
use crate::formats::error::{Problem, Result};

/// A joint that strays from its offset by less than this many metres needs no position channels.
const STILL: f32 = 1e-5;

/// A bone of the source, in the order of the file.
struct Bone {
    joint: usize,
    /// Among the bones.
    parent: Option<usize>,
    depth: usize,
}

pub(in crate::formats) fn convert(asset: &Asset, clip: &Clip, unit: f32) -> Result<Encoded> {
    let skeleton = &asset.skeleton;
    let bones = bones_depth_first(skeleton);
    if bones.is_empty() {
        return Err(Problem::Unsupported("the source has no bones to write as BVH".into()));
    }
    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    let poses: Vec<_> = (0..clip.frame_count)
        .map(|frame| local_pose(&bones, &rest, &skeleton.world_pose(&clip.pose(frame), Affine3A::IDENTITY)))
        .collect();
    let tracks = Clip::from_poses("", &poses, clip.frame_time).joints;
    let channels: Vec<_> =
        bones.iter().zip(&tracks).map(|(bone, tracks)| channels_for(bone, tracks, STILL / unit)).collect();

    let (hierarchy, written_joints) = hierarchy_text(skeleton, &bones, &tracks, &channels);
    let mut bytes =
        format!("{hierarchy}MOTION\nFrames: {}\nFrame Time: {:.10}\n", clip.frame_count, clip.frame_time)
            .into_bytes();
    let writer = |(channels, tracks)| {
        JointWriter::new(channels, None, tracks, clip.frame_count, |_| std::iter::empty())
    };
    let writers: Vec<_> = channels.iter().zip(&tracks).map(writer).collect();
    push_rows(&mut bytes, &writers, clip.frame_count, |_| &[], "\n");

    let counterpart = |(bone, written): (&Bone, usize)| Counterpart {
        source: bone.joint,
        written,
        axes: Mat3A::from_quat(rotation_of(&rest[bone.joint])),
    };
    let joints = bones.iter().zip(written_joints).map(counterpart).collect();
    let mut encoded = Encoded::new(bytes, Expected { joints, clips: vec![0], in_world_space: false });
    if !asset.model.meshes.is_empty() {
        encoded.warnings.push("BVH holds the bones and their motion, but no mesh".into());
    }
    Ok(encoded)
}

/// Nodes that are not bones are folded into the bones under them.
fn bones_depth_first(skeleton: &Skeleton) -> Vec<Bone> {
    let mut children = vec![Vec::new(); skeleton.joints.len()];
    let mut waiting = Vec::new();
    for joint in (0..skeleton.joints.len()).rev().filter(|&joint| skeleton.joints[joint].is_bone) {
        match skeleton.lineage(joint).skip(1).find(|&above| skeleton.joints[above].is_bone) {
            Some(parent) => children[parent].push(joint),
            None => waiting.push(Bone { joint, parent: None, depth: 0 }),
        }
    }
    let mut bones = Vec::new();
    while let Some(bone) = waiting.pop() {
        waiting.extend(children[bone.joint].iter().map(|&joint| Bone {
            joint,
            parent: Some(bones.len()),
            depth: bone.depth + 1,
        }));
        bones.push(bone);
    }
    bones
}

fn local_pose(bones: &[Bone], rest: &[Affine3A], posed: &[Affine3A]) -> Vec<Transform> {
    let turns: Vec<Quat> = bones
        .iter()
        .map(|bone| rotation_of(&posed[bone.joint]) * rotation_of(&rest[bone.joint]).inverse())
        .collect();
    let local = |(bone, &turn): (&Bone, &Quat)| {
        let (parent_turn, parent_place) = bone.parent.map_or((Quat::IDENTITY, Vec3::ZERO), |parent| {
            (turns[parent], posed[bones[parent].joint].translation.into())
        });
        let translation = parent_turn.inverse() * (Vec3::from(posed[bone.joint].translation) - parent_place);
        Transform { translation, rotation: parent_turn.inverse() * turn, scale: Vec3::ONE }
    };
    bones.iter().zip(&turns).map(local).collect()
}

/// The rotation in a matrix that may also scale, shear or mirror.
fn rotation_of(matrix: &Affine3A) -> Quat {
    let y = matrix.y_axis.normalize_or_zero();
    let x = y.cross(matrix.z_axis).try_normalize();
    x.map_or(Quat::IDENTITY, |x| Quat::from_mat3a(&Mat3A::from_cols(x, y, x.cross(y))).normalize())
}

fn channels_for(bone: &Bone, tracks: &JointTracks, still: f32) -> Channels {
    let offset = tracks.translation.at(0);
    let moves = bone.parent.is_none()
        || tracks.translation.values().iter().any(|place| place.distance(offset) > still);
    let positions = [0, 1, 2].map(|axis| Channel { part: Part::Position, axis });
    let rotations = [2, 0, 1].map(|axis| Channel { part: Part::Rotation, axis });
    Channels(positions.into_iter().filter(|_| moves).chain(rotations).collect())
}

/// The text, and the index that each bone has once it is read back among the End Sites.
fn hierarchy_text(
    skeleton: &Skeleton,
    bones: &[Bone],
    tracks: &[JointTracks],
    channels: &[Channels],
) -> (String, Vec<usize>) {
    let mut text = "HIERARCHY\n".to_owned();
    let mut line = |depth: usize, content: &str| {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{}{content}", "\t".repeat(depth));
    };
    let offset_line = |offset: Vec3| format!("OFFSET {:.6} {:.6} {:.6}", offset.x, offset.y, offset.z);
    let (mut names, mut indices, mut end_sites) = (HashSet::new(), Vec::new(), 0);
    for (index, bone) in bones.iter().enumerate() {
        let offset = if bone.parent.is_some() { tracks[index].translation.at(0) } else { Vec3::ZERO };
        let keyword = if bone.parent.is_some() { "JOINT" } else { "ROOT" };
        line(bone.depth, &format!("{keyword} {}", plain_name(&skeleton.joints[bone.joint].name, &mut names)));
        line(bone.depth, "{");
        line(bone.depth + 1, &offset_line(offset));
        line(bone.depth + 1, &format!("CHANNELS {}", channels[index]));
        indices.push(index + end_sites);
        let next_depth = bones.get(index + 1).map_or(0, |next| next.depth);
        if next_depth <= bone.depth {
            // The source does not say where its last bones end, and a guess would pass for a toe tip.
            for (inset, content) in [(1, "End Site"), (1, "{"), (2, &offset_line(Vec3::ZERO)), (1, "}")] {
                line(bone.depth + inset, content);
            }
            end_sites += 1;
            (next_depth..=bone.depth).rev().for_each(|depth| line(depth, "}"));
        }
    }
    (text, indices)
}

/// Many readers take a name to be one word, and unique.
fn plain_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut name = name
        .replace(|letter: char| letter.is_whitespace() || letter.is_control() || "{}".contains(letter), "_");
    while !taken.insert(name.clone()) {
        name = format!("{name}_{}", taken.len());
    }
    name
}
