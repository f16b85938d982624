//! Tracks as animation samplers.

use glam::{Quat, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::animation::Interpolation;
use serde_json::{Value, json};

use super::binary::Builder;
use crate::anim::{Clip, JointTracks, MorphTrack, Track};
use crate::formats::gltf::json::append;
use crate::formats::gltf::keys::{FRAMES_NAME, Frames, Keys};

/// The values of one channel: for one frame if they never change, else for all.
pub(super) struct Samples {
    pub(super) path: &'static str,
    values: Vec<f32>,
    frames: usize,
    shape: Type,
    /// Whether they are true and false, which are stored as bytes.
    are_flags: bool,
    pub(super) is_stepped: bool,
}

impl Samples {
    fn new(path: &'static str, values: Vec<f32>, frames: usize, shape: Type) -> Self {
        Self { path, values, frames, shape, are_flags: false, is_stepped: false }
    }

    /// A channel that moves something other than a node, on other frames than its own.
    pub(super) fn resampled((keys, shape, are_flags): &(Keys, Type, bool), frames: &Frames) -> Self {
        let values = keys.sample(frames);
        let (frames, is_stepped) = (values.len() / keys.width, keys.interpolation == Interpolation::Step);
        Self { are_flags: *are_flags, is_stepped, ..Self::new("", values, frames, *shape) }
    }

    /// The tracks of `tracks` that differ from those of `base`.
    pub(super) fn changed(tracks: &JointTracks, base: &JointTracks) -> impl Iterator<Item = Self> + use<> {
        [
            (!tracks.translation.same_as(&base.translation))
                .then(|| Self::vectors("translation", &tracks.translation)),
            (!tracks.rotation.same_as(&base.rotation)).then(|| Self::rotations(&tracks.rotation)),
            (!tracks.scale.same_as(&base.scale)).then(|| Self::vectors("scale", &tracks.scale)),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn vectors(path: &'static str, track: &Track<Vec3>) -> Self {
        Self::new(path, bytemuck::cast_slice(track.values()).to_vec(), track.values().len(), Type::Vec3)
    }

    /// Signs follow on from key to key, for engines that blend without checking them.
    fn rotations(track: &Track<Quat>) -> Self {
        let mut previous = track.at(0);
        let values = track.values().iter().flat_map(|&rotation| {
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            previous.normalize().to_array()
        });
        Self::new("rotation", values.collect(), track.values().len(), Type::Vec4)
    }

    pub(super) fn weights(morph: &MorphTrack) -> Self {
        let frames = morph.weights.iter().map(|track| track.values().len()).max().unwrap_or(1);
        let values = (0..frames).flat_map(|frame| morph.weights.iter().map(move |track| track.at(frame)));
        Self::new("weights", values.collect(), frames, Type::Scalar)
    }
}

/// Writes one clip's samplers, which share their key times.
pub(super) struct Samplers {
    times: Vec<f32>,
    /// The accessor of all the times, once one sampler has needed it.
    all: Option<usize>,
    /// The same for just the first time.
    first: Option<usize>,
}

impl Samplers {
    pub(super) fn new(clip: &Clip, start: f64) -> Self {
        let times =
            (0..clip.frame_count).map(|frame| (start + frame as f64 * clip.frame_time) as f32).collect();
        Self { times, all: None, first: None }
    }

    /// The first sampler always has a key on every frame, so that the clip's length and rate are
    /// stored even if nothing moves.
    pub(super) fn write(&mut self, builder: &mut Builder, samples: &Samples) -> Value {
        let (times, accessor) = if samples.frames == 1 && self.all.is_some() {
            (&self.times[..1], &mut self.first)
        } else {
            (&self.times[..], &mut self.all)
        };
        let input = *accessor.get_or_insert_with(|| builder.bounded_floats(times, Type::Scalar, None));
        if times.len() > 1 {
            builder.json["accessors"][input]["name"] = FRAMES_NAME.into();
        }
        let width = samples.values.len() / samples.frames;
        let at = |frame: usize| &samples.values[frame.min(samples.frames - 1) * width..][..width];
        let values: Vec<f32> = (0..times.len()).flat_map(at).copied().collect();
        let output = match samples.are_flags {
            true => builder.accessor(
                &Vec::from_iter(values.iter().map(|&flag| flag as u8)),
                ComponentType::U8,
                samples.shape,
                None,
            ),
            false => builder.floats(&values, samples.shape, None),
        };
        json!({"input": input, "interpolation": if samples.is_stepped { "STEP" } else { "LINEAR" }, "output": output})
    }
}

pub(super) fn add_channel(animation: &mut Value, node: usize, path: &str, sampler: Value) {
    let sampler = append(animation, "samplers", sampler);
    append(animation, "channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
}
