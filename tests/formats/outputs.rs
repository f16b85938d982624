//! What is written, and where.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier};

use crate::support::biped::walker;
use crate::support::gltf::Glb;
use crate::support::{assert_warns, export_of};
use footlock::anim::{ContactMark, Part};
use footlock::formats::Document;
use footlock::internals::formats;
use serde_json::{Value, json};

/// A path under `folder`, whose own folder is made.
fn under(folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    path
}

fn save(document: &Document, path: &Path, overwrite: bool) -> Result<(), formats::FormatError> {
    formats::export(document, &export_of(document, Vec::new()), path, overwrite).map(drop)
}

#[test]
fn a_name_that_a_spreadsheet_would_run_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    let cell_of = |foot: &str| {
        let mark = ContactMark {
            foot: foot.into(),
            start: 0.0,
            end: 1.0,
            intended: false,
            part: Part::Toe,
            ..Default::default()
        };
        formats::write_contacts(&[mark], &path, true).unwrap();
        csv::Reader::from_path(&path).unwrap().records().next().unwrap().unwrap()[0].to_owned()
    };
    for name in ["=1+1", " =1+1", "\n=1+1", " \r\n\t@SUM(A1)", "\u{a0}-1", "\u{feff}+1", "＝1", "\tleft"] {
        assert_eq!(cell_of(name), format!("'{name}"));
    }
    for name in ["left", " left", "a=b"] {
        assert_eq!(cell_of(name), name);
    }
}

#[test]
fn only_the_declared_bytes_of_a_buffer_are_exported_and_an_outside_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| under(folder.path(), name);
    let mut glb = Glb::of(&walker());
    for name in ["notes.txt", "in/near.txt"] {
        std::fs::write(at(name), "a secret").unwrap();
    }
    glb.push("buffers", json!({"uri": "../notes.txt", "byteLength": 1}));
    glb.push("buffers", json!({"uri": "near.txt", "byteLength": 1}));
    std::fs::write(at("in/a.glb"), glb.bytes()).unwrap();
    let document = formats::open(at("in/a.glb")).unwrap();
    assert_warns(&document.asset, "notes.txt, which is outside its folder");
    assert_eq!(document.asset.warnings.len(), 1);

    save(&document, &at("far/away/a.gltf"), false).unwrap();
    let json: Value = serde_json::from_slice(&std::fs::read(at("far/away/a.gltf")).unwrap()).unwrap();
    assert_eq!(json["buffers"][1]["uri"], "data:application/octet-stream;base64,YQ==");
    assert_eq!(std::fs::read(at("far/away/near.txt")).unwrap(), b"a");
}

/// A `.gltf` in `folder`, whose shoe in `scene.bin` has a corner at `height`.
fn gltf_with_own_buffer(folder: &Path, height: f32) -> Document {
    let mut asset = walker();
    Arc::make_mut(&mut asset.model).meshes[0].positions[2].y = height;
    let mut glb = Glb::of(&asset);
    glb.json["buffers"][0]["uri"] = "scene.bin".into();
    std::fs::write(under(folder, "scene.bin"), &glb.binary).unwrap();
    std::fs::write(folder.join("a.gltf"), glb.json.to_string()).unwrap();
    formats::open(folder.join("a.gltf")).unwrap()
}

#[test]
fn exports_at_the_same_moment_each_keep_their_own_buffer() {
    let folder = tempfile::tempdir().unwrap();
    let sources =
        [1, 2, 3, 4].map(|index| gltf_with_own_buffer(&folder.path().join(index.to_string()), index as f32));
    let together = Barrier::new(sources.len());
    for round in 0..25 {
        let output = |index: usize| under(folder.path(), &format!("out{round}/{index}.gltf"));
        std::thread::scope(|scope| {
            for (index, source) in sources.iter().enumerate() {
                let (path, together) = (output(index), &together);
                scope.spawn(move || {
                    together.wait();
                    save(source, &path, true).unwrap();
                });
            }
        });
        for (index, source) in sources.iter().enumerate() {
            assert!(formats::open(output(index)).unwrap().asset.model == source.asset.model);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_export_onto_a_link_replaces_its_target() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| under(folder.path(), name);
    let document = gltf_with_own_buffer(&at("in"), 1.0);
    std::fs::write(at("store/old.gltf"), "old").unwrap();
    for (link, target) in
        [("a", "b"), ("b", "../store/old"), ("dangling", "../store/new"), ("circle", "circle")]
    {
        std::os::unix::fs::symlink(format!("{target}.gltf"), at(&format!("out/{link}.gltf"))).unwrap();
    }
    for (link, target) in
        [(at("out/a.gltf"), at("store/old.gltf")), (at("out/dangling.gltf"), at("store/new.gltf"))]
    {
        assert!(save(&document, &link, false).unwrap_err().to_string().contains("already exists"));
        save(&document, &link, true).unwrap();
        assert!(link.is_symlink() && formats::open(target).unwrap().asset.model == document.asset.model);
    }
    assert!(save(&document, &at("out/circle.gltf"), true).unwrap_err().to_string().contains("circle"));
}
