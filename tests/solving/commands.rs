//! `contacts`, `fix` and `settings`, through the real binary.

use std::path::Path;
use std::process::Command;

use footlock::formats::read_contacts;
use footlock::measure::Figure;
use footlock::settings::Method;

use crate::assert_under;
use crate::subject::{Subject, figure};

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.glb");

/// The exit code, and all that was printed.
fn footlock(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_footlock")).current_dir(folder).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_sliding_bvh_comes_out_planted() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| footlock(folder.path(), arguments);
    assert_eq!(
        run(&[
            "fix",
            DEMO,
            "--clip",
            "TurnAndStop",
            "--root-scale",
            "1.25",
            "--method",
            "none",
            "-o",
            "in.bvh"
        ])
        .0,
        0
    );
    assert_eq!(run(&["contacts", "in.bvh", "-o", "in.json"]).0, 0);
    assert_eq!(run(&["fix", "in.bvh", "--contacts", ".", "-o", "out.bvh"]).0, 0);
    let slip = |file: &str| {
        let subject = Subject::new(&footlock::formats::open(folder.path().join(file)).unwrap().asset, "");
        figure(
            &subject.given(read_contacts(folder.path().join("in.json")).unwrap()).bake(Method::None),
            Figure::Slip,
        )
    };
    assert!(slip("in.bvh") > 10.0);
    assert_under!(slip("out.bvh"), 0.05);

    for (arguments, words) in [
        (&["fix", "in.bvh", "-o", "out.bvh"][..], "--force"),
        (&["fix", "in.bvh", "-o", "new.bvh", "--set", "offline.step=3"], "offline.steps"),
        (&["fix", "in.bvh", "-o", "new.bvh", "--root-scale", "3"], "nearest valid value is 2"),
        (&["contacts", DEMO, "-o", "new.json"], "--clip"),
    ] {
        let (code, printed) = run(arguments);
        assert!(code == 2 && printed.contains(words), "{printed}");
    }
}

#[test]
fn bad_contacts_are_named() {
    for (text, words) in [
        (r#"{"version": 3, "spans": []}"#, "newer footlock"),
        (r#"{"version": 1, "contacts": [{"foot": "left", "start": 2, "end": 1}]}"#, "contact 1"),
        ("{\"version\": 1,\n\"contacts\": [{\"foot\": \"left\"}]}", "line 2"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let error = footlock::formats::read_contacts(&file).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_settings_page_is_current() {
    assert_eq!(
        footlock(Path::new("."), &["settings"]).1,
        include_str!("../../docs/settings.md").replace("\r\n", "\n")
    );
}
