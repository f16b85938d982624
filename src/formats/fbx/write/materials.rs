//! Base colours and their pictures, embedded in a new scene.

use super::record::Record;
use super::scene::{Id, Scene};
use crate::anim::Wrap;
use crate::anim::{Material, Model};
use crate::formats::error::Result;
use crate::formats::textures::portable;

/// One for each of the model's materials, and then a plain one for meshes that have none.
pub(super) fn add_all(scene: &mut Scene, model: &Model) -> Result<Vec<Id>> {
    let mut videos = Vec::new();
    for (index, texture) in model.textures.iter().enumerate() {
        let (content, format) = portable(texture)?;
        let name = format!("texture_{index}");
        let file = format!("{name}.{}", format.extensions_str()[0]);
        videos.push((add_video(scene, &name, &file, &content), name, file));
    }
    let plain = Material {
        name: "Plain".into(),
        base_color: glam::Vec4::ONE,
        texture: None,
        alpha_cutoff: None,
        wrap: Default::default(),
    };
    let is_plain_used = model.meshes.iter().any(|mesh| mesh.material.is_none());
    let add = |material: &Material| {
        let id = add_material(scene, material);
        if let Some(texture) = material.texture {
            let (video, name, file) = &videos[texture];
            let texture = add_texture(scene, name, file, material.wrap);
            scene.connect(*video, texture);
            scene.drive(texture, id, "DiffuseColor");
        }
        id
    };
    Ok(model.materials.iter().chain(is_plain_used.then_some(&plain)).map(add).collect())
}

fn add_material(scene: &mut Scene, material: &Material) -> Id {
    let properties = [
        Record::property("DiffuseColor", "Color", "", "A").vector(material.base_color.truncate()),
        Record::property("DiffuseFactor", "Number", "", "A").number(1.0),
    ];
    let children = [
        Record::new("Version").int(102),
        Record::new("ShadingModel").text("lambert"),
        Record::new("MultiLayer").int(0),
        Record::new("Properties70").with(properties),
    ];
    scene.add(["Material", "Material", ""], &material.name, children)
}

fn add_video(scene: &mut Scene, name: &str, file: &str, content: &[u8]) -> Id {
    let video = [
        Record::new("Type").text("Clip"),
        Record::new("Properties70").with([Record::property("Path", "KString", "XRefUrl", "").text(file)]),
        Record::new("UseMipMap").int(0),
        Record::new("Filename").text(file),
        Record::new("RelativeFilename").text(file),
        Record::new("Content").raw(content),
    ];
    scene.add(["Video", "Video", "Clip"], name, video)
}

fn add_texture(scene: &mut Scene, name: &str, file: &str, wrap: [Wrap; 2]) -> Id {
    let mode =
        |name: &str, wrap: Wrap| Record::property(name, "enum", "", "").int(i32::from(wrap == Wrap::Clamp));
    let texture = [
        Record::new("Type").text("TextureVideoClip"),
        Record::new("Version").int(202),
        Record::new("TextureName").text(&format!("{name}\0\u{1}Texture")),
        Record::new("Properties70").with([
            Record::property("UseMaterial", "bool", "", "").int(1),
            mode("WrapModeU", wrap[0]),
            mode("WrapModeV", wrap[1]),
        ]),
        Record::new("Media").text(&format!("{name}\0\u{1}Video")),
        Record::new("FileName").text(file),
        Record::new("RelativeFilename").text(file),
    ];
    scene.add(["Texture", "Texture", ""], name, texture)
}
