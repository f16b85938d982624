//! Turns, stops and sprints.

use footlock::Pipeline;
use footlock::glam::Vec3;
use footlock::internals::drive::{Drive, Gait, Steering};
use footlock::internals::math::{horizontal, median};
use footlock::measure::Figure;
use footlock::settings::{Method, Settings};

use crate::assert_under;
use crate::subject::{Subject, figure};

const STAND: Steering = Steering { goes: false, runs: false, turn: 0.0 };
const WALK: Steering = Steering { goes: true, ..STAND };
const RUN: Steering = Steering { runs: true, ..WALK };

const RUN_TO_STOP: [(usize, Steering); 3] = [(30, STAND), (180, RUN), (150, STAND)];
const WALKING_TURNS: [(usize, Steering); 3] =
    [(120, WALK), (180, Steering { turn: 1.0, ..WALK }), (120, Steering { turn: -1.0, ..WALK })];
const TURN_ON_THE_SPOT: [(usize, Steering); 3] =
    [(30, STAND), (150, Steering { turn: 1.0, ..STAND }), (60, STAND)];

const DEMO: (&str, [&str; 3]) = ("assets/demo.glb", ["Idle", "Walk", "Run"]);

fn start((file, gaits): (&str, [&str; 3]), ground: &str) -> (Drive, Settings) {
    let mut pipeline = Pipeline::open(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    pipeline.set_text("hold.looping", "on").unwrap();
    let clips = gaits.map(|gait| pipeline.clip_names().iter().position(|name| *name == gait).unwrap());
    let gaits = clips.map(|clip| Gait::new(&pipeline, clip).unwrap());
    let settings = Settings::for_leg(pipeline.character().leg_length);
    let mut drive = Drive::new(pipeline.character().clone(), gaits.into(), &settings).unwrap();
    drive.stand_on(&ground.parse().unwrap(), &pipeline.take(clips[1]).unwrap());
    (drive, settings)
}

/// The furthest that a heel or toe goes while it is meant to be down and is within 1 cm of the floor, in cm:
/// as animated, and as locked.
fn drags(character: (&str, [&str; 3]), plan: [(usize, Steering); 3]) -> [f32; 2] {
    let (mut drive, settings) = start(character, "flat");
    let mut paths: [[Vec<(Vec3, bool)>; 4]; 2] = Default::default();
    for steering in plan.into_iter().flat_map(|(steps, steering)| std::iter::repeat_n(steering, steps)) {
        drive.step(steering, &settings);
        for (paths, outcome) in paths.iter_mut().zip(&drive.outcomes) {
            paths
                .iter_mut()
                .zip(outcome.trails.iter().flatten())
                .for_each(|(path, trail)| path.extend(trail.back()));
        }
    }
    let drag = |path: &Vec<(Vec3, bool)>| {
        let floor =
            median(path.iter().filter(|(_, is_down)| *is_down).map(|(place, _)| place.y)).unwrap_or(0.0);
        let stays = path.split(|&(place, is_down)| !is_down || place.y > floor + 0.01);
        let gaps =
            stays.flat_map(|stay| stay.iter().map(|(place, _)| horizontal(place - stay[0].0).length()));
        100.0 * gaps.fold(0.0, f32::max)
    };
    paths.map(|paths| paths.iter().map(drag).fold(0.0, f32::max))
}

fn steps_instead_of_dragging(character: (&str, [&str; 3])) {
    for (name, plan) in [("stop", RUN_TO_STOP), ("turns", WALKING_TURNS), ("on the spot", TURN_ON_THE_SPOT)] {
        let [animated, locked] = drags(character, plan);
        println!("{} {name}: {animated:.1} to {locked:.1} cm", character.0);
        assert!(animated > 10.0 && locked < 3.0, "{} {name}: {animated} to {locked} cm", character.0);
    }
}

#[test]
fn the_demo_steps_instead_of_dragging() {
    steps_instead_of_dragging(DEMO);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_characters_step_instead_of_dragging() {
    let file = |name: &str| crate::real_files::corpus().join(name).display().to_string();
    steps_instead_of_dragging((
        &file("gltf/quaternius_def_rig.glb"),
        ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"],
    ));
    steps_instead_of_dragging((&file("gltf/kaykit_mage.glb"), ["Idle", "Walking_A", "Running_A"]));
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn keyed_sprints_do_not_pop_the_knee() {
    for (file, clip) in [
        ("gltf/kaykit_mage.glb", "Running_A"),
        ("gltf/mannequiny.glb", "run"),
        ("gltf/mesh2motion_ue_rig.glb", "Run Anime"),
        ("gltf/quaternius_def_rig.glb", "Sprint_Loop"),
        ("gltf/robot_expressive.glb", "Running"),
        ("fbx/pab_locomotions.fbx", "run"),
    ] {
        let bake = Subject::corpus(file, clip).bake(Method::Runtime);
        assert_under!(figure(&bake, Figure::KneePop), 8.0, clip);
        assert_under!(figure(&bake, Figure::Slip95), 2.0, clip);
    }
}

#[test]
fn generated_ground_follows_a_driven_character() {
    let (mut drive, settings) = start(DEMO, "slope,angle=10");
    for step in 0..1200 {
        drive.step(Steering { turn: if step < 20 { 1.0 } else { 0.0 }, ..RUN }, &settings);
    }
    let (place, grade) = (drive.place(), 10_f32.to_radians().tan());
    assert!(place.x > 20.0 && place.z > 20.0, "{place}");
    assert_under!((place.y - grade * (place.z - 0.8)).abs(), 0.1);
    for &(toe, _) in drive.outcomes[1].trails[0][1].iter().filter(|(_, is_down)| *is_down) {
        assert_under!((toe.y - 0.025 - grade * (toe.z - 0.8)).abs(), 0.015);
    }
}
