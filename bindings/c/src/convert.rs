//! Between the game's structs and space, and the lock's.

use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::ground::{Hit, Ray};
use footlock::lock::{FootReport, LockState, PartInput};
use footlock::math::Transform;

use crate::types::*;

impl From<FootlockVec3> for Vec3 {
    fn from(FootlockVec3 { x, y, z }: FootlockVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for FootlockVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<FootlockTransform> for Transform {
    fn from(FootlockTransform { translation, rotation, scale }: FootlockTransform) -> Self {
        let rotation = Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
        Self { translation: translation.into(), rotation, scale: scale.into() }
    }
}

impl From<Transform> for FootlockTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { translation: translation.into(), rotation: FootlockQuat { x, y, z, w }, scale: scale.into() }
    }
}

pub(crate) fn part(seconds: f32) -> PartInput {
    PartInput::new(seconds == 0.0, Some(seconds).filter(|seconds| *seconds >= 0.0 || seconds.is_nan()))
}

/// The game's unit and up axis.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    pub lock_from_game: Affine3A,
    pub game_from_lock: Affine3A,
    pub metres_per_unit: f32,
}

impl Space {
    pub fn ray(&self, ray: &Ray) -> FootlockRay {
        FootlockRay { from: self.point(ray.from), length: ray.length / self.metres_per_unit }
    }

    pub fn hit(&self, ray: &Ray, hit: &FootlockHit) -> Option<Hit> {
        (hit.is_hit != 0).then(|| Hit {
            height: ray.from.y - hit.distance * self.metres_per_unit,
            normal: self.lock_from_game.transform_vector3(hit.normal.into()),
        })
    }

    pub fn report(&self, report: &FootReport) -> FootlockReport {
        let [toe_state, heel_state] = [report.state, report.heel_state].map(|state| match state {
            LockState::Free => FOOTLOCK_STATE_FREE,
            LockState::Blending => FOOTLOCK_STATE_BLENDING,
            LockState::Locked => FOOTLOCK_STATE_LOCKED,
            LockState::Refused => FOOTLOCK_STATE_REFUSED,
        });
        FootlockReport {
            toe_state,
            heel_state,
            stepped: report.stepped.into(),
            weight: report.weight,
            toe: self.point(report.anchor.unwrap_or(report.targets.toe)),
            ankle: self.point(report.targets.ankle),
        }
    }

    fn point(&self, point: Vec3) -> FootlockVec3 {
        self.game_from_lock.transform_point3(point).into()
    }
}
