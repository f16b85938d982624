//! How far a fix has moved any joint of the body, and the kinks that it has added.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::yardstick::CM;
use crate::anim::Clip;
use crate::repair::proof::LAG;
use crate::rig::{Character, STRETCH};

/// On each frame, in cm.
pub(super) struct Change {
    /// The furthest that a joint has moved.
    pub moved: Vec<f32>,
    /// The most by which a joint's kink exceeds any that it had around then, which would have hidden it.
    pub pops: Vec<f32>,
}

impl Change {
    /// Pops are looked for in the `whole_body`, or only in the legs.
    pub fn between(
        character: &Character,
        [before, after]: [&Clip; 2],
        first_frame: usize,
        whole_body: bool,
    ) -> Self {
        let (joints, frames) = (&character.skeleton().joints, before.frame_count);
        // A joint that is only carried along moves as its parent does, and need not be posed.
        let (mut is_turned, mut is_posed) = (vec![false; joints.len()], vec![false; joints.len()]);
        for (joint, (was, now)) in before.joints.iter().zip(&after.joints).enumerate() {
            let is_swung = joints[joint].parent.is_some_and(|parent| is_turned[parent]);
            is_turned[joint] = is_swung || !was.rotation.same_as(&now.rotation);
            if is_swung || !was.translation.same_as(&now.translation) {
                character.skeleton().lineage(joint).for_each(|joint| is_posed[joint] = true);
            }
        }
        let posed: Vec<usize> = (0..joints.len()).filter(|&joint| is_posed[joint]).collect();
        let lag = ((f64::from(LAG) / before.frame_time).round() as usize).max(1);
        let of_stretch = |start: usize| {
            let wide = start.saturating_sub(2 * lag).max(first_frame)..frames.min(start + STRETCH + 2 * lag);
            let [was, now] = [before, after].map(|clip| {
                let (mut world, mut paths) = (
                    vec![Affine3A::IDENTITY; joints.len()],
                    vec![Vec::with_capacity(wide.len()); posed.len()],
                );
                for frame in wide.clone() {
                    for (path, &joint) in paths.iter_mut().zip(&posed) {
                        let parent =
                            joints[joint].parent.map_or(character.world_from_model, |parent| world[parent]);
                        world[joint] = parent * clip.joints[joint].at(frame).to_affine();
                        path.push(Vec3::from(world[joint].translation));
                    }
                }
                paths
            });
            let mut most = vec![(0.0_f32, 0.0_f32); wide.len()];
            for ((was, now), &joint) in was.iter().zip(&now).zip(&posed) {
                let may_pop =
                    whole_body || (0..character.feet.len()).any(|leg| character.is_in_leg(joint, leg));
                let kink =
                    |path: &[Vec3], at: usize| (path[at - lag] - 2.0 * path[at] + path[at + lag]).length();
                let inner = lag..wide.len().saturating_sub(lag);
                for (at, (moved, pop)) in most.iter_mut().enumerate() {
                    *moved = moved.max(was[at].distance(now[at]));
                    if may_pop && inner.contains(&at) && kink(now, at) - kink(was, at) > pop.max(0.01) {
                        let near = (at - lag).max(inner.start)..(at + lag + 1).min(inner.end);

                        *pop = pop.max(kink(now, at) - near.map(|at| kink(was, at)).fold(0.0, f32::max));
                    }
                }
            }
            let own = move |frame: usize| {
                frame.checked_sub(wide.start).map_or((0.0, 0.0), |at| (CM * most[at].0, CM * most[at].1))
            };
            (start..frames.min(start + STRETCH)).map(own)
        };
        let (moved, pops) = (0..frames).into_par_iter().step_by(STRETCH).flat_map_iter(of_stretch).unzip();
        Self { moved, pops }
    }
}
