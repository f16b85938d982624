//! Seats one foot on its surfaces: how far it rises, and how it rolls, pitches and turns about its toe.
//!
//! None of that depends on where the foot goes in plan, so each is a small fit of its own. That leaves
//! the large solve with no more unknowns than a toe lock has.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3A};

use crate::footing::Seat;
use crate::ik::{Stance, most_toe_bend};
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::math::{Timeline, horizontal, median, sin_cos_near, smoothstep, yaw_between};
use crate::rig::{LegPose, Sole};

/// What the ankle's rise costs, in metres for the reference leg, and what a turn of the foot does.
const RISE_COST: Smoothness = Smoothness([6.0, 0.3, 0.025]);
const TURN_COST: Smoothness = Smoothness([0.5, 0.04, 0.003]);
/// On the height of a part that is down.
const REST_WEIGHT: f32 = 2000.0;
/// On the depth of a part that is too low.
const FLOOR_WEIGHT: f32 = 100.0;
/// On a flat sole's roll, and on its rate of turn.
const FLAT_WEIGHT: f32 = 50.0;
/// A sole that is rolled between these angles, in radians, is less and less likely to be meant flat.
const ON_EDGE: [f32; 2] = [0.15, 0.3];
/// A foot is never pitched by more than this many radians, however far under the floor it points.
const MOST_PITCH: f32 = 0.4;
/// Each round finds the parts that are too low, and follows the pitch's arc more closely.
const MOST_ROUNDS: usize = 12;
/// A round that turns the foot by less than this many radians is the last.
const SETTLED: f32 = 0.01;

/// One foot on each frame of the timeline.
pub(super) struct Seating<'a> {
    pub timeline: Timeline,
    pub track: &'a [LegPose],
    pub sole: Sole,
    pub seats: &'a [Seat],
    /// How firmly the heel and the ball are held, from 0 to 1.
    pub holds: [&'a [f32]; 2],
    /// How far the whole body is lowered.
    pub drops: &'a [f32],
    /// How much of the fix each frame gets.
    pub shares: &'a [f32],
    pub scale: f32,
}

