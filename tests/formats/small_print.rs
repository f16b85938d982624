//! The corners of each format that other tools are known to get wrong.

use crate::fbx::PIVOTS;
use crate::gltf_meshes::textured;
use crate::support::biped::{FRAMES, PLAIN, add, bvh, walker};
use crate::support::fbx::{binary, curve, scene, with};
use crate::support::gltf::Glb;
use crate::support::{assert_near, assert_warns, exported, exported_with, load, place, turned};
use footlock::anim::{Asset, Clip, ContactMark, Part, Track};
use footlock::glam::{Quat, Vec3};
use serde_json::{Value, json};

const KNEE: usize = 2;
/// It has no channel in the walk.
const HEEL: usize = 3;

fn bent(clip: &Clip, joint: usize) -> Clip {
    turned(clip, joint, |frame| Quat::from_rotation_x(0.01 * frame as f32))
}

fn walker_at(rate: f64) -> Asset {
    let mut asset = walker();
    asset.clips[0].frame_time = 1.0 / rate;
    asset
}

/// As another program would have written it, with no hint of its frames.
fn foreign(asset: &Asset) -> Glb {
    let mut glb = Glb::of(asset);
    glb.json["accessors"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|accessor| drop(accessor.as_object_mut().unwrap().remove("name")));
    glb
}

fn samplers(glb: &mut Glb) -> &mut Vec<Value> {
    glb.json["animations"][0]["samplers"].as_array_mut().unwrap()
}

/// The numbers of a plain accessor.
fn numbers(glb: &Glb, accessor: &Value) -> Vec<f32> {
    let view = &glb.json["bufferViews"]
        [glb.json["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"].as_u64().unwrap() as usize];
    let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
    glb.binary[start..][..length].chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()
}

/// One clip in which each of the nodes moves along X, with keys at these frames of these rates.
fn keyed(channels: &[(f32, &[u16])]) -> Glb {
    let mut glb = Glb::new(vec![json!({}); channels.len()].into());
    for (node, (rate, frames)) in channels.iter().enumerate() {
        let times: Vec<f32> = frames.iter().map(|&frame| f32::from(frame) / rate).collect();
        glb.animate(
            node,
            "translation",
            "LINEAR",
            &times,
            &Vec::from_iter(times.iter().flat_map(|&time| [time, 0.0, 0.0])),
        );
    }
    glb
}

#[test]
fn a_clip_under_twenty_frames_a_second_exports_as_glb() {
    for rate in [5.0, 12.0, 15.0] {
        let document = load("w.bvh", bvh(&walker_at(rate), PLAIN));
        let reloaded = load("w.glb", exported(&document, document.asset.clips[0].clone(), "w.glb")).asset;
        assert_eq!((reloaded.clips[0].frame_count, reloaded.clips[0].fps()), (FRAMES, rate));
    }
}

#[test]
fn stepped_channels_stay_stepped_on_their_own_keys() {
    for rate in [12.0, 30.0] {
        let mut glb = foreign(&walker_at(rate));
        samplers(&mut glb).iter_mut().for_each(|sampler| sampler["interpolation"] = "STEP".into());
        let document = glb.load();
        assert_eq!(document.asset.clips[0].frame_count, FRAMES);
        let mut after =
            Glb::parse(&exported(&document, bent(&bent(&document.asset.clips[0], KNEE), HEEL), "a.glb"));
        assert!(samplers(&mut after).iter().all(|sampler| sampler["interpolation"] == "STEP"));
    }
    // One stepped channel does not make the others so.
    let mut glb = foreign(&walker());
    samplers(&mut glb)[2]["interpolation"] = "STEP".into();
    let mut after =
        Glb::parse(&exported(&glb.load(), bent(&bent(&glb.load().asset.clips[0], KNEE), HEEL), "a.glb"));
    let kinds: Vec<_> =
        samplers(&mut after).iter().map(|sampler| sampler["interpolation"] == "STEP").collect();
    assert_eq!(kinds, [false, false, true, false, false, false]);
}

