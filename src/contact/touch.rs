//! The points of a clip that may touch the ground.

use glam::{Affine3A, Vec3};

use super::Part;
use crate::body::anim::Clip;
use crate::body::motion::LegTracks;
use crate::body::rig::{Character, Sole};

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
}

/// Each leg's heel and toe, in that order, then any knees and hands that come down.
#[derive(Clone, Debug)]
pub(crate) struct Touches {
    pub all: Vec<Touch>,
    /// How many times longer the legs are than the reference leg.
    pub scale: f32,
}

impl Touches {
    pub fn of_soles(character: &Character, tracks: &LegTracks) -> Self {
        let mut all = Vec::new();
        for (leg, (track, sole)) in tracks.legs.iter().zip(Sole::all(character)).enumerate() {
            all.push(Touch { part: Part::Heel, leg, points: track.iter().map(|it| sole.heel(it)).collect() });
            all.push(Touch { part: Part::Toe, leg, points: track.iter().map(|it| sole.ball(it)).collect() });
        }
        Self { all, scale: character.scale() }
    }

    /// The soles, and a biped's knees and hands where they come near the ground.
    pub fn new(character: &Character, clip: &Clip, tracks: &LegTracks) -> Self {
        let mut touches = Self::of_soles(character, tracks);
        if tracks.legs.len() != 2 {
            return touches;
        }
        let (frames, scale) = (0..tracks.frame_count(), touches.scale);
        let lowest =
            |frame: usize| touches.all.iter().map(|touch| touch.points[frame].y).fold(f32::MAX, f32::min);
        let lowest: Vec<f32> = frames.clone().map(lowest).collect();
        let mut add = |part: Part, leg: usize, radius: f32, joint: &dyn Fn(usize) -> Vec3| {
            let points: Vec<Vec3> =
                frames.clone().map(|frame| joint(frame) - Vec3::Y * radius * scale).collect();
            if points.iter().zip(&lowest).any(|(point, sole)| point.y < sole + NEAR_GROUND * scale) {
                touches.all.push(Touch { part, leg, points });
            }
        };
        for (leg, track) in tracks.legs.iter().enumerate() {
            add(Part::Knee, leg, KNEE_RADIUS, &|frame| track[frame].knee);
        }
        if tracks.pelvis.iter().zip(&lowest).any(|(pelvis, sole)| pelvis.y < sole + STOOPING * scale) {
            for (leg, arm) in
                character.arms().into_iter().enumerate().filter_map(|(leg, arm)| Some((leg, arm?)))
            {
                let wrist = |frame: usize| character.place_of(arm.wrist, clip, frame.max(tracks.first_frame));
                add(Part::Hand, leg, WRIST_RADIUS, &wrist);
            }
        }
        touches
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
