//! The unit and the up axis, from how long the legs are and where they point.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::body::Body;
use crate::base::math::{mean, median};
use crate::body::anim::Up;
use crate::body::rig::{Basis, Leg, RigChoices};

/// Hip to ankle of an adult, in metres.
const USUAL_LEG: f32 = 0.83;
const ADULT_LEGS: RangeInclusive<f32> = 0.6..=1.15;
const STYLISED_LEGS: RangeInclusive<f32> = 0.3..=1.6;
/// A declared unit is believed for anything from a cat to a giant.
const BELIEVABLE_LEGS: RangeInclusive<f32> = 0.08..=5.0;
/// The CMU database stores inches times 0.45.
const CMU_UNIT: f32 = 0.0254 / 0.45;
/// Metres, centimetres, millimetres, inches, CMU's, decimetres and feet.
const COMMON_UNITS: [f32; 7] = [1.0, 0.01, 0.001, 0.0254, CMU_UNIT, 0.1, 0.3048];
/// How far along an axis the legs must point to overrule a declared one, as a cosine.
const CLEARLY_ALONG: f32 = 0.8;

pub(super) fn direction(up: Up) -> Vec3 {
    up.to_y_up().inverse() * Vec3::Y
}

pub(super) fn unit(
    body: &Body,
    legs: &[Leg],
    declared: Option<f32>,
    warnings: &mut Vec<String>,
) -> (f32, Basis) {
    let length = mean(legs.iter().map(|leg| body.leg_length(leg)));
    match (declared, length) {
        (Some(unit), Some(length)) if !BELIEVABLE_LEGS.contains(&(unit * length)) => {
            // Exporters mostly go wrong between metres and centimetres.
            let slipped = [unit / 100.0, unit * 100.0]
                .into_iter()
                .find(|unit| STYLISED_LEGS.contains(&(unit * length)));
            let guess = slipped.unwrap_or_else(|| unit_for(length));
            warnings.push(format!(
                "the file's unit makes a leg {:.3} m long, so it is taken as {:.2} m instead (--unit overrides this)",
                unit * length,
                guess * length
            ));
            (guess, Basis::Shape)
        }
        (Some(unit), _) => (unit, Basis::Declared),
        (None, Some(length)) => (unit_for(length), Basis::Shape),
        // A leg is about half of a body.
        (None, None) if body.size().is_normal() => (unit_for(body.size() / 2.0), Basis::Assumed),
        (None, None) => (1.0, Basis::Assumed),
    }
}

/// A common unit in which `length` is that of a leg, or else whatever makes it the usual one.
fn unit_for(length: f32) -> f32 {
    let adult = COMMON_UNITS.into_iter().find(|unit| ADULT_LEGS.contains(&(unit * length)));
    let stylised = || [1.0, 0.01].into_iter().find(|unit| STYLISED_LEGS.contains(&(unit * length)));
    adult.or_else(stylised).unwrap_or(USUAL_LEG / length)
}

pub(super) fn up_axis(
    body: &Body,
    legs: &[Leg],
    declared: Option<Up>,
    warnings: &mut Vec<String>,
) -> (Up, Basis) {
    if legs.is_empty() {
        return declared.map_or((Up::Y, Basis::Assumed), |up| (up, Basis::Declared));
    }
    let leg_direction = |pose: &Vec<Vec3>| {
        legs.iter().map(|leg| pose[leg.hip] - pose[leg.heel]).sum::<Vec3>().normalize_or_zero()
    };
    let moving = body.poses.iter().map(leg_direction).sum::<Vec3>() / body.poses.len() as f32;
    let stands_along_z = moving.z > moving.y.abs().max(0.5) && !lies_on_y_floor(body, legs);
    let basis = if body.is_animated { Basis::Motion } else { Basis::Shape };
    match declared {
        Some(Up::Y) if stands_along_z && moving.z.min(leg_direction(&body.rest).z) > CLEARLY_ALONG => {
            warnings.push(
                "the file says that Y is up, but the character stands along Z (--up overrides this)".into(),
            );
            (Up::Z, basis)
        }
        Some(up) => (up, Basis::Declared),
        None => (if stands_along_z { Up::Z } else { Up::Y }, basis),
    }
}

/// A chosen unit or up axis stands, but one that the legs speak against is pointed out.
pub(super) fn doubts(
    body: &Body,
    legs: &[Leg],
    choices: &RigChoices,
) -> impl Iterator<Item = String> + use<> {
    let length = choices
        .unit
        .zip(mean(legs.iter().map(|leg| body.leg_length(leg))))
        .map(|(unit, length)| unit * length);
    let unit = length.filter(|length| !BELIEVABLE_LEGS.contains(length));
    let up = choices.up.filter(|&up| !legs.is_empty() && up_axis(body, legs, None, &mut Vec::new()).0 != up);
    let unit = unit.map(|length| format!("the chosen unit makes a leg {length:.3} m long"));
    unit.into_iter()
        .chain(up.map(|up| format!("{up:?} is chosen as up, but the character does not stand along it")))
}

/// Whether legs along Z belong to someone lying on a floor at Y = 0, not standing on one at Z = 0.
fn lies_on_y_floor(body: &Body, legs: &[Leg]) -> bool {
    let lowest = |axis: usize| {
        let lows =
            body.poses.iter().filter_map(|pose| body.bones().map(|joint| pose[joint][axis]).reduce(f32::min));
        median(lows).unwrap_or_default() / body.leg_length(&legs[0])
    };
    (-0.05..0.25).contains(&lowest(1)) && lowest(2).abs() > 0.4
}
