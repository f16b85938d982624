//! The public `Pipeline`, and that it, the options of a command and a project all give one result.

use crate::commands::Folder;
use crate::support::gltf::Glb;
use crate::support::{demo_walk_bvh, load};
use footlock::anim::{ContactMark, Part};
use footlock::measure::Figure;
use footlock::progress::Progress;
use footlock::settings::{Method, RigChoices, SettingError};
use footlock::{Pipeline, PipelineError, demo};

fn demo() -> Pipeline {
    Pipeline::from_document(demo::open()).unwrap()
}

#[test]
fn the_library_a_command_and_a_project_write_the_same_bytes() {
    let project =
        "version = 2\nfiles = ['walk.bvh']\n[settings]\n'runtime.blend_in' = 0.2\n[terrain]\nshape = 'slope'";
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("a.footlock", project.into())]);
    folder.run("fix walk.bvh --method runtime --set runtime.blend_in=0.2 --ground slope -o options.bvh", 0);
    folder.run("fix a.footlock --method runtime -o project.bvh", 0);
    folder.run("fix walk.bvh --method runtime --ground slope -o plain.bvh", 0);

    let mut pipeline = Pipeline::from_document(load("walk.bvh", demo_walk_bvh())).unwrap();
    pipeline.set_method(Method::Runtime).set_ground("slope".parse().unwrap());
    pipeline.set("runtime.blend_in", 0.2).unwrap().fix().unwrap().save(folder.at("library.bvh")).unwrap();

    let wanted = folder.text("options.bvh");
    assert!(folder.text("project.bvh") == wanted && folder.text("library.bvh") == wanted);
    assert!(folder.text("plain.bvh") != wanted);
    assert_eq!(folder.run("check a.footlock", 0).0.matches("contacts\n").count(), 1);
}

#[test]
fn a_fix_removes_the_slip_that_a_check_finds() {
    let mut pipeline = demo();
    pipeline.choose_clip(" walk").unwrap().set_text("motion.root_scale", "1.25").unwrap();
    let (checked, fixed) = (pipeline.check().unwrap(), pipeline.fix().unwrap());
    assert_eq!((checked.len(), checked[0].name()), (1, "Walk"));
    assert!(checked[0].fault(5.0).is_some() && checked[0].fault(50.0).is_none());
    assert!(fixed.bakes()[0].report.get(Figure::Slip).unwrap() < 0.1);
    assert_eq!(pipeline.choose_all_clips().clips().len(), pipeline.clip_names().len());
}

#[test]
fn a_distance_is_in_the_rig_s_own_metres() {
    let mut pipeline = demo();
    pipeline.set_rig(RigChoices { unit: Some(2.0), ..RigChoices::default() }).unwrap();
    assert!(pipeline.character().leg_length > 1.5);
    let speed = pipeline.set("contact.speed", 0.7).unwrap().settings().get("contact.speed").unwrap();
    assert!((speed - 0.7).abs() < 1e-6, "{speed}");
}

#[test]
fn a_clip_with_nothing_to_hold_is_left_alone() {
    let mut pipeline = demo();
    pipeline.choose_clip("Walk").unwrap().set_contacts(Vec::<footlock::anim::ContactMark>::new()).unwrap();
    assert_eq!(pipeline.fix().unwrap().bakes()[0].method, Method::None);
    pipeline.set_ground("stairs".parse().unwrap());
    assert_eq!(pipeline.fix().unwrap().bakes()[0].method, Method::Offline);
}

#[test]
fn each_mistake_has_its_own_error_and_changes_nothing() {
    let (mut pipeline, cancelled) = (demo(), Progress::default());
    let paw = || {
        vec![ContactMark {
            foot: "paw".into(),
            start: 0.0,
            end: 0.1,
            intended: false,
            part: Part::Toe,
            ..Default::default()
        }]
    };
    let absurd = RigChoices { unit: Some(0.0), ..RigChoices::default() };
    cancelled.cancel();
    assert!(matches!(Pipeline::open("gone.bvh"), Err(PipelineError::Format(_))));
    assert!(matches!(pipeline.choose_clip("Fly"), Err(PipelineError::NoSuchClip { .. })));
    assert!(matches!(pipeline.take(99), Err(PipelineError::NoSuchClip { .. })));
    assert!(matches!(
        pipeline.set("sped", 1.0),
        Err(PipelineError::Setting(SettingError::UnknownKey { .. }))
    ));
    assert!(matches!(pipeline.set_rig(absurd), Err(PipelineError::Rig { .. })));
    assert!(matches!(pipeline.set_contacts(paw()), Err(PipelineError::SeveralClips { .. })));
    assert!(matches!(pipeline.fix_watched(&cancelled), Err(PipelineError::Cancelled(_))));
    pipeline.choose_clip("Idle").unwrap();
    assert!(matches!(pipeline.set_contacts(paw()), Err(PipelineError::Contacts { .. })));
    assert_eq!(pipeline.settings(), demo().settings());

    let (folder, fixed) = (Folder::with(&[("taken.glb", Vec::new())]), pipeline.fix().unwrap());
    assert!(matches!(fixed.save(folder.at("taken.glb")), Err(PipelineError::Format(_))));
    fixed.save_over(folder.at("taken.glb")).unwrap();

    let prop = Pipeline::from_document(load("prop.glb", Glb::triangle().bytes())).unwrap();
    assert!(matches!(prop.check(), Err(PipelineError::NoLegs { .. })));
}

#[test]
fn every_flag_of_a_fix_that_shapes_it_is_an_option_by_the_same_name() {
    let help =
        std::process::Command::new(env!("CARGO_BIN_EXE_footlock")).args(["fix", "--help"]).output().unwrap();
    let help = String::from_utf8(help.stdout).unwrap();
    let flags = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    // These say which files are written, and not what the fix is.
    let of_files = ["format", "force", "split", "also-in-place"];
    let names: Vec<&str> = flags.filter(|name| *name != "set" && !of_files.contains(name)).collect();
    assert!(names.len() >= 21, "{names:?}");
    for name in names {
        // A name that is no option is taken for a setting, which only a file can refuse.
        let mut options = footlock::Options::default();
        let outcome = options.set(name, "0").and_then(|options| options.apply(footlock::demo::open()));
        assert!(!outcome.is_err_and(|error| error.to_string().contains("there is no setting")), "{name}");
    }
}
