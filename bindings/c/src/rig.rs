//! A skeleton with its legs found and measured.

use footlock::anim::{Influences, Mesh, Model, SkinJoint};
use footlock::glam::{Affine3A, Vec3};
use footlock::rig::SoleSize;
use std::sync::Arc;

use crate::error::{FootlockStatus, Outcome, given, guard, slice, text};
use crate::types::*;
use footlock::anim::{Asset, Clip, Joint, Skeleton};
use footlock::math::{Transform, UpAxis};
use footlock::rig::Character;
use footlock::settings::{LegNames, RigChoices};

/// A skeleton with its legs found and measured. Any number of locks, on any threads, can be made from one.
pub struct FootlockRig(pub(crate) Character, RigChoices);

/// Makes a rig. Nothing of `info` is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_new(
    info: *const FootlockRigInfo,
    rig: *mut *mut FootlockRig,
) -> FootlockStatus {
    guard(|| unsafe {
        let rig = given(rig.as_mut(), "rig")?;
        *rig = std::ptr::null_mut();
        *rig = Box::into_raw(Box::new(made_from(given(info.as_ref(), "info")?)?));
        Ok(())
    })
}

/// Frees a rig, or does nothing with null. Its locks live on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_free(rig: *mut FootlockRig) {
    if !rig.is_null() {
        drop(unsafe { Box::from_raw(rig) });
    }
}

/// How many legs it has; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_leg_count(rig: *const FootlockRig) -> usize {
    unsafe { rig.as_ref() }.map_or(0, |rig| rig.0.feet.len())
}

/// The joints of one leg. Contacts, weights and reports are in the order of these.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_leg(
    rig: *const FootlockRig,
    index: usize,
    leg: *mut FootlockLeg,
) -> FootlockStatus {
    guard(|| unsafe {
        let found = &given(rig.as_ref(), "rig")?.with_leg(index)?.rig().legs[index];
        let [hip, knee, ankle] = [found.hip, found.knee, found.ankle].map(|joint| joint as i32);
        *given(leg.as_mut(), "leg")? =
            FootlockLeg { hip, knee, ankle, toe: found.toe.map_or(-1, |toe| toe as i32) };
        Ok(())
    })
}

/// Reads the sole of one leg, as it was guessed, measured or stated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_sole(
    rig: *const FootlockRig,
    index: usize,
    sole: *mut FootlockSole,
) -> FootlockStatus {
    guard(|| unsafe {
        let character = given(rig.as_ref(), "rig")?.with_leg(index)?;
        let SoleSize { ankle_height, toe_height, heel_length, toe_length } = character.sole_size(index);
        let [ankle_height, toe_height, heel_length, toe_length] =
            [ankle_height, toe_height, heel_length, toe_length]
                .map(|metres| metres / character.detected.unit);
        *given(sole.as_mut(), "sole")? = FootlockSole { ankle_height, toe_height, heel_length, toe_length };
        Ok(())
    })
}

/// States the sole of one leg, for the locks that are made afterwards. No other thread may be using the rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_set_sole(
    rig: *mut FootlockRig,
    index: usize,
    sole: *const FootlockSole,
) -> FootlockStatus {
    guard(|| unsafe {
        let (rig, sole) = (given(rig.as_mut(), "rig")?, given(sole.as_ref(), "sole")?);
        let Character { detected, leg_length, .. } = rig.with_leg(index)?;
        let sizes = [sole.ankle_height, sole.toe_height, sole.heel_length, sole.toe_length]
            .map(|size| size * detected.unit);
        if !sizes.iter().all(|size| size.abs() < *leg_length) || sizes[2].min(sizes[3]) < 0.0 {
            return Err(FootlockStatus::BadArgument
                .because("a sole's sizes must be less than a leg's, and its lengths not negative"));
        }
        let [ankle_height, toe_height, heel_length, toe_length] = sizes;
        rig.0.set_sole_size(index, SoleSize { ankle_height, toe_height, heel_length, toe_length });
        Ok(())
    })
}