#[test]
fn stepped_fbx_keys_change_on_their_own_frame_and_stay_stepped() {
    let frames: Vec<f64> = (7..90).map(f64::from).collect();
    let times: Vec<f64> = frames.iter().map(|frame| frame / 30.0).collect();
    let objects = format!(
        "AnimationCurveNode: 20, \"AnimCurveNode::T\", \"\" {{\n}}\n{}",
        curve(21, &times, &frames, 2)
    );
    let text = with(
        PIVOTS,
        &objects,
        "C: \"OO\",20,11\nC: \"OP\",20,2, \"Lcl Translation\"\nC: \"OP\",21,20, \"d|X\"",
    );
    let document = load("a.fbx", binary(&text, 7400));
    let (mut solved, lower) =
        (document.asset.clips[0].clone(), document.asset.skeleton.find("lower").unwrap());
    let places = solved.joints[lower].translation.values().to_vec();
    assert_eq!(Vec::from_iter(places.iter().map(|place| f64::from(place.x))), frames);

    solved.joints[lower].translation = Track::new(places.iter().map(|&place| place * 2.0).collect());
    let after = scene(&exported(&document, solved, "a.fbx"));
    let longest = after.anim_curves.iter().max_by_key(|curve| curve.keyframes.len()).unwrap();
    assert!(longest.keyframes.iter().all(|key| key.interpolation == ufbx::Interpolation::ConstantPrev));
}

#[test]
fn keys_that_start_late_stay_late_and_marks_count_from_the_first_frame() {
    let document = keyed(&[(30.0, &Vec::from_iter(60..=90))]).load();
    let marks = Some(vec![ContactMark {
        foot: "left".into(),
        start: 0.0,
        end: 0.5,
        intended: false,
        part: Part::Toe,
        ..Default::default()
    }]);
    let mut after = Glb::parse(&exported(
        &document,
        Clip { marks: marks.clone(), ..bent(&document.asset.clips[0], 0) },
        "a.glb",
    ));
    let input = samplers(&mut after)[1]["input"].clone();
    assert_eq!((numbers(&after, &input)[0], &after.load().asset.clips[0].marks), (2.0, &marks));
}

#[test]
fn one_evenly_keyed_channel_among_uneven_ones_does_not_set_the_rate() {
    let uneven: [(f32, &[u16]); 2] = [(60.0, &[0, 1, 2, 9, 31, 60]), (60.0, &[0, 3, 4, 5, 50, 60])];
    // Keys at 120 a second fall on all the others, and would be lost at 60.
    for (even, wanted) in [(20, 60.0), (25, 60.0), (100, 60.0), (120, 120.0)] {
        let frames = Vec::from_iter(0..=even);
        assert_eq!(
            keyed(&[(even.into(), &frames), uneven[0], uneven[1]]).load().asset.clips[0].fps(),
            wanted,
            "{even}"
        );
    }
    // A fixed channel is even, and the file still reads back with the frames that it was solved on.
    let document = keyed(&[(1000.0, &[0, 17, 61, 90, 333, 1000]), (1000.0, &[0, 40, 77, 1000])]).load();
    let reloaded = load("a.glb", exported(&document, bent(&document.asset.clips[0], 0), "a.glb")).asset;
    assert_eq!(reloaded.clips[0].frame_count, document.asset.clips[0].frame_count);
}

fn point(glb: &mut Glb, animation: usize, pointer: &str) {
    glb.json["animations"][animation]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
}

#[test]
fn a_pointer_to_a_joint_is_played_and_replaced() {
    let mut glb = keyed(&[(1.0, &[0, 1])]);
    point(&mut glb, 0, "/nodes/0/translation");
    let document = glb.load();
    assert_near(place(&document.asset, "node 0", 15), Vec3::X * 0.5, 1e-6);
    let mut solved = document.asset.clips[0].clone();
    solved.joints[0].translation = Track::constant(Vec3::Y);
    let after = Glb::parse(&exported(&document, solved, "a.glb"));
    assert_eq!(after.json["animations"][0]["channels"], glb.json["animations"][0]["channels"]);
}

