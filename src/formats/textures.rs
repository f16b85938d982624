//! The pictures that materials use.

use std::collections::HashMap;
use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageEncoder, ImageReader};

use super::error::{Problem, Result};
use super::limits;
use crate::anim::Texture;
use crate::warning::{Warning, WarningKind};

/// A file's textures, each decoded once however many materials use it.
#[derive(Default)]
pub(super) struct Textures {
    list: Vec<Texture>,
    by_key: HashMap<usize, Option<usize>>,
    pixels: usize,
}

impl Textures {
    /// The index of the picture that the file knows as `key`. One that cannot be used gets a warning.
    pub(super) fn add(
        &mut self,
        key: usize,
        material: &str,
        warnings: &mut Vec<Warning>,
        load: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Option<usize> {
        if let Some(&known) = self.by_key.get(&key) {
            return known;
        }
        let index = match load().and_then(|bytes| self.decode(&bytes)) {
            Ok(texture) => {
                self.list.push(texture);
                Some(self.list.len() - 1)
            }
            Err(problem) => {
                warnings.push(
                    WarningKind::LeftOut
                        .warn(format!("the texture of the material \"{material}\" is not shown: {problem}")),
                );
                None
            }
        };
        self.by_key.insert(key, index);
        index
    }

    pub(super) fn into_list(self) -> Vec<Texture> {
        self.list
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Texture> {
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let unreadable = |error: image::ImageError| Problem::Invalid(error.to_string());
        let (width, height) = reader()?.into_dimensions().map_err(unreadable)?;
        limits::TEXTURE_SIDE.check(width.max(height) as usize)?;
        let pixels = self.pixels + width as usize * height as usize;
        limits::TEXTURE_PIXELS.check(pixels)?;
        self.pixels = pixels;
        let picture = reader()?.decode().map_err(unreadable)?.into_rgba8();
        Ok(Texture { width: picture.width(), height: picture.height(), rgba: picture.into_raw() })
    }
}

pub(super) fn encode_png(texture: &Texture) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    // Trying every filter on every row would take longer than all the rest of an export.
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(&texture.rgba, texture.width, texture.height, image::ExtendedColorType::Rgba8)
        .map_err(|error| Problem::Invalid(format!("a texture cannot be encoded: {error}")))?;
    Ok(png)
}
