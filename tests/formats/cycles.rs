//! From a take to the clips that a game plays, as a user runs it.

use footlock::Pipeline;
use footlock::anim::{Asset, Clip, Part};
use footlock::formats;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::drive::{Drive, Gait, Steering};
use footlock::math::Transform;
use serde_json::Value;

use crate::commands::Folder;
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::{assert_near, corpus, demo_capture, edited, exported, place, turned, world_from_model};

fn read(folder: &Folder, name: &str) -> Asset {
    Asset::clone(&formats::open(folder.at(name)).unwrap().asset)
}

fn demo() -> Vec<u8> {
    Glb::of(&footlock::demo::open().asset).bytes()
}

/// Every joint in metres with Y up, on one frame of the last clip.
fn world(asset: &Asset, frame: usize) -> Vec<Affine3A> {
    asset.skeleton.world_pose(&asset.clips.last().unwrap().pose(frame), world_from_model(asset))
}

fn at(asset: &Asset, joint: &str, frame: usize) -> Vec3 {
    world(asset, frame)[asset.skeleton.find(joint).expect(joint)].translation.into()
}

/// The demo's idle, walk and run in one take, far from the origin, on a gentle curve and with a head that never repeats.
fn long_take() -> Asset {
    let (mut poses, mut place, mut heading) = (Vec::<Vec<Transform>>::new(), Vec3::new(7.0, 0.0, -4.0), 2.2);
    let mut take = demo_capture("Walk");
    for name in ["Idle", "Walk", "Run"] {
        let clip = demo_capture(name).clips.remove(0);
        for frame in 1..clip.frame_count {
            let (mut pose, turn) = (clip.pose(frame), Quat::from_rotation_y(heading));
            let step = (pose[0].translation - clip.joints[0].translation.at(frame - 1)).with_y(0.0);
            (place, heading) = (place + turn * step, heading + 0.04 * step.z);
            (pose[0].translation, pose[0].rotation) =
                (place.with_y(pose[0].translation.y), turn * pose[0].rotation);
            poses.push(pose);
        }
    }
    let (whole, head) =
        (Clip::from_poses("take", &poses, take.clips[0].frame_time), take.skeleton.find("Head").unwrap());
    take.clips =
        vec![turned(&whole, head, |frame| Quat::from_rotation_y(0.4 * (0.013 * frame as f32).sin()))];
    take
}

fn with_take() -> Folder {
    Folder::with(&[
        ("take.bvh", bvh(&long_take(), PLAIN).into_bytes()),
        ("robot.glb", std::fs::read("assets/demo_robot.glb").unwrap()),
    ])
}

/// In metres: how far any joint is from repeating, and how sharply any turns at the seam and elsewhere.
fn seam(asset: &Asset) -> [f32; 3] {
    let last = asset.clips.last().unwrap().frame_count - 1;
    let pelvis = crate::support::guess(asset).rig.pelvis.unwrap();
    let body = Vec::from_iter(
        (0..asset.skeleton.joints.len()).filter(|&joint| asset.skeleton.is_under(joint, pelvis)),
    );
    let frames: Vec<Vec<Vec3>> = (0..=last)
        .map(|frame| world(asset, frame))
        .map(|pose| body.iter().map(|&it| pose[it].translation.into()).collect())
        .collect();
    let stride = (frames[last][0] - frames[0][0]).with_y(0.0);
    let worst =
        |of: &dyn Fn(usize) -> Vec3| (0..body.len()).map(|joint| of(joint).length()).fold(0.0, f32::max);
    let inside = (1..last)
        .map(|at| worst(&|joint| frames[at - 1][joint] - 2.0 * frames[at][joint] + frames[at + 1][joint]));
    let across = worst(&|joint| frames[last - 1][joint] - stride - 2.0 * frames[0][joint] + frames[1][joint]);
    [worst(&|joint| frames[last][joint] - stride - frames[0][joint]), across, inside.fold(0.0, f32::max)]
}

