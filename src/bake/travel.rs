//! The stage that moves a take's root: travel for a clip that plays in place, remedies, and the root scale.

use glam::Vec3;

use crate::footing::{Footing, Observed};
use crate::math::{mean, travelled};
use crate::rig::{Character, root_motion};
use crate::settings::MotionSettings;

/// A clip's speed is taken over about this many seconds, which leaves out its sway.
const SPEED_SMOOTHING: f32 = 0.3;

/// How a clip's root is moved. Shifts are in world space, with one more entry than the timeline has frames.
#[derive(Clone, Debug)]
pub(crate) struct Travel {
    /// What is added to each frame.
    pub shift: Vec<Vec3>,
    /// The part of that which an export keeps.
    pub exported: Vec<Vec3>,
    /// The joint that carries the travel.
    pub root: Option<usize>,
    pub in_place: bool,
    /// Whether an export has its own travel taken out.
    pub is_removed: bool,
    /// Whether the user's root scale has changed it.
    pub is_provoked: bool,
    /// How fast the ground then seems to move: exactly what the root scale added, if it did.
    pub ground_velocity: Vec<Vec3>,
}

impl Travel {
    /// Also gives the clip's own mean speed over the ground, in m/s.
    pub fn new(
        character: &Character,
        Observed { clip, tracks, footing }: &Observed,
        motion: &MotionSettings,
    ) -> (Self, f32) {
        let (timeline, (root, own_velocity)) = (tracks.timeline(), root_motion(character, clip, tracks));
        let travel: Option<Vec<Vec3>> =
            footing.belt(tracks).map(|belt| belt.into_iter().map(|it| -it).collect());
        let (velocity, in_place) = (travel.as_ref().unwrap_or(&own_velocity), travel.is_some());
        let speed = match timeline.cyclic {
            true => Some(velocity.iter().sum::<Vec3>().length() / timeline.len as f32),
            false => {
                mean(timeline.smooth(velocity, SPEED_SMOOTHING).iter().map(|velocity| velocity.length()))
            }
        };

        let mismatch =
            |frame: usize| footing.ground.velocity[frame] * f32::from(motion.match_feet && !in_place);
        let provoked = |frame: usize| (velocity[frame] - mismatch(frame)) * (motion.root_scale - 1.0);
        let added = |frame: usize| velocity[frame] * f32::from(in_place) - mismatch(frame) + provoked(frame);
        let raise = Vec3::Y * if motion.on_floor { -footing.floor.height } else { 0.0 };
        let shift: Vec<Vec3> = travelled((0..timeline.len).map(added), timeline.frame_time)
            .iter()
            .map(|&place| place + raise)
            .collect();
        let exported = if in_place && !motion.add_travel { vec![raise; shift.len()] } else { shift.clone() };
        let (is_provoked, ground_velocity) =
            (motion.root_scale != 1.0, (0..timeline.len).map(provoked).collect());
        (
            Self {
                shift,
                exported,
                root,
                in_place,
                is_removed: motion.remove_travel && !in_place,
                is_provoked,
                ground_velocity,
            },
            speed.unwrap_or(0.0),
        )
    }

    /// Works out what depends on the clip's `footing` once that has the shift.
    pub fn settle(&mut self, footing: &Footing) {
        if !self.is_provoked {
            self.ground_velocity.clone_from(&footing.ground.velocity);
        }
    }
}
