//! A new GLB from any asset.

use crate::formats::Problem;
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use super::binary::Builder;
use super::tracks::{Samplers, Samples, add_channel};
use super::{contacts, meshes};
use crate::anim::{Asset, Clip, JointTracks, Skeleton};
use crate::formats::bytes::{Bytes, Spool};
use crate::formats::contact_curves::Curve;
use crate::formats::details::Details;
use crate::formats::encoded::{Counterpart, Encoded, Expected, Export, Shaping};
use crate::formats::error::Result;
use crate::formats::gltf::json::append;
use crate::formats::gltf::{container, marks};
use crate::formats::world_space::exported_asset;
use crate::math::Transform;

const VRMA: &str = "VRMC_vrm_animation";

/// `asset` as a GLB file, with its skins, materials, clips and contact marks.
///
/// Nothing is converted, so the asset should be in metres with Y up.
#[cfg(any(feature = "viewer", feature = "internals"))]
pub fn encode_glb(asset: &Asset) -> Result<Vec<u8>> {
    encode(asset, &Details::default(), &Shaping::default(), false)?.into_vec()
}

/// The joints of an asset that `is_standard` have the names of VRM's bones, and the file says so.
fn encode(asset: &Asset, details: &Details, shaping: &Shaping, is_standard: bool) -> Result<Bytes> {
    let json = json!({"asset": {"version": "2.0", "generator": "footlock"}, "scene": 0, "scenes": [{}]});
    let mut builder = Builder { json, bytes: Spool::default(), buffer: 0 };
    add_joints(&mut builder.json, &asset.skeleton);
    if is_standard {
        let bones = asset
            .skeleton
            .joints
            .iter()
            .enumerate()
            .map(|(node, joint)| (joint.name.clone(), json!({"node": node})));
        let humanoid = json!({"humanBones": serde_json::Map::from_iter(bones)});
        builder.json["extensionsUsed"] = json!([VRMA]);
        builder.json["extensions"] = json!({VRMA: {"specVersion": "1.0", "humanoid": humanoid}});
    }
    let holders = meshes::add_model(&mut builder, &asset.model, &asset.skeleton, details)?;
    for clip in &asset.clips {
        let mut animation =
            animation(&mut builder, clip, &asset.skeleton, &holders, shaping.contact_curves(clip));
        marks::write(&mut animation, &asset.skeleton, clip);
        append(&mut builder.json, "animations", animation);
    }
    if builder.bytes.len() > 0 {
        builder.json["buffers"] = json!([{"byteLength": builder.bytes.len()}]);
    }
    container::pack_binary(&builder.json, &builder.bytes.finish()?)
}

/// The solved clips of a source that is not glTF, as a GLB in metres with Y up.
pub(in crate::formats) fn convert(
    source: &Asset,
    export: &Export,
    details: &Details,
    shaping: &Shaping,
) -> Result<Encoded> {
    let asset = exported_asset(source, export, Affine3A::IDENTITY);
    // A shared root is read back ahead of the joints.
    let shift = usize::from(roots(&asset.skeleton).len() > 1);
    let expected = Expected {
        joints: (0..asset.skeleton.joints.len())
            .map(|joint| Counterpart::with_same_axes(joint, joint + shift))
            .collect(),
        ..Expected::in_space(Affine3A::IDENTITY, asset.clips.len())
    };
    Ok(Encoded::new(encode(&asset, details, shaping, false)?, expected))
}

/// One clip of the standard skeleton of VRM, as a VRM animation.
pub(in crate::formats) fn vrm_animation(source: &Asset, clip: &Clip) -> Result<Encoded> {
    if source.skeleton.joints.first().is_none_or(|joint| joint.name != "hips")
        || !source.model.meshes.is_empty()
    {
        return Err(Problem::Unsupported("only the fix of a person's clip can be written as .vrma".into()));
    }
    let asset = Asset { skeleton: source.skeleton.clone(), clips: vec![clip.clone()], ..Asset::default() };
    let bytes = encode(&asset, &Details::default(), &Shaping::default(), true)?;
    Ok(Encoded::new(bytes, Expected::unchanged(&asset.skeleton, vec![0])))
}

fn roots(skeleton: &Skeleton) -> Vec<usize> {
    (0..skeleton.joints.len()).filter(|&joint| skeleton.joints[joint].parent.is_none()).collect()
}

/// Each joint becomes the node of the same index.
fn add_joints(json: &mut Value, skeleton: &Skeleton) {
    for joint in &skeleton.joints {
        let mut node = json!({"name": joint.name});
        set_transform(&mut node, joint.rest);
        let index = append(json, "nodes", node);
        if let Some(parent) = joint.parent {
            append(&mut json["nodes"][parent], "children", index.into());
        }
    }
    // The joints of a skin must have a common root.
    let root = match roots(skeleton)[..] {
        [] => return,
        [root] => root,
        ref roots => append(json, "nodes", json!({"name": "Armature", "children": roots})),
    };
    append(&mut json["scenes"][0], "nodes", root.into());
}

pub(super) fn set_transform(node: &mut Value, transform: Transform) {
    if transform.translation != Vec3::ZERO {
        node["translation"] = json!(transform.translation);
    }
    if transform.rotation != Quat::IDENTITY {
        node["rotation"] = json!(transform.rotation.normalize());
    }
    if transform.scale != Vec3::ONE {
        node["scale"] = json!(transform.scale);
    }
}

fn animation(
    builder: &mut Builder,
    clip: &Clip,
    skeleton: &Skeleton,
    holders: &[meshes::MorphHolder],
    contact_curves: Vec<Curve>,
) -> Value {
    // Each track is copied only as it is written, since all of them may be very large.
    let of_joints =
        clip.joints.iter().zip(&skeleton.joints).enumerate().flat_map(|(node, (tracks, joint))| {
            Samples::changed(tracks, &JointTracks::constant(joint.rest)).map(move |samples| (node, samples))
        });
    let of_morphs = clip.morphs.iter().flat_map(|morph| {
        let fitting = holders
            .iter()
            .filter(|holder| holder.joint == morph.node && holder.targets == morph.weights.len());
        fitting.map(|holder| (holder.node, Samples::weights(morph)))
    });
    let mut channels = of_joints.chain(of_morphs).peekable();
    // An animation must have a channel.
    let still = clip.joints.first().filter(|_| channels.peek().is_none());
    let still = still.map(|root| (0, Samples::vectors("translation", &root.translation)));
    let channels = channels.chain(still).chain(contacts::channels(&mut builder.json, contact_curves));
    let mut animation = json!({"name": clip.name});
    let mut samplers = Samplers::new(clip, 0.0);
    for (node, samples) in channels {
        add_channel(&mut animation, node, samples.path, samplers.write(builder, &samples));
    }
    animation
}
