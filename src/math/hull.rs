//! A convex solid around some points, as the planes that bound it.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};

/// How many planes bound a solid. With this many, a ball's corners stand out by a twentieth of its radius.
const PLANES: usize = 64;

/// The axes, a cube's corners, then a spiral over the sphere. Any first few are a coarser set of the same kind.
pub(crate) static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let corner = |bits: u8| Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
    let mut directions: Vec<Vec3> = axes.chain((0..8).map(|bits| corner(bits).normalize())).collect();
    let (count, golden_angle) = (PLANES - directions.len(), std::f32::consts::PI * (3.0 - 5.0_f32.sqrt()));
    directions.extend((0..count).map(|index| {
        let (height, (sine, cosine)) =
            (1.0 - (2 * index + 1) as f32 / count as f32, (golden_angle * index as f32).sin_cos());
        (Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height)
    }));
    directions
});

/// Four planes side by side.
#[derive(Clone, Copy, Debug)]
struct Planes {
    normals: [Vec4; 3],
    offsets: Vec4,
}

impl Planes {
    #[inline]
    fn dot(&self, vector: Vec3) -> Vec4 {
        self.normals[0] * vector.x + self.normals[1] * vector.y + self.normals[2] * vector.z
    }
}

/// A solid that is longest along Y, or at least is thought of as lying along it.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    planes: Vec<Planes>,
    /// The middle of its box.
    pub centre: Vec3,
    /// Half of each side of that box.
    pub half_size: Vec3,
    /// No point of it is further than this from the centre.
    pub radius: f32,
}

impl Hull {
    /// The solid around `points`, which must not be empty, and the index of each that sticks out furthest in some
    /// direction. It is at least `thinnest` thick.
    pub fn around(points: &[Vec3], thinnest: f32) -> (Self, Vec<usize>) {
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().fold(points[0], pick));
        let (centre, half_size) = (low.midpoint(high), (0.5 * (high - low)).max(Vec3::splat(thinnest)));
        let mut corners = Vec::new();
        let mut bound = |directions: &[Vec3; 4]| {
            // A long shape needs most of its planes along its sides.
            let normals = directions.map(|direction| (direction / half_size).normalize());
            let normals = [0, 1, 2].map(|axis| Vec4::from_array(normals.map(|normal| normal[axis])));
            let (mut planes, mut furthest) = (Planes { normals, offsets: Vec4::MIN }, Vec4::ZERO);
            for (index, &point) in points.iter().enumerate() {
                let heights = planes.dot(point);
                furthest = Vec4::select(heights.cmpgt(planes.offsets), Vec4::splat(index as f32), furthest);
                planes.offsets = planes.offsets.max(heights);
            }
            for corner in furthest.to_array().map(|index| index as usize) {
                corners.extend((!corners.contains(&corner)).then_some(corner));
            }
            planes
        };
        let planes = DIRECTIONS.as_chunks().0.iter().map(&mut bound).collect();
        let radius = points.iter().map(|point| point.distance(centre)).fold(thinnest, f32::max);
        (Self { planes, centre, half_size, radius }, corners)
    }

    /// About how far `point` is outside it. Inside, that is negative and exact.
    #[inline]
    pub fn clearance(&self, point: Vec3) -> f32 {
        self.planes
            .iter()
            .fold(Vec4::MIN, |most, planes| most.max(planes.dot(point) - planes.offsets))
            .max_element()
    }

    /// How far a ball of `radius` must go from `start` along the unit vector `way` to leave it behind.
    #[inline]
    pub fn exit(&self, start: Vec3, way: Vec3, radius: f32) -> f32 {
        let nearest = |least: Vec4, planes: &Planes| {
            let facing = planes.dot(way);
            let distances = (planes.offsets + radius - planes.dot(start)) / facing;
            Vec4::select(facing.cmpgt(Vec4::splat(1e-3)), least.min(distances), least)
        };
        self.planes.iter().fold(Vec4::MAX, nearest).min_element()
    }

    /// Its mean radius across Y.
    pub fn girth(&self) -> f32 {
        self.half_size.x.midpoint(self.half_size.z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_bounded_exactly_and_only_its_corners_stick_out() {
        let (half, middle) = (Vec3::new(0.1, 0.5, 0.2), Vec3::new(1.0, 2.0, 3.0));
        let corners = DIRECTIONS[6..14].iter().map(|corner| middle + corner.signum() * half);
        let (hull, outline) = Hull::around(&Vec::from_iter([middle].into_iter().chain(corners)), 1e-3);
        assert!(outline.len() == 8 && !outline.contains(&0));
        assert!((hull.clearance(middle) + 0.1).abs() < 1e-5);
        assert!((hull.clearance(middle + Vec3::Y) - 0.5).abs() < 1e-5);
        assert!((hull.exit(middle, Vec3::NEG_Z, 0.03) - 0.23).abs() < 1e-5);
    }
}
