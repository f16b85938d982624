//! Joints that the user, or the file's own map, gave by name.

use super::body::Body;
use crate::anim::Skeleton;
use crate::rig::{Leg, RigError};
use crate::settings::LegNames;

pub(super) fn legs(body: &Body, names: &[LegNames]) -> Result<Vec<Leg>, RigError> {
    let mut legs: Vec<Leg> = Vec::new();
    for names in names {
        let find = |name: &String| find_own(body, name);
        let leg = Leg {
            name: names.name.clone(),
            hip: find(&names.hip)?,
            knee: find(&names.knee)?,
            ankle: find(&names.ankle)?,
            toe: names.toe.as_ref().map(find).transpose()?,
            toe_end: names.toe_end.as_ref().map(find).transpose()?,
        };
        if let Some(reason) = fault(body, &leg, &legs) {
            return Err(RigError::BadLeg { leg: leg.name, reason });
        }
        legs.push(leg);
    }
    Ok(legs)
}

pub(super) fn pelvis(body: &Body, name: &str, legs: &[Leg]) -> Result<usize, RigError> {
    let pelvis = find_own(body, name)?;
    match legs.iter().find_map(|leg| Some((leg, not_under(body.skeleton, leg.hip, pelvis)?))) {
        Some((leg, reason)) => Err(RigError::BadLeg { leg: leg.name.clone(), reason }),
        None => Ok(pelvis),
    }
}

fn find_own(body: &Body, name: &str) -> Result<usize, RigError> {
    body.find(name).map_or_else(|| find_joint(body.skeleton, name), Ok)
}

pub(crate) fn find_joint(skeleton: &Skeleton, name: &str) -> Result<usize, RigError> {
    skeleton.find(name).ok_or_else(|| {
        let likeness =
            |other: &&String| strsim::normalized_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let names = skeleton.joints.iter().map(|joint| &joint.name).filter(|other| likeness(other) > 0.3);
        let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).cloned();
        RigError::UnknownJoint { name: name.to_owned(), nearest }
    })
}

/// Why `leg` cannot join `others`.
fn fault(body: &Body, leg: &Leg, others: &[Leg]) -> Option<String> {
    let skeleton = body.skeleton;
    let order =
        [(Some(leg.knee), leg.hip), (leg.toe, leg.ankle), (leg.toe_end, leg.toe.unwrap_or(leg.ankle))];
    if let Some(reason) = order.into_iter().find_map(|(joint, above)| not_under(skeleton, joint?, above)) {
        return Some(reason);
    }
    let shares_joints = |other: &Leg| {
        other.ankle == leg.ankle
            || skeleton.is_under(other.hip, leg.hip)
            || skeleton.is_under(leg.hip, other.hip)
    };
    let reason = if skeleton.is_under(leg.knee, leg.ankle) {
        "its heel must come after its knee"
    } else if !body.can_bend(leg) {
        "its thigh or its shin has next to no length"
    } else if others.iter().any(|other| other.name == leg.name) {
        "another leg has the same name"
    } else if others.iter().any(shares_joints) {
        "it shares joints with another leg"
    } else if body.fork_of(others.iter().chain([leg])).is_none() {
        "all the hips must hang under one joint"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

pub(crate) fn not_under(skeleton: &Skeleton, joint: usize, above: usize) -> Option<String> {
    (joint == above || !skeleton.is_under(joint, above)).then(|| {
        format!("\"{}\" does not hang under \"{}\"", skeleton.joints[joint].name, skeleton.joints[above].name)
    })
}
