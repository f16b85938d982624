//! A track that is made a value at a time, and takes no memory until it differs from one that is known.

use glam::{Quat, Vec3};

use super::{JointTracks, Track};
use crate::math::Transform;

struct GrowingTrack<T> {
    /// The track that it has matched so far. With none, that is its own first value.
    like: Option<Track<T>>,
    /// Empty until it differs.
    values: Vec<T>,
}

impl<T: Copy + PartialEq> GrowingTrack<T> {
    fn like(track: Option<&Track<T>>) -> Self {
        Self { like: track.cloned(), values: Vec::new() }
    }

    /// Takes the value of `frame`, which is the next of `frames`.
    #[inline]
    fn push(&mut self, value: T, frame: usize, frames: usize) {
        if !self.values.is_empty() {
            return self.values.push(value);
        }
        if frame == 0 && self.like.as_ref().is_none_or(|like| like.at(0) != value) {
            self.like = Some(Track::constant(value));
        }
        if let Some(like) = self.like.as_ref().filter(|like| like.at(frame) != value) {
            self.values.reserve_exact(frames);
            self.values.extend((0..frame).map(|frame| like.at(frame)).chain([value]));
        }
    }

    fn finish(self) -> Track<T> {
        match self.like {
            Some(like) if self.values.is_empty() => like,
            _ => Track::new(self.values),
        }
    }
}

/// One joint's tracks, being made.
pub(crate) struct GrowingTracks {
    translation: GrowingTrack<Vec3>,
    rotation: GrowingTrack<Quat>,
    scale: GrowingTrack<Vec3>,
    pushed: usize,
    frames: usize,
}

impl GrowingTracks {
    /// For a clip of `frames`, of which it is `likely` to have these tracks. At least one frame must be pushed.
    pub fn new(frames: usize, likely: Option<&JointTracks>) -> Self {
        Self {
            translation: GrowingTrack::like(likely.map(|tracks| &tracks.translation)),
            rotation: GrowingTrack::like(likely.map(|tracks| &tracks.rotation)),
            scale: GrowingTrack::like(likely.map(|tracks| &tracks.scale)),
            pushed: 0,
            frames,
        }
    }

    #[inline]
    pub fn push(&mut self, local: Transform) {
        self.translation.push(local.translation, self.pushed, self.frames);
        self.rotation.push(local.rotation, self.pushed, self.frames);
        self.scale.push(local.scale, self.pushed, self.frames);
        self.pushed += 1;
    }

    pub fn finish(self) -> JointTracks {
        JointTracks {
            translation: self.translation.finish(),
            rotation: self.rotation.finish(),
            scale: self.scale.finish(),
        }
    }
}
