//! The root's heading, rebuilt so that planted feet do not swing round.

use glam::Vec3;

use super::path::{CLOSELY, COASTING_WEIGHT};
use super::plants::Plants;
use crate::footing::{steadied, sure_mean};
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::math::{horizontal, median};

/// The planted feet's turn is taken over about this many seconds, which leaves out their own noise.
const TURN_SMOOTHING: f32 = 0.12;
/// A root swivels if they typically turn faster than this, in radians a second,
const GROSS_SWIVEL: f32 = 0.33;
/// and share this much of the hips' turn.
const SHARED_TURN: f32 = 0.25;
/// It drifts if they turn steadily at a rate between these, in radians a second. Any faster is a spin that is meant,
const DRIFT_RATES: std::ops::Range<f32> = 0.04..0.3;
/// as is a swivel wider than this many radians.
const WIDEST_SWIVEL: f32 = 0.7;
/// A drift counts once it adds up to this many radians.
const GROSS_DRIFT: f32 = 0.35;
/// Apart from that drift, the heading keeps to the root's own over this many seconds.
const LEASH: f32 = 2.0;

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

/// What to turn the root by on each frame and on one more, in radians, if its heading is grossly wrong.
pub(super) fn rebuild(plants: Plants) -> Option<Vec<f32>> {
    let (timeline, turns) = (plants.timeline(), planted_turns(plants));
    let (steady, hips) = (
        steadied(timeline, &turns, TURN_SMOOTHING),
        timeline.smooth(&plants.tracks.hip_yaw_rates(), TURN_SMOOTHING),
    );
    let usual = median(steady.iter().zip(&turns).filter(|(_, turn)| turn.1 > 0.5).map(|(rate, _)| rate.y))?;
    let is_steady = sure_mean(&turns, |frame| f32::from(steady[frame].y * usual > 0.0)) > 0.85;
    let adds_up = !timeline.cyclic && usual.abs() * timeline.len as f32 * timeline.frame_time > GROSS_DRIFT;
    let drift = if is_steady && adds_up && DRIFT_RATES.contains(&usual.abs()) { usual } else { 0.0 };
    // The median leaves out the brief pivots that a sound clip has.
    let typical = median(
        steady.iter().zip(&turns).filter(|(_, turn)| turn.1 > 0.5).map(|(rate, _)| (rate.y - drift).abs()),
    )?;
    let shared = sure_mean(&turns, |frame| steady[frame].y * hips[frame])
        / sure_mean(&turns, |frame| hips[frame].powi(2)).max(1e-6);
    let swivels = typical > GROSS_SWIVEL && shared > SHARED_TURN;
    if !swivels && drift == 0.0 {
        return None;
    }
    let mut curves = Curves::new(
        timeline.len,
        timeline.cyclic,
        timeline.frame_time,
        &[Smoothness([LEASH.recip(), COASTING_WEIGHT, CLOSELY])],
    );
    for (frame, &(turn, sure)) in turns.iter().enumerate().filter(|_| swivels) {
        curves.ask_rate(frame, 0, drift - turn.y, sure);
    }
    let swivel: Vec<[f32; 1]> = curves.solve();
    let yaw = |frame: usize| {
        swivel[timeline.step(0, frame as isize)][0] - drift * frame as f32 * timeline.frame_time
    };
    swivel.iter().all(|[angle]| angle.abs() < WIDEST_SWIVEL).then(|| (0..=timeline.len).map(yaw).collect())
}
