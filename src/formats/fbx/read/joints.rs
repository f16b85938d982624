//! One node's motion in one take.

use glam::{Quat, Vec3};

use super::values::{rotation, transform, vector};
use crate::anim::{JointTracks, Track};
use crate::formats::error::{Problem, Result};
use crate::formats::fbx::space::NodeSpace;
use crate::formats::fbx::space::Property;
use crate::math::Transform;

/// The tracks of `node`, as Autodesk's reader plays the `anim` of `take`, and whether its limits had a say in them.
pub(super) fn tracks(
    take: &ufbx::AnimStack,
    anim: &ufbx::Anim,
    (node, space): (&ufbx::Node, &NodeSpace),
    times: &[f64],
) -> Result<(JointTracks, bool)> {
    let mut tracks = unlimited_tracks(take, anim, (node, space), times)?;
    let Some([least, most]) = space.limits else { return Ok((tracks, false)) };
    let angles = |&time: &f64| {
        let ufbx::Vec4 { x, y, z, .. } =
            ufbx::evaluate_prop(anim, &node.element, Property::Rotation.name(), time).value_vec4;
        vector(ufbx::Vec3 { x, y, z })
    };
    let angles: Vec<Vec3> = times.iter().map(angles).collect();
    let is_clamped = angles.iter().any(|&angles| space.exceeds_limits(angles));
    if is_clamped {
        let turn = |degrees: Vec3| {
            let [x, y, z] = degrees.as_dvec3().to_array();
            space.pre_rotation
                * rotation(ufbx::euler_to_quat(ufbx::Vec3 { x, y, z }, node.rotation_order))
                * space.post_rotation.inverse()
        };
        // Only the difference is applied, which keeps whatever else the reader has put into the rotation.
        let limited = |(frame, &angles): (usize, &Vec3)| {
            tracks.rotation.at(frame) * turn(angles).inverse() * turn(angles.max(least).min(most))
        };
        tracks.rotation = Track::new(angles.iter().enumerate().map(limited).collect());
    }
    Ok((tracks, is_clamped))
}

fn unlimited_tracks(
    take: &ufbx::AnimStack,
    anim: &ufbx::Anim,
    (node, space): (&ufbx::Node, &NodeSpace),
    times: &[f64],
) -> Result<JointTracks> {
    let evaluated = |time: f64| transform(&ufbx::evaluate_transform(anim, node, time));
    let agrees = |tracks: &JointTracks| {
        let frame = times.len() / 2;
        let is_near = |wanted: Transform| {
            wanted.to_affine().abs_diff_eq(tracks.at(frame).to_affine(), 1e-6 * wanted.scale.length())
        };
        // ufbx may give a node that has no translation of its own that of the next node.
        let has_curves = anim
            .layers
            .iter()
            .any(|layer| layer.find_anim_prop(&node.element, Property::Translation.name()).is_some());
        let own = tracks.translation.at(frame);
        let mended =
            |wanted: Transform| if has_curves { wanted } else { Transform { translation: own, ..wanted } };
        evaluated(times[frame]).map(mended).is_some_and(is_near)
    };
    let in_full = || {
        let locals: Option<Vec<_>> = times.iter().map(|&time| evaluated(time)).collect();
        locals.map(|locals| JointTracks::from_transforms(&locals))
    };
    plain_tracks(anim, node, space, times).filter(agrees).or_else(in_full).ok_or_else(|| {
        Problem::Invalid(format!(
            "take \"{}\": the motion of \"{}\" is not finite",
            take.element.name, node.element.name
        ))
    })
}

/// Most nodes have no pivots, and their curves are simply their transform. Reading those is much quicker
/// than having ufbx look up every property on every frame.
fn plain_tracks(
    anim: &ufbx::Anim,
    node: &ufbx::Node,
    space: &NodeSpace,
    times: &[f64],
) -> Option<JointTracks> {
    let layer = anim.layers.iter().next().filter(|_| anim.layers.len() == 1)?;
    let is_plain = |curves: &ufbx::AnimProp| {
        let name = &*curves.prop_name;
        name.starts_with("Lcl ") || !(name.contains("Rotation") || name.contains("Scaling"))
    };
    let is_helped = node.is_scale_helper || node.has_adjust_transform || space.helpers.parent.is_some();
    if is_helped
        || space.has_pivots()
        || space.rotation_offset != Vec3::ZERO
        || node.adjust_mirror_axis != ufbx::MirrorAxis::None
        || node.rotation_order == ufbx::RotationOrder::Spheric
        || !layer.find_anim_props(&node.element).iter().all(is_plain)
    {
        return None;
    }
    let curves = |property: Property| layer.find_anim_prop(&node.element, property.name());
    let order = if node.use_rotation_space { node.rotation_order } else { ufbx::RotationOrder::Xyz };
    let finite = |value: ufbx::Vec3| Some(vector(value)).filter(|value| value.is_finite());
    let turn = |degrees: ufbx::Vec3| {
        let own = space.pre_rotation
            * rotation(ufbx::euler_to_quat(degrees, order))
            * space.post_rotation.inverse();
        Some(own).filter(|own: &Quat| own.is_finite())
    };
    let rest = transform(&node.local_transform)?;
    Some(JointTracks {
        translation: sampled(curves(Property::Translation), rest.translation, times, finite)?,
        rotation: sampled(curves(Property::Rotation), rest.rotation, times, turn)?,
        scale: sampled(curves(Property::Scaling), rest.scale, times, finite)?,
    })
}

fn sampled<T: Copy + PartialEq>(
    curves: Option<&ufbx::AnimProp>,
    rest: T,
    times: &[f64],
    convert: impl Fn(ufbx::Vec3) -> Option<T>,
) -> Option<Track<T>> {
    let Some(curves) = curves else { return Some(Track::constant(rest)) };
    let at = |&time: &f64| convert(ufbx::evaluate_anim_value_vec3(&curves.anim_value, time));
    let is_flat = |curve: &ufbx::Ref<ufbx::AnimCurve>| {
        let level = |key: &ufbx::Keyframe| {
            key.value == curve.keyframes[0].value && key.left.dy == 0.0 && key.right.dy == 0.0
        };
        curve.keyframes.iter().all(level)
    };
    let count = if curves.anim_value.curves.iter().flatten().all(is_flat) { 1 } else { times.len() };
    times[..count].iter().map(at).collect::<Option<_>>().map(Track::new)
}
