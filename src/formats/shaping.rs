//! Which frames an export has, at what rate, and how it tells an engine of the contacts.

use super::contact_curves::Played;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::error::{Problem, Result};
use super::{contact_curves, limits};
use crate::anim::{Clip, ContactMark, JointTracks, MorphTrack, Track};

/// How an export shapes the clips. By default they are written as they are.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The frames of the source to fix and write, counted from 0. The last may lie past the clip's end.
    pub frames: Option<RangeInclusive<usize>>,
    /// Samples the motion at this many frames a second. It lasts as long as before, to the nearest frame.
    pub frame_rate: Option<f64>,
    /// What an engine is told of the clips' marks.
    pub contacts: Option<ContactsAs>,
    /// The bone that a fix puts the travel and turning on, from the origin. It is added if there is none.
    pub root_bone: Option<String>,
    /// What a fix calls its clip. `{clip}` stands for the clip's own name, and `{file}` for that of its file.
    pub name: Option<String>,
    /// Whether the clips have only those frames already.
    pub(crate) are_cut: bool,
    /// Whether a clip is a cycle that was cut from its source.
    pub(crate) has_cycle: bool,
    /// Whether the source's other clips are left out on purpose.
    pub(crate) is_alone: bool,
    /// What is known of each clip, by name.
    pub(crate) played: BTreeMap<String, Played>,
}

/// A form in which an engine can read contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactsAs {
    /// A stepped curve for each part of each foot, which is 1 while it is down. FBX has it as a property of the
    /// top bone, and glTF as the height of an empty node. Beside them go the seconds until each part is down, and the
    /// distance travelled.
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
    /// Whether the clips start a clock of their own.
    pub(crate) fn is_cut(&self) -> bool {
        self.frames.is_some() || self.has_cycle
    }

    /// The first frame that is kept.
    pub(crate) fn first_frame(&self) -> usize {
        self.frames.as_ref().map_or(0, |frames| *frames.start())
    }

    /// The chosen frames of `clip`, at its own rate.
    pub(crate) fn cut(&self, clip: &Clip) -> Result<Clip> {
        Self { frames: self.frames.clone(), ..Self::default() }.shape(clip)
    }

    /// `clip` on its new frames.
    pub(super) fn shape(&self, clip: &Clip) -> Result<Clip> {
        let (frames, end) = (self.frames.as_ref().filter(|_| !self.are_cut), clip.frame_count - 1);
        let (first, last) = frames.map_or((0, end), |frames| (*frames.start(), end.min(*frames.end())));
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

        let marks = clip.marks.as_ref().map(|marks| marks.iter().filter_map(mark).collect());
        Ok(Clip { frame_time, marks, ..at_moments(clip, &moments) })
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

/// A first key this few frames after zero is only a program's habit of counting from one.
const LEAST_LEAD: f64 = 1.5;

/// `clip`, after `lead` seconds of its first pose.
pub(crate) fn with_lead(clip: &Clip, lead: f64) -> Result<Clip> {
    if lead < LEAST_LEAD * clip.frame_time {
        return Ok(clip.clone());
    }
    let held = (lead / clip.frame_time).round() as usize;
    limits::FRAMES.check(held.saturating_add(clip.frame_count))?;
    limits::JOINT_FRAMES.check((held + clip.frame_count) * clip.joints.len())?;
    let moments: Vec<f64> =
        (0..held + clip.frame_count).map(|frame| frame.saturating_sub(held) as f64).collect();
    let later = |time: f64| time + held as f64 * clip.frame_time;
    let mark = |mark: &ContactMark| ContactMark {
        start: if mark.start > 0.0 { later(mark.start) } else { 0.0 },
        end: later(mark.end),
        ..mark.clone()
    };
    Ok(Clip {
        marks: clip.marks.as_ref().map(|marks| marks.iter().map(mark).collect()),
        ..at_moments(clip, &moments)
    })
}

/// `clip` with one frame for each of `moments`, which are frames that need not be whole, and with no marks.
fn at_moments(clip: &Clip, moments: &[f64]) -> Clip {
    let joint = |tracks: &JointTracks| JointTracks {
        translation: resampled(&tracks.translation, moments, glam::Vec3::lerp),
        rotation: resampled(&tracks.rotation, moments, glam::Quat::slerp),
        scale: resampled(&tracks.scale, moments, glam::Vec3::lerp),
    };
    let morph = |morph: &MorphTrack| MorphTrack {
        node: morph.node,
        weights: morph.weights.iter().map(|track| resampled(track, moments, glam::FloatExt::lerp)).collect(),
    };
    Clip {
        name: clip.name.clone(),
        frame_time: clip.frame_time,
        frame_count: moments.len(),
        joints: clip.joints.iter().map(joint).collect(),
        morphs: clip.morphs.iter().map(morph).collect(),
        marks: None,
    }
}
