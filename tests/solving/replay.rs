//! A trace is enough to play its frames again.

use std::process::Command;
use std::sync::Arc;

use footlock::anim::{Asset, Joint, Mesh, Model, Skeleton};
use footlock::ground::Hit;
use footlock::lock::{FeetInput, FootLock, FrameInput, PartInput, SoleInput};
use footlock::math::Transform;
use footlock::rig::{Character, Foot, Leg, Rig};
use serde_json::Value;

fn get<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn each<T>(list: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
    list.as_array().unwrap().iter().map(read).collect()
}

fn transform(it: &Value) -> Transform {
    Transform { translation: get(&it[0]), rotation: get(&it[1]), scale: get(&it[2]) }
}

fn character(rig: &Value) -> Character {
    let joints = each(&rig["joints"], |it| Joint {
        can_translate: get(&it["can_translate"]),
        is_bone: get(&it["is_bone"]),
        ..Joint::new("", get(&it["parent"]), transform(&it["rest"]))
    });
    let legs = each(&rig["legs"], |it| {
        let [hip, knee, heel] = ["hip", "knee", "heel"].map(|key| get(&it[key]));
        Leg { name: get(&it["name"]), hip, knee, ankle: heel, toe: get(&it["toe"]), toe_end: None }
    });
    let feet = each(&rig["legs"], |it| Foot {
        has_heel: true,
        is_sole_known: get(&rig["has_mesh"]),
        up_in_ankle: get(&it["up_in_ankle"]),
        forward_in_ankle: get(&it["forward_in_ankle"]),
        ball_in_ankle: get(&it["ball_in_ankle"]),
        tip_in_toe: get(&it["tip_in_toe"]),
        ankle_height: get(&it["ankle_height"]),
        toe_height: get(&it["toe_height"]),
        toe_end_height: get(&it["toe_end_height"]),
        heel_overhang: get(&it["heel_overhang"]),
        knee_axis_in_knee: get(&it["knee_axis_in_knee"]),
        knee_axis_spread: None,
        flat_frame: None,
    });
    let mut character = Character::new(Arc::default(), &Default::default()).unwrap();
    let meshes = Vec::from_iter(get::<bool>(&rig["has_mesh"]).then(Mesh::default));
    let model = Arc::new(Model { meshes, ..Model::default() });
    character.asset = Arc::new(Asset { skeleton: Skeleton { joints }, model, ..Asset::default() });
    character.detected.rig = Rig { pelvis: get(&rig["pelvis"]), legs };
    character.feet = feet;
    character.leg_length = get(&rig["leg_length"]);
    character.world_from_model = get(&rig["world_from_model"]);
    character
}

fn sole(it: &Value) -> SoleInput {
    let part = |it: &Value| {
        let mut part = PartInput::new(it["in_contact"] == true, get(&it["time_to_contact"]));
        (part.above_rest, part.above_least) = (get(&it["above_rest"]), get(&it["above_least"]));
        part
    };
    let mut sole = SoleInput::new(part(&it["heel"]), part(&it["toe"]));
    (sole.tip_above_least, sole.landing_offset) = (get(&it["tip_above_least"]), get(&it["landing_offset"]));
    sole.never_steps = get(&it["never_steps"]);
    sole
}

#[test]
fn a_json_trace_replays_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    for options in ["--ground stairs --set runtime.blend_out=0.2", "--hold toe --root-scale 1.25"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_footlock"));
        command
            .current_dir(folder.path())
            .args(["trace", concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.glb")]);
        let output =
            command.args(format!("--clip Walk --force -o t.json {options}").split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let trace: Value =
            serde_json::from_slice(&std::fs::read(folder.path().join("t.json")).unwrap()).unwrap();

        let (settings, frames) = (&trace["settings"], trace["frames"].as_array().unwrap());
        let mut lock = FootLock::new(&character(&trace["rig"]), get(&settings["runtime"]));
        (lock.ground_settings, lock.shin_gap) = (get(&settings["ground"]), get(&settings["shin_gap"]));
        assert!(frames.len() > 200 && frames[100]["pose"] != frames[100]["solved_pose"]);
        for frame in frames {
            let (mut pose, soles) = (each(&frame["pose"], transform), each(&frame["contacts"], sole));
            let mut input =
                FrameInput::new(get(&frame["world_from_model"]), FeetInput::Soles(&soles), get(&frame["dt"]));
            (input.plane_height, input.withheld_travel) =
                (get(&frame["plane_height"]), get(&frame["withheld_travel"]));
            let hits = each(&frame["rays"], |ray| {
                let hit = ray["hit"].as_object()?;
                Some(Hit { height: get(&hit["height"]), normal: get(&hit["normal"]) })
            });
            lock.begin_frame(&mut pose, &input).unwrap();
            lock.end_frame(&mut pose, &hits).unwrap();
            assert!(pose == each(&frame["solved_pose"], transform), "{options}: frame {}", frame["frame"]);
        }
    }
}
