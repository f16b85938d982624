use footlock::anim::Mesh;
use footlock::glam::{Affine3A, Mat4, Vec2, Vec3};
use serde_json::json;

use crate::support::gltf::{BYTE, FLOAT, Glb, SHORT, UNSIGNED_BYTE, UNSIGNED_SHORT, picture};
use crate::support::{assert_near, assert_warns};

fn mesh(glb: &Glb) -> Mesh {
    glb.load().asset.model.meshes[0].clone()
}

fn vertex_at_rest(glb: &Glb, mesh: usize, vertex: usize) -> Vec3 {
    let asset = glb.load().asset;
    asset.model.meshes[mesh]
        .skinned_position(vertex, &asset.skeleton.world_pose(&asset.skeleton.rest_pose(), Affine3A::IDENTITY))
}

/// The triangle with a material whose colour comes from `image`.
pub fn textured(image: &[u8]) -> Glb {
    let mut glb = Glb::triangle();
    let (view, uvs) = (glb.view(image), glb.floats(&[0.0, 0.0, 1.0, 0.0, 0.0, 1.0], "VEC2"));
    glb.json["images"] = json!([{"bufferView": view}]);
    glb.json["textures"] = json!([{"source": 0}]);
    glb.json["materials"] =
        json!([{"name": "coat", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    glb.primitive()["material"] = 0.into();
    glb.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
    glb
}

/// The triangle, with one sparse morph target that a clip fades in.
pub fn morphing() -> Glb {
    let mut glb = Glb::triangle();
    let (indices, values) = (glb.view(&[2_u16]), glb.view(&[0.0_f32, 0.0, 7.0]));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": UNSIGNED_SHORT}, "values": {"bufferView": values}});
    let offsets =
        glb.push("accessors", json!({"componentType": FLOAT, "count": 3, "type": "VEC3", "sparse": sparse}));
    glb.primitive()["targets"] = json!([{"POSITION": offsets}]);
    glb.json["meshes"][0]["weights"] = json!([0.25]);
    glb.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0]);
    glb
}

/// The triangle with its positions and indices packed by meshopt.
pub fn meshopt_packed() -> Glb {
    let mut glb = Glb::triangle();
    let filtered = meshopt::encode_filter_exp(
        &[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 0.5, 0.0]],
        15,
        meshopt::EncodeExpMode::Separate,
    );
    let vertices = (meshopt::encode_vertex_buffer(&filtered).unwrap(), "ATTRIBUTES", "EXPONENTIAL", 12);
    let indices = (meshopt::encode_index_buffer(&[0, 2, 1], 3).unwrap(), "TRIANGLES", "NONE", 2);
    glb.push(
        "buffers",
        json!({"byteLength": 64, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}),
    );
    let views = [vertices, indices].map(|(packed, mode, filter, stride)| {
        let view = glb.view(&packed);
        let offset = glb.json["bufferViews"][view]["byteOffset"].take();
        let packing = json!({"buffer": 0, "byteOffset": offset, "byteLength": packed.len(), "byteStride": stride, "count": 3, "mode": mode, "filter": filter});
        glb.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": 3 * stride, "extensions": {"EXT_meshopt_compression": packing}});
        view
    });
    glb.json["accessors"][0]["bufferView"] = views[0].into();
    glb.primitive()["indices"] = glb
        .push(
            "accessors",
            json!({"bufferView": views[1], "componentType": UNSIGNED_SHORT, "count": 3, "type": "SCALAR"}),
        )
        .into();
    glb.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    glb
}

#[test]
fn quantized_and_strided_attributes_are_read() {
    let mut glb = Glb::triangle();
    let positions = glb.accessor(&[0_i16, 0, 0, 99, -300, 0, 0, 99, 0, 5, 0, 99], SHORT, "VEC3");
    let normals = glb.accessor(&[-128_i8, 0, 0, 0, 127, 0, 0, 0, 127], BYTE, "VEC3");
    let colors = glb.accessor(&[255_u8, 0, 51, 0, 0, 0, 0, 0, 0], UNSIGNED_BYTE, "VEC3");
    glb.json["accessors"][positions]["count"] = 3.into();
    glb.json["bufferViews"][positions]["byteStride"] = 8.into();
    glb.json["accessors"][normals]["normalized"] = true.into();
    glb.json["accessors"][colors]["normalized"] = true.into();
    glb.primitive()["attributes"] = json!({"POSITION": positions, "NORMAL": normals, "COLOR_0": colors});
    let mesh = mesh(&glb);
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X * -300.0, Vec3::Y * 5.0]);
    assert_eq!(mesh.normals, [Vec3::NEG_X, Vec3::Y, Vec3::Z]);
    assert_eq!(mesh.colors[0].to_array(), [1.0, 0.0, 0.2, 1.0]);
}

