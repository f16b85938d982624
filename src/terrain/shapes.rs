//! The meshes of the generated shapes.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{TerrainChoice, TerrainError};
use crate::bake::Staged;
use crate::ground::GroundMesh;
use crate::math::{horizontal, smoothstep};

/// Metres of ground around a person's path.
const MARGIN: f32 = 1.3;
const MAX_VERTICES: f32 = 500_000.0;

/// The patch that a clip walks over, in axes with its start at the origin and its course along +Z.
pub(super) struct Site {
    world_from_site: Affine3A,
    min: Vec3,
    max: Vec3,
}

impl Site {
    pub fn of(take: &Staged) -> Self {
        let (path, scale) = (&take.tracks.pelvis, take.character.scale());
        let offsets = path.iter().map(|&place| horizontal(place - path[0]));
        let furthest = offsets.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let facing = take.tracks.legs.first().map_or(Vec3::Z, |leg| leg[0].sole_forward);
        let course = if furthest.length() > 0.3 * scale { furthest } else { facing };
        let origin = path[0].with_y(take.footing.floor.height_at(path[0]));
        let world_from_site =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(course.x.atan2(course.z)), origin);
        let site_from_world = world_from_site.inverse();
        let places = path.iter().map(|&place| site_from_world.transform_point3(place));
        let (min, max) =
            places.fold((Vec3::ZERO, Vec3::ZERO), |(min, max), place| (min.min(place), max.max(place)));
        Self { world_from_site, min: min - MARGIN * scale, max: max + MARGIN * scale }
    }

    /// A surface over a grid of `rows` of points, with walls down to its lowest point all round.
    fn block(&self, rows: &[Vec<Vec3>]) -> GroundMesh {
        let bottom = rows.iter().flatten().map(|point| point.y).fold(f32::INFINITY, f32::min);
        let dropped = |row: &Vec<Vec3>| row.iter().map(|point| point.with_y(bottom)).collect::<Vec<_>>();
        let (front, back) = (dropped(&rows[0]), dropped(&rows[rows.len() - 1]));
        let walled = |row: &Vec<Vec3>| {
            [&[row[0].with_y(bottom)], &row[..], &[row[row.len() - 1].with_y(bottom)]].concat()
        };
        let points = [&front].into_iter().chain(rows).chain([&back]).flat_map(walled);
        let positions: Vec<Vec3> = points.map(|point| self.world_from_site.transform_point3(point)).collect();
        let width = rows[0].len() as u32 + 2;
        let corners =
            (0..=rows.len() as u32).flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        let triangles =
            corners.flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]]);
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            (b - a).cross(c - a).length() > 1e-7
        };
        GroundMesh { triangles: triangles.filter(has_area).collect(), positions }
    }

    /// The same heights, given by distance along the course, across the whole width.
    fn extruded(&self, profile: impl IntoIterator<Item = (f32, f32)>) -> GroundMesh {
        let row = |(z, y)| vec![Vec3::new(self.min.x, y, z), Vec3::new(self.max.x, y, z)];
        self.block(&[(self.min.z.min(0.0), 0.0)].into_iter().chain(profile).map(row).collect::<Vec<_>>())
    }

    /// How many pieces of `size` it takes to cover `length`, if that is not too many.
    fn pieces(length: f32, size: f32, most: f32) -> Result<usize, TerrainError> {
        let count = (length / size).ceil().max(1.0);
        let too_far = || TerrainError::Invalid("the clip travels too far for ground this fine".into());
        (count <= most).then_some(count as usize).ok_or_else(too_far)
    }
}

#[cfg(any(feature = "viewer", feature = "internals"))]
impl Site {
    /// The patch in the same axes that reaches `reach` metres around `place`.
    pub fn around(&self, place: Vec3, reach: f32) -> Self {
        let place = self.world_from_site.inverse().transform_point3(place);
        Self { min: place - reach, max: place + reach, ..*self }
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), ..*self }
    }

    pub fn holds(&self, place: Vec3, reach: f32) -> bool {
        let joined = self.joined(&self.around(place, reach));
        horizontal(joined.max - joined.min) == horizontal(self.max - self.min)
    }
}

pub(super) fn slope(site: &Site, choice: &TerrainChoice) -> GroundMesh {
    let length = (site.max.z - choice.start).max(1.0);
    site.extruded([(choice.start, 0.0), (choice.start + length, length * choice.angle.to_radians().tan())])
}

pub(super) fn stairs(site: &Site, choice: &TerrainChoice) -> Result<GroundMesh, TerrainError> {
    let count = Site::pieces(site.max.z - choice.start, choice.tread, MAX_VERTICES / 8.0)?;
    let corner = |treads: usize, risers: usize| {
        (choice.start + treads as f32 * choice.tread, risers as f32 * choice.riser)
    };
    Ok(site.extruded(
        (0..count)
            .flat_map(|step| [corner(step, step), corner(step, step + 1)])
            .chain([corner(count, count)]),
    ))
}

pub(super) fn rough(site: &Site, choice: &TerrainChoice) -> Result<GroundMesh, TerrainError> {
    // The grid is the same wherever the patch is, so ground that is laid again does not move.
    let cell = choice.wavelength / 10.0;
    let min = (site.min / cell).floor() * cell;
    let size = site.max - min;
    let columns = Site::pieces(size.x, cell, MAX_VERTICES)?;
    let rows = Site::pieces(size.z, cell, MAX_VERTICES / columns as f32)?;
    let mut random = fastrand::Rng::with_seed(choice.seed as u64);
    let waves =
        [0.0, 1.0, 2.0].map(|third| (Vec2::from_angle((third + random.f32()) * TAU / 6.0), random.f32()));
    let point = |row: usize, column: usize| {
        let at = Vec2::new(min.x + column as f32 * cell, min.z + row as f32 * cell);
        let sum: f32 =
            waves.iter().map(|&(way, phase)| (TAU * (at.dot(way) / choice.wavelength + phase)).sin()).sum();
        // Three waves seldom peak together, so their sum is squashed to use the whole height.
        let bump =
            (sum * TAU / 12.0).sin() * smoothstep(choice.start - 0.5 * choice.wavelength, choice.start, at.y);
        Vec3::new(at.x, choice.height * bump, at.y)
    };
    Ok(site.block(
        &(0..=rows).map(|row| (0..=columns).map(|column| point(row, column)).collect()).collect::<Vec<_>>(),
    ))
}
