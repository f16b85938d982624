//! The up axis. Legs point down in most motion, and a body that lies or crawls still rests on a floor.

use glam::Vec3;

use super::body::Body;
use crate::math::{UpAxis, mean, percentile, smoothstep};
use crate::rig::{Basis, Leg};
use crate::warning::{Warning, WarningKind};

/// Legs stand along an axis from the first of these cosines on, and fully at the second.
const STANDING: (f32, f32) = (0.5, 0.9);
/// How far along an axis the legs must point to overrule a declared one, as a cosine.
const CLEARLY_ALONG: f32 = 0.8;
/// A joint that rests on a floor at zero is at such a height, in leg lengths.
const ON_FLOOR: std::ops::Range<f32> = -0.08..0.2;
/// The hips of one who lies on it are higher than this.
const LOWEST_HIPS: f32 = 0.04;
/// The body's lowest point ranges over less than the first of these many leg lengths in a jump,
/// and over more than the second where it travels.
const TRAVEL: (f32, f32) = (0.7, 1.6);
/// Two axes whose scores differ by less than this could both be right.
const CLOSE: f32 = 0.35;

/// What speaks for one axis being up. Each cue runs from 0 to 1.
#[derive(Clone, Copy)]
struct Evidence {
    axis: UpAxis,
    /// How much the legs stand along it.
    stands: f32,
    /// How much the body's lowest point keeps to zero.
    floor: f32,
    /// How far that point ranges, in leg lengths.
    range: f32,
    /// How much the body would be on its side.
    on_side: f32,
}

impl Evidence {
    fn new(body: &Body, legs: &[Leg], joints: &[usize], axis: UpAxis) -> Self {
        let (up, length) = (axis.direction(), body.leg_length(&legs[0]));
        let standing = |pose: &Vec<Vec3>| smoothstep(STANDING.0, STANDING.1, hipward(legs, pose).dot(up));
        let standing = || body.poses.iter().map(standing);
        let lowest =
            |pose: &Vec<Vec3>| joints.iter().map(|&joint| pose[joint].dot(up)).fold(f32::MAX, f32::min);
        let lows: Vec<f32> = body.poses.iter().map(|pose| lowest(pose) / length).collect();
        let low = |share| percentile(lows.iter().copied(), share).unwrap_or_default();
        // Hips that are pinned to the origin lie on no floor, however near zero the back is.
        let hips = |pose: &Vec<Vec3>| mean(legs.iter().map(|leg| pose[leg.hip].dot(up) / length));
        let has_floor = mean(body.poses.iter().filter_map(hips)).is_some_and(|height| height > LOWEST_HIPS);
        let on_floor = mean(lows.iter().map(|low| f32::from(ON_FLOOR.contains(low)))).unwrap_or_default();
        let across = |pose: &Vec<Vec3>| {
            (pose[legs[0].hip] - pose[legs[legs.len().min(2) - 1].hip]).normalize_or_zero()
        };
        Self {
            axis,
            // One who stands up for a moment shows as much as one who never sits down.
            stands: mean(mean(standing()).into_iter().chain(percentile(standing(), 0.9))).unwrap_or_default(),
            // A climb only starts on the floor.
            floor: f32::from(has_floor) * on_floor.max(0.5 * f32::from(ON_FLOOR.contains(&low(0.0)))),
            range: low(0.8) - low(0.2),
            on_side: mean(body.poses.iter().map(|pose| across(pose).dot(up).abs())).unwrap_or_default(),
        }
    }

    /// Bodies seldom travel upward, and hardly ever on their sides. `travel` is along any axis, from 0 to 1.
    fn score(&self, travel: f32) -> f32 {
        // Most files have Y up, and most others Z. A climb along Y is likelier than a crawl along it.
        let (habit, against_climbing) = match self.axis {
            UpAxis::Y => (0.3, 0.45),
            UpAxis::Z => (0.15, 0.9),
            _ => (0.0, 0.9),
        };
        let climbs = smoothstep(TRAVEL.0, TRAVEL.1, self.range);
        self.stands + self.floor + habit - against_climbing * climbs - 0.6 * self.on_side * travel
    }
}

