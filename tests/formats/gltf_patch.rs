use std::path::Path;

use crate::gltf_meshes::meshopt_packed;
use crate::support::biped::{FRAMES, walker};
use crate::support::gltf::{Glb, picture};
use crate::support::{assert_near, export_of, exported, load, place, turned};
use footlock::anim::{Clip, ContactMark, Part};
use footlock::formats::Document;
use footlock::glam::{Mat4, Quat, Vec3};
use footlock::internals::formats;
use serde_json::{Value, json};

const KNEE: usize = 2;
/// It has no channel in the walk.
const HEEL: usize = 3;

fn bent(clip: &Clip, joint: usize) -> Clip {
    turned(clip, joint, |frame| Quat::from_rotation_x(0.01 * frame as f32))
}

fn save(document: &Document, path: &Path) -> Document {
    let solved = bent(&document.asset.clips[0], KNEE);
    formats::export(document, &export_of(document, vec![(0, solved.clone())]), path, false).unwrap();
    let reloaded = formats::open(path).unwrap();
    assert!(
        reloaded.asset.clips[0].joints[KNEE]
            .rotation
            .at(9)
            .abs_diff_eq(solved.joints[KNEE].rotation.at(9), 1e-6)
    );
    assert_eq!(reloaded.asset.model, document.asset.model);
    reloaded
}

#[test]
fn everything_but_the_solved_channels_stays_as_it_was() {
    let mut asset = walker();
    asset.clips.push(Clip { name: "other".into(), ..asset.clips[0].clone() });
    let mut before = Glb::of(&asset);
    before.json["asset"]["extensions"] = json!({"ACME_stamp": {"precise": 0.1234567890123456}});
    before.json["unknown"] = json!([1, 2]);
    before.json["animations"][0]["extras"] = json!({"loop": true});
    before.json["animations"][0]["samplers"][2]["extras"] = json!("the knee's");
    let document = before.load();
    let marks = Some(vec![ContactMark {
        foot: "left".into(),
        start: 0.1,
        end: 0.5,
        intended: true,
        part: Part::Toe,
        ..Default::default()
    }]);
    let solved = Clip { marks: marks.clone(), ..bent(&bent(&document.asset.clips[0], KNEE), HEEL) };
    let after = Glb::parse(&exported(&document, solved, "out.glb"));

    assert!(after.binary.starts_with(&before.binary));
    for (key, old) in before.json.as_object().unwrap() {
        let new = &after.json[key];
        match key.as_str() {
            "accessors" | "bufferViews" => {
                assert!(new.as_array().unwrap().starts_with(old.as_array().unwrap()))
            }
            "animations" => {
                assert!(old[1] == new[1] && new[0]["name"] == "walk" && new[0]["extras"]["loop"] == true)
            }
            "buffers" => assert_eq!(new[0]["byteLength"], after.binary.len()),
            _ => assert_eq!(old, new),
        }
    }
    let [old, new] = [&before, &after].map(|glb| glb.json["animations"][0]["samplers"].as_array().unwrap());
    assert_eq!(
        (0..new.len()).filter(|&index| old.get(index) != new.get(index)).collect::<Vec<_>>(),
        [2, old.len()]
    );
    assert_eq!(new[2]["extras"], "the knee's");
    assert_eq!(after.load().asset.clips[0].marks, marks);
}

#[test]
fn a_shared_sampler_and_a_matrix_node_are_handled() {
    let mut glb = Glb::of(&walker());
    // The right knee borrows the left one's keys.
    glb.json["animations"][0]["channels"][4]["sampler"] = 2.into();
    let offset = glb.json["nodes"][HEEL].as_object_mut().unwrap().remove("translation").unwrap();
    glb.json["nodes"][HEEL]["matrix"] =
        json!(Mat4::from_translation(serde_json::from_value(offset).unwrap()));
    let document = glb.load();
    let after =
        Glb::parse(&exported(&document, bent(&bent(&document.asset.clips[0], KNEE), HEEL), "out.glb"));
    assert!(after.json["nodes"][HEEL]["matrix"].is_null());
    assert_eq!(after.load().asset.clips[0].joints[6], document.asset.clips[0].joints[6]);
}

