//! Guessing a file's legs, pelvis, unit and up axis.

mod actors;
mod body;
mod by_name;
mod by_shape;
mod chosen;
mod creature;
mod limbs;
mod other_legs;
mod unit;
mod up;
mod words;

pub use actors::{Actor, actors};
pub(crate) use body::Body;
pub(crate) use chosen::{find_joint, not_under};
use words::Role;
pub(crate) use words::{Side, sided_words};

use super::{Basis, Leg, Rig, RigError};
use crate::anim::{Asset, RigNames};
use crate::math::UpAxis;
use crate::settings::RigChoices;
use crate::warning::{Warning, WarningKind};

/// A rig, the space it moves in, and how each was arrived at.
#[derive(Clone, Debug, PartialEq)]
pub struct Detected {
    /// It has no legs where none were found.
    pub rig: Rig,
    /// Whether its legs are an animal's: there are more than two, or they have hocks.
    pub is_creature: bool,
    /// Metres to one model unit.
    pub unit: f32,
    /// The up axis of model space.
    pub up: UpAxis,
    /// Where the legs came from.
    pub legs_basis: Basis,
    /// Where the pelvis came from.
    pub pelvis_basis: Basis,
    /// Where the unit came from.
    pub unit_basis: Basis,
    /// Where the up axis came from.
    pub up_basis: Basis,
    /// What the file declares that was not believed, and choices that look like mistakes.
    pub warnings: Vec<Warning>,
}

/// Finds whatever `choices` leaves open. It fails only on a choice or a hierarchy that cannot be used.
pub fn detect(asset: &Asset, choices: &RigChoices) -> Result<Detected, RigError> {
    let mut parents =
        asset.skeleton.joints.iter().enumerate().filter_map(|(joint, it)| Some((joint, it.parent?)));
    if let Some((joint, parent)) = parents.find(|(joint, parent)| parent >= joint) {
        return Err(RigError::ParentOutOfOrder { joint, parent });
    }
    let mut body = Body::new(asset);
    let actors = actors::find(&mut body);
    let actor = choices.actor.as_deref().map(|wanted| Actor::find(&actors, wanted)).transpose()?.unwrap_or(0);
    let mut warnings = Vec::new();
    let (declared_up, likely_up) = (asset.declared_up, choices.up.or(asset.declared_up));
    body.keep_to(Actor::joints_left_to(&actors, 0, &asset.skeleton));
    let find_legs = |body: &Body, is_first: bool, warnings: &mut Vec<Warning>| match &choices.legs {
        Some(names) if is_first == (actor == 0) => chosen::legs(body, names).map(|legs| (legs, Basis::User)),
        _ => Ok(guess_legs(asset.declared_rig.as_ref().filter(|_| is_first), body, likely_up, warnings)),
    };
    let (mut legs, mut legs_basis) = find_legs(&body, true, &mut warnings)?;

    // A file has one space, which its first character shows.
    let first_legs = legs.clone();
    let standing = (&first_legs[..], guess_pelvis(asset, &body, &legs).0);
    let (up, up_basis) = match choices.up {
        Some(up) => (up, Basis::User),
        None => up::guess(&body, standing, declared_up, &mut warnings),
    };
    let mut is_creature = complete(&body, up, &mut legs, legs_basis);
    let (unit, unit_basis) = match choices.unit {
        Some(unit) if (1e-6..=1e3).contains(&unit) => (unit, Basis::User),
        Some(unit) => return Err(RigError::BadUnit(unit)),
        None => unit::guess(&body, (&legs, is_creature), asset.declared_unit, &mut warnings),
    };
    warnings.extend(
        choices
            .unit
            .and_then(|chosen| unit::doubt(&body, &legs, chosen))
            .map(|doubt| WarningKind::Unit.warn(doubt)),
    );
    warnings.extend(
        choices
            .up
            .and_then(|chosen| up::doubt(&body, standing, chosen))
            .map(|doubt| WarningKind::UpAxis(None).warn(doubt)),
    );

    if actor > 0 {
        body.keep_to(Actor::joints_left_to(&actors, actor, &asset.skeleton));
        (legs, legs_basis) = find_legs(&body, false, &mut warnings)?;
        is_creature = complete(&body, up, &mut legs, legs_basis);
    }

    if legs_basis == Basis::Names && by_shape::are_crossed(&body, &legs) {
        legs.swap(0, 1);
        warnings.push(
            WarningKind::Joints
                .warn("the joints that are called left are on its right, so its sides go by its shape"),
        );
    }
    let (pelvis, pelvis_basis) = match &choices.pelvis {
        Some(name) => (Some(chosen::pelvis(&body, name, &legs)?), Basis::User),
        None => guess_pelvis(asset, &body, &legs),
    };
    Ok(Detected {
        rig: Rig { pelvis, legs },
        is_creature,
        unit,
        up,
        legs_basis,
        pelvis_basis,
        unit_basis,
        up_basis,
        warnings,
    })
}

/// Gives `legs` that were guessed all that is not a person's: more legs, and more joints. Says whether they are an animal's.
fn complete(body: &Body, up: UpAxis, legs: &mut Vec<Leg>, basis: Basis) -> bool {
    let is_guessed = matches!(basis, Basis::Names | Basis::Shape);
    if is_guessed {
        other_legs::add(body, up, legs);
        legs.iter_mut().for_each(|leg| by_name::take_in_gimbals(body, leg));
    }
    let is_creature = creature::is_creature(body, up.direction(), legs);
    if is_creature && is_guessed {
        creature::refit(body, up.direction(), legs);
    }
    is_creature
}

fn guess_legs(
    declared: Option<&RigNames>,
    body: &Body,
    up: Option<UpAxis>,
    warnings: &mut Vec<Warning>,
) -> (Vec<Leg>, Basis) {
    if let Some(declared) = declared.filter(|declared| !declared.legs.is_empty()) {
        match chosen::legs(body, &declared.legs) {
            Ok(legs) => {
                return (legs.into_iter().map(|leg| body.with_toe_end(leg)).collect(), Basis::Declared);
            }
            Err(error) => warnings
                .push(WarningKind::Joints.warn(format!("the file's humanoid map is ignored: {error}"))),
        }
    }
    let named = by_name::legs(body);
    let deforms = |leg: &Leg| body.deforms[leg.knee] && body.deforms[leg.ankle];
    if named.len() >= 2 && (named.iter().any(deforms) || !body.deforms.contains(&true)) {
        return (named, Basis::Names);
    }
    // The plain names may be on the controls, and odd ones on the bones that follow them.
    let follows = |leg: &Leg| deforms(leg) && named.iter().any(|named| by_shape::overlaps(body, named, leg));
    match by_shape::legs(body, up) {
        shaped if named.len() >= 2 && !shaped.iter().any(follows) => (named, Basis::Names),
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
