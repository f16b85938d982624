//! Heels and other parts in contact files, GLB marks and projects, and the figures of the whole foot.

use std::collections::HashMap;

use crate::commands::Folder;
use crate::crawl::on_all_fours;
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::{demo_capture, demo_walk_bvh, edited, place};
use footlock::anim::Part;
use footlock::measure::{Figure, Verdict};
use footlock::settings::{Hold, Preset};
use footlock::{Pipeline, formats};
use serde_json::{Value, json};

const EVERY_PART: &str = r#"{"version": 2, "contacts": [
    {"foot": "left", "start": 0.3, "end": 0.6},
    {"foot": "left", "part": "heel", "start": 0.1, "end": 0.4},
    {"foot": "right", "part": "hand", "start": 1, "end": 2, "intended": true}]}"#;

/// `walk.bvh`, whose feet are still, and `fast.bvh`, whose root is a quarter too fast.
fn walks() -> Folder {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("parts.json", EVERY_PART.into())]);
    folder.run("fix walk.bvh --root-scale 1.25 --method none -o fast.bvh", 0);
    folder
}

fn stored_version(folder: &Folder, name: &str) -> Value {
    Glb::parse(&std::fs::read(folder.at(name)).unwrap()).json["animations"][0]["extras"]["footlock"]["version"].clone()
}

