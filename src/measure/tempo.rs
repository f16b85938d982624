//! Whether a person's motion plays at a speed that a body could have: jumps show gravity, and steps a cadence.

use glam::Vec3;

use crate::math::{GRAVITY, median, percentile};
use crate::rig::LegTracks;

/// Lengths are in metres for the reference leg. In flight, both feet are this far above the floor,
const AIRBORNE: f32 = 0.05;
/// the hips bulge above a straight line by more than this,
const LEAST_ARC: f32 = 0.004;
/// and they keep to a parabola within this share of that bulge.
const ARC_TOLERANCE: f32 = 0.2;
/// In a step, a foot goes from this far behind the other to as far ahead,
const LEAST_LEAD: f32 = 0.12;
/// with the hips this far above both ankles.
const UPRIGHT: f32 = 0.25;
/// The seconds from one step of a walk to the next.
const USUAL_STEP: f32 = 0.55;
/// And of a run.
const RUNNING_STEP: f32 = 0.36;
/// How many times too slow a step may look, from a sprint to a stroll, and still leave gravity in doubt.
const USUAL_CADENCES: [f32; 2] = [0.5, 2.0];
/// No gait lies outside these. Neither does gravity, even as animators stylise it.
const POSSIBLE: [f32; 2] = [0.38, 2.65];
/// Flights that look between these many times too slow show that the speed is right.
const SOUND_GRAVITY: [f32; 2] = [0.7, 1.4];
/// A cue counts if more than half of its samples are within this factor of their median.
const AGREEMENT: f32 = 1.35;

/// How many times too slowly each flight, and each step, seems to play.
#[derive(Default)]
pub(crate) struct Tempo {
    flights: Vec<f32>,
    steps: Vec<f32>,
    /// How many of the steps are those of a run.
    running_steps: usize,
}

/// A speed that is plainly wrong.
pub(crate) struct WrongTempo {
    /// What the frame rate should be multiplied by.
    pub factor: f32,
    /// What gives it away.
    pub cue: &'static str,
}

impl Tempo {
    /// Takes in a clip whose legs are `scale` times the reference. Only bipeds count.
    pub fn add(&mut self, tracks: &LegTracks, scale: f32) {
        if tracks.legs.len() == 2 {
            self.flights.extend(flights(tracks, scale));
            for step in passings(tracks, scale).windows(2) {
                self.steps.push((step[1] - step[0]) * tracks.frame_time / USUAL_STEP);
                self.running_steps += usize::from(is_running(tracks, step[0], step[1]));
            }
        }
    }

    /// `None` unless the evidence is clear.
    pub fn fault(&self, scale: f32) -> Option<WrongTempo> {
        // A giant may be as slow as its size suggests, and a small creature as quick.
        let is_slow = |factor: f32, [_, most]: [f32; 2]| factor > most * scale.sqrt().max(1.0);
        let is_fast = |factor: f32, [least, _]: [f32; 2]| factor < least * scale.sqrt().min(1.0);
        let is_outside = |factor, limits| is_slow(factor, limits) || is_fast(factor, limits);
        let (gravity, cadence) = (agreed(&self.flights, 2), agreed(&self.steps, 3));
        let (factor, cue) = match (gravity, cadence) {
            (Some(gravity), _) if !is_outside(gravity, SOUND_GRAVITY) => return None,
            (Some(gravity), Some(cadence))
                if is_outside(gravity, POSSIBLE)
                    && is_outside(cadence, USUAL_CADENCES)
                    && (gravity > 1.0) == (cadence > 1.0) =>
            {
                (gravity, "gravity and its cadence")
            }
            (_, Some(cadence))
                if is_outside(cadence, POSSIBLE) && 2 * self.running_steps > self.steps.len() =>
            {
                return Some(WrongTempo { factor: cadence * USUAL_STEP / RUNNING_STEP, cue: "its cadence" });
            }
            (_, Some(cadence)) => (cadence, "its cadence"),
            (gravity, None) => (gravity?, "gravity"),
        };
        is_outside(factor, POSSIBLE).then_some(WrongTempo { factor, cue })
    }
}

