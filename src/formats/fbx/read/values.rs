//! ufbx's values as ours.

use glam::{Affine3A, DQuat, DVec3, Quat, Vec3};

use crate::math::Transform;

/// ufbx lists nodes with parents first, so a node's `typed_id` is its joint.
pub(super) fn joint_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub(super) fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(x, y, z, w).normalize().as_quat()
}

/// `None` where it is not finite.
pub(super) fn transform(transform: &ufbx::Transform) -> Option<Transform> {
    let rotation = rotation(transform.rotation);
    let local =
        Transform { translation: vector(transform.translation), rotation, scale: vector(transform.scale) };
    local.to_affine().is_finite().then_some(local)
}

pub(super) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|value| value as f32))
}
