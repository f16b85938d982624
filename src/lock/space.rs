//! The space that the lock remembers things in: the world, less the entity's scale and its platform's turn.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::FootReport;
use crate::ground::{Hit, Probe, Ray};
use crate::ik::LegTargets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Space {
    /// World metres to one of its own.
    pub size: f32,
    /// About Y, from it to the world.
    pub turn: Quat,
}

impl Space {
    pub const WORLD: Self = Self { size: 1.0, turn: Quat::IDENTITY };

    #[inline]
    pub fn is_world(&self) -> bool {
        *self == Self::WORLD
    }

    #[inline]
    pub fn outward(&self, vector: Vec3) -> Vec3 {
        if self.is_world() { vector } else { self.turn * vector * self.size }
    }

    #[inline]
    pub fn inward(&self, vector: Vec3) -> Vec3 {
        if self.is_world() { vector } else { self.turn.conjugate() * vector / self.size }
    }

    #[inline]
    pub fn placing(&self, world_from_model: Affine3A) -> Affine3A {
        if self.is_world() {
            return world_from_model;
        }
        Affine3A::from_mat3((Mat3A::from_quat(self.turn.conjugate()) * self.size.recip()).into())
            * world_from_model
    }

    pub fn ray_outward(&self, ray: Ray) -> Ray {
        Ray { from: self.outward(ray.from), length: ray.length * self.size }
    }

    /// A hit that no ground could give counts as a miss.
    pub fn hit_inward(&self, hit: Hit) -> Option<Hit> {
        let normal = self.turn.conjugate() * hit.normal.normalize_or(Vec3::Y);
        hit.height
            .is_finite()
            .then(|| Hit { height: hit.height / self.size, normal: normal * normal.y.signum() })
    }

    pub fn report_outward(&self, report: &FootReport) -> FootReport {
        let (point, LegTargets { ankle, toe, toe_end }) = (|point| self.outward(point), report.targets);
        let probe = |Probe { from, hit }| Probe {
            from: point(from),
            hit: Hit { height: hit.height * self.size, normal: self.turn * hit.normal },
        };
        FootReport {
            anchor: report.anchor.map(point),
            heel_anchor: report.heel_anchor.map(point),
            animated_toe: point(report.animated_toe),
            targets: LegTargets { ankle: point(ankle), toe: point(toe), toe_end: point(toe_end) },
            probes: report.probes.map(|probes| probes.map(probe)),
            ..*report
        }
    }
}
