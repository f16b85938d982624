//! What the commands ask, what they leave alone, and what they say of many clips.

use footlock::glam::Vec3;

use crate::commands::Folder;
use crate::support::gltf::Glb;
use crate::support::{demo_capture, edited, load};

fn folder() -> Folder {
    let glide =
        edited(demo_capture("Idle"), |frame, pose| pose[0].translation += Vec3::X * 0.025 * frame as f32);
    let fast = |scale: f32| {
        edited(demo_capture("TurnAndStop"), |_, pose| pose[0].translation *= Vec3::new(scale, 1.0, scale))
    };
    let files = [("glide.glb", glide), ("fast.glb", fast(1.1)), ("faster.glb", fast(1.3))];
    Folder::with(&files.map(|(name, asset)| (name, Glb::of(&asset).bytes())))
}

#[test]
fn a_question_has_frames_and_two_answers_whose_flags_settle_it() {
    let folder = folder();
    let checked =
        |flags: &str| folder.json(format!("check glide.glb --json {flags}").trim_end(), 0)["clips"][0].take();
    let question = checked("")["questions"][0].take();
    assert_eq!((question["kind"].as_str(), question["frames"][0].as_u64()), (Some("glide"), Some(0)));
    folder.run("check glide.glb --html page.html", 0);
    let said = ["fix glide.glb -o out.glb", "check glide.glb", "check glide.glb fast.glb"]
        .map(|line| folder.run(line, 0).0);
    for (answer, moves) in [(0, false), (1, true)] {
        let flag = question["answers"][answer]["flag"].as_str().unwrap();
        assert!(said.iter().chain([&folder.text("page.html")]).all(|said| said.contains(flag)));
        let answered = checked(flag);
        assert_eq!(answered["questions"], serde_json::json!([]));
        assert_eq!(
            answered["fixed"]["pose_change"].as_f64().is_some_and(|moved| moved > 50.0),
            moves,
            "{flag}"
        );
    }
}

#[test]
fn a_fix_of_many_clips_ends_with_those_that_changed_most_and_has_the_verdicts_of_its_files() {
    let folder = folder();
    let said = folder.run("fix fast.glb faster.glb glide.glb -o out", 0).0;
    let list: Vec<&str> = said.split_once("Changed most").unwrap().1.lines().skip(1).collect();
    assert!(list[0].contains("faster.glb") && list[1].contains("fast.glb"), "{said}");
    for name in ["fast.glb", "faster.glb", "glide.glb"] {
        let [promised, written] = [name.to_owned(), format!("out/{name}")]
            .map(|file| folder.json(&format!("check {file} --json"), 0));
        assert_eq!(promised["clips"][0]["fixed_verdict"], written["clips"][0]["verdict"], "{name}");
    }
}

#[test]
fn a_clip_that_is_left_alone_keeps_its_poses_and_a_name_that_is_never_met_is_said() {
    let folder = folder();
    let (said, warned) = folder.run("fix faster.glb --leave-alone TAKE --leave-alone Wlak -o out.glb", 0);
    assert!(
        said.contains("left alone") && warned.contains("Wlak") && !warned.contains("TAKE"),
        "{said}{warned}"
    );
    let [was, now] =
        ["faster.glb", "out.glb"].map(|name| load(name, std::fs::read(folder.at(name)).unwrap()).asset);
    assert_eq!(was.clips[0].joints, now.clips[0].joints);
}
