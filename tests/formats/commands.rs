//! `info`, and `check` and `fix` over folders, as a user runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use footlock::anim::Clip;
use footlock::formats;
use serde_json::{Value, json};

use crate::support::biped::{PLAIN, bvh, walker};
use crate::support::gltf::Glb;
use crate::support::{demo_walk_bvh, load};

const HOSTILE_NAME: &str = "=1+1,\"<script>&";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, Vec<u8>)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            std::fs::create_dir_all(folder.at(name).parent().unwrap()).unwrap();
            std::fs::write(folder.at(name), bytes).unwrap();
        }
        folder
    }

    /// A clean walk, one that slides, a broken file, a prop, and files that are not animation.
    fn library() -> Self {
        let mut sliding = footlock::anim::Asset::clone(&load("a.bvh", demo_walk_bvh()).asset);
        let faster = |frame: usize| {
            let mut pose = sliding.clips[0].pose(frame);
            pose[0].translation.z *= 1.25;
            pose
        };
        let poses: Vec<_> = (0..sliding.clips[0].frame_count).map(faster).collect();
        sliding.clips[0] = Clip::from_poses(HOSTILE_NAME, &poses, sliding.clips[0].frame_time);
        Self::with(&[
            ("in/clean.bvh", demo_walk_bvh()),
            ("in/deep/sliding.glb", Glb::of(&sliding).bytes()),
            ("in/broken.bvh", b"HIERARCHY\n<b>".to_vec()),
            ("in/prop.glb", Glb::triangle().bytes()),
            ("in/._clean.bvh", vec![0; 9]),
            ("in/notes.txt", Vec::new()),
        ])
    }

    pub fn at(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.at(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Standard output and error.
    #[track_caller]
    pub fn run(&self, line: &str, exit_code: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(exit_code), "{line}: {error}");
        (out, error)
    }

    #[track_caller]
    pub fn json(&self, line: &str, exit_code: i32) -> Value {
        serde_json::from_str(&self.run(line, exit_code).0).unwrap()
    }
}

#[test]
fn info_gives_the_rig_and_clips_of_any_readable_file() {
    let folder = Folder::with(&[
        ("w.bvh", bvh(&walker(), PLAIN).into()),
        ("demo.bvh", demo_walk_bvh()),
        ("prop.glb", Glb::triangle().bytes()),
    ]);
    let info = folder.json("info w.bvh --json", 0);
    assert_eq!([&info["unit"], &info["up"], &info["pelvis"]], [&json!(0.01), &json!("y"), &json!("Hips")]);
    assert_eq!(
        info["legs"][0],
        json!({"name": "left", "hip": "LeftUpLeg", "knee": "LeftLeg", "heel": "LeftFoot", "toe": "LeftToe", "toe_end": null})
    );
    assert_eq!(folder.json("info w.bvh --json --unit in", 0)["basis"]["unit"], "user");

    let clip = &folder.json("info demo.bvh --json", 0)["clips"][0];
    assert!(
        clip["fps"] == 60.0
            && clip["loops"] == true
            && clip["in_place"] == false
            && (clip["speed"].as_f64().unwrap() - 1.2).abs() < 0.03
    );
    assert_eq!(folder.json("info prop.glb --json", 0)["legs"], json!([]));
    assert!(folder.run("info w.bvh --joints", 0).0.contains("\n  Hips\n    LeftUpLeg\n      LeftLeg\n"));
    assert!(folder.run("info gone.bvh", 2).1.contains("gone.bvh"));
}

#[test]
fn check_ranks_a_folder_and_goes_on_past_a_bad_file() {
    let folder = Folder::library();
    let (table, errors) = folder.run("check in --csv r.csv --html r.html", 2);
    assert!(
        errors.contains("broken.bvh: line 2") && errors.contains("skipped") && !errors.contains("._clean"),
        "{errors}"
    );
    assert!(table.find("sliding.glb").unwrap() < table.find("clean.bvh").unwrap());

    let page = folder.text("r.html");
    assert!(
        page.find("sliding.glb").unwrap() < page.find("clean.bvh").unwrap()
            && page.contains("broken.bvh: line 2")
    );
    assert!(
        page.contains("&lt;script&gt;&amp;")
            && !page.contains("<script")
            && !page.contains("<B>")
            && !page.contains("http")
    );
    assert_eq!(
        (page.matches("aria-label=\"Footprints\"").count(), page.matches("aria-label=\"Contacts\"").count()),
        (2, 2)
    );

    let report = folder.json("check in --json", 2);
    assert_eq!(report, folder.json("check in --json --jobs 1", 2));
    assert_eq!(
        (report["errors"].as_array().unwrap().len(), &report["clips"][1]["clip"]),
        (1, &json!(HOSTILE_NAME))
    );
    let rows: Vec<_> =
        csv::Reader::from_path(folder.at("r.csv")).unwrap().into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[2][1]), (3, format!("'{HOSTILE_NAME}").as_str()));
    assert_eq!(report["clips"][1]["figures"]["sole_slide"], rows[2][3].parse::<f64>().unwrap());
    let slip = folder.text("r.csv").split(',').position(|column| column == "slip").unwrap();
    assert_eq!(report["clips"][1]["figures"]["slip"], rows[2][slip].parse::<f64>().unwrap());
    assert!(folder.run("check in --html r.html", 2).1.contains("already exists"));
}

