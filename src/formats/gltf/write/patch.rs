//! Puts solved tracks into the document that they came from, and changes nothing else.

use std::path::Path;

use serde_json::{Value, json};

use super::binary::Builder;
use super::tracks::{Samplers, Samples, add_channel};
use super::{contacts, resources};
use crate::anim::{Asset, Clip, JointTracks};
use crate::formats::encoded::{Encoded, Expected, Shaping};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{append, as_index, items};
use crate::formats::gltf::keys::Frames;
use crate::formats::gltf::source::{ClipSource, Source};
use crate::formats::gltf::{channels, marks};
use crate::math::Transform;
use crate::warning::{Warning, WarningKind};

pub(in crate::formats) fn patch(
    source: &Source,
    asset: &Asset,
    clips: &[(usize, Clip)],
    shaping: &Shaping,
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
        let mut samplers =
            replace_tracks(&mut builder, source, asset, (clip, original), solved, shaping, &mut warnings);
        for (node, samples) in contacts::channels(&mut builder.json, shaping.contact_curves(solved)) {
            let sampler = samplers.write(&mut builder, &samples);
            set_channel(&mut builder.json["animations"], clip, node, samples.path, sampler);
        }
        let animation = &mut builder.json["animations"][clip.animations[0]];
        if solved.name != original.name {
            animation["name"] = solved.name.as_str().into();
        }
        if !marks::write(animation, &asset.skeleton, solved) {
            warnings.push(WarningKind::Lost.warn(format!(
                "the contacts of \"{}\" are not stored, since its extras are not an object",
                solved.name
            )));
        }
    }
    drop_emptied_animations(&mut builder.json, source);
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

/// Gives the clip's samplers, for any further channels.
fn replace_tracks(
    builder: &mut Builder,
    source: &Source,
    asset: &Asset,
    (clip, original): (&ClipSource, &Clip),
    solved: &Clip,
    shaping: &Shaping,
    warnings: &mut Vec<Warning>,
) -> Samplers {
    let is_retimed = shaping.retimes(original.frame_count, clip.frame_time, solved);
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
        // An animation must have a channel.
        if let (true, Some(root)) = (changes.is_empty(), solved.joints.first()) {
            changes.push((0, Samples::vectors("translation", &root.translation)));
        }
        for &animation in &clip.animations {
            builder.json["animations"][animation]["channels"] = json!([]);
            builder.json["animations"][animation]["samplers"] = json!([]);
        }
    }
    let mut samplers = Samplers::new(solved, if shaping.is_cut { 0.0 } else { clip.start });
    for (joint, mut samples) in changes {
        samples.is_stepped = clip.is_stepped(joint, samples.path);
        let (node, sampler) = (source.nodes[joint], samplers.write(builder, &samples));
        set_channel(&mut builder.json["animations"], clip, node, samples.path, sampler);
        split_matrix(&mut builder.json["nodes"][node], asset.skeleton.joints[joint].rest);
    }
    if is_retimed {
        let start = clip.start + shaping.skipped_frames as f64 * clip.frame_time;
        let step = solved.frame_time * clip.frame_time / original.frame_time;
        if !resample_other_channels(
            builder,
            &mut samplers,
            clip,
            &Frames { start, step, count: solved.frame_count },
        ) {
            warnings.push(
                WarningKind::Lost.warn(format!(
                    "a broken channel of \"{}\", which moves no node, is left out",
                    solved.name
                )),
            );
        }
    }
    samplers
}

/// Brings back the channels that move colours and the like. `frames` are the new ones, by the
/// source's clock. False if any could not be read.
fn resample_other_channels(
    builder: &mut Builder,
    samplers: &mut Samplers,
    clip: &ClipSource,
    frames: &Frames,
) -> bool {
    for other in &clip.other_channels {
        let Some(keys) = &other.keys else { continue };
        let sampler = samplers.write(builder, &Samples::resampled(keys, frames));
        let (animation, mut channel) =
            (&mut builder.json["animations"][clip.animations[0]], other.json.clone());
        channel["sampler"] = append(animation, "samplers", sampler).into();
        append(animation, "channels", channel);
    }
    clip.other_channels.iter().all(|other| other.keys.is_some())
}

/// A retimed clip that was split over many animations is now all in the first, and glTF forbids empty ones.
fn drop_emptied_animations(json: &mut Value, source: &Source) {
    let parts: Vec<usize> = source.clips.iter().flat_map(|clip| &clip.animations[1..]).copied().collect();
    if let Some(animations) = json.get_mut("animations").and_then(Value::as_array_mut) {
        for part in parts.into_iter().rev() {
            if items(&animations[part]["channels"]).is_empty() {
                animations.remove(part);
            }
        }
    }
}

fn set_channel(animations: &mut Value, clip: &ClipSource, node: usize, path: &'static str, sampler: Value) {
    let moves_node = |channel: &Value| channels::target(channel).is_some_and(|(own, _)| own == node);
    let holder =
        clip.animations.iter().find(|&&index| items(&animations[index]["channels"]).iter().any(moves_node));
    let animation = &mut animations[*holder.unwrap_or(&clip.animations[0])];
    let channels = items(&animation["channels"]);
    let Some(channel) = channels.iter().rposition(|channel| channels::target(channel) == Some((node, path)))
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