#[test]
fn a_long_take_lists_its_walk_its_run_and_its_idle_and_a_speed_chooses_among_them() {
    let folder = with_take();
    let listed: Value = serde_json::from_str(&folder.run("cycles take.bvh --json", 0).0).unwrap();
    let speed = |gait: &str| {
        listed["cycles"].as_array().unwrap().iter().find(|it| it["gait"] == gait).expect(gait)["speed"]
            .as_f64()
            .unwrap()
    };
    let own = |clip: &str| {
        f64::from(
            Pipeline::open("assets/demo.glb").unwrap().choose_clip(clip).unwrap().check().unwrap()[0]
                .take()
                .speed,
        )
    };
    for (gait, clip) in [("walk", "Walk"), ("run", "Run"), ("idle", "Idle")] {
        assert!((speed(gait) - own(clip)).abs() < 0.06, "{listed}");
    }
    for (gait, other) in [("walk", 0.9), ("run", 1.1)] {
        let frames =
            &listed["cycles"].as_array().unwrap().iter().find(|it| it["gait"] == gait).unwrap()["frames"];
        let said = folder
            .run(&format!("fix take.bvh --cycle best --speed {} -o a.bvh --force", other * speed(gait)), 0)
            .0;
        assert!(said.contains(&format!("cycle: frames {}..{}", frames[0], frames[1])), "{said}");
    }
    assert!(folder.run("fix take.bvh --cycle sidestep -o b.bvh", 2).1.contains("no such cycle; it has 0 ("));
    assert!(folder.run("fix take.bvh --cycle best --ground slope -o b.bvh", 2).1.contains("uneven ground"));
    assert!(folder.run("fix take.bvh --cycle 5..99999 -o b.bvh", 2).1.contains("at least 5 frames"));
}

#[test]
fn a_cycle_closes_starts_on_its_left_heel_at_the_origin_and_goes_forward_on_planted_feet() {
    let (folder, mut walk_s_sharpest) = (with_take(), None);
    for (options, out) in [
        ("walk", "a.bvh"),
        ("run", "b.glb"),
        ("walk --mirror", "c.fbx"),
        ("best --speed 1.1 --character robot.glb", "d.glb"),
    ] {
        folder.run(&format!("fix take.bvh --cycle {options} --root-bone base --name Go -o {out}"), 0);
        let (cycle, checked) =
            (read(&folder, out), Pipeline::open(folder.at(out)).unwrap().check().unwrap().pop().unwrap());
        let (last, [gap, across, inside], take) =
            (checked.take().clip.frame_count - 1, seam(&cycle), checked.take());
        // The mirror starts on the other foot's landing, which is the sharpest moment of this walk.
        let kink = across - inside.max(*walk_s_sharpest.get_or_insert(inside));
        assert!(
            gap < 2e-4 && kink < 1e-3 && take.loops() && checked.sole_slide().unwrap() < 1.0,
            "{options}: {gap} {kink}"
        );
        let stands = |frame: usize| Part::SOLE.iter().any(|&part| take.footing.planted[part][0][frame]);
        assert!(stands(2) && !stands(last - 3), "{options}");
        let stride = at(&cycle, "base", last);
        assert!(
            stride.normalize().z > 0.9999 && (out == "a.bvh" || checked.name() == "Go"),
            "{options}: {stride}"
        );
        for frame in 0..=last {
            assert_near(at(&cycle, "base", frame), stride * frame as f32 / last as f32, 1e-3);
            assert_near(take.tracks.pelvis[frame].with_y(0.0), at(&cycle, "base", frame), 0.12);
        }
    }
}

#[test]
fn a_take_with_no_cycle_says_what_came_nearest() {
    let circling = edited(demo_capture("Walk"), |frame, pose| {
        pose[0].rotation = Quat::from_rotation_y(0.017 * frame as f32) * pose[0].rotation
    });
    let folder = Folder::with(&[("a.bvh", bvh(&circling, PLAIN).into_bytes())]);
    let error = folder.run("cycles a.bvh --set repair.root=keep", 2).1;
    assert!(
        error.contains("no cycle") && error.contains("Nearest came frames") && error.contains("turn by"),
        "{error}"
    );
    assert!(
        folder.run("fix a.bvh --cycle best --frames 0..20 -o b.bvh", 2).1.contains("No foot lands twice")
    );
}

#[test]
fn loop_on_closes_a_clip_that_was_cut_a_little_short_or_long() {
    let folder = with_take();
    let [first, last] = Pipeline::open(folder.at("take.bvh")).unwrap().cycles().unwrap()[0].frames;
    for last in [last, last + 2] {
        folder.run(&format!("fix take.bvh --frames {first}..{last} --method none -o open.bvh --force"), 0);
        assert!(folder.run("fix open.bvh --loop on -o closed.bvh --force", 0).0.contains("Closed the loop"));
        let ([open, ..], [gap, across, inside]) =
            (seam(&read(&folder, "open.bvh")), seam(&read(&folder, "closed.bvh")));
        assert!(open > 0.02 && gap < 2e-4 && across < inside + 1e-3, "{open} {gap} {across} {inside}");
    }
}

