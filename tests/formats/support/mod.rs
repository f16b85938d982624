pub mod biped;
pub mod fbx;
pub mod gltf;
pub mod numpy;
pub mod rerig;

use footlock::anim::{Asset, Clip, Track};
use footlock::formats::{Document, Export, ExportOptions};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::formats;
use footlock::internals::rig::detect;
use footlock::math::Transform;
use footlock::rig::Detected;
use footlock::settings::RigChoices;
use footlock::warning::Warning;

pub fn load(name: &str, bytes: impl Into<Vec<u8>>) -> Document {
    let document = formats::from_bytes(name, bytes).unwrap();
    assert_sound(&document.asset);
    document
}

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl Into<Vec<u8>>, cause: &str) {
    let message = formats::from_bytes(name, bytes).map(drop).expect_err(cause).to_string();
    assert!(message.starts_with(name) && message.contains(cause), "wanted {cause:?} in {message:?}");
}

#[track_caller]
pub fn assert_warns(asset: &Asset, cause: &str) {
    assert!(
        asset.warnings.iter().any(|warning| worded(warning).contains(cause)),
        "wanted {cause:?} in {:?}",
        asset.warnings
    );
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>, tolerance: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= tolerance, "{found} is not {wanted}");
}

pub fn guess(asset: &Asset) -> Detected {
    detect(asset, &RigChoices::default()).unwrap()
}

pub fn world_from_model(asset: &Asset) -> Affine3A {
    let detected = guess(asset);
    Affine3A::from_scale_rotation_translation(Vec3::splat(detected.unit), detected.up.to_y_up(), Vec3::ZERO)
}

/// Every joint in model space on one frame of the first clip.
pub fn posed(asset: &Asset, frame: usize) -> Vec<Affine3A> {
    asset.skeleton.world_pose(&asset.clips[0].pose(frame), Affine3A::IDENTITY)
}

pub fn place(asset: &Asset, joint: &str, frame: usize) -> Vec3 {
    posed(asset, frame)[asset.skeleton.find(joint).expect(joint)].translation.into()
}

/// A clip with one joint turned further by `turn(frame)`, as a solver would leave it.
pub fn turned(clip: &Clip, joint: usize, turn: impl Fn(usize) -> Quat) -> Clip {
    let rotations = (0..clip.frame_count).map(|frame| clip.joints[joint].rotation.at(frame) * turn(frame));
    let mut clip = clip.clone();
    clip.joints[joint].rotation = Track::new(rotations.collect());
    clip
}

pub fn export_of(document: &Document, clips: Vec<(usize, Clip)>) -> Export {
    Export { clips, world_from_model: world_from_model(&document.asset), fallback_model: None }
}

/// The bytes of `document` exported as `name`, with `solved` for its first clip.
pub fn exported(document: &Document, solved: Clip, name: &str) -> Vec<u8> {
    exported_with(document, vec![(0, solved)], name, |_| {}).0
}

/// The same for any clips, with the options that `choose` sets. Also gives the warnings.
pub fn exported_with(
    document: &Document,
    clips: Vec<(usize, Clip)>,
    name: &str,
    choose: impl FnOnce(&mut ExportOptions),
) -> (Vec<u8>, Vec<String>) {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), ExportOptions::default());
    let path = folder.path().join(name);
    choose(&mut options);
    let exported =
        formats::export_with(document, &export_of(document, clips), &options, &path, false).unwrap();
    (std::fs::read(path).unwrap(), exported.warnings.iter().map(ToString::to_string).collect())
}

pub use crate::real_files::corpus;

/// What the rest of the crate takes for granted of anything that loads.
pub fn assert_sound(asset: &Asset) {
    let joints = asset.skeleton.joints.len();
    for (index, joint) in asset.skeleton.joints.iter().enumerate() {
        assert!(joint.parent.is_none_or(|parent| parent < index) && !joint.name.is_empty());
        assert!(
            joint.rest.translation.is_finite()
                && joint.rest.scale.is_finite()
                && joint.rest.rotation.is_normalized()
        );
    }
    for clip in &asset.clips {
        assert!(
            clip.frame_count > 0
                && clip.frame_time.is_normal()
                && clip.frame_time > 0.0
                && clip.joints.len() == joints
        );
        for tracks in &clip.joints {
            let (places, turns, scales) =
                (tracks.translation.values(), tracks.rotation.values(), tracks.scale.values());
            assert!(
                [places.len(), turns.len(), scales.len()]
                    .iter()
                    .all(|&keys| keys == 1 || keys == clip.frame_count)
            );
            assert!(
                places.iter().chain(scales).all(|value| value.is_finite())
                    && turns.iter().all(|turn| turn.is_normalized())
            );
        }
        assert!(clip.morphs.iter().all(|morph| morph.node < joints));
    }
    let model = &asset.model;
    for mesh in &model.meshes {
        let count = mesh.positions.len();
        assert!(mesh.normals.len() == count && mesh.influences.len() == count);
        assert!([mesh.uvs.len(), mesh.colors.len()].iter().all(|&found| found == 0 || found == count));
        assert!(mesh.indices.len() % 3 == 0 && mesh.indices.iter().all(|&index| (index as usize) < count));
        assert!(mesh.positions.iter().all(|position| position.is_finite()));
        assert!(!mesh.skin.is_empty() && mesh.skin.iter().all(|entry| entry.joint < joints));
        assert!(
            mesh.influences
                .iter()
                .flat_map(|vertex| vertex.joints)
                .all(|slot| usize::from(slot) < mesh.skin.len())
        );
        assert!(mesh.material.is_none_or(|material| material < model.materials.len()));
        assert!(mesh.morph_targets.iter().all(|target| target.positions.len() == count));
    }
    assert!(
        model
            .materials
            .iter()
            .filter_map(|material| material.texture)
            .all(|texture| texture < model.textures.len())
    );
}

/// The demo's walk, in metres with Y up.
pub fn demo_walk_bvh() -> Vec<u8> {
    let demo = footlock::demo::open();
    exported(&demo, demo.asset.clips[0].clone(), "walk.bvh")
}

/// One of the demo's clips on its bare skeleton, whose first joint carries all of its travel.
pub fn demo_capture(clip: &str) -> Asset {
    let demo = footlock::demo::open();
    let clip = demo.asset.clips.iter().find(|own| own.name == clip).expect(clip);
    Asset::clone(&load("take.bvh", exported(&demo, clip.clone(), "take.bvh")).asset)
}

/// `asset` with each pose of its first clip changed.
pub fn edited(mut asset: Asset, change: impl Fn(usize, &mut [Transform])) -> Asset {
    let clip = &asset.clips[0];
    let mut poses: Vec<_> = (0..clip.frame_count).map(|frame| clip.pose(frame)).collect();
    poses.iter_mut().enumerate().for_each(|(frame, pose)| change(frame, pose));
    asset.clips[0] = Clip::from_poses(&clip.name, &poses, clip.frame_time);
    asset
}

/// The same with its root a quarter too fast, so that its feet slide.
pub fn sliding_capture(clip: &str) -> Asset {
    edited(demo_capture(clip), |_, pose| pose[0].translation *= Vec3::new(1.25, 1.0, 1.25))
}

/// As the commands print it.
pub fn worded(warning: &Warning) -> String {
    warning.with_advice(|name, value| format!("--{name} {}", value.unwrap_or_default()))
}