#[test]
fn a_retimed_clip_has_no_empty_animation_and_keeps_its_other_channels_in_step() {
    let mut glb = keyed(&[(1.0, &[0, 1]), (1.0, &[0, 1]), (1.0, &[0, 1])]);
    point(&mut glb, 2, "/materials/0/emissiveFactor");
    let document = glb.load();
    for solved in
        [document.asset.clips[0].clone(), Clip::at_rest("still", &document.asset.skeleton, 31, 1.0 / 30.0)]
    {
        let after = Glb::parse(
            &exported_with(&document, vec![(0, solved)], "a.glb", |options| options.frames = Some(15..=30)).0,
        );
        let [animation] = &after.json["animations"].as_array().unwrap()[..] else {
            panic!("the parts are not merged")
        };
        let [first, .., last] = &animation["channels"].as_array().unwrap()[..] else {
            panic!("a channel is missing")
        };
        assert_eq!(
            (&first["target"]["node"], &last["target"]),
            (&json!(0), &glb.json["animations"][2]["channels"][0]["target"])
        );
        let glow =
            numbers(&after, &animation["samplers"][last["sampler"].as_u64().unwrap() as usize]["output"]);
        assert_eq!((glow.len(), glow[0], glow[45]), (48, 0.5, 1.0));
    }
}

#[test]
fn integers_may_be_written_with_a_decimal_point() {
    fn as_floats(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(as_floats),
            Value::Object(fields) => fields.values_mut().for_each(as_floats),
            _ => {}
        }
    }
    for clean in [Glb::of(&walker()), crate::gltf_meshes::morphing(), crate::gltf_meshes::meshopt_packed()] {
        let mut spelt = clean.clone();
        as_floats(&mut spelt.json);
        assert!(spelt.json.to_string().contains("\"count\":3.0"));
        let (found, wanted) = (spelt.load().asset, clean.load().asset);
        assert!(
            found.skeleton == wanted.skeleton && found.clips == wanted.clips && found.model == wanted.model
        );
    }
}

#[test]
fn a_new_bvh_has_one_root_and_no_offset_that_position_channels_could_double() {
    let mut asset = walker();
    add(&mut asset.skeleton, "Prop", "", [1.0, 2.0, 3.0]);
    asset.clips[0].joints.push(footlock::anim::JointTracks::constant(asset.skeleton.joints[17].rest));
    asset.clips[0].joints[KNEE].translation =
        Track::new((0..FRAMES).map(|frame| Vec3::NEG_Y * (0.42 + 0.001 * frame as f32)).collect());
    let document = Glb::of(&asset).load();
    let text = String::from_utf8(exported(&document, document.asset.clips[0].clone(), "a.bvh")).unwrap();
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let offsets: Vec<&str> =
        lines.windows(2).filter(|pair| pair[1].contains("position")).map(|pair| pair[0]).collect();
    assert_eq!((text.matches("ROOT").count(), offsets), (1, vec!["OFFSET 0.000000 0.000000 0.000000"; 3]));
    let reloaded = load("a.bvh", text).asset;
    ["LeftToe", "Prop"]
        .iter()
        .for_each(|name| assert_near(place(&reloaded, name, 20), place(&asset, name, 20), 1e-5));
}