/// Measures every sole on these vertices instead, which should include all of the feet's. It acts as
/// `footlock_rig_set_sole` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_set_skin(
    rig: *mut FootlockRig,
    vertices: *const FootlockVertex,
    count: usize,
) -> FootlockStatus {
    guard(|| unsafe {
        let (rig, mut mesh) = (given(rig.as_mut(), "rig")?, Mesh::default());
        let rest = rig.0.skeleton().world_pose(&rig.0.skeleton().rest_pose(), Affine3A::IDENTITY);
        for vertex in slice(vertices, count, "vertices")? {
            let joint = u16::try_from(vertex.joint)
                .ok()
                .filter(|&joint| usize::from(joint) < rest.len() && Vec3::from(vertex.place).is_finite());
            let joint = joint.ok_or_else(|| {
                FootlockStatus::BadArgument.because("a vertex has no joint, or is not finite")
            })?;
            mesh.positions.push(rest[usize::from(joint)].transform_point3(vertex.place.into()));
            mesh.influences.push(Influences::from_pairs([(joint, 1.0)]));
        }
        mesh.normals = vec![Vec3::Y; count];
        mesh.skin = rest
            .iter()
            .enumerate()
            .map(|(joint, placed)| SkinJoint { joint, joint_from_mesh: placed.inverse() })
            .collect();
        let model =
            Arc::new(Model { meshes: Vec::from_iter((count > 0).then_some(mesh)), ..Model::default() });
        *rig = measured(Asset { model, ..Asset::clone(&rig.0.asset) }, rig.1.clone())?;
        Ok(())
    })
}

impl FootlockRig {
    fn with_leg(&self, index: usize) -> Outcome<&Character> {
        (index < self.0.feet.len())
            .then_some(&self.0)
            .ok_or_else(|| FootlockStatus::BadArgument.because(format_args!("there is no leg {index}")))
    }
}

unsafe fn made_from(info: &FootlockRigInfo) -> Outcome<FootlockRig> {
    let up = match info.up {
        FOOTLOCK_UP_Y => UpAxis::Y,
        FOOTLOCK_UP_Z => UpAxis::Z,
        other => return Err(FootlockStatus::BadArgument.because(format_args!("{other} is no up axis"))),
    };
    let legs = unsafe { slice(info.legs, info.leg_count, "legs") }?;
    let mut joints = Vec::new();
    for (index, joint) in unsafe { slice(info.joints, info.joint_count, "joints") }?.iter().enumerate() {
        // Legs are chosen by name, and the game's names need not be unique.
        let name = match legs.is_empty() && !joint.name.is_null() {
            true => unsafe { text(joint.name, "a joint's name") }?.to_owned(),
            false => name_of(index as i32),
        };
        joints.push(Joint::new(name, usize::try_from(joint.parent).ok(), finite(joint.rest)?));
    }
    let poses = unsafe { poses(info.sample_poses, info.sample_count, joints.len()) }?;
    let clips = Vec::from_iter((!poses.is_empty()).then(|| Clip::from_poses("samples", &poses, 1.0 / 30.0)));

    let names = |(index, leg): (usize, &FootlockLeg)| {
        let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(name_of);
        let toe = (leg.toe >= 0).then(|| name_of(leg.toe));
        LegNames { name: format!("number {index}"), hip, knee, ankle, toe, toe_end: None }
    };
    let legs = (!legs.is_empty()).then(|| legs.iter().enumerate().map(names).collect());
    let choices =
        RigChoices { unit: Some(info.metres_per_unit), up: Some(up), legs, ..RigChoices::default() };
    let asset = Asset { skeleton: Skeleton { joints }, clips, ..Asset::default() };
    measured(asset, choices)
}

fn measured(asset: Asset, choices: RigChoices) -> Outcome<FootlockRig> {
    let mut character =
        Character::new(Arc::new(asset), &choices).map_err(|error| FootlockStatus::BadRig.because(error))?;
    if character.feet.is_empty() {
        return Err(FootlockStatus::BadRig.because("no legs were found; give their joints"));
    }
    character.stand_on_origin();
    Ok(FootlockRig(character, choices))
}

pub(crate) unsafe fn poses(
    first: *const FootlockTransform,
    count: usize,
    joints: usize,
) -> Outcome<Vec<Vec<Transform>>> {
    let poses = unsafe { slice(first, count.saturating_mul(joints), "poses") }?.chunks(joints.max(1));
    poses.map(|pose| pose.iter().copied().map(finite).collect()).collect()
}

fn name_of(joint: i32) -> String {
    format!("joint {joint}")
}

fn finite(transform: FootlockTransform) -> Outcome<Transform> {
    let transform = Some(Transform::from(transform)).filter(|it| it.to_affine().is_finite());
    transform.ok_or_else(|| FootlockStatus::BadRig.because("a joint's transform is not finite"))
}
