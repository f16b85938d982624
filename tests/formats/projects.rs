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
