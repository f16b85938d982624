//! The unit, from how long the legs are.

use std::ops::RangeInclusive;

use super::body::Body;
use crate::math::mean;
use crate::rig::{Basis, Leg};
use crate::warning::{Warning, WarningKind};

/// Hip to ankle of an adult, in metres.
const USUAL_LEG: f32 = 0.83;
const ADULT_LEGS: RangeInclusive<f32> = 0.6..=1.15;
const STYLISED_LEGS: RangeInclusive<f32> = 0.3..=1.6;
/// From a hen to a horse.
const ANIMAL_LEGS: RangeInclusive<f32> = 0.12..=1.6;
/// A declared unit is believed for anything from a cat to a giant.
const BELIEVABLE_LEGS: RangeInclusive<f32> = 0.08..=5.0;
/// The CMU database stores inches times 0.45.
const CMU_UNIT: f32 = 0.0254 / 0.45;
/// Metres, centimetres, millimetres, inches, CMU's, decimetres and feet.
const COMMON_UNITS: [f32; 7] = [1.0, 0.01, 0.001, 0.0254, CMU_UNIT, 0.1, 0.3048];
/// Nearly every file is in metres or centimetres.
const USUAL_UNITS: [f32; 2] = [1.0, 0.01];

pub(super) fn guess(
    body: &Body,
    (legs, is_creature): (&[Leg], bool),
    declared: Option<f32>,
    warnings: &mut Vec<Warning>,
) -> (f32, Basis) {
    match (declared, leg_length(body, legs)) {
        (Some(unit), Some(length)) if !BELIEVABLE_LEGS.contains(&(unit * length)) => {
            // Exporters mostly go wrong between metres and centimetres.
            let slipped = [unit / 100.0, unit * 100.0]
                .into_iter()
                .find(|unit| STYLISED_LEGS.contains(&(unit * length)));
            let guess = slipped.unwrap_or_else(|| unit_for(length));
            warnings.push(WarningKind::Unit.warn(format!(
                "the file's unit makes a leg {:.3} m long, so {}",
                unit * length,
                stated(guess, length)
            )));
            (guess, Basis::Shape)
        }
        (Some(unit), _) => (unit, Basis::Declared),
        (None, Some(length)) => {
            let is_animal_s = |unit: &f32| is_creature && ANIMAL_LEGS.contains(&(unit * length));
            if let Some(unit) = USUAL_UNITS.into_iter().find(is_animal_s) {
                return (unit, Basis::Shape);
            }
            let guess = unit_for(length);
            let is_usual = USUAL_UNITS.contains(&guess) || (guess == CMU_UNIT && is_from_asf(body, legs));
            if !is_usual || !ADULT_LEGS.contains(&(guess * length)) {
                warnings.push(WarningKind::Unit.warn(format!(
                    "the file states no unit, and a leg of {} is not an adult's in metres or centimetres; {}",
                    three_figures(length),
                    stated(guess, length)
                )));
            }
            (guess, Basis::Shape)
        }
        // A leg is about half of a body.
        (None, None) if body.size().is_normal() => (unit_for(body.size() / 2.0), Basis::Assumed),
        (None, None) => (1.0, Basis::Assumed),
    }
}

/// A chosen unit stands, but one that the legs speak against is pointed out.
pub(super) fn doubt(body: &Body, legs: &[Leg], chosen: f32) -> Option<String> {
    let length = chosen * leg_length(body, legs)?;
    (!BELIEVABLE_LEGS.contains(&length)).then(|| format!("the chosen unit makes a leg {length:.3} m long"))
}

fn leg_length(body: &Body, legs: &[Leg]) -> Option<f32> {
    mean(legs.iter().map(|leg| body.leg_length(leg)))
}

/// A common unit in which `length` is that of a leg, or else whatever makes it the usual one.
fn unit_for(length: f32) -> f32 {
    let adult = COMMON_UNITS.into_iter().find(|unit| ADULT_LEGS.contains(&(unit * length)));
    let stylised = || USUAL_UNITS.into_iter().find(|unit| STYLISED_LEGS.contains(&(unit * length)));
    adult.or_else(stylised).unwrap_or(USUAL_LEG / length)
}

/// Acclaim skeletons, in which the CMU database comes, hang each thigh from a bone that starts at the pelvis.
fn is_from_asf(body: &Body, legs: &[Leg]) -> bool {
    let Some(fork) = body.fork_of(legs) else { return false };
    legs.iter().all(|leg| {
        let spacer = body.skeleton.joints[leg.hip].parent.filter(|&spacer| spacer != fork);
        spacer.is_some_and(|spacer| !body.is_apart(spacer, fork, leg))
    })
}

fn stated(unit: f32, leg_length: f32) -> String {
    let (unit, metres) = (three_figures(unit), unit * leg_length);
    format!("one unit is taken as {unit} m, which makes it {metres:.2} m")
}

fn three_figures(value: f32) -> f64 {
    format!("{value:.2e}").parse().unwrap_or_default()
}
