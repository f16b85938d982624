//! Textures that are mirrored or clamped past their edges. A [`Texture`] always repeats, so these
//! become larger pictures that look the same when they do.

use glam::Vec2;

use super::error::Result;
use super::limits;
use crate::anim::{Mesh, Model, Texture};
use crate::warning::{Warning, WarningKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// `wraps` has U's and V's for each material.
pub(super) fn bake(model: &mut Model, wraps: &[[Wrap; 2]], warnings: &mut Vec<Warning>) {
    for (material, &wraps) in wraps.iter().enumerate().filter(|(_, wraps)| **wraps != [Wrap::Repeat; 2]) {
        if let Err(problem) = bake_material(model, material, wraps) {
            let name = &model.materials[material].name;
            warnings.push(WarningKind::LeftOut.warn(format!(
                "the texture of the material \"{name}\" is shown repeating past its edges: {problem}"
            )));
        }
    }
}

fn bake_material(model: &mut Model, material: usize, wraps: [Wrap; 2]) -> Result<()> {
    let Some(old) = model.materials[material].texture.map(|texture| &model.textures[texture]) else {
        return Ok(());
    };
    let uses_it = |mesh: &Mesh| mesh.material == Some(material);
    let uvs = model.meshes.iter().filter(|mesh| uses_it(mesh)).flat_map(|mesh| &mesh.uvs);
    let (least, most) = uvs.fold((Vec2::ZERO, Vec2::ONE), |(least, most), &uv| (least.min(uv), most.max(uv)));
    let across = Stretch::new(wraps[0], old.width, least.x, most.x);
    let down = Stretch::new(wraps[1], old.height, least.y, most.y);
    if (across.length, down.length) == (across.size, down.size) {
        return Ok(());
    }
    limits::TEXTURE_SIDE.check(across.length.max(down.length) as usize)?;
    let held: usize = model.textures.iter().map(|texture| texture.rgba.len() / 4).sum();
    limits::TEXTURE_PIXELS.check(held + (across.length * down.length) as usize)?;

    let pixels = old.rgba.as_chunks::<4>().0;
    let row = |y: usize| across.old_pixels().flat_map(move |x| pixels[y * old.width as usize + x]);
    let new = Texture {
        width: across.length as u32,
        height: down.length as u32,
        rgba: down.old_pixels().flat_map(row).collect(),
    };
    model.materials[material].texture = Some(model.textures.len());
    model.textures.push(new);
    for uv in model.meshes.iter_mut().filter(|mesh| uses_it(mesh)).flat_map(|mesh| &mut mesh.uvs) {
        *uv = Vec2::new(across.new_coordinate(uv.x), down.new_coordinate(uv.y));
    }
    Ok(())
}

/// The pixels that the new picture covers along one axis, counted from the old one's first.
struct Stretch {
    wrap: Wrap,
    size: i64,
    first: i64,
    length: i64,
}

impl Stretch {
    /// The coordinates in use run from `least` to `most`.
    fn new(wrap: Wrap, size: u32, least: f32, most: f32) -> Self {
        let (pixel, size) =
            (|coordinate: f32| i64::from((coordinate * size as f32).round() as i32), i64::from(size));
        let (first, length) = match wrap {
            _ if (pixel(least), pixel(most)) == (0, size) => (0, size),
            Wrap::Repeat => (0, size),
            Wrap::Mirror => (0, 2 * size),
            // One more on each side keeps the filter from reaching round to the far edge.
            Wrap::Clamp => (pixel(least) - 1, pixel(most) - pixel(least) + 2),
        };
        Self { wrap, size, first, length }
    }

    fn old_pixels(&self) -> impl Iterator<Item = usize> + '_ {
        (self.first..self.first + self.length).map(|pixel| match self.wrap {
            Wrap::Mirror => pixel.min(2 * self.size - 1 - pixel) as usize,
            _ => pixel.clamp(0, self.size - 1) as usize,
        })
    }

    fn new_coordinate(&self, old: f32) -> f32 {
        (old * self.size as f32 - self.first as f32) / self.length as f32
    }
}
