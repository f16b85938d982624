//! A shoe whose flat sole lies where the foot was measured to stand, and bends at the ball.

use glam::{Affine3A, Vec3};

use super::anatomy::{Pose, frame};
use super::colors::{SHOE, SOLE};
use super::sculpt::{Sculpt, Section, smoothed};
use crate::math::smoothstep;
use crate::rig::{Character, Foot, Leg};

/// In metres, on a person.
const SOLE_THICKNESS: f32 = 0.012;
/// The left half of the upper, from the sole's rim to the top, as shares of its width and height.
const UPPER: [(f32, f32); 5] = [(0.97, 0.03), (0.95, 0.35), (0.82, 0.7), (0.58, 0.92), (0.22, 1.0)];

/// Adds a shoe whose ankle is at `ankle` in the mesh.
pub(super) fn add(sculpt: &mut Sculpt, character: &Character, (leg, foot): (&Leg, &Foot), ankle: Vec3) {
    let (flat, scale) = (Pose::at(character, foot.flat_frame), character.scale());
    let world_from_foot = flat.0[leg.ankle];
    let (up, forward) = (
        world_from_foot.transform_vector3(foot.up_in_ankle),
        world_from_foot.transform_vector3(foot.forward_in_ankle),
    );
    let world_from_ankle = frame(flat.place(leg.ankle), up, up.cross(forward));
    let ahead = |world: Vec3| world_from_ankle.inverse().transform_point3(world).z;
    let ball = ahead(world_from_foot.transform_point3(foot.ball_in_ankle)).max(0.07 * scale);
    let tip = ahead(flat.0[leg.toe.unwrap_or(leg.ankle)].transform_point3(foot.tip_in_toe));
    // With no toe to bend, whatever lies past the ball digs in as the heel lifts.
    let toes = if leg.toe.is_some() { (tip - ball).clamp(0.055 * scale, 0.1 * scale) } else { 0.02 * scale };

    let world_from_mesh = world_from_ankle * Affine3A::from_translation(-ankle);
    let [heel, toe] =
        [leg.ankle, leg.toe.unwrap_or(leg.ankle)].map(|joint| sculpt.bind(&flat, joint, world_from_mesh));
    let origin = ankle - Vec3::Y * foot.ankle_height;
    let rings: Vec<Vec<Vec3>> =
        smoothed(&cuts(foot, ball, toes, scale)).iter().map(|&cut| ring(cut, origin, scale)).collect();
    let weights = |point: Vec3| {
        // The sole bends wholly behind the ball, or a rising heel would push it into the floor.
        let spread = 0.4 * (point.y - origin.y);
        let on_toe = smoothstep(-0.025 * scale - spread, spread, point.z - origin.z - ball);
        vec![(heel, 1.0 - on_toe), (toe, on_toe)]
    };
    let rim = origin.y + SOLE_THICKNESS * scale;
    sculpt.loft(&rings, weights, |point| if point.y < rim { SOLE } else { SHOE });
}

/// Cuts across the shoe from heel to tip: how far ahead of the ankle, half its width, its height,
/// and how far its sole curves up off the floor.
fn cuts(foot: &Foot, ball: f32, toes: f32, scale: f32) -> [Section; 11] {
    let back = -foot.heel_overhang;
    let collar = (foot.ankle_height + 0.012 * scale).max(0.075 * scale);
    let vamp = (foot.toe_height + 0.012 * scale).max(0.05 * scale).min(collar);
    let shoulder = ball + toes - 0.06 * scale;
    [
        [back - 0.004 * scale, 0.011 * scale, 0.62 * collar, 0.002 * scale],
        [back + 0.001 * scale, 0.028 * scale, 0.95 * collar, 0.0],
        [0.5 * back, 0.039 * scale, 1.02 * collar, 0.0],
        [0.25 * ball, 0.041 * scale, 1.1 * collar, 0.0],
        [0.45 * ball, 0.042 * scale, 0.55 * collar + 0.45 * vamp, 0.0],
        [0.78 * shoulder.min(ball), 0.048 * scale, 0.15 * collar + 0.85 * vamp, 0.0],
        [shoulder.min(ball), 0.051 * scale, vamp, 0.0],
        [ball + toes - 0.038 * scale, 0.046 * scale, 0.9 * vamp, 0.0],
        [ball + toes - 0.014 * scale, 0.036 * scale, 0.8 * vamp, 0.001 * scale],
        [ball + toes, 0.022 * scale, 0.62 * vamp, 0.003 * scale],
        [ball + toes + 0.003 * scale, 0.009 * scale, 0.4 * vamp, 0.004 * scale],
    ]
}

fn ring([ahead, half_width, height, lift]: Section, origin: Vec3, scale: f32) -> Vec<Vec3> {
    let rim = SOLE_THICKNESS * scale;
    let sole = [(0.9, lift), (1.0, lift + 0.15 * rim), (1.0, rim)];
    let half = sole.into_iter().chain(UPPER.map(|(width, rise)| (width, rim + rise * (height - rim))));
    let both = half.clone().chain(half.rev().map(|(width, y)| (-width, y)));
    both.map(|(width, y)| origin + Vec3::new(width * half_width, y, ahead)).collect()
}