/// From the ankles to the hips.
fn hipward(legs: &[Leg], pose: &[Vec3]) -> Vec3 {
    legs.iter().map(|leg| pose[leg.hip] - pose[leg.ankle]).sum::<Vec3>().normalize_or_zero()
}

/// The likeliest axis, and why it may be wrong.
struct Guess {
    axis: UpAxis,
    doubt: Option<String>,
}

impl Guess {
    fn new(body: &Body, legs: &[Leg], pelvis: Option<usize>) -> Self {
        // A root or a control may stay at zero wherever the body goes.
        let mut joints: Vec<usize> = pelvis.into_iter().flat_map(|pelvis| body.descendants(pelvis)).collect();
        joints.retain(|&joint| !body.meanings[joint].is_control);
        joints.extend(legs.iter().map(|leg| leg.ankle));
        let mut ranked = UpAxis::ALL.map(|axis| Evidence::new(body, legs, &joints, axis));
        let travel = ranked.iter().map(|it| it.range).fold(0.0, f32::max).min(1.0);
        ranked.sort_by(|a, b| b.score(travel).total_cmp(&a.score(travel)));
        let [best, next, ..] = ranked;
        let doubt = if best.score(travel) - next.score(travel) < CLOSE {
            Some(format!("the motion would suit {} as well", next.axis))
        } else if best.floor > 0.5 {
            None
        } else if best.stands < 0.5 {
            Some("the character neither stands along it nor rests on a floor at zero".to_owned())
        } else {
            (best.axis != UpAxis::Y).then(|| "the character may be lying down, or upside down".to_owned())
        };
        Self { axis: best.axis, doubt }
    }
}

pub(super) fn guess(
    body: &Body,
    (legs, pelvis): (&[Leg], Option<usize>),
    declared: Option<UpAxis>,
    warnings: &mut Vec<Warning>,
) -> (UpAxis, Basis) {
    if legs.is_empty() {
        return declared.map_or((UpAxis::Y, Basis::Assumed), |up| (up, Basis::Declared));
    }
    let Guess { axis, doubt } = Guess::new(body, legs, pelvis);
    let basis = if body.is_animated { Basis::Motion } else { Basis::Shape };
    let Some(declared) = declared else {
        let remark = doubt.map(|doubt| format!("but {doubt}"));
        let remark =
            remark.or((![UpAxis::Y, UpAxis::Z].contains(&axis)).then(|| "which is unusual".to_owned()));
        warnings.extend(
            remark
                .map(|remark| WarningKind::UpAxis(None).warn(format!("{axis} is taken to be up, {remark}"))),
        );
        return (axis, basis);
    };
    if axis == declared {
        return (declared, Basis::Declared);
    }
    let along = |pose: &Vec<Vec3>| hipward(legs, pose).dot(axis.direction());
    if mean(body.poses.iter().map(along)).unwrap_or_default().min(along(&body.rest)) > CLEARLY_ALONG {
        warnings.push(
            WarningKind::UpAxis(None)
                .warn(format!("the file says that {declared} is up, but the character stands along {axis}")),
        );
        return (axis, basis);
    }
    warnings.push(
        WarningKind::UpAxis(Some(axis))
            .warn(format!("{declared} is up, as the file says, but the motion would suit {axis} better ")),
    );
    (declared, Basis::Declared)
}

/// A chosen axis stands, but one that the motion clearly speaks against is pointed out.
pub(super) fn doubt(body: &Body, (legs, pelvis): (&[Leg], Option<usize>), chosen: UpAxis) -> Option<String> {
    let guess = (!legs.is_empty()).then(|| Guess::new(body, legs, pelvis))?;
    (guess.axis != chosen && guess.doubt.is_none())
        .then(|| format!("{chosen} is chosen as up, but the character does not stand along it"))
}
