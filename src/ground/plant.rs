//! Chooses where along its own length a foot lands, so that it stands on one tread.

use glam::Vec3;

use super::Surveyor;
use crate::base::math::horizontal;
use crate::body::rig::LegPose;

/// Candidates either side of the animated spot.
const SHIFTS: isize = 6;
/// Samples of the ground either side of it, enough for the foot and some room at every candidate.
const REACH: isize = 24;

/// A place to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plant {
    /// From the animated spot.
    pub shift: Vec3,
    /// The ground's height under the ball.
    pub height: f32,
    /// The direction that the sole should face.
    pub normal: Vec3,
}

impl Surveyor<'_> {
    /// The best place near `leg`'s toe. `favoured` is the shift chosen last time, which is kept
    /// unless another is better by `loyalty` for each full shift between them.
    pub(crate) fn plant(&self, leg: &LegPose, favoured: Vec3, loyalty: f32) -> Plant {
        let forward = horizontal(leg.sole_up.cross(leg.sole_forward).cross(Vec3::Y)).normalize_or(Vec3::Z);
        let spacing = 0.025 * self.scale;
        // A foot that is already on its way may go further than planned, sooner than turn back.
        let leeway = if favoured == Vec3::ZERO { 1.0 } else { 1.6 };
        let most = (leeway * self.settings.max_plant_shift / spacing + 0.01) as isize;
        let profile: [_; 2 * REACH as usize + 1] = std::array::from_fn(|index| {
            self.under(leg.toe + forward * spacing * (index as isize - REACH) as f32)
        });
        let hit = |step: isize| profile[(step.clamp(-REACH, REACH) + REACH) as usize];
        // The jump between two samples that their slopes do not explain: a riser.
        let jump = |step: isize| {
            let slope = |step| -hit(step).normal.dot(forward) / hit(step).normal.y.max(0.2);
            let jump =
                hit(step + 1).height - hit(step).height - 0.5 * (slope(step) + slope(step + 1)) * spacing;
            if jump.abs() > 0.6 * spacing { jump } else { 0.0 }
        };
        let behind = (leg.toe - leg.heel).dot(leg.sole_forward) + self.foot.heel_overhang;
        let ahead = leg.toe.distance(leg.toe_end).max(2.0 * spacing);
        let cost = |shift: isize| {
            let riser_cost = |step: isize| {
                let (jump, along) = (jump(step), ((step - shift) as f32 + 0.5) * spacing);
                // How far the riser is past that end of the foot, and whether it is a wall or a drop.
                let (past, is_wall) =
                    if along > 0.0 { (along - ahead, jump > 0.0) } else { (-along - behind, jump < 0.0) };
                match (jump == 0.0, is_wall) {
                    (true, _) => 0.0,
                    _ if along.abs() < 1.6 * spacing => 40.0,
                    (_, true) if past < spacing => 30.0 - past / spacing,
                    // A wall close by leaves no time to lift the foot over it.
                    (_, true) => 3.0 * (1.0 - past / (7.0 * spacing)).max(0.0),
                    (_, false) => (-past / behind).max(0.0),
                }
            };
            let moved = forward * spacing * shift as f32;
            (0.6 * moved.length() + loyalty * moved.distance(favoured)) / (SHIFTS as f32 * spacing)
                + (-REACH..REACH).map(riser_cost).sum::<f32>()
        };
        let is_even = (-REACH..REACH).all(|step| jump(step) == 0.0);
        let best = if is_even {
            None
        } else {
            (-most..=most).map(|shift| (shift, cost(shift))).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let shift = best.map_or(0, |(shift, _)| shift);

        // Along the foot, the sole lies from the heel's ground to the ball's, unless a riser parts them.
        let (ball, heel_steps) = (hit(shift), (behind / spacing).round().max(1.0) as isize);
        let side = ball.normal.cross(forward);
        let chord =
            forward * spacing * heel_steps as f32 + Vec3::Y * (ball.height - hit(shift - heel_steps).height);
        let is_whole = (shift - heel_steps..shift).all(|step| jump(step) == 0.0);
        let normal = if is_whole { chord.cross(side).normalize_or(Vec3::Y) } else { ball.normal };
        Plant {
            shift: forward * spacing * shift as f32,
            height: ball.height,
            normal: Vec3::Y.lerp(normal, self.settings.alignment).normalize_or(Vec3::Y),
        }
    }
}
