//! Real files from other people's tools.

use crate::rigs::leg_names;
use crate::support::{assert_near, assert_sound, corpus, exported, guess, load, posed, turned};
use footlock::anim::Asset;
use footlock::formats::{self, Document};
use footlock::glam::Quat;
use footlock::math::UpAxis;
use serde_json::Value;

/// Every file, with what `index.json` says of it.
pub fn files() -> impl Iterator<Item = (String, Value, Document)> {
    let index: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(corpus().join("index.json")).unwrap()).unwrap();
    assert!(!index.is_empty());
    index.into_iter().map(|(name, facts)| (name.clone(), facts, formats::open(corpus().join(name)).unwrap()))
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_file_opens_with_its_known_legs_and_up_axis() {
    for (name, facts, document) in files() {
        assert_sound(&document.asset);
        let legs = leg_names(&document.asset);
        assert_eq!(legs.len() as u64, facts["leg_count"].as_u64().unwrap_or(2), "{name}");
        assert_eq!(
            guess(&document.asset).up,
            if facts["up"] == "z" { UpAxis::Z } else { UpAxis::Y },
            "{name}"
        );
        for (found, side) in legs.iter().zip(["left", "right"]).filter(|(_, side)| facts[side].is_array()) {
            let wanted: Vec<String> = serde_json::from_value(facts[side].clone()).unwrap();
            assert_eq!(*found, wanted.join(", "), "{name}");
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn shape_alone_finds_the_same_legs_wherever_the_feet_hang_from_the_shins() {
    for (name, _, document) in files() {
        let mut nameless = Asset { declared_rig: None, ..Asset::clone(&document.asset) };
        nameless.skeleton.joints.iter_mut().for_each(|joint| joint.name = "bone".into());
        let chains = |asset: &Asset| {
            guess(asset).rig.legs.iter().map(|leg| [leg.hip, leg.knee, leg.ankle]).collect::<Vec<_>>()
        };
        let wanted = chains(&document.asset);
        if wanted.iter().all(|&[_, knee, heel]| nameless.skeleton.is_under(heel, knee)) {
            assert_eq!(chains(&nameless), wanted, "{name}");
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_file_exports_in_every_format_with_its_legs() {
    for (name, _, document) in files().filter(|(_, _, document)| !document.asset.clips.is_empty()) {
        let legs = guess(&document.asset).rig.legs;
        let solved = turned(&document.asset.clips[0], legs.first().map_or(0, |leg| leg.knee), |frame| {
            Quat::from_rotation_x(0.002 * (frame % 9) as f32)
        });
        for out in ["out.glb", "out.bvh", "out.fbx", "out.npz"] {
            let reloaded = load(out, exported(&document, solved.clone(), out)).asset;
            assert_eq!(
                (reloaded.clips[0].frame_count, guess(&reloaded).rig.legs.len()),
                (solved.frame_count, legs.len()),
                "{name} as {out}"
            );
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_draco_mesh_is_skinned_like_its_plain_twin() {
    let [packed, plain] = ["gltf/cesium_man_draco/cesium_man_draco.gltf", "gltf/cesium_man.glb"]
        .map(|name| formats::open(corpus().join(name)).unwrap().asset);
    let highest = |asset: &Asset, frame: usize| {
        let (mesh, pose) = (&asset.model.meshes[0], posed(asset, frame));
        (0..mesh.positions.len())
            .map(|vertex| mesh.skinned_position(vertex, &pose))
            .reduce(|a, b| a.max(b))
            .unwrap()
    };
    // The packed one has one more frame at its start.
    assert_near(highest(&packed, 11), highest(&plain, 10), 0.005);
    assert_eq!(packed.model.meshes[0].indices.len(), plain.model.meshes[0].indices.len());
}