fn rows(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.at(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_contacts_file_names_its_parts() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |text: &str| {
        std::fs::write(&file, text).unwrap();
        formats::read_contacts(&file)
    };
    let marks = read(EVERY_PART).unwrap();
    assert_eq!(marks.iter().map(|it| it.part).collect::<Vec<_>>(), [Part::Toe, Part::Heel, Part::Hand]);

    for (text, cause) in [
        (EVERY_PART.replace("heel", "ankle"), "`heel`"),
        (EVERY_PART.replace(": 2, \"contacts", ": 3, \"contacts"), "newer"),
    ] {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn contacts_writes_all_parts_unless_asked_for_toes() {
    let folder = walks();
    let written = |line: &str| -> Value {
        folder.run(&format!("contacts walk.bvh --contacts parts.json -o out.json --force{line}"), 0);
        serde_json::from_str(&folder.text("out.json")).unwrap()
    };
    let (toes, all) = (written(" --parts toe"), written(""));
    assert!(
        toes["version"] == 2
            && toes["contacts"].as_array().unwrap().len() == 1
            && toes["contacts"][0]["part"] == "toe",
        "{toes}"
    );
    assert!(
        all["version"] == 2 && all["contacts"][1]["part"] == "heel" && all["contacts"][2]["intended"] == true,
        "{all}"
    );
    folder.run("contacts walk.bvh --parts all -o out.csv", 0);
    let found = rows(&folder, "out.csv");
    // A stance across the loop's seam has a second row, from the start.
    let count = |part: &str| found.iter().filter(|row| row["part"] == part && row["start"] != "0").count();
    assert!(count("toe") == 8 && count("heel") >= 8, "{found:?}");
}

#[test]
fn an_export_stores_every_part_that_was_held() {
    let folder = walks();
    let marks = |name: &str| Pipeline::open(folder.at(name)).unwrap().take(0).unwrap().marks();
    folder.run("fix walk.bvh --contacts parts.json -o new.glb", 0);
    folder.run("fix new.glb -o patched.glb", 0);
    for name in ["new.glb", "patched.glb"] {
        let parts: Vec<_> = marks(name).iter().map(|it| it.part).collect();
        assert_eq!(
            (parts, stored_version(&folder, name)),
            (vec![Part::Toe, Part::Heel, Part::Hand], json!(2))
        );
    }
    folder.run("fix new.glb --hold toe -o toes.glb", 0);
    assert_eq!((marks("toes.glb").len(), stored_version(&folder, "toes.glb")), (1, json!(2)));
}

#[test]
fn a_version_1_project_holds_toes_as_it_did_and_a_version_2_one_the_sole() {
    let folder = walks();
    let fixed = |source: &str, options: &str| {
        folder.run(&format!("fix {source} -o out.bvh --force{options}"), 0);
        folder.text("out.bvh")
    };
    for version in [1, 2] {
        std::fs::write(
            folder.at(format!("v{version}.footlock")),
            format!("version = {version}\nfiles = ['fast.bvh']"),
        )
        .unwrap();
    }
    let (toes, soles) = (fixed("fast.bvh", " --hold toe"), fixed("fast.bvh", ""));
    assert!(toes != soles && fixed("v1.footlock", "") == toes && fixed("v2.footlock", "") == soles);
    assert!(fixed("v1.footlock", " --hold sole") == soles);
    // So does a version 1 contacts file.
    folder.run("contacts fast.bvh --parts toe -o toes.json", 0);
    assert!(
        fixed("fast.bvh", " --contacts toes.json") == fixed("fast.bvh", " --contacts toes.json --hold toe")
    );

    std::fs::write(
        folder.at("v1.footlock"),
        "version = 1\nfiles = ['fast.bvh']\nsettings.hold.part = 'sole'",
    )
    .unwrap();
    assert_eq!(Pipeline::open(folder.at("v1.footlock")).unwrap().settings().hold.part, Hold::Sole);
    assert_eq!(Preset::from_toml("version = 1\n[runtime]\nlead = 0.1").unwrap().settings.runtime.lead, 0.1);
}

#[test]
fn a_project_edits_the_part_that_it_names() {
    let project = "version = 2\nfiles = ['walk.bvh']\n[sources.'walk.bvh'.clips.walk]\n\
                   edits = [{ foot = 'left', part = 'heel', start = 0, end = 99, kind = 'free' }]";
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("a.footlock", project.into())]);
    let pipeline = Pipeline::open(folder.at("a.footlock")).unwrap();
    let take = pipeline.take(0).unwrap();
    let counts = Part::SOLE.map(|part| take.footing.contacts[part].legs[0].len());
    assert!(counts[0] == 0 && counts[1] >= 4 && pipeline.warnings().is_empty(), "{counts:?}");
}

#[test]
fn loop_overrules_the_guess() {
    let folder = walks();
    let loops = |options: &str| {
        folder.json(&format!("info walk.bvh --json{options}"), 0)["clips"][0]["loops"] == true
    };
    assert!(loops("") && !loops(" --loop off") && loops(" --loop ON"));
    assert!(folder.run("info walk.bvh --loop maybe", 2).1.contains("auto, on, off"));
}

#[test]
fn check_gives_a_verdict_and_flaws_that_the_written_file_bears_out() {
    let folder = walks();
    let clip = &folder.json("check fast.bvh --json --csv r.csv --html r.html", 0)["clips"][0];
    assert_eq!(
        [&clip["verdict"], &clip["fixed_verdict"], &clip["fixed_flaws"]],
        [&json!("poor"), &json!("good"), &json!([])]
    );
    // The feet go 0.3 m/s too fast.
    assert!((clip["figures"]["sole_slide"].as_f64().unwrap() - 30.0).abs() < 1.5, "{}", clip["figures"]);
    let flaw = &clip["flaws"][0];
    assert!(flaw["kind"] == "slip" && flaw["size"] == clip["figures"]["sole_slip"], "{flaw}");
    let place = format!(
        "{}, frames {} to {}",
        flaw["foot"].as_str().unwrap(),
        flaw["start_frame"],
        flaw["end_frame"]
    );
    let row = &rows(&folder, "r.csv")[0];
    assert!(
        row["verdict"] == "poor" && row["fixed_verdict"] == "good" && row["flaws"].contains(&place),
        "{row:?}"
    );
    assert!(folder.run("check fast.bvh", 0).0.contains(&place) && folder.text("r.html").contains(&place));

    let promised = clip["fixed"]["sole_slide"].as_f64().unwrap();
    assert!(folder.run("fix fast.bvh -o fixed.bvh", 0).0.contains(&format!("-> {promised:.2} cm/s")));
    let written = Pipeline::open(folder.at("fixed.bvh")).unwrap().check().unwrap().remove(0);
    assert!(written.verdict() == Verdict::Good && written.report().flaws.is_empty());
    assert!((f64::from(written.sole_slide().unwrap()) - promised).abs() < 0.05);
    assert!(
        written.fault_over(Figure::SoleSlide, 2.0).is_none()
            && written.fault_over(Figure::SoleSlide, -1.0).is_some()
    );
}

#[test]
fn finding_no_contacts_does_not_hide_a_slide() {
    let folder = walks();
    std::fs::write(folder.at("none.json"), r#"{"version": 2, "contacts": []}"#).unwrap();
    let said = folder.run("fix fast.bvh --contacts none.json -o out.bvh", 0).0;
    assert!(said.contains("poor -> poor") && said.contains("no contacts were found"), "{said}");
    folder.run("check fast.bvh --contacts none.json --max fixed.sole_slide=2", 1);
}

#[test]
fn max_limits_any_figure_of_the_clip_or_of_its_fix() {
    let folder = walks();
    for (options, exit_code, words) in [
        ("walk.bvh --max sole_slide=2 --max Sole-Slip=1cm", 0, ""),
        ("fast.bvh --max sole_slide=99 --max sole_slip=2", 1, "has a sole_slip of"),
        ("fast.bvh --max fixed.sole_slip=2", 0, ""),
        ("fast.bvh --max knee_change=0.01", 1, "once fixed has a knee_change"),
        ("fast.bvh --max knee_change=1 --method none", 2, "needs a --method"),
        ("fast.bvh --max locks_refused=0", 2, "--method runtime"),
        ("fast.bvh --max sole_side=2", 2, "sole_slide, sole_slip"),
        ("fast.bvh --max sole_slide", 2, "KEY=VALUE"),
        ("fast.bvh --max sole_slide=nan", 2, "a number"),
    ] {
        let errors = folder.run(&format!("check {options}"), exit_code).1;
        assert!(errors.contains(words), "{options}: {errors}");
    }
}

#[test]
fn what_cannot_be_measured_is_said_and_fails_a_limit_only_where_it_should_have_been() {
    let walk = String::from_utf8(demo_walk_bvh()).unwrap();
    let (hierarchy, motion) = walk.split_once("Frames:").unwrap();
    let lines: Vec<_> = motion.lines().collect();
    let pose = format!("{hierarchy}Frames: 1\n{}\n{}\n", lines[1], lines[2]);
    let folder = Folder::with(&[
        ("pose.bvh", pose.into()),
        ("slow.bvh", walk.replace(lines[1], "Frame Time: 30").into()),
    ]);
    let clip = &folder.json("check pose.bvh --json --max sole_slide=2", 0)["clips"][0];
    assert!(clip["verdict"] == "unmeasured" && clip["figures"]["sole_slide"].is_null(), "{clip}");
    for line in ["check pose.bvh", "fix pose.bvh -o out.bvh"] {
        assert!(folder.run(line, 0).0.contains("could not be measured"), "{line}");
    }
    assert_eq!(folder.json("check slow.bvh --json", 0)["clips"][0]["causes"], json!([]));
    assert!(folder.run("check slow.bvh --max sole_slide=999", 1).1.contains("cannot be measured"));
}

#[test]
fn a_trace_shows_a_still_heel_while_it_is_locked() {
    let folder = walks();
    folder.run("trace fast.bvh -o t.csv", 0);
    let left: Vec<_> = rows(&folder, "t.csv").into_iter().filter(|row| row["foot"] == "left").collect();
    let locked: Vec<_> =
        left.windows(2).filter(|pair| pair.iter().all(|row| row["heel_state"] == "locked")).collect();
    assert!(locked.len() > 50, "{}", locked.len());
    for pair in locked {
        let step = |column: &str| {
            (pair[1][column].parse::<f32>().unwrap() - pair[0][column].parse::<f32>().unwrap()).abs()
        };
        assert!(
            pair[0]["heel_contact"] == "1"
                && step("sole_heel_z") > 0.003
                && step("solved_sole_heel_z") < 0.001,
            "{pair:?}"
        );
    }
    folder.run("trace fast.bvh --hold toe -o toes.csv", 0);
    assert!(
        rows(&folder, "toes.csv").iter().all(|row| row["heel_contact"] == "0" && row["heel_state"] == "free")
    );
}

#[test]
fn hands_and_knees_are_written_as_contacts_and_held_when_given_back() {
    let folder = Folder::with(&[("crawl.glb", Glb::of(&on_all_fours(0.1)).bytes())]);
    folder.run("contacts crawl.glb --parts all -o all.json", 0);
    let mut found: Value = serde_json::from_str(&folder.text("all.json")).unwrap();
    for (foot, part) in [("left", "hand"), ("right", "hand"), ("left", "knee"), ("right", "knee")] {
        let is_wanted = |it: &Value| it["foot"] == foot && it["part"] == part;
        assert!(found["contacts"].as_array().unwrap().iter().any(is_wanted), "{found}");
    }
    folder.run("contacts crawl.glb --contacts all.json --parts all -o again.json", 0);
    assert_eq!(folder.text("again.json"), folder.text("all.json"));

    let said = folder.run("fix crawl.glb -o out.glb", 0).0;
    assert!(said.contains("also held: 2 hand contacts and 2 knee contacts"), "{said}");
    let drifts = |contacts: &str| {
        folder.run(&format!("fix crawl.glb --contacts {contacts} -o out.glb --force"), 0);
        let fixed = formats::open(folder.at("out.glb")).unwrap().asset;
        ["LeftHand", "RightLowerLeg"].map(|joint| place(&fixed, joint, 5).distance(place(&fixed, joint, 55)))
    };
    assert!(drifts("all.json").iter().all(|&drift| drift < 0.01), "{:?}", drifts("all.json"));
    found["contacts"].as_array_mut().unwrap().iter_mut().for_each(|it| it["intended"] = true.into());
    std::fs::write(folder.at("meant.json"), found.to_string()).unwrap();
    assert!(drifts("meant.json").iter().all(|&drift| drift > 0.07), "{:?}", drifts("meant.json"));
}

#[test]
fn the_stand_in_body_of_an_export_changes_no_figure() {
    let folder = Folder::with(&[(
        "low.bvh",
        bvh(&edited(demo_capture("Walk"), |_, pose| pose[0].translation.y -= 0.04), PLAIN).into(),
    )]);
    let promised = folder.json("check low.bvh --root-scale 1.25 --json", 0)["clips"][0]["fixed"].take();
    let own = Pipeline::open(folder.at("low.bvh")).unwrap().character().feet[0].clone();
    for name in ["out.glb", "out.fbx"] {
        folder.run(&format!("fix low.bvh --root-scale 1.25 -o {name}"), 0);
        let written = Pipeline::open(folder.at(name)).unwrap();
        let foot = &written.character().feet[0];
        assert!(
            !written.document().asset.model.meshes.is_empty()
                && foot.flat_frame.is_some() == own.flat_frame.is_some()
        );
        let checked = written.check().unwrap().remove(0);
        for figure in [Figure::SoleSlide, Figure::SoleSlip, Figure::SoleSink] {
            let gap =
                f64::from(checked.report().get(figure).unwrap()) - promised[figure.key()].as_f64().unwrap();
            assert!(gap.abs() < 0.05, "{name}: {} is off by {gap}", figure.key());
        }
    }
}
