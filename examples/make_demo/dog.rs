//! The quadruped: a dog half a metre tall that stands, walks and trots on the tips of its paws.

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use footlock::anim::{Asset, Clip, Joint, Skeleton};
use footlock::glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use footlock::internals::mannequin;
use footlock::math::{Transform, UpAxis};
use footlock::rig::Character;
use footlock::settings::RigChoices;

const FPS: f32 = 60.0;

/// Each joint of a chain, with its offset from the one before, in metres. Those of a leg are for the left one.
type Chain = &'static [(&'static str, [f32; 3])];

const TRUNK: Chain = &[
    ("Hips", [0.0, 0.52, -0.24]),
    ("Spine", [0.0, 0.0, 0.12]),
    ("Ribs", [0.0, -0.02, 0.16]),
    ("Chest", [0.0, 0.0, 0.16]),
    ("Neck", [0.0, 0.04, 0.07]),
    ("Head", [0.0, 0.13, 0.1]),
    ("Nose", [0.0, -0.05, 0.17]),
];
const TAIL: Chain =
    &[("Tail1", [0.0, 0.03, -0.06]), ("Tail2", [0.0, 0.05, -0.11]), ("TailEnd", [0.0, 0.09, -0.08])];
const EAR: Chain = &[("Ear", [0.035, 0.04, 0.0]), ("EarEnd", [0.025, 0.07, -0.01])];
const HIND: Chain = &[
    ("Thigh", [0.065, -0.03, -0.01]),
    ("Shin", [0.0, -0.17, 0.09]),
    ("Hock", [0.0, -0.145, -0.13]),
    ("HindPaw", [0.0, -0.125, 0.015]),
    ("HindPawEnd", [0.0, -0.035, 0.025]),
];
const FORE: Chain = &[
    ("Scapula", [0.06, 0.02, -0.02]),
    ("UpperArm", [0.0, -0.11, 0.06]),
    ("Forearm", [0.0, -0.115, -0.085]),
    ("Wrist", [0.0, -0.175, 0.015]),
    ("ForePaw", [0.0, -0.07, 0.015]),
    ("ForePawEnd", [0.0, -0.035, 0.025]),
];
/// Left hind, right hind, left fore, right fore.
const LEGS: [(&str, Chain); 4] = [("Left", HIND), ("Right", HIND), ("Left", FORE), ("Right", FORE)];

struct Gait {
    name: &'static str,
    /// Of one stride.
    frames: usize,
    /// In m/s.
    speed: f32,
    /// The share of a stride that a paw is down for, and at which each lands.
    duty: f32,
    landings: [f32; 4],
    /// How far a paw rises and the body crouches, in metres.
    lift: f32,
    crouch: f32,
}

const GAITS: [Gait; 3] = [
    Gait {
        name: "Walk",
        frames: 48,
        speed: 0.6,
        duty: 0.64,
        landings: [0.0, 0.5, 0.22, 0.72],
        lift: 0.05,
        crouch: 0.025,
    },
    Gait {
        name: "Trot",
        frames: 28,
        speed: 1.7,
        duty: 0.4,
        landings: [0.0, 0.5, 0.5, 0.0],
        lift: 0.08,
        crouch: 0.035,
    },
    Gait { name: "Idle", frames: 150, speed: 0.0, duty: 1.0, landings: [0.0; 4], lift: 0.0, crouch: 0.005 },
];

pub fn asset() -> Result<Asset, Box<dyn Error>> {
    let mut skeleton = Skeleton::default();
    let mut add = |parent: &str, side: &str, chain: Chain| {
        let (mut parent, x) = (skeleton.find(parent), if side == "Right" { -1.0 } else { 1.0 });
        for &(name, offset) in chain {
            let rest = Transform::from_translation(Vec3::from(offset) * Vec3::new(x, 1.0, 1.0));
            let above = parent.replace(skeleton.joints.len());
            skeleton.joints.push(Joint::new(format!("{side}{name}"), above, rest));
        }
    };
    add("", "", TRUNK);
    add("Hips", "", TAIL);
    for side in ["Left", "Right"] {
        [("Head", EAR), ("Hips", HIND), ("Chest", FORE)]
            .into_iter()
            .for_each(|(parent, chain)| add(parent, side, chain));
    }
    let mut asset =
        Asset { skeleton, declared_unit: Some(1.0), declared_up: Some(UpAxis::Y), ..Asset::default() };
    asset.model =
        Arc::new(mannequin::build(&Character::new(Arc::new(asset.clone()), &RigChoices::default())?));
    let animate = |gait: &Gait| {
        let poses =
            (0..=gait.frames).map(|frame| pose(&asset.skeleton, gait, frame as f32 / gait.frames as f32));
        Clip::from_poses(gait.name, &Vec::from_iter(poses), 1.0 / f64::from(FPS))
    };
    asset.clips = GAITS.iter().map(animate).collect();
    Ok(asset)
}