#[test]
fn sparse_morph_targets_and_their_weights_are_read() {
    let asset = morphing().load().asset;
    let target = &asset.model.meshes[0].morph_targets[0];
    assert_eq!(
        (&target.positions[..], target.rest_weight),
        (&[Vec3::ZERO, Vec3::ZERO, Vec3::Z * 7.0][..], 0.25)
    );
    assert_eq!(asset.clips[0].morphs[0].weights[0].at(15), 0.5);
}

#[test]
fn meshopt_views_are_unpacked() {
    let mesh = mesh(&meshopt_packed());
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 0.5]);
    assert_eq!(mesh.normals[0], Vec3::NEG_Z);
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    for (mode, corners) in [(5, [0_u8, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut glb = Glb::triangle();
        let square = glb.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0], "VEC3");
        let indices = glb.accessor(&corners, UNSIGNED_BYTE, "SCALAR");
        *glb.primitive() = json!({"attributes": {"POSITION": square}, "indices": indices, "mode": mode});
        assert_eq!((mesh(&glb).indices.len(), mesh(&glb).normals), (6, vec![Vec3::Z; 4]));
    }
}

#[test]
fn skins_with_eight_weights_and_rigid_parts_sit_on_a_turned_and_scaled_armature() {
    let mut glb = Glb::triangle();
    let half = 0.5_f32.sqrt();
    // A skinned node's own transform must count for nothing.
    glb.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 50, 50]},
        {"mesh": 0, "skin": 1},
        {"name": "Armature", "rotation": [half, 0, 0, half], "scale": [0.01, 0.01, 0.01], "children": [3, 4, 5, 6, 7]},
        {"translation": [100, 0, 0], "children": [8]}, {"translation": [200, 0, 0]}, {"translation": [300, 0, 0]},
        {"translation": [400, 0, 0]}, {"translation": [0, 500, 0]},
        {"mesh": 0, "translation": [0, 100, 0]},
    ]);
    let shifted = glb.floats(bytemuck::cast_slice(&[Mat4::from_translation(Vec3::X * 100.0); 5]), "MAT4");
    glb.json["skins"] =
        json!([{"joints": [3, 4, 5, 6, 7]}, {"joints": [3, 4, 5, 6, 7], "inverseBindMatrices": shifted}]);
    for (set, joints, weights) in [(0, [0_u8, 1, 2, 3], [0.2; 4]), (1, [4, 0, 0, 0], [0.2, 0.0, 0.0, 0.0])] {
        glb.primitive()["attributes"][format!("JOINTS_{set}")] =
            glb.accessor(&joints.repeat(3), UNSIGNED_BYTE, "VEC4").into();
        glb.primitive()["attributes"][format!("WEIGHTS_{set}")] =
            glb.floats(&weights.repeat(3), "VEC4").into();
    }
    assert_near(vertex_at_rest(&glb, 0, 0), [2.0, 0.0, 1.0], 1e-5);
    assert_near(vertex_at_rest(&glb, 1, 0), [3.0, 0.0, 1.0], 1e-5);
    assert_near(vertex_at_rest(&glb, 2, 0), [1.0, 0.0, 1.0], 1e-5);
}

#[test]
fn webp_textures_and_texture_transforms_are_read() {
    let mut glb = textured(&picture(2, [9, 8, 7, 255], "webp"));
    glb.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    let transform = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5]}});
    glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = transform;
    let model = &glb.load().asset.model;
    let converted = Glb::of(&glb.load().asset).load().asset.model.textures[0].file.clone();
    let pixels =
        image::load_from_memory_with_format(&converted, image::ImageFormat::Png).unwrap().into_rgba8();
    assert_eq!((model.materials[0].texture, pixels[(0, 0)].0), (Some(0), [9, 8, 7, 255]));
    assert!(model.meshes[0].uvs[1].abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
}

#[test]
fn a_texture_or_a_mesh_that_cannot_be_shown_costs_only_itself() {
    for (image, cause) in [
        (picture(8193, [0; 4], "png"), "limit is 8192"),
        (b"not a picture".to_vec(), "\"coat\" is not shown"),
    ] {
        let asset = textured(&image).load().asset;
        assert_eq!((asset.model.meshes.len(), asset.model.materials[0].texture), (1, None));
        assert_warns(&asset, cause);
    }
    let mut glb = morphing();
    glb.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    let asset = glb.load().asset;
    assert_eq!((asset.model.meshes.len(), asset.clips.len()), (0, 1));
    assert_warns(&asset, "Draco data cannot be decoded");
}
