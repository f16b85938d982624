//! The pictures that materials use.

use image::{DynamicImage, ImageFormat, ImageReader};
use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use super::error::{Problem, Result};
use super::limits;
use crate::anim::Texture;
use crate::warning::{Warning, WarningKind};

/// A file's textures, each kept once however many materials use it.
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
        let index = match load().and_then(|bytes| self.admit(bytes)) {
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

    fn admit(&mut self, bytes: Vec<u8>) -> Result<Texture> {
        let (width, height) = reader(&bytes)?.into_dimensions().map_err(unreadable)?;
        limits::TEXTURE_SIDE.check(width.max(height) as usize)?;
        let pixels = self.pixels + width as usize * height as usize;
        limits::TEXTURE_PIXELS.check(pixels)?;
        self.pixels = pixels;
        Ok(Texture { file: bytes.into() })
    }
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?)
}

fn unreadable(error: image::ImageError) -> Problem {
    Problem::Invalid(error.to_string())
}

/// The pixels of `texture`.
pub(crate) fn decode(texture: &Texture) -> Result<DynamicImage> {
    reader(&texture.file)?.decode().map_err(unreadable)
}

/// `texture` as a file that every program reads: its own PNG or JPEG, or else a new PNG.
pub(super) fn portable(texture: &Texture) -> Result<(Cow<'_, [u8]>, ImageFormat)> {
    if let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(&texture.file) {
        return Ok((Cow::Borrowed(&texture.file), format));
    }
    let mut png = Cursor::new(Vec::new());
    decode(texture)?.write_to(&mut png, ImageFormat::Png).map_err(unreadable)?;
    Ok((png.into_inner().into(), ImageFormat::Png))
}
