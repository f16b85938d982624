//! How far a fix has moved any joint of the body, and the kinks that it has added.

use glam::Vec3A;
use rayon::prelude::*;

use super::yardstick::CM;
use crate::anim::Clip;
use crate::repair::proof::LAG;
use crate::rig::{Character, STRETCH};

/// In metres.
const UNSEEN_POP: f32 = 0.01;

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
            let listed = Vec::from_iter(wide.clone());
            let [was, now] = [before, after].map(|clip| character.paths(clip, &posed, &listed));
            // The square of the furthest move, and the largest pop.
            let mut most = vec![(0.0_f32, 0.0_f32); wide.len()];
            for ((was, now), &joint) in was.iter().zip(&now).zip(&posed) {
                let may_pop =
                    whole_body || (0..character.feet.len()).any(|leg| character.is_in_leg(joint, leg));
                let kink = |path: &[Vec3A], at: usize| path[at - lag] - 2.0 * path[at] + path[at + lag];
                for ((was, now), (moved, _)) in was.iter().zip(now).zip(&mut most) {
                    *moved = moved.max(was.distance_squared(*now));
                }
                let inner = lag..if may_pop { wide.len().saturating_sub(lag) } else { 0 };
                for at in inner
                    .clone()
                    .filter(|&at| kink(now, at).distance_squared(kink(was, at)) > UNSEEN_POP * UNSEEN_POP)
                {
                    let (size, pop) = (|path: &[Vec3A], at: usize| kink(path, at).length(), &mut most[at].1);
                    if size(now, at) - size(was, at) > pop.max(UNSEEN_POP) {
                        let near = (at - lag).max(inner.start)..(at + lag + 1).min(inner.end);
                        *pop = pop.max(size(now, at) - near.map(|at| size(was, at)).fold(0.0, f32::max));
                    }
                }
            }
            let own = move |frame: usize| {
                frame
                    .checked_sub(wide.start)
                    .map_or((0.0, 0.0), |at| (CM * most[at].0.sqrt(), CM * most[at].1))
            };
            (start..frames.min(start + STRETCH)).map(own)
        };
        let (moved, pops) = (0..frames).into_par_iter().step_by(STRETCH).flat_map_iter(of_stretch).unzip();
        Self { moved, pops }
    }
}
