use super::limb::{Limbs, Owner};
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use super::foot::{Survey, UNDER_BALL};
use super::physique::Physique;
use super::{Actor, Detected, Foot, Rig, RigError, actors, detect};
use crate::anim::{Asset, Clip, Skeleton};
use crate::math::mean;
use crate::settings::{REFERENCE_LEG, RigChoices};

/// An asset with its legs found and measured.
#[derive(Clone, Debug)]
pub struct Character {
    /// What the file holds.
    pub asset: Arc<Asset>,
    /// The rig, unit and up axis, and how each was arrived at.
    pub detected: Detected,
    /// From the file's units and axes to metres with Y up.
    pub world_from_model: Affine3A,
    /// Hip to knee plus knee to ankle, in metres; [`REFERENCE_LEG`] where there are no legs.
    pub leg_length: f32,
    /// One for each leg of the rig.
    pub feet: Vec<Foot>,
    /// The floor's height in metres, where the user gave it.
    pub chosen_floor: Option<f32>,
    /// How its legs move, where they are not a person's.
    pub(crate) limbs: Limbs,
    /// In the spaces of its joints, so that copies can share it.
    pub(crate) physique: Arc<OnceLock<Physique>>,
}

impl Character {
    /// Guesses whatever `choices` leaves open, then measures the legs.
    pub fn new(asset: Arc<Asset>, choices: &RigChoices) -> Result<Self, RigError> {
        let detected = detect(&asset, choices)?;
        let world_from_model = Affine3A::from_scale_rotation_translation(
            Vec3::splat(detected.unit),
            detected.up.to_y_up(),
            Vec3::ZERO,
        );
        let (leg_length, feet) = measure_legs(&asset, &asset.clips, &detected, world_from_model);
        let mut character = Self {
            asset,
            detected,
            world_from_model,
            leg_length,
            feet,
            chosen_floor: choices.floor,
            limbs: Limbs::default(),
            physique: Arc::default(),
        };
        character.limbs = character.limbs_in(&character.asset.clips);
        Ok(character.with_rigid_toes())
    }

    /// How its legs move in these `clips`.
    pub(super) fn limbs_in(&self, clips: &[Clip]) -> Limbs {
        let Self { asset, detected, world_from_model, leg_length, .. } = self;
        Limbs::new(
            &Owner { asset, detected, world_from_model: *world_from_model, leg_length: *leg_length },
            clips,
        )
    }

    /// Toes that cannot bend are part of the foot, which then ends at its ball.
    fn with_rigid_toes(mut self) -> Self {
        for (foot, limb) in self.feet.iter_mut().zip(&self.limbs.legs) {
            if limb.as_ref().is_some_and(|limb| limb.has_rigid_toe) {
                (foot.tip_in_toe, foot.toe_end_height) = (Vec3::ZERO, foot.toe_height);
            }
        }
        self
    }

    /// The character that a file would give whose only clip had become `clip`, if that could differ. A bare
    /// skeleton's soles are measured on its frames.
    pub(crate) fn remeasured_on(&self, clip: &Clip) -> Option<Self> {
        (self.asset.model.own_meshes().is_empty() && self.asset.clips.len() == 1).then(|| {
            let (_, feet) =
                measure_legs(&self.asset, std::slice::from_ref(clip), &self.detected, self.world_from_model);
            Self { feet, ..self.clone() }.with_rigid_toes()
        })
    }

    /// Which of its file's `actors` this is.
    pub fn actor_among(&self, actors: &[Actor]) -> Option<usize> {
        Actor::carrying(actors, self.skeleton(), self.rig().legs.first()?.hip)
    }

    /// For each joint, whether it is part of no other character of the file.
    pub(crate) fn own_joints(&self) -> Vec<bool> {
        let actors = actors(&self.asset);
        Actor::joints_left_to(&actors, self.actor_among(&actors).unwrap_or(0), self.skeleton())
    }

    /// The asset's skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.asset.skeleton
    }

    /// The pelvis and legs.
    pub fn rig(&self) -> &Rig {
        &self.detected.rig
    }

    /// How many times longer the legs are than [`REFERENCE_LEG`].
    pub fn scale(&self) -> f32 {
        self.leg_length / REFERENCE_LEG
    }
}

/// The mean length of the legs, and each one's foot.
fn measure_legs(
    asset: &Asset,
    clips: &[Clip],
    detected: &Detected,
    world_from_model: Affine3A,
) -> (f32, Vec<Foot>) {
    let survey = |leg| Survey::new(asset, clips, (leg, detected.is_creature), world_from_model);
    let mut surveys: Vec<Survey> = detected.rig.legs.iter().map(survey).collect();
    let length_of = |surveys: &[Survey]| {
        mean(surveys.iter().map(Survey::leg_length)).filter(|&length| length > 0.0).unwrap_or(REFERENCE_LEG)
    };
    // Hooves and paws end at other heights than each other.
    let level = if detected.is_creature { 0.08 } else { 0.005 } * length_of(&surveys);
    let rest_heights: Option<Vec<f32>> = surveys.iter().map(Survey::standing_rest_height).collect();
    let rest_stands =
        rest_heights.is_some_and(|heights| heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < level));
    if detected.is_creature && rest_stands && !asset.model.own_meshes().is_empty() {
        surveys.iter_mut().for_each(Survey::forget_clips);
    }
    let leg_length = length_of(&surveys);
    let (mut feet, guesses): (Vec<Foot>, Vec<Option<f32>>) =
        surveys.iter().map(|survey| survey.measure(rest_stands)).unzip();
    // Without a skin, the file's zero is the sole if that leaves believable feet. All are padded alike, so that how high
    // a file stands changes nothing else.
    let believable = 0.7 * UNDER_BALL * leg_length / REFERENCE_LEG;
    let padding =
        mean(guesses.iter().flatten().copied()).filter(|height| height.abs() < believable).unwrap_or(0.0);
    for foot in &mut feet {
        [&mut foot.ankle_height, &mut foot.toe_height, &mut foot.toe_end_height]
            .into_iter()
            .for_each(|height| *height += padding);
    }
    (leg_length, feet)
}
