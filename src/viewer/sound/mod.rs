//! Footsteps that are heard.

mod voice;

use std::sync::mpsc::{SyncSender, sync_channel};

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::pipeline::bake::Bake;
use voice::Mixer;

/// A playhead that moves further than this many seconds at once has been sought, not played.
const LONGEST_HOP_SECONDS: f64 = 0.5;

/// No device is opened until the user asks for sound.
#[derive(Default)]
pub(crate) struct Footsteps {
    speaker: Option<(Device<f32>, SyncSender<usize>)>,
    /// Whether it was asked for, and there was no sound device.
    pub is_absent: bool,
    /// The playback position up to which steps have been heard.
    heard_until: Option<f64>,
}

impl Footsteps {
    pub fn is_on(&self) -> bool {
        self.speaker.is_some()
    }

    pub fn switch(&mut self, is_on: bool) {
        self.speaker = is_on.then(open).flatten();
        self.is_absent = is_on && self.speaker.is_none();
    }

    pub fn step(&self, leg: usize) {
        if let Some((_, steps)) = &self.speaker {
            // A device that has stalled drops the step.
            _ = steps.try_send(leg);
        }
    }

    /// Sounds the steps that the playhead has passed, if it is `playing` at a position.
    pub fn follow(&mut self, bake: &Bake, playing: Option<f64>) {
        let passed = std::mem::replace(&mut self.heard_until, playing).zip(playing).filter(|_| self.is_on());
        if let Some((from, to)) =
            passed.filter(|(from, to)| to - from < LONGEST_HOP_SECONDS * bake.clip.fps())
        {
            bake.steps_between(from, to).for_each(|step| self.step(step.leg));
        }
    }
}

fn open() -> Option<(Device<f32>, SyncSender<usize>)> {
    let ((steps, heard), mut mixer) = (sync_channel(16), Mixer::default());
    // Left to itself, it would fall back on a device that plays nothing.
    let backends = [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio, Backend::Alsa];
    let context = ContextBuilder::new().preferred_backends(backends).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .context(&context)
        .with_callback(move |_, samples| {
            heard.try_iter().for_each(|leg| mixer.step(leg));
            mixer.fill(samples);
        })
        .ok()?;
    device.device_start().ok()?;
    Some((device, steps))
}
