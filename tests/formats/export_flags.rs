//! The flags that shape an export, `--fps`, and folders of contacts, as a user runs them.

use footlock::anim::Asset;
use footlock::formats;

use crate::commands::Folder;
use crate::support::biped::{PLAIN, bvh, walker};
use crate::support::gltf::Glb;
use crate::support::numpy::{floats, npz};
use crate::support::{demo_walk_bvh, place};

fn asset(folder: &Folder, name: &str) -> Asset {
    Asset::clone(&formats::open(folder.at(name)).unwrap().asset)
}

/// How far the hips get, in the file's units.
fn travel(asset: &Asset) -> f32 {
    let hips = &asset.skeleton.joints[crate::support::guess(asset).rig.pelvis.unwrap()].name;
    place(asset, hips, asset.clips[0].frame_count - 1).distance(place(asset, hips, 0))
}

#[test]
fn fix_writes_a_range_at_another_rate_with_contacts_for_an_engine() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    let rate = asset(&folder, "walk.bvh").clips[0].fps().round() as usize;
    let range = format!("--frames {rate}..{} --resample 24", 2 * rate);
    folder.run(&format!("fix walk.bvh -o a.glb {range} --contacts-as curves"), 0);
    folder.run(&format!("fix walk.bvh -o out/ --format fbx {range} --contacts-as events"), 0);
    for name in ["a.glb", "out/walk.fbx"] {
        let clip = &asset(&folder, name).clips[0];
        assert_eq!((clip.frame_count, clip.fps()), (25, 24.0));
    }
    assert!(asset(&folder, "a.glb").skeleton.find("contact_left_heel").is_some());
    assert!(folder.text("out/walk.events.json").contains("\"part\": \"heel\""));
    assert!(folder.run("fix walk.bvh -o b.glb --frames 9..2", 2).1.contains("is in the range"));
}

#[test]
fn travel_is_taken_out_and_given_back() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    folder.run("fix walk.bvh -o still.bvh --in-place", 0);
    folder.run("fix still.bvh -o moving.bvh --root-motion", 0);
    let [own, still, moving] =
        ["walk.bvh", "still.bvh", "moving.bvh"].map(|name| travel(&asset(&folder, name)));
    assert!(still < 0.02 * own && (moving / own - 1.0).abs() < 0.03, "{own} {still} {moving}");
}

#[test]
fn fps_settles_a_doubtful_frame_time_and_reaches_the_export() {
    let walk = bvh(&walker(), PLAIN);
    let files = [("a.bvh", "30"), ("b.bvh", "120")]
        .map(|(name, time)| (name, walk.replace("0.0333333", time).into_bytes()));
    let folder = Folder::with(&files);
    assert!(folder.run("info a.bvh", 0).1.contains("try --fps 30"));
    for (name, _) in files {
        let (_, warnings) = folder.run(&format!("fix {name} --fps 50 -o out.bvh --force"), 0);
        assert!(
            !warnings.contains("--fps") && asset(&folder, "out.bvh").clips[0].fps() == 50.0,
            "{warnings}"
        );
    }
    assert!(folder.run("info a.bvh --fps 0", 2).1.contains("1 to 1000"));
}

#[test]
fn a_folder_s_contacts_can_be_given_back_and_other_arrays_in_it_are_skipped() {
    let mut two = walker();
    two.clips.push(footlock::anim::Clip { name: "../Walk 2".into(), ..two.clips[0].clone() });
    let weights = npz(&[("weights", floats(&[2], &[1.0, 2.0]))]);
    let folder = Folder::with(&[
        ("in/deep/a.bvh", demo_walk_bvh()),
        ("in/weights.npz", weights),
        ("b.glb", Glb::of(&two).bytes()),
    ]);
    let (listed, notes) = folder.run("contacts in b.glb -o marks", 0);
    assert!(listed.lines().count() == 3 && notes.contains("skipped: in/weights.npz"), "{listed}{notes}");
    assert!(folder.at("marks/b.walk.json").exists() && folder.at("marks/b.___Walk_2.json").exists());
    folder.run("contacts in/deep/a.bvh -o one.json", 0);
    assert_eq!(folder.text("marks/deep/a.json"), folder.text("one.json"));
    folder.run("check in --contacts marks --method none", 0);
    assert!(folder.run("contacts in -o all.json", 2).1.contains("need a folder"));
    assert!(folder.run("contacts in/deep in/deep/a.bvh -o twice", 2).1.contains("would both be written"));
}

#[test]
fn a_folder_s_table_ends_with_the_means_of_what_was_measured() {
    let folder = Folder::with(&[("in/a.bvh", demo_walk_bvh())]);
    folder.run("fix in/a.bvh --root-scale 1.25 --method none -o in/b.bvh", 0);
    let slide = |line: &str| line.split_whitespace().next().unwrap().parse::<f32>().unwrap();
    let table = folder.run("check in --method none", 0).0;
    let rows: Vec<&str> = table.lines().skip(1).collect();
    assert!(
        rows[2].ends_with("  mean")
            && (slide(rows[2]) - (slide(rows[0]) + slide(rows[1])) / 2.0).abs() < 0.011,
        "{table}"
    );

    let mut pose = walker();
    pose.clips[0] = footlock::anim::Clip::at_rest("pose", &pose.skeleton, 1, 0.04);
    std::fs::write(folder.at("in/c.bvh"), bvh(&pose, PLAIN)).unwrap();
    let longer = folder.run("check in --method none", 0).0;
    let mean =
        longer.lines().find(|line| line.ends_with("mean of the clips that have each figure")).expect(&longer);
    assert_eq!(slide(mean), slide(rows[2]));
}
