//! Seeded damage to sound files. Whatever loads must be sound, and nothing may panic.
//!
//! `FOOTLOCK_FUZZ_SECONDS=600` keeps each test going for that long, on the corpus too if it is there.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use crate::gltf_meshes::{meshopt_packed, morphing, textured};
use crate::support::biped::{PLAIN, Style, bvh, walker};
use crate::support::gltf::{Glb, picture};
use crate::support::numpy::npz;
use crate::support::{assert_sound, corpus, export_of, turned};
use fastrand::Rng;
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::glam::Quat;
use footlock::internals::formats;
use footlock::rig::Character;
use footlock::settings::{Method, RigChoices, Settings};
use serde_json::{Value, json};

const ROUNDS: u64 = 1500;
const ARTICLE_SWEEPS: f32 = 20.0;
const WORDS: [&str; 22] = [
    "0",
    "-1",
    "1e38",
    "-3e38",
    "1e-45",
    "nan",
    "inf",
    "4294967296",
    "99999",
    "{",
    "}",
    "\n",
    "",
    "JOINT",
    "ROOT r {",
    "End Site",
    "OFFSET",
    "CHANNELS 1 Xscale",
    "MOTION",
    "Yposition",
    "LeftFoot",
    "é",
];

fn fuzz_seconds() -> Option<u64> {
    std::env::var("FOOTLOCK_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap())
}

/// Real files join the samples only in a long run, so that the usual one is the same everywhere.
fn real_files(names: &[&str]) -> Vec<Vec<u8>> {
    names
        .iter()
        .filter(|_| fuzz_seconds().is_some())
        .filter_map(|name| std::fs::read(corpus().join(name)).ok())
        .collect()
}

fn fuzz(name: &str, damaged: impl Fn(&mut Rng) -> Vec<u8>) {
    let (start, folder) = (Instant::now(), tempfile::tempdir().unwrap());
    let (mut rounds, mut loaded) = (0, 0);
    while fuzz_seconds().map_or(rounds < ROUNDS, |seconds| start.elapsed().as_secs() < seconds) {
        let mut rng = Rng::with_seed(rounds);
        let bytes = damaged(&mut rng);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let outputs = ["a.glb", "a.bvh", "a.gltf", "a.fbx", "a.npz", name];
            use_file(name, bytes, &folder.path().join(outputs[rng.usize(..outputs.len())]))
        }));
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("{name} with seed {rounds}")));
        rounds += 1;
    }
    println!("{name}: {loaded} of {rounds} damaged files loaded");
    assert!(loaded > rounds / 20 && loaded < rounds, "the damage is too heavy or too light to test much");
}

/// Whether it loaded.
fn use_file(name: &str, bytes: Vec<u8>, out: &std::path::Path) -> bool {
    let Ok(document) = formats::from_bytes(name, bytes) else { return false };
    assert_sound(&document.asset);
    let solved = document
        .asset
        .clips
        .first()
        .filter(|clip| clip.frame_count < 1000)
        .map(|clip| (0, turned(clip, 0, |_| Quat::from_rotation_x(0.1))));
    if let Some((_, clip)) = &solved {
        let character = Character::new(document.asset.clone(), &RigChoices::default()).unwrap();
        let take =
            Take::new(Arc::new(character), clip, &Settings::default(), &TakeChoices::default()).unwrap();
        let take = Arc::new(take);
        let mut settings = Settings::default();
        // Damage shows in the first sweeps as well as in thousands.
        settings.set("article_offline.iterations", ARTICLE_SWEEPS).unwrap();
        for method in Method::ALL {
            let solved = Bake::solve(take.clone(), method, &settings).export_clip();
            assert_eq!(
                (solved.frame_count, solved.joints.len()),
                (clip.frame_count, clip.joints.len()),
                "{method}"
            );
        }
    }
    // An export may refuse.
    if formats::export(&document, &export_of(&document, Vec::from_iter(solved)), out, false).is_ok() {
        std::fs::remove_file(out).unwrap();
    }
    true
}

fn damage_bytes(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.usize(..=bytes.len());
    let end = (at + rng.usize(1..40)).min(bytes.len());
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => bytes[at..end].fill([0, 0x7F, 0xFF][rng.usize(..3)]),
        _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = rng.u8(..)),
    }
}

fn damage_text(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = samples[rng.usize(..samples.len())].clone();
    for _ in 0..rng.usize(1..4) {
        if rng.u8(..3) == 0 || bytes.is_empty() {
            damage_bytes(rng, &mut bytes);
            continue;
        }
        // Headers are short, and most of what can go wrong is in them.
        let reach = if rng.bool() { bytes.len().min(2000) } else { bytes.len() };
        let at = rng.usize(..reach);
        let is_gap = |byte: &u8| b" \t\n,".contains(byte);
        let start = bytes[..at].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
        let end = bytes[at..].iter().position(is_gap).map_or(bytes.len(), |gap| at + gap);
        bytes.splice(start..end, WORDS[rng.usize(..WORDS.len())].bytes());
    }
    bytes
}