/// The pose after this share of a stride.
fn pose(skeleton: &Skeleton, gait: &Gait, phase: f32) -> Vec<Transform> {
    let (mut pose, stride) = (skeleton.rest_pose(), gait.speed * gait.frames as f32 / FPS);
    let joint = |name: &str| skeleton.find(name).expect("the dog has this joint");
    let wave = |per_stride: f32, lag: f32| (TAU * per_stride * (phase - lag)).cos();
    pose[0].translation +=
        Vec3::new(0.0, -gait.crouch * (1.0 + 0.25 * wave(2.0, 0.5 * gait.duty)), stride * phase);
    for (name, pitch, yaw) in [
        ("Spine", 0.02 * wave(2.0, 0.1), 0.0),
        ("Ribs", -0.03 * wave(2.0, 0.1), 0.0),
        ("Neck", 0.12 * gait.speed + 0.04 * wave(2.0, 0.2), 0.2 * gait.duty.floor() * wave(1.0, 0.25)),
        ("Tail1", 0.0, 0.3 * wave(1.0 + 4.0 * gait.duty.floor(), 0.0)),
        ("Tail2", 0.0, 0.3 * wave(1.0 + 4.0 * gait.duty.floor(), 0.04)),
    ] {
        pose[joint(name)].rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
    }
    let [rest, body] =
        [&skeleton.rest_pose(), &pose].map(|pose| skeleton.world_pose(pose, Affine3A::IDENTITY));
    for ((side, chain), landing) in LEGS.into_iter().zip(gait.landings) {
        let top = joint(&format!("{side}{}", chain[0].0));
        let own = (phase - landing).rem_euclid(1.0);
        let swing = ((own - gait.duty) / (1.0 - gait.duty).max(1e-6)).max(0.0);
        let (ahead, raised) = (
            stride * (0.5 * gait.duty - own + swing * swing * (3.0 - 2.0 * swing)),
            (PI * swing).sin().powi(2),
        );
        let tip = rest[top + chain.len() - 1].translation.zy()
            + Vec2::new(stride * phase + ahead, gait.lift * raised);
        let forward = body[top].transform_vector3(Vec3::Z);
        let mut above = -forward.y.atan2(forward.z);
        for (local, pitch) in pose[top..].iter_mut().zip(pitches(
            chain,
            tip - body[top].translation.zy(),
            ahead,
            raised * gait.lift,
        )) {
            local.rotation = Quat::from_rotation_x(pitch - std::mem::replace(&mut above, pitch));
        }
    }
    pose
}

/// How far each bone of `chain` is pitched from rest for its end to be `reach` from its top, seen from the side.
/// The paw is `ahead` of where it stands, and `lifted`.
fn pitches(chain: Chain, reach: Vec2, ahead: f32, lifted: f32) -> Vec<f32> {
    let bones = Vec::from_iter(chain[1..].iter().map(|(_, offset)| Vec3::from(*offset).zy()));
    let is_fore = bones.len() == 5;
    let (lean, fold) = (-2.2 * ahead, lifted * if is_fore { 18.0 } else { 4.0 });
    // The two long bones are solved for, and the others follow the paw.
    let (mut pitches, upper) = match is_fore {
        true => (vec![0.8 * lean, 0.0, 0.0, lean + fold, 1.2 * fold], 1),
        false => (vec![0.0, 0.0, lean + fold, 3.0 * fold], 0),
    };
    let pitched = |bone: usize| Vec2::from_angle(-pitches[bone]).rotate(bones[bone]);
    let span =
        reach - (0..bones.len()).filter(|bone| !(upper..upper + 2).contains(bone)).map(pitched).sum::<Vec2>();
    let [first, second] = [bones[upper], bones[upper + 1]];
    let cosine = (first.length_squared() + span.length_squared() - second.length_squared())
        / (2.0 * first.length() * span.length());
    assert!(cosine < 1.0, "a paw is out of reach");
    let middle = Vec2::from_angle(-cosine.acos().copysign(first.perp_dot(second))).rotate(span.normalize())
        * first.length();
    (pitches[upper], pitches[upper + 1]) = (middle.angle_to(first), (span - middle).angle_to(second));
    pitches
}
