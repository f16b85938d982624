//! The bundled demo is what its generator and the docs say that it is.

use std::sync::Arc;

use footlock::anim::{Clip, Model, Part};
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::glam::Affine3A;
use footlock::internals::demo;
use footlock::internals::math::angle_between;
use footlock::measure::Figure;
use footlock::rig::Character;
use footlock::settings::{Method, Settings};

/// A demo clip on its true contacts.
pub fn bake(clip: &str, root_scale: f32, method: Method) -> Arc<Bake> {
    let character = Arc::new(Character::new(demo::open().asset, &Default::default()).unwrap());
    let source: Clip = character.asset.clips.iter().find(|source| source.name == clip).unwrap().clone();
    let mut settings = Settings::default();
    settings.set("motion.root_scale", root_scale).unwrap();
    let options = TakeChoices {
        contacts: demo::true_contacts(clip),
        chains: demo::chains(clip),
        ..TakeChoices::default()
    };
    Arc::new(Bake::solve(
        Arc::new(Take::new(character, &source, &settings, &options).unwrap()),
        method,
        &settings,
    ))
}

pub fn lowest_vertex(model: &Model, pose: &[Affine3A]) -> f32 {
    let mesh = &model.meshes[0];
    (0..mesh.positions.len())
        .map(|vertex| mesh.skinned_position(vertex, pose).y)
        .fold(f32::INFINITY, f32::min)
}

const CLIPS: [&str; 4] = ["Walk", "Run", "Idle", "TurnAndStop"];

#[test]
fn planted_toes_are_still_and_the_file_does_not_say_when() {
    for clip in CLIPS {
        let bake = bake(clip, 1.0, Method::None);
        assert!(bake.report.get(Figure::Slip).unwrap() < 0.002, "{clip}: {:?}", bake.report.contacts[0]);
        assert_eq!(bake.take.clip.marks, None);
        assert_eq!(bake.take.loops(), clip != "TurnAndStop", "{clip}");
    }
}

#[test]
fn the_soles_touch_the_floor_in_every_contact_and_never_enter_it() {
    for clip in CLIPS {
        let bake = bake(clip, 1.0, Method::None);
        for frame in (0..bake.clip.frame_count).step_by(3) {
            let lowest = lowest_vertex(&bake.take.character.asset.model, &bake.world_pose(frame as f64));
            let is_down = bake.take.footing.planted[Part::Toe].iter().any(|planted| planted[frame]);
            assert!(lowest > -0.002 && (lowest < 0.001 || !is_down), "{clip}, frame {frame}: {lowest}");
        }
    }
}

#[test]
fn the_walk_has_a_persons_knee_curve_and_bob() {
    let walk = bake("Walk", 1.0, Method::None);
    let knee = |percent: usize| {
        let leg = walk.tracks.legs[0][percent * 66 / 100];
        angle_between(leg.knee - leg.hip, leg.ankle - leg.knee).to_degrees()
    };
    for (percent, range) in
        [(0, 0.0..10.0), (15, 15.0..20.0), (40, 0.0..10.0), (62, 35.0..45.0), (73, 58.0..70.0)]
    {
        assert!(range.contains(&knee(percent)), "{}° at {percent}% of the cycle", knee(percent));
    }
    let heights = || walk.tracks.pelvis.iter().map(|pelvis| pelvis.y);
    let bob = heights().fold(0.0, f32::max) - heights().fold(9.0, f32::min);
    assert!((0.02..0.05).contains(&bob), "{bob}");
}

#[test]
fn the_turn_ends_standing_and_facing_another_way() {
    let turn = bake("TurnAndStop", 1.0, Method::None);
    let (first, last) = (turn.tracks.legs[0][0], turn.tracks.legs[0][turn.clip.frame_count - 1]);
    assert!(angle_between(first.sole_forward, last.sole_forward).to_degrees() > 80.0);
    assert!(turn.tracks.pelvis_velocities().last().unwrap().length() < 0.05);
}