#[test]
fn position_channels_that_add_to_the_offset_are_recognised_and_written_back_so() {
    let joint = |keyword: &str, offset: &str| {
        format!("{keyword}\n{{\nOFFSET {offset}\nCHANNELS 3 Xposition Yposition Zposition\n")
    };
    let hierarchy =
        [joint("ROOT a", "0 90 0"), joint("JOINT b", "0 -40 0"), joint("JOINT c", "0 -45 0")].concat();
    let document = load(
        "a.bvh",
        format!(
            "HIERARCHY\n{hierarchy}}}\n}}\n}}\nMOTION\nFrames: 1\nFrame Time: 0.04\n7 1 0 0 0 0 0 0.5 0\n"
        ),
    );
    assert_warns(&document.asset, "added to the joints' offsets");
    assert_near(place(&document.asset, "c", 0), [7.0, 6.5, 0.0], 0.0);
    let mut solved = document.asset.clips[0].clone();
    solved.joints[0].translation = Track::constant(Vec3::new(7.0, 88.0, 0.0));
    let text = String::from_utf8(exported(&document, solved, "a.bvh")).unwrap();
    let row: Vec<f32> = text.lines().last().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    assert_eq!(row, [7.0, -2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0]);
}

#[test]
fn each_thing_that_a_glb_loses_of_an_fbx_is_named() {
    let shape = |id: u32| {
        format!(
            "Geometry: {id}, \"Geometry::s\", \"Shape\" {{\nIndexes: *1 {{\na: 0\n}}\nVertices: *3 {{\na: 0,1,0\n}}\n}}\n"
        )
    };
    let objects = [
        "Deformer: 20, \"Deformer::shapes\", \"BlendShape\" {\n}\n",
        "Deformer: 21, \"SubDeformer::curl\", \"BlendShapeChannel\" {\nFullWeights: *2 {\na: 50,100\n}\n}\n",
        &shape(22),
        &shape(23),
        "Model: 24, \"Model::levels\", \"LodGroup\" {\n}\nModel: 25, \"Model::far\", \"Mesh\" {\n}\n",
        "NodeAttribute: 26, \"NodeAttribute::\", \"LodGroup\" {\n}\n",
    ];
    let links = [(20, 5), (21, 20), (22, 21), (23, 21), (24, 0), (26, 24), (4, 24), (25, 24), (5, 25)];
    let colors = "LayerElementColor: 0 {\nMappingInformationType: \"AllSame\"\nColors: *4 {\na: 1,0,0,1\n}\n}\nPolygonVertexIndex";
    let text = with(
        PIVOTS,
        &objects.concat(),
        &links.map(|(member, owner)| format!("C: \"OO\",{member},{owner}\n")).concat(),
    )
    .replace("\tC: \"OO\",4,0\n", "")
    .replace("PolygonVertexIndex", colors)
    .replace("\"Skin\" {", "\"Skin\" {\nSkinningType: \"DualQuaternion\"");
    let document = load("a.fbx", text);
    let (bytes, warnings) =
        exported_with(&document, vec![(0, document.asset.clips[0].clone())], "a.glb", |_| {});
    let lost =
        "in-between blend shapes, vertex colours, levels of detail after the first, dual-quaternion skinning";
    assert_eq!(warnings, [format!("not kept from the source: {lost}")]);
    let meshes = Glb::parse(&bytes).json["meshes"].take();
    assert_eq!(
        (meshes.as_array().unwrap().len(), &meshes[0]["extras"]["targetNames"]),
        (1, &json!(["curl"]))
    );
}

#[test]
fn a_clamped_or_mirrored_texture_stays_so_in_a_new_file_or_is_named() {
    use footlock::anim::Wrap;
    for (mode, wanted) in [(10497, Wrap::Repeat), (33071, Wrap::Clamp), (33648, Wrap::Mirror)] {
        let mut glb = textured(&crate::support::gltf::picture(2, [1, 2, 3, 255], "png"));
        glb.json["textures"][0]["sampler"] = glb.push("samplers", json!({"wrapS": mode})).into();
        assert_eq!(Glb::of(&glb.load().asset).load().asset.model.materials[0].wrap, [wanted, Wrap::Repeat]);
        let (fbx, warnings) = exported_with(&glb.load(), Vec::new(), "a.fbx", |_| {});
        let is_kept = load("a.fbx", fbx).asset.model.materials[0].wrap[0] == wanted;
        assert_eq!(
            (is_kept, warnings.concat().contains("mirroring")),
            (wanted != Wrap::Mirror, wanted == Wrap::Mirror)
        );
    }
}
