//! An array seen as one value for each frame and joint.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::array::{Array, Axis};
use crate::formats::bones::rotation_of;
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

/// What the values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    WorldPositions,
    WorldRotations,
    /// As matrices, or as axes whose lengths are their angles.
    LocalRotations,
    /// How far the root is from its rest place.
    RootShift,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) holds: Holds,
    /// Its axes are frame, joint, and three numbers or a matrix's rows and columns.
    pub(super) array: Array,
    pub(super) first_joint: usize,
}

impl Field {
    /// `None` unless `array` has such a shape, or is frames × the numbers of all the joints in a row.
    pub(super) fn new(holds: Holds, mut array: Array, first_joint: usize) -> Option<Self> {
        if let [frames, Axis { length, stride }] = array.axes[..]
            && length % 3 == 0
        {
            array.axes =
                vec![frames, Axis { length: length / 3, stride: 3 * stride }, Axis { length: 3, stride }];
        }
        let fits = match array.shape()[..] {
            [(1..), (1..), 3] => holds != Holds::WorldRotations,
            [(1..), (1..), 3, 3] => matches!(holds, Holds::WorldRotations | Holds::LocalRotations),
            _ => false,
        };
        (fits && array.scalar.holds_motion()).then_some(Self { holds, array, first_joint })
    }

    pub(super) fn frames(&self) -> usize {
        self.array.axes[0].length
    }

    pub(super) fn joints(&self) -> Range<usize> {
        self.first_joint..self.first_joint + self.array.axes[1].length
    }

    fn is_matrix(&self) -> bool {
        self.array.axes.len() == 4
    }

    /// Where each number of a vector lies, or of one column of a matrix.
    fn places(&self, frame: usize, joint: usize, column: usize) -> [usize; 3] {
        let axes = &self.array.axes;
        let start = self.array.start + frame * axes[0].stride + (joint - self.first_joint) * axes[1].stride;
        [0, 1, 2].map(|row| start + row * axes[2].stride + axes.get(3).map_or(0, |axis| column * axis.stride))
    }

    fn column(&self, members: &[Vec<u8>], frame: usize, joint: usize, column: usize) -> Result<Vec3> {
        let number =
            |place: usize| self.array.scalar.get(&members[self.array.member][place..]).unwrap_or(f64::NAN);
        let numbers = self.places(frame, joint, column).map(number);
        match numbers
            .into_iter()
            .find(|number| number.is_nan() || number.abs() > limits::MAGNITUDE.most as f64)
        {
            Some(bad) => Err(Problem::Invalid(format!(
                "{} holds {bad:e} on frame {frame}, for joint {joint}",
                self.array
            ))),
            None => Ok(numbers.map(|number| number as f32).into()),
        }
    }

    pub(super) fn vector(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> Result<Vec3> {
        self.column(members, frame, joint, 0)
    }

    pub(super) fn rotation(&self, members: &[Vec<u8>], frame: usize, joint: usize) -> Result<Quat> {
        let column = |column| self.column(members, frame, joint, column);
        Ok(match self.is_matrix() {
            true => rotation_of(&Affine3A::from_mat3(Mat3::from_cols(column(0)?, column(1)?, column(2)?))),
            false => Quat::from_scaled_axis(column(0)?).normalize(),
        })
    }

    fn set_column(&self, members: &mut [Vec<u8>], frame: usize, joint: usize, column: usize, value: Vec3) {
        for (place, number) in self.places(frame, joint, column).into_iter().zip(value.to_array()) {
            self.array.scalar.set(&mut members[self.array.member][place..], number.into());
        }
    }

    pub(super) fn set_vector(&self, members: &mut [Vec<u8>], frame: usize, joint: usize, value: Vec3) {
        self.set_column(members, frame, joint, 0, value);
    }

    pub(super) fn set_rotation(&self, members: &mut [Vec<u8>], frame: usize, joint: usize, rotation: Quat) {
        if self.is_matrix() {
            let matrix = Mat3::from_quat(rotation.normalize());
            return (0..3)
                .for_each(|column| self.set_column(members, frame, joint, column, matrix.col(column)));
        }
        // Of the angles that give this rotation, the one nearest the old keeps the curve smooth.
        let old = self.vector(members, frame, joint).unwrap_or_default();
        let (axis, angle) = rotation.normalize().to_axis_angle();
        self.set_vector(
            members,
            frame,
            joint,
            axis * (angle + TAU * ((old.dot(axis) - angle) / TAU).round()),
        );
    }
}
