use super::cycle::nearest_period;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::cycle::{comes_round, likeliest_period, starts_with_reference_pose};
use super::{Character, Cycle, LegPose, Poser};
use crate::anim::Clip;
use crate::math::wide::widely;
use crate::math::{Timeline, horizontal};
use crate::settings::Looping;

/// Work that is done frame by frame is shared out between threads in stretches of this many.
pub(crate) const STRETCH: usize = 1024;

/// A loop that travels moves a foot at least this share of a leg's length against its pelvis.
const LEAST_STRIDE: f32 = 0.1;
/// Across its seam, its speed changes by less than this share of that speed plus a leg's length a second.
const SEAM_SPEED_CHANGE: f32 = 0.4;

/// Cuts `tracks` of `frames` values each into stretches of `len`, each with its part of every track.
pub(crate) fn stretches_of<T>(tracks: &mut [Vec<T>], frames: usize, len: usize) -> Vec<Vec<&mut [T]>> {
    let mut parts: Vec<_> = tracks.iter_mut().map(|track| track.chunks_mut(len)).collect();
    (0..frames.div_ceil(len)).map(|_| parts.iter_mut().filter_map(Iterator::next).collect()).collect()
}

/// The pelvis and legs of every frame of a clip, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct LegTracks {
    /// Seconds between frames.
    pub frame_time: f32,
    /// 1 if frame 0 is a reference pose, whose place here the motion fills; else 0.
    pub first_frame: usize,
    /// How the clip repeats, if it loops.
    pub cycle: Option<Cycle>,
    /// One for each frame.
    pub pelvis: Vec<Vec3>,
    /// For each leg, one for each frame.
    pub legs: Vec<Vec<LegPose>>,
}

impl LegTracks {
    /// Reads `clip`, and finds out whether it loops or starts with a reference pose.
    pub fn new(character: &Character, clip: &Clip) -> Self {
        Self::with_looping(character, clip, Looping::Auto)
    }

    /// Like [`Self::new`], where the user may have said whether it loops.
    pub fn with_looping(character: &Character, clip: &Clip, looping: Looping) -> Self {
        let first_frame = usize::from(looping != Looping::On && starts_with_reference_pose(clip));
        let mut tracks = Self::read(character, clip, first_frame, |_| Vec3::ZERO);
        let moves = |&joint: &usize| !clip.joints[joint].rotation.is_constant();
        let joints: Vec<usize> = (0..clip.joints.len()).filter(moves).collect();
        let may_loop = looping != Looping::Off && first_frame == 0 && !tracks.legs.is_empty();
        tracks.cycle = likeliest_period(clip, &joints).filter(|_| may_loop).and_then(|period| {
            let (cycle, closes) = tracks.closing(period, character.leg_length);
            if looping == Looping::On {
                // It is the legs that must not halt at the seam, and any gap in the rest is closed.
                let legs =
                    Vec::from_iter(joints.iter().copied().filter(|&joint| character.moves_a_leg(joint)));
                let is_sound = closes && comes_round(clip, &joints, period) && period < clip.frame_count;
                return Some(if is_sound {
                    cycle
                } else {
                    tracks.closing(nearest_period(clip, &legs), character.leg_length).0
                });
            }
            (closes && comes_round(clip, &joints, period)).then_some(cycle)
        });
        tracks
    }

    /// Reads `clip` with each frame moved by `shift`, as a clip that does not loop.
    pub(crate) fn read(
        character: &Character,
        clip: &Clip,
        first_frame: usize,
        shift: impl Fn(usize) -> Vec3 + Sync,
    ) -> Self {
        let mut pelvis = vec![Vec3::ZERO; clip.frame_count];
        let mut legs = vec![vec![LegPose::default(); clip.frame_count]; character.feet.len()];
        let stretches =
            pelvis.par_chunks_mut(STRETCH).zip(stretches_of(&mut legs, clip.frame_count, STRETCH));
        stretches.enumerate().for_each(|(stretch, (pelvis, mut legs))| {
            let mut poser = Poser::new(character);
            widely(
                #[inline(always)]
                || {
                    for (index, pelvis) in pelvis.iter_mut().enumerate() {
                        let frame = (stretch * STRETCH + index).max(first_frame);
                        poser.read(
                            |joint| clip.joints[joint].at(frame),
                            Affine3A::from_translation(shift(frame)) * character.world_from_model,
                        );
                        *pelvis = poser.pelvis();
                        for (leg, track) in legs.iter_mut().enumerate() {
                            track[index] = poser.leg(leg);
                        }
                    }
                },
            );
        });
        if first_frame == 1 {
            pelvis[0] = 2.0 * pelvis[1] - pelvis[2];
            for track in &mut legs {
                track[0] = track[1].shifted(track[1].toe - track[2].toe);
            }
        }
        Self { frame_time: clip.frame_time as f32, first_frame, cycle: None, pelvis, legs }
    }