fn damage_json(rng: &mut Rng, value: &mut Value) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.u8(..12) > 0 {
        let child = rng.choice(children).unwrap();
        return damage_json(rng, child);
    }
    match (rng.u8(..4), &mut *value) {
        (0, Value::Array(items)) => items.extend(items.clone()),
        (1, Value::Array(items)) => drop(items.pop()),
        (0 | 1, Value::Object(fields)) => fields.retain(|_, _| rng.u8(..4) > 0),
        (0 | 1, Value::Number(_)) => *value = rng.u64(..20).into(),
        (2, Value::Number(number)) => {
            *value = json!(number.as_i64().unwrap_or(0).wrapping_add(rng.i64(-2..3)))
        }
        (0..3, Value::String(_)) => {
            *value =
                ["", "VEC4", "MAT4", "SCALAR", "STEP", "CUBICSPLINE", "weights", "scale", "INDICES", "data:,"]
                    [rng.usize(..10)]
                .into()
        }
        _ => {
            *value = json!([null, -1, 0, 1e30, 3e38, u64::MAX, u32::MAX, 5121, true, "x", [], {}])
                [rng.usize(..12)]
            .take()
        }
    }
}

/// The Draco sample of the corpus, as one file.
fn real_draco() -> Option<Glb> {
    let [text, binary] =
        real_files(&["gltf/cesium_man_draco/cesium_man_draco.gltf", "gltf/cesium_man_draco/0.bin"])
            .try_into()
            .ok()?;
    let mut json: Value = serde_json::from_slice(&text).ok()?;
    json["buffers"][0]["uri"].take();
    Some(Glb { json, binary })
}

#[test]
fn damaged_bvh() {
    let mut samples = [PLAIN, Style { mixed_channels: true, ..PLAIN }]
        .map(|style| bvh(&walker(), style).into_bytes())
        .to_vec();
    samples.extend(real_files(&["bvh/accad_run.bvh"]));
    fuzz("a.bvh", |rng| damage_text(rng, &samples));
}

#[test]
fn damaged_gltf() {
    let mut samples =
        vec![Glb::of(&walker()), morphing(), meshopt_packed(), textured(&picture(4, [1; 4], "png"))];
    samples.extend(
        real_files(&["gltf/rigged_figure.glb", "gltf/three_vrm_test.vrma"])
            .iter()
            .map(|bytes| Glb::parse(bytes)),
    );
    samples.extend(real_draco());
    fuzz("a.glb", |rng| {
        let mut glb = samples[rng.usize(..samples.len())].clone();
        for _ in 0..rng.usize(1..4) {
            if rng.u8(..4) == 0 {
                damage_bytes(rng, &mut glb.binary)
            } else {
                damage_json(rng, &mut glb.json)
            }
        }
        let mut bytes = glb.bytes();
        if rng.u8(..10) == 0 {
            damage_bytes(rng, &mut bytes);
        }
        bytes
    });
}

#[test]
fn damaged_fbx() {
    let samples = [crate::fbx::PIVOTS.into()];
    fuzz("a.fbx", |rng| damage_text(rng, &samples));
}

/// One of `samples`, damaged in a place or two.
fn damaged_sample(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = samples[rng.usize(..samples.len())].clone();
    (0..rng.usize(1..3)).for_each(|_| damage_bytes(rng, &mut bytes));
    bytes
}

#[test]
fn damaged_binary_fbx() {
    let walk = Glb::of(&walker()).load();
    let mut samples = vec![
        crate::support::fbx::binary(&crate::fbx_write::with_custom_curve(), 7700),
        crate::support::exported(&walk, walk.asset.clips[0].clone(), "a.fbx"),
    ];
    samples.extend(real_files(&["fbx/pab_walk.fbx", "fbx/kenney_character.fbx"]));
    fuzz("a.fbx", |rng| damaged_sample(rng, &samples));
}

#[test]
fn damaged_npy() {
    let mut samples = vec![crate::arrays::mdm()];
    samples.extend(real_files(&["arrays/mdm_results.npy", "arrays/omnicontrol_joints.npy"]));
    fuzz("a.npy", |rng| {
        let mut bytes = samples[rng.usize(..samples.len())].clone();
        // The header and the pickle's instructions are at the two ends.
        let mut rest = bytes.split_off([400, bytes.len() - 300][rng.usize(..2)]);
        let part = if rng.bool() { &mut bytes } else { &mut rest };
        damage_bytes(rng, part);
        [bytes, rest].concat()
    });
}

#[test]
fn damaged_npz() {
    let samples = [crate::arrays::amass(), crate::arrays::kimodo(&walker())];
    fuzz("a.npz", |rng| {
        let mut members = samples[rng.usize(..samples.len())].clone();
        // A zip's checksums would stop nearly all damage from reaching the arrays.
        let index = rng.usize(..members.len());
        let member = [std::mem::take(&mut members[index].1)];
        members[index].1 = if rng.bool() { damaged_sample(rng, &member) } else { damage_text(rng, &member) };
        if rng.u8(..5) == 0 { damaged_sample(rng, &[npz(&members)]) } else { npz(&members) }
    });
}
