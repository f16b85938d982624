//! Where each clip goes, and where its feet land.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use crate::curve::{Key, sample};
use crate::figure::SIDES;
use crate::gait::{Gait, RUN, WALK};
use footlock::anim::{ContactMark, Part};
use footlock::glam::{Quat, Vec3};
use footlock::internals::demo::CARRY;

pub const FPS: f32 = 60.0;
/// The length of one breath and one shift of weight, in frames.
const BREATH_FRAMES: i32 = 240;
const STANDING_HALF_WIDTH: f32 = 0.105;
const TOE_OUT_DEGREES: f32 = 6.0;

pub struct Plan {
    pub name: &'static str,
    pub gait: &'static Gait,
    /// Frame 0 is the left heel strike numbered 0.
    pub frames: RangeInclusive<i32>,
    /// The steps taken, even ones on the left. The last two stay where they land.
    steps: RangeInclusive<i32>,
    /// The share of the gait's speed, by seconds.
    pace: &'static [Key],
    /// Degrees to the left, by seconds.
    heading: &'static [Key],
}

/// Each loop ends on the pose that it starts with.
pub const PLANS: [Plan; 5] = [
    Plan {
        name: "Walk",
        gait: &WALK,
        frames: 0..=264,
        steps: -8..=16,
        pace: &[(0.0, 1.0)],
        heading: &[(0.0, 0.0)],
    },
    Plan {
        name: "Run",
        gait: &RUN,
        frames: -3..=173,
        steps: -10..=18,
        pace: &[(0.0, 1.0)],
        heading: &[(0.0, 0.0)],
    },
    Plan {
        name: "Idle",
        gait: &WALK,
        frames: 0..=BREATH_FRAMES,
        steps: -8..=-7,
        pace: &[(0.0, 0.0)],
        heading: &[(0.0, 0.0)],
    },
    Plan {
        name: "TurnAndStop",
        gait: &WALK,
        frames: 0..=440,
        steps: -8..=11,
        pace: &[(1.0, 1.0), (2.6, 0.88), (4.4, 0.95), (5.1, 0.72), (5.5, 0.42), (5.9, 0.13), (6.4, 0.0)],
        heading: &[(1.3, 0.0), (4.0, 100.0)],
    },
    Plan {
        name: CARRY,
        gait: &WALK,
        frames: 0..=396,
        steps: -8..=20,
        pace: &[(0.0, 1.0)],
        heading: &[(0.0, 0.0)],
    },
];

/// One foot's time on the floor.
pub struct Plant {
    /// Index into [`SIDES`].
    pub side: usize,
    pub strike: i32,
    /// The last frame with the toe down; `None` if it never leaves.
    pub lift: Option<i32>,
    /// The floor under the ankle while the foot is flat.
    pub place: Vec3,
    pub yaw: Quat,
}

impl Plant {
    pub fn holds(&self, frame: i32) -> bool {
        self.strike <= frame && self.lift.is_none_or(|lift| frame <= lift)
    }
}

impl Plan {
    /// 1 at the gait's full speed and 0 when standing.
    pub fn pace(&self, frame: f32) -> f32 {
        sample(self.pace, frame / FPS)
    }

    pub fn heading(&self, frame: f32) -> Quat {
        Quat::from_rotation_y(sample(self.heading, frame / FPS).to_radians())
    }

    /// The point of the path that the body is over.
    pub fn place(&self, frame: f32) -> Vec3 {
        const PIECES: usize = 500;
        let start = *self.frames.start() as f32;
        let piece = (frame - start) / PIECES as f32;
        let velocity =
            |frame| (self.heading(frame) * Vec3::Z * self.pace(frame) * self.gait.speed).as_dvec3();
        let sum: footlock::glam::DVec3 =
            (0..PIECES).map(|index| velocity(start + (index as f32 + 0.5) * piece)).sum();
        sum.as_vec3() * piece / FPS
    }

    /// Cycles in a number of frames.
    pub fn phase(&self, frames: f32) -> f32 {
        frames / (2 * self.gait.step_frames) as f32
    }

    /// A wave that peaks at `peak_phase` of the left foot's cycle, and dies away with the pace.
    pub fn wave(&self, frame: f32, peak_phase: f32) -> f32 {
        (TAU * (self.phase(frame) - peak_phase)).cos() * self.pace(frame)
    }

    /// A slow wave, `turns` times as quick as breathing, that takes over when the body stands.
    pub fn idle_wave(&self, frame: f32, turns: f32, delay: f32) -> f32 {
        (turns * TAU * frame / BREATH_FRAMES as f32 - delay * PI).sin() * (1.0 - self.pace(frame)).powi(2)
    }

    pub fn plants(&self) -> Vec<Plant> {
        let plant = |step: i32| {
            let (side, strike) = (step.rem_euclid(2) as usize, step * self.gait.step_frames);
            let stays = step + 1 >= *self.steps.end();
            let passing = strike as f32 + self.gait.passing_phase * (2 * self.gait.step_frames) as f32;
            let (frame, half_width) = if stays {
                (passing + FPS, STANDING_HALF_WIDTH)
            } else {
                (passing, self.gait.half_step_width)
            };
            Plant {
                side,
                strike,
                lift: (!stays).then_some(strike + self.gait.toe_frames.1),
                place: self.place(frame) + self.heading(frame) * Vec3::X * half_width * SIDES[side].1,
                yaw: self.heading(frame)
                    * Quat::from_rotation_y(TOE_OUT_DEGREES.to_radians() * SIDES[side].1),
            }
        };
        self.steps.clone().map(plant).collect()
    }

    /// The spans in which a toe is exactly still.
    pub fn contacts(&self) -> Vec<ContactMark> {
        let (first, last) = (*self.frames.start(), *self.frames.end());
        let seconds = |frame: i32| f64::from(frame - first) / f64::from(FPS);
        let mark = |plant: Plant| {
            let start = (plant.strike + self.gait.toe_frames.0).max(first);
            let end = plant.lift.unwrap_or(last).min(last);
            let foot = SIDES[plant.side].0.to_lowercase();
            (start <= end).then(|| ContactMark {
                foot,
                start: seconds(start),
                end: seconds(end),
                intended: false,
                part: Part::Toe,
                ..Default::default()
            })
        };
        self.plants().into_iter().filter_map(mark).collect()
    }
}
