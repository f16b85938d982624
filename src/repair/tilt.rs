//! A world that a camera has tilted. On a hill a body stays upright; here it leans with the floor.

use glam::{Mat2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::plants::Plants;
use crate::math::{median, shortest_arc};

/// A floor that rises by less than this for each metre is left as it is.
const LEAST_SLOPE: f32 = 0.06;
/// The body must lean by at least this share of the floor's slope.
const LEAST_LEAN: f32 = 0.55;
/// The footprints must rise by this much in all, in metres for the reference leg,
const LEAST_RISE: f32 = 0.15;
/// and typically lie this near one plane.
const FLATNESS: f32 = 0.025;
/// Across a path narrower than this RMS, the body's lean says more of the floor than the footprints do.
const LEAST_WIDTH: f32 = 0.05;
/// A body whose direction from its feet has less than this upward share is sitting or lying.
const UPRIGHT: f32 = 0.8;

/// The turn that levels the world if it may be tilted, and how far the lean proves that, from 0 to 1.
pub(super) fn levelling(plants: Plants) -> Option<(Quat, f32)> {
    let (prints, scale) = (plants.footprints(), plants.scale());
    let places: Vec<Vec3> = prints.iter().map(|print| print.frames[print.frames.len() / 2].1).collect();
    let count = places.len() as f32;
    // Whoever does not fall is, on average, over the middle of what they stand on.
    let over_feet = |frame: usize| {
        let legs = (0..plants.tracks.legs.len()).map(|leg| plants.sole(leg)).map(move |[heel, toe]| {
            let stands = [heel, toe].iter().any(|it| plants.footing.is_held(it.part, it.leg, frame));
            (plants.tracks.pelvis[frame] - heel.points[frame].midpoint(toe.points[frame])) * f32::from(stands)
        });
        legs.sum::<Vec3>().normalize_or_zero()
    };
    let body: Vec3 = (0..plants.timeline().len).map(over_feet).filter(|up| up.y > UPRIGHT).sum();
    let lean = (count >= 2.0 && body.y > 0.0).then(|| -body.xz() / body.y)?;

    let middle = places.iter().sum::<Vec3>() / count;
    let doubt = (LEAST_WIDTH * scale).powi(2) * count;
    let (mut spread, mut rise) = (Mat2::IDENTITY * doubt, Vec2::ZERO);
    for offset in places.iter().map(|&place| place - middle) {
        spread += Mat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z);
        rise += offset.xz() * offset.y;
    }
    let (shown, slope) = (spread.inverse() * rise, spread.inverse() * (rise + lean * doubt));
    let off_plane =
        median(places.iter().map(|&place| ((place - middle).y - slope.dot((place - middle).xz())).abs()))?;
    let heights = places.iter().map(|place| shown.dot(place.xz()));
    let rise = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
    let is_tilted = rise > LEAST_RISE * scale
        && shown.length() > LEAST_SLOPE
        && lean.dot(shown) > LEAST_LEAN * shown.length_squared()
        && off_plane < FLATNESS * scale;
    // Anyone may lean as far as a slight slope, so only more than that is proof.
    let proof = (lean.dot(shown) / shown.length() / (1.5 * LEAST_SLOPE)).min(1.0);
    is_tilted.then(|| (shortest_arc(Vec3::new(-slope.x, 1.0, -slope.y), Vec3::Y), proof))
}
