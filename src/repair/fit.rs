//! The one fit of a root to what is planted: where it stands and which way it faces, on every frame at once.
//!
//! Turning a body swings its feet, so a path that is sound also tells its heading, and the other way round. Neither
//! raises a foot, so no term ties them to the height, whose part of the fit is solved in [`super::height`].

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::heading::Heading;
use super::path::{CLOSELY, COASTING_WEIGHT, Course};
use super::plants::Plants;
use crate::math::curves::{Curves, FROZEN_WEIGHT};
use crate::math::layout::Smoothness;
use crate::math::{horizontal, travelled};

/// Apart from a steady drift, the heading keeps to the root's own over this many seconds.
const HEADING_LEASH: f32 = 2.0;

/// What to do to the root on one frame: turn it about the pelvis by `yaw` radians, and then shift it.
#[derive(Clone, Copy)]
pub(super) struct Correction {
    pub shift: Vec3,
    pub yaw: f32,
}

impl Correction {
    /// As a motion of a body whose pelvis is at `pelvis`, with only a share `of_shift`.
    pub fn motion(self, pelvis: Vec3, of_shift: f32) -> Affine3A {
        let turn = Quat::from_rotation_y(self.yaw);
        Affine3A::from_rotation_translation(turn, (pelvis - turn * pelvis) + self.shift * of_shift)
    }
}

/// What is asked of one root. Without a `course` its path is kept, and without a `heading` that is.
pub(super) struct Fit<'a> {
    pub plants: Plants<'a>,
    pub course: Option<&'a Course>,
    pub heading: Option<&'a Heading>,
}

impl Fit<'_> {
    /// The correction of each frame and of one more. Only a share `of_yaw` of the turn is made, and the path allows for that.
    pub fn solve(&self, of_yaw: f32) -> Vec<Correction> {
        let timeline = self.plants.timeline();
        let drift = self.heading.map_or(0.0, |it| it.drift) * timeline.frame_time;
        let mut fitted = Vec::from_iter(
            (0..=timeline.len).map(|frame| Correction { shift: Vec3::ZERO, yaw: -drift * frame as f32 }),
        );
        if let Some(heading) = self.heading {
            // A turn is not linear, so each round starts from the last one's.
            (0..3).for_each(|_| fitted = self.round(&fitted, Some(heading)));
            if of_yaw == 1.0 {
                return fitted;
            }
        }
        fitted.iter_mut().for_each(|it| it.yaw *= of_yaw);
        self.round(&fitted, None)
    }

    /// The least squares about the turns of the `last` round. With no `heading`, those stay as they are.
    fn round(&self, last: &[Correction], heading: Option<&Heading>) -> Vec<Correction> {
        let Self { plants, course, .. } = *self;
        let (timeline, dt) = (plants.timeline(), plants.tracks.frame_time);
        let outline = course.map_or_else(|| vec![Vec3::ZERO; timeline.len], |it| it.outline.clone());
        let root = plants.tracks.pelvis_velocities();
        // The unknown turn is what is added to this one.
        let given = |frame: usize| heading.map_or(last[frame].yaw, |it| -it.drift * frame as f32 * dt);
        let frozen = Smoothness([FROZEN_WEIGHT, 0.0, 0.0]);
        let of_path =
            course.map_or(frozen, |it| Smoothness([it.leash.map_or(1e-4, f32::recip), COASTING_WEIGHT, 0.0]));
        let of_yaw =
            heading.map_or(frozen, |_| Smoothness([HEADING_LEASH.recip(), COASTING_WEIGHT, CLOSELY]));
        let mut curves = Curves::new(timeline.len, timeline.cyclic, dt, &[of_path, of_path, of_yaw]);
        for (frame, &(ground, sure)) in plants.footing.ground.samples.iter().enumerate() {
            let Some(next) = timeline.checked_step(frame, 1) else { continue };
            let lever = lever(plants, frame);
            let [(from, swing), (to, next_swing)] =
                [(frame, lever), (frame + 1, lever + (ground - root[frame]) * dt)].map(|(at, lever)| {
                    let turned = Quat::from_rotation_y(last[at].yaw) * lever / dt;
                    let swing = Vec3::Y.cross(turned);
                    (turned + swing * (given(at) - last[at].yaw), swing)
                });
            let velocity = |frame: usize| root[frame] + outline[frame];
            let (slide, change) =
                (velocity(frame) + to - from, velocity(frame) - velocity(timeline.step(frame, -1)));
            for (curve, axis) in [(0, 0), (1, 2)] {
                let shifts = [(frame, curve, -dt.recip()), (next, curve, dt.recip())];
                curves.ask(
                    [shifts[0], shifts[1], (frame, 2, -swing[axis]), (next, 2, next_swing[axis])],
                    -slide[axis],
                    sure,
                );
                if let Some(course) = course {
                    curves.ask_acceleration(
                        frame,
                        curve,
                        -change[axis] / dt * f32::from(course.shakes),
                        course.follow,
                    );
                }
            }
            if let Some((drift, &(turn, sure))) =
                heading.and_then(|it| Some((it.drift, it.turns.get(frame)?)))
            {
                curves.ask_rate(frame, 2, drift - turn.y, sure);
            }
        }
        let solved: Vec<[f32; 3]> = curves.solve();
        let plan =
            |frame: usize| Vec3::new(solved[frame][0], 0.0, solved[frame][1]) * f32::from(course.is_some());
        // A path that is rebuilt whole starts where the clip does.
        let start = if course.is_some_and(|it| it.leash.is_none()) { plan(0) } else { Vec3::ZERO };
        let correction = |(frame, place): (usize, Vec3)| {
            let own = timeline.step(0, frame as isize);
            Correction {
                shift: place + plan(own) - start,
                yaw: given(frame) + solved[own][2] * f32::from(heading.is_some()),
            }
        };
        travelled(outline, dt).into_iter().enumerate().map(correction).collect()
    }
}

/// Where the middle of what is down from `frame` to the next lies from the pelvis.
fn lever(plants: Plants, frame: usize) -> Vec3 {
    let parts = plants.footing.touches.all.iter();
    let sum: Vec4 = parts.map(|it| it.points[frame].extend(1.0) * plants.step_hold(it, frame)).sum();
    horizontal(sum.truncate() - plants.tracks.pelvis[frame] * sum.w) / sum.w.max(1e-9)
}
