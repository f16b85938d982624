//! A skeleton with its legs found and measured.

use std::sync::Arc;

use crate::error::{FootlockStatus, Outcome, given, guard, slice, text};
use crate::types::*;
use footlock::anim::{Asset, Clip, Joint, Skeleton};
use footlock::math::{Transform, UpAxis};
use footlock::rig::Character;
use footlock::settings::{LegNames, RigChoices};

/// A skeleton with its legs found and measured. Any number of locks, on any threads, can be made from one.
pub struct FootlockRig(pub(crate) Character);

/// Makes a rig. Nothing of `info` is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_rig_new(
    info: *const FootlockRigInfo,
    rig: *mut *mut FootlockRig,
) -> FootlockStatus {
    guard(|| unsafe {
        let rig = given(rig.as_mut(), "rig")?;
        *rig = std::ptr::null_mut();
        *rig = Box::into_raw(Box::new(FootlockRig(character(given(info.as_ref(), "info")?)?)));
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
        let found = given(rig.as_ref(), "rig")?.0.rig().legs.get(index);
        let found = found
            .ok_or_else(|| FootlockStatus::BadArgument.because(format_args!("there is no leg {index}")))?;
        let [hip, knee, ankle] = [found.hip, found.knee, found.ankle].map(|joint| joint as i32);
        *given(leg.as_mut(), "leg")? =
            FootlockLeg { hip, knee, ankle, toe: found.toe.map_or(-1, |toe| toe as i32) };
        Ok(())
    })
}

unsafe fn character(info: &FootlockRigInfo) -> Outcome<Character> {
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
    let count = info.sample_count.saturating_mul(joints.len());
    let samples = unsafe { slice(info.sample_poses, count, "sample_poses") }?.chunks(joints.len().max(1));
    let poses: Vec<Vec<Transform>> =
        samples.map(|pose| pose.iter().copied().map(finite).collect()).collect::<Outcome<_>>()?;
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
    match Character::new(Arc::new(asset), &choices) {
        Ok(character) if character.feet.is_empty() => {
            Err(FootlockStatus::BadRig.because("no legs were found; give their joints"))
        }
        made => made.map_err(|error| FootlockStatus::BadRig.because(error)),
    }
}

fn name_of(joint: i32) -> String {
    format!("joint {joint}")
}

fn finite(transform: FootlockTransform) -> Outcome<Transform> {
    let transform = Some(Transform::from(transform)).filter(|it| it.to_affine().is_finite());
    transform.ok_or_else(|| FootlockStatus::BadRig.because("a joint's transform is not finite"))
}
