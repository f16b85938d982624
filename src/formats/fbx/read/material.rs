//! The colour of each material. A fault here costs a texture, never the file.

use std::path::{Path, PathBuf};

use glam::{DVec4, Vec3};

use crate::anim::Wrap;
use crate::anim::{Material, Texture};
use crate::formats::disk::{read_file, relative_path, warn_if_outside};
use crate::formats::error::{Problem, Result};
use crate::formats::textures::Textures;
use crate::warning::Warning;

const PLAIN_GREY: Vec3 = Vec3::splat(0.6);

pub(super) fn read(
    scene: &ufbx::Scene,
    folder: &Path,
    warnings: &mut Vec<Warning>,
) -> (Vec<Material>, Vec<Texture>) {
    let mut textures = Textures::default();
    let read = |material: &ufbx::Material| {
        let (name, base) = (material.element.name.to_string(), &material.pbr.base_color);
        let file = base.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());
        let texture = file.and_then(|file| {
            let path = file.content.is_empty().then(|| picture_path(file, folder));
            if let Some(Ok(path)) = &path {
                warn_if_outside(folder, path, warnings);
            }
            let load = || path.map_or_else(|| Ok(file.content.to_vec()), |path| read_file(&path?));
            textures.add(file.file_index as usize, &name, warnings, load)
        });
        let ufbx::Vec4 { x, y, z, w } = base.value_vec4;
        let own = Some(DVec4::new(x, y, z, w).as_vec4().truncate())
            .filter(|color| base.has_value && color.is_finite());
        // In FBX a texture replaces the colour, where in glTF it multiplies it.
        let color =
            if texture.is_some() { Vec3::ONE } else { own.filter(|_| file.is_none()).unwrap_or(PLAIN_GREY) };
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let wrap = base
            .texture
            .as_ref()
            .map_or(Default::default(), |texture| [texture.wrap_u, texture.wrap_v].map(wrap));
        Material {
            name,
            base_color: color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0),
            texture,
            alpha_cutoff: None,
            wrap,
        }
    };
    let materials = (&scene.materials).into_iter().map(read).collect();
    (materials, textures.into_list())
}

/// The files of all textures, whether or not they are shown.
pub(super) fn pictures(scene: &ufbx::Scene, folder: &Path) -> Vec<PathBuf> {
    (&scene.textures).into_iter().filter_map(|texture| picture_path(texture, folder).ok()).collect()
}

/// The file at the texture's relative path, or one of that name beside the FBX.
fn picture_path(texture: &ufbx::Texture, folder: &Path) -> Result<PathBuf> {
    let recorded = if texture.relative_filename.is_empty() {
        &*texture.absolute_filename
    } else {
        &*texture.relative_filename
    };
    let name = recorded.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut places = [recorded, name].into_iter().filter_map(relative_path).map(|path| folder.join(path));
    places
        .find(|path| path.is_file())
        .ok_or_else(|| Problem::Invalid(format!("\"{name}\" is not beside the file")))
}