impl Seating<'_> {
    pub fn stances(&self) -> Vec<Stance> {
        let turns = self.curves(&[TURN_COST]);
        let mut stances = self.heights(&self.rolls(turns.clone()));
        let yaws = self.yaws(turns, &stances);
        for (frame, (stance, [yaw])) in stances.iter_mut().zip(yaws).enumerate() {
            stance.tilt = turn_about(Vec3::Y, yaw) * stance.tilt;
            let lacking = -self.seats[frame].above_least[2];
            let (pose, rise) = (&self.track[frame], lacking.min(lacking * self.shares[frame]));
            *stance = stance.with_tip_raised(pose, rise, most_toe_bend(&self.sole, pose));
        }
        stances
    }

    fn curves(&self, costs: &[Smoothness]) -> Curves {
        Curves::within(self.timeline.len, self.timeline.cyclic, self.timeline.frame_time, costs, self.shares)
    }

    fn flatness(&self, frame: usize) -> f32 {
        self.holds[0][frame].min(self.holds[1][frame])
    }

    /// From the heel's pivot to the toe joint.
    fn length_of(&self, pose: &LegPose) -> Vec3 {
        pose.toe - pose.ankle - self.sole.ankle_to_heel(pose)
    }

    /// Turns about the line from heel to toe, which move neither.
    fn rolls(&self, mut curves: Curves) -> Vec<Quat> {
        let roll = |frame: usize| self.track[frame].sole_across().y - self.sole.flat_roll;
        let is_flat: Vec<bool> = (0..self.timeline.len).map(|frame| self.flatness(frame) > 0.0).collect();
        for (start, len) in self.timeline.runs(&is_flat) {
            let frames = self.timeline.frames_of((start, len));
            let usual = median(frames.clone().map(roll)).unwrap_or(0.0);
            let levelling = self.seats[start].levelling * smoothstep(ON_EDGE[1], ON_EDGE[0], usual.abs());
            for frame in frames {
                let change = (usual * (1.0 - levelling) - roll(frame)) * self.shares[frame];
                curves.ask_value(frame, 0, change, FLAT_WEIGHT * self.flatness(frame));
            }
        }
        let turn = |([angle], pose): ([f32; 1], &LegPose)| {
            Vec3A::from(self.length_of(pose))
                .try_normalize()
                .map_or(Quat::IDENTITY, |axis| turn_about(axis.into(), angle))
        };
        curves.solve().into_iter().zip(self.track).map(turn).collect()
    }

    /// Raises and pitches the `rolled` foot until what is down rests, and nothing is too low.
    fn heights(&self, rolls: &[Quat]) -> Vec<Stance> {
        let (blank, per_metre) = (self.curves(&[RISE_COST, TURN_COST]), self.scale.recip());
        let levers: Vec<Levers> = self
            .track
            .iter()
            .zip(rolls)
            .map(|(pose, &roll)| Levers::new(pose, &self.sole, roll, per_metre))
            .collect();
        let mut values = vec![[0.0; 2]; self.timeline.len];
        // For each part that the last round pushed up, the slope and the least rise that it asked for.
        let mut pushes = vec![[None::<(f32, f32)>; 2]; self.timeline.len];
        for round in 0..MOST_ROUNDS {
            let (mut curves, mut is_settled) = (blank.clone(), round > 0);
            for (frame, (levers, seat)) in levers.iter().zip(self.seats).enumerate() {
                let ([rise, pitch], share) = (values[frame], self.shares[frame]);
                let lifts = levers.lifts(pitch);
                // The rise must not count on more pitch than it will get.
                if pitch.abs() >= MOST_PITCH {
                    curves.ask_value(frame, 1, pitch, FLOOR_WEIGHT);
                }
                for (part, push) in pushes[frame].iter_mut().enumerate() {
                    let (lifted, slope) = lifts[part];
                    // The rise, and the pitch times its slope, that would lower the part by `height`.
                    let lowering = |height: f32| {
                        (self.drops[frame] - height * share) * per_metre - lifted + slope * pitch
                    };
                    let (terms, hold) = ([(frame, 0, 1.0), (frame, 1, slope)], self.holds[part][frame]);
                    if hold > 0.0 {
                        curves.ask(terms, lowering(seat.above_rest[part]), REST_WEIGHT * hold);
                    }
                    let room = seat.above_least[part] - [0.0, seat.swing_margin][part];
                    let least = lowering(if room > 0.0 { room / share.max(1e-3) } else { room });
                    // A push is judged as it was asked. By the pitch's new arc, one that is needed can seem spare.
                    let (asked_slope, asked) = push.unwrap_or((slope, least));
                    let over = rise + asked_slope * pitch - asked;
                    // A push that is no longer needed holds the part down, so it too takes another round.
                    is_settled &= if push.is_some() { over < 1e-4 } else { over > -1e-3 };
                    let is_low = over < if push.is_some() { 0.0 } else { -1e-5 };
                    *push = is_low.then_some((slope, least));
                    if is_low {
                        curves.ask(terms, least, FLOOR_WEIGHT);
                    }
                }
            }
            if is_settled && round > 1 {
                break;
            }
            let solved =
                curves.solve().into_iter().map(|[rise, pitch]| [rise, pitch.clamp(-MOST_PITCH, MOST_PITCH)]);
            let solved: Vec<[f32; 2]> = solved.collect();
            let has_turned = solved.iter().zip(&values).any(|(new, old)| (new[1] - old[1]).abs() > SETTLED);
            values = solved;
            if is_settled && !has_turned {
                break;
            }
        }
        let stance = |frame: usize| {
            let ([rise, pitch], levers) = (values[frame], &levers[frame]);
            Stance {
                rise: (rise + levers.lifts(pitch)[1].0) * self.scale - self.drops[frame],
                tilt: turn_about(levers.axis, pitch * levers.gearing) * rolls[frame],
                toe_end_height: None,
            }
        };
        (0..self.timeline.len).map(stance).collect()
    }

    /// Turns about the vertical that stop a flat foot from spinning.
    fn yaws(&self, mut curves: Curves, stances: &[Stance]) -> Vec<[f32; 1]> {
        let heading = |frame: usize| stances[frame].tilt * self.length_of(&self.track[frame]);
        for frame in 0..self.timeline.len {
            let next = self.timeline.step(frame, 1);
            let flatness = self.flatness(frame).min(self.flatness(next));
            if flatness > 0.0 {
                let rate = yaw_between(heading(next), heading(frame)) / self.timeline.frame_time;
                curves.ask_rate(frame, 0, rate, FLAT_WEIGHT * flatness);
            }
        }
        curves.solve()
    }
}

/// A turn about a unit `axis`, by at most a whole circle.
#[inline]
fn turn_about(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = sin_cos_near(0.5 * angle.clamp(-TAU, TAU));
    Quat::from_vec4((axis * sine).extend(cosine))
}

/// How a pitch about the ankle moves the heel and the ball up and down, for the reference leg.
struct Levers {
    /// A unit vector, or zero.
    axis: Vec3,
    /// The share of a pitch that the foot follows.
    gearing: f32,
    /// For each: the height of its arm from the ankle, that of the arm turned a quarter round, and what
    /// the roll has already added to it.
    arms: [[f32; 3]; 2],
}

impl Levers {
    fn new(pose: &LegPose, sole: &Sole, roll: Quat, per_metre: f32) -> Self {
        // On a foot that lies on its side, the axis fades to nothing rather than spin.
        let axis = horizontal(roll * pose.sole_across()).clamp_length_max(0.5) * 2.0;
        let (unit, gearing) = (axis.normalize_or_zero(), axis.length());
        let arm = |from_ankle: Vec3| {
            let rolled = roll * from_ankle;
            (Vec3::new(rolled.y, unit.cross(rolled).y, rolled.y - from_ankle.y) * per_metre).to_array()
        };
        Self { axis: unit, gearing, arms: [arm(sole.ankle_to_heel(pose)), arm(pose.toe - pose.ankle)] }
    }

    /// For the heel and the ball: how far it has risen at `pitch`, and how fast it rises with more.
    #[inline]
    fn lifts(&self, pitch: f32) -> [(f32, f32); 2] {
        let (sine, cosine) = sin_cos_near(pitch * self.gearing);
        let lift = |[up, turned, rolled]: [f32; 3]| {
            (rolled + up * (cosine - 1.0) + turned * sine, (turned * cosine - up * sine) * self.gearing)
        };
        [lift(self.arms[0]), lift(self.arms[1])]
    }
}
