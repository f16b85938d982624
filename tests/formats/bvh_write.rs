use std::f32::consts::FRAC_PI_2;

use footlock::anim::Track;
use footlock::formats::Problem;
use footlock::glam::{Quat, Vec3};
use footlock::internals::formats;

use crate::support::biped::{FRAMES, PLAIN, Style, bvh, walker};
use crate::support::{export_of, exported, load, turned};

fn split(text: &[u8]) -> (String, Vec<Vec<f64>>) {
    let text = String::from_utf8_lossy(text);
    let (header, rows) = text.split_once("0.0333333\n").unwrap();
    (
        header.to_owned(),
        rows.lines().map(|row| row.split(' ').map(|value| value.parse().unwrap()).collect()).collect(),
    )
}

#[test]
fn only_the_solved_values_change_in_the_source_s_own_convention() {
    let source = bvh(
        &walker(),
        Style { turn: Quat::from_rotation_x(FRAC_PI_2), units_per_metre: 1000.0, mixed_channels: true },
    );
    let document = load("w.bvh", source.clone());
    // Frame 0 is left alone, as a T-pose is.
    let solved = turned(&document.asset.clips[0], 1, |frame| Quat::from_rotation_y(0.01 * frame as f32));
    let written = exported(&document, solved.clone(), "out.bvh");
    let ((old_header, old_rows), (new_header, new_rows)) = (split(source.as_bytes()), split(&written));
    assert_eq!((old_header, &old_rows[0], FRAMES), (new_header, &new_rows[0], new_rows.len()));
    for (old, new) in old_rows.iter().zip(&new_rows).skip(1) {
        assert!(old[..6] == new[..6] && old[6..9] != new[6..9] && old[9..] == new[9..]);
    }
    let text = String::from_utf8(written.clone()).unwrap();
    assert!(text.lines().last().unwrap().split(' ').all(|value| value.split_once('.').unwrap().1.len() >= 6));
    let reloaded = load("out.bvh", written).asset;
    assert!(reloaded.clips[0].joints[1].rotation.at(20).abs_diff_eq(solved.joints[1].rotation.at(20), 1e-6));
}

#[test]
fn angles_pass_through_gimbal_lock_and_half_turns_with_no_flip() {
    let document = load("w.bvh", bvh(&walker(), PLAIN));
    // Each of the first six joints has another order; these are their middle axes.
    for (joint, middle) in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::Y, Vec3::Z, Vec3::X].into_iter().enumerate() {
        let sweep = |frame: usize| Quat::from_axis_angle(middle, (10.0 * frame as f32).to_radians());
        let mut solved = document.asset.clips[0].clone();
        // Every other quaternion has its sign flipped.
        let signed = (0..FRAMES).map(|frame| if frame % 2 == 0 { sweep(frame) } else { -sweep(frame) });
        solved.joints[joint].rotation = Track::new(signed.collect());
        let written = exported(&document, solved, "out.bvh");
        for pair in split(&written).1.windows(2) {
            let columns = 3 + 3 * joint..6 + 3 * joint;
            assert!(
                columns.into_iter().all(|column| (pair[1][column] - pair[0][column]).abs() < 10.01),
                "joint {joint}"
            );
        }
        let reloaded = load("out.bvh", written).asset;
        assert!(
            (0..FRAMES).all(|frame| reloaded.clips[0].joints[joint]
                .rotation
                .at(frame)
                .dot(sweep(frame))
                .abs()
                > 1.0 - 1e-6)
        );
    }
}

#[test]
fn names_that_are_not_utf8_survive_an_export() {
    let source: Vec<u8> = bvh(&walker(), PLAIN)
        .replace("Head", "T~te")
        .bytes()
        .map(|byte| if byte == b'~' { 0xEA } else { byte })
        .collect();
    let document = load("w.bvh", source);
    crate::support::assert_warns(&document.asset, "not UTF-8");
    assert!(
        exported(&document, document.asset.clips[0].clone(), "out.bvh")
            .windows(4)
            .any(|name| name == b"T\xEAte")
    );
}

#[test]
fn a_failed_export_leaves_the_old_file_whole_and_nothing_else() {
    let document = load("w.bvh", bvh(&walker(), PLAIN));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.bvh");
    std::fs::write(&path, "precious").unwrap();
    let attempt = |clip, overwrite| {
        formats::export(&document, &export_of(&document, vec![(0, clip)]), &path, overwrite)
    };

    let sound = document.asset.clips[0].clone();
    assert!(matches!(attempt(sound.clone(), false).unwrap_err().problem, Problem::Exists));
    // The knee has no position channels to hold this.
    let mut stretched = sound.clone();
    stretched.joints[2].translation = Track::constant(Vec3::Y * -45.0);
    assert!(attempt(stretched, true).unwrap_err().to_string().contains("\"LeftLeg\", which is 30.0 mm off"));
    assert!(matches!(
        attempt(turned(&sound, 2, |_| Quat::NAN), true).unwrap_err().problem,
        Problem::Mismatch(_)
    ));
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    assert!(attempt(sound, true).unwrap().largest_error < 1e-6);
    assert_eq!(formats::open(&path).unwrap().asset.clips[0].frame_count, FRAMES);
}
