//! Swings a biped's free foot round the other shin.

use glam::Vec3;

use super::FootReport;
use crate::ik::Stance;
use crate::lock::springs::LegSprings;
use crate::math::{ease, horizontal, segment_gap};
use crate::rig::LegPose;

/// A push builds up over about the first of these many seconds, and dies away over the second.
const EASING: [f32; 2] = [0.02, 0.1];
/// Ankles this many least gaps apart are a stride apart.
const FAR_APART: f32 = 5.0;

/// How far the first foot is pushed from the second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parting(Vec3);

impl Parting {
    /// Moves the toe targets apart, as far as each is free, where the lock has brought the shins nearer than
    /// `least_gap` and than they were animated.
    #[inline]
    pub fn keep_apart(
        &mut self,
        inputs: &[(LegPose, Stance)],
        reports: &mut [FootReport],
        limbs: &mut [LegSprings],
        least_gap: f32,
        dt: f32,
    ) {
        let ([(left, _), (right, _)], [first, second]) = (inputs, &mut *reports) else { return };
        let moved = |leg: &LegPose, report: &FootReport| {
            let by = horizontal(report.targets.toe - leg.toe);
            [leg.knee + 0.5 * by, leg.ankle + by]
        };
        let now = [moved(left, first), moved(right, second)];
        let mut wanted = Vec3::ZERO;
        // Shins that keep to their own sides, or are a stride apart, are not worth measuring.
        let side = left.hip - right.hip;
        let aside =
            now[0][0].dot(side).min(now[0][1].dot(side)) - now[1][0].dot(side).max(now[1][1].dot(side));
        if aside * aside.abs() < least_gap * least_gap * side.length_squared()
            && horizontal(now[0][1] - now[1][1]).length_squared() < (FAR_APART * least_gap).powi(2)
        {
            let (apart, along) = segment_gap(now[0], now[1]);
            if apart.length_squared() < least_gap * least_gap {
                let animated = segment_gap(left.shin(), right.shin()).0;
                // Shins that have already crossed go back to the side that they came from.
                let way =
                    horizontal(if apart.dot(animated) > 0.0 { apart } else { animated }).normalize_or_zero();
                let lacking = (animated.length().min(least_gap) - apart.dot(way)).max(0.0);
                // A knee goes half as far as its toe.
                wanted = way * lacking / (0.5 + 0.25 * (along[0] + along[1]));
            }
        }
        if wanted == Vec3::ZERO && self.0.length_squared() < 1e-12 {
            self.0 = Vec3::ZERO;
            return;
        }
        self.0 += (wanted - self.0)
            * ease(dt, EASING[usize::from(wanted.length_squared() < self.0.length_squared())]);
        let freedoms = [1.0 - limbs[0].weight, 1.0 - limbs[1].weight];
        let shared = (freedoms[0] + freedoms[1]).max(1.0);
        for ((report, limb), share) in reports.iter_mut().zip(limbs).zip([freedoms[0], -freedoms[1]]) {
            report.targets.toe += self.0 * share / shared;
            limb.toe_to_hip -= glam::Vec3A::from(self.0 * share / shared);
        }
    }
}