/// The median of at least `fewest` samples, if most of them are near it.
fn agreed(samples: &[f32], fewest: usize) -> Option<f32> {
    let middle = median(samples.iter().copied())?;
    let near = samples.iter().filter(|&&sample| (sample / middle).ln().abs() < AGREEMENT.ln()).count();
    (near >= fewest && 2 * near > samples.len()).then_some(middle)
}

fn stands(tracks: &LegTracks, frame: usize, scale: f32) -> bool {
    tracks.legs.iter().all(|leg| leg[frame].hip.y - leg[frame].ankle.y > UPRIGHT * scale)
}

fn flights(tracks: &LegTracks, scale: f32) -> Vec<f32> {
    let (frames, legs) = (tracks.frame_count(), &tracks.legs);
    let lowest = |frame: usize| {
        legs.iter().map(|leg| leg[frame].ankle.y.min(leg[frame].toe.y)).fold(f32::MAX, f32::min)
    };
    let floor = percentile((0..frames).map(lowest), 0.1).unwrap_or_default();
    let airborne: Vec<bool> = (0..frames).map(|frame| lowest(frame) > floor + AIRBORNE * scale).collect();
    let slowness = |(first, len): (usize, usize)| {
        let last = first + len - 1;
        if len < 3 || first == 0 || last + 1 == frames || !stands(tracks, first - 1, scale) {
            return None;
        }
        let hips = |frame: usize| hip_height(tracks, frame);
        // Each frame's height above the chord, and that of a parabola whose top is at 1.
        let points = (first..=last).map(|frame| {
            let share = (frame - first) as f32 / (len - 1) as f32;
            (hips(frame) - hips(first) - share * (hips(last) - hips(first)), 4.0 * share * (1.0 - share))
        });
        let arc = points.clone().map(|(height, shape)| height * shape).sum::<f32>()
            / points.clone().map(|(_, shape)| shape * shape).sum::<f32>();
        let is_parabola =
            points.clone().all(|(height, shape)| (height - arc * shape).abs() < ARC_TOLERANCE * arc);
        // One who stands on a step has a foot that stays.
        let flies = legs
            .iter()
            .all(|leg| leg[first..=last].iter().any(|pose| pose.toe.distance(leg[first].toe) > arc));
        let acceleration = 8.0 * arc / scale / ((len - 1) as f32 * tracks.frame_time).powi(2);
        (arc > LEAST_ARC * scale && is_parabola && flies).then(|| (GRAVITY / acceleration).sqrt())
    };
    tracks.timeline().runs(&airborne).into_iter().filter_map(slowness).collect()
}

/// As one foot passes the other, the hips are at their highest in a walk and at their lowest in a run.
fn is_running(tracks: &LegTracks, passing: f32, next: f32) -> bool {
    let hips = |frame: f32| hip_height(tracks, frame.round() as usize);
    hips(passing.midpoint(next)) > hips(passing).midpoint(hips(next))
}

fn hip_height(tracks: &LegTracks, frame: usize) -> f32 {
    tracks.legs[0][frame].hip.y.midpoint(tracks.legs[1][frame].hip.y)
}

/// The frames, with their fractions, on which one foot passes the other.
fn passings(tracks: &LegTracks, scale: f32) -> Vec<f32> {
    let (mut passings, mut leading) = (Vec::new(), None::<(bool, usize)>);
    for (frame, (left, right)) in tracks.legs[0].iter().zip(&tracks.legs[1]).enumerate() {
        let lead = (left.ankle - right.ankle).dot((left.hip - right.hip).cross(Vec3::Y).normalize_or_zero());
        if !stands(tracks, frame, scale) {
            leading = None;
        } else if lead.abs() > LEAST_LEAD * scale {
            let before =
                leading.replace((lead > 0.0, frame)).filter(|&(was_left, _)| was_left != (lead > 0.0));
            passings.extend(before.map(|(_, last)| 0.5 * (last + frame) as f32));
        }
    }
    passings
}
