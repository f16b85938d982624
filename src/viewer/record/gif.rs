use std::io::Write;

use image::RgbaImage;

use super::RecordError;
use super::palette::{Palette, UNCHANGED};

/// A looping GIF in which each frame stores only what changed.
pub(super) struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    palette: Palette,
    /// Hundredths of a second.
    delay: u16,
    shown: Vec<u8>,
}

impl<W: Write> Gif<W> {
    /// `samples` are some of the frames to come, and `fps` divides 100.
    pub fn new(writer: W, samples: &[RgbaImage], fps: f64) -> Result<Self, RecordError> {
        let (palette, (width, height)) = (Palette::new(samples), samples[0].dimensions());
        let mut encoder = gif::Encoder::new(writer, width as u16, height as u16, palette.colors())
            .map_err(RecordError::encoding)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(RecordError::encoding)?;
        let shown = vec![UNCHANGED; (width * height) as usize];
        Ok(Self { encoder, palette, delay: (100.0 / fps).round() as u16, shown })
    }

    pub fn push(&mut self, picture: &RgbaImage) -> Result<(), RecordError> {
        let indices = self.palette.dither(picture);
        let frame = gif::Frame {
            width: picture.width() as u16,
            height: picture.height() as u16,
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: changes(&self.shown, &indices).into(),
            ..gif::Frame::default()
        };
        self.shown = indices;
        self.encoder.write_frame(&frame).map_err(RecordError::encoding)
    }

    pub fn finish(self) -> Result<(), RecordError> {
        Ok(self.encoder.into_inner().map_err(RecordError::encoding)?.flush()?)
    }
}

/// `next`, with long runs that match `shown` left out. Short ones would only break up its own runs.
fn changes(shown: &[u8], next: &[u8]) -> Vec<u8> {
    const SHORTEST_RUN: usize = 12;
    let pairs: Vec<(u8, u8)> = std::iter::zip(shown.iter().copied(), next.iter().copied()).collect();
    let runs = pairs.chunk_by(|a, b| (a.0 == a.1) == (b.0 == b.1));
    runs.flat_map(|run| {
        let is_left_out = run.len() >= SHORTEST_RUN && run[0].0 == run[0].1;
        run.iter().map(move |&(_, index)| if is_left_out { UNCHANGED } else { index })
    })
    .collect()
}
