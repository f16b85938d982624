//! A new BVH from any skeleton, in its own units and axes.
//!
//! BVH has no scale and no rest rotations. Scale goes into the offsets, and each joint's angles
//! count from its rest pose, so that a reader shows that pose when all of them are zero.

use std::collections::HashSet;
use std::fmt::Write;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::channels::{Channel, Channels, Part};
use super::write::{JointWriter, RowWriter};
use crate::anim::{Asset, Clip, GrowingTracks, Joint, JointTracks, Skeleton};
use crate::formats::bones::{self, Bone, rotation_of};
use crate::formats::bytes::Spool;
use crate::formats::encoded::{Counterpart, Encoded, Expected};
use crate::formats::error::Result;
use crate::formats::names::unique_name;
use crate::math::Transform;

/// A joint that strays from its offset by less than this many metres needs no position channels.
const STILL: f32 = 1e-5;

pub(in crate::formats) fn convert(asset: &Asset, clip: &Clip, unit: f32) -> Result<Encoded> {
    let (mut skeleton, mut clip) = (asset.skeleton.clone(), clip.clone());
    let mut bones = bones::depth_first(&skeleton)?;
    add_shared_root(&mut bones, &mut skeleton, &mut clip);
    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    let mut tracks: Vec<_> = bones.iter().map(|_| GrowingTracks::new(clip.frame_count, None)).collect();
    for frame in 0..clip.frame_count {
        let pose = local_pose(&bones, &rest, &skeleton.world_pose(&clip.pose(frame), Affine3A::IDENTITY));
        tracks.iter_mut().zip(pose).for_each(|(tracks, local)| tracks.push(local));
    }
    let tracks: Vec<JointTracks> = tracks.into_iter().map(GrowingTracks::finish).collect();
    let channels: Vec<_> =
        bones.iter().zip(&tracks).map(|(bone, tracks)| channels_for(bone, tracks, STILL / unit)).collect();

    let (hierarchy, written_joints) = hierarchy_text(&skeleton, &bones, &tracks, &channels);
    let (mut out, frames) = (Spool::default(), clip.frame_count);
    out.push(
        format!("{hierarchy}MOTION\nFrames: {frames}\nFrame Time: {:.10}\n", clip.frame_time).as_bytes(),
    );
    let writers =
        channels.iter().zip(&tracks).map(|(channels, tracks)| JointWriter::new(channels, None, tracks));
    let mut writer = RowWriter::new(writers.collect(), "\n");
    writer.batches(frames).for_each(|frames| writer.push_rows(&mut out, frames, |_| &[]));

    let counterpart = |(bone, written): (&Bone, usize)| Counterpart {
        source: bone.joint,
        written,
        axes: Mat3A::from_quat(rotation_of(&rest[bone.joint])),
    };
    let joints = bones
        .iter()
        .zip(written_joints)
        .filter(|(bone, _)| bone.joint < asset.skeleton.joints.len())
        .map(counterpart)
        .collect();
    Ok(Encoded::new(out.finish()?, Expected::in_source_space(joints, vec![0])))
}

/// Most readers take only one root, so several get a still one above them.
fn add_shared_root(bones: &mut Vec<Bone>, skeleton: &mut Skeleton, clip: &mut Clip) {
    if bones.iter().filter(|bone| bone.parent.is_none()).count() < 2 {
        return;
    }
    for bone in bones.iter_mut() {
        (bone.parent, bone.depth) = (Some(bone.parent.map_or(0, |parent| parent + 1)), bone.depth + 1);
    }
    bones.insert(0, Bone { joint: skeleton.joints.len(), parent: None, depth: 0 });
    skeleton.joints.push(Joint::new("Armature", None, Transform::IDENTITY));
    clip.joints.push(JointTracks::constant(Transform::IDENTITY));
}

fn local_pose(bones: &[Bone], rest: &[Affine3A], posed: &[Affine3A]) -> Vec<Transform> {
    let turns = bones::turns(bones, rest, posed);
    let local = |(bone, &turn): (&Bone, &Quat)| {
        let (parent_turn, parent_place) = bone.parent.map_or((Quat::IDENTITY, Vec3::ZERO), |parent| {
            (turns[parent], posed[bones[parent].joint].translation.into())
        });
        let translation = parent_turn.inverse() * (Vec3::from(posed[bone.joint].translation) - parent_place);
        Transform { translation, rotation: parent_turn.inverse() * turn, scale: Vec3::ONE }
    };
    bones.iter().zip(&turns).map(local).collect()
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
        // Some readers add position channels to the offset, and others put them in its place. With none, all agree.
        let has_position = channels[index].axes(Part::Position).next().is_some();
        let offset = if has_position { Vec3::ZERO } else { tracks[index].translation.at(0) };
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
    let is_awkward = |letter: char| letter.is_whitespace() || letter.is_control() || "{}".contains(letter);
    unique_name(name.replace(is_awkward, "_"), taken)
}
