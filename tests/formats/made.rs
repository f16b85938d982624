//! Documents that are made in code, and exports that stay in memory.

use footlock::anim::{Asset, Track};
use footlock::formats::{self, Export};
use footlock::glam::{Affine3A, Quat, Vec3};

use crate::support::biped::walker;
use crate::support::{assert_near, load, place};

fn made(Asset { skeleton, clips, .. }: Asset) -> Result<formats::Document, String> {
    formats::from_clips("made", skeleton, clips, (Some(1.0), None)).map_err(|error| error.to_string())
}

#[test]
fn clips_made_in_code_export_to_bytes_in_any_format() {
    let document = made(walker()).unwrap();
    let clips = vec![(0, document.asset.clips[0].clone())];
    let export = Export { clips, world_from_model: Affine3A::IDENTITY, fallback_model: None };
    for name in ["a.glb", "a.bvh", "a.npz"] {
        let (bytes, _) = formats::to_bytes(&document, &export, name).unwrap();
        assert_near(place(&load(name, bytes).asset, "LeftToe", 9), place(&walker(), "LeftToe", 9), 1e-4);
    }
}

#[test]
fn what_no_file_could_hold_is_refused() {
    type Damage = fn(&mut Asset);
    let cases: [(Damage, &str); 7] = [
        (|asset| asset.skeleton.joints.clear(), "no joints"),
        (|asset| asset.skeleton.joints[1].parent = Some(1), "after its parent"),
        (|asset| asset.skeleton.joints[1].rest.translation.x = f32::NAN, "the rest pose"),
        (|asset| drop(asset.clips[0].joints.pop()), "every joint"),
        (|asset| asset.clips[0].frame_time = 0.0, "frame rate"),
        (|asset| asset.clips[0].joints[1].scale = Track::new(vec![Vec3::ONE, Vec3::X]), "number of frames"),
        (
            |asset| asset.clips[0].joints[1].rotation = Track::constant(Quat::IDENTITY * 2.0),
            "unit quaternion",
        ),
    ];
    for (damage, cause) in cases {
        let mut asset = walker();
        damage(&mut asset);
        let error = made(asset).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
