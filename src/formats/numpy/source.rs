//! A file of arrays as it was read, from which its clips follow, and in which an export replaces only what changed.

use std::sync::Arc;

use glam::Vec3;

use super::array::{Array, find, find_any};
use super::bodies::Body;
use super::body_model::BodyModel;
use super::bundle::Bundle;
use super::field::{Cut, Field, Holds};
use super::layout::{Kind, Layout, Take};
use super::tracks::{Reader, usual_offset};
use crate::anim::{Asset, Clip, Joint, Skeleton};
use crate::formats::error::Result;
use crate::math::Transform;
use crate::warning::{Warning, WarningKind};

const BETAS: [&str; 5] = ["betas", "shapes", "shapeParameters", "beta", "smpl_betas"];
/// An array with one of these in its key says nothing that a fix changes.
const UNAFFECTED: [&str; 9] = ["beta", "shape", "express", "hand", "jaw", "eye", "face", "headpose", "dmpl"];

#[derive(Clone, Debug)]
pub(in crate::formats) struct Source {
    pub(super) name: String,
    /// With its gaps bridged.
    pub(super) bundle: Arc<Bundle>,
    pub(super) arrays: Vec<Array>,
    pub(super) layout: Layout,
    pub(super) takes: Vec<Take>,
    pub(super) body: Body,
    /// For each take of rotations, where its joints rest.
    pub(super) rests: Vec<Vec<Vec3>>,
    /// Where the file gives its frame rate, and that rate.
    pub(super) rate: Option<(Array, f64)>,
    pub(super) frame_time: f64,
    pub(super) warnings: Vec<Warning>,
}

impl Source {
    pub(in crate::formats) fn asset(&self) -> Result<Asset> {
        let (body, is_placed) = (&self.body, self.rests.is_empty());
        let reader = Reader { members: &self.bundle.members, joints: self.layout.joints };
        let frames = super::fit::sample_frames(self.takes[0].frames()).filter(|_| is_placed);
        let reference: Vec<_> =
            frames.map(|frame| reader.places(&self.takes[0], frame)).collect::<Result<_>>()?;
        let clip = |(index, take): (usize, &Take)| {
            let joints = match self.rests.get(index) {
                Some(rest) => reader.turned_tracks(take, body, rest)?,
                None => reader.placed_tracks(take, body, &reference)?,
            };
            let is_alone = self.layout.fields[0].takes() == 1;
            let name = if is_alone { self.name.clone() } else { format!("{}_{}", self.name, take.index) };
            Ok(Clip {
                name,
                frame_time: self.frame_time,
                frame_count: take.frames(),
                joints,
                morphs: Vec::new(),
                marks: None,
            })
        };
        let clips: Vec<Clip> = self.takes.iter().enumerate().map(clip).collect::<Result<_>>()?;
        let travels = self.layout.fields.iter().any(|field| field.holds != Holds::LocalRotations);
        let joint = |(index, &parent): (usize, &Option<usize>)| {
            let offset = match self.rests.first() {
                Some(rest) => body.offset(rest, index),
                None => usual_offset(&clips[0].joints[index], parent),
            };
            Joint {
                can_translate: is_placed || (index == 0 && travels),
                ..Joint::new(&body.names[index], parent, Transform::from_translation(offset))
            }
        };
        Ok(Asset {
            skeleton: Skeleton { joints: body.parents.iter().enumerate().map(joint).collect() },
            clips,
            declared_unit: matches!(self.layout.kind, Kind::Smpl { .. }).then_some(1.0),
            declared_rig: body.rig.clone(),
            declared_hinges: body.hinges.clone(),
            warnings: self.warnings.clone(),
            ..Asset::default()
        })
    }

    pub(in crate::formats) fn is_smpl(&self) -> bool {
        matches!(self.layout.kind, Kind::Smpl { .. })
    }

    /// With each take on the body that its `betas` give.
    pub(in crate::formats) fn shaped_by(&self, model: &BodyModel) -> Self {
        let mut shaped = self.clone();
        shaped.warnings.retain(|warning| warning.kind != WarningKind::BodyShape);
        if self.betas(&self.takes[0]).is_none() {
            shaped
                .warnings
                .push(WarningKind::Joints.warn("it has no `betas`, so it is put on the model's mean body"));
        }
        for (take, rest) in self.takes.iter().zip(&mut shaped.rests) {
            *rest = model.rest(&self.betas(take).unwrap_or_default());
            for hand in rest.len()..self.layout.joints {
                rest.push(rest[hand - 2] + self.body.offset(&self.body.rest, hand));
            }
        }
        shaped
    }

