//! What planted feet say of the root's heading: they do not swing round.

use glam::Vec3;

use super::path::{LEAST_STRIDE_SPEED, ON_THE_SPOT, past};
use super::plants::Plants;
use crate::footing::{steadied, sure_mean};
use crate::math::{horizontal, median, smoothstep, yaw_between};
use crate::rig::LegPose;

/// The planted feet's turn is taken over about this many seconds, which leaves out their own noise.
const TURN_SMOOTHING: f32 = 0.12;
/// Planting absorbs the first of these turns in a second, in radians, and cannot absorb the second.
const GROSS_SWIVEL: [f32; 2] = [0.28, 0.35];
/// A heading drifts at a rate between these, in radians a second. Any faster is a spin that is meant,
const DRIFT_RATES: std::ops::Range<f32> = 0.04..0.3;
/// as is a swivel wider than this many radians.
pub(super) const WIDEST_SWIVEL: f32 = 0.7;

/// How a root's heading is wrong.
pub(super) struct Heading {
    /// Its steady turn, in radians a second.
    pub drift: f32,
    /// [`planted_turns`], or nothing if that steady turn is all that is wrong.
    pub turns: Vec<(Vec3, f32)>,
    /// How far that is proven, from 0 to 1.
    pub proof: f32,
}

/// How fast the parts that are down turn together about the vertical, in Y, and how sure that is.
fn planted_turns(plants: Plants) -> Vec<(Vec3, f32)> {
    let (tracks, touches) = (plants.tracks, &plants.footing.touches.all);
    let velocities: Vec<Vec<Vec3>> =
        touches.iter().map(|touch| tracks.velocities(|frame| touch.points[frame])).collect();
    let of_frame = |frame: usize| {
        let parts = touches.iter().zip(&velocities).map(|(touch, velocities)| {
            (horizontal(touch.points[frame]), velocities[frame], plants.step_hold(touch, frame))
        });
        let total: f32 = parts.clone().map(|(.., hold)| hold).sum();
        let centre = parts.clone().map(|(point, _, hold)| point * hold).sum::<Vec3>() / total.max(1e-9);
        let spread: f32 = parts.clone().map(|(point, _, hold)| hold * point.distance_squared(centre)).sum();
        let turn: f32 = parts.map(|(point, velocity, hold)| hold * (point - centre).cross(velocity).y).sum();
        // One flat foot, with heel and ball each this far from its middle, is enough to be sure.
        let enough = 2.0 * (0.08 * plants.scale()).powi(2);
        (Vec3::Y * turn / spread.max(1e-9), (spread / enough).min(1.0))
    };
    (0..plants.timeline().len).map(of_frame).collect()
}

/// How fast the line between two planted feet turns, in Y, and how sure that is. One foot may pivot, but two
/// cannot go round each other.
fn orbits(plants: Plants) -> Vec<(Vec3, f32)> {
    let tracks = plants.tracks;
    let velocities: Vec<_> = (0..2)
        .flat_map(|leg| plants.sole(leg))
        .map(|touch| tracks.velocities(|frame| touch.points[frame]))
        .collect();
    let of_frame = |frame: usize| {
        let [left, right] = [0, 1].map(|leg| {
            let parts = plants.sole(leg).into_iter().zip(&velocities[2 * leg..]);
            let parts = parts.map(|(touch, velocities)| {
                (plants.step_hold(touch, frame), touch.points[frame], velocities[frame])
            });
            parts.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        });
        let apart = horizontal(left.1 - right.1);
        (
            Vec3::Y * apart.cross(left.2 - right.2).y / apart.length_squared().max(1e-4),
            left.0.min(right.0).sqrt(),
        )
    };
    (0..plants.timeline().len).map(of_frame).collect()
}

/// How the heading is wrong, if it is. The evidence is weighed here, unless it is `known`.
pub(super) fn fault(plants: Plants, known: Option<f32>) -> Option<Heading> {
    let timeline = plants.timeline();
    let orbits = (plants.tracks.legs.len() >= 2 && known != Some(0.0)).then(|| orbits(plants))?;
    let (steady, hips) = (
        steadied(timeline, &orbits, TURN_SMOOTHING),
        timeline.smooth(&plants.tracks.hip_yaw_rates(), TURN_SMOOTHING),
    );
    let sure = || steady.iter().zip(&orbits).filter(|(_, orbit)| orbit.1 > 0.3).map(|(rate, _)| rate.y);
    let (usual, seconds) = (median(sure())?, timeline.len as f32 * timeline.frame_time);
    let is_steady = sure_mean(&orbits, |frame| f32::from(steady[frame].y * usual > 0.0)) > 0.85;
    let drift = if is_steady && !timeline.cyclic && DRIFT_RATES.contains(&usual.abs()) { usual } else { 0.0 };
    // A root that is to blame turns the hips along with that line, and each foot too.
    let mean = |value: &dyn Fn(usize) -> f32| sure_mean(&orbits, value);
    let likeness = |other: &[f32]| {
        mean(&|frame| steady[frame].y * other[frame])
            / (mean(&|frame| other[frame].powi(2)) * mean(&|frame| steady[frame].y.powi(2))).sqrt().max(1e-6)
    };
    let shared = likeness(&hips);
    // Given contacts do not say how sure they are, so their landings count as turns too.
    let allowance = if plants.footing.is_detected { 1.0 } else { 2.0 };
    let gross = |rate: f32| smoothstep(GROSS_SWIVEL[0], GROSS_SWIVEL[1], rate / allowance);
    let swivel = gross(median(sure().map(|rate| (rate - drift).abs()))?);
    let witnessed = sure().count() as f32 * timeline.frame_time;
    // On the spot, a dancer or a fighter twists on both feet.
    let pelvis = &plants.tracks.pelvis;
    let reach = pelvis.iter().map(|place| horizontal(place - pelvis[0]).length()).fold(0.0, f32::max);
    let strides = past(plants.footing.ground.stride_speed / (LEAST_STRIDE_SPEED * plants.scale()))
        * past(reach / (ON_THE_SPOT * plants.scale()));
    let drifts =
        gross(0.5 * drift.abs() * seconds) * smoothstep(0.0, 0.15, shared) * smoothstep(0.8, 1.6, witnessed);
    let is_blamed = smoothstep(0.3, 0.5, shared).max(smoothstep(1.2, 1.6, witnessed));
    let suspicion = drifts.max(swivel * is_blamed * strides * smoothstep(0.3, 0.6, witnessed));
    if known.unwrap_or(suspicion) == 0.0 {
        return None;
    }
    let spin = |frame: usize| {
        let turn = |track: &Vec<LegPose>| {
            yaw_between(track[frame].sole_forward, track[timeline.step(frame, 1)].sole_forward)
        };
        plants.tracks.legs.iter().map(turn).sum::<f32>()
    };
    let spins: Vec<_> =
        orbits.iter().enumerate().map(|(frame, orbit)| (Vec3::Y * spin(frame), orbit.1)).collect();
    let spins: Vec<f32> = steadied(timeline, &spins, TURN_SMOOTHING).iter().map(|it| it.y).collect();
    let proof =
        known.unwrap_or_else(|| smoothstep(0.4, 0.6, likeness(&spins)) * suspicion * plants.witness());
    let turns = || if swivel > 0.0 || drift == 0.0 { planted_turns(plants) } else { Vec::new() };
    (proof > 0.0).then(|| Heading { drift, turns: turns(), proof })
}
