//! Footsteps that are heard.

mod speaker;
mod voice;

use crate::bake::Bake;
use speaker::Speaker;

/// A playhead that moves further than this many seconds at once has been sought, not played.
const LONGEST_HOP_SECONDS: f64 = 0.5;

/// No device is opened until the user asks for sound.
#[derive(Default)]
pub(crate) struct Footsteps {
    speaker: Option<Speaker>,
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
        self.speaker = is_on.then(Speaker::open).flatten();
        self.is_absent = is_on && self.speaker.is_none();
    }

    pub fn step(&self, leg: usize) {
        if let Some(speaker) = &self.speaker {
            speaker.step(leg);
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
