//! Which frames are written, and the clock that they and their events keep.

use footlock::anim::{Asset, Clip};
use footlock::formats;
use footlock::glam::Vec3;
use serde_json::{Value, json};

use crate::commands::Folder;
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::{demo_capture, place, sliding_capture};

fn opened(folder: &Folder, name: &str) -> Asset {
    Asset::clone(&formats::open(folder.at(name)).unwrap().asset)
}

fn events(folder: &Folder, name: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(&folder.text(name)).unwrap()["clips"][0]["events"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn travel_speed_and_figures_are_those_of_the_chosen_range() {
    let take = sliding_capture("TurnAndStop");
    let poses: Vec<_> = (10..=130).map(|frame| take.clips[0].pose(frame)).collect();
    let part =
        Asset { clips: vec![Clip::from_poses("take", &poses, take.clips[0].frame_time)], ..take.clone() };
    let folder = Folder::with(&[("take.glb", Glb::of(&take).bytes()), ("part.glb", Glb::of(&part).bytes())]);
    for options in ["--in-place", "--speed 1.1"] {
        let ranged = folder.run(&format!("fix take.glb --frames 10..130 {options} -o a.glb --force"), 0).0;
        let alone = folder.run(&format!("fix part.glb {options} -o b.glb --force"), 0).0;
        let [a, b] = ["a.glb", "b.glb"].map(|name| opened(&folder, name));
        let last = a.clips[0].frame_count - 1;
        assert_eq!((last + 1, ranged.contains("good")), (b.clips[0].frame_count, alone.contains("good")));
        assert!(place(&a, "Hips", last).distance(place(&b, "Hips", last)) < 0.01, "{options}");
        let travel = ((place(&a, "Hips", last) - place(&a, "Hips", 0)) * Vec3::new(1.0, 0.0, 1.0)).length();
        assert_eq!(travel < 0.03, options == "--in-place", "{travel}");
    }
}

#[test]
fn a_loop_has_one_event_for_each_landing_wherever_its_seam_is() {
    let walk = demo_capture("Walk");
    for (first, len) in [(0, 67), (7, 67), (7, 66), (20, 66), (41, 67)] {
        let poses: Vec<_> = (first..first + len).map(|frame| walk.clips[0].pose(frame)).collect();
        let stride =
            Asset { clips: vec![Clip::from_poses("a", &poses, walk.clips[0].frame_time)], ..walk.clone() };
        let folder = Folder::with(&[("a.bvh", bvh(&stride, PLAIN).into_bytes())]);
        folder.run("fix a.bvh --loop on --contacts-as events -o b.bvh", 0);
        let mut kinds: Vec<String> = events(&folder, "b.events.json")
            .iter()
            .map(|it| format!("{} {} {}", it["foot"], it["part"], it["event"]))
            .collect();
        let count = kinds.len();
        kinds.sort();
        kinds.dedup();
        assert_eq!((count, kinds.len()), (8, 8), "from {first}, {len} frames");
    }
}

#[test]
fn a_held_start_keeps_its_length_and_its_clock() {
    let walk = sliding_capture("TurnAndStop");
    let mut late = Glb::of(&walk);
    let times: Vec<f32> = (0..walk.clips[0].frame_count).map(|frame| 0.75 + frame as f32 / 60.0).collect();
    let (input, first) =
        (late.floats(&times, "SCALAR"), late.json["animations"][0]["samplers"][0]["input"].clone());
    for sampler in late.json["animations"][0]["samplers"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|it| it["input"] == first)
    {
        sampler["input"] = input.into();
    }
    let hero = Glb::of(&Asset { clips: Vec::new(), ..Asset::clone(&footlock::demo::open().asset) });
    let folder = Folder::with(&[
        ("a.glb", Glb::of(&walk).bytes()),
        ("late.glb", late.bytes()),
        ("hero.glb", hero.bytes()),
    ]);
    folder.run("fix a.glb --contacts-as events -o plain.glb", 0);
    let wanted = events(&folder, "plain.events.json")[0]["time"].as_f64().unwrap() + 0.75;
    for (output, held) in [("b.glb", 0), ("b.fbx", 45), ("b.bvh", 45), ("b.glb --character hero.glb", 45)] {
        folder.run(&format!("fix late.glb --contacts-as events --force -o {output}"), 0);
        assert_eq!(opened(&folder, &output[..5]).clips[0].frame_count, times.len() + held, "{output}");
        let time = events(&folder, "b.events.json")[0]["time"].as_f64().unwrap();
        assert!((time - wanted).abs() < 0.02, "{output}: {time}, not {wanted}");
    }
}

#[test]
fn an_unnamed_animation_of_a_door_is_no_part_of_an_unnamed_walk() {
    for door_time in [2.0, 20.0] {
        let mut glb = Glb::of(&demo_capture("Walk"));
        glb.json["animations"][0]["name"] = Value::Null;
        let door = glb.push("nodes", json!({"name": "door"}));
        let animation =
            glb.animate(door, "translation", "LINEAR", &[0.0, door_time], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
        let input = glb.json["animations"][animation]["samplers"][0]["input"].as_u64().unwrap() as usize;
        glb.json["accessors"][input]["max"] = json!([door_time]);
        let lengths: Vec<f64> =
            glb.load().asset.clips.iter().map(|clip| (10.0 * clip.duration()).round() / 10.0).collect();
        assert_eq!(lengths, [4.4, door_time.into()]);
    }
}
