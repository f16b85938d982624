//! Rigs with helper and control bones, in motion.

use footlock::anim::Asset;
use footlock::glam::{Affine3A, Vec3};

use crate::commands::Folder;
use crate::rigs::leg_names;
use crate::support::gltf::Glb;
use crate::support::rerig::{Path, Rerig};
use crate::support::sliding_capture;

const SIDES: [&str; 2] = ["Left", "Right"];
const LEG: &str = "#UpperLeg, #LowerLeg, #Foot, #Toes";

fn offset(path: &Path, by: Vec3) -> Path {
    path.iter().map(|world| *world * Affine3A::from_translation(by)).collect()
}

/// Says nothing of what the joint is, nor of its side.
fn obscure(name: &str) -> String {
    format!("Bone.{}", name.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
}

#[track_caller]
fn assert_legs(asset: &Asset, rename: impl Fn(&str) -> String) {
    let leg = |side| LEG.replace('#', side).split(", ").map(&rename).collect::<Vec<_>>().join(", ");
    assert_eq!(leg_names(asset), SIDES.map(leg));
}

#[track_caller]
fn assert_fixable(asset: &Asset) {
    let folder = Folder::with(&[("a.glb", Glb::of(asset).bytes())]);
    assert_eq!(folder.run("fix a.glb -o b.glb", 0).1, "");
    folder.run("check a.glb --max sole_slide=20", 1);
    folder.run("check b.glb --max sole_slide=1", 0);
}

#[test]
fn a_helper_above_the_thigh_is_passed_over() {
    // Its name, how far above the hip it starts, and the share of the thigh's turn that it takes.
    for (name, above, share) in
        [("#ThighRoot", 0.0, 0.0), ("#UpLegBase", 0.08, 0.0), ("#Thigh0", 0.05, 0.3), ("#Hip", 0.0, 0.3)]
    {
        let mut rig = Rerig::of(&sliding_capture("Walk"));
        for side in SIDES {
            let (helper, thigh) = (name.replace('#', side), format!("{side}UpperLeg"));
            let between = |(pelvis, thigh): (Affine3A, Affine3A)| {
                let [from, to] = [pelvis, thigh].map(|it| it.to_scale_rotation_translation().1);
                let turn = from.slerp(to, share);
                Affine3A::from_rotation_translation(
                    turn,
                    Vec3::from(thigh.translation) + turn * Vec3::Y * above,
                )
            };
            let path = rig.path("Hips").into_iter().zip(rig.path(&thigh)).map(between).collect();
            rig.add(&helper, Some("Hips"), path);
            rig.hang(&thigh, &helper);
        }
        assert_legs(&rig.bare(), str::to_owned);
        assert_legs(&rig.clone().renamed(obscure).bare(), obscure);
        assert_fixable(&rig.bare());
    }
}

/// A walk with the controls of a home-made Blender rig, which are the joints whose names end in `.L` or `.R`.
fn with_controls(
    mut rig: Rerig,
    rename: impl Fn(&str) -> String,
    names: [&str; 4],
    feet_follow: bool,
) -> Asset {
    rig = rig.renamed(&rename);
    rig.add("Master.L", None, rig.origin());
    rig.hang(&rename("Hips"), "Master.L");
    for side in SIDES {
        let [thigh, shin, foot, pole] = names.map(|name| format!("{name}.{}", &side[..1]));
        let own = |name: &str| rename(&format!("{side}{name}"));
        rig.add(&thigh, Some(&rename("Hips")), rig.path(&own("UpperLeg")));
        rig.add(&shin, Some(&thigh), rig.path(&own("LowerLeg")));
        rig.add(&foot, Some("Master.L"), rig.path(&own("Foot")));
        rig.add(&pole, Some("Master.L"), offset(&rig.path(&own("LowerLeg")), Vec3::Z * 0.45));
        if feet_follow {
            rig.hang(&own("Foot"), &foot);
        }
    }
    rig.asset(|name| !name.ends_with(".L") && !name.ends_with(".R"))
}

#[test]
fn the_deforming_chain_is_found_among_controls_whatever_either_is_called() {
    let walk = Rerig::of(&sliding_capture("Walk"));
    let controls = [
        ["thigh_ik", "shin_ik", "foot_ik", "knee_pole"],
        ["Thigh", "Shin", "Foot", "Knee"],
        ["a", "b", "c", "d"],
    ];
    for (names, feet_follow) in controls.into_iter().flat_map(|names| [(names, false), (names, true)]) {
        for rename in [str::to_owned, obscure] {
            assert_legs(&with_controls(walk.clone(), rename, names, feet_follow), rename);
        }
    }
    for feet_follow in [false, true] {
        assert_fixable(&with_controls(walk.clone(), obscure, controls[1], feet_follow));
    }
}
