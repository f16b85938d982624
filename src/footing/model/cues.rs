//! What can be said of each part before the ground's velocity is known.

use glam::Vec3;

use crate::anim::Part;
use crate::footing::touch::Touches;
use crate::math::{GRAVITY, Timeline, mean, median, percentile, smoothstep};
use crate::rig::LegTracks;
use crate::settings::ContactSettings;

/// No jump lasts twice this many seconds, so a rise of the lowest part that does is the ground's.
const HALF_LONGEST_FLIGHT: f32 = 0.5;
/// In a walk, feet pass the pelvis at about this mean speed, in m/s.
const WALKING_SWING: f32 = 1.4;
/// Accelerations are taken over about this many seconds.
const ACCELERATION_SMOOTHING: f32 = 0.025;
/// Velocities are smoothed until jitter adds no more than this to them, in m/s,
const TOLERATED_JITTER_SPEED: f32 = 0.04;
/// but over no more than this many seconds, which would blur a running step.
const MOST_SMOOTHING: f32 = 0.06;
/// Jitter is measured on parts this near the lowest, in metres.
const JITTER_HEIGHT: f32 = 0.06;
/// The upward share of a sole's normal, from where it cannot bear a standing body to where it can.
const UPRIGHT: [f32; 2] = [0.15, 0.65];

/// A part that bears weight in a walk typically has these: its height over the lowest part in metres,
const TYPICAL_HEIGHT: f32 = 0.03;
/// the lowest part's height over the ground in metres,
const TYPICAL_FLIGHT: f32 = 0.06;
/// its vertical speed in m/s,
const TYPICAL_RISE: f32 = 0.25;
/// and its acceleration against the pelvis in m/s².
const TYPICAL_ACCELERATION: f32 = 6.0;
/// The share of a vote that is left to a sole that does not face down, or to a body in free fall.
const DOUBTED: f32 = 0.2;

/// The cues of one part, on each frame of the timeline.
pub(super) struct PartCues {
    pub part: Part,
    pub leg: usize,
    pub points: Vec<Vec3>,
    /// From 0, where it may be down, to 1 where it cannot be.
    pub barred: Vec<f32>,
    /// To the next frame.
    pub velocity: Vec<Vec3>,
    /// 1 for a sole that faces down, and for any hand or knee; 0 for a sole on edge.
    pub upright: Vec<f32>,
    /// The upward share of its normal.
    pub sole_up: Vec<f32>,
    /// How fast a sole tips over, in radians a second.
    pub tipping: Vec<f32>,
    /// How likely it is to bear weight until the next frame, from 0 to 1.
    pub support: Vec<f32>,
}

pub(super) struct Cues {
    pub timeline: Timeline,
    /// In the order of [`Touches::all`].
    pub parts: Vec<PartCues>,
    pub pelvis: Vec<Vec3>,
    pub pelvis_velocity: Vec<Vec3>,
    /// How fast the hips turn about the vertical, in radians a second.
    pub yaw_rate: Vec<f32>,
    /// The height of the lowest part.
    pub lowest: Vec<f32>,
    /// How far that is above the ground.
    pub flight: Vec<f32>,
    /// The share of the body's weight that something bears: 0 in free fall, and at most 1.
    pub load: Vec<f32>,
    /// The same with no limit, so that a landing has more than 1.
    pub push: Vec<f32>,
    /// The RMS of the parts' noise from frame to frame, in metres.
    pub jitter: f32,
    /// How many times faster than in a walk the legs swing, and at least 1.
    pub swing_factor: f32,
    pub is_creature: bool,
}

