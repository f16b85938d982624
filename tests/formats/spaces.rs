//! Files whose up axis, unit or frame time is not the usual one.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use crate::commands::Folder;
use crate::support::biped::{PLAIN, Style, bvh};
use crate::support::{assert_near, corpus, demo_capture, edited, guess, place, sliding_capture};
use footlock::anim::Asset;
use footlock::glam::{Quat, Vec3};
use footlock::rig::Character;
use footlock::warning::{Warning, WarningKind};
use footlock::{Pipeline, formats};
use serde_json::{Value, json};

const AXES: [(&str, Vec3); 6] = [
    ("y", Vec3::Y),
    ("z", Vec3::Z),
    ("x", Vec3::X),
    ("-x", Vec3::NEG_X),
    ("-y", Vec3::NEG_Y),
    ("-z", Vec3::NEG_Z),
];

fn turned(asset: Asset, turn: Quat) -> Asset {
    edited(asset, |_, pose| {
        (pose[0].translation, pose[0].rotation) = (turn * pose[0].translation, turn * pose[0].rotation)
    })
}

/// The guessed up axis, and whether a warning doubts it.
fn up_of(asset: Asset) -> (&'static str, bool) {
    let character = Character::new(Arc::new(asset), &Default::default()).unwrap();
    let doubts = |warning: &Warning| {
        warning.to_string().contains("taken to be up, but") && warning.kind == WarningKind::UpAxis(None)
    };
    (character.detected.up.name(), character.detected.warnings.iter().any(doubts))
}

fn info(text: String, options: &str) -> Value {
    Folder::with(&[("a.bvh", text.into())]).json(&format!("info a.bvh --json{options}"), 0)
}

#[test]
fn one_walk_gets_one_fix_whichever_axis_is_up_and_keeps_that_axis() {
    let (walk, mut fixes) = (sliding_capture("Walk"), Vec::new());
    for (name, up) in AXES {
        let turn = Quat::from_rotation_arc(Vec3::Y, up);
        let folder = Folder::with(&[("a.bvh", bvh(&walk, Style { turn, ..PLAIN }).into())]);
        let guessed = folder.json("info a.bvh --json", 0);
        assert_eq!(guessed["up"], name);
        assert_eq!(guessed["warnings"] == json!([]), name == "y" || name == "z", "{guessed}");
        assert_eq!(folder.run(&format!("fix a.bvh --up {name} -o b.bvh"), 0).1, "");
        folder.run("check a.bvh --max sole_slide=20", 1);
        folder.run("check b.bvh --max sole_slide=1", 0);
        let fixed = formats::open(folder.at("b.bvh")).unwrap().asset;
        fixes.push([40, 130, 220].map(|frame| turn.inverse() * place(&fixed, "LeftToes", frame) / 100.0));
    }
    for (found, wanted) in fixes.iter().flat_map(|fix| fix.iter().zip(fixes[0])) {
        assert_near(*found, wanted, 0.001);
    }
}

#[test]
fn a_chosen_axis_stands_and_is_doubted_if_the_motion_speaks_against_it() {
    let folder = Folder::with(&[("a.bvh", bvh(&demo_capture("Walk"), PLAIN).into())]);
    let chosen = folder.json("info a.bvh --json --up -Z", 0);
    assert!(chosen["up"] == "-z" && chosen["warnings"][0].as_str().unwrap().contains("does not stand"));
    assert!(folder.run("info a.bvh --up w", 2).1.contains("x, y, z, -x, -y or -z"));
    let project = "version = 2\nfiles = ['a.bvh']\nsources.'a.bvh'.rig.up = '-x'";
    std::fs::write(folder.at("a.footlock"), project).unwrap();
    assert_eq!(folder.json("info a.footlock --json", 0)["up"], "-x");
}

