//! One looping clip, ready to be played in place at any phase.

use crate::lock::{ClipContacts, Playing};
use glam::Vec3;

use crate::anim::{Clip, Part};
use crate::bake::Bake;
use crate::lock::{PartInput, SoleInput};
use crate::math::{Transform, horizontal};
use crate::pipeline::Pipeline;
use crate::rig::{LegPose, Sole};
use crate::settings::{Method, Settings};

pub struct Gait {
    /// Without its travel.
    clip: Clip,
    period: usize,
    /// The frames on which the first foot lands, and the first of them again one pass later.
    landings: Vec<usize>,
    /// For each leg and frame. Its heights are those of the surfaces themselves, over the floor.
    soles: Vec<Vec<SoleInput>>,
    contacts: ClipContacts,
    /// Whether it has contacts for its heels.
    pub holds_soles: bool,
    /// In m/s.
    pub velocity: Vec3,
    /// The ground under the pelvis.
    pub center: Vec3,
}

impl Gait {
    /// Fails, naming the clip, unless it loops.
    pub fn new(pipeline: &Pipeline, clip: usize) -> Result<Self, String> {
        let mut settings =
            Settings { motion: Default::default(), speed: Default::default(), ..pipeline.settings_of(clip) };
        settings.motion.remove_travel = true;
        let take = pipeline.take_under(clip, &settings).map_err(|error| error.to_string())?;
        let clip = &pipeline.source.clips[clip].1;
        let cycle = take
            .tracks
            .cycle
            .ok_or_else(|| format!("{} does not loop, so it cannot be driven.", clip.name))?;
        let planted = take.footing.planted[Part::Toe].first().ok_or("There are no legs to drive.")?;
        let lands = |&frame: &usize| planted[frame] && !planted[(frame + cycle.period - 1) % cycle.period];
        let mut landings: Vec<usize> = (0..cycle.period).filter(lands).collect();
        if landings.is_empty() {
            landings.push(0);
        }
        landings.push(landings[0] + cycle.period);
        let surfaces = |(leg, sole): (usize, &Sole)| {
            let frames = take.sole_inputs(leg).into_iter().zip(&take.tracks.legs[leg]);
            frames.map(|(input, pose)| measured_from(input, sole, pose, take.footing.floor.height)).collect()
        };
        Ok(Self {
            period: cycle.period,
            landings,
            soles: Sole::all(&take.character).iter().enumerate().map(surfaces).collect(),
            contacts: ClipContacts::of(&take.tracks, &take.footing),
            holds_soles: take.footing.holds_soles(),
            velocity: horizontal(cycle.travel) / (cycle.period as f32 * clip.frame_time as f32),
            center: take.tracks.pelvis[0].with_y(take.footing.floor.height),
            clip: Bake::solve(take, Method::None, &settings).export_clip(),
        })
    }

    pub fn stride_seconds(&self) -> f32 {
        self.period as f32 * self.clip.frame_time as f32 / (self.landings.len() - 1) as f32
    }

    /// The frame after this many strides. Every gait lands the same foot on a whole number.
    pub fn frame_after(&self, strides: f64) -> f64 {
        let stride = strides as usize % (self.landings.len() - 1);
        let (from, to) = (self.landings[stride] as f64, self.landings[stride + 1] as f64);
        (from + (to - from) * strides.fract()) % self.period as f64
    }

    /// It as part of a blend that is on `frame`, and whose stride takes `stride_seconds`.
    pub fn playing(&self, frame: f64, stride_seconds: f32, weight: f32) -> Playing<'_> {
        Playing {
            contacts: &self.contacts,
            seconds: (frame * self.clip.frame_time) as f32,
            speed: self.stride_seconds() / stride_seconds,
            weight,
        }
    }

    pub fn local(&self, joint: usize, frame: f64) -> Transform {
        let (tracks, before) = (&self.clip.joints[joint], frame as usize);
        tracks.at(before).lerp(&tracks.at((before + 1) % self.period), frame.fract() as f32)
    }

    /// The contacts of the nearest frame, with the heights between frames, as the pose is.
    pub fn sole(&self, leg: usize, frame: f64) -> SoleInput {
        let at = |frame: f64| self.soles[leg][frame as usize % self.period];
        with_heights(at(frame.round()), [at(frame), at(frame + 1.0)], frame.fract() as f32)
    }
}

/// Takes each height in `input` from that of its part of `pose` over `floor`. So a part's height over its surface
/// becomes that surface's over the floor, which can be blended, and back.
pub(super) fn measured_from(input: SoleInput, sole: &Sole, pose: &LegPose, floor: f32) -> SoleInput {
    let from = |point: Vec3, height: Option<f32>| Some(point.y - floor - height?);
    let part = |point: Vec3, own: PartInput| PartInput {
        above_rest: from(point, own.above_rest),
        above_least: from(point, own.above_least),
        ..own
    };
    SoleInput {
        heel: part(sole.heel(pose), input.heel),
        toe: part(sole.ball(pose), input.toe),
        tip_above_least: from(sole.tip(pose), input.tip_above_least),
        ..input
    }
}

/// The contacts of `sole`, with the heights of a pose that is `share` of the way between two others.
pub(super) fn with_heights(sole: SoleInput, [from, to]: [SoleInput; 2], share: f32) -> SoleInput {
    let mix = |from: Option<f32>, to: Option<f32>| Some(from? + (to? - from?) * share);
    let part = |own: PartInput, from: PartInput, to: PartInput| PartInput {
        above_rest: mix(from.above_rest, to.above_rest),
        above_least: mix(from.above_least, to.above_least),
        ..own
    };
    SoleInput {
        heel: part(sole.heel, from.heel, to.heel),
        toe: part(sole.toe, from.toe, to.toe),
        tip_above_least: mix(from.tip_above_least, to.tip_above_least),
        landing_offset: Vec3::ZERO,
        ..sole
    }
}
