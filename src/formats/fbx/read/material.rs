//! The colour of each material. A fault here costs a texture, never the file.

use std::path::Path;

use glam::{DVec4, Vec3};

use crate::body::anim::{Material, Texture};
use crate::formats::disk::{read_file, relative_path};
use crate::formats::error::{Problem, Result};
use crate::formats::textures::Textures;

const PLAIN_GREY: Vec3 = Vec3::splat(0.6);

pub(super) fn read(
    scene: &ufbx::Scene,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> (Vec<Material>, Vec<Texture>) {
    let mut textures = Textures::default();
    let read = |material: &ufbx::Material| {
        let (name, base) = (material.element.name.to_string(), &material.pbr.base_color);
        let file = base.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());
        let texture = file.and_then(|file| {
            textures.add(file.file_index as usize, &name, warnings, || picture_bytes(file, folder))
        });
        let ufbx::Vec4 { x, y, z, w } = base.value_vec4;
        let own = Some(DVec4::new(x, y, z, w).as_vec4().truncate())
            .filter(|color| base.has_value && color.is_finite());
        // In FBX a texture replaces the colour, where in glTF it multiplies it.
        let color = if texture.is_some() { Vec3::ONE } else { own.unwrap_or(PLAIN_GREY) };
        Material {
            name,
            base_color: color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0),
            texture,
            alpha_cutoff: None,
        }
    };
    let materials = (&scene.materials).into_iter().map(read).collect();
    (materials, textures.into_list())
}

/// The embedded picture, or the file at its relative path, or one of that name beside the FBX.
fn picture_bytes(texture: &ufbx::Texture, folder: &Path) -> Result<Vec<u8>> {
    if !texture.content.is_empty() {
        return Ok(texture.content.to_vec());
    }
    let recorded = if texture.relative_filename.is_empty() {
        &*texture.absolute_filename
    } else {
        &*texture.relative_filename
    };
    let name = recorded.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut places = [recorded, name].into_iter().filter_map(relative_path).map(|path| folder.join(path));
    places
        .find_map(|path| read_file(&path).ok())
        .ok_or_else(|| Problem::Invalid(format!("\"{name}\" is not beside the file")))
}
