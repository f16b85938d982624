//! Which frames an export has, at what rate, and how it tells an engine of the contacts.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::error::{Problem, Result};
use super::{contact_curves, limits};
use crate::anim::{Clip, ContactMark, JointTracks, MorphTrack, Track};

/// The version of the events file.
const EVENTS_VERSION: u32 = 1;

/// How [`export_with`](super::export_with) shapes the clips. By default they are written as they are.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The frames to keep, counted from 0. The last may lie past the clip's end.
    pub frames: Option<RangeInclusive<usize>>,
    /// Samples the motion at this many frames a second. It lasts as long as before, to the nearest frame.
    pub frame_rate: Option<f64>,
    /// What an engine is told of the clips' marks.
    pub contacts: Option<ContactsAs>,
}

/// A form in which an engine can read contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactsAs {
    /// A stepped curve for each part of each foot, which is 1 while it is down. FBX has it as a property of the
    /// top bone, and glTF as the height of an empty node.
    Curves,
    /// A file beside the export, with `.events.json` for its extension, that lists each landing and lift.
    Events,
}

impl ContactsAs {
    /// Where the events of an export at `path` go.
    pub fn events_path(path: &Path) -> PathBuf {
        path.with_extension("events.json")
    }
}

impl ExportOptions {
    /// The first frame that is kept.
    pub(super) fn first_frame(&self) -> usize {
        self.frames.as_ref().map_or(0, |frames| *frames.start())
    }

    /// `clip` on its new frames.
    pub(super) fn shape(&self, clip: &Clip) -> Result<Clip> {
        let (first, end) = (self.first_frame(), clip.frame_count - 1);
        let last = self.frames.as_ref().map_or(end, |frames| end.min(*frames.end()));
        if first > last {
            return Err(Problem::Invalid(format!(
                "no frame of \"{}\" is in the range: it has frames 0 to {end}",
                clip.name
            )));
        }
        let frame_time = self.frame_rate.map(limits::frame_time).transpose()?.unwrap_or(clip.frame_time);
        if (first, last, frame_time) == (0, end, clip.frame_time) {
            return Ok(clip.clone());
        }
        let old_frames_per_frame = frame_time / clip.frame_time;
        let frame_count = ((last - first) as f64 / old_frames_per_frame).round() as usize + 1;
        limits::FRAMES.check(frame_count)?;
        limits::JOINT_FRAMES.check(frame_count * clip.joints.len())?;
        let mut moments: Vec<f64> =
            (0..frame_count).map(|frame| first as f64 + frame as f64 * old_frames_per_frame).collect();
        // A loop closes only if the last pose is kept as it is.
        moments[frame_count - 1] = if frame_count > 1 { last } else { first } as f64;

        let joint = |tracks: &JointTracks| JointTracks {
            translation: resampled(&tracks.translation, &moments, glam::Vec3::lerp),
            rotation: resampled(&tracks.rotation, &moments, glam::Quat::slerp),
            scale: resampled(&tracks.scale, &moments, glam::Vec3::lerp),
        };
        let morph = |morph: &MorphTrack| MorphTrack {
            node: morph.node,
            weights: morph
                .weights
                .iter()
                .map(|track| resampled(track, &moments, glam::FloatExt::lerp))
                .collect(),
        };
        let duration = (frame_count - 1) as f64 * frame_time;
        let mark = |mark: &ContactMark| {
            let frames = contact_curves::frames(mark, clip);
            let time = |time: f64| (time - first as f64 * clip.frame_time).clamp(0.0, duration);
            (*frames.start() <= last && *frames.end() >= first).then(|| ContactMark {
                start: time(mark.start),
                end: time(mark.end),
                ..mark.clone()
            })
        };

        Ok(Clip {
            name: clip.name.clone(),
            frame_time,
            frame_count,
            joints: clip.joints.iter().map(joint).collect(),
            morphs: clip.morphs.iter().map(morph).collect(),
            marks: clip.marks.as_ref().map(|marks| marks.iter().filter_map(mark).collect()),
        })
    }
}

/// `track` at `moments`, which are frames that need not be whole.
fn resampled<T: Copy + PartialEq>(
    track: &Track<T>,
    moments: &[f64],
    blend: impl Fn(T, T, f32) -> T,
) -> Track<T> {
    let at = |&moment: &f64| {
        let (before, after) = (track.at(moment as usize), track.at(moment as usize + 1));
        if moment.fract() == 0.0 || before == after {
            before
        } else {
            blend(before, after, moment.fract() as f32)
        }
    };
    if track.is_constant() { track.clone() } else { Track::new(moments.iter().map(at).collect()) }
}

/// The text of an events file. A foot that is down on the first frame lands there.
pub(super) fn events_json(clips: &[(usize, Clip)]) -> String {
    let listed = |(_, clip): &(usize, Clip)| {
        let mut events = Vec::new();
        let curves = contact_curves::of(clip);
        for frame in 0..clip.frame_count {
            let has_changed = |is_down: &[bool]| is_down[frame] != (frame > 0 && is_down[frame - 1]);
            events.extend(curves.iter().filter(|curve| has_changed(&curve.is_down)).map(|curve| {
                let time = (frame as f64 * clip.frame_time * 1e6).round() / 1e6;
                let event = if curve.is_down[frame] { "down" } else { "up" };
                json!({"time": time, "frame": frame, "foot": curve.foot, "part": curve.part, "event": event})
            }));
        }
        json!({"name": clip.name, "fps": clip.fps(), "frames": clip.frame_count, "events": events})
    };
    format!("{:#}\n", json!({"version": EVENTS_VERSION, "clips": Vec::from_iter(clips.iter().map(listed))}))
}