    /// On the bodies of `other`, of which it is an export.
    pub(in crate::formats) fn on_bodies_of(&self, other: &Self) -> Option<Self> {
        (!self.rests.is_empty() && self.rests.len() == other.rests.len())
            .then(|| Self { rests: other.rests.clone(), ..self.clone() })
    }

    /// Their mean, where a tracker gives them on each frame.
    fn betas(&self, take: &Take) -> Option<Vec<f64>> {
        let (members, first) = (&self.bundle.members, &self.layout.fields[0]);
        let own = self.layout.betas.clone().or_else(|| {
            let array = find_any(&self.arrays, &BETAS).filter(|it| it.axes.len() > 1)?;
            let (shape, is_batch) = (array.shape(), first.takes() > 1);
            let takes = shape[..shape.len() - 1].iter().position(|&it| is_batch && it == first.takes());
            let mut rows = array.clone();
            rows.axes.insert(shape.len() - 1, super::array::Axis { length: 1, stride: 0 });
            let all =
                Field::new(Holds::Numbers, &rows, Cut { takes, frames: usize::from(takes == Some(0)) }, 1)?;
            Some(all.of_numbers(Holds::Numbers, 0..all.count(), all.count()))
        });
        let Some(own) = own else { return find_any(&self.arrays, &BETAS)?.numbers(members) };
        let rows = own.take(take.index.min(own.takes() - 1)).samples(members);
        let mut sums = vec![0.0; own.count()];
        for (field, frame) in &rows {
            sums.iter_mut()
                .zip(field.raw(members, *frame, 0))
                .for_each(|(sum, it)| *sum += it / rows.len() as f64);
        }
        Some(sums)
    }

    /// The arrays with a value on each frame that no clip has, each with how many numbers that is.
    fn unused(&self) -> impl Iterator<Item = (&Array, usize)> {
        let first = &self.layout.fields[0];
        let is_read = |array: &Array| self.layout.fields.iter().any(|field| field.array.key == array.key);
        let has_frames = |it: &Array| {
            it.axes.len() > 1
                && it.shape().contains(&first.frames())
                && it.key != "rest_joints"
                && it.key != "offsets"
        };
        let unused = self.arrays.iter().filter(move |array| has_frames(array) && !is_read(array));
        unused
            .map(|array| (array, array.shape().iter().product::<usize>() / (first.takes() * first.frames())))
    }

    /// The keys of those that follow from the motion.
    pub(super) fn dependent(&self) -> impl Iterator<Item = (&str, usize)> {
        let depends = |(array, count): &(&Array, usize)| {
            let key = array.key.to_lowercase();
            array.scalar.holds_motion()
                && (*count >= 3 || key.contains("root"))
                && !UNAFFECTED.iter().any(|word| key.contains(word))
        };
        self.unused().filter(depends).map(|(array, count)| (array.key.as_str(), count))
    }

    /// Names what could be the travel or the pose of a take of rotations, and is not taken for it.
    pub(super) fn unused_motion(&self) -> Option<Warning> {
        let is_like = |&(key, count): &(&str, usize)| count == 3 || key.contains("pose");
        let keys = Vec::from_iter(self.dependent().filter(is_like).map(|(key, _)| key));
        let used = Vec::from_iter(self.layout.fields.iter().map(|field| field.array.key.as_str()));
        let travels = self.layout.fields.iter().any(|field| field.holds != Holds::LocalRotations);
        let advice = if travels { "" } else { ". It has no travel, which would be under `trans`" };
        let message =
            format!("the motion is read from {}, and not from {}{advice}", used.join(", "), keys.join(", "));
        (!keys.is_empty() && !self.rests.is_empty()).then(|| WarningKind::LeftOut.warn(message))
    }

    /// What it holds on each frame, or of the body's shape, that no clip has.
    pub(in crate::formats) fn unread(&self) -> Vec<String> {
        let has_more_joints = self.layout.betas.is_some()
            || self.layout.fields.iter().any(|field| field.joints().end > self.layout.joints);
        let shape =
            find(&self.arrays, "betas").filter(|shape| self.unused().all(|(it, _)| it.key != shape.key));
        let arrays = shape.into_iter().chain(self.unused().map(|(array, _)| array));
        let joints = has_more_joints.then(|| "the joints of the fingers and the face".to_owned());
        joints.into_iter().chain(arrays.map(|array| format!("the array {}", array.key))).collect()
    }

    /// Whether it is an `.npz`, and not a lone `.npy`.
    pub(in crate::formats) fn is_zip(&self) -> bool {
        !self.bundle.entries.is_empty()
    }

    /// Whether it has the keys of the `.smpl` container.
    pub(in crate::formats) fn is_container(&self) -> bool {
        find(&self.arrays, "bodyPose").is_some()
    }
}
