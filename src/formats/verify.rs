//! Compares an export, read back, with the clips that it was made from.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A};
use rayon::prelude::*;

use super::encoded::{Counterpart, Expected, Export};
use super::error::{Problem, Result};
use crate::anim::{Asset, Clip, Skeleton};
use crate::math::Transform;

/// How far a joint may be from its preview, in metres.
const TOLERANCE: f32 = 5e-4;
/// Far from the origin, single precision alone is coarser than that.
const RELATIVE_TOLERANCE: f32 = 4e-6;
/// Rotations are compared by where they put a point this many metres along each axis.
const LEVER: f32 = 0.05;
const FRAMES_PER_JOB: usize = 128;

/// The largest distance between the two in metres, or an error that names the worst joint.
pub(super) fn compare(source: &Asset, export: &Export, reloaded: &Asset, expected: &Expected) -> Result<f32> {
    let world_from_export = expected.world_from_file.unwrap_or(export.world_from_model);
    let joints = counterparts(expected, &reloaded.skeleton)?;
    let lever = if expected.has_rotations { LEVER } else { 0.0 };
    let mut largest = 0.0_f32;
    for (place, ((_, solved), &index)) in export.clips.iter().zip(&expected.clips).enumerate() {
        let back = Affine3A::from_translation(-expected.shifts.get(place).copied().unwrap_or_default());
        let written =
            reloaded.clips.get(index).filter(|written| same_timing(solved, written, expected.has_frame_rate));
        let Some(written) = written else {
            return Err(Problem::Mismatch(format!("\"{}\" has other frames", solved.name)));
        };
        let start = || {
            (
                Poser::new(source, solved, export.world_from_model),
                Poser::new(reloaded, written, world_from_export * back),
            )
        };
        let errors = (0..solved.frame_count).into_par_iter().with_min_len(FRAMES_PER_JOB).map_init(
            start,
            |(preview, file), frame| {
                worst_joint(preview.pose(frame), file.pose(frame), &joints, lever, expected.rounding).map_err(|(joint, error)| {
                    Problem::Mismatch(format!(
                        "the format cannot hold the motion of \"{}\", which is {:.1} mm off on frame {frame} of \"{}\"",
                        source.skeleton.joints[joint].name,
                        error * 1e3,
                        solved.name
                    ))
                })
            },
        );
        largest = largest.max(errors.try_reduce(|| 0.0, |a, b| Ok(a.max(b)))?);
    }
    Ok(largest)
}

fn counterparts(expected: &Expected, written: &Skeleton) -> Result<Vec<Counterpart>> {
    let by_name: HashMap<&str, usize> =
        written.joints.iter().enumerate().map(|(index, joint)| (joint.name.as_str(), index)).collect();
    let find = |joint: &Counterpart| {
        let index = expected
            .names
            .as_ref()
            .map_or(Some(joint.written), |names| by_name.get(names[joint.written].as_str()).copied());
        Some(Counterpart { written: index.filter(|&index| index < written.joints.len())?, ..*joint })
    };
    expected
        .joints
        .iter()
        .map(find)
        .collect::<Option<_>>()
        .ok_or_else(|| Problem::Mismatch("a joint is missing".into()))
}

fn same_timing(solved: &Clip, written: &Clip, has_frame_rate: bool) -> bool {
    solved.frame_count == written.frame_count
        && (!has_frame_rate || (solved.duration() - written.duration()).abs() < 0.1 * solved.frame_time)
}

/// The largest error on one frame, or the first joint that is out of tolerance.
fn worst_joint(
    preview: &[Affine3A],
    file: &[Affine3A],
    joints: &[Counterpart],
    lever: f32,
    rounding: f32,
) -> Result<f32, (usize, f32)> {
    joints.iter().try_fold(0.0_f32, |largest, joint| {
        let (ours, theirs) = (&preview[joint.source], &file[joint.written]);
        let moved = ours.translation.distance(theirs.translation);
        let turned = lever * turn_between(ours.matrix3, theirs.matrix3 * joint.axes);
        // Rounded rotations add up along a limb, wherever it is.
        let allowed = TOLERANCE
            + RELATIVE_TOLERANCE * ours.translation.length()
            + 2.0 * rounding * (ours.translation.length() + 4.0);
        if moved <= allowed && turned <= allowed {
            Ok(largest.max(moved))
        } else {
            Err((joint.source, moved.max(turned)))
        }
    })
}

/// Roughly the angle between two orientations, whatever scale, shear or mirroring they come with.
fn turn_between(ours: Mat3A, theirs: Mat3A) -> f32 {
    let directions = |matrix: Mat3A| {
        Some((matrix.y_axis.try_normalize()?, matrix.y_axis.cross(matrix.z_axis).try_normalize()?))
    };
    // A joint scaled to nothing has no orientation to lose.
    directions(ours).zip(directions(theirs)).map_or(0.0, |(a, b)| a.0.distance(b.0).max(a.1.distance(b.1)))
}

/// Poses one clip frame after frame, in the same memory.
struct Poser<'a> {
    skeleton: &'a Skeleton,
    clip: &'a Clip,
    world_from_model: Affine3A,
    pose: Vec<Transform>,
    world_from_joint: Vec<Affine3A>,
}

impl<'a> Poser<'a> {
    fn new(asset: &'a Asset, clip: &'a Clip, world_from_model: Affine3A) -> Self {
        let pose = asset.skeleton.rest_pose();
        let world_from_joint = vec![Affine3A::IDENTITY; pose.len()];
        Self { skeleton: &asset.skeleton, clip, world_from_model, pose, world_from_joint }
    }

    fn pose(&mut self, frame: usize) -> &[Affine3A] {
        self.clip.sample(frame as f64, &mut self.pose);
        self.skeleton.forward_kinematics(&self.pose, self.world_from_model, &mut self.world_from_joint);
        &self.world_from_joint
    }
}
