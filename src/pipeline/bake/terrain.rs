//! Puts a take on uneven ground.

use std::sync::Arc;

use glam::Vec3;

use super::{Cause, Take};
use crate::base::math::horizontal;
use crate::ground::{Footing, Ground};
use crate::solve::settings::Settings;

/// The root takes steps and bumps over about this many seconds.
const ROOT_SMOOTHING: f32 = 0.22;
/// Legs that walked on the flat cannot cover more rise than this for each metre.
const STEEPEST: f32 = 0.6;

impl Take {
    /// The take over `ground`: its root follows it, `runtime` and `offline` put its feet on it, and
    /// metrics measure against it. It no longer loops, and exports with its travel.
    pub fn on_ground(mut self, ground: Arc<dyn Ground>, settings: &Settings) -> Self {
        self.mended = self
            .mended
            .map(|mended| Arc::new(Arc::unwrap_or_clone(mended).on_ground(ground.clone(), settings)));
        self.tracks.cycle = None;
        let (timeline, range) = (self.tracks.timeline(), settings.ground.probe_range);
        // The first probe finds the ground wherever it is; each later one looks near the last.
        let mut last = None;
        let follow = |&pelvis: &Vec3| {
            let hit = match last {
                Some(height) => ground.probe(pelvis.with_y(height), range, range),
                None => ground.probe(pelvis, 0.0, 1e3).or_else(|| ground.probe(pelvis, 1e3, 0.0)),
            };
            last = hit.map(|hit| hit.height).or(last);
            last.unwrap_or(self.floor.height_at(pelvis))
        };
        let under: Vec<f32> = self.tracks.pelvis.iter().map(follow).collect();
        self.plane_heights = timeline.smooth(&under, ROOT_SMOOTHING);

        let rise = |frame: usize| {
            Vec3::Y * (self.plane_heights[frame] - self.floor.height_at(self.tracks.pelvis[frame]))
        };
        let rises: Vec<Vec3> = (0..timeline.len).map(rise).collect();
        self.tracks.shift(&rises);
        self.shift.iter_mut().zip(&rises).for_each(|(shift, rise)| *shift += rise);
        self.export_shift = self.shift.clone();
        // A loop's repeated last frame is now a frame like any other.
        for velocities in [&mut self.ground_velocity].into_iter().chain(&mut self.provoked_velocity) {
            velocities.resize(timeline.len, velocities[0]);
        }

        self.causes.retain(|cause| !matches!(cause, Cause::OffFloor { .. } | Cause::FloorNotLevel { .. }));
        let stride = timeline.frames(0.8);
        let grade = |frame: usize| {
            let run = horizontal(self.tracks.pelvis[frame + stride] - self.tracks.pelvis[frame]).length();
            (self.plane_heights[frame + stride] - self.plane_heights[frame]).abs()
                / run.max(0.5 * self.character.scale())
        };
        let steepest = (0..timeline.len - stride).map(grade).fold(0.0, f32::max);
        if steepest > STEEPEST {
            self.causes.push(Cause::TooSteep { degrees: steepest.atan().to_degrees() });
        }
        Self { ground: Some(ground), ..self }
    }

    /// The ground on `frame`, if the take is on any.
    pub fn footing(&self, frame: usize) -> Option<Footing<'_>> {
        self.ground.as_deref().map(|ground| Footing { ground, plane_height: self.plane_heights[frame] })
    }
}
