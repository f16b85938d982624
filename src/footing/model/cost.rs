//! What it costs to call a part down on a frame: the log of the odds against it.

use super::cues::Cues;
use super::ground::ApparentGround;
use crate::anim::Part;
use crate::math::{horizontal, smoothstep};
use crate::settings::ContactSettings;

/// The confidence that cues which cancel out give.
const DEFAULT_THRESHOLD: f32 = 0.75;

/// Above this speed over the ground, in m/s, contacts get brief and are never quite still.
pub(crate) const RUNNING_SPEED: f32 = 1.8;
/// The body's speed is taken over about this many seconds.
const PACE_SMOOTHING: f32 = 0.1;
/// The speed limit is at least this many times the scatter of planted parts,
const LEAST_LIMIT_IN_SCATTERS: f32 = 2.5;
/// up to this speed in a walk, in m/s.
const LOOSEST_LIMIT: f32 = 1.2;
/// For holding, it is at most this many times the scatter,
const MOST_LIMIT_IN_SCATTERS: f32 = 14.0;
/// down to this speed, in m/s.
const TIGHTEST_LIMIT: f32 = 0.09;
/// A heel this near the lowest part touches the ground, in metres.
const TOUCHING: f32 = 0.004;
/// A wrist rocks over a palm that is planted, so its limit is this many times higher.
const WRIST_ROCKING: f32 = 1.5;

/// The most that stillness says for a contact, and speed against one. It is bounded, so that a foot
/// which lies flat or bears the body can be down although it skates.
const SPEED_WEIGHT: f32 = 5.5;
/// The most that height says against a still part, which may rest on a rung,
const HEIGHT_WEIGHT: f32 = 1.6;
/// and as much again against one that moves faster than this, in m/s.
const RESTING_SPEED: f32 = 0.35;
/// Height says half of that at this share of the height threshold.
const HALF_HEIGHT: f32 = 0.4;
/// The share of the lowest part's height that counts, since the root may be to blame for it.
const FLIGHT_SHARE: f32 = 0.6;
/// What free fall says against a contact.
const FALL_WEIGHT: f32 = 2.0;
/// What a sole that does not face down says against one.
const ATTITUDE_WEIGHT: f32 = 1.0;
/// What a sole that lies flat says for one. It lies flat within
const FLAT_WEIGHT: f32 = 2.5;
/// this height in metres,
const FLAT_HEIGHT: f32 = 0.02;
/// this vertical speed in m/s,
const FLAT_RISE: f32 = 0.06;
/// and this rate of tipping in radians a second.
const FLAT_TIPPING: f32 = 0.8;
/// A heel this far above its ball, in metres, is raised however still it is. A hand or knee counts from twice that.
const RAISED: f32 = 0.03;
/// The most that this says against it.
const RAISED_WEIGHT: f32 = 8.0;
/// What outweighs every other cue.
const BARRED_WEIGHT: f32 = 30.0;
/// The most that the body's weight says for the likeliest low part, when no other cue finds one to bear it.
const LOAD_WEIGHT: f32 = 2.0;
/// It says this much where nothing is known of the root.
const ROOTLESS_LOAD_WEIGHT: f32 = 8.0;

/// What the labels are for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The stiller a clip's feet are, the less motion ends a contact, so that clean keys are not touched.
    Holding,
    /// Holding, where the root is to come from the feet: some part must be found for the body to stand on.
    Rebuilding,
    /// The bar never drops, or a half-held contact would be judged on its still half alone.
    Measuring,
}

/// For each part and frame.
pub(super) struct Costs {
    pub cost: Vec<Vec<f32>>,
    pub speed: Vec<Vec<f32>>,
    pub speed_limit: Vec<Vec<f32>>,
    pub height: Vec<Vec<f32>>,
    /// For each frame: how many times faster than a brisk walk the body goes, and at least 1.
    pub pace: Vec<f32>,
}

/// 0 at no `size`, a half at `half`, and 1 far beyond.
#[inline]
fn saturating(size: f32, half: f32) -> f32 {
    size * size / (size * size + half * half + 1e-12)
}

