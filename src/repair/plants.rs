//! What the planted parts say of the root: a planted foot neither moves nor turns.

use glam::Vec3;

use crate::anim::Part;
use crate::footing::{Footing, Touch, step_hold};
use crate::math::{Timeline, smoothstep};
use crate::rig::LegTracks;

/// The upward share of a sole's normal, from where it may be on pointe to where it is not.
const STEEP: [f32; 2] = [0.3, 0.7];

/// A clip's parts, and how firmly each is down. Lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct Plants<'a> {
    pub tracks: &'a LegTracks,
    pub footing: &'a Footing,
}

/// One stay of one foot.
pub(super) struct Footprint {
    /// Each of its frames, with the lowest part that is down and how surely that is on the ground.
    pub frames: Vec<(usize, Vec3, f32)>,
}

impl Plants<'_> {
    pub(super) fn timeline(&self) -> Timeline {
        self.tracks.timeline()
    }

    pub(super) fn scale(&self) -> f32 {
        self.footing.touches.scale
    }

    /// How firmly `touch` is down from `frame` to the next.
    pub(super) fn step_hold(&self, touch: &Touch, frame: usize) -> f32 {
        step_hold(self.timeline(), &self.footing.holds[touch.part][touch.leg], frame)
    }

    /// The height of the lowest part on `frame`.
    pub(super) fn lowest(&self, frame: usize) -> f32 {
        self.footing.touches.all.iter().map(|touch| touch.points[frame].y).fold(f32::MAX, f32::min)
    }

    /// The heel and the toe of `leg`.
    pub(super) fn sole(&self, leg: usize) -> [&Touch; 2] {
        [&self.footing.touches.all[2 * leg], &self.footing.touches.all[2 * leg + 1]]
    }

    /// Every stay of every foot, in order of landing.
    pub(super) fn footprints(&self) -> Vec<Footprint> {
        let (timeline, mut prints) = (self.timeline(), Vec::new());
        for leg in 0..self.tracks.legs.len() {
            let lowest = |frame: usize| {
                let held =
                    self.sole(leg).into_iter().filter(|touch| self.footing.is_held(touch.part, leg, frame));
                let parts =
                    held.map(|touch| (touch.points[frame], self.footing.holds[touch.part][leg][frame]));
                let (point, hold) = parts.min_by(|a, b| a.0.y.total_cmp(&b.0.y))?;
                // A steep foot may be on pointe, where its ball says little of the floor.
                Some((
                    frame,
                    point,
                    hold * smoothstep(STEEP[0], STEEP[1], self.tracks.legs[leg][frame].sole_up.y),
                ))
            };
            let stands: Vec<bool> = (0..timeline.len).map(|frame| lowest(frame).is_some()).collect();
            let print = |run: (usize, usize)| Footprint {
                frames: timeline.frames_of(run).filter_map(lowest).collect(),
            };
            prints.extend(timeline.runs(&stands).into_iter().map(print));
        }
        prints.sort_by_key(|print| print.frames[0].0);
        prints
    }

    /// How far steps bear witness against the root, from 0 to 1. A foot that slides in one stance may be meant to.
    /// One that does so each time it is put down is carried by a root that is wrong.
    pub(super) fn witness(&self) -> f32 {
        let stays = |leg: usize| {
            let stands = |frame: usize| Part::SOLE.iter().any(|&part| self.footing.is_held(part, leg, frame));
            self.timeline().runs(&Vec::from_iter((0..self.timeline().len).map(stands))).len()
        };
        let prints: usize = (0..self.tracks.legs.len()).map(stays).sum();
        smoothstep(2.0, 4.0, (prints * if self.timeline().cyclic { 2 } else { 1 }) as f32)
    }

    /// The share of frames on which a knee is down.
    pub(super) fn kneeling_share(&self) -> f32 {
        let kneels = |frame: &usize| self.footing.planted[Part::Knee].iter().any(|down| down[*frame]);
        (0..self.timeline().len).filter(kneels).count() as f32 / self.timeline().len as f32
    }

    /// The share of frames on which a sole that faces down is firmly planted. With few, as in swimming
    /// or lying, the feet say nothing of the root.
    pub(super) fn standing_share(&self) -> f32 {
        let stands = |frame: &usize| {
            let of_leg = |leg: usize| {
                self.tracks.legs[leg][*frame].sole_up.y > 0.7
                    && self.footing.holds[Part::Toe][leg][*frame] > 0.1
            };
            (0..self.tracks.legs.len()).any(of_leg)
        };
        (0..self.timeline().len).filter(stands).count() as f32 / self.timeline().len as f32
    }
}
