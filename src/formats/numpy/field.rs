//! An array seen as a few numbers for each take, frame and joint.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3, Vec4};

use super::array::{Array, Axis};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

/// A joint has at most a matrix of numbers.
const WIDEST: usize = 9;

/// What the values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    WorldPositions,
    WorldRotations,
    LocalRotations,
    /// How far the root is from its rest place,
    RootShift,
    /// or from where its own rotation about the origin takes that place.
    TurnedRootShift,
    /// Numbers that are read one by one.
    Numbers,
}

/// Which of an array's axes count its takes and its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cut {
    pub(super) takes: Option<usize>,
    pub(super) frames: usize,
}

impl Cut {
    pub(super) const TAKES_FIRST: Self = Self { takes: Some(0), frames: 1 };
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) holds: Holds,
    pub(super) array: Arc<Array>,
    start: usize,
    takes: Axis,
    frames: Axis,
    /// From a frame's start to each of its numbers, joint after joint.
    offsets: Arc<[usize]>,
    /// The numbers of one joint. A rotation has 3 as an axis as long as its angle, 4 as a quaternion's x, y, z and w,
    /// and 6 or 9 as rows of a matrix.
    pub(super) width: usize,
    /// Whether those rows are its columns instead.
    pub(super) is_transposed: bool,
    pub(super) first_joint: usize,
    /// The file's numbers are this many times the true ones.
    pub(super) scale: f64,
}

impl Field {
    /// `None` unless `array` is of floats, and has frames of whole joints.
    pub(super) fn new(holds: Holds, array: &Array, cut: Cut, width: usize) -> Option<Self> {
        let frames = *array.axes.get(cut.frames)?;
        let takes =
            cut.takes.map_or(Some(Axis { length: 1, stride: 0 }), |it| array.axes.get(it).copied())?;
        if !array.scalar.holds_motion() || array.axes.iter().any(|axis| axis.length == 0) {
            return None;
        }
        let mut offsets = vec![0];
        for (_, axis) in
            array.axes.iter().enumerate().filter(|&(it, _)| it != cut.frames && Some(it) != cut.takes)
        {
            if offsets.len() * axis.length > WIDEST * (limits::JOINTS.most as usize + 1) {
                return None;
            }
            offsets =
                offsets.iter().flat_map(|at| (0..axis.length).map(move |it| at + it * axis.stride)).collect();
        }
        offsets.len().is_multiple_of(width).then(|| Self {
            holds,
            array: Arc::new(array.clone()),
            start: array.start,
            takes,
            frames,
            offsets: offsets.into(),
            width,
            is_transposed: false,
            first_joint: 0,
            scale: 1.0,
        })
    }

    pub(super) fn takes(&self) -> usize {
        self.takes.length
    }

    pub(super) fn frames(&self) -> usize {
        self.frames.length
    }

    pub(super) fn joints(&self) -> Range<usize> {
        self.first_joint..self.first_joint + self.offsets.len() / self.width
    }

    /// How many numbers a frame has.
    pub(super) fn count(&self) -> usize {
        self.offsets.len()
    }

    pub(super) fn take(&self, index: usize) -> Self {
        let takes = Axis { length: 1, ..self.takes };
        Self { start: self.start + index * self.takes.stride, takes, ..self.clone() }
    }

    pub(super) fn keep_frames(&mut self, frames: Range<usize>) {
        self.start += frames.start * self.frames.stride;
        self.frames.length = frames.len();
    }

    /// Only these of each frame's numbers, as joints of `width`.
    pub(super) fn of_numbers(
        &self,
        holds: Holds,
        numbers: impl IntoIterator<Item = usize>,
        width: usize,
    ) -> Self {
        Self {
            holds,
            offsets: numbers.into_iter().map(|it| self.offsets[it]).collect(),
            width,
            ..self.clone()
        }
    }

    /// With these of its joints, in this order.
    pub(super) fn of_joints(&self, joints: impl IntoIterator<Item = usize>) -> Self {
        let numbers = joints.into_iter().flat_map(|joint| joint * self.width..(joint + 1) * self.width);
        self.of_numbers(self.holds, numbers, self.width)
    }

    /// With each joint's numbers in this order.
    pub(super) fn reordered(&self, order: &[usize]) -> Self {
        let numbers = (0..self.count()).map(|it| it - it % self.width + order[it % self.width]);
        self.of_numbers(self.holds, numbers, self.width)
    }

