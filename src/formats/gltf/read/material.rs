//! The colour of each material. A fault here costs a texture, never the file.

use std::path::Path;

use glam::{Affine2, Vec2, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::accessor::Accessors;
use crate::anim::Wrap;
use crate::anim::{Material, Texture};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{as_index, items, lookup};
use crate::formats::gltf::uri;
use crate::formats::textures::Textures;
use crate::warning::Warning;

pub(super) fn read(
    json: &Value,
    accessors: &Accessors,
    folder: &Path,
    warnings: &mut Vec<Warning>,
) -> (Vec<Material>, Vec<Texture>) {
    let mut textures = Textures::default();
    let mut read = |material: &Value| {
        let (factor, texture) = color_of(material);
        let name = material["name"].as_str().unwrap_or_default().to_owned();
        let texture = as_index(&texture["index"]).and_then(|texture| {
            let texture = &json["textures"][texture];
            let image = as_index(&texture["extensions"]["EXT_texture_webp"]["source"])
                .or(as_index(&texture["source"]));
            textures.add(image.unwrap_or(usize::MAX), &name, warnings, || {
                image_bytes(json, image, accessors, folder)
            })
        });
        let alpha_cutoff = match material["alphaMode"].as_str() {
            Some("MASK") => Some(material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
            Some("BLEND") => Some(0.1),
            _ => None,
        };
        Material {
            name,
            base_color: Vec4::deserialize(factor).unwrap_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE),
            texture,
            alpha_cutoff,
            wrap: wrap_of(json, material),
        }
    };
    let materials = items(&json["materials"]).iter().map(&mut read).collect();
    (materials, textures.into_list())
}

/// What a material's texture does past its edges.
fn wrap_of(json: &Value, material: &Value) -> [Wrap; 2] {
    let wrap = |mode: &Value| match mode {
        _ if *mode == gltf::json::texture::CLAMP_TO_EDGE => Wrap::Clamp,
        _ if *mode == gltf::json::texture::MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let texture = as_index(&color_of(material).1["index"]);
    let sampler = texture.and_then(|texture| as_index(&json["textures"][texture]["sampler"]));
    sampler.map_or(Default::default(), |sampler| {
        ["wrapS", "wrapT"].map(|axis| wrap(&json["samplers"][sampler][axis]))
    })
}

/// The JSON of the base colour's factor, and of the reference to its texture.
fn color_of(material: &Value) -> (&Value, &Value) {
    match material["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
        Some(old) => (&old["diffuseFactor"], &old["diffuseTexture"]),
        None => (
            &material["pbrMetallicRoughness"]["baseColorFactor"],
            &material["pbrMetallicRoughness"]["baseColorTexture"],
        ),
    }
}

/// Which set of UVs the base colour uses, and what is done to them.
pub(super) fn uv_mapping(material: &Value) -> (usize, Affine2) {
    let texture = color_of(material).1;
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let set = as_index(&transform["texCoord"]).or(as_index(&texture["texCoord"])).unwrap_or(0);
    let scale = Vec2::deserialize(&transform["scale"]).unwrap_or(Vec2::ONE);
    let offset = Vec2::deserialize(&transform["offset"]).unwrap_or(Vec2::ZERO);
    // V points down, so the extension's anticlockwise angle is a negative one here.
    let angle = -transform["rotation"].as_f64().unwrap_or_default() as f32;
    (set, Affine2::from_scale_angle_translation(scale, angle, offset))
}

fn image_bytes(json: &Value, image: Option<usize>, accessors: &Accessors, folder: &Path) -> Result<Vec<u8>> {
    let image = image.ok_or_else(|| Problem::Unsupported("it is not PNG, JPEG or WebP".into()))?;
    let image = lookup(items(&json["images"]), image, "images")?;
    match (image["uri"].as_str(), as_index(&image["bufferView"])) {
        (Some(uri), _) => uri::load(uri, folder),
        (None, Some(view)) => Ok(accessors.view(view)?.into_owned()),
        (None, None) => Err(Problem::Invalid("its image has no data".into())),
    }
}
