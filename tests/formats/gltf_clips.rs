use footlock::glam::{Quat, Vec3};
use serde_json::json;

use crate::support::gltf::{Glb, SHORT};
use crate::support::{assert_near, assert_warns, place};

fn one_node() -> Glb {
    Glb::new(json!([{"name": "a"}]))
}

/// Keys that move along X at one unit a second.
fn moving(times: &[f32]) -> Glb {
    let mut glb = one_node();
    glb.animate(
        0,
        "translation",
        "LINEAR",
        times,
        &times.iter().flat_map(|&time| [time, 0.0, 0.0]).collect::<Vec<_>>(),
    );
    glb
}

#[test]
fn each_interpolation_follows_its_own_curve() {
    let cubic = [[0.0; 3], [0.0; 3], [4.0, 0.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]];
    let plain = [[0.0; 3], [2.0, 0.0, 0.0]];
    // Halfway, a cubic has half of each value and an eighth of the tangent times the two seconds.
    for (interpolation, values, halfway) in
        [("STEP", &plain[..], 0.0), ("LINEAR", &plain, 1.0), ("CUBICSPLINE", &cubic, 2.0)]
    {
        let mut glb = one_node();
        glb.animate(0, "translation", interpolation, &[0.0, 2.0], values.as_flattened());
        let asset = glb.load().asset;
        assert_eq!(asset.clips[0].frame_count, 61);
        assert_near(place(&asset, "a", 30), [halfway, 0.0, 0.0], 1e-5);
        assert_near(place(&asset, "a", 60), [2.0, 0.0, 0.0], 0.0);
    }
}

#[test]
fn rotations_are_normalised_and_take_the_short_way() {
    let (from, to, flat) =
        (Quat::IDENTITY.to_array(), (Quat::from_rotation_y(1.0) * -1.02).to_array(), [0.0; 4]);
    for (interpolation, values) in
        [("LINEAR", &[from, to][..]), ("CUBICSPLINE", &[flat, from, flat, flat, to, flat])]
    {
        let mut glb = one_node();
        glb.animate(0, "rotation", interpolation, &[0.0, 1.0], values.as_flattened());
        let halfway = glb.load().asset.clips[0].joints[0].rotation.at(15);
        assert_near(halfway * Vec3::X, Quat::from_rotation_y(0.5) * Vec3::X, 0.01);
    }
}

#[test]
fn quantized_rotations_are_read() {
    let mut glb = one_node();
    glb.animate(0, "rotation", "LINEAR", &[0.0], &[0.0; 4]);
    let output = glb.accessor(&[0_i16, 23170, 0, 23170], SHORT, "VEC4");
    glb.json["accessors"][output]["normalized"] = true.into();
    glb.json["animations"][0]["samplers"][0]["output"] = output.into();
    assert_near(glb.load().asset.clips[0].joints[0].rotation.at(0) * Vec3::Z, Vec3::X, 1e-4);
}

#[test]
fn keys_that_start_late_leave_no_dead_time() {
    let asset = moving(&(48..=72).map(|frame| frame as f32 / 24.0).collect::<Vec<_>>()).load().asset;
    assert_eq!((asset.clips[0].frame_count, asset.clips[0].fps()), (25, 24.0));
    assert_near(place(&asset, "a", 1) - place(&asset, "a", 0), Vec3::X / 24.0, 1e-6);
}

#[test]
fn frames_fall_on_the_keys() {
    let reduced = [0, 1, 2, 5, 6, 7, 8, 20, 21, 25].map(|frame| frame as f32 / 25.0);
    let clip = &moving(&reduced).load().asset.clips[0];
    assert_eq!((clip.frame_count, clip.fps()), (26, 25.0));
    // After an hour, single precision leaves a key time uncertain by 3% of a frame.
    let hour: Vec<f32> = (0..=432_000).map(|frame| (f64::from(frame) / 120.0) as f32).collect();
    let clip = &moving(&hour).load().asset.clips[0];
    assert_eq!((clip.frame_count, clip.fps()), (hour.len(), 120.0));
    assert!(clip.joints[0].translation.values().iter().zip(&hour).all(|(place, &time)| place.x == time));
}

#[test]
fn motion_split_over_unnamed_animations_is_one_clip() {
    let mut glb = Glb::new(json!([{"name": "a", "children": [1]}, {"name": "b"}]));
    glb.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    glb.animate(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    let asset = glb.load().asset;
    assert_eq!(asset.clips.len(), 1);
    assert_near(place(&asset, "b", 30), [1.0, 2.0, 0.0], 0.0);
    glb.json["animations"][0]["name"] = "wave".into();
    assert_eq!(glb.load().asset.clips.len(), 2);
}

#[test]
fn an_unknown_extension_costs_only_its_own_channels() {
    let mut glb = moving(&[0.0, 1.0]);
    let pointer = json!({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/x"}}}});
    glb.json["animations"][0]["channels"].as_array_mut().unwrap().push(pointer.clone());
    glb.push("animations", json!({"name": "glow", "channels": [pointer]}));
    glb.json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
    glb.json["scenes"] = json!([{}]);
    let asset = glb.load().asset;
    assert_near(place(&asset, "a", 30), Vec3::X, 0.0);
    assert_warns(&asset, "KHR_animation_pointer");
    assert_warns(&asset, "\"glow\" moves no node");
}

#[test]
fn stored_contacts_of_another_version_are_ignored_with_a_warning() {
    let mut glb = moving(&[0.0, 1.0]);
    glb.json["animations"][0]["extras"] = json!({"footlock": {"version": 3, "contacts": []}});
    let asset = glb.load().asset;
    assert_eq!(asset.clips[0].marks, None);
    assert_warns(&asset, "of version 3");
}
