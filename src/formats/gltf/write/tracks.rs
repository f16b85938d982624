//! Tracks as animation samplers.

use glam::{Quat, Vec3};
use gltf::json::accessor::Type;
use serde_json::{Value, json};

use super::binary::Builder;
use crate::body::anim::{Clip, JointTracks, MorphTrack, Track};
use crate::formats::gltf::json::append;

/// The values of one channel: for one frame if they never change, else for all.
pub(super) struct Samples {
    pub(super) path: &'static str,
    values: Vec<f32>,
    frames: usize,
    shape: Type,
}

impl Samples {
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
        Self {
            path,
            values: bytemuck::cast_slice(track.values()).to_vec(),
            frames: track.values().len(),
            shape: Type::Vec3,
        }
    }

    /// Signs follow on from key to key, for engines that blend without checking them.
    fn rotations(track: &Track<Quat>) -> Self {
        let mut previous = track.at(0);
        let values = track.values().iter().flat_map(|&rotation| {
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            previous.normalize().to_array()
        });
        Self { path: "rotation", values: values.collect(), frames: track.values().len(), shape: Type::Vec4 }
    }

    pub(super) fn weights(morph: &MorphTrack) -> Self {
        let frames = morph.weights.iter().map(|track| track.values().len()).max().unwrap_or(1);
        let values = (0..frames).flat_map(|frame| morph.weights.iter().map(move |track| track.at(frame)));
        Self { path: "weights", values: values.collect(), frames, shape: Type::Scalar }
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
        let width = samples.values.len() / samples.frames;
        let at = |frame: usize| &samples.values[frame.min(samples.frames - 1) * width..][..width];
        let values: Vec<f32> = (0..times.len()).flat_map(at).copied().collect();
        json!({"input": input, "interpolation": "LINEAR", "output": builder.floats(&values, samples.shape, None)})
    }
}

pub(super) fn add_channel(animation: &mut Value, node: usize, path: &str, sampler: Value) {
    let sampler = append(animation, "samplers", sampler);
    append(animation, "channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
}
