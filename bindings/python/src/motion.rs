//! A skeleton and one clip as packed numbers, in both directions.

use crate::errors::raised;
use crate::threads::without_gil;
use footlock::anim::{Clip, Joint, Skeleton};
use footlock::formats::{self, Document};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::math::{Transform, UpAxis};
use footlock::rig::Character;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A translation, a quaternion with w last and a scale, as `float32`.
const TRANSFORM_BYTES: usize = 10 * size_of::<f32>();

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Motion {
    name: String,
    fps: f64,
    unit: Option<f32>,
    up: Option<String>,
    names: Vec<String>,
    /// -1 for a root.
    parents: Vec<isize>,
    can_translate: Vec<bool>,
    rest: Vec<u8>,
    /// Frame after frame.
    poses: Vec<u8>,
}

impl Motion {
    pub fn of(character: &Character, clip: &Clip) -> Self {
        let (skeleton, detected) = (character.skeleton(), &character.detected);
        let joints = || skeleton.joints.iter();
        let up = character.world_from_model.inverse().transform_vector3(Vec3::Y).normalize();
        let axes = [("y", Vec3::Y), ("z", Vec3::Z)];
        Self {
            name: clip.name.clone(),
            fps: clip.fps(),
            unit: Some(detected.unit),
            up: axes.iter().find(|(_, axis)| axis.abs_diff_eq(up, 0.01)).map(|(name, _)| (*name).to_owned()),
            names: joints().map(|joint| joint.name.clone()).collect(),
            parents: joints().map(|joint| joint.parent.map_or(-1, |parent| parent as isize)).collect(),
            can_translate: joints().map(|joint| joint.can_translate).collect(),
            rest: packed(skeleton.rest_pose()),
            poses: packed((0..clip.frame_count).flat_map(|frame| clip.pose(frame))),
        }
    }

    pub fn into_document(self) -> PyResult<Document> {
        let (rest, locals) = (unpacked(&self.rest), unpacked(&self.poses));
        let count = self.names.len();
        let lengths = [self.parents.len(), self.can_translate.len(), rest.len()];
        if count == 0 || lengths != [count; 3] || locals.is_empty() || locals.len() % count != 0 {
            return Err(PyValueError::new_err(
                "a motion needs joints, and a whole pose on at least one frame",
            ));
        }
        let joint = |index: usize| Joint {
            can_translate: self.can_translate[index],
            ..Joint::new(&self.names[index], self.parents[index].try_into().ok(), rest[index])
        };
        let poses: Vec<_> = locals.chunks(count).map(<[Transform]>::to_vec).collect();
        let up = match self.up.as_deref() {
            None => None,
            Some("y") => Some(UpAxis::Y),
            Some("z") => Some(UpAxis::Z),
            Some(_) => return Err(PyValueError::new_err("a motion's up is \"y\", \"z\" or None")),
        };
        let skeleton = Skeleton { joints: (0..count).map(joint).collect() };
        let clips = vec![Clip::from_poses(&self.name, &poses, 1.0 / self.fps)];
        formats::from_clips(&self.name, skeleton, clips, (self.unit, up)).map_err(raised)
    }
}

/// Where each joint is on each frame, as packed `float32`.
#[pyfunction]
pub fn world_positions(py: Python<'_>, motion: Motion) -> PyResult<Vec<u8>> {
    without_gil(py, || {
        let asset = motion.into_document()?.asset;
        let (skeleton, clip) = (&asset.skeleton, &asset.clips[0]);
        let posed = (0..clip.frame_count)
            .flat_map(|frame| skeleton.world_pose(&clip.pose(frame), Affine3A::IDENTITY));
        Ok(posed.flat_map(|joint| joint.translation.to_array()).flat_map(f32::to_ne_bytes).collect())
    })
}

fn packed(transforms: impl IntoIterator<Item = Transform>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Transform { translation, rotation, scale } in transforms {
        let numbers = translation.to_array().into_iter().chain(rotation.to_array()).chain(scale.to_array());
        numbers.for_each(|number| bytes.extend(number.to_ne_bytes()));
    }
    bytes
}

fn unpacked(bytes: &[u8]) -> Vec<Transform> {
    let transform = |bytes: &[u8; TRANSFORM_BYTES]| {
        let numbers: [f32; 10] = std::array::from_fn(|index| f32::from_ne_bytes(bytes.as_chunks().0[index]));
        let rotation = Quat::from_slice(&numbers[3..]);
        Transform {
            translation: Vec3::from_slice(&numbers),
            // A network's quaternions are only roughly of unit length. One of no length is refused later.
            rotation: if rotation.is_normalized() { rotation } else { rotation / rotation.length() },
            scale: Vec3::from_slice(&numbers[7..]),
        }
    };
    bytes.as_chunks().0.iter().map(transform).collect()
}