#[test]
fn a_root_bone_is_added_to_each_format_and_neither_the_skin_nor_another_clip_moves() {
    let folder = Folder::with(&[("a.glb", demo())]);
    folder.run("fix a.glb --method none -o a.fbx", 0);
    for (source, out) in [("a.glb", "glb"), ("a.fbx", "fbx"), ("a.glb", "fbx"), ("a.fbx", "glb")] {
        let [plain, rooted] = ["", " --root-bone base"].map(|option| {
            folder.run(&format!("fix {source} --clip TurnAndStop{option} -o out.{out} --force"), 0);
            read(&folder, &format!("out.{out}"))
        });
        let base = rooted.skeleton.find("base").unwrap();
        assert!(
            rooted.skeleton.joints[base].is_bone
                && rooted.skeleton.is_under(rooted.skeleton.find("Hips").unwrap(), base)
        );
        assert_eq!(plain.clips.len(), rooted.clips.len());
        for clip in 0..plain.clips.len() {
            let vertex = |asset: &Asset, frame: usize, vertex: usize| {
                asset.model.meshes[0].skinned_position(
                    vertex,
                    &asset.skeleton.world_pose(&asset.clips[clip].pose(frame), world_from_model(asset)),
                )
            };
            // The start may have been moved to the origin, which keeps every distance.
            let spans = |asset: &Asset| {
                [(0, 5), (90, 77), (200, 300)]
                    .map(|(frame, index)| vertex(asset, frame, index).distance(vertex(asset, 40, 0)))
            };
            assert_near(spans(&rooted).into(), spans(&plain), 1e-3);
        }
    }
    assert!(folder.run("fix a.glb --root-bone Hips -o no.glb", 2).1.contains("choose another name"));
}

#[test]
fn a_turn_and_a_stop_go_onto_the_root_and_in_place_they_are_gone() {
    let folder = Folder::with(&[("a.bvh", bvh(&demo_capture("TurnAndStop"), PLAIN).into_bytes())]);
    folder.run("fix a.bvh --root-bone root --also-in-place -o b.bvh", 0);
    folder.run("fix b.bvh --in-place -o c.bvh", 0);
    let [travels, stays, again] = ["b.bvh", "b_in_place.bvh", "c.bvh"].map(|name| read(&folder, name));
    let last = travels.clips[0].frame_count - 1;
    assert!(
        at(&travels, "root", last).length() > 1.0
            && world(&travels, last)[0].transform_vector3(Vec3::Z).normalize().z < 0.5
    );
    for frame in 0..=last {
        assert!(at(&travels, "root", frame).y.abs() < 1e-4);
        assert_near(
            (world(&travels, frame)[0] * world(&stays, frame)[0].inverse())
                .transform_point3(at(&stays, "Head", frame)),
            at(&travels, "Head", frame),
            1e-3,
        );
        for clip in [&stays, &again] {
            assert_near(at(clip, "root", frame), Vec3::ZERO, 0.02);
            assert_near(at(clip, "Hips", frame).with_y(0.0), Vec3::ZERO, 0.15);
            assert!((at(clip, "LeftUpperLeg", frame) - at(clip, "RightUpperLeg", frame)).normalize().x > 0.9);
        }
    }
}

#[test]
fn a_mirror_swaps_sides_and_contacts_whatever_the_joints_axes() {
    let mut odd = demo_capture("Carry");
    let axes = |joint: usize| Quat::from_scaled_axis(Vec3::new(joint as f32, 1.7 * joint as f32, 0.4));
    for (index, joint) in odd.skeleton.joints.iter_mut().enumerate() {
        let above = joint.parent.map_or(Quat::IDENTITY, axes).conjugate();
        let changed = |it: Transform| Transform {
            translation: above * it.translation,
            rotation: (above * it.rotation * axes(index)).normalize(),
            ..it
        };
        let locals = Vec::from_iter(
            (0..odd.clips[0].frame_count).map(|frame| changed(odd.clips[0].joints[index].at(frame))),
        );
        (joint.rest, odd.clips[0].joints[index]) =
            (changed(joint.rest), footlock::anim::JointTracks::from_transforms(&locals));
    }
    let marks = br#"{"version": 2, "contacts": [{"foot": "left", "part": "toe", "start": 0.2, "end": 0.5}]}"#;
    let folder = Folder::with(&[("a.glb", Glb::of(&odd).bytes()), ("a.json", marks.to_vec())]);
    folder.run("fix a.glb --mirror --contacts a.json --method none -o b.glb", 0);
    let mirrored = read(&folder, "b.glb");
    for joint in odd.skeleton.joints.iter().map(|joint| &joint.name) {
        let twin = if joint.contains("Left") {
            joint.replace("Left", "Right")
        } else {
            joint.replace("Right", "Left")
        };
        for frame in [0, 50, 130].into_iter().filter(|_| odd.skeleton.find(&twin).is_some()) {
            assert_near(place(&mirrored, joint, frame), place(&odd, &twin, frame).reflect(Vec3::X), 2e-3);
        }
    }
    assert_eq!(Vec::from_iter(mirrored.clips[0].marks.iter().flatten().map(|it| &*it.foot)), ["right"]);
}

