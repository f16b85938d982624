use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::cycle::{period, starts_with_reference_pose};
use super::{Cycle, Timeline};
use crate::base::math::horizontal;
use crate::body::anim::Clip;
use crate::body::rig::{Character, LegPose, Poser};

/// Work that is done frame by frame is shared out between threads in stretches of this many.
pub(crate) const STRETCH: usize = 1024;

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
        let first_frame = usize::from(starts_with_reference_pose(clip));
        let mut tracks = Self::read(character, clip, first_frame, |_| Vec3::ZERO);
        let joints: Vec<usize> = Poser::new(character).read_joints().collect();
        let period = period(clip, &joints).filter(|_| first_frame == 0 && !joints.is_empty());
        tracks.cycle = period.and_then(|period| tracks.closing(period, character.leg_length));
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
            for (index, pelvis) in pelvis.iter_mut().enumerate() {
                let frame = (stretch * STRETCH + index).max(first_frame);
                poser.read(
                    |joint| clip.joints[joint].at(frame),
                    Affine3A::from_translation(shift(frame)) * character.world_from_model,
                );
                *pelvis = poser.pelvis();
                legs.iter_mut().enumerate().for_each(|(leg, track)| track[index] = poser.leg(leg));
            }
        });
        if first_frame == 1 {
            pelvis[0] = 2.0 * pelvis[1] - pelvis[2];
            for track in &mut legs {
                track[0] = track[1].shifted(track[1].toe - track[2].toe);
            }
        }
        Self { frame_time: clip.frame_time as f32, first_frame, cycle: None, pelvis, legs }
    }

    /// The cycle of a clip whose rotations repeat after `period`, unless it ends at another height.
    fn closing(&self, period: usize, leg_length: f32) -> Option<Cycle> {
        let (pelvis, last) = (&self.pelvis, self.pelvis.len() - 1);
        let seam_step = 0.5 * (pelvis[1] - pelvis[0] + pelvis[last] - pelvis[last - 1]);
        let travel = pelvis.get(period).copied().unwrap_or(pelvis[last] + seam_step) - pelvis[0];
        let moves = horizontal(travel).length() > 0.02 * leg_length;
        (travel.y.abs() < 0.03 * leg_length)
            .then_some(Cycle { period, travel: if moves { horizontal(travel) } else { Vec3::ZERO } })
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
        let last_step = if timeline.cyclic { timeline.len } else { timeline.len.saturating_sub(2) };
        let velocity = |frame: isize| {
            (self.continued(frame + 1, &point) - self.continued(frame, &point)) / self.frame_time
        };
        (0..timeline.len).map(|frame| velocity(frame.min(last_step) as isize)).collect()
    }

    /// [`Self::velocities`] of a leg's toe.
    pub fn toe_velocities(&self, leg: usize) -> Vec<Vec3> {
        self.velocities(|frame| self.legs[leg][frame].toe)
    }

    /// [`Self::velocities`] of the pelvis.
    pub fn pelvis_velocities(&self) -> Vec<Vec3> {
        self.velocities(|frame| self.pelvis[frame])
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
