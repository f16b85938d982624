//! Takes a gait to another speed, with longer or shorter strides and more or fewer of them.

mod retime;

use glam::Vec3;

use retime::{retimed, steps_of};

use crate::anim::Clip;
use crate::ik::reach::{place_joint, shift_feet};
use crate::math::{horizontal, mean, travelled};
use crate::rig::{Character, LegTracks, root_motion};
use crate::settings::SpeedSettings;

/// A gait still looks like itself between these multiples of its own speed.
#[cfg(feature = "files")]
const NATURAL_RATIOS: [f32; 2] = [0.6, 1.5];
/// Outside these it is no gait at all, and is refused.
const POSSIBLE_RATIOS: [f32; 2] = [0.2, 3.0];
/// A clip that is slower than this has no gait, in m/s for the reference leg.
const SLOWEST_GAIT: f32 = 0.1;
/// The way of travel is the body's under a Gaussian of this many seconds, which evens out a step.
const TRAVEL_SMOOTHING: f32 = 0.3;
/// Under this share of the mean speed, the body is coming to a stand, and its feet are left in their places.
const STANDING_SHARE: f32 = 0.3;
/// A loop needs this many frames to be known for one.
const FEWEST_STEPS: usize = 4;

/// Why a clip cannot be taken to a speed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpeedError {
    /// It stands, or its legs were not found.
    #[error("it does not walk or run, so it has no speed to change")]
    NoGait,
    /// No gait stretches so far.
    #[error("it moves at {own:.2} m/s, so it can be taken to between {:.2} and {:.2} m/s, not to {wanted}", own * POSSIBLE_RATIOS[0], own * POSSIBLE_RATIOS[1])]
    #[non_exhaustive]
    OutOfReach {
        /// Its own speed, in m/s.
        own: f32,
        /// The speed that was asked for, in m/s.
        wanted: f32,
    },
}

/// How a gait is changed to reach a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warp {
    /// The speed that the clip had, in m/s.
    pub own_speed: f32,
    /// Multiplies the length of its steps.
    pub stride: f32,
    /// Multiplies its steps a second. The clip keeps its frame rate, and has a whole number of frames.
    pub cadence: f32,
}

impl Warp {
    /// The speeds that a clip can be taken to from its `own`, in m/s.
    pub fn reach(own: f32) -> std::ops::RangeInclusive<f32> {
        own * POSSIBLE_RATIOS[0]..=own * POSSIBLE_RATIOS[1]
    }

    /// The change that takes a clip with the legs `tracks` from its `own` speed to the one in `settings`.
    pub fn to_speed(
        character: &Character,
        tracks: &LegTracks,
        own: f32,
        settings: &SpeedSettings,
    ) -> Result<Self, SpeedError> {
        let (ratio, steps) = (settings.wanted / own, steps_of(tracks));
        if tracks.legs.is_empty() || steps < FEWEST_STEPS || own < SLOWEST_GAIT * character.scale() {
            return Err(SpeedError::NoGait);
        }
        if !Self::reach(own).contains(&settings.wanted) {
            return Err(SpeedError::OutOfReach { own, wanted: settings.wanted });
        }
        let cadence =
            steps as f32 / (steps as f32 / ratio.powf(settings.cadence)).round().max(FEWEST_STEPS as f32);
        Ok(Self { own_speed: own, stride: ratio / cadence, cadence })
    }

    /// What to tell the user, if the change is more than a gait takes well.
    #[cfg(feature = "files")]
    pub fn warning(&self) -> Option<String> {
        let ([least, most], ratio) = (NATURAL_RATIOS, self.stride * self.cadence);
        (!(least..=most).contains(&ratio)).then(|| {
            format!("this is {ratio:.2} times the clip's own speed; a gait looks natural from {least} to {most} times")
        })
    }

    /// The first and the last moment of a contact in the warped clip, in seconds, on whole frames of `frame_time`.
    pub fn contact_times(&self, [start, end]: [f64; 2], frame_time: f64) -> [f64; 2] {
        [start, end].map(|time| (time / f64::from(self.cadence) / frame_time).round() * frame_time)
    }

    /// Warps `clip`. `travelling` are its legs with the travel that its feet show, which a clip that
    /// plays `in_place` does not have itself. Such a clip stays in place, and a loop stays one.
    pub fn apply(&self, character: &Character, clip: &Clip, travelling: &LegTracks, in_place: bool) -> Clip {
        let timeline = travelling.timeline();
        let (velocities, standing) = (travel_velocities(travelling), STANDING_SHARE * mean_speed(travelling));
        let path = travelled(velocities.iter().copied(), timeline.frame_time);
        let extra = self.stride - 1.0;

        let ahead = |frame: usize| {
            let velocity = velocities[frame % timeline.len];
            velocity / velocity.length().max(standing).max(f32::EPSILON)
        };
        let lead = |leg: usize, frame: usize| {
            ahead(frame).dot(travelling.legs[leg][frame].toe - travelling.pelvis[frame])
        };
        // Each foot swings about its own usual place, which on four legs is far from the pelvis.
        let usual: Vec<f32> = (0..travelling.legs.len())
            .map(|leg| mean((0..timeline.len).map(|frame| lead(leg, frame))).unwrap_or(0.0))
            .collect();

        let mut clip = clip.clone();
        shift_feet(
            character,
            &mut clip,
            travelling,
            |_| 0.0,
            |leg, frame| ahead(frame) * (lead(leg, frame) - usual[leg] * ahead(frame).length()) * extra,
        );
        if let (false, Some(root)) = (in_place, root_motion(character, &clip, travelling).0) {
            let first = travelling.first_frame;
            place_joint(character, &mut clip, root, |frame, was| {
                if frame < first { was } else { was + path[frame] * extra }
            });
        }
        let steps = (steps_of(travelling) as f32 / self.cadence).round() as usize;
        retimed(&clip, travelling, in_place, steps)
    }
}

/// The body's velocity over the ground on each frame of the timeline, without the sway of its steps.
fn travel_velocities(tracks: &LegTracks) -> Vec<Vec3> {
    let velocities: Vec<Vec3> = tracks.pelvis_velocities().into_iter().map(horizontal).collect();
    tracks.timeline().smooth(&velocities, TRAVEL_SMOOTHING)
}

/// The body's mean speed over the ground, in m/s.
pub(crate) fn mean_speed(tracks: &LegTracks) -> f32 {
    mean(travel_velocities(tracks).iter().map(|velocity| velocity.length())).unwrap_or(0.0)
}