#[test]
fn clips_are_renamed_and_split_into_files_that_hold_nothing_of_the_others() {
    let folder = Folder::with(&[("a.glb", demo())]);
    folder.run("fix a.glb --method none -o a.fbx", 0);
    let names = |file: &str| Vec::from_iter(read(&folder, file).clips.into_iter().map(|clip| clip.name));
    for kind in ["glb", "fbx"] {
        folder.run(&format!("fix a.{kind} --clip Run --name Jog -o b.{kind}"), 0);
        assert_eq!(names(&format!("b.{kind}")), ["Walk", "Jog", "Idle", "TurnAndStop", "Carry"]);
        folder.run(&format!("fix a.{kind} --split --name {{file}}_{{clip}} -o parts"), 0);
        assert_eq!(names(&format!("parts/a_Run.{kind}")), ["a_Run"]);
        let size = |file: String| std::fs::metadata(folder.at(&file)).unwrap().len();
        assert!(3 * size(format!("parts/a_Run.{kind}")) < 2 * size(format!("a.{kind}")));
    }
    folder.run("fix a.glb --split --character a.fbx -o on_body", 0);
    assert_eq!(names("on_body/Idle.fbx"), ["Idle"]);
    assert!(folder.run("fix a.glb --name One -o c.glb", 2).1.contains("5 clips cannot share one"));
    assert!(folder.run("fix a.glb --clip Run --name Walk -o c.glb", 2).1.contains("another clip"));
    assert!(folder.run("fix a.glb --split --name {file}_{clip} -o parts", 2).1.contains("exists"));
}

#[test]
fn curves_count_down_to_each_contact_and_to_a_stop_even_in_place() {
    let folder = Folder::with(&[("a.glb", demo())]);
    let curves = |options: &str, names: [&str; 3]| {
        folder.run(&format!("fix a.glb {options} --contacts-as curves --split -o out --force --name x"), 0);
        let asset = read(&folder, "out/x.glb");
        names.map(|name| {
            Vec::from_iter((0..asset.clips[0].frame_count).map(|frame| place(&asset, name, frame).y))
        })
    };
    let names = ["contact_left_heel", "until_left_heel", "distance"];
    let [down, until, distance] = curves("--clip Walk --in-place --resample 30", names);
    let walk = demo_capture("Walk");
    let stride = place(&walk, "Hips", walk.clips[0].frame_count - 1) - place(&walk, "Hips", 0);
    assert!(distance[0] == 0.0 && (distance[distance.len() - 1] - stride.length()).abs() < 0.02);
    for frame in 0..down.len() - 1 {
        let wanted = if down[frame] == 1.0 { 0.0 } else { until[frame + 1] + 1.0 / 30.0 };
        assert!((until[frame] - wanted).abs() < 1e-4, "{frame}: {until:?}");
    }
    let [.., distance] = curves("--clip TurnAndStop --frames 90..9999", names);
    assert!(distance[0] < -1.0 && distance[distance.len() - 1] == 0.0 && distance.is_sorted());
}

#[test]
fn a_node_that_only_moves_lends_nothing_to_one_that_only_turns() {
    let mut asset = Asset::clone(&footlock::demo::open().asset);
    let still = Clip::at_rest("a", &asset.skeleton, 5, 0.1);
    let (turns, moves) =
        (asset.skeleton.find("LeftFoot").unwrap(), asset.skeleton.find("LeftFoot").unwrap() + 1);
    asset.clips = vec![turned(&still, turns, |frame| Quat::from_rotation_x(0.1 * frame as f32))];
    let asset = edited(asset, |frame, pose| pose[moves].translation.y += 0.1 * frame as f32);
    let document = Glb::of(&asset).load();
    let written =
        crate::support::load("a.fbx", exported(&document, document.asset.clips[0].clone(), "a.fbx")).asset;
    assert_near(place(&written, "LeftFoot", 4) / 100.0, place(&asset, "LeftFoot", 4), 1e-4);
}

