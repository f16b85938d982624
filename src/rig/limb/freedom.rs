//! How a joint may turn: as its file declares, or as its motion shows.

use glam::{Mat3, Quat, Vec3, Vec4};

use crate::anim::{Asset, Clip, DeclaredHinge};
use crate::math::percentile;

/// About this many frames are looked at.
const SAMPLES: usize = 300;
/// A joint is still if it strays by less than this many radians (RMS),
const STILL: f32 = 0.007;
/// and moves from this.
const MOVING: f32 = 0.04;
/// A hinge strays from its axis by less than this.
const PLAY: f32 = 0.012;
/// A hinge may go this many radians beyond the range that it shows.
const BEYOND_SHOWN: f32 = 0.52;
/// Any way in which a ball joint shows no motion counts as this many radians of it.
const LEAST_GIVE: f32 = 0.03;

/// One way for a joint to turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axis {
    /// A unit vector in the joint's own space.
    pub direction: Vec3,
    /// How much of a correction it takes, against other axes.
    pub give: f32,
}

#[derive(Clone, Debug)]
pub(super) enum Freedom {
    Rigid,
    /// Its `range` is in radians from the local rotation `zero`. One that `is_exact` is put back on its axis.
    Hinge {
        axis: Axis,
        zero: Quat,
        range: [f32; 2],
        is_exact: bool,
    },
    /// It usually has the local rotation `mean`.
    Ball {
        axes: [Axis; 3],
        mean: Quat,
    },
}

/// How far `rotation` is from `zero` about `direction`, in radians.
pub(super) fn angle_about(direction: Vec3, zero: Quat, rotation: Quat) -> f32 {
    let turn = zero.conjugate() * rotation;
    2.0 * (turn.xyz().dot(direction) * turn.w.signum()).atan2(turn.w.abs())
}

/// Frames from all over `clips`. The first of each may be a reference pose.
fn samples(clips: &[Clip]) -> impl Iterator<Item = (&Clip, usize)> {
    let frames = clips.iter().flat_map(|clip| (1..clip.frame_count).map(move |frame| (clip, frame)));
    let stride = clips.iter().map(|clip| clip.frame_count).sum::<usize>().div_ceil(SAMPLES);
    frames.step_by(stride.max(1))
}

/// What some clips show of one joint.
pub(super) struct Shown {
    /// Those that it turns about most come first, each with its RMS angle as its give.
    axes: [Axis; 3],
    mean: Quat,
    /// About the first axis, from that mean.
    range: [f32; 2],
    declared: Option<DeclaredHinge>,
}

impl Shown {
    pub fn new(asset: &Asset, clips: &[Clip], joint: usize) -> Self {
        let rest = asset.skeleton.joints[joint].rest.rotation;
        let rotations =
            Vec::from_iter(samples(clips).map(|(clip, frame)| clip.joints[joint].rotation.at(frame)));
        let first = rotations.first().copied().unwrap_or(rest);
        let sum: Vec4 = rotations.iter().map(|&it| Vec4::from(it) * it.dot(first).signum()).sum();
        let mean = sum.try_normalize().map_or(rest, Quat::from_vec4);
        let from_mean =
            |&rotation: &Quat| (mean.conjugate() * rotation * mean.dot(rotation).signum()).to_scaled_axis();
        let turns = Vec::from_iter(rotations.iter().map(from_mean));
        let outer = |turn: &Vec3| Mat3::from_cols(turn * turn.x, turn * turn.y, turn * turn.z);
        let axes = principal_axes(turns.iter().map(outer).sum::<Mat3>() / turns.len().max(1) as f32);
        let end = |share: f32| {
            percentile(turns.iter().map(|turn| turn.dot(axes[0].direction)), share).unwrap_or(0.0)
        };
        let declared = asset.declared_hinges.iter().find(|hinge| hinge.joint == joint).copied();
        Self { axes, mean, range: [end(0.0), end(1.0)], declared }
    }

    pub fn is_still(&self) -> bool {
        self.declared.is_none() && self.axes[0].give < STILL
    }

    pub fn moves(&self) -> bool {
        self.axes[0].give > MOVING
    }

    pub fn is_hinge(&self) -> bool {
        self.declared.is_some() || (self.moves() && self.axes[1].give < PLAY.min(0.1 * self.axes[0].give))
    }

    pub fn hinge_axis(&self) -> Option<Vec3> {
        self.is_hinge().then(|| self.declared.map_or(self.axes[0].direction, |it| it.axis))
    }

    /// Free every way, though most in those that it shows.
    pub fn as_ball(&self) -> Freedom {
        Freedom::Ball {
            axes: self.axes.map(|axis| Axis { give: axis.give + LEAST_GIVE, ..axis }),
            mean: self.mean,
        }
    }

    pub fn freedom(&self) -> Freedom {
        let axis = Axis { give: self.axes[0].give + LEAST_GIVE, ..self.axes[0] };
        match self.declared {
            Some(DeclaredHinge { axis: direction, zero, range, .. }) => {
                Freedom::Hinge { axis: Axis { direction, ..axis }, zero, range, is_exact: true }
            }
            None if self.is_hinge() => {
                let range = [self.range[0] - BEYOND_SHOWN, self.range[1] + BEYOND_SHOWN];
                Freedom::Hinge { axis, zero: self.mean, range, is_exact: false }
            }
            None if self.is_still() => Freedom::Rigid,
            None => self.as_ball(),
        }
    }
}

/// The eigenvectors of a `covariance`, largest first, each with the root of its eigenvalue.
fn principal_axes(covariance: Mat3) -> [Axis; 3] {
    let largest = |matrix: Mat3, fallback: Vec3| {
        let size = |matrix: Mat3| matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
        // Repeated squaring leaves only the largest.
        let power = (0..10).fold(matrix, |matrix, _| (matrix / size(matrix)) * (matrix / size(matrix)));
        let columns = [power.x_axis, power.y_axis, power.z_axis].into_iter();
        columns.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(fallback).normalize_or(fallback)
    };
    let first = largest(covariance, Vec3::X);
    let across = Mat3::IDENTITY - Mat3::from_cols(first * first.x, first * first.y, first * first.z);
    let second = largest(across * covariance * across, Vec3::ZERO).reject_from_normalized(first);
    let second = second
        .try_normalize()
        .filter(|it| it.dot(first).abs() < 1e-3)
        .unwrap_or(first.any_orthonormal_vector());
    [first, second, first.cross(second)]
        .map(|direction| Axis { direction, give: direction.dot(covariance * direction).max(0.0).sqrt() })
}
