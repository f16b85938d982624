//! What the `offline` solver wants of each toe, worked out once for the whole clip.

use glam::Vec3;

use super::Soles;
use crate::footing::{Floor, landing_frames};
use crate::ik::Stance;
use crate::math::band::Band;
use crate::math::layout::{Layout, Smoothness};
use crate::math::{horizontal, median};
use crate::rig::{Foot, LegTracks};

/// A clip to solve.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The input.
    pub tracks: &'a LegTracks,
    /// For each leg and frame, whether the toe should be still.
    pub planted: &'a [Vec<bool>],
    /// The apparent ground's velocity on each frame of the timeline.
    pub ground_velocity: &'a [Vec3],
    /// Plants that the user placed: the leg, a frame of the contact, and the toe's world position.
    pub landings: &'a [(usize, usize, Vec3)],
    /// How many times longer the legs are than the reference leg.
    pub scale: f32,
    /// Whether planted feet tremble or wander, so that their height is not to be trusted.
    pub noisy: bool,
    /// No toe is held under this.
    pub floor: Floor,
    /// One for each leg.
    pub feet: &'a [Foot],
    /// False where the file could not store a move of the pelvis.
    pub can_move_pelvis: bool,
    /// How the feet are seated and turned, if whole soles are held.
    pub soles: Option<&'a Soles<'a>>,
}

/// The wish for one toe on one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Goal {
    /// The change of the correction from this frame to the next, and its weight as a velocity.
    pub step: Option<(Vec3, f32)>,
    /// The correction itself, where the toe is pinned.
    pub pin: Option<Vec3>,
    /// The vertical correction, which is solved alone since nothing else would move it.
    pub rise: f32,
    /// How firmly the heel is kept from lifting, from 0 to 1.
    pub heel_down: f32,
}

const PLANTED_WEIGHT: f32 = 300.0;
const HEEL_STRIKE_WEIGHT: f32 = 2.0;
const TOE_HEIGHT: Smoothness = Smoothness([30.0, 0.4, 0.03]);
/// A contact shorter than this, in seconds, is all landing and leaving: it has no height to hold.
const BRIEF_CONTACT: f32 = 0.25;
const HELD_HEIGHT_WEIGHT: f64 = 1000.0;

impl Problem<'_> {
    /// How the seating changes a foot, if it does.
    pub(crate) fn stance(&self, leg: usize, frame: usize) -> Option<Stance> {
        self.soles.map(|soles| soles.stances[leg][frame])
    }

    /// How far it lowers the pelvis.
    pub(super) fn pelvis_drop(&self, frame: usize) -> f32 {
        self.soles.map_or(0.0, |soles| soles.pelvis_drops[frame])
    }

    /// Whether nothing may change on `frame`.
    pub(super) fn is_frozen(&self, frame: usize) -> bool {
        self.soles.is_some_and(|soles| soles.shares[frame] == 0.0)
    }

    /// One leg's goals for each frame of the timeline. A contact of `pin_from` frames or more
    /// is pinned where it stands on average.
    pub(super) fn goals(&self, leg: usize, pin_from: usize) -> Vec<Goal> {
        if let Some(soles) = self.soles {
            return soles.goals(self, leg, pin_from);
        }
        let (tracks, timeline, planted) = (self.tracks, self.tracks.timeline(), &self.planted[leg]);
        let toe = |frame: usize| tracks.continued(frame as isize, |frame| tracks.legs[leg][frame].toe);
        let mut goals = vec![Goal::default(); timeline.len];

        let heel_velocities = tracks.velocities(|frame| tracks.legs[leg][frame].ankle);
        // The margin makes up for the error in the ground's velocity.
        let heel_speed = |frame: usize| 0.9 * heel_velocities[frame].distance(self.ground_velocity[frame]);
        for frame in landing_frames(tracks, planted, self.scale, heel_speed) {
            goals[frame].step =
                Some((-self.ground_velocity[frame] * timeline.frame_time, HEEL_STRIKE_WEIGHT));
        }

        let hold = f32::from(self.noisy);
        let mut held_rises = vec![None; timeline.len];
        for (start, len) in timeline.runs(planted) {
            let frames = start..start + len;
            let height = median(frames.clone().map(|frame| toe(frame).y)).unwrap_or_default();
            let standing = |frame: usize| self.floor.height_at(toe(frame)) + self.feet[leg].toe_height;
            let height = frames.clone().map(standing).fold(height, f32::max);
            let placed = self
                .landings
                .iter()
                .find(|landing| landing.0 == leg && frames.contains(&landing.1))
                .map(|landing| landing.2);
            let middle = || {
                toe(start) + frames.clone().map(|frame| toe(frame) - toe(start)).sum::<Vec3>() / len as f32
            };
            let pin = placed.or_else(|| (len >= pin_from).then(middle));
            // A foot that never lifts from a loop that travels has to slide.
            let closes = len == timeline.len && tracks.cycle.is_some_and(|cycle| cycle.travel == Vec3::ZERO);
            for frame in frames.clone() {
                let goal = &mut goals[frame % timeline.len];
                goal.step = (frame + 1 < frames.end || closes)
                    .then(|| (horizontal(toe(frame) - toe(frame + 1)), PLANTED_WEIGHT));
                goal.pin = pin.map(|pin| horizontal(pin - toe(frame)));
                held_rises[frame % timeline.len] = Some(if len > timeline.frames(BRIEF_CONTACT) {
                    hold * (height - toe(frame).y)
                } else {
                    0.0
                });
            }
        }

        if hold > 0.0 {
            self.spread_rises(leg, &held_rises, &mut goals);
        }
        goals
    }

    /// Carries the planted frames' vertical corrections smoothly into the free ones.
    fn spread_rises(&self, leg: usize, held_rises: &[Option<f32>], goals: &mut [Goal]) {
        let (timeline, planted) = (self.tracks.timeline(), &self.planted[leg]);
        let toe = |frame: usize| self.tracks.legs[leg][frame].toe;
        let layout = Layout { frames: timeline.len, unknowns: 1, cyclic: timeline.cyclic };
        let (mut band, mut rises) = (Band::new(timeline.len, layout.half_width()), vec![0.0; timeline.len]);
        TOE_HEIGHT.for_each_entry(layout, f64::from(timeline.frame_time), |a, b, value| {
            band.add(layout.index(a, 0), layout.index(b, 0), value)
        });
        for (frame, rise) in
            held_rises.iter().enumerate().filter_map(|(frame, rise)| Some((layout.index(frame, 0), (*rise)?)))
        {
            band.add(frame, frame, HELD_HEIGHT_WEIGHT.powi(2));
            rises[frame] = HELD_HEIGHT_WEIGHT.powi(2) * f64::from(rise);
        }
        band.solve(&mut rises);
        // A free toe is never taken below where its contacts stand, unless it was already there.
        let stands: Vec<f32> = (0..timeline.len)
            .map(|frame| held_rises[frame].map_or(f32::MAX, |rise| -(toe(frame).y + rise)))
            .collect();
        let stands = timeline.least_nearby(&stands, 0.25);
        for (frame, goal) in goals.iter_mut().enumerate() {
            let least = if planted[frame] { f32::MIN } else { (-stands[frame] - toe(frame).y).min(0.0) };
            goal.rise = (rises[layout.index(frame, 0)] as f32).max(least);
        }
    }
}
