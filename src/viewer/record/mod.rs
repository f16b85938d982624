//! Renders bakes to a still, PNG frames, a GIF or an MP4, at a fixed time step.
//!
//! Each frame is encoded as soon as it is drawn, and the file appears only once it is whole.

mod captions;
mod error;
mod film;
mod gif;
#[cfg(feature = "mp4")]
mod mp4;
mod options;
mod output;
mod palette;
mod schedule;
mod studio;

use std::path::Path;

pub use error::RecordError;
pub use film::Film;
use image::RgbaImage;
pub use options::{Kind, Options, Shot};

use crate::progress::Progress;
use output::Output;
use schedule::Schedule;
use studio::Studio;

/// A GIF's palette is made from this many of its frames.
const PALETTE_SAMPLES: usize = 4;

/// Records `film` to `path`, whose extension gives the [`Kind`], and returns the number of pictures.
///
/// It opens an adapter of its own, so it can run on any thread. If it fails or is cancelled,
/// whatever was at `path` is left as it was.
pub fn record(
    film: &Film,
    options: &Options,
    path: &Path,
    overwrite: bool,
    progress: &Progress,
) -> Result<usize, RecordError> {
    let kind = Kind::of(path)?;
    let (_, first) =
        film.panes.first().ok_or_else(|| RecordError::Invalid("there is nothing to show".into()))?;
    let schedule = Schedule::new(first, options, kind)?;
    let size = options.checked_size(kind)?;
    let output = Output::new(path, kind, overwrite)?;
    let mut studio = Studio::new(film, options, size, &schedule)?;
    match kind {
        Kind::Still => {
            shoot(&mut studio, &schedule, progress, |_, picture| {
                output::write_png(output.writer()?, picture)
            })?;
        }
        Kind::Frames => shoot(&mut studio, &schedule, progress, |index, picture| {
            output::write_png(output.frame_writer(index)?, picture)
        })?,
        Kind::Gif => {
            let sample = |sample: usize| -> Result<_, RecordError> {
                progress.report(0.0)?;
                Ok(studio.picture(schedule.frame((schedule.count - 1) * sample / PALETTE_SAMPLES))?)
            };
            let samples: Vec<_> = (1..=PALETTE_SAMPLES).map(sample).collect::<Result<_, _>>()?;
            let mut gif = gif::Gif::new(output.writer()?, &samples, schedule.fps)?;
            shoot(&mut studio, &schedule, progress, |_, picture| gif.push(picture))?;
            gif.finish()?;
        }
        #[cfg(feature = "mp4")]
        Kind::Mp4 => {
            let mut video = mp4::Mp4::new(output.writer()?, size, schedule.fps)?;
            shoot(&mut studio, &schedule, progress, |_, picture| video.push(picture))?;
            video.finish()?;
        }
    }
    progress.report(1.0)?;
    output.put_in_place()?;
    Ok(schedule.count)
}

/// Hands each picture to `encode` with its number, while the next is being drawn.
fn shoot(
    studio: &mut Studio,
    schedule: &Schedule,
    progress: &Progress,
    mut encode: impl FnMut(usize, &RgbaImage) -> Result<(), RecordError>,
) -> Result<(), RecordError> {
    std::thread::scope(|scope| {
        let (sender, pictures) = std::sync::mpsc::sync_channel(1);
        // Once the receiver is gone, sending fails and the drawing stops.
        scope.spawn(move || {
            (0..schedule.count).all(|index| sender.send(studio.picture(schedule.frame(index))).is_ok())
        });
        pictures.into_iter().enumerate().try_for_each(|(index, picture)| {
            progress.report(index as f32 / schedule.count as f32)?;
            encode(index, &picture?)
        })
    })
}
