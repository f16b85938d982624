//! The points of a clip that may touch the ground.

use glam::Vec3;

use super::Part;
use crate::body::motion::LegTracks;
use crate::body::rig::{Character, Sole};

/// A knee's skin is this far under its joint, in metres for the reference leg.
const KNEE_RADIUS: f32 = 0.05;
/// And a palm's this far under its wrist.
const WRIST_RADIUS: f32 = 0.03;
/// A knee or hand that never comes this near the height of the lowest sole bears no weight.
const NEAR_GROUND: f32 = 0.1;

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

    /// Adds the knees, and the `wrists` of each side, where they come near the ground.
    pub fn with_supports(mut self, tracks: &LegTracks, wrists: &[Vec<Vec3>]) -> Self {
        let lowest_sole: Vec<f32> = (0..tracks.frame_count())
            .map(|frame| self.all.iter().map(|touch| touch.points[frame].y).fold(f32::MAX, f32::min))
            .collect();
        let knees = tracks.legs.iter().map(|track| track.iter().map(|pose| pose.knee).collect::<Vec<_>>());
        let knees = knees.enumerate().map(|(leg, joints)| (Part::Knee, leg, joints, KNEE_RADIUS));
        let hands =
            wrists.iter().enumerate().map(|(leg, joints)| (Part::Hand, leg, joints.clone(), WRIST_RADIUS));
        for (part, leg, mut points, radius) in knees.chain(hands) {
            points.iter_mut().for_each(|point| point.y -= radius * self.scale);
            if points.iter().zip(&lowest_sole).any(|(point, sole)| point.y < sole + NEAR_GROUND * self.scale)
            {
                self.all.push(Touch { part, leg, points });
            }
        }
        self
    }
}
