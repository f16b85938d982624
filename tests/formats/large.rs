//! Files too large to be held in memory behave as small ones do.

use footlock::anim::Clip;
use footlock::formats::Document;
use footlock::glam::Quat;
use footlock::internals::formats;

use crate::support::{export_of, turned};

const JOINTS: usize = 100;
/// As BVH or as GLB, that makes more than 64 MiB.
const FRAMES: usize = 45_000;

fn long_bvh() -> String {
    let joint =
        |joint| format!("JOINT j{joint}\n{{\nOFFSET 0 0.1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n}}\n");
    let joints: String = (0..JOINTS).map(joint).collect();
    let row = |frame: usize| {
        (0..3 * JOINTS)
            .map(|column| format!("{}.500000", (frame + column) % 40))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let rows: String = (0..40).map(|frame| row(frame) + "\r\n").collect();
    let rows = rows.repeat(FRAMES / 40);
    format!(
        "\u{feff}HIERARCHY\nROOT root\n{{\nOFFSET 0 0 0\n{joints}}}\nMOTION\nFrames: {FRAMES}\nFrame Time: 0.01\n{rows}"
    )
}

#[track_caller]
fn assert_same_turns(found: &Clip, wanted: &Clip) {
    assert_eq!((found.frame_count, found.joints.len()), (FRAMES, wanted.joints.len()));
    for frame in (0..FRAMES).step_by(97).chain([FRAMES - 1]) {
        for (found, wanted) in found.pose(frame).iter().zip(wanted.pose(frame)) {
            assert!(found.rotation.dot(wanted.rotation).abs() > 1.0 - 1e-6, "frame {frame}");
        }
    }
}

#[test]
fn a_large_file_is_exported_whole_after_its_source_is_overwritten() {
    let (folder, text) = (tempfile::tempdir().unwrap(), long_bvh());
    let open = |name: &str| {
        let path = folder.path().join(name);
        assert!(path.metadata().unwrap().len() > 64 << 20, "{name} is not large");
        let document = formats::open(&path).unwrap();
        std::fs::write(path, "overwritten").unwrap();
        document
    };
    let change = |document: &Document, name: &str| {
        let solved =
            turned(&document.asset.clips[0], 7, |frame| Quat::from_rotation_x((frame as f32 / 300.0).sin()));
        formats::export(
            document,
            &export_of(document, vec![(0, solved.clone())]),
            folder.path().join(name),
            false,
        )
        .unwrap();
        let reopened = open(name);
        assert_same_turns(&reopened.asset.clips[0], &solved);
        reopened
    };
    std::fs::write(folder.path().join("a.bvh"), &text).unwrap();
    let source = open("a.bvh");
    assert_eq!(source.asset.clips, formats::from_bytes("a.bvh", text).unwrap().asset.clips);
    change(&source, "b.bvh");
    change(&change(&source, "c.glb"), "d.glb");
}

#[test]
fn a_fault_late_in_a_large_file_names_its_line() {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), long_bvh());
    let (path, place) = (folder.path().join("a.bvh"), text.len() - 5000);
    let line = text[..place].lines().count();
    text.insert(place, 'x');
    std::fs::write(&path, text).unwrap();
    let error = formats::open(path).unwrap_err().to_string();
    assert!(error.contains(&format!("line {line}: expected a finite number")), "{error}");
}
