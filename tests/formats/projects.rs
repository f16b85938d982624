//! Projects as people type them.

use footlock::Pipeline;

use crate::commands::Folder;
use crate::support::demo_walk_bvh;

/// A folder with `walk.bvh`, and a project for it whose third line starts `rest`.
fn project(rest: &str) -> Folder {
    let text = format!("version = 1\nfiles = ['walk.bvh']\n{rest}");
    Folder::with(&[("walk.bvh", demo_walk_bvh()), ("a.footlock", text.into())])
}

#[test]
fn a_setting_may_be_spelt_as_in_a_preset() {
    for rest in [
        "[settings]\n'runtime.blend_in' = 0.4\n'motion.on_floor' = 1",
        "[settings]\nruntime.blend_in = 0.4\nmotion.on_floor = true",
        "[settings.runtime]\nblend_in = '0.4 s'\n[sources.'walk.bvh'.clips.walk.settings.motion]\non_floor = 'on'",
    ] {
        let settings = Pipeline::open(project(rest).at("a.footlock")).unwrap().settings();
        assert!(settings.runtime.blend_in == 0.4 && settings.motion.on_floor, "{rest}");
    }
}

#[test]
fn a_fault_is_blamed_on_its_own_line() {
    for (rest, cause) in [
        ("[settings]\nruntime.blend_in = 0.4\ncontact.sped = 0.4", "contact.speed"),
        ("[settings]\nruntime.blend_in = 0.4\n'runtime.blend_out' = 99", "is outside"),
        ("[settings]\n\nruntime.blend_in = [1]", "a number"),
        ("[terrain]\nshape = 'slope'\nangel = 5", "angle"),
        ("[sources.'walk.bvh'.clips.walk]\n\nrange = 'all'", "array"),
    ] {
        let message = Pipeline::open(project(rest).at("a.footlock")).unwrap_err().to_string();
        assert!(message.contains("line 5") && message.contains(cause), "{message}");
    }
}

fn edit_of(table: &str, file: &str, clip: &str, fields: &str) -> String {
    format!("[{table}.'{file}'.clips.{clip}]\nedits = [{{ {fields}, end = 99, kind = 'free' }}]")
}

#[test]
fn a_mistyped_name_opens_with_a_warning_that_gives_the_nearest() {
    let sound = "foot = 'Left', start = 0";
    assert_eq!(
        project(&edit_of("sources", "walk.bvh", "walk", sound)).run("fix a.footlock -o o.bvh", 0).1,
        ""
    );
    for (rest, words) in [
        (edit_of("sources", "walk.bvh", "walk", "foot = 'lft', start = 0"), "nearest is \"left\""),
        (edit_of("sources", "walk.bvh", "Walk", sound), "nearest is \"walk\""),
        (edit_of("sources", "wlak.bvh", "walk", sound), "nearest is \"walk.bvh\""),
        (edit_of("source", "walk.bvh", "walk", sound), "nearest is \"sources\""),
        (
            edit_of("sources", "walk.bvh", "walk", "foot = 'left', start = 0, landng = [0, 1]"),
            "nearest is \"landing\"",
        ),
        (edit_of("sources", "walk.bvh", "walk", "foot = 'left', start = 90"), "seconds, not frames"),
        ("[setting]\n'contact.speed' = 1.4".to_owned(), "nearest is \"settings\""),
        ("[open]\nclips = 'walk'".to_owned(), "nearest is \"clip\""),
    ] {
        let warnings = project(&rest).run("fix a.footlock -o o.bvh", 0).1;
        assert!(warnings.lines().count() == 1 && warnings.contains(words), "{rest}: {warnings}");
    }
}

#[test]
fn the_edits_of_a_file_that_was_taken_off_the_list_are_no_mistake() {
    let folder = project(&edit_of("sources", "old.bvh", "old", "foot = 'left', start = 0"));
    std::fs::write(folder.at("old.bvh"), demo_walk_bvh()).unwrap();
    assert_eq!(Pipeline::open(folder.at("a.footlock")).unwrap().warnings(), []);
}