impl Cues {
    pub fn new(touches: &Touches, tracks: &LegTracks, settings: &ContactSettings) -> Self {
        let (timeline, per_metre) = (tracks.timeline(), touches.scale.recip());
        let scaled = |values: &[Vec3]| -> Vec<Vec3> {
            values[..timeline.len].iter().map(|value| value * per_metre).collect()
        };
        let part = |touch: &crate::footing::touch::Touch| {
            // A hoof or a point bears weight at any angle.
            let is_sole = Part::SOLE.contains(&touch.part) && touches.all[2 * touch.leg].can_bear;
            let track = &tracks.legs[touch.leg];
            let normals: Vec<Vec3> = track[..timeline.len]
                .iter()
                .map(|pose| if is_sole { pose.sole_up } else { Vec3::Y })
                .collect();
            let barred = |(point, pelvis): (&Vec3, &Vec3)| match (touch.can_bear, touches.is_creature) {
                (false, _) => 1.0,
                (true, true) => smoothstep(0.05, 0.2, (point.y - pelvis.y) * per_metre),
                (true, false) => 0.0,
            };
            PartCues {
                barred: touch.points.iter().zip(&tracks.pelvis).map(barred).collect(),
                part: touch.part,
                leg: touch.leg,
                points: scaled(&touch.points),
                velocity: scaled(&tracks.velocities(|frame| touch.points[frame])),
                upright: normals.iter().map(|up| smoothstep(UPRIGHT[0], UPRIGHT[1], up.y)).collect(),
                sole_up: normals.iter().map(|up| up.y).collect(),
                tipping: least_rate(timeline, &normals),
                support: Vec::new(),
            }
        };
        let parts: Vec<PartCues> = touches.all.iter().map(part).collect();
        let lowest: Vec<f32> = (0..timeline.len)
            .map(|frame| parts.iter().map(|part| part.points[frame].y).fold(f32::MAX, f32::min))
            .collect();
        let mut cues = Self {
            timeline,
            parts,
            pelvis: scaled(&tracks.pelvis),
            pelvis_velocity: scaled(&tracks.pelvis_velocities()),
            yaw_rate: tracks.hip_yaw_rates(),
            flight: flight(timeline, &lowest),
            lowest,
            load: Vec::new(),
            push: Vec::new(),
            jitter: 0.0,
            swing_factor: 1.0,
            is_creature: touches.is_creature,
        };
        cues.smooth_out_jitter(0.5 * settings.smoothing);
        cues.weigh_load();
        cues.weigh_support();
        cues
    }

    /// Jitter reverses a part's acceleration from one frame to the next, which real motion does not.
    fn smooth_out_jitter(&mut self, least_smoothing: f32) {
        let (timeline, mut reversals) = (self.timeline, Vec::new());
        for part in &self.parts {
            let own = |frame: usize| part.velocity[frame] - self.pelvis_velocity[frame];
            let low =
                (2..timeline.len).filter(|&frame| part.points[frame].y - self.lowest[frame] < JITTER_HEIGHT);
            reversals
                .extend(low.map(|frame| (own(frame - 2) - own(frame - 1)).dot(own(frame) - own(frame - 1))));
        }
        // For white noise of RMS length s, a reversal averages (2s / frame time)².
        self.jitter = 0.5 * median(reversals).unwrap_or(0.0).max(0.0).sqrt() * timeline.frame_time;
        // A Gaussian of sigma leaves that noise a speed of s √(frame time / (4 √π sigma³)).
        let sigma = (timeline.frame_time / (4.0 * std::f32::consts::PI.sqrt())
            * (self.jitter / TOLERATED_JITTER_SPEED).powi(2))
        .cbrt();
        let velocities = self.parts.iter_mut().map(|part| &mut part.velocity);
        for velocity in velocities.chain([&mut self.pelvis_velocity]) {
            *velocity = timeline.smooth(velocity, sigma.min(MOST_SMOOTHING).max(least_smoothing));
        }
    }

    fn weigh_load(&mut self) {
        let timeline = self.timeline;
        let rises: Vec<f32> = self.pelvis_velocity.iter().map(|velocity| velocity.y).collect();
        let rises = timeline.smooth(&rises, ACCELERATION_SMOOTHING);
        let push = |frame: usize| (rises[frame] - rises[timeline.step(frame, -1)]) / timeline.frame_time;
        self.push = (0..timeline.len).map(|frame| 1.0 + push(frame) / GRAVITY).collect();
        self.load = self.push.iter().map(|push| push.clamp(0.0, 1.0)).collect();
    }

