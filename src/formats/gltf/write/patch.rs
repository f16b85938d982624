//! Puts solved tracks into the document that they came from, and changes nothing else.

use std::path::Path;

use serde_json::{Value, json};

use super::binary::Builder;
use super::resources;
use super::tracks::{Samplers, Samples, add_channel};
use crate::base::math::Transform;
use crate::body::anim::{Asset, Clip, JointTracks};
use crate::formats::encoded::{Encoded, Expected, PartMarks};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{append, as_index, items};
use crate::formats::gltf::marks;
use crate::formats::gltf::source::{ClipSource, Source};

pub(in crate::formats) fn patch(
    source: &Source,
    asset: &Asset,
    clips: &[(usize, Clip)],
    parts: &PartMarks,
    path: &Path,
    is_binary: bool,
) -> Result<Encoded> {
    check_extension(source, path)?;
    let mut builder = resources::start(source, is_binary);
    let mut warnings = Vec::new();
    let (mut written, mut clip_count) = (Vec::new(), source.clips.len());
    for (index, solved) in clips {
        let is_new = *index >= source.clips.len();
        let new = is_new.then(|| super::added::empty_animation(&mut builder, &asset.skeleton, solved));
        let (clip, original) = new
            .as_ref()
            .map_or_else(|| (&source.clips[*index], &asset.clips[*index]), |new| (&new.0, &new.1));
        written.push(if is_new { clip_count } else { *index });
        clip_count += usize::from(is_new);
        replace_tracks(&mut builder, source, asset, (clip, original), solved);
        let animation = &mut builder.json["animations"][clip.animations[0]];
        if solved.marks.as_ref().is_some_and(|contacts| !marks::write(animation, contacts, parts.get(index)))
        {
            warnings.push(format!(
                "the contacts of \"{}\" are not stored, since its extras are not an object",
                solved.name
            ));
        }
    }
    let (bytes, companions) = resources::finish(builder, source, path, is_binary, &mut warnings)?;
    let expected = Expected::unchanged(&asset.skeleton, written);
    Ok(Encoded { bytes, companions, expected, warnings })
}

/// A `.vrm` or `.vrma` name promises an extension that only the source can supply.
fn check_extension(source: &Source, path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let needed: &[&str] = match extension.as_str() {
        "vrm" => &["VRM", "VRMC_vrm"],
        "vrma" => &["VRMC_vrm_animation"],
        _ => return Ok(()),
    };
    if needed.iter().any(|name| source.json["extensions"].get(name).is_some()) {
        return Ok(());
    }
    Err(Problem::Unsupported(format!(
        "only a .{extension} source can be written as .{extension}: export as .glb"
    )))
}

fn replace_tracks(
    builder: &mut Builder,
    source: &Source,
    asset: &Asset,
    (clip, original): (&ClipSource, &Clip),
    solved: &Clip,
) {
    let is_retimed = (original.frame_count, original.frame_time) != (solved.frame_count, solved.frame_time);
    let mut changes: Vec<(usize, Samples)> = Vec::new();
    for (joint, tracks) in solved.joints.iter().enumerate() {
        // None of the old keys fits a clip of another length, so it is written out from rest.
        let base = if is_retimed {
            &JointTracks::constant(asset.skeleton.joints[joint].rest)
        } else {
            &original.joints[joint]
        };
        changes.extend(Samples::changed(tracks, base).map(|samples| (joint, samples)));
    }
    if is_retimed {
        changes.extend(solved.morphs.iter().map(|morph| (morph.node, Samples::weights(morph))));
        for &animation in &clip.animations {
            builder.json["animations"][animation]["channels"] = json!([]);
            builder.json["animations"][animation]["samplers"] = json!([]);
        }
    }
    let mut samplers = Samplers::new(solved, clip.start);
    for (joint, samples) in changes {
        let (node, sampler) = (source.nodes[joint], samplers.write(builder, &samples));
        set_channel(&mut builder.json["animations"], clip, node, samples.path, sampler);
        split_matrix(&mut builder.json["nodes"][node], asset.skeleton.joints[joint].rest);
    }
}

fn set_channel(animations: &mut Value, clip: &ClipSource, node: usize, path: &str, sampler: Value) {
    let moves_node = |channel: &Value| as_index(&channel["target"]["node"]) == Some(node);
    let holder =
        clip.animations.iter().find(|&&index| items(&animations[index]["channels"]).iter().any(moves_node));
    let animation = &mut animations[*holder.unwrap_or(&clip.animations[0])];
    let channels = items(&animation["channels"]);
    let Some(channel) =
        channels.iter().rposition(|channel| moves_node(channel) && channel["target"]["path"] == path)
    else {
        return add_channel(animation, node, path, sampler);
    };
    let old = &channels[channel]["sampler"];
    match as_index(old).filter(|_| channels.iter().filter(|other| other["sampler"] == *old).count() == 1) {
        // Key by key, so that the sampler keeps its own extras.
        Some(own) => ["input", "interpolation", "output"]
            .iter()
            .for_each(|key| animation["samplers"][own][key] = sampler[key].clone()),
        None => animation["channels"][channel]["sampler"] = append(animation, "samplers", sampler).into(),
    }
}

/// glTF forbids a matrix on an animated node.
fn split_matrix(node: &mut Value, rest: Transform) {
    if node.as_object_mut().and_then(|node| node.shift_remove("matrix")).is_some() {
        super::fresh::set_transform(node, rest);
    }
}