#[test]
fn lying_or_upside_down_the_up_axis_is_right_or_the_doubt_is_stated() {
    // How far the body is tipped back, how high its hips are, and the share of the clip that it stands for.
    for (tip, height, standing) in
        [(FRAC_PI_2, 0.1, 0.0), (-FRAC_PI_2, 0.12, 0.0), (FRAC_PI_2, 0.1, 0.15), (PI, 0.8, 0.0)]
    {
        let idle = demo_capture("Idle");
        let first = (standing * idle.clips[0].frame_count as f32) as usize;
        let tipped = edited(idle, |frame, pose| {
            if frame >= first {
                (pose[0].rotation, pose[0].translation.y) =
                    (Quat::from_rotation_x(-tip) * pose[0].rotation, height);
            }
        });
        assert_eq!(up_of(tipped.clone()).0, "y", "tipped by {tip}");
        let (found, is_doubted) = up_of(turned(tipped, Quat::from_rotation_x(FRAC_PI_2)));
        assert!(found == "z" || is_doubted, "tipped by {tip}, Z up is silently taken for {found}");
    }
}

#[test]
fn a_rig_far_from_a_person_s_size_has_its_guessed_unit_stated() {
    let walk = demo_capture("Walk");
    for (units_per_metre, stated) in [
        (1.0, None),
        (100.0, None),
        (1000.0, Some("0.001 m")),
        (0.05, Some("20 m")),
        (400.0, Some("0.0025 m")),
    ] {
        let text = bvh(&walk, Style { units_per_metre, ..PLAIN });
        let warnings = info(text.clone(), "")["warnings"].to_string();
        assert!(
            stated.map_or(warnings == "[]", |unit| warnings.contains(unit) && warnings.contains("--unit")),
            "{warnings}"
        );
        assert_eq!(info(text, &format!(" --unit {}", units_per_metre.recip()))["warnings"], json!([]));
    }
}

#[test]
fn a_frame_time_that_is_four_times_off_gets_a_warning_that_gives_the_rate() {
    for (clip, factor, words) in [
        ("Walk", 4.0, "too slowly"),
        ("Walk", 0.25, "too fast"),
        ("Run", 4.0, "too slowly"),
        ("Run", 0.25, "too fast"),
    ] {
        let mut asset = demo_capture(clip);
        asset.clips[0].frame_time *= factor;
        let warnings = info(bvh(&asset, PLAIN), "")["warnings"].to_string();
        assert!(warnings.contains(words) && warnings.contains("--fps 60"), "{clip} × {factor}: {warnings}");
        assert_eq!(info(bvh(&asset, PLAIN), " --fps 60")["warnings"], json!([]));
    }
    assert_eq!(Pipeline::from_document(footlock::demo::open()).unwrap().warnings(), []);
}

/// Every BVH file of the corpus, crawls included.
fn captures() -> impl Iterator<Item = (String, Asset)> {
    let files =
        ["bvh", "floor", "plates"].into_iter().flat_map(|it| std::fs::read_dir(corpus().join(it)).unwrap());
    let files = files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "bvh"));
    files.map(|path| (path.display().to_string(), Asset::clone(&formats::open(path).unwrap().asset)))
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_captures_on_any_axis_are_read_right_or_doubted() {
    let (mut count, mut wrong) = (0, Vec::new());
    for (file, asset) in captures() {
        assert!(!up_of(asset.clone()).1, "{file} is doubted as it came");
        let upright = guess(&asset).up.to_y_up();
        for (name, up) in AXES {
            let (found, is_doubted) =
                up_of(turned(asset.clone(), Quat::from_rotation_arc(Vec3::Y, up) * upright));
            assert!(found == name || is_doubted, "{file}: {name} is silently taken for {found}");
            wrong.extend((found != name).then(|| format!("{file}: {name} as {found}")));
            count += 1;
        }
    }
    assert!(20 * wrong.len() < count, "of {count}: {wrong:#?}");
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_gaits_are_doubted_at_a_wrong_rate_and_no_file_at_its_own() {
    let doubt = |document| {
        Pipeline::from_document(document)
            .unwrap()
            .warnings()
            .iter()
            .any(|it| it.to_string().contains("judging by"))
    };
    for (name, _, document) in crate::corpus::files() {
        assert!(!doubt(document), "{name}");
    }
    for name in ["accad_run_to_walk", "cmu_01_01_jumps", "cmu_02_01_walk", "cmu_12_01_walk", "gmd_walk"] {
        let document = formats::open(corpus().join(format!("bvh/{name}.bvh"))).unwrap();
        for factor in [0.25, 4.0] {
            assert!(
                doubt(document.with_frame_rate(factor * document.asset.clips[0].fps()).unwrap()),
                "{name} × {factor}"
            );
        }
    }
}