#[test]
fn six_metres_of_travel_under_a_scaled_armature_export_as_six_metres() {
    let mut asset = walker();
    for (joint, tracks) in asset.skeleton.joints.iter_mut().zip(&mut asset.clips[0].joints) {
        joint.rest.translation *= 100.0;
        tracks.translation = footlock::anim::Track::new(
            tracks.translation.values().iter().map(|place| place * 100.0).collect(),
        );
    }
    let mut glb = Glb::of(&asset);
    glb.push("nodes", json!({"name": "Armature", "children": [0], "scale": Vec3::splat(0.01), "rotation": Quat::from_rotation_y(1.0)}));
    let document = glb.load();
    let knee = document.asset.skeleton.find("LeftLeg").unwrap();
    for name in ["out.glb", "out.gltf", "out.bvh"] {
        let reloaded = load(name, exported(&document, bent(&document.asset.clips[0], knee), name)).asset;
        assert_near(
            place(&reloaded, "Hips", FRAMES - 1) - place(&reloaded, "Hips", 0),
            Quat::from_rotation_y(1.0) * Vec3::Z * 6.0,
            1e-4,
        );
    }
}

#[test]
fn a_clip_of_another_length_replaces_all_the_old_keys() {
    let document = Glb::of(&walker()).load();
    let poses: Vec<_> = (0..10).map(|frame| document.asset.clips[0].pose(3 * frame)).collect();
    let reloaded =
        load("out.glb", exported(&document, Clip::from_poses("walk", &poses, 0.02), "out.glb")).asset;
    assert_eq!((reloaded.clips[0].frame_count, reloaded.clips[0].fps()), (10, 50.0));
}

#[test]
fn a_gltf_s_own_files_follow_it_and_never_replace_others() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    let mut glb = Glb::of(&walker());
    glb.json["buffers"][0]["uri"] = "my%20data.bin".into();
    glb.json["images"] = json!([{"uri": "maps/skin.png"}]);
    glb.json["textures"] = json!([{"source": 0}]);
    glb.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    std::fs::write(at("in/my data.bin"), &glb.binary).unwrap();
    std::fs::write(at("in/maps/skin.png"), picture(2, [1, 2, 3, 255], "png")).unwrap();
    std::fs::write(at("in/a.gltf"), format!("\u{feff}{}", glb.json)).unwrap();
    let document = formats::open(at("in/a.gltf")).unwrap();
    assert_eq!(document.asset.model.textures.len(), 1);

    for name in ["in/beside.gltf", "empty/a.gltf"] {
        save(&document, &at(name));
        let json: Value = serde_json::from_slice(&std::fs::read(at(name)).unwrap()).unwrap();
        assert!(json["images"] == glb.json["images"] && json["buffers"][0] == glb.json["buffers"][0]);
    }
    std::fs::write(at("taken/my data.bin"), "someone else's").unwrap();
    save(&document, &at("taken/a.gltf"));
    assert_eq!(std::fs::read(at("taken/my data.bin")).unwrap(), b"someone else's");

    let packed = save(&document, &at("single/a.glb"));
    assert_eq!(std::fs::read_dir(folder.path().join("single")).unwrap().count(), 1);
    save(&packed, &at("single/back.gltf"));
}

#[test]
fn a_meshopt_file_stays_packed() {
    let mut glb = meshopt_packed();
    glb.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let document = glb.load();
    let after = Glb::parse(&exported(&document, bent(&document.asset.clips[0], 0), "out.glb"));
    assert!(
        after.json["buffers"][1] == glb.json["buffers"][1]
            && after.load().asset.model == document.asset.model
    );
}

#[test]
fn formats_that_cannot_be_written_say_so() {
    let document = Glb::of(&walker()).load();
    let folder = tempfile::tempdir().unwrap();
    let twice = export_of(&document, vec![(0, document.asset.clips[0].clone()); 2]);
    for (name, cause) in [
        ("a.npy", "only from a source of that kind"),
        ("a.npz", "one clip, not 2"),
        ("a.vrm", "only a .vrm source"),
        ("a.obj", "export as .glb or .bvh"),
        ("a.bvh", "one clip, not 2"),
    ] {
        let message =
            formats::export(&document, &twice, folder.path().join(name), false).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
