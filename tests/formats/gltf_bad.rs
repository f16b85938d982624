use serde_json::{Value, json};

use crate::gltf_meshes::{meshopt_packed, morphing, textured};
use crate::support::biped::walker;
use crate::support::gltf::Glb;
use crate::support::{assert_refused, assert_warns};

fn with(mut glb: Glb, pointer: &str, value: Value) -> Glb {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    glb.json.pointer_mut(parent).expect(pointer)[key] = value;
    glb
}

#[test]
fn broken_references_and_promises_are_named() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "this is glTF 1.0"),
        ("/nodes/4/children", json!([0]), "its own ancestor"),
        ("/nodes/4/children", json!([6]), "two parents"),
        ("/nodes/4/children", json!([99]), "nodes[99] is used"),
        ("/nodes/4/scale", json!([1e60, 1, 1]), "\"LeftToe\" is not finite"),
        ("/nodes/4/name", json!(7), "nodes[4]: invalid type"),
        ("/skins/0/joints", json!([3]), "a joint that its skin does not have"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessors[99] is used"),
        ("/meshes/0/primitives/0/material", json!(3), "materials[3] is used"),
        ("/accessors/0/count", json!(u64::MAX), "promises more than its buffer view holds"),
        ("/accessors/0/count", json!(2), "one value for each vertex"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "runs past its buffer's end"),
        ("/buffers/0/byteLength", json!(1_u64 << 40), "buffers[0] is cut off"),
        ("/buffers/0/uri", json!("gone.bin"), "cannot read gone.bin"),
        ("/animations", json!([7]), "animations[0]: not an object"),
        ("/animations/0/channels/0/sampler", json!(99), "animation \"walk\": samplers[99]"),
        ("/animations/0/samplers/0/output", json!(0), "one value for each key time"),
    ] {
        with(Glb::of(&walker()), pointer, value).assert_refused(cause);
    }
    with(morphing(), "/accessors/1/count", json!(4_000_000_000_u64))
        .assert_refused("promises more than the file holds");
    with(meshopt_packed(), "/bufferViews/1/extensions/EXT_meshopt_compression/count", json!(1 << 28))
        .assert_refused("promises more");
    with(meshopt_packed(), "/bufferViews/1/extensions/EXT_meshopt_compression/byteStride", json!(5))
        .assert_refused("damaged");
}

#[test]
fn bad_keys_are_named() {
    for (times, x, cause) in [
        ([0.0, 1.0], f32::NAN, "NaN"),
        ([1.0, 0.0], 1.0, "run backwards"),
        ([0.0, 1e30], 1.0, "frames, and the limit"),
    ] {
        let mut glb = Glb::new(json!([{}]));
        glb.animate(0, "translation", "LINEAR", &times, &[0.0, 0.0, 0.0, x, 0.0, 0.0]);
        glb.assert_refused(cause);
    }
}

#[test]
fn a_truncated_file_is_refused_wherever_it_ends() {
    let bytes = Glb::of(&walker()).bytes();
    for length in (4..bytes.len()).step_by(7) {
        assert_refused("a.glb", &bytes[..length], "cut off");
    }
    assert_refused("a.gltf", "{\n\"asset\": ", "line 2");
}

#[test]
fn too_many_or_too_deeply_nested_nodes_are_refused() {
    Glb::new(vec![json!({}); 20_001].into()).assert_refused("20001 joints");
    let mut glb = Glb::triangle();
    glb.json["nodes"] =
        (1..=1025).map(|next| if next < 1025 { json!({"children": [next]}) } else { json!({}) }).collect();
    glb.assert_refused("levels of nested joints");
}

#[test]
fn only_relative_uris_are_followed() {
    for uri in [
        "https://example.invalid/a.bin",
        "file:///a.bin",
        "//example.invalid/a.bin",
        "%5C%5Cexample.invalid%5Ca.bin",
        "/a.bin",
        "C:\\a.bin",
    ] {
        with(Glb::triangle(), "/buffers/0/uri", uri.into()).assert_refused("is not a relative path");
        assert_warns(
            &with(textured(&[]), "/images/0/uri", uri.into()).load().asset,
            "is not a relative path",
        );
    }
}

#[test]
fn a_bone_too_far_out_to_compute_with_is_named() {
    let mut glb = Glb::new(json!([{"name": "a"}]));
    glb.animate(0, "translation", "STEP", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1e20, 0.0, 0.0]);
    glb.assert_refused("the position of \"a\" reaches 1.0e20 on frame 30");
    let scale = json!([1e6, 1, 1]);
    Glb::new(json!([{"scale": scale, "children": [1]}, {"name": "b", "scale": scale}]))
        .assert_refused("the rest pose: the scale of \"b\" reaches 1.0e12");
}
