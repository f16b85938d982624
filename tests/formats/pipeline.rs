//! Files taken all the way: opened, analysed, fixed, exported and opened again.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use crate::support::biped::{PLAIN, Style, bvh};
use crate::support::gltf::Glb;
use crate::support::{demo_walk_bvh, exported, guess, load};
use footlock::anim::{Asset, Clip, Part};
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::formats::{Document, Export};
use footlock::glam::Quat;
use footlock::internals::formats;
use footlock::measure::Figure;
use footlock::rig::Character;
use footlock::settings::{Method, RigChoices, Settings};

/// A jump in place is given no travel, as docs/limits.md says.
const KNOWN_MISSES: [&str; 1] = ["gltf/robot_expressive.glb, WalkJump"];

fn character(document: &Document) -> Arc<Character> {
    Arc::new(Character::new(document.asset.clone(), &RigChoices::default()).unwrap())
}

fn settings(character: &Character, root_scale: f32) -> Settings {
    let mut settings = Settings::default().rescaled(character.leg_length);
    settings.motion.root_scale = root_scale;
    settings
}

fn take(character: &Arc<Character>, clip: &Clip, settings: &Settings, options: &TakeChoices) -> Arc<Take> {
    Arc::new(Take::new(character.clone(), clip, settings, options).unwrap())
}

/// The first clip with its root a quarter too fast, fixed.
fn fixed(document: &Document) -> Bake {
    let character = character(document);
    let settings = settings(&character, 1.25);
    Bake::solve(
        take(&character, &document.asset.clips[0], &settings, &TakeChoices::default()),
        Method::Offline,
        &settings,
    )
}

fn walk() -> Asset {
    Asset::clone(&load("walk.bvh", demo_walk_bvh()).asset)
}

#[test]
fn one_walk_has_the_same_figures_in_any_unit_and_up_axis() {
    let figures = |style: Style| {
        let bake = fixed(&load("walk.bvh", bvh(&walk(), style)));
        let before = bake.take.report();
        [before.get(Figure::Slip), before.get(Figure::Slide), bake.report.get(Figure::KneeChange)]
            .map(Option::unwrap)
    };
    let wanted = figures(PLAIN);
    assert!(wanted[0] > 5.0);
    for (turn, units_per_metre) in [
        (Quat::IDENTITY, 1.0),
        (Quat::from_rotation_x(FRAC_PI_2), 1.0),
        (Quat::from_rotation_x(FRAC_PI_2), 100.0),
    ] {
        let found = figures(Style { turn, units_per_metre, ..PLAIN });
        assert!(
            found.iter().zip(wanted).all(|(found, wanted)| (found / wanted - 1.0).abs() < 0.01),
            "{found:?} is not {wanted:?}"
        );
    }
}

#[test]
fn a_t_pose_on_frame_0_is_left_out_of_the_analysis_and_exported_untouched() {
    let mut asset = walk();
    let motion = (0..asset.clips[0].frame_count).map(|frame| asset.clips[0].pose(frame));
    let poses: Vec<_> = [asset.skeleton.rest_pose()].into_iter().chain(motion).collect();
    asset.clips[0] = Clip::from_poses("walk", &poses, asset.clips[0].frame_time);
    let document = load("walk.bvh", bvh(&asset, PLAIN));
    let (with, without) = (fixed(&document), fixed(&load("walk.bvh", bvh(&walk(), PLAIN))));

    assert!((with.take.footing.floor.height - without.take.footing.floor.height).abs() < 0.002);
    assert!(with.take.footing.planted[Part::Toe].iter().all(|planted| !planted[0]));
    let reloaded = load("out.bvh", exported(&document, with.export_clip(), "out.bvh")).asset;
    assert_eq!(reloaded.clips[0].pose(0), document.asset.clips[0].pose(0));
    assert_ne!(reloaded.clips[0].pose(20), document.asset.clips[0].pose(20));
}

