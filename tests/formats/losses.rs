//! What a conversion cannot keep is named, and pictures are only carried.

use serde_json::json;

use crate::commands::Folder;
use crate::gltf_meshes::textured;
use crate::support::gltf::{Glb, picture};
use crate::support::numpy::{floats, npz};
use crate::support::{exported_with, load};

#[test]
fn each_thing_that_a_new_file_lacks_is_named() {
    let mut rich = Glb::of(&footlock::demo::open().asset);
    let plain = rich.bytes();
    rich.json["nodes"][0]["extras"] = json!({"team": 2});
    rich.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = json!(0.9);
    rich.primitive()["attributes"]["TEXCOORD_1"] = rich.primitive()["attributes"]["POSITION"].clone();
    let poses: Vec<f32> = (0..20 * 165).map(|index| 1e-4 * index as f32).collect();
    let smplx = npz(&[("poses", floats(&[20, 165], &poses)), ("expression", floats(&[20, 10], &[0.0; 200]))]);
    let folder = Folder::with(&[("rich.glb", rich.bytes()), ("plain.glb", plain), ("x.npz", smplx)]);
    let cases: [(&str, &[&str]); 3] = [
        ("rich.glb --clip Walk -o a.fbx", &["extras", "metallic", "UV sets", "other clips (Run, Idle"]),
        ("rich.glb --clip Walk -o a.npz", &["the mesh", "extras", "other clips"]),
        ("x.npz -o b.fbx", &["fingers", "the array expression"]),
    ];
    for (line, losses) in cases {
        let warnings = folder.run(&format!("fix {line}"), 0).1;
        assert!(losses.iter().all(|loss| warnings.contains(loss)), "{warnings}");
    }
    assert_eq!(
        [folder.run("fix plain.glb -o c.fbx", 0).1, folder.run("fix rich.glb --clip Run -o d.glb", 0).1],
        ["", ""]
    );
}

#[test]
fn a_picture_is_not_decoded_to_be_read_or_converted() {
    // Its header is whole, so only decoding could find the damage.
    let mut png = picture(4096, [1, 2, 3, 255], "png");
    let middle = png.len() - 24;
    png[middle..].fill(0xff);
    assert!(image::load_from_memory(&png).is_err());
    let document = textured(&png).load();
    let converted = load("a.fbx", exported_with(&document, Vec::new(), "a.fbx", |_| {}).0);
    assert!(document.asset.warnings.is_empty() && *converted.asset.model.textures[0].file == png[..]);
}
