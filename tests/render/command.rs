//! `footlock render`, run as a user runs it.

use std::path::Path;
use std::process::{Command, Output};

use crate::recording::{names_in, open_png};
use crate::staging::red_pixels;

fn render(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
    command
        .current_dir(folder)
        .env_remove("DISPLAY")
        .arg("render")
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[test]
fn with_no_input_it_draws_the_demo_sliding() {
    let folder = tempfile::tempdir().unwrap();
    let red = |arguments: &str| {
        assert!(
            render(folder.path(), &format!("-o a.png --force --size 480x300 --quality low {arguments}"))
                .status
                .success()
        );
        let picture = open_png(folder.path().join("a.png"));
        assert_eq!(picture.dimensions(), (480, 300));
        red_pixels(&picture)
    };
    assert!(red("--camera foot") > 100);
    assert_eq!(red("--root-scale 1"), 0);
    assert_eq!(red("--hide footprints,trails,contact_strip,captions"), 0);
}

#[test]
fn a_project_renders_as_its_own_options_say_and_to_the_same_frames_again() {
    let folder = tempfile::tempdir().unwrap();
    let project = "version = 1\nfiles = ['<demo>']\nopen = { file = '<demo>', clip = 'Run' }\n\
                   record = { size = [320, 200], frames = [8, 12], shot = 'side', quality = 'low' }\n";
    std::fs::write(folder.path().join("run.footlock"), project).unwrap();
    let frames = |name: &str| {
        let output = render(folder.path(), &format!("run.footlock -o {name}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let frames = folder.path().join(name);
        names_in(&frames).iter().map(|frame| open_png(frames.join(frame))).collect::<Vec<_>>()
    };
    let first = frames("first");
    assert_eq!((first.len(), first[0].dimensions()), (3, (320, 200)));
    assert!(first[0] != first[1] && first == frames("second"));
    assert_eq!(render(folder.path(), "run.footlock -o a.png --root-scale 2").status.code(), Some(2));
}

#[test]
fn bad_requests_name_their_cause_and_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("-o a.avi", ".png, .gif or .mp4"),
        ("-o a.png --size 9000x100", "from 64 to 4096"),
        ("-o a.png --size big", "1280x720"),
        ("-o a.gif --frames 9..3", "end before they start"),
        ("-o a.gif --clip TurnAndStop --frames 0..900", "the clip's last is 440"),
        ("-o a.gif --frames 0..900000000", "the limit is"),
        ("-o a.gif --playback-rate 0", "speed"),
        ("-o a.gif --pictures-per-second nan", "frame rate"),
        ("-o a.png --show nose", "footprints"),
        ("-o missing/a.png", "missing/a.png"),
        ("gone.bvh -o a.png", "gone.bvh"),
    ] {
        let output = render(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_files_of_each_kind_show_a_body() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        "bvh/fair_zombie_zup.bvh",
        "gltf/cesium_man.glb",
        "gltf/box.glb",
        "gltf/cryptovoxels.vrm",
        "fbx/pab_skeleton_ascii.fbx",
    ];
    for file in files {
        let picture = |extra: &str| {
            let path = folder.path().join("a.png");
            let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
            command.args([
                "render",
                crate::real_files::corpus().join(file).to_str().unwrap(),
                "--force",
                "--size=200x200",
                "--quality=low",
                "--compare=none",
            ]);
            assert!(
                command.args(["--hide", extra, "-o"]).arg(&path).output().unwrap().status.success(),
                "{file}"
            );
            open_png(path)
        };
        let (with, without) = (picture("captions"), picture("captions,body"));
        let changed =
            std::iter::zip(with.pixels(), without.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 12).count();
        assert!((800..25_000).contains(&changed), "{file}: {changed}");
    }
}

#[test]
#[cfg(unix)]
fn a_picture_goes_through_a_link_but_never_over_an_animation() {
    let folder = tempfile::tempdir().unwrap();
    for (link, target, is_written) in [("a.png", "old.png", true), ("b.png", "walk.bvh", false)] {
        let [link_path, target] = [link, target].map(|name| folder.path().join(name));
        std::fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link_path).unwrap();
        let output = render(folder.path(), &format!("-o {link} --force --size 160x120 --quality low"));
        assert!(output.status.success() == is_written && link_path.is_symlink(), "{output:?}");
        assert_eq!(std::fs::read(&target).unwrap().starts_with(b"\x89PNG"), is_written);
    }
}

#[test]
fn a_picture_never_replaces_a_texture_of_what_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{}], "images": [{"uri": "my%20skin.png"}]}"#;
    std::fs::write(folder.path().join("a.gltf"), gltf).unwrap();
    std::fs::write(folder.path().join("a.footlock"), "version = 2\nfiles = ['a.gltf']").unwrap();
    std::fs::write(folder.path().join("my skin.png"), "skin").unwrap();
    for input in ["a.gltf", "a.footlock"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
        let output =
            command.current_dir(&folder).args(["render", input, "--force", "-o", "my skin.png"]).output();
        assert!(String::from_utf8_lossy(&output.unwrap().stderr).contains("will not write over it"));
        assert_eq!(std::fs::read(folder.path().join("my skin.png")).unwrap(), b"skin");
    }
}

#[test]
fn typos_in_the_tables_of_the_viewer_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let project = "version = 2\nfiles = ['<demo>']\ncamera.yaw = 1\noverlays.skelton = true\n\
                   layout.knee_plot = 'yes'\nrecord = { size = [64, 64], quality = 'low', caption = false }";
    std::fs::write(folder.path().join("a.footlock"), project).unwrap();
    let output = render(folder.path(), "a.footlock -o a.png");
    let said = String::from_utf8_lossy(&output.stderr);
    for words in
        ["[camera] is left out", "nearest is \"skeleton\"", "[layout] is left out", "nearest is \"captions\""]
    {
        assert!(output.status.success() && said.contains(words), "{said}");
    }
}

#[test]
fn the_demo_s_rough_clip_is_reached_by_name_and_slides_only_as_it_came() {
    let folder = tempfile::tempdir().unwrap();
    let red = |method: &str| {
        let shot = "--size 480x300 --quality low --frames 90 --hide captions,contact_strip";
        let output =
            render(folder.path(), &format!("-o a.png --force --clip Rough --compare {method} {shot}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        red_pixels(&open_png(folder.path().join("a.png")))
    };
    assert!(red("none") > 20);
    assert_eq!(red("offline"), 0);
}
