//! NumPy files, in and out.

use crate::support::biped::{FRAMES, walker};
use crate::support::gltf::Glb;
use crate::support::numpy::{doubles, floats, members, npy, npz, pickled_dictionary, split, values};
use crate::support::{
    assert_near, assert_refused, assert_warns, corpus, exported, guess, load, place, posed, turned,
};
use footlock::Pipeline;
use footlock::anim::{Asset, Clip};
use footlock::formats::{self, Document};
use footlock::glam::{Affine3A, Mat3, Quat, Vec3};
use footlock::math::UpAxis;
use footlock::measure::Figure;

const SMPL_PARENTS: [usize; 22] = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19];
/// A CMU skeleton's joints, in SMPL's order.
const CMU_AS_SMPL: &str = "Hips LeftUpLeg RightUpLeg LowerBack LeftLeg RightLeg Spine LeftFoot RightFoot Spine1 LeftToeBase \
    RightToeBase Neck1 LeftShoulder RightShoulder Head LeftArm RightArm LeftForeArm RightForeArm LeftHand RightHand";
const LEFT_KNEE: usize = 4;

/// SMPL's parameters for a second of swinging legs: `joints` axis-angles and a translation on each frame.
fn swinging(joints: usize, turn: Quat) -> (Vec<f32>, Vec<f32>) {
    let pose = |frame: usize| {
        let (mut pose, swing) = (vec![Vec3::splat(0.02); joints], (frame as f32 * 0.21).sin());
        pose[0] = (turn * Quat::from_rotation_y(0.1 * frame as f32)).to_scaled_axis();
        (pose[1], pose[2]) = (Vec3::new(0.4 * swing, 0.3, 0.0), Vec3::X * -0.4 * swing);
        (pose[4], pose[5]) = (Vec3::X * (1.0 + 0.2 * swing), Vec3::X * 0.3);
        pose
    };
    let shift = |frame: usize| (turn * Vec3::new(0.0, 1.2, 0.04 * frame as f32)).to_array();
    (
        (0..FRAMES).flat_map(pose).flat_map(|axis| axis.to_array()).collect(),
        (0..FRAMES).flat_map(shift).collect(),
    )
}

