//! Commands that are given folders.

use crate::commands::Folder;
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::numpy::floats;
use crate::support::{demo_walk_bvh, sliding_capture};

#[test]
fn contacts_mirror_subfolders_and_clips_and_a_clash_is_refused() {
    let [walk, turn] = ["Walk", "TurnAndStop"].map(|clip| bvh(&sliding_capture(clip), PLAIN).into_bytes());
    let pack = Glb::of(&footlock::demo::open().asset).bytes();
    let folder = Folder::with(&[("lib/a/walk.bvh", walk), ("lib/b/walk.bvh", turn), ("lib/pack.glb", pack)]);
    for line in ["contacts lib -o labels", "fix lib --contacts labels -o given", "fix lib -o plain"] {
        assert_eq!(folder.run(line, 0).1, "");
    }
    for file in ["a/walk.bvh", "b/walk.bvh", "pack.glb"] {
        let [given, plain] = ["given", "plain"].map(|it| std::fs::read(folder.at(it).join(file)).unwrap());
        assert!(given == plain, "{file}");
    }
    std::fs::create_dir(folder.at("flat")).unwrap();
    std::fs::copy(folder.at("labels/a/walk.json"), folder.at("flat/walk.json")).unwrap();
    assert!(folder.run("fix lib --contacts flat -o no", 2).1.contains("would both take their contacts"));
    folder.run("fix lib/a --contacts flat -o one", 0);
    assert!(!folder.at("no").exists());
}

#[test]
fn a_gate_fails_on_a_file_that_it_cannot_read_and_when_it_has_checked_nothing() {
    let odd = floats(&[40, 21, 3], &[0.5; 40 * 21 * 3]);
    let files =
        [("lib/walk.bvh", demo_walk_bvh()), ("lib/odd.npy", odd), ("props/box.glb", Glb::triangle().bytes())];
    let folder = Folder::with(&files);
    assert!(folder.run("check lib", 0).1.contains("skipped"));
    assert!(folder.run("check lib --max sole_slide=2", 2).1.contains("odd.npy"));
    for line in ["check props --max sole_slide=2", "fix props -o out"] {
        assert!(folder.run(line, 2).1.contains("box.glb"));
    }
}

#[test]
#[cfg(unix)]
fn a_linked_subfolder_is_checked_and_a_link_back_up_is_not_followed() {
    let slides = bvh(&sliding_capture("Walk"), PLAIN).into_bytes();
    let folder = Folder::with(&[("lib/walk.bvh", demo_walk_bvh()), ("elsewhere/slides.bvh", slides)]);
    for (target, link) in [("elsewhere", "lib/more"), ("lib", "lib/again"), ("gone", "lib/notes")] {
        std::os::unix::fs::symlink(folder.at(target), folder.at(link)).unwrap();
    }
    assert_eq!(folder.json("check lib --max sole_slide=2 --json", 1)["clips"].as_array().unwrap().len(), 2);
}

#[test]
fn an_fbx_in_a_folder_stays_an_fbx() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("lib/notes.txt", Vec::new())]);
    folder.run("fix walk.bvh -o lib/walk.fbx", 0);
    folder.run("fix lib -o out", 0);
    assert!(folder.at("out/walk.fbx").exists() && !folder.at("out/walk.glb").exists());
}
