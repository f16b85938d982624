//! Fits the size of an SMPL body to its motion: on the right legs, whichever foot is down stands still.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::bodies::{Body, SMPL_LEGS};
use crate::anim::JointTracks;

/// Adults' legs lie between these multiples of the average. What asks for more is no size, but a fault of the root.
const SIZES: [f32; 2] = [0.84, 1.23];
/// A foot that is slower than this many m/s counts as nearly still.
const STILL: f32 = 0.05;
/// A size is believed if it explains this much of a frame's sliding on average, on a scale of logarithms.
const LEAST_GAIN: f32 = 0.1;
/// How firmly each bone keeps to the size of the whole, against a frame's squared speed.
const PROPORTION: f32 = 0.002;
const MOST_STEPS: usize = 2000;

/// The velocity of an ankle or a toe: the root's, and what each bone down to it adds at its average length.
#[derive(Clone, Copy)]
struct Moving {
    root: Vec3,
    bones: [Vec3; 4],
}

impl Moving {
    fn at(&self, sizes: Vec4) -> Vec3 {
        self.root + (0..4).map(|bone| self.bones[bone] * sizes[bone]).sum::<Vec3>()
    }
}

/// The joints of the rest pose that suits `tracks`, which are on the average `body`. `None` if they show no size.
pub(super) fn fitted(
    body: &Body,
    tracks: &[JointTracks],
    frames: usize,
    frame_time: f64,
) -> Option<Vec<Vec3>> {
    let lag = (1.0 / (30.0 * frame_time)).round().max(1.0) as usize;
    let bones = |frame: usize, leg: [usize; 4]| {
        let mut turn: Quat = tracks[0].rotation.at(frame);
        leg.map(|joint| {
            let next = turn * tracks[joint].rotation.at(frame);
            std::mem::replace(&mut turn, next) * body.offset(&body.rest, joint)
        })
    };
    let feet = |frame: usize| {
        let rate = (lag as f32 * frame_time as f32).recip();
        let root = (tracks[0].translation.at(frame + lag) - tracks[0].translation.at(frame)) * rate;
        let of_leg = |leg| {
            let (from, to) = (bones(frame, leg), bones(frame + lag, leg));
            let [a, b, c, d] = [0, 1, 2, 3].map(|bone| (to[bone] - from[bone]) * rate);
            [Moving { root, bones: [a, b, c, Vec3::ZERO] }, Moving { root, bones: [a, b, c, d] }]
        };
        SMPL_LEGS.map(of_leg).concat()
    };
    let steps = Vec::from_iter((0..frames.checked_sub(lag)?).step_by(lag.max(frames / MOST_STEPS)).map(feet));
    let stillest = |sizes: Vec4| {
        let speed = move |it: &&Moving| it.at(sizes).length_squared();
        steps.iter().filter_map(move |feet| feet.iter().min_by(|a, b| speed(a).total_cmp(&speed(b))))
    };
    let sliding = |size: f32| {
        let each = stillest(Vec4::splat(size))
            .map(|it| (it.at(Vec4::splat(size)).length_squared() / (STILL * STILL)).ln_1p());
        each.sum::<f32>() / steps.len() as f32
    };
    let tried = (0..=40)
        .map(|step| SIZES[0] + (SIZES[1] - SIZES[0]) * step as f32 / 40.0)
        .map(|it| (it, sliding(it)));
    let (step, (size, least)) = tried.enumerate().min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    if step == 0 || step == 40 || least.is_nan() || sliding(1.0) - least < LEAST_GAIN {
        return None;
    }
    let mut sizes = Vec4::splat(size);
    for _ in 0..6 {
        let firmness = PROPORTION * steps.len() as f32;
        // Only the proportions are held, and their mean is free.
        let mean = Mat4::from_cols_array(&[0.245; 16]);
        let (mut matrix, mut pull) =
            ((Mat4::IDENTITY - mean) * firmness, Vec4::splat(0.02 * size * firmness));
        for foot in stillest(sizes) {
            let weight = (1.0 + foot.at(sizes).length_squared() / (STILL * STILL)).powi(-2);
            let along = |vector: Vec3| Vec4::from_array(foot.bones.map(|bone| bone.dot(vector))) * weight;
            matrix += Mat4::from_cols_array_2d(&foot.bones.map(|bone| along(bone).to_array()));
            pull -= along(foot.root);
        }
        sizes = (matrix.inverse() * pull).clamp(Vec4::splat(0.85 * size), Vec4::splat(1.15 * size));
    }
    let mut rest = body.rest.clone();
    for (joint, parent) in body.parents.iter().enumerate().filter_map(|(joint, it)| Some((joint, (*it)?))) {
        let bone = SMPL_LEGS.iter().find_map(|leg| leg.iter().position(|&it| it == joint));
        rest[joint] = rest[parent] + body.offset(&body.rest, joint) * bone.map_or(size, |bone| sizes[bone]);
    }
    Some(rest)
}
