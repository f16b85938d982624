//! The volume of one bone.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::anatomy::{Anatomy, Segment};
use crate::anim::Model;
use crate::math::Hull;

/// A point of the skin, and the mesh and the vertex that it is, if any.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub place: Vec3,
    pub(in crate::rig) vertex: Option<(usize, usize)>,
}

/// A convex solid that moves with one joint. Its own space is in metres, with Y along the bone.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub joint: usize,
    pub segment: Segment,
    pub hull: Hull,
    /// The points that stick out furthest. Any first few are spread all round it.
    pub outline: Vec<Spot>,
    joint_from_shape: Affine3A,
    /// Half the length of the line along its middle, which things are pushed away from.
    half_core: f32,
}

impl Shape {
    /// The shape of `flesh`, which is in world space while the joint is at `world_from_joint`.
    pub(in crate::rig) fn around(
        flesh: &[Spot],
        (joint, world_from_joint): (usize, &Affine3A),
        body: Option<(&Anatomy, &[Affine3A])>,
        scale: f32,
    ) -> Option<Self> {
        let joint_from_world =
            Some(world_from_joint.inverse()).filter(|it| it.is_finite() && flesh.len() >= 4)?;
        let segment = body.and_then(|(anatomy, _)| anatomy.bones[joint]).unwrap_or(Segment::Trunk);
        let centroid = flesh.iter().map(|spot| spot.place).sum::<Vec3>() / flesh.len() as f32;
        let along = match (body, segment) {
            (Some((anatomy, world)), Segment::Upper(limb) | Segment::Lower(limb)) => {
                anatomy.limb(limb, world)[1 + usize::from(segment == Segment::Lower(limb))]
                    - Vec3::from(world_from_joint.translation)
            }
            (Some((anatomy, world)), Segment::Trunk | Segment::Head) => {
                anatomy.trunk(world)[1] - anatomy.trunk(world)[0]
            }
            _ => centroid - Vec3::from(world_from_joint.translation),
        };
        let world_from_shape = Affine3A::from_mat3_translation(axes(flesh, centroid, along), centroid);
        let shape_from_world = world_from_shape.inverse();
        let points: Vec<Vec3> =
            flesh.iter().map(|spot| shape_from_world.transform_point3(spot.place)).collect();
        let (hull, corners) = Hull::around(&points, 1e-3 * scale);
        // A slice of the trunk goes on into the next, so nothing should leave through its ends.
        let inset =
            hull.girth() * if matches!(segment, Segment::Head | Segment::End(_)) { 1.0 } else { 0.25 };
        Some(Self {
            joint,
            segment,
            outline: corners.into_iter().map(|index| Spot { place: points[index], ..flesh[index] }).collect(),
            joint_from_shape: joint_from_world * world_from_shape,
            half_core: (hull.half_size.y - inset).max(0.0),
            hull,
        })
    }

    /// From its own space to the world, in a pose.
    #[inline]
    pub fn placed(&self, world: &[Affine3A]) -> Affine3A {
        world[self.joint] * self.joint_from_shape
    }

    pub fn centre(&self, world: &[Affine3A]) -> Vec3 {
        world[self.joint].transform_point3(self.joint_from_shape.transform_point3(self.hull.centre))
    }

    /// From the line along its middle to `point`, in its own space.
    #[inline]
    pub fn off_core(&self, point: Vec3) -> Vec3 {
        let offset = point - self.hull.centre;
        offset.with_y(offset.y - offset.y.clamp(-self.half_core, self.half_core))
    }

    /// The height of its lowest point in a pose, as if all of it moved with its own joint.
    #[inline]
    pub fn least_height(&self, world: &[Affine3A]) -> f32 {
        let placed = self.placed(world);
        let up = Vec3::from(placed.matrix3.row(1));
        placed.translation.y + self.outline.iter().map(|spot| spot.place.dot(up)).fold(f32::MAX, f32::min)
    }

    /// Its lowest point in a pose, unless all of it is above the height `ceiling`.
    pub fn lowest(&self, model: &Model, world: &[Affine3A], ceiling: f32) -> Option<Vec3> {
        let is_near = self.centre(world).y - self.hull.radius < ceiling;
        let height = is_near.then(|| self.least_height(world)).filter(|&height| height < ceiling)?;
        let placed = self.placed(world);
        let (up, least) = (Vec3::from(placed.matrix3.row(1)), height - placed.translation.y);
        // Skin near a joint is shared between two bones, and so is not quite where one would put it.
        let near = self.outline.iter().filter(|spot| spot.place.dot(up) < least + 0.25 * self.hull.girth());
        let skinned = |spot: &Spot| match spot.vertex {
            Some((mesh, vertex)) => model.meshes[mesh].skinned_position(vertex, world),
            None => placed.transform_point3(spot.place),
        };
        near.map(skinned).min_by(|a, b| a.y.total_cmp(&b.y))
    }
}

/// Axes with Y `along` the bone, and X the way in which `flesh` is widest.
fn axes(flesh: &[Spot], centroid: Vec3, along: Vec3) -> Mat3 {
    let upright = Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y));
    let (x, z) = (upright * Vec3::X, upright * Vec3::Z);
    // Twice the angle, so that opposite sides add up.
    let doubled = |spot: &Spot| {
        let (x, z) = ((spot.place - centroid).dot(x), (spot.place - centroid).dot(z));
        glam::Vec2::new(x * x - z * z, 2.0 * x * z)
    };
    let widest = 0.5 * flesh.iter().map(doubled).sum::<glam::Vec2>().to_angle();
    Mat3::from_quat(upright * Quat::from_rotation_y(-widest))
}