    /// The cycle of a clip that repeats after `period`, and whether its root allows that: it must end at
    /// the height and velocity that it began with, and travel only if its legs stride.
    fn closing(&self, period: usize, leg_length: f32) -> (Cycle, bool) {
        let (pelvis, last) = (&self.pelvis, self.pelvis.len() - 1);
        let (first_step, last_step) = (pelvis[1] - pelvis[0], pelvis[last] - pelvis[last - 1]);
        let travel =
            pelvis.get(period).copied().unwrap_or(pelvis[last] + first_step.midpoint(last_step)) - pelvis[0];
        let moves = horizontal(travel).length() > 0.02 * leg_length;
        let reach = |track: &Vec<LegPose>, frame: usize| horizontal(track[frame].toe - pelvis[frame]);
        let strides = |track: &Vec<LegPose>| {
            (0..period).any(|frame| reach(track, frame).distance(reach(track, 0)) > LEAST_STRIDE * leg_length)
        };
        let keeps_pace = horizontal(last_step - first_step).length()
            < SEAM_SPEED_CHANGE * (leg_length * self.frame_time + first_step.length());
        let closes =
            travel.y.abs() < 0.03 * leg_length && (!moves || (keeps_pace && self.legs.iter().any(strides)));
        (Cycle { period, travel: if moves { horizontal(travel) } else { Vec3::ZERO } }, closes)
    }

    /// How many frames the clip has.
    pub fn frame_count(&self) -> usize {
        self.pelvis.len()
    }

    /// The frames that filters and solvers run over.
    pub fn timeline(&self) -> Timeline {
        Timeline {
            len: self.cycle.map_or(self.frame_count(), |cycle| cycle.period),
            cyclic: self.cycle.is_some(),
            frame_time: self.frame_time,
        }
    }

    /// `point` of any frame: a loop goes on travelling, another clip stops at its ends.
    #[inline]
    pub fn continued(&self, frame: isize, point: impl Fn(usize) -> Vec3) -> Vec3 {
        match self.cycle {
            Some(Cycle { period, travel }) => {
                point(frame.rem_euclid(period as isize) as usize)
                    + travel * frame.div_euclid(period as isize) as f32
            }
            None => point(frame.clamp(0, self.frame_count() as isize - 1) as usize),
        }
    }

    /// The velocity of `point` from each frame of the timeline to the next, in metres a second.
    pub fn velocities(&self, point: impl Fn(usize) -> Vec3) -> Vec<Vec3> {
        let timeline = self.timeline();
        let (mut last, per_second) = (point(0), self.frame_time.recip());
        let step = |frame: usize| {
            let now = point(frame);
            (now - std::mem::replace(&mut last, now)) * per_second
        };
        let mut velocities = Vec::with_capacity(timeline.len);
        velocities.extend((1..timeline.len).map(step));
        let over_seam = self.cycle.map(|cycle| (point(0) + cycle.travel - last) * per_second);
        velocities.push(over_seam.or(velocities.last().copied()).unwrap_or_default());
        velocities
    }

    /// [`Self::velocities`] of a leg's toe.
    pub fn toe_velocities(&self, leg: usize) -> Vec<Vec3> {
        self.velocities(|frame| self.legs[leg][frame].toe)
    }

    /// [`Self::velocities`] of the pelvis.
    pub fn pelvis_velocities(&self) -> Vec<Vec3> {
        self.velocities(|frame| self.pelvis[frame])
    }

    /// The middle of the hip joints.
    pub(crate) fn hips(&self, frame: usize) -> Vec3 {
        let sum: Vec3 = self.legs.iter().map(|track| track[frame].hip).sum();
        if self.legs.is_empty() { self.pelvis[frame] } else { sum / self.legs.len() as f32 }
    }

    /// The level way that the hips face. It shrinks from unit length as they tip onto their side.
    pub(crate) fn facing(&self, frame: usize) -> Vec3 {
        match &self.legs[..] {
            [] => Vec3::Z,
            [left, right, ..] if left[frame].hip != right[frame].hip => {
                (left[frame].hip - right[frame].hip).normalize().cross(Vec3::Y)
            }
            [leg, ..] => horizontal(leg[frame].sole_forward),
        }
    }

    /// How fast the line between the first two hips turns about Y, in radians a second.
    pub(crate) fn hip_yaw_rates(&self) -> Vec<f32> {
        let timeline = self.timeline();
        let [left, right, ..] = &self.legs[..] else { return vec![0.0; timeline.len] };
        let across = |frame: usize| (left[frame].hip - right[frame].hip).normalize_or_zero();
        // Hips that lie one above the other show no heading, and so give no rate.
        let rate = |frame: usize| across(frame).cross(across(timeline.step(frame, 1))).y / self.frame_time;
        (0..timeline.len).map(rate).collect()
    }

    /// Moves each frame by `shift`, which has one more entry than the timeline has frames.
    pub(crate) fn shift(&mut self, shift: &[Vec3]) {
        for (frame, pelvis) in self.pelvis.iter_mut().enumerate() {
            *pelvis += shift[frame];
            for track in &mut self.legs {
                track[frame] = track[frame].shifted(shift[frame]);
            }
        }
        if let Some(cycle) = &mut self.cycle {
            cycle.travel += shift[cycle.period] - shift[0];
        }
    }
}
