//! One palette for a whole GIF, and dithering into it.

use std::collections::BTreeMap;

use color_quant::NeuQuant;
use image::RgbaImage;

/// The index that leaves the frame before showing. No colour has it.
pub(super) const UNCHANGED: u8 = 0;
/// An ordered pattern, unlike error diffusion, stays still where the picture does.
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct Palette {
    quantizer: NeuQuant,
    /// The index nearest to each 24-bit colour, filled in as colours turn up.
    nearest: Vec<u8>,
    colors: Vec<u8>,
}

impl Palette {
    /// A palette that suits pictures like `samples`.
    pub fn new(samples: &[RgbaImage]) -> Self {
        let mut counts = BTreeMap::new();
        for pixel in samples.iter().flat_map(|sample| sample.pixels().step_by(3)) {
            *counts.entry(pixel.0).or_insert(0_u32) += 1;
        }
        // By area alone the floor would take every entry, and a thin red trail none.
        let weighted =
            counts.into_iter().flat_map(|(color, count)| std::iter::repeat_n(color, count.isqrt() as usize));
        let mut colors: Vec<[u8; 4]> = weighted.collect();
        colors = colors.repeat(100_000_usize.div_ceil(colors.len().max(1)));
        fastrand::Rng::with_seed(0).shuffle(&mut colors);
        let quantizer = NeuQuant::new(1, 255, colors.as_flattened());
        let colors = [vec![0; 3], quantizer.color_map_rgb()].concat();
        Self { quantizer, nearest: vec![UNCHANGED; 1 << 24], colors }
    }

    /// Red, green and blue for each index.
    pub fn colors(&self) -> &[u8] {
        &self.colors
    }

    /// The index of each pixel of `picture`.
    pub fn dither(&mut self, picture: &RgbaImage) -> Vec<u8> {
        let indices = picture.enumerate_pixels().map(|(x, y, pixel)| {
            let wanted = [pixel[0], pixel[1], pixel[2]];
            let plain = self.index_of(wanted);
            let color = &self.colors[3 * usize::from(plain)..][..3];
            // Overshooting by the error lands on the colour beyond, more often the larger it is.
            // A colour that the palette has stays flat, which keeps the file small.
            let threshold = BAYER[y as usize % 4][x as usize % 4];
            let pushed = [0, 1, 2].map(|channel| {
                let error = i16::from(wanted[channel]) - i16::from(color[channel]);
                let error = if error.abs() > 1 { error } else { 0 };
                (i16::from(wanted[channel]) + error * threshold / 8).clamp(0, 255) as u8
            });
            self.index_of(pushed)
        });
        indices.collect()
    }

    fn index_of(&mut self, [red, green, blue]: [u8; 3]) -> u8 {
        let index = &mut self.nearest[u32::from_be_bytes([0, red, green, blue]) as usize];
        if *index == UNCHANGED {
            *index = self.quantizer.index_of(&[red, green, blue, 255]) as u8 + 1;
        }
        *index
    }
}
