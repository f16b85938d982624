use std::path::Path;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::RecordError;
use crate::viewer::render::Quality;

const SIDE_RANGE: std::ops::RangeInclusive<u32> = 64..=4096;

/// What a recording is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// One PNG.
    Still,
    /// A folder of numbered PNGs.
    Frames,
    /// A looping GIF.
    Gif,
    /// H.264 video.
    #[cfg(feature = "mp4")]
    Mp4,
}

impl Kind {
    /// The kind that the extension of `path` stands for. A folder has none.
    pub fn of(path: &Path) -> Result<Self, RecordError> {
        let refuse = |message: &str| Err(RecordError::Invalid(message.into()));
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        match extension.as_deref().filter(|_| !path.is_dir() && !ends_as_folder) {
            None => Ok(Self::Frames),
            Some("png") => Ok(Self::Still),
            Some("gif") => Ok(Self::Gif),
            #[cfg(feature = "mp4")]
            Some("mp4") => Ok(Self::Mp4),
            #[cfg(not(feature = "mp4"))]
            Some("mp4") => {
                refuse("this footlock was built without the mp4 feature; record a .gif or PNG frames")
            }
            Some(_) => refuse("a recording is a .png, .gif or .mp4 file, or a folder for PNG frames"),
        }
    }
}

/// Where a recording's camera is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Shot {
    /// As in the window or the project; with neither, the same as `follow`.
    #[default]
    Window,
    /// Follows the character from ahead and to one side.
    Follow,
    /// Follows from the side.
    Side,
    /// Follows from the front.
    Front,
    /// Follows from above.
    Top,
    /// Holds still on each contact of the foot that slips most.
    Foot,
    /// Holds still, with the whole range in view.
    Still,
}

impl Shot {
    /// Every shot.
    pub const ALL: [Self; 7] =
        [Self::Window, Self::Follow, Self::Side, Self::Front, Self::Top, Self::Foot, Self::Still];

    /// Its name on screen.
    pub fn label(self) -> &'static str {
        ["As in the window", "Follow", "Side", "Front", "Top", "Foot close-up", "Still, whole range"]
            [self as usize]
    }
}

/// How a recording is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Width and height in pixels, each from 64 to 4096. An MP4 rounds them down to even numbers.
    pub size: [u32; 2],
    /// The first and last frame; a still shows the first. A loop's may run on into later passes.
    /// `None` is the whole clip or, for a still, the end of the worst contact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<[usize; 2]>,
    /// Pictures a second, from 1 to 240. A GIF takes the nearest rate that it can hold, up to 50.
    /// `None` is 25 for a GIF, and otherwise 30.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fps: Option<f64>,
    /// The playback rate, from 0.01 to 10: 0.25 is slow motion.
    pub speed: f64,
    /// The camera.
    pub shot: Shot,
    /// Each pane's name, slip and slide.
    pub captions: bool,
    /// Each foot's contacts and the playhead, along the bottom of each pane.
    pub contact_strip: bool,
    /// `None` is high, or medium on a software adapter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            frames: None,
            fps: None,
            speed: 1.0,
            shot: Shot::Window,
            captions: true,
            contact_strip: true,
            quality: None,
        }
    }
}

impl Options {
    pub(super) fn checked_size(&self, kind: Kind) -> Result<UVec2, RecordError> {
        let size = UVec2::from(self.size);
        if !self.size.iter().all(|side| SIDE_RANGE.contains(side)) {
            let (least, most) = (SIDE_RANGE.start(), SIDE_RANGE.end());
            return Err(RecordError::Invalid(format!(
                "the size is {}x{}, but each side must be from {least} to {most}",
                size.x, size.y
            )));
        }
        match kind {
            #[cfg(feature = "mp4")]
            Kind::Mp4 if size.max_element() > 3840 || size.min_element() > 2160 => {
                Err(RecordError::Invalid("an MP4 can be at most 3840x2160".into()))
            }
            #[cfg(feature = "mp4")]
            Kind::Mp4 => Ok(size / 2 * 2),
            _ => Ok(size),
        }
    }
}
