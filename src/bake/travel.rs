//! The stage that moves a take's root: travel for a clip that plays in place, remedies, and the root scale.

use glam::Vec3;

use crate::anim::Clip;
use crate::footing::{Floor, in_place_velocities, is_travel, planted_velocities};
use crate::math::{horizontal, mean, travelled};
use crate::rig::{Character, LegTracks, root_motion};
use crate::settings::MotionSettings;

/// A clip's speed is taken over about this many seconds, which leaves out its sway.
const SPEED_SMOOTHING: f32 = 0.3;

/// What is added to each frame, in world space. Each has one more entry than the timeline has frames.
pub(super) struct Travel {
    pub shift: Vec<Vec3>,
    /// The joint that carries the travel.
    pub root: Option<usize>,
    pub in_place: bool,
    /// The source's mean speed over the ground, in m/s.
    pub speed: f32,
    /// What the root scale added to the root's velocity, if it did.
    pub provoked_velocity: Option<Vec<Vec3>>,
    raise: Vec3,
}

impl Travel {
    pub fn new(
        character: &Character,
        clip: &Clip,
        tracks: &LegTracks,
        (planted, seems_in_place): (&[Vec<bool>], bool),
        motion: &MotionSettings,
    ) -> Self {
        let (timeline, scale) = (tracks.timeline(), character.scale());
        let none = || vec![Vec3::ZERO; timeline.len];
        let (root, own_velocity) = root_motion(character, clip, tracks);
        let travel = match seems_in_place {
            true => in_place_velocities(tracks, planted, scale).into_iter().map(|belt| -belt).collect(),
            false => none(),
        };
        // The user's own contacts may show that the feet get nowhere after all.
        let in_place = seems_in_place && is_travel(&travel, scale);
        let source_velocity = if in_place { &travel } else { &own_velocity };
        let speed =
            mean(timeline.smooth(source_velocity, SPEED_SMOOTHING).iter().map(|velocity| velocity.length()));

        let mismatch =
            if motion.match_feet && !in_place { planted_velocities(tracks, planted, scale) } else { none() };
        let provoked: Vec<Vec3> = (0..timeline.len)
            .map(|frame| (source_velocity[frame] - mismatch[frame]) * (motion.root_scale - 1.0))
            .collect();
        let added = (0..timeline.len).map(|frame| travel[frame] - mismatch[frame] + provoked[frame]);
        let raise =
            Vec3::Y * if motion.on_floor { -Floor::fit(character, tracks, planted).height } else { 0.0 };
        Self {
            shift: travelled(added, timeline.frame_time).iter().map(|&place| place + raise).collect(),
            root,
            in_place,
            speed: speed.unwrap_or(0.0),
            provoked_velocity: (motion.root_scale != 1.0).then_some(provoked),
            raise,
        }
    }

    /// The part of the shift that an export keeps. `tracks` already have all of it.
    pub fn for_export(&self, tracks: &LegTracks, motion: &MotionSettings) -> Vec<Vec3> {
        if self.in_place && !motion.add_travel {
            vec![self.raise; self.shift.len()]
        } else if motion.remove_travel && !self.in_place {
            let frames = tracks.timeline().len;
            let last = if tracks.cycle.is_some() { frames } else { (frames - 1).max(1) };
            let step =
                horizontal(tracks.continued(last as isize, |frame| tracks.pelvis[frame]) - tracks.pelvis[0])
                    / last as f32;
            self.shift.iter().enumerate().map(|(frame, &shift)| shift - step * frame as f32).collect()
        } else {
            self.shift.clone()
        }
    }
}
