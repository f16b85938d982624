//! A stand-in for a prop.

use glam::{Affine3A, Vec3, Vec4};

use super::anatomy::{Pose, frame};
use super::colors::SOLE;
use super::finished;
use super::sculpt::{Sculpt, rings};
use crate::anim::Model;

const WOOD: Vec4 = Vec4::new(0.42, 0.2, 0.07, 1.0);

/// A staff with dark ends between two points, on a single joint.
pub(crate) fn rod([from, to]: [Vec3; 2], radius: f32) -> Model {
    let (length, mut sculpt) = (from.distance(to), Sculpt::default());
    let cap = (4.0 * radius).min(0.25 * length);
    let half = [(0.0, 0.8), (0.1 * cap, 1.25), (cap, 1.25), (1.05 * cap, 1.0)];
    let profile =
        half.into_iter().chain(half.into_iter().rev().map(|(along, width)| (length - along, width)));
    let sections: Vec<_> =
        profile.map(|(along, width)| [along, width * radius, width * radius, width * radius]).collect();
    let joint = sculpt.bind(&Pose(vec![Affine3A::IDENTITY]), 0, Affine3A::IDENTITY);
    let color =
        |point: Vec3| if point.distance(from).min(point.distance(to)) < 1.5 * cap { SOLE } else { WOOD };
    sculpt.loft(&rings(&sections, 10, 0.0, frame(from, to - from, Vec3::X)), |_| vec![(joint, 1.0)], color);
    finished(sculpt)
}