#[test]
fn max_slip_fails_a_build_on_sliding_and_on_travel_with_no_contacts() {
    let folder = Folder::library();
    std::fs::remove_file(folder.at("in/broken.bvh")).unwrap();
    let errors = folder.run("check in --max-slip 3", 1).1;
    assert!(errors.contains("sliding.glb") && !errors.contains("clean.bvh"), "{errors}");
    folder.run("check in --max-slip 50", 0);
    std::fs::write(folder.at("none.json"), r#"{"version": 1, "contacts": []}"#).unwrap();
    assert!(
        folder
            .run("check in/clean.bvh --max-slip 50 --contacts none.json", 1)
            .1
            .contains("no contacts to judge")
    );
}

#[test]
fn max_slip_never_passes_a_clip_whose_frame_time_is_absurd() {
    let walk = String::from_utf8(demo_walk_bvh()).unwrap();
    let stated = walk.lines().find(|line| line.starts_with("Frame Time")).unwrap();
    for (seconds, exit_code) in [(30.0, 1), (16.67, 1), (1.0, 1), (0.33, 1), (0.00017, 1), (0.033, 0)] {
        let folder =
            Folder::with(&[("a.bvh", walk.replace(stated, &format!("Frame Time: {seconds}")).into())]);
        let errors = folder.run("check a.bvh --max-slip 1000", exit_code).1;
        assert_eq!(errors.contains("cannot be measured"), exit_code == 1, "{seconds}: {errors}");
    }
}

#[test]
fn fix_mirrors_a_folder_and_its_results_pass_the_check() {
    let folder = Folder::library();
    assert!(folder.run("fix in -o in/fixed", 2).1.contains("broken.bvh"));
    folder.run("check in/fixed --max-slip 0.5", 0);
    folder.run("fix in -o in/fixed --force --format glb", 2);
    assert!(folder.at("in/fixed/deep/sliding.glb").exists() && !folder.at("in/fixed/fixed").exists());
    assert!(!formats::open(folder.at("in/fixed/clean.glb")).unwrap().asset.model.meshes.is_empty());
}

#[test]
fn fix_refuses_two_inputs_with_one_output_before_writing_either() {
    let folder = Folder::with(&[("a/walk.bvh", demo_walk_bvh()), ("b/Walk.bvh", demo_walk_bvh())]);
    assert!(folder.run("fix a b -o out --force", 2).1.contains("would both be written"));
    assert!(!folder.at("out").exists());
}

#[test]
fn a_borrowed_character_reaches_the_export() {
    let folder =
        Folder::with(&[("clip.bvh", bvh(&walker(), PLAIN).into()), ("body.glb", Glb::of(&walker()).bytes())]);
    folder.run("fix clip.bvh --character body.glb -o out.glb", 0);
    assert_eq!(formats::open(folder.at("out.glb")).unwrap().asset.model.meshes[0].positions.len(), 3);
}

#[test]
fn a_missing_folder_and_a_root_that_was_stopped_are_named() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    assert!(folder.run("fix walk.bvh -o nowhere/a.bvh", 2).1.contains("there is no folder nowhere"));
    assert!(folder.run("check walk.bvh --root-scale 0", 0).0.contains("too slow by 100%"));
    assert!(folder.run("check walk.bvh --set game.turn=90", 0).0.contains("Game conditions are on"));
}

#[test]
fn a_project_never_replaces_its_source() {
    let project = b"version = 1\nfiles = ['walk.bvh']".to_vec();
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("a.footlock", project)]);
    assert!(folder.run("fix a.footlock -o ./walk.bvh --force", 2).1.contains("would fix it twice"));
    assert!(folder.text("walk.bvh").as_bytes() == demo_walk_bvh());
}
