//! A game loop: the demo's walk climbs steps in a rapier3d world, and each plant plays a sound.
//!
//! Run it with `cargo run --example game`. Only loading the demo needs the `files` feature.

use std::error::Error;
use std::sync::Arc;

use footlock::bake::Take;
use footlock::glam::{Affine3A, Vec3};
use footlock::ground::Hit;
use footlock::lock::{FeetInput, FootLock, FrameInput};
use footlock::rig::Character;
use footlock::settings::Settings;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, Ray};

/// The game's own world, which the lock knows only through its rays.
struct Level(PhysicsWorld);

impl Level {
    fn with_steps() -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * 0.5), None);
        for step in 0..8 {
            let center = Vec3::new(0.0, 0.17 * (step as f32 + 0.5), 11.5 + 0.28 * step as f32);
            world.insert_collider(ColliderBuilder::cuboid(2.0, 0.085, 10.0).translation(center), None);
        }
        world.detect_collisions(&(), &());
        Self(world)
    }

    fn cast_down(&self, from: Vec3, length: f32) -> Option<Hit> {
        let ray = Ray::new(from, Vec3::NEG_Y);
        let (_, hit) = self.0.cast_ray_and_get_normal(&ray, length, true, QueryFilter::default())?;
        // A ray that starts inside a solid has no normal.
        Some(Hit { height: from.y - hit.time_of_impact, normal: hit.normal.try_normalize()? })
    }
}

/// Where a game would call its audio engine.
fn play_footstep(foot: &str, seconds: f32, position: Vec3) {
    println!("{seconds:5.2} s  {foot:5} footstep at {position:.2}");
}

fn main() -> Result<(), Box<dyn Error>> {
    // At load time: the rig, and when each heel and toe is down.
    let character = Arc::new(Character::new(footlock::demo::open().asset, &Default::default())?);
    let (walk, settings) = (&character.asset.clips[0], Settings::default());
    let take = Take::new(character.clone(), walk, &settings, &Default::default())?;
    let curves = [take.sole_inputs(0), take.sole_inputs(1)];

    let (level, mut lock) = (Level::with_steps(), FootLock::new(&character, settings.runtime));
    let (dt, mut pose, mut root_height, mut lag) = (1.0 / 60.0, walk.pose(0), 0.0, Vec3::ZERO);
    for tick in 0..420 {
        // The game's animation and movement: a looping clip, on a root that eases up the steps.
        let seconds = tick as f32 * dt;
        let (frame, travel) = take.wrap(f64::from(seconds) * walk.fps());
        walk.sample(frame, &mut pose);
        // The lock says how far to slow down, so that each step lands on the next tread.
        let (velocity, stride) = (Vec3::Z * take.speed, lock.stride());
        let withheld = velocity * dt * (1.0 - stride);
        lag += withheld;
        let root = (take.tracks.pelvis[frame as usize] + travel - lag).with_y(root_height);
        let ahead = root + velocity * stride / 6.0 + Vec3::Y * 0.6;
        let under = level.cast_down(ahead, 1.2).map_or(root_height, |hit| hit.height);
        root_height += (under - root_height) * (1.0 - (-6.0 * dt).exp());

        let world_from_model =
            Affine3A::from_translation((travel - lag).with_y(root_height)) * character.world_from_model;
        let soles = curves.each_ref().map(|curve| curve[frame as usize]);
        let mut input = FrameInput::new(world_from_model, FeetInput::Soles(&soles), dt);
        (input.plane_height, input.withheld_travel) = (Some(root_height), Some(withheld));
        let reports = lock.update_frame(&mut pose, &input, |ray| level.cast_down(ray.from, ray.length))?;
        for (leg, report) in character.rig().legs.iter().zip(reports) {
            if let Some(anchor) = report.anchor.filter(|_| report.stepped) {
                play_footstep(&leg.name, seconds, anchor);
            }
        }
        // `pose` is now ready for skinning.
    }
    Ok(())
}
