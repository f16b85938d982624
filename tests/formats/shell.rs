//! Commands among terminals, pipes and a user's other files.

use footlock::anim::Asset;

use crate::commands::Folder;
use crate::support::gltf::Glb;
use crate::support::{demo_walk_bvh, load};

#[test]
fn no_command_sends_a_name_s_control_codes_to_the_terminal() {
    const CODES: &str = "\u{1b}[2J\u{9b}1m\u{7}\r";
    let mut asset = Asset::clone(&load("a.bvh", demo_walk_bvh()).asset);
    asset.clips[0].name += CODES;
    asset.skeleton.joints[0].name += CODES;
    let folder = Folder::with(&[("a.glb", Glb::of(&asset).bytes())]);
    for (line, exit_code) in [
        ("info a.glb --joints", 0),
        ("info a.glb --json", 0),
        ("check a.glb --root-scale 1.5 --max-slip 1", 1),
        ("check a.glb a.glb", 0),
        ("fix a.glb -o b.glb", 0),
        ("steps a.glb --clip none -o s.json", 2),
    ] {
        let (out, error) = folder.run(line, exit_code);
        let printed = out + &error;
        assert!(printed.contains("\\u001b[2J\\u009b1m"), "{line}: {printed:?}");
        assert!(printed.chars().all(|letter| !letter.is_control() || letter == '\n'), "{line}: {printed:?}");
    }
    let info: serde_json::Value = serde_json::from_str(&folder.run("info a.glb --json", 0).0).unwrap();
    assert_eq!(info["clips"][0]["name"], asset.clips[0].name);
}

#[test]
fn a_name_cannot_pass_for_a_line_of_output() {
    let mut asset = Asset::clone(&load("a.bvh", demo_walk_bvh()).asset);
    asset.clips[0].name += "\nforged";
    asset.skeleton.joints.iter_mut().for_each(|joint| joint.name += "\nforged");
    let folder = Folder::with(&[("a.glb", Glb::of(&asset).bytes())]);
    for (line, exit_code) in [
        ("info a.glb --joints", 0),
        ("check a.glb --root-scale 1.5 --max-slip 1", 1),
        ("check a.glb a.glb", 0),
        ("fix a.glb -o b.glb", 0),
        ("steps a.glb --clip none -o s.json", 2),
        ("check a.glb --method \u{1b}[2J\u{9b}\nforged", 2),
        ("check a.glb --\u{7}\nforged", 2),
    ] {
        let (out, error) = folder.run(line, exit_code);
        let printed = out + &error;
        assert!(printed.contains("forged") && !printed.contains("\nforged"), "{line}: {printed:?}");
        assert!(printed.chars().all(|letter| !letter.is_control() || letter == '\n'), "{line}: {printed:?}");
    }
}

#[test]
fn patterns_work_with_no_shell_to_expand_them() {
    let names = ["b[1].bvh", "a.bvh", ".hidden.bvh", "day1/é.bvh", "day2/c.bvh", "day10/d.bvh"];
    let folder = Folder::with(&names.map(|name| (name, demo_walk_bvh())));
    let fixed = |patterns: &str| -> Vec<String> {
        let (out, _) = folder.run(&format!("fix {patterns} -o out/ --method none --force"), 0);
        out.lines().filter_map(|line| Some(line.strip_prefix("out/")?.to_owned())).collect()
    };
    assert_eq!(fixed("*.bvh"), ["a.bvh", "b[1].bvh"]);
    assert_eq!(fixed("day?/*.bvh"), ["é.bvh", "c.bvh"]);
    assert_eq!(fixed("day*/d.bvh b[*"), ["d.bvh", "b[1].bvh"]);
    assert!(folder.run("check *.bvh", 0).0.contains("2 clips"));
    assert!(folder.run("check *.fbx", 2).1.contains("*.fbx"));
}

#[test]
fn with_its_pipes_closed_a_command_finishes_and_earns_its_exit_code() {
    let folder =
        Folder::with(&[("in/a.bvh", demo_walk_bvh()), ("in/b.bvh", demo_walk_bvh()), ("bad.bvh", vec![0])]);
    for (line, exit_code, last_written) in [
        ("fix in -o out", 0, "out/b.bvh"),
        ("fix bad.bvh in -o more", 2, "more/b.bvh"),
        ("check in --json --csv r.csv --root-scale 1.5 --max-slip 1", 1, "r.csv"),
        ("tune in --trials 2 -o p.toml", 0, "p.toml"),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let status = folder.command(line).stdout(closed()).stderr(closed()).status().unwrap();
        assert!(status.code() == Some(exit_code) && folder.at(last_written).exists(), "{line}: {status}");
    }
    assert_eq!(folder.text("r.csv").lines().count(), 3);
}