#[test]
fn keys_that_start_late_give_the_same_contacts_and_stay_late() {
    let mut glb = Glb::of(&walk());
    let on_time = fixed(&glb.load()).take.marks();
    let clip = &walk().clips[0];
    let late: Vec<f32> =
        (0..clip.frame_count).map(|frame| (2.0 + frame as f64 * clip.frame_time) as f32).collect();
    let (input, old) =
        (glb.floats(&late, "SCALAR"), glb.json["animations"][0]["samplers"][0]["input"].clone());
    let samplers = glb.json["animations"][0]["samplers"].as_array_mut().unwrap();
    samplers
        .iter_mut()
        .filter(|sampler| sampler["input"] == old)
        .for_each(|sampler| sampler["input"] = input.into());

    let document = glb.load();
    let bake = fixed(&document);
    assert!(!on_time.is_empty() && bake.take.marks() == on_time);
    let after = Glb::parse(&exported(&document, bake.export_clip(), "out.glb"));
    let new_input = after.json["animations"][0]["samplers"][0]["input"].as_u64().unwrap() as usize;
    assert!(new_input > input && after.json["accessors"][new_input]["min"][0] == 2.0);
}

/// `slip95` in cm for the usual leg, and `knee_pop`, of one clip that is provoked, fixed, exported
/// and reloaded. `None` where it does not travel.
fn after_round_trip(document: &Document, index: usize, extension: &str) -> Option<(f32, f32)> {
    let character = character(document);
    let mut settings = settings(&character, 1.25);
    settings.motion.add_travel = true;
    let provoked = take(&character, &document.asset.clips[index], &settings, &TakeChoices::default());
    if provoked.speed < 0.2 * character.scale() {
        return None;
    }
    let bake = Bake::solve(provoked, Method::Offline, &settings);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out").with_extension(extension);
    let export = Export {
        clips: vec![(index, bake.export_clip())],
        world_from_model: character.world_from_model,
        fallback_model: None,
    };
    formats::export(document, &export, &path, false).unwrap();

    let reloaded = formats::open(path).unwrap();
    let clips = &reloaded.asset.clips;
    let character = self::character(&reloaded);
    let options = TakeChoices { contacts: Some(bake.take.marks()), ..TakeChoices::default() };
    let again =
        take(&character, &clips[index.min(clips.len() - 1)], &self::settings(&character, 1.0), &options);
    let slip95 = again.report().get(Figure::Slip95).unwrap_or(f32::NAN);
    Some((slip95 / character.scale(), bake.report.get(Figure::KneePop).unwrap_or(f32::NAN)))
}

/// Whether the feet pass each other by half a leg, as in any walk or run.
fn swings_its_feet(document: &Document, clip: &Clip) -> bool {
    let character = character(document);
    let tracks = footlock::rig::LegTracks::new(&character, clip);
    let apart = |frame: usize| {
        footlock::internals::math::horizontal(tracks.legs[0][frame].ankle - tracks.legs[1][frame].ankle)
    };
    (0..clip.frame_count).any(|frame| apart(frame).distance(apart(0)) > 0.5 * character.leg_length)
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_walk_and_run_but_the_known_misses_stays_planted_through_an_export() {
    let (mut checked, mut misses) = (0, Vec::new());
    for (name, _, document) in crate::corpus::files().filter(|(_, facts, _)| facts["leg_count"] != 0) {
        // With no toe or tip, the point that is locked comes from the mesh, which a BVH does not have.
        let has_toes = guess(&document.asset).rig.legs.iter().all(|leg| leg.toe.or(leg.toe_end).is_some());
        let extensions = if has_toes { &["glb", "bvh"][..] } else { &["glb"] };
        for (index, clip) in document.asset.clips.iter().enumerate() {
            // A file's only clip is seldom named for its gait, so its travel decides.
            let is_gait =
                ["walk", "run", "jog", "sprint"].iter().any(|gait| clip.name.to_lowercase().contains(gait));
            let is_candidate = is_gait || (document.asset.clips.len() == 1 && clip.frame_count < 1000);
            for &extension in extensions.iter().filter(|_| is_candidate) {
                let Some((slip95, knee_pop)) = after_round_trip(&document, index, extension) else {
                    let must_travel = (is_gait || clip.duration() < 3.0) && swings_its_feet(&document, clip);
                    misses.extend(must_travel.then(|| format!("{name}, {}: no travel was found", clip.name)));
                    continue;
                };
                let line = format!(
                    "{name}, {} as {extension}: slip95 {slip95:.3} cm, knee_pop {knee_pop:.1}°",
                    clip.name
                );
                println!("{line}");
                checked += 1;
                misses.extend((slip95.is_nan() || slip95 >= 0.5).then_some(line));
            }
        }
    }
    misses.retain(|miss| !KNOWN_MISSES.iter().any(|known| miss.starts_with(known)));
    assert!(checked > 50 && misses.is_empty(), "of {checked}: {misses:#?}");
}