impl Costs {
    pub fn new(
        cues: &Cues,
        ground: &ApparentGround,
        settings: &ContactSettings,
        scale: f32,
        purpose: Purpose,
    ) -> Self {
        let (timeline, frames) = (cues.timeline, 0..cues.timeline.len);
        let over_ground: Vec<_> =
            frames.clone().map(|at| horizontal(cues.pelvis_velocity[at] - ground.under_pelvis[at])).collect();
        let pace = |velocity: &glam::Vec3| (velocity.length() / RUNNING_SPEED).max(1.0);
        let pace: Vec<f32> = timeline.smooth(&over_ground, PACE_SMOOTHING).iter().map(pace).collect();

        let asked = settings.speed / scale;
        let strictest = (MOST_LIMIT_IN_SCATTERS * ground.stepping_scatter).max(TIGHTEST_LIMIT)
            / ContactSettings::default().speed;
        let usual = if purpose == Purpose::Measuring { asked } else { asked * strictest.min(1.0) };
        let for_noise = (LEAST_LIMIT_IN_SCATTERS * ground.scatter).min(LOOSEST_LIMIT * cues.swing_factor);

        let mut costs =
            Self { cost: Vec::new(), speed: Vec::new(), speed_limit: Vec::new(), height: Vec::new(), pace };
        for (part, residual) in cues.parts.iter().zip(&ground.residual) {
            // Both ends of a slow step are down.
            let speed = |frame: usize| {
                residual[frame]
                    .length_squared()
                    .min(residual[timeline.step(frame, -1)].length_squared())
                    .sqrt()
            };
            let is_under_ball = |frame: usize| {
                part.points[frame].y < cues.parts[2 * part.leg + 1].points[frame].y - FLAT_HEIGHT
            };
            // A sole that cannot bear the body gets no benefit of the doubt.
            let limit = |frame: usize| {
                // A keyed heel often skids as it strikes, however still the flat foot is.
                let strikes = part.part == Part::Heel
                    && is_under_ball(frame)
                    && part.points[frame].y - cues.lowest[frame] < TOUCHING;
                let loosened = (if strikes { asked } else { usual } * costs.pace[frame]).max(for_noise);
                let rocking = if part.part == Part::Hand { WRIST_ROCKING } else { 1.0 };
                rocking * loosened.min(asked + part.upright[frame] * loosened)
            };
            let height = |frame: usize| {
                part.points[frame].y - cues.lowest[frame]
                    + FLIGHT_SHARE * (cues.flight[frame] - 0.01).max(0.0)
            };
            costs.speed_limit.push(frames.clone().map(limit).collect());
            costs.speed.push(frames.clone().map(speed).collect());
            costs.height.push(frames.clone().map(height).collect());
        }
        let log_odds = |share: f32| (share / (1.0 - share)).ln();
        let bar = log_odds(settings.threshold) - log_odds(DEFAULT_THRESHOLD);
        let half_height = HALF_HEIGHT * settings.height / scale;
        let of_part = |index: usize| -> Vec<f32> {
            frames.clone().map(|frame| bar + costs.of_cues(cues, ground, index, frame, half_height)).collect()
        };
        costs.cost = (0..cues.parts.len()).map(of_part).collect();
        let weight = if purpose == Purpose::Rebuilding { ROOTLESS_LOAD_WEIGHT } else { LOAD_WEIGHT };
        frames.for_each(|frame| costs.bear_the_load(cues, frame, weight));
        costs
    }

    /// Makes the lowest part bear the body wherever something is known to be `pushing` it.
    pub fn bear_pushes(&mut self, cues: &Cues, pushing: &[bool]) {
        (0..pushing.len())
            .filter(|&frame| pushing[frame])
            .for_each(|frame| self.bear_the_load(cues, frame, 2.0 * ROOTLESS_LOAD_WEIGHT));
    }

    #[inline]
    fn of_cues(
        &self,
        cues: &Cues,
        ground: &ApparentGround,
        index: usize,
        frame: usize,
        half_height: f32,
    ) -> f32 {
        let (part, speed, height) = (&cues.parts[index], self.speed[index][frame], self.height[index][frame]);
        let limit = self.speed_limit[index][frame];
        // Far past the limit the cost still grows, slowly, so that a low swing is no skate.
        let moving = SPEED_WEIGHT * (2.0 * saturating(speed, limit) - 1.0)
            + 0.5 * (1.0 + (speed / (3.0 * limit)).powi(2)).ln();
        let high = HEIGHT_WEIGHT * (1.0 + saturating(speed, RESTING_SPEED)) * saturating(height, half_height);
        let falling = FALL_WEIGHT * cues.falling(frame) * smoothstep(0.0, RAISED, cues.flight[frame]);
        let raised = |height: f32| (height.max(0.0) / RAISED).powi(4).min(RAISED_WEIGHT);
        let posture = match part.part {
            Part::Heel | Part::Toe => {
                let (heel, ball) = (self.height[2 * part.leg][frame], self.height[2 * part.leg + 1][frame]);
                let residual = &ground.residual[index];
                let rise = residual[frame].y.abs().min(residual[cues.timeline.step(frame, -1)].y.abs());
                let unflat = (heel.max(ball) / FLAT_HEIGHT).powi(2)
                    + (rise / FLAT_RISE).powi(2)
                    + (part.tipping[frame] / FLAT_TIPPING).powi(2);
                ATTITUDE_WEIGHT * (1.0 - part.upright[frame])
                    - FLAT_WEIGHT * part.upright[frame] / (1.0 + unflat)
                    + if part.part == Part::Heel { raised(heel - ball) } else { 0.0 }
            }
            Part::Hand | Part::Knee => raised(0.5 * height),
        };
        // With so many feet to choose from, one that is clearly up has to be still to count.
        let lifted =
            if cues.is_creature { raised(0.5 * height) * saturating(speed, RESTING_SPEED) } else { 0.0 };
        moving + high + lifted + falling + posture + BARRED_WEIGHT * part.barred[frame]
    }

    /// A body that is neither falling nor off the ground stands on something.
    fn bear_the_load(&mut self, cues: &Cues, frame: usize, weight: f32) {
        let least = self.cost.iter().map(|cost| cost[frame]).fold(f32::MAX, f32::min);
        let unborne = (least + 1.0).clamp(0.0, weight)
            * cues.load[frame]
            * (1.0 - saturating(cues.flight[frame], 2.0 * FLAT_HEIGHT));
        for (part, cost) in cues.parts.iter().zip(&mut self.cost) {
            let is_lowest = 1.0 - saturating(part.points[frame].y - cues.lowest[frame], FLAT_HEIGHT);
            let is_likeliest = 1.0 - saturating(cost[frame] - least, 2.0);
            cost[frame] -= unborne * part.upright[frame] * is_lowest * is_likeliest;
        }
    }
}
