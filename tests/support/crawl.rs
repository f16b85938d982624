//! The demo's figure on its hands and knees.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use footlock::anim::{Asset, Clip};
use footlock::glam::{Quat, Vec3};

/// Two seconds with no mesh, in which the whole body drifts forward by `drift` metres.
pub fn on_all_fours(drift: f32) -> Asset {
    const PITCH: f32 = 1.38;
    let demo = footlock::demo::open().asset;
    let pose = |frame: usize| {
        let mut pose = demo.skeleton.rest_pose();
        pose[0].translation = Vec3::new(0.0, 0.48, drift * frame as f32 / 60.0);
        let mut turn = |name: &str, by: Quat| pose[demo.skeleton.find(name).expect(name)].rotation = by;
        turn("Hips", Quat::from_rotation_x(PITCH));
        turn("Head", Quat::from_rotation_x(-0.7));
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let down = Quat::from_rotation_x(-PITCH) * Quat::from_rotation_z(-sign * FRAC_PI_2);
            turn(&format!("{side}UpperLeg"), Quat::from_rotation_x(-PITCH));
            turn(&format!("{side}LowerLeg"), Quat::from_rotation_x(FRAC_PI_2 + 0.1));
            turn(&format!("{side}Foot"), Quat::from_rotation_x(0.7));
            turn(&format!("{side}UpperArm"), down * Quat::from_rotation_y(sign * 0.2));
            turn(&format!("{side}LowerArm"), Quat::from_rotation_y(-sign * 0.4));
            turn(&format!("{side}Hand"), Quat::from_rotation_y(-sign * 1.35));
        }
        pose
    };
    let clip = Clip::from_poses("crawl", &(0..=60).map(pose).collect::<Vec<_>>(), 1.0 / 30.0);
    Asset { model: Arc::default(), clips: vec![clip], ..Asset::clone(&demo) }
}
