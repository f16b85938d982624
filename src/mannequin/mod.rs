//! A body for a skeleton that has no mesh.
//!
//! The mesh is modelled standing straight, in metres, facing +Z with its left at +X. Each joint's
//! bind matrix then carries its part onto the real bone, so the file's rest pose need not stand.

mod anatomy;
mod colors;
mod creature;
mod limbs;
#[cfg(feature = "viewer")]
mod prop;
mod sculpt;
mod shoe;
mod trunk;

use std::sync::Arc;

use glam::Vec4;

use crate::anim::{Material, Model};
use crate::rig::{Actor, Character, actors};
use crate::settings::RigChoices;
use anatomy::{Anatomy, Pose};
#[cfg(feature = "viewer")]
pub(crate) use prop::rod;
use sculpt::Sculpt;

/// The file's own meshes or, where it has none, a mannequin.
pub fn body(character: &Character) -> Arc<Model> {
    if character.asset.model.meshes.is_empty() {
        let mut model = build(character);
        model.materials[0].name = Model::STAND_IN.into();
        Arc::new(model)
    } else {
        character.asset.model.clone()
    }
}

/// A mannequin fitted to `character`'s bones, and one for each other character of its file. What is not
/// a biped gets a tapered limb on each bone.
pub fn build(character: &Character) -> Model {
    let (mut sculpt, actors) = (Sculpt::default(), actors(&character.asset));
    let own = character.actor_among(&actors).unwrap_or(0);
    let other = |index: usize| {
        let (unit, up) = (Some(character.detected.unit), Some(character.detected.up));
        let setup =
            RigChoices { unit, up, actor: Some(actors[index].name().to_owned()), ..RigChoices::default() };
        Character::new(character.asset.clone(), &setup).ok()
    };
    for index in 0..actors.len().max(1) {
        let is_own = Actor::joints_left_to(&actors, index, character.skeleton());
        if index == own {
            add_body(&mut sculpt, character, &is_own);
        } else if let Some(other) = other(index) {
            add_body(&mut sculpt, &other, &is_own);
        }
    }
    finished(sculpt)
}

fn add_body(sculpt: &mut Sculpt, character: &Character, is_own: &[bool]) {
    let pose = Pose::usual(character);
    match Anatomy::of_biped(character, &pose, is_own).filter(|_| !character.detected.is_creature) {
        Some(anatomy) => add_person(sculpt, character, &pose, &anatomy),
        None => creature::add(sculpt, character, &pose, is_own),
    }
}

fn finished(sculpt: Sculpt) -> Model {
    let material = Material {
        name: "Mannequin".into(),
        base_color: Vec4::ONE,
        texture: None,
        alpha_cutoff: None,
        wrap: Default::default(),
    };
    Model { meshes: sculpt.finish().into_iter().collect(), materials: vec![material], textures: Vec::new() }
}

fn add_person(sculpt: &mut Sculpt, character: &Character, pose: &Pose, anatomy: &Anatomy) {
    trunk::add(sculpt, pose, anatomy);
    for arm in &anatomy.arms {
        limbs::add_arm(sculpt, pose, anatomy, arm);
    }
    let pelvis = sculpt.bind(pose, anatomy.spine[0], anatomy.world_from_mesh);
    for (leg, foot) in character.rig().legs.iter().zip(&character.feet) {
        let hip = anatomy.in_mesh(pose.place(leg.hip));
        let ankle = limbs::add_leg(sculpt, pose, (leg, foot), hip, pelvis, anatomy.girth);
        shoe::add(sculpt, character, (leg, foot), ankle);
    }
}
