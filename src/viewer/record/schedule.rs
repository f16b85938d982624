use super::{Kind, Options, RecordError};
use crate::bake::Bake;

/// Over nine hours at 30 a second.
const MAX_PICTURES: f64 = 1e6;

/// Which moment of the clip each picture shows.
pub(super) struct Schedule {
    /// The playback positions that the recording is about, in the first pane's frames.
    pub range: [f64; 2],
    pub count: usize,
    pub fps: f64,
    first: f64,
    frames_per_picture: f64,
}

impl Schedule {
    pub fn new(bake: &Bake, options: &Options, kind: Kind) -> Result<Self, RecordError> {
        let fps = checked_fps(options, kind)?;
        if !(0.01..=10.0).contains(&options.speed) {
            return Err(RecordError::Invalid(format!(
                "the speed is {}, but must be from 0.01 to 10",
                options.speed
            )));
        }
        let range = checked_range(bake, options)?.map(|frame| frame as f64);
        let frames_per_picture = options.speed * bake.clip.fps() / fps;
        let steps = (range[1] - range[0]) / frames_per_picture;
        // A whole loop leaves out its last picture, which its first repeats.
        let closes =
            bake.tracks.cycle.is_some_and(|cycle| (range[1] - range[0]) % cycle.period as f64 == 0.0);
        let count = if closes { steps.round().max(1.0) } else { (steps + 1e-3).floor() + 1.0 };
        if kind == Kind::Still {
            let worst = bake.report.contacts.first().map(|contact| bake.take.wrap(contact.end as f64).0);
            let first =
                options.frames.map_or(worst.unwrap_or(range[0].midpoint(range[1]).round()), |_| range[0]);
            return Ok(Self { range, count: 1, fps, first, frames_per_picture });
        }
        if count > MAX_PICTURES {
            return Err(RecordError::Invalid(format!(
                "that is {count:.0} pictures, and the limit is {MAX_PICTURES}"
            )));
        }
        Ok(Self { range, count: count as usize, fps, first: range[0], frames_per_picture })
    }

    /// The playback position of a picture.
    pub fn frame(&self, picture: usize) -> f64 {
        self.first + picture as f64 * self.frames_per_picture
    }
}

fn checked_fps(options: &Options, kind: Kind) -> Result<f64, RecordError> {
    match options.fps.unwrap_or(if kind == Kind::Gif { 25.0 } else { 30.0 }) {
        fps if !(1.0..=240.0).contains(&fps) => {
            Err(RecordError::Invalid(format!("the frame rate is {fps}, but must be from 1 to 240")))
        }
        // A GIF counts in hundredths of a second, and players slow down delays under two.
        fps if kind == Kind::Gif => Ok(100.0 / (100.0 / fps).round().max(2.0)),
        fps => Ok(fps),
    }
}

fn checked_range(bake: &Bake, options: &Options) -> Result<[usize; 2], RecordError> {
    let last = bake.tracks.cycle.map_or(bake.clip.frame_count - 1, |cycle| cycle.period);
    match options.frames {
        None => Ok([bake.tracks.first_frame, last]),
        Some([from, to]) if from > to => {
            Err(RecordError::Invalid(format!("the frames {from}..{to} end before they start")))
        }
        Some([_, to]) if to > last && !bake.take.loops() => {
            Err(RecordError::Invalid(format!("there is no frame {to}: the clip's last is {last}")))
        }
        Some([_, to]) if to > u32::MAX as usize => {
            Err(RecordError::Invalid(format!("frame {to} is too far into the loop")))
        }
        Some(range) => Ok(range),
    }
}
