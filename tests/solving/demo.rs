//! The demo shows what it claims to: a foot that rolls, a rough clip that is mended, and another body.

use std::path::Path;
use std::process::{Command, Output};

use crate::assert_under;
use crate::repairs::repairs;
use crate::rough::clean_clips;
use crate::subject::Subject;
use crate::truth::{Truth, points};
use footlock::bake::Bake;
use footlock::internals::math::angle_between;
use footlock::measure::Verdict;
use footlock::repair::RepairStage;
use footlock::settings::Method;
use footlock::{Pipeline, formats};

const ROUGH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo_rough.bvh");

#[test]
fn the_walk_lands_on_its_heel_and_leaves_over_bent_toes_before_and_after_a_fix() {
    let clean = Subject::demo("Walk");
    for walk in [clean.bake(Method::None), clean.sliding(1.25).bake(Method::Offline)] {
        let paths = points(&walk);
        // The left foot strikes on frame 66.
        let heights_cm = |frame: usize| [&paths[0], &paths[1]].map(|path| 100.0 * path[frame].y);
        let [strike, flat, rise] = [66, 80, 103].map(heights_cm);
        assert!(strike[0] < 1.0 && strike[1] > 4.0, "{strike:?}");
        assert!(flat[0] < 0.5 && flat[1] < 0.5, "{flat:?}");
        assert!(rise[0] > 10.0 && rise[1] < 1.5, "{rise:?}");
        let leg = walk.tracks.legs[0][103];
        assert!(angle_between(leg.sole_forward, leg.toe_end - leg.toe).to_degrees() > 30.0);
    }
}

#[test]
fn the_default_fix_brings_the_rough_clip_back_to_the_one_that_was_spoilt() {
    let [_, clean] = clean_clips();
    let (truth, mut pipeline) = (Truth::of(&clean), Pipeline::open(ROUGH).unwrap());
    assert_eq!(pipeline.warnings(), []);
    let fixed = pipeline.fix().unwrap().bakes()[0].clone();
    let rough = pipeline.set_method(Method::None).fix().unwrap().bakes()[0].clone();
    assert_eq!([rough.report.verdict, fixed.report.verdict], [Verdict::Poor, Verdict::Good]);
    for stage in [RepairStage::Glitches, RepairStage::Jitter, RepairStage::Root, RepairStage::Floor] {
        assert!(repairs(&fixed.source).iter().any(|repair| repair.stage == stage), "{stage:?}");
    }
    let errors =
        |bake: &Bake| [truth.slide(bake), truth.hover(bake), truth.path_error(bake), truth.pose_error(bake)];
    // The limits that each fault meets by itself.
    for (index, limit) in [2.0, 0.5, 12.0, 8.0].into_iter().enumerate() {
        assert!(errors(&rough)[index] > 2.0 * limit, "{:?}", errors(&rough));
        assert_under!(errors(&fixed)[index], limit, errors(&fixed));
    }
}

fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
    command.current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

#[test]
fn the_written_demo_goes_onto_a_robot_that_is_built_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join("try").join(name);
    assert!(run(folder.path(), "write-demo try").status.success());
    let mut pipeline = Pipeline::open(at("demo.glb")).unwrap();
    let figure = pipeline.character().clone();
    pipeline.set_character(at("robot.glb")).unwrap();
    let robot = pipeline.character();
    assert!(robot.leg_length < 0.65 * figure.leg_length && pipeline.warnings().is_empty());
    let mut bones = figure.skeleton().joints.iter().filter(|joint| joint.is_bone);
    assert!(bones.all(|joint| robot.skeleton().find(&joint.name).is_none()));
    assert!(pipeline.fix().unwrap().bakes().iter().all(|bake| bake.report.verdict == Verdict::Good));

    let fix = run(folder.path(), "fix try/rough.bvh --character try/robot.glb -o try/out.glb");
    assert!(fix.status.success() && formats::open(at("out.glb")).unwrap().asset.clips.len() == 1);
}

#[test]
fn writing_the_demo_replaces_nothing_unless_forced() {
    let folder = tempfile::tempdir().unwrap();
    let robot = folder.path().join("robot.glb");
    std::fs::write(&robot, "mine").unwrap();
    assert_eq!(run(folder.path(), "write-demo").status.code(), Some(2));
    assert!(std::fs::read(&robot).unwrap() == b"mine" && !folder.path().join("demo.glb").exists());
    assert!(run(folder.path(), "write-demo --force").status.success() && formats::open(robot).is_ok());
    assert!(run(folder.path(), "write-demo").status.success(), "its own files are not in its way");
}
