//! Walks a small character up a slope through the Rust API, and prints what the C and C# programs need to do
//! the same and compare: the skeleton, and each frame's pose, contacts and result.

use std::f32::consts::PI;
use std::sync::Arc;

use footlock::anim::{Asset, Joint, Skeleton};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::ground::Hit;
use footlock::lock::{FeetInput, FootLock, FrameInput, PartInput, SoleInput};
use footlock::math::{Transform, UpAxis};
use footlock::rig::Character;
use footlock::settings::{RigChoices, Settings};

const FRAMES: usize = 300;
const DT: f32 = 1.0 / 60.0;
/// In m/s. The feet cover only 0.9, so they would slide.
const SPEED: f32 = 1.0;
/// The ground is flat for this many metres. A ray on the very crease would get a normal by rounding.
const CREASE: f32 = 1.013;
/// Then it rises by this much for each.
const GRADE: f32 = 0.3;

fn skeleton() -> Skeleton {
    let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z));
    let mut joints =
        vec![Joint::new("Hips", None, at(0.0, 0.91, 0.0)), Joint::new("Spine", Some(0), at(0.0, 0.3, 0.0))];
    for (side, x) in [("Left", 0.1), ("Right", -0.1)] {
        let hip = joints.len();
        joints.push(Joint::new(format!("{side}UpLeg"), Some(0), at(x, 0.0, 0.0)));
        joints.push(Joint::new(format!("{side}Leg"), Some(hip), at(0.0, -0.415, 0.0)));
        joints.push(Joint::new(format!("{side}Foot"), Some(hip + 1), at(0.0, -0.415, 0.0)));
        joints.push(Joint::new(format!("{side}Toe"), Some(hip + 2), at(0.0, -0.06, 0.14)));
    }
    Skeleton { joints }
}

/// A walk in place at a stride a second, and the seconds until each foot is down.
fn walk(frame: usize) -> (Vec<Transform>, [f32; 2]) {
    let mut pose = skeleton().rest_pose();
    pose[0].translation.y = 0.83;
    let waits = [0, 1].map(|leg| {
        let phase = ((frame + 30 * leg + 5) % 60) as f32 / 60.0;
        let swing = (phase - 0.6).max(0.0) / 0.4;
        let ahead = 0.27 + 0.9 * (swing * swing * (3.0 - 2.0 * swing) - phase);
        let down = 0.75 - 0.12 * (swing * PI).sin().powi(2);
        let (lean, fold) = (ahead.atan2(down), (ahead.hypot(down) / 0.83).acos());
        for (joint, angle) in [-lean - fold, 2.0 * fold, lean - fold].into_iter().enumerate() {
            pose[2 + 4 * leg + joint].rotation = Quat::from_rotation_x(angle);
        }
        if swing > 0.0 { 1.0 - phase } else { 0.0 }
    });
    (pose, waits)
}

fn ground(ahead: f32) -> Hit {
    let grade = if ahead > CREASE { GRADE } else { 0.0 };
    Hit { height: grade * (ahead - CREASE), normal: Vec3::new(0.0, 1.0, -grade) }
}

fn numbers(local: &Transform) -> String {
    let numbers = local.translation.to_array().into_iter().chain(local.rotation.to_array());
    numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let choices = RigChoices { unit: Some(1.0), up: Some(UpAxis::Y), ..RigChoices::default() };
    let character = Character::new(Arc::new(Asset { skeleton: skeleton(), ..Asset::default() }), &choices)?;
    let settings = Settings::for_leg(character.leg_length);
    let mut lock = FootLock::new(&character, settings.runtime);
    (lock.ground_settings, lock.settings.blend_out) = (settings.ground, 0.3);

    println!("{} {FRAMES} {SPEED} {CREASE} {GRADE}", character.skeleton().joints.len());
    for joint in &character.skeleton().joints {
        println!(
            "{} {} {}",
            joint.name,
            joint.parent.map_or(-1, |parent| parent as i32),
            numbers(&joint.rest)
        );
    }
    let (mut ahead, mut steps) = (0.0, 0);
    for frame in 0..FRAMES {
        let (mut pose, waits) = walk(frame);
        println!("{} {}", waits[0], waits[1]);
        pose.iter().for_each(|local| println!("{}", numbers(local)));

        let withheld = SPEED * DT * (1.0 - lock.stride());
        ahead += SPEED * DT - withheld;
        let place = Vec3::new(0.0, ground(ahead).height, ahead);
        let soles =
            waits.map(|wait| PartInput::new(wait == 0.0, Some(wait))).map(|it| SoleInput::new(it, it));
        let mut input = FrameInput::new(Affine3A::from_translation(place), FeetInput::Soles(&soles), DT);
        (input.plane_height, input.withheld_travel) = (Some(place.y), Some(Vec3::Z * withheld));
        let cast = |from: Vec3, length: f32| {
            Some(ground(from.z)).filter(|hit| (0.0..=length).contains(&(from.y - hit.height)))
        };
        let reports = lock.update_frame(&mut pose, &input, |ray| cast(ray.from, ray.length))?;
        println!("{} {}", u8::from(reports[0].stepped), u8::from(reports[1].stepped));
        pose.iter().for_each(|local| println!("{}", numbers(local)));

        // The comparison is worth something only if this walk is itself on the slope.
        let world = character.skeleton().world_pose(&pose, input.world_from_model);
        for toe in (0..2).filter(|&leg| waits[leg] == 0.0).map(|leg| world[5 + 4 * leg].translation) {
            assert!((toe.y - ground(toe.z).height - 0.02).abs() < 0.01, "frame {frame}: a toe is at {toe}");
        }
        steps += reports.iter().filter(|report| report.stepped).count();
    }
    assert!(steps == 10 && lock.stride() < 0.9 && ahead > 3.0, "{steps} steps, to {ahead} m");
    Ok(())
}
