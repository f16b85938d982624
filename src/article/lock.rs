//! The runtime lock of Holden's article.

use glam::Vec3;

use crate::ik::LegTargets;
use crate::lock::{FootReport, Reason};
use crate::math::Inertializer;
use crate::settings::ArticleLockSettings;

/// One foot's lock. It gives a toe target for [`solve_article_leg`](crate::ik::solve_article_leg).
#[derive(Clone, Copy, Debug, Default)]
pub struct ArticleLock {
    anchor: Option<Vec3>,
    blend: Inertializer,
    last_toe: Option<(Vec3, Vec3)>,
}

impl ArticleLock {
    /// Moves on by `dt` seconds to the animated `toe`, which stands at `floor_toe_height` when flat.
    pub fn update(
        &mut self,
        toe: Vec3,
        in_contact: bool,
        floor_toe_height: f32,
        dt: f32,
        settings: &ArticleLockSettings,
    ) -> FootReport {
        let velocity =
            self.last_toe.map(|(last, velocity)| if dt > 0.0 { (toe - last) / dt } else { velocity });
        self.last_toe = Some((toe, velocity.unwrap_or_default()));
        self.blend.advance(dt);
        let target = self.anchor.unwrap_or(toe) + self.blend.offset().0;
        let gap = target.distance(toe);

        let (mut reason, mut stepped) = (None, false);
        match (self.anchor, velocity) {
            (None, Some(velocity)) if in_contact && gap < settings.lock_distance => {
                let anchor = toe.with_y(floor_toe_height);
                self.blend.switch(toe - anchor, velocity, settings.blend_time);
                (self.anchor, stepped) = (Some(anchor), true);
            }
            (None, Some(_)) if in_contact => reason = Some(Reason::StillBlending),
            (Some(anchor), Some(velocity)) if !in_contact || gap > settings.unlock_distance => {
                self.blend.switch(anchor - toe, -velocity, settings.blend_time);
                (self.anchor, reason) =
                    (None, Some(if in_contact { Reason::TooFar } else { Reason::ContactEnded }));
            }
            _ => {}
        }
        let report =
            FootReport::of_lock(self.anchor, self.blend.share(), reason, in_contact && reason.is_some());
        FootReport {
            stepped,
            animated_toe: toe,
            targets: LegTargets { ankle: target, toe: target, toe_end: target },
            ..report
        }
    }
}