/// As the AMASS archive stores a clip: Z up, with the whole pose and its parts, and much else.
pub fn amass() -> Vec<(&'static str, Vec<u8>)> {
    let (poses, trans) = swinging(55, Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let body: Vec<f32> = poses.chunks(165).flat_map(|pose| pose[3..66].to_vec()).collect();
    vec![
        ("gender", npy("<U1", &[], b"f\0\0\0")),
        ("poses", doubles(&[FRAMES, 165], &poses)),
        ("pose_body", doubles(&[FRAMES, 63], &body)),
        ("trans", doubles(&[FRAMES, 3], &trans)),
        ("mocap_frame_rate", doubles(&[], &[60.0])),
        ("notes", npy("|O", &[], b"\x80\x03cbuiltins\nprint\n)R.")),
    ]
}

fn positions(asset: &Asset) -> Vec<f32> {
    let frames = 0..asset.clips[0].frame_count;
    frames.flat_map(|frame| posed(asset, frame)).flat_map(|joint| joint.translation.to_array()).collect()
}

fn upright_smpl() -> Document {
    let (poses, trans) = swinging(22, Quat::IDENTITY);
    load(
        "a.npz",
        npz(&[("poses", floats(&[FRAMES, 22, 3], &poses)), ("trans", floats(&[FRAMES, 3], &trans))]),
    )
}

/// As MDM stores two takes: take, joint, coordinate, frame. The second has only 20 frames.
pub fn mdm() -> Vec<u8> {
    let places = positions(&upright_smpl().asset);
    let take: Vec<f32> = (0..66).flat_map(|number| places.iter().copied().skip(number).step_by(66)).collect();
    pickled_dictionary(&[
        ("motion", "f4", &[2, 22, 3, FRAMES], bytemuck::cast_slice(&take.repeat(2))),
        ("lengths", "i8", &[2], bytemuck::cast_slice(&[FRAMES as i64, 20])),
    ])
}

/// As Kimodo stores a clip, here of a skeleton that nothing is known of.
pub fn kimodo(asset: &Asset) -> Vec<(&'static str, Vec<u8>)> {
    let poses = (0..FRAMES).flat_map(|frame| posed(asset, frame));
    let rows: Vec<f32> =
        poses.flat_map(|joint| Mat3::from(joint.matrix3).transpose().to_cols_array()).collect();
    let joints = asset.skeleton.joints.len();
    vec![
        ("posed_joints", floats(&[FRAMES, joints, 3], &positions(asset))),
        ("global_rot_mats", floats(&[FRAMES, joints, 3, 3], &rows)),
    ]
}

fn bent(clip: &Clip, joint: usize) -> Clip {
    turned(clip, joint, |frame| Quat::from_rotation_x(0.01 * (frame + 1) as f32))
}

#[test]
fn amass_is_read_with_its_rate_and_up_axis() {
    let asset = load("a.npz", npz(&amass())).asset;
    assert_eq!(
        (asset.clips[0].fps(), guess(&asset).up, guess(&asset).rig.legs[0].knee),
        (60.0, UpAxis::Z, LEFT_KNEE)
    );
    assert!(asset.clips[0].joints[5].rotation.at(3).abs_diff_eq(Quat::from_rotation_x(0.3), 1e-6));
    assert_near(place(&asset, "Pelvis", 30) - place(&asset, "Pelvis", 0), Vec3::NEG_Y * 1.2, 1e-5);
    assert_warns(&asset, "proportions are approximate");
}

#[test]
fn the_parts_of_an_smpl_pose_read_like_the_whole_on_the_given_rest_joints() {
    let (poses, trans) = swinging(24, Quat::IDENTITY);
    let part = |range: std::ops::Range<usize>| {
        Vec::from_iter(poses.chunks(72).flat_map(|pose| pose[range.clone()].to_vec()))
    };
    let mut file = vec![
        ("global_orient", floats(&[FRAMES, 1, 3], &part(0..3))),
        ("body_pose", floats(&[FRAMES, 69], &part(3..72))),
        ("transl", floats(&[FRAMES, 3], &trans)),
    ];
    let (asset, whole) = (load("a.npz", npz(&file)).asset, upright_smpl().asset);
    assert!(asset.skeleton.joints.len() == 24 && asset.clips[0].joints[..22] == whole.clips[0].joints);
    assert_warns(&asset, "30 frames a second is assumed (--fps");

    let rest = asset.skeleton.world_pose(&asset.skeleton.rest_pose(), Affine3A::from_scale(Vec3::splat(0.9)));
    file.push((
        "rest_joints",
        floats(&[24, 3], &Vec::from_iter(rest.iter().flat_map(|joint| joint.translation.to_array()))),
    ));
    let smaller = load("a.npz", npz(&file)).asset;
    let leg = |asset: &Asset| place(asset, "LeftToe", 9) - place(asset, "Pelvis", 9);
    assert_near(leg(&smaller), 0.9 * leg(&asset), 1e-5);
    assert!(smaller.warnings.iter().all(|warning| !warning.to_string().contains("approximate")));
}

#[test]
fn smpl_is_written_back_with_only_the_solved_numbers_changed() {
    let (before, document) = (amass(), load("a.npz", npz(&amass())));
    let solved = bent(&document.asset.clips[0], LEFT_KNEE);
    let after = members(&exported(&document, solved, "a.npz"));
    assert_eq!(after.len(), before.len());
    for ((key, old), (new_key, new)) in before.iter().zip(&after) {
        assert_eq!((*key, split(old).0, old.len()), (new_key.as_str(), split(new).0, new.len()));
        let (width, knee) = match *key {
            "poses" => (165, 3 * LEFT_KNEE),
            "pose_body" => (63, 3 * LEFT_KNEE - 3),
            _ => {
                assert_eq!(old, new, "{key}");
                continue;
            }
        };
        for (index, (old, new)) in values::<f64>(old).into_iter().zip(values::<f64>(new)).enumerate() {
            let turn = if index % width == knee { 0.01 * (index / width + 1) as f64 } else { 0.0 };
            assert!((new - old - turn).abs() <= 1e-3 * turn, "{key}[{index}]");
        }
    }
}

#[test]
fn positions_alone_stay_exact_and_give_the_rotations_that_they_show() {
    let truth = upright_smpl().asset;
    let document = load("a.npy", floats(&[FRAMES, 22, 3], &positions(&truth)));
    assert_warns(&document.asset, "20 frames a second is assumed");
    for frame in 0..FRAMES {
        let (found, wanted) = (posed(&document.asset, frame), posed(&truth, frame));
        found
            .iter()
            .zip(&wanted)
            .for_each(|(found, wanted)| assert_near(found.translation.into(), wanted.translation, 1e-5));
        // The pelvis, the chest and, by its bent knee, the left thigh.
        for joint in [0, 9, 1] {
            assert_near(found[joint].z_axis.into(), wanted[joint].z_axis, 0.1);
        }
    }
    let solved = bent(&document.asset.clips[0], LEFT_KNEE);
    let (old, new) = (positions(&truth), values::<f32>(&exported(&document, solved, "a.npy")));
    let mut moved: Vec<usize> =
        (0..66).filter(|&number| old[number] != new[number]).map(|number| number / 3).collect();
    moved.dedup();
    assert_eq!(moved, [7, 10]);
}

#[test]
fn byte_order_and_memory_order_make_no_difference() {
    let places = positions(&upright_smpl().asset);
    let by_column = (0..3).flat_map(|axis| {
        (0..22).flat_map(move |joint| (0..FRAMES).map(move |frame| 66 * frame + 3 * joint + axis))
    });
    let bytes: Vec<u8> = by_column.flat_map(|index| f64::from(places[index]).to_be_bytes()).collect();
    let mut odd = npy(">f8", &[FRAMES, 22, 3], &bytes);
    let flag = odd.windows(5).position(|word| word == b"False").unwrap();
    odd[flag..][..5].copy_from_slice(b"True ");
    let document = load("a.npy", odd);
    assert_eq!(document.asset.clips, load("a.npy", floats(&[FRAMES, 22, 3], &places)).asset.clips);
    exported(&document, bent(&document.asset.clips[0], LEFT_KNEE), "a.npy");
}

#[test]
fn a_pickled_dictionary_is_read_and_written_back_without_being_run() {
    let document = load("a.npy", mdm());
    let clips: Vec<_> =
        document.asset.clips.iter().map(|clip| (clip.name.as_str(), clip.frame_count)).collect();
    assert_eq!(clips, [("a_0", FRAMES), ("a_1", 20)]);
    assert_near(place(&document.asset, "LeftToe", 9), place(&upright_smpl().asset, "LeftToe", 9), 1e-5);
    let after = exported(&document, bent(&document.asset.clips[0], LEFT_KNEE), "a.npy");
    let reloaded = load("a.npy", after.clone()).asset;
    assert!(
        after.len() == mdm().len()
            && reloaded.clips[0] != document.asset.clips[0]
            && reloaded.clips[1] == document.asset.clips[1]
    );
    assert_refused(
        "a.npy",
        npy("|O", &[], b"\x80\x03cbuiltins\nprint\n)R."),
        "convert it in Python: numpy.savez(",
    );
}

#[test]
fn world_rotations_show_an_unknown_skeleton_s_legs() {
    let document = load("a.npz", npz(&kimodo(&walker())));
    let legs = guess(&document.asset).rig.legs;
    assert_eq!(Vec::from_iter(legs.iter().map(|leg| [leg.hip, leg.knee, leg.ankle])), [[1, 2, 3], [5, 6, 7]]);
    let solved = bent(&document.asset.clips[0], 2);
    let wanted = kimodo(&Asset { clips: vec![solved.clone()], ..Asset::clone(&document.asset) });
    for ((_, found), (_, wanted)) in members(&exported(&document, solved, "a.npz")).iter().zip(&wanted) {
        assert!(
            values::<f32>(found)
                .iter()
                .zip(values::<f32>(wanted))
                .all(|(found, wanted)| (found - wanted).abs() < 1e-4)
        );
    }
}

#[test]
fn any_clip_becomes_an_npz_that_names_its_joints_and_any_array_another_format() {
    let glb = Glb::of(&walker()).load();
    let arrays = load("a.npz", exported(&glb, glb.asset.clips[0].clone(), "a.npz"));
    assert!(arrays.asset.warnings.is_empty() && arrays.asset.clips[0].fps() == 30.0);
    for (name, unit) in [("a.glb", 1.0), ("a.bvh", 1.0), ("a.fbx", 0.01)] {
        let asset = load(name, exported(&arrays, arrays.asset.clips[0].clone(), name)).asset;
        assert_near(unit * place(&asset, "LeftToe", 12), place(&walker(), "LeftToe", 12), 1e-4);
    }
}

#[test]
fn what_is_not_understood_is_refused_with_its_keys_and_shapes() {
    let file = npz(&[("features", floats(&[2, 260], &[0.0; 520])), ("label", npy("<U1", &[], b"f\0\0\0"))]);
    assert_refused("a.npz", file.clone(), "It holds: features (2, 260) f4; label () U4");
    assert_refused("a.npz", &file[..file.len() - 30], "cut off or damaged");
    assert_refused("a.npy", floats(&[2, 17, 3], &[0.5; 102]), "save each joint's parent");
    assert_refused("a.npy", floats(&[1 << 40, 22, 3], &[0.0; 66]), "promises more than it holds");
    assert_refused("a.npy", "frame,x,y", "not a NumPy file");
    let mut places = positions(&upright_smpl().asset);
    let backwards: Vec<f32> =
        places.chunks(66).flat_map(|pose| pose.chunks(3).rev().flatten().copied()).collect();
    assert_refused("a.npy", floats(&[FRAMES, 22, 3], &backwards), "in their order");
    places[66 * 5 + 7] = f32::INFINITY;
    assert_refused("a.npy", floats(&[FRAMES, 22, 3], &places), "holds inf on frame 5, for joint 2");
    let circle = [
        ("joints", floats(&[1, 2, 3], &[0.0; 6])),
        ("parents", npy("<i4", &[2], bytemuck::cast_slice(&[1, 0]))),
    ];
    assert_refused("a.npz", npz(&circle), "with no circle");
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_real_walk_as_smpl_with_its_root_too_fast_is_fixed_in_its_own_layout() {
    let cmu = formats::open(corpus().join("bvh/cmu_02_01_walk.bvh")).unwrap().asset;
    let joints: Vec<usize> = CMU_AS_SMPL.split(' ').map(|name| cmu.skeleton.find(name).unwrap()).collect();
    let (unit, frames) = (guess(&cmu).unit, cmu.clips[0].frame_count - 1);
    // Its first frame is a T-pose, which stands in for SMPL's.
    let (rest, mut poses, mut trans) = (posed(&cmu, 0), Vec::new(), Vec::new());
    for pose in (1..=frames).map(|frame| posed(&cmu, frame)) {
        let turn = |slot: usize| {
            Quat::from_affine3a(&pose[joints[slot]]) * Quat::from_affine3a(&rest[joints[slot]]).inverse()
        };
        let local =
            |slot: usize| if slot == 0 { turn(0) } else { turn(SMPL_PARENTS[slot]).inverse() * turn(slot) };
        poses.extend((0..22).flat_map(|slot| local(slot).to_scaled_axis().to_array()));
        trans.extend(
            (Vec3::from(pose[0].translation - rest[0].translation) * unit * Vec3::new(1.25, 1.0, 1.25))
                .to_array(),
        );
    }
    let rest: Vec<f32> =
        joints.iter().flat_map(|&joint| (rest[joint].translation * unit).to_array()).collect();
    let mut file = vec![
        ("poses", floats(&[frames, 66], &poses)),
        ("trans", floats(&[frames, 3], &trans)),
        ("fps", floats(&[], &[120.0])),
    ];
    for _ in ["on the neutral body", "on its own"] {
        let folder = tempfile::tempdir().unwrap();
        let (source, fixed) = (folder.path().join("a.npz"), folder.path().join("b.npz"));
        std::fs::write(&source, npz(&file)).unwrap();
        Pipeline::open(&source).unwrap().fix().unwrap().save(&fixed).unwrap();
        let [before, after] = [source, fixed].map(|path| {
            Pipeline::open(path).unwrap().check().unwrap()[0].report().get(Figure::Slip).unwrap()
        });
        println!("slip {before:.2} -> {after:.2} cm");
        assert!(before > 5.0 && after < before / 5.0);
        file.push(("rest_joints", floats(&[22, 3], &rest)));
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_real_array_has_two_legs_and_is_written_back() {
    for entry in std::fs::read_dir(corpus().join("arrays")).unwrap() {
        let document = formats::open(entry.unwrap().path()).unwrap();
        let found = guess(&document.asset);
        assert_eq!((found.rig.legs.len(), found.up, found.unit), (2, UpAxis::Y, 1.0), "{:?}", document.path);
        for extension in [document.path.extension().unwrap().to_str().unwrap(), "glb", "fbx", "bvh"] {
            exported(
                &document,
                bent(&document.asset.clips[0], found.rig.legs[0].knee),
                &format!("a.{extension}"),
            );
        }
    }
}
