//! From one format to another.

use crate::support::biped::shod;
use std::f32::consts::FRAC_PI_2;

use footlock::anim::{Asset, Track};
use footlock::formats::Export;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::formats;

use crate::gltf_meshes::{morphing, textured};
use crate::support::biped::{FRAMES, PLAIN, Style, bvh, walker};
use crate::support::gltf::{Glb, picture};
use crate::support::{assert_near, export_of, exported, load, place, posed};

fn assert_wears_the_walker_s_shoe(asset: &Asset, world_from_model: Affine3A) {
    let truth = walker();
    for (frame, vertex) in [(0, 0), (7, 1), (30, 2)] {
        let found = asset.model.meshes[0].skinned_position(vertex, &posed(asset, frame));
        assert_near(
            world_from_model.transform_point3(found),
            truth.model.meshes[0].skinned_position(vertex, &posed(&truth, frame)),
            1e-4,
        );
    }
}

#[test]
fn a_new_glb_holds_the_whole_asset() {
    let asset = Glb::of(&walker()).load().asset;
    assert_eq!(
        asset.skeleton.joints.iter().filter(|joint| joint.is_bone).count(),
        walker().skeleton.joints.len()
    );
    assert_wears_the_walker_s_shoe(&asset, Affine3A::IDENTITY);
    for glb in [textured(&picture(3, [1, 2, 3, 4], "png")), morphing()] {
        let first = glb.load().asset;
        let second = Glb::of(&first).load().asset;
        assert!(first.model == second.model && first.clips == second.clips);
    }
}

#[test]
fn a_z_up_bvh_in_centimetres_becomes_a_glb_in_metres_with_the_fallback_body() {
    let document = load("w.bvh", bvh(&walker(), Style { turn: Quat::from_rotation_x(FRAC_PI_2), ..PLAIN }));
    let body = shod(&document).model;
    let export = Export {
        fallback_model: Some(body),
        ..export_of(&document, vec![(0, document.asset.clips[0].clone())])
    };
    let folder = tempfile::tempdir().unwrap();
    formats::export(&document, &export, folder.path().join("w.glb"), false).unwrap();
    let asset = formats::open(folder.path().join("w.glb")).unwrap().asset;
    assert!(asset.skeleton.joints.iter().all(|joint| joint.rest.scale == Vec3::ONE));
    assert_near(place(&asset, "LeftToe", 12), place(&walker(), "LeftToe", 12), 1e-4);
    assert_wears_the_walker_s_shoe(&asset, Affine3A::IDENTITY);
}

#[test]
fn a_bvh_holds_rest_rotations_scale_stretch_and_awkward_names() {
    let mut asset = walker();
    asset.skeleton.joints[3].rest.rotation = Quat::from_rotation_z(0.7);
    asset.skeleton.joints[3].name = "left {foot}".into();
    asset.skeleton.joints[4].name = "Head".into();
    asset.clips[0].joints[1].scale =
        Track::new((0..FRAMES).map(|frame| Vec3::new(1.0, 1.0 + 0.01 * frame as f32, 1.0)).collect());
    let document = Glb::of(&asset).load();
    let reloaded = load("w.bvh", exported(&document, document.asset.clips[0].clone(), "w.bvh")).asset;
    assert_near(place(&reloaded, "left__foot_", 25), place(&asset, "left {foot}", 25), 1e-5);
    assert_eq!(reloaded.skeleton.joints.iter().filter(|joint| joint.name == "Head").count(), 1);
    assert!(reloaded.skeleton.joints[2].can_translate && !reloaded.skeleton.joints[1].can_translate);
}
