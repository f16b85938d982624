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