    fn places(&self, frame: usize, joint: usize) -> impl Iterator<Item = usize> {
        let start = self.start + frame * self.frames.stride;
        self.offsets[(joint - self.first_joint) * self.width..][..self.width].iter().map(move |at| start + at)
    }

    /// Whatever they are.
    pub(super) fn raw(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> impl Iterator<Item = f64> {
        let bytes = &members[self.array.member];
        self.places(frame, joint)
            .map(|place| self.array.scalar.get(&bytes[place..]).unwrap_or(f64::NAN) / self.scale)
    }

    /// Zeros follow those that the joint has.
    fn numbers(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> Result<[f32; WIDEST]> {
        let mut numbers = [0.0; WIDEST];
        for (own, number) in numbers.iter_mut().zip(self.raw(members, frame, joint)) {
            if number.is_nan() || number.abs() > limits::MAGNITUDE.most as f64 {
                let array = &self.array;
                return Err(Problem::Invalid(format!(
                    "{array} holds {number:e} on frame {frame}, for joint {joint}"
                )));
            }
            *own = number as f32;
        }
        Ok(numbers)
    }

    pub(super) fn vector(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> Result<Vec3> {
        Ok(Vec3::from_slice(&self.numbers(members, frame, joint)?))
    }

    pub(super) fn rotation(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> Result<Quat> {
        let numbers = self.numbers(members, frame, joint)?;
        Ok(match self.width {
            3 => Quat::from_scaled_axis(Vec3::from_slice(&numbers)).normalize(),
            4 => Quat::from_vec4(Vec4::from_slice(&numbers).normalize_or(Vec4::W)),
            _ => {
                let first = Vec3::from_slice(&numbers).normalize_or(Vec3::X);
                let second = Vec3::from_slice(&numbers[3..]).reject_from_normalized(first);
                let second = second.normalize_or(first.any_orthonormal_vector());
                let of_columns =
                    Quat::from_mat3(&Mat3::from_cols(first, second, first.cross(second))).normalize();
                if self.is_transposed { of_columns } else { of_columns.conjugate() }
            }
        })
    }

    /// Sets as many of the joint's numbers as there are `values`.
    pub(super) fn set(
        &self,
        members: &mut [Vec<u8>],
        frame: usize,
        joint: usize,
        values: impl IntoIterator<Item: Into<f64>>,
    ) {
        for (place, value) in self.places(frame, joint).zip(values) {
            self.array.scalar.set(&mut members[self.array.member][place..], value.into() * self.scale);
        }
    }

    /// Of the numbers that give `rotation`, it takes those nearest the ones on frame `like`, to keep a curve smooth.
    pub(super) fn set_rotation(
        &self,
        members: &mut [Vec<u8>],
        [frame, like]: [usize; 2],
        joint: usize,
        rotation: Quat,
    ) {
        let (rotation, old) = (rotation.normalize(), self.numbers(members, like, joint).unwrap_or_default());
        match self.width {
            3 => {
                let (axis, angle) = rotation.to_axis_angle();
                let laps = ((Vec3::from_slice(&old).dot(axis) - angle) / TAU).round();
                self.set(members, frame, joint, (axis * (angle + TAU * laps)).to_array());
            }
            4 => self.set(
                members,
                frame,
                joint,
                (rotation * rotation.dot(Quat::from_slice(&old)).signum()).to_array(),
            ),
            _ => {
                let of_columns = if self.is_transposed { rotation } else { rotation.conjugate() };
                self.set(members, frame, joint, Mat3::from_quat(of_columns).to_cols_array());
            }
        }
    }

    /// Take and frame of some frames from all over it, on which it is neither blank nor broken.
    pub(super) fn samples(&self, members: &[Vec<u8>]) -> Vec<(Self, usize)> {
        let places = super::fit::sample_frames(self.takes() * self.frames());
        let is_sound = |(take, frame): &(Self, usize)| {
            let numbers = || take.joints().flat_map(|joint| take.raw(members, *frame, joint));
            numbers().all(f64::is_finite) && numbers().any(|it| it != 0.0)
        };
        places.map(|it| (self.take(it / self.frames()), it % self.frames())).filter(is_sound).collect()
    }
}
