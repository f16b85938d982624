//! Small files that promise too much are refused before memory is set aside.

#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::json;

use crate::support::biped::walker;
use crate::support::gltf::{Glb, UNSIGNED_BYTE};
use crate::support::numpy::{floats, npz};

/// `footlock check` on such a file, with 1 GB of address space, must end with the error.
#[track_caller]
fn assert_refused_within_a_gigabyte(name: &str, bytes: &[u8], cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let mut command = Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -v 1000000 && exec "$0" check --jobs 1 "$1""#,
        env!("CARGO_BIN_EXE_footlock"),
    ]);
    let output = command.arg(&path).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(cause), "{}: {message}", output.status);
}

#[test]
fn long_clips_count_in_full_whether_or_not_they_move() {
    let many_keys: Vec<f32> = (0..200_000).map(|key| key as f32 / 30.0).collect();
    for (times, speed) in [(&[0.0, 100_000.0][..], 0.0), (&[0.0, 100_000.0], 1.0), (&many_keys, 1.0)] {
        let mut glb = Glb::of(&walker());
        let values: Vec<f32> = times.iter().flat_map(|time| [speed * time, 0.0, 0.0]).collect();
        let index = glb.animate(0, "translation", "LINEAR", times, &values);
        let mut long = glb.json["animations"][index].take();
        long["channels"] = (0..17)
            .map(|node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}}))
            .collect();
        glb.json["animations"] = vec![long; 40].into();
        assert_refused_within_a_gigabyte("a.glb", &glb.bytes(), "joints × frames");
    }
}

#[test]
fn vertices_and_indices_that_primitives_share_are_counted_before_any_is_read() {
    let mut glb = Glb::triangle();
    let positions = glb.floats(&vec![0.0; 3 * 33_333], "VEC3");
    let indices = glb.accessor(&vec![0_u8; 1_200_000], UNSIGNED_BYTE, "SCALAR");
    for (primitive, cause) in [
        (json!({"attributes": {"POSITION": positions}}), "vertices, and the limit"),
        (json!({"attributes": {"POSITION": 0}, "indices": indices}), "numbers, and the limit"),
    ] {
        glb.json["meshes"][0]["primitives"] = vec![primitive; 1000].into();
        assert_refused_within_a_gigabyte("a.glb", &glb.bytes(), cause);
    }
}

#[test]
fn a_zip_bomb_is_refused_whether_or_not_it_admits_its_size() {
    let bomb = npz(&[("joints", floats(&[300_000, 22, 3], &vec![0.0; 300_000 * 66]))]);
    assert_refused_within_a_gigabyte("a.npz", &bomb, "bytes when unpacked");
    // The directory's record gives the size 24 bytes after its signature.
    let size = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (claimed, cause) in [(1000_u32, "cut off or damaged"), (4_000_000_000, "bytes when unpacked")] {
        let mut lying = bomb.clone();
        lying[size..][..4].copy_from_slice(&claimed.to_le_bytes());
        assert_refused_within_a_gigabyte("a.npz", &lying, cause);
    }
}
