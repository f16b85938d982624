//! The points of a clip that may touch the ground.

use glam::{Affine3A, Vec3};

use crate::anim::{Clip, Part};
use crate::rig::{Character, LegTracks, Sole};

/// A knee's skin is this far under its joint, in metres for the reference leg.
const KNEE_RADIUS: f32 = 0.05;
/// And a palm's this far under its wrist.
const WRIST_RADIUS: f32 = 0.03;
/// A knee or hand that never comes this near the height of the lowest sole bears no weight.
const NEAR_GROUND: f32 = 0.08;
/// No hand reaches the ground unless the pelvis comes this near that height, or the body bends double.
const STOOPING: f32 = 0.75;

/// One part of one limb.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub part: Part,
    pub leg: usize,
    /// Its underside on each frame, in world space.
    pub points: Vec<Vec3>,
    /// False for the heel of a foot that has none.
    pub can_bear: bool,
}

/// Each leg's heel and toe, in that order, then any knees and hands that come down.
#[derive(Clone, Debug)]
pub(crate) struct Touches {
    pub all: Vec<Touch>,
    /// How many times longer the legs are than the reference leg.
    pub scale: f32,
    /// An animal hangs from nothing, so a foot that is above its body is in the air.
    pub is_creature: bool,
}

impl Touches {
    pub fn of_soles(character: &Character, tracks: &LegTracks) -> Self {
        let mut all = Vec::new();
        for (leg, (track, sole)) in tracks.legs.iter().zip(Sole::all(character)).enumerate() {
            all.push(Touch {
                part: Part::Heel,
                leg,
                points: track.iter().map(|it| sole.heel(it)).collect(),
                can_bear: sole.has_heel,
            });
            all.push(Touch {
                part: Part::Toe,
                leg,
                points: track.iter().map(|it| sole.ball(it)).collect(),
                can_bear: true,
            });
        }
        Self { all, scale: character.scale(), is_creature: character.detected.is_creature }
    }

    /// The soles, and a biped's knees where they come near the ground.
    pub fn of_legs(character: &Character, tracks: &LegTracks) -> Self {
        let mut touches = Self::of_soles(character, tracks);
        if tracks.legs.len() == 2 && !touches.is_creature {
            let lowest = touches.lowest_soles();
            for (leg, track) in tracks.legs.iter().enumerate() {
                touches.add_if_low((Part::Knee, leg), KNEE_RADIUS, &lowest, |frame| track[frame].knee);
            }
        }
        touches
    }

    /// Those, and its hands likewise.
    pub fn new(character: &Character, clip: &Clip, tracks: &LegTracks) -> Self {
        let mut touches = Self::of_legs(character, tracks);
        if tracks.legs.len() != 2 || touches.is_creature {
            return touches;
        }
        let lowest = touches.lowest_soles();
        if tracks.pelvis.iter().zip(&lowest).any(|(pelvis, sole)| pelvis.y < sole + STOOPING * touches.scale)
        {
            for (leg, arm) in
                character.arms().into_iter().enumerate().filter_map(|(leg, arm)| Some((leg, arm?)))
            {
                // From the hip, since the legs may have been given travel that the clip lacks.
                let hip = character.rig().legs[leg].hip;
                let frames = Vec::from_iter((0..lowest.len()).map(|frame| frame.max(tracks.first_frame)));
                let paths = character.paths(clip, &[arm.wrist, hip], &frames);
                let wrist = |frame: usize| {
                    Vec3::from(paths[0][frame] - paths[1][frame]) + tracks.legs[leg][frame].hip
                };
                touches.add_if_low((Part::Hand, leg), WRIST_RADIUS, &lowest, wrist);
            }
        }
        touches
    }

    /// The height of a biped's lowest heel or toe on each frame.
    fn lowest_soles(&self) -> Vec<f32> {
        let lowest =
            |frame: usize| self.all[..4].iter().map(|touch| touch.points[frame].y).fold(f32::MAX, f32::min);
        (0..self.all[0].points.len()).map(lowest).collect()
    }

    fn add_if_low(
        &mut self,
        (part, leg): (Part, usize),
        radius: f32,
        lowest: &[f32],
        joint: impl Fn(usize) -> Vec3,
    ) {
        let points: Vec<Vec3> =
            (0..lowest.len()).map(|frame| joint(frame) - Vec3::Y * radius * self.scale).collect();
        if points.iter().zip(lowest).any(|(point, sole)| point.y < sole + NEAR_GROUND * self.scale) {
            self.all.push(Touch { part, leg, points, can_bear: true });
        }
    }

    /// Follows a body that has been moved whole by `motions`, one for each frame, and now has `tracks`.
    pub fn carry(&mut self, character: &Character, tracks: &LegTracks, motions: &[Affine3A]) {
        let soles = Self::of_soles(character, tracks).all;
        for touch in &mut self.all[soles.len()..] {
            touch
                .points
                .iter_mut()
                .zip(motions)
                .for_each(|(point, motion)| *point = motion.transform_point3(*point));
        }
        self.all.splice(..soles.len(), soles);
    }
}
