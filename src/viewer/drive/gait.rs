//! One looping clip, ready to be played in place at any phase.

use glam::Vec3;

use crate::base::math::{Transform, horizontal};
use crate::body::anim::Clip;
use crate::pipeline::Pipeline;
use crate::pipeline::bake::Bake;
use crate::solve::runtime::ContactInput;
use crate::solve::settings::{Method, Settings};

pub(crate) struct Gait {
    /// Without its travel.
    clip: Clip,
    period: usize,
    /// The frames on which the first foot lands, and the first of them again one pass later.
    landings: Vec<usize>,
    /// For each leg and frame.
    contacts: Vec<Vec<ContactInput>>,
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
        let planted = take.planted.first().ok_or("There are no legs to drive.")?;
        let lands = |&frame: &usize| planted[frame] && !planted[(frame + cycle.period - 1) % cycle.period];
        let mut landings: Vec<usize> = (0..cycle.period).filter(lands).collect();
        if landings.is_empty() {
            landings.push(0);
        }
        landings.push(landings[0] + cycle.period);
        Ok(Self {
            period: cycle.period,
            landings,
            contacts: (0..take.planted.len()).map(|leg| take.contact_inputs(leg)).collect(),
            velocity: horizontal(cycle.travel) / (cycle.period as f32 * clip.frame_time as f32),
            center: take.tracks.pelvis[0].with_y(take.floor.height),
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

    pub fn local(&self, joint: usize, frame: f64) -> Transform {
        let (tracks, before) = (&self.clip.joints[joint], frame as usize);
        tracks.at(before).lerp(&tracks.at((before + 1) % self.period), frame.fract() as f32)
    }

    pub fn contact(&self, leg: usize, frame: f64) -> ContactInput {
        self.contacts[leg][frame.round() as usize % self.period]
    }
}
