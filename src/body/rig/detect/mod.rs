//! Guessing a file's legs, pelvis, unit and up axis.

mod body;
mod by_name;
mod by_shape;
mod chosen;
mod space;
mod words;

pub(crate) use body::Body;
pub(crate) use chosen::{find_joint, not_under};
use words::Role;
pub(crate) use words::{Side, sided_words};

use super::{Basis, Leg, Rig, RigChoices, RigError};
use crate::body::anim::{Asset, Up};

/// A rig, the space it moves in, and how each was arrived at.
#[derive(Clone, Debug, PartialEq)]
pub struct Detected {
    /// It has no legs where none were found.
    pub rig: Rig,
    /// Metres to one model unit.
    pub unit: f32,
    /// The up axis of model space.
    pub up: Up,
    /// Where the legs came from.
    pub legs_basis: Basis,
    /// Where the pelvis came from.
    pub pelvis_basis: Basis,
    /// Where the unit came from.
    pub unit_basis: Basis,
    /// Where the up axis came from.
    pub up_basis: Basis,
    /// What the file declares that was not believed, and choices that look like mistakes.
    pub warnings: Vec<String>,
}

/// Finds whatever `choices` leaves open. It fails only on a choice that cannot be used.
pub fn detect(asset: &Asset, choices: &RigChoices) -> Result<Detected, RigError> {
    let body = Body::new(asset);
    let mut warnings = Vec::new();
    let (mut legs, legs_basis) = match &choices.legs {
        Some(names) => (chosen::legs(&body, names)?, Basis::User),
        None => guess_legs(asset, &body, choices.up.or(asset.declared_up), &mut warnings),
    };
    let (up, up_basis) = match choices.up {
        Some(up) => (up, Basis::User),
        None => space::up_axis(&body, &legs, asset.declared_up, &mut warnings),
    };
    let (unit, unit_basis) = match choices.unit {
        Some(unit) if (1e-6..=1e3).contains(&unit) => (unit, Basis::User),
        Some(unit) => return Err(RigError::BadUnit(unit)),
        None => space::unit(&body, &legs, asset.declared_unit, &mut warnings),
    };
    warnings.extend(space::doubts(&body, &legs, choices));
    if matches!(legs_basis, Basis::Names | Basis::Shape) {
        by_shape::add_other_legs(&body, up, &mut legs);
    }
    let (pelvis, pelvis_basis) = match &choices.pelvis {
        Some(name) => (Some(chosen::pelvis(&body, name, &legs)?), Basis::User),
        None => guess_pelvis(asset, &body, &legs),
    };
    let rig = Rig { pelvis, legs };
    Ok(Detected { rig, unit, up, legs_basis, pelvis_basis, unit_basis, up_basis, warnings })
}

fn guess_legs(asset: &Asset, body: &Body, up: Option<Up>, warnings: &mut Vec<String>) -> (Vec<Leg>, Basis) {
    if let Some(declared) = asset.declared_rig.as_ref().filter(|declared| !declared.legs.is_empty()) {
        match chosen::legs(body, &declared.legs) {
            Ok(legs) => {
                return (legs.into_iter().map(|leg| body.with_toe_end(leg)).collect(), Basis::Declared);
            }
            Err(error) => warnings.push(format!("the file's humanoid map is ignored: {error}")),
        }
    }
    let named = by_name::legs(body);
    if named.len() >= 2 {
        return (named, Basis::Names);
    }
    match by_shape::legs(body, up) {
        shaped if !shaped.is_empty() => (shaped, Basis::Shape),
        _ if !named.is_empty() => (named, Basis::Names),
        _ => (Vec::new(), Basis::Assumed),
    }
}

/// The lowest joint that moves the legs and the upper body together.
fn guess_pelvis(asset: &Asset, body: &Body, legs: &[Leg]) -> (Option<usize>, Basis) {
    let skeleton = body.skeleton;
    let Some(fork) = body.fork_of(legs) else { return (None, Basis::Assumed) };
    let declared = asset.declared_rig.as_ref().and_then(|rig| skeleton.find(rig.pelvis.as_ref()?));
    if let Some(pelvis) = declared.filter(|&pelvis| skeleton.is_under(fork, pelvis)) {
        return (Some(pelvis), Basis::Declared);
    }
    // Daz and Character Creator hang the legs and the spine from different joints.
    let has_head = body.bones().any(|joint| body.role(joint) == Some(Role::Head));
    let carries_torso = |&candidate: &usize| {
        body.descendants(candidate).into_iter().any(|joint| {
            let is_leg =
                legs.iter().any(|leg| skeleton.is_under(joint, leg.hip) || skeleton.is_under(leg.hip, joint));
            !is_leg && (!has_head || body.role(joint) == Some(Role::Head))
        })
    };
    let bones_up_from = |joint| skeleton.lineage(joint).take_while(|&joint| skeleton.joints[joint].is_bone);
    let lowest = bones_up_from(fork).find(carries_torso).unwrap_or(fork);
    // Biped hangs the thighs from the spine, just above the pelvis.
    match bones_up_from(lowest)
        .take(2)
        .find(|&joint| matches!(body.role(joint), Some(Role::Pelvis | Role::Hip)))
    {
        Some(named) => (Some(named), Basis::Names),
        None => (Some(lowest), Basis::Shape),
    }
}
