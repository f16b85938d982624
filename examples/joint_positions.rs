//! Prints, as JSON, where the bones are on each frame of one clip, in the file's own space, and the
//! box around its meshes on the middle frame.
//!
//! `cargo run --example joint_positions -- FILE [CLIP_INDEX]`

use footlock::formats;
use footlock::glam::{Affine3A, Vec3};
use footlock::internals::rig::detect;
use footlock::settings::RigChoices;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let asset = formats::open(arguments.next().ok_or("give a file")?)?.asset;
    let index: usize = arguments.next().map_or(Ok(0), |index| index.parse())?;
    let clip = asset.clips.get(index).ok_or("there is no such clip")?;
    let detected = detect(&asset, &RigChoices::default())?;
    let skeleton = &asset.skeleton;
    let poses: Vec<_> = (0..clip.frame_count)
        .map(|frame| skeleton.world_pose(&clip.pose(frame), Affine3A::IDENTITY))
        .collect();

    let named = skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.is_bone && joint.is_named);
    let track = |joint: usize| json!(Vec::from_iter(poses.iter().map(|pose| pose[joint].translation)));
    let joints: Value = named.map(|(index, joint)| (&joint.name, track(index))).collect();
    let toes: Vec<_> =
        detected.rig.legs.iter().map(|leg| &skeleton.joints[leg.toe.unwrap_or(leg.ankle)].name).collect();
    let middle = &poses[poses.len() / 2];
    let vertices = || {
        asset.model.meshes.iter().flat_map(|mesh| {
            mesh.indices.iter().map(|&vertex| mesh.skinned_position(vertex as usize, middle))
        })
    };
    let mesh_box = vertices().reduce(Vec3::min).zip(vertices().reduce(Vec3::max));
    let (unit, declared_unit) = (detected.unit, asset.declared_unit);
    println!(
        "{}",
        json!({"clip": clip.name, "fps": clip.fps(), "unit": unit, "declared_unit": declared_unit, "toes": toes, "joints": joints, "mesh_box": mesh_box})
    );
    Ok(())
}
