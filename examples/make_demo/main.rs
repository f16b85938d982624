//! Writes the bundled demo: `assets/demo.glb`, and beside it the true contacts, the chains, the rough
//! clip, the robot and the dog.
//!
//! Run it with `cargo run --example make_demo`. The motion is synthetic.

mod block;
mod curve;
mod dog;
mod figure;
mod gait;
mod legs;
mod pelvis;
mod plan;
mod props;
mod robot;
mod rough;
mod upper_body;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use footlock::anim::{Asset, Clip, Skeleton};
use footlock::formats::Export;
use footlock::glam::Quat;
use footlock::internals::formats;
use footlock::internals::mannequin;
use footlock::math::UpAxis;
use footlock::rig::Character;
use footlock::settings::RigChoices;

use figure::SIDES;
use pelvis::PelvisPath;
use plan::{FPS, PLANS, Plan};

fn main() -> Result<(), Box<dyn Error>> {
    let skeleton = figure::skeleton();
    let mut asset =
        Asset { skeleton, declared_unit: Some(1.0), declared_up: Some(UpAxis::Y), ..Asset::default() };
    let standing = Character::new(Arc::new(asset.clone()), &RigChoices::default())?;
    asset.model = Arc::new(mannequin::build(&standing));
    asset.clips = PLANS.iter().map(|plan| animate(plan, &asset.skeleton)).collect();

    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    std::fs::create_dir_all(assets.join("demo_contacts"))?;
    std::fs::write(assets.join("demo.glb"), formats::encode_glb(&asset)?)?;
    for clip in asset.clips.iter().filter(|clip| clip.name == footlock::internals::demo::CARRY) {
        std::fs::write(
            assets.join("demo_chains.toml"),
            toml::to_string(&props::chains(&asset.skeleton, clip))?,
        )?;
    }
    for plan in &PLANS {
        let contacts = serde_json::json!({ "version": 1, "contacts": plan.contacts() });
        std::fs::write(assets.join(format!("demo_contacts/{}.json", plan.name)), format!("{contacts:#}\n"))?;
    }
    std::fs::write(assets.join("demo_robot.glb"), formats::encode_glb(&robot::asset())?)?;
    std::fs::write(assets.join("demo_dog.glb"), formats::encode_glb(&dog::asset()?)?)?;
    write_rough(&asset, &assets.join("demo_rough.bvh"))
}

/// A BVH with no mesh, as trackers give.
fn write_rough(asset: &Asset, path: &Path) -> Result<(), Box<dyn Error>> {
    let clean = asset.clips.iter().find(|clip| clip.name == "TurnAndStop").ok_or("no clip to spoil")?;
    let clip = rough::spoilt("rough", clean, &asset.skeleton);
    let space = (asset.declared_unit, asset.declared_up);
    let document = formats::from_clips("rough", asset.skeleton.clone(), vec![clip.clone()], space)?;
    formats::export(&document, &Export { clips: vec![(0, clip)], ..Export::default() }, path, true)?;
    Ok(())
}

fn animate(plan: &Plan, skeleton: &Skeleton) -> Clip {
    let plants = plan.plants();
    let path = PelvisPath::new(plan, &plants);
    let pose_on = |frame: i32| {
        let (mut pose, pelvis) = (skeleton.rest_pose(), path.at(frame));
        (pose[0].translation, pose[0].rotation) = (pelvis.place, pelvis.rotation);
        let mut turn_chain = |top: &str, rotations: [Quat; 4]| {
            let top = skeleton.find(top).expect("the figure has this joint");
            for (local, rotation) in pose[top..].iter_mut().zip(rotations) {
                local.rotation = rotation;
            }
        };
        turn_chain("Spine", upper_body::spine_rotations(plan, &pelvis, frame as f32));
        for (side, (name, x)) in SIDES.into_iter().enumerate() {
            let foot = legs::foot(plan, &plants, &path, side, frame);
            turn_chain(&format!("{name}UpperLeg"), legs::leg_rotations(&pelvis, side, &foot));
            turn_chain(&format!("{name}Shoulder"), upper_body::arm_rotations(plan, x, frame as f32));
        }
        pose
    };
    Clip::from_poses(plan.name, &plan.frames.clone().map(pose_on).collect::<Vec<_>>(), 1.0 / f64::from(FPS))
}