    /// How surely the body is in free fall, from 0 to 1. A pelvis is only near the centre of mass.
    pub fn falling(&self, frame: usize) -> f32 {
        smoothstep(0.5, 0.1, self.load[frame])
    }

    fn weigh_support(&mut self) {
        let timeline = self.timeline;
        let past_pelvis = |part: &PartCues| -> Vec<Vec3> {
            part.velocity.iter().zip(&self.pelvis_velocity).map(|(own, pelvis)| own - pelvis).collect()
        };
        let relative: Vec<Vec<Vec3>> = self.parts.iter().map(past_pelvis).collect();
        let toes = self.parts.iter().zip(&relative).filter(|(part, _)| part.part == Part::Toe);
        let swing = mean(toes.flat_map(|(_, velocities)| velocities).map(|velocity| velocity.length()));
        self.swing_factor = (swing.unwrap_or(0.0) / WALKING_SWING).max(1.0);

        let support = |(part, relative): (&PartCues, &Vec<Vec3>)| -> Vec<f32> {
            let acceleration = least_rate(timeline, relative);
            let raised = |frame: usize| {
                ((part.points[frame].y - self.lowest[frame]) / TYPICAL_HEIGHT).powi(2)
                    + (self.flight[frame] / TYPICAL_FLIGHT).powi(2)
            };
            let of_frame = |frame: usize| {
                // If the root's height is wrong, the rise against the pelvis still says something.
                let rise = part.velocity[frame].y.abs().min(2.0 * relative[frame].y.abs());
                let unrest =
                    (rise / TYPICAL_RISE).powi(2) + (acceleration[frame] / TYPICAL_ACCELERATION).powi(2);
                let oddness =
                    raised(frame).max(raised(timeline.step(frame, 1))) + unrest / self.swing_factor.powi(4);
                let posture = part.upright[frame] * (1.0 - self.falling(frame));
                (DOUBTED + (1.0 - DOUBTED) * posture) / (1.0 + oddness).powi(2)
            };
            (0..timeline.len).map(|frame| of_frame(frame) * (1.0 - part.barred[frame])).collect()
        };
        let supports: Vec<Vec<f32>> = self.parts.iter().zip(&relative).map(support).collect();
        // Keyed feet may never be quite still, so the best that a clip has count in full.
        let best = percentile(supports.iter().flatten().copied(), 0.95).unwrap_or(1.0).max(1e-6);
        for (part, support) in self.parts.iter_mut().zip(supports) {
            part.support = support.into_iter().map(|support| (support / best).min(1.0)).collect();
        }
    }
}

/// How fast `values` change on the quieter side of each frame, so that both ends of a rest belong to it.
fn least_rate(timeline: Timeline, values: &[Vec3]) -> Vec<f32> {
    let values = timeline.smooth(values, ACCELERATION_SMOOTHING);
    let over_seam =
        if timeline.cyclic { values[0].distance(values[timeline.len - 1]) } else { f32::INFINITY };
    let (mut before, per_second) = (over_seam, timeline.frame_time.recip());
    let changes = values.windows(2).map(|pair| pair[0].distance(pair[1])).chain([over_seam]);
    let rate = |after: f32| after.min(std::mem::replace(&mut before, after)) * per_second;
    // A single frame has no side at all.
    if timeline.len > 1 { changes.map(rate).collect() } else { vec![0.0] }
}

/// What is left of `lowest` above the highest line under it that no flight is long enough to lift. That
/// line follows stairs and drift.
fn flight(timeline: Timeline, lowest: &[f32]) -> Vec<f32> {
    let depths: Vec<f32> =
        timeline.least_nearby(lowest, HALF_LONGEST_FLIGHT).iter().map(|low| -low).collect();
    timeline
        .least_nearby(&depths, HALF_LONGEST_FLIGHT)
        .iter()
        .zip(lowest)
        .map(|(depth, low)| low + depth)
        .collect()
}
