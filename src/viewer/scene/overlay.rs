use std::f32::consts::TAU;

use glam::Vec3;

use super::Color;

/// How a gizmo is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Its colour where nothing hides it.
    pub color: Color,
    /// The width of a line or the diameter of a dot, in points, at any distance.
    pub width: f32,
    /// The share of its opacity that is left behind a mesh.
    pub hidden_opacity: f32,
}

impl Pen {
    /// A pen that shows through meshes at full strength.
    pub fn new(color: Color, width: f32) -> Self {
        Self { color, width, hidden_opacity: 1.0 }
    }

    /// The same pen, keeping only `hidden_opacity` of its strength behind a mesh.
    pub fn behind_meshes(self, hidden_opacity: f32) -> Self {
        Self { hidden_opacity, ..self }
    }
}

/// A line with round ends, which is a dot when it has no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub ends: [Vec3; 2],
    pub pen: Pen,
    /// The diameter left open in the middle, in points.
    pub hole: f32,
}

/// Gizmos in world space. Fills go under strokes, and later strokes over earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) fills: Vec<([Vec3; 3], Color)>,
}

impl Overlay {
    /// A straight line.
    pub fn line(&mut self, from: Vec3, to: Vec3, pen: Pen) {
        self.strokes.push(Stroke { ends: [from, to], pen, hole: 0.0 });
    }

    /// Lines from each of `points` to the next.
    pub fn path(&mut self, points: &[Vec3], pen: Pen) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1], pen);
        }
    }

    /// A path that returns to its start.
    pub fn outline(&mut self, points: &[Vec3], pen: Pen) {
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            self.line(from, to, pen);
        }
    }

    /// A disc that faces the camera, with a rim that reads on any background.
    pub fn dot(&mut self, center: Vec3, pen: Pen) {
        let rim = Color::INK.faded(f32::from(pen.color.0[3]) / 255.0);
        self.line(center, center, Pen { color: rim, width: pen.width + 2.0, ..pen });
        self.line(center, center, pen);
    }

    /// A ring that faces the camera, `diameter` points across.
    pub fn ring(&mut self, center: Vec3, diameter: f32, pen: Pen) {
        let hole = diameter - 2.0 * pen.width;
        self.strokes.push(Stroke { ends: [center; 2], pen: Pen { width: diameter, ..pen }, hole });
    }

    /// A circle in the world, `radius` metres about the unit vector `normal`.
    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32, pen: Pen) {
        const SIDES: usize = 40;
        let (across, along) = normal.any_orthonormal_pair();
        let points: [Vec3; SIDES] = std::array::from_fn(|side| {
            let (sin, cos) = (side as f32 * TAU / SIDES as f32).sin_cos();
            center + (across * cos + along * sin) * radius
        });
        self.outline(&points, pen);
    }

    /// Paints the inside of an outline whose every point can be seen from its middle. Meshes hide it.
    pub fn fill(&mut self, points: &[Vec3], color: Color) {
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            self.fills.push(([middle, from, to], color));
        }
    }
}