#[test]
fn no_output_replaces_an_input_of_another_kind() {
    let files = [
        ("a.bvh", demo_walk_bvh()),
        ("out/a.bvh", demo_walk_bvh()),
        ("in/out/a.bvh", demo_walk_bvh()),
        ("scene.bin", vec![1]),
        ("hill.glb", Glb::triangle().bytes()),
        ("a.json", br#"{"version": 1, "contacts": [{"foot": "left", "start": 0.1, "end": 0.5}]}"#.to_vec()),
        ("p.toml", b"version = 1".to_vec()),
        ("a.footlock", b"version = 1\nfiles = ['a.bvh']\n[terrain.shape]\nmesh = 'hill.glb'".to_vec()),
    ];
    let folder = Folder::with(&files);
    for (line, cause) in [
        ("check a.bvh --csv a.bvh", "reads this file"),
        ("check in --html ./in/out/a.bvh", "reads this file"),
        ("check a.bvh --csv scene.bin", "reads this file"),
        ("check a.bvh --preset p.toml --csv p.toml", "reads this file"),
        ("check a.bvh --csv r --html ./r", "share one file"),
        ("check a.footlock --csv a.footlock", "reads this file"),
        ("trace a.bvh -o a.bvh", "reads this file"),
        ("steps a.bvh --contacts . -o a.json", "reads this file"),
        ("tune a.bvh --trials 2 -o a.bvh", "reads this file"),
        ("tune a.bvh --trials 2 -o new.toml --csv a.bvh", "reads this file"),
        ("fix a.bvh --ground hill.glb -o hill.glb", "reads this file"),
        ("fix a.footlock -o hill.glb", "still reads this file"),
        ("fix in out/a.bvh -o .", "would be replaced by the fix of"),
    ] {
        let error = folder.run(&format!("{line} --force"), 2).1;
        assert!(error.contains(cause), "{line}: {error}");
    }
    assert!(files.iter().all(|(name, bytes)| std::fs::read(folder.at(name)).unwrap() == *bytes));
    folder.run("contacts a.bvh --contacts a.json -o a.json --force", 0);
    folder.run("tune a.bvh --trials 2 --preset p.toml -o p.toml --force", 0);
}

/// Starts `line`, sends it `signal` once it `is_under_way`, and gives its standard error.
#[cfg(unix)]
fn interrupt(folder: &Folder, signal: i32, line: &str, is_under_way: impl Fn() -> bool) -> String {
    use std::process::{Command, Stdio};
    let mut child = folder.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !is_under_way() {
        assert_eq!(child.try_wait().unwrap(), None, "{line} ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(128 + signal), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[cfg(unix)]
fn ctrl_c_or_a_request_to_stop_leaves_only_whole_files_and_lists_them() {
    const INPUTS: usize = 400;
    let (walk, names): (_, Vec<_>) =
        (demo_walk_bvh(), (0..INPUTS).map(|index| format!("in/{index}.bvh")).collect());
    let folder = Folder::with(&names.iter().map(|name| (name.as_str(), walk.clone())).collect::<Vec<_>>());
    let files_in = |name: &str| -> Vec<String> {
        let entries = std::fs::read_dir(folder.at(name)).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    };

    let error = interrupt(&folder, 2, "fix in -o out --jobs 2", || files_in("out").len() > 3);
    let written = files_in("out");
    assert!(
        written.len() < INPUTS && error.contains(&format!("files written: {}\n", written.len())),
        "{error}"
    );
    for name in written {
        assert!(error.contains(&format!("out/{name}")), "{name} is not in {error}");
        footlock::formats::open(folder.at("out").join(name)).unwrap();
    }

    std::fs::create_dir(folder.at("tuned")).unwrap();
    let line = "tune in/0.bvh --trials 100000 -o tuned/p.toml --csv tuned/t.csv";
    for signal in [2, 15] {
        assert!(
            interrupt(&folder, signal, line, || files_in("tuned").len() == 2).contains("files written: 0")
        );
        assert_eq!(files_in("tuned"), [""; 0]);
    }
}
