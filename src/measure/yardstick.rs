//! What measuring is handed.

use crate::anim::Clip;
use glam::Vec3;

use crate::footing::{Floor, Footing};
use crate::ground::Ground;
use crate::rig::{Character, LegTracks};

pub(super) const CM: f32 = 100.0;

/// Poses to measure, with what bears weight in them.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    /// Whose feet they are.
    pub character: &'a Character,
    /// The whole body, in the file's own space.
    pub clip: &'a Clip,
    /// The legs on each frame.
    pub tracks: &'a LegTracks,
    /// From [`Footing::of_poses`], unless the truth is known.
    pub footing: &'a Footing,
}

/// What a clip is judged against. The same one serves before and after a fix.
#[derive(Clone, Copy, Debug)]
pub struct Yardstick<'a> {
    /// The clip before any fix, with the contacts that a fix holds.
    pub input: Posed<'a>,
    /// That clip as its file had it, before any repair.
    pub as_it_came: &'a Clip,
    /// Whether the user has asked for something that moves the body far, such as another ground or root scale.
    pub is_changed_on_purpose: bool,
    /// Whether a person has still to choose between two readings of it.
    pub has_question: bool,
    /// Whether the input is on another character than its file had, and so is only a step on the way.
    pub is_retargeted: bool,
    /// Uneven ground, which takes the floor's place.
    pub ground: Option<&'a (dyn Ground + 'static)>,
    /// How fast the input's ground seems to move on each frame: what provoking added, where the
    /// clip was provoked, else the apparent ground's velocity.
    pub ground_velocity: &'a [Vec3],
}

impl<'a> Yardstick<'a> {
    /// For each leg and frame, whether a fix is to hold the toe still.
    pub(super) fn toes(&self) -> &'a [Vec<bool>] {
        self.input.footing.toes()
    }

    #[inline]
    pub(super) fn ground_height(&self, floor: &Floor, point: Vec3) -> f32 {
        let range = self.input.character.leg_length;
        self.ground
            .and_then(|ground| ground.probe(point, range, 2.0 * range))
            .map_or(floor.height_at(point), |hit| hit.height)
    }

    /// Each `(leg, frame)` of the motion.
    pub(super) fn frames(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let frames = self.input.tracks.first_frame..self.input.tracks.timeline().len;
        (0..self.toes().len()).flat_map(move |leg| frames.clone().map(move |frame| (leg, frame)))
    }

    /// Each `(leg, frame)` whose step to the next frame is wholly planted, or wholly not.
    pub(super) fn steps(&self, planted: bool) -> impl Iterator<Item = (usize, usize)> {
        let timeline = self.input.tracks.timeline();
        self.frames().filter(move |&(leg, frame)| {
            timeline
                .checked_step(frame, 1)
                .is_some_and(|next| self.toes()[leg][frame] == planted && self.toes()[leg][next] == planted)
        })
    }
}
