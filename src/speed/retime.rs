//! Plays a clip over another number of frames.

use crate::math::catmull_rom;
use std::ops::{Add, Mul};

use glam::{Quat, Vec3, Vec4};

use crate::anim::{Clip, JointTracks, MorphTrack, Track};
use crate::rig::LegTracks;

/// `clip`, whose legs are `tracks`, with `steps` frame times in one pass of its loop, or from end to end.
pub(super) fn retimed(clip: &Clip, tracks: &LegTracks, in_place: bool, steps: usize) -> Clip {
    let (last, old_steps) = (clip.frame_count - 1, steps_of(tracks));
    let frame_count = steps + clip.frame_count - old_steps;
    let sampler = Sampler { tracks, frame_count, rate: old_steps as f64 / steps as f64 };
    let travels = !in_place && tracks.cycle.is_some_and(|cycle| cycle.travel != Vec3::ZERO);
    let joint = |old: &JointTracks| {
        let at = |frame: usize| old.translation.at(frame);
        // Past its seam, a loop goes on from where it got to.
        let pass = match (travels, old_steps == last) {
            (false, _) => Vec3::ZERO,
            (true, true) => at(last) - at(0),
            (true, false) => at(last) + 0.5 * (at(1) - at(0) + at(last) - at(last - 1)) - at(0),
        };
        JointTracks {
            translation: sampler.sample(&old.translation, |taps| {
                blend(taps.map(|(weight, value, passes)| (weight, value + pass * passes)))
            }),
            rotation: sampler.sample(&old.rotation, |taps| {
                let near = |turn: Quat| Vec4::from(turn) * turn.dot(taps[1].1).signum();
                Quat::from_vec4(blend(taps.map(|(weight, turn, _)| (weight, near(turn))))).normalize()
            }),
            scale: sampler.sample(&old.scale, plain),
        }
    };
    let morph = |old: &MorphTrack| MorphTrack {
        node: old.node,
        weights: old.weights.iter().map(|track| sampler.sample(track, plain)).collect(),
    };
    Clip {
        name: clip.name.clone(),
        frame_time: clip.frame_time,
        frame_count,
        joints: clip.joints.iter().map(joint).collect(),
        morphs: clip.morphs.iter().map(morph).collect(),
        marks: None,
    }
}

/// The frame times in one pass of a loop, or from a clip's first frame to its last.
pub(super) fn steps_of(tracks: &LegTracks) -> usize {
    tracks.cycle.map_or(tracks.frame_count() - 1, |cycle| cycle.period)
}

/// Four frames in a row: each one's weight, its value, and how many passes of the loop come before it.
type Taps<T> = [(f32, T, f32); 4];

struct Sampler<'a> {
    tracks: &'a LegTracks,
    frame_count: usize,
    /// Old frames to one new frame.
    rate: f64,
}

impl Sampler<'_> {
    /// Along a Catmull-Rom curve, since straight lines between frames would put a kink in every limb.
    fn sample<T: Copy + PartialEq>(&self, track: &Track<T>, blend: impl Fn(Taps<T>) -> T) -> Track<T> {
        if track.is_constant() {
            return track.clone();
        }
        let (first, last) = (self.tracks.first_frame as isize, self.tracks.frame_count() as isize - 1);
        let value = |frame: usize| {
            if frame < self.tracks.first_frame {
                return track.at(frame);
            }
            let position = frame as f64 * self.rate;
            let (before, t) = (position as isize, position.fract() as f32);
            let mut weights = catmull_rom(t);
            if self.tracks.cycle.is_none() && (before <= first || before + 1 >= last) {
                weights = [0.0, 1.0 - t, t, 0.0];
            }
            blend(std::array::from_fn(|tap| {
                let frame = before + tap as isize - 1;
                let (frame, passes) = match self.tracks.cycle.map(|cycle| cycle.period as isize) {
                    Some(period) => (frame.rem_euclid(period), frame.div_euclid(period)),
                    None => (frame.clamp(first, last), 0),
                };
                (weights[tap], track.at(frame as usize), passes as f32)
            }))
        };
        Track::new((0..self.frame_count).map(value).collect())
    }
}

fn blend<T: Add<Output = T> + Mul<f32, Output = T>>([a, b, c, d]: [(f32, T); 4]) -> T {
    a.1 * a.0 + b.1 * b.0 + c.1 * c.0 + d.1 * d.0
}

fn plain<T: Add<Output = T> + Mul<f32, Output = T>>(taps: Taps<T>) -> T {
    blend(taps.map(|(weight, value, _)| (weight, value)))
}