#[test]
fn a_project_keeps_a_cycle_as_a_clip_beside_its_take_and_warns_of_one_that_it_cannot_make() {
    let folder = with_take();
    let [first, last] = Pipeline::open(folder.at("take.bvh")).unwrap().cycles().unwrap()[0].frames;
    let made = format!(
        "Go = {{ from = 'take', cycle = [{first}, {last}] }}\nLost = {{ from = 'gone', mirror = true }}"
    );
    let project =
        format!("version = 3\n[open]\nfile = 'take.bvh'\nclip = 'Go'\n[sources.'take.bvh'.made]\n{made}");
    std::fs::write(folder.at("a.footlock"), project).unwrap();
    assert!(folder.run("fix a.footlock -o a.bvh", 0).1.contains("\"Lost\" is left out"));
    folder.run("fix take.bvh --cycle best -o b.bvh", 0);
    assert_eq!(folder.text("a.bvh"), folder.text("b.bvh"));
}

/// Puts an idle, a walk and a run from these `takes` on the demo's robot, and drives it with them.
fn drive_the_robot(folder: &Folder, takes: [String; 3]) {
    for (take, gait) in takes.iter().zip(["idle", "walk", "run"]) {
        folder.run(&format!("fix {take} --cycle {gait} --character robot.glb --root-bone root --name {gait} -o robot.glb --force"), 0);
    }
    let pipeline = Pipeline::open(folder.at("robot.glb")).unwrap();
    let gaits =
        ["idle", "walk", "run"].map(|name| Gait::new(&pipeline, pipeline.find_clip(name).unwrap()).unwrap());
    let (settings, run) = (pipeline.settings(), gaits[2].velocity);
    let mut drive = Drive::new(pipeline.character().clone(), gaits.into(), &settings).unwrap();
    for runs in [false, true] {
        (0..360).for_each(|_| drive.step(Steering { goes: true, runs, turn: 0.0 }, &settings));
        let [animated, locked] = drive.outcomes.each_ref().map(|it| it.slide().unwrap());
        assert!(locked < (0.4 * animated).max(3.0), "{runs}: {animated} {locked}");
    }
    assert!(run.z > 1.5 && drive.place().z > 6.0 * run.z && drive.place().x.abs() < 0.1, "{}", drive.place());
}

#[test]
fn one_take_gives_the_robot_all_that_it_needs_to_be_driven() {
    drive_the_robot(&with_take(), ["take.bvh"; 3].map(str::to_owned));
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn so_do_real_captures() {
    let take = |name: &str| corpus().join(format!("bvh/accad_{name}.bvh")).display().to_string();
    drive_the_robot(&with_take(), ["walk_to_stand", "walk_to_stand", "run"].map(take));
}

#[test]
fn a_loop_of_several_strides_gives_one_of_them() {
    let [first, last] =
        Pipeline::open("assets/demo.glb").unwrap().choose_clip("Walk").unwrap().cycles().unwrap()[0].frames;
    assert_eq!(last - first, 66);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_takes_give_loops_that_close_and_plant() {
    let (folder, at) = (Folder::with(&[]), |file: &str| corpus().join(file).display().to_string());
    folder.run(
        &format!("fix {} --frames 166..202 --loop on -o a.bvh", at("studio/accad_b25_crouchtowalk.bvh")),
        0,
    );
    assert!(seam(&read(&folder, "a.bvh"))[0] < 1e-3);
    for (take, gait) in [
        ("floor/accad_crawl_forward.bvh", "crawl --speed 0.6"),
        ("fbx/cmu_09_11_run_blender.fbx", "run"),
        ("fbx/pab_walk.fbx", "walk"),
        ("studio/accad_a13_skipping.bvh", "best"),
    ] {
        folder
            .run(&format!("fix {} --cycle {gait} --split --name x -o out --format glb --force", at(take)), 0);
        let checked = Pipeline::open(folder.at("out/x.glb")).unwrap().check().unwrap().remove(0);
        assert!(
            checked.take().loops() && checked.sole_slide().unwrap() < 4.0,
            "{take}: {:?}",
            checked.sole_slide()
        );
        assert!(!gait.contains("0.6") || (checked.take().speed - 0.6).abs() < 0.015);
    }
}
