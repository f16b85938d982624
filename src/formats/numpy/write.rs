//! Solved clips, in the arrays that they came from or in new ones.

use bytemuck::cast_slice;
use glam::{Affine3A, Mat3, Mat3A, Vec3};

use super::bundle::{Bundle, Entry};
use super::field::{Field, Holds};
use super::source::Source;
use super::tracks::unshifted;
use super::{features, npy};
use crate::anim::{Asset, Clip, Skeleton};
use crate::formats::bones::{self, rotation_of};
use crate::formats::encoded::{Counterpart, Encoded, Expected};
use crate::formats::error::{Problem, Result};
use crate::math::Transform;
use crate::warning::WarningKind;

/// Half floats are rounded by up to this share of their size.
const HALF_ROUNDING: f32 = 1.0 / 2048.0;

/// The source with the numbers that the clips changed replaced. Every key, shape and type stays.
pub(in crate::formats) fn patch(source: &Source, asset: &Asset, clips: &[(usize, Clip)]) -> Result<Encoded> {
    let (mut bundle, mut shifts) = (Bundle::clone(&source.bundle), Vec::new());
    for (index, solved) in clips {
        let original = asset.clips.get(*index).filter(|original| original.frame_count == solved.frame_count);
        let original = original.ok_or_else(|| {
            Problem::Unsupported("arrays are written back in their own shapes, so they take no other frames or clips: export as .glb, .fbx or .bvh".into())
        })?;
        let (take, root) =
            (&source.takes[*index], source.rests.get(*index).map_or(Vec3::ZERO, |rest| rest[0]));
        replace(&mut bundle.members, (&take.fields, root), &asset.skeleton, original, solved);
        shifts.push(features::encode(take, &source.body, &source.bundle.members, &mut bundle.members)?);
        if let Some((array, _)) = source.rate.as_ref().filter(|(_, rate)| 1.0 / rate != solved.frame_time) {
            array.scalar.set(&mut bundle.members[array.member][array.start..], solved.fps());
        }
    }
    let fields = &source.layout.fields;
    let is_half = fields.iter().any(|field| field.array.scalar.bytes == 2);
    let expected = Expected {
        has_frame_rate: source.rate.is_some(),
        has_rotations: fields
            .iter()
            .any(|field| matches!(field.holds, Holds::LocalRotations | Holds::WorldRotations)),
        rounding: if is_half { HALF_ROUNDING } else { 0.0 },
        shifts,
        ..Expected::unchanged(&asset.skeleton, clips.iter().map(|(index, _)| *index).collect())
    };
    let stale = Vec::from_iter(source.dependent().map(|(key, _)| key));
    let losses = [
        (!stale.is_empty()).then(|| format!("kept as they were, so they may no longer match the motion: {}", stale.join(", "))),
        is_half.then(|| "half floats round a place by up to 0.5 mm for each metre from the origin, which puts some slide back; float32 keeps the whole fix".to_owned()),
    ];
    Ok(Encoded {
        warnings: losses.into_iter().flatten().map(|loss| WarningKind::Lost.warn(loss)).collect(),
        ..Encoded::new(bundle.encode()?, expected)
    })
}

/// The `root` rests at this place.
fn replace(
    members: &mut [Vec<u8>],
    (fields, root): (&[Field], Vec3),
    skeleton: &Skeleton,
    original: &Clip,
    solved: &Clip,
) {
    for frame in 0..solved.frame_count {
        let (old, new) = (original.pose(frame), solved.pose(frame));
        let [old_world, new_world] = [&old, &new].map(|pose| skeleton.world_pose(pose, Affine3A::IDENTITY));
        for field in fields {
            for joint in field.joints().take_while(|&joint| joint < new.len()) {
                let (was, is) = (&old_world[joint], &new_world[joint]);
                let shift =
                    |local: &Transform| local.translation - unshifted(field.holds, root, local.rotation);
                match field.holds {
                    Holds::WorldPositions if was.translation != is.translation => {
                        field.set(members, frame, joint, is.translation.to_array());
                    }
                    Holds::WorldRotations if was.matrix3 != is.matrix3 => {
                        field.set_rotation(members, [frame; 2], joint, rotation_of(is));
                    }
                    Holds::LocalRotations if old[joint].rotation != new[joint].rotation => {
                        field.set_rotation(members, [frame; 2], joint, new[joint].rotation);
                    }
                    Holds::RootShift | Holds::TurnedRootShift if shift(&old[joint]) != shift(&new[joint]) => {
                        field.set(members, frame, joint, shift(&new[joint]).to_array());
                    }
                    _ => {}
                }
            }
        }
    }
}

/// A new `.npz` of any skeleton's bones, in metres with Y up. Rotations count from the rest pose.
pub(in crate::formats) fn convert(asset: &Asset, clip: &Clip, world_from_model: Affine3A) -> Result<Encoded> {
    let skeleton = &asset.skeleton;
    let bones = bones::depth_first(skeleton)?;
    let rest = skeleton.world_pose(&skeleton.rest_pose(), world_from_model);
    let (mut places, mut rotations) = (Vec::<[f32; 3]>::new(), Vec::<[f32; 9]>::new());
    for frame in 0..clip.frame_count {
        let posed = skeleton.world_pose(&clip.pose(frame), world_from_model);
        places.extend(bones.iter().map(|bone| posed[bone.joint].translation.to_array()));
        let turns = bones::turns(&bones, &rest, &posed);
        rotations.extend(turns.into_iter().map(|turn| Mat3::from_quat(turn).transpose().to_cols_array()));
    }
    let parents: Vec<i32> = bones.iter().map(|bone| bone.parent.map_or(-1, |parent| parent as i32)).collect();
    let names = || bones.iter().map(|bone| skeleton.joints[bone.joint].name.chars().map(u32::from));
    let width = names().map(Iterator::count).fold(1, usize::max);
    let letters: Vec<u32> = names().flat_map(|name| name.chain(std::iter::repeat(0)).take(width)).collect();

    let (frames, joints) = (clip.frame_count, bones.len());
    let (entries, members) = [
        ("posed_joints", npy::encode("<f4", &[frames, joints, 3], cast_slice(&places))),
        ("global_rot_mats", npy::encode("<f4", &[frames, joints, 3, 3], cast_slice(&rotations))),
        ("parents", npy::encode("<i4", &[joints], cast_slice(&parents))),
        ("joint_names", npy::encode(&format!("<U{width}"), &[joints], cast_slice(&letters))),
        ("fps", npy::encode("<f8", &[], &clip.fps().to_le_bytes())),
    ]
    .into_iter()
    .map(|(key, bytes)| (Entry { name: format!("{key}.npy"), is_packed: false }, bytes))
    .unzip();
    let counterpart = |(written, bone): (usize, &bones::Bone)| Counterpart {
        source: bone.joint,
        written,
        axes: Mat3A::from_quat(rotation_of(&rest[bone.joint])),
    };
    let expected = Expected {
        joints: bones.iter().enumerate().map(counterpart).collect(),
        ..Expected::in_space(Affine3A::IDENTITY, 1)
    };
    Ok(Encoded::new(Bundle { members, entries }.encode()?, expected))
}
