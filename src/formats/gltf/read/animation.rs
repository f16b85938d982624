//! Animations as clips.

use crate::formats::gltf::json::as_index;
use crate::math::median;
use std::collections::HashSet;

use glam::{Quat, Vec3};
use gltf::json::animation::Interpolation;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::accessor::Accessors;
use super::curves::{self, Curve};
use super::frames;
use super::nodes::Hierarchy;
use crate::anim::{Clip, MorphTrack, Track};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{items, typed};
use crate::formats::gltf::keys::unit_rotation;
use crate::formats::gltf::source::ClipSource;
use crate::formats::gltf::{channels, marks};
use crate::formats::limits;
use crate::warning::{Warning, WarningKind};

/// Animations whose lengths differ by less than this share may be parts of one motion.
const SAME_LENGTH: f32 = 0.05;

pub(super) fn read(
    json: &Value,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
    likely: &[Clip],
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Clip>, Vec<ClipSource>)> {
    // An export writes into these, so they must have the shape that it expects.
    typed::<IgnoredAny>(json, "animations")?;
    let animations = items(&json["animations"]);
    let (groups, joints) = (groups(json), hierarchy.skeleton.joints.len());
    // Keys are counted before any is read, and frames before any is sampled.
    let keys = groups.iter().map(|group| most_keys(animations, group, accessors));
    limits::JOINT_FRAMES.check(keys.fold(0, usize::saturating_add).saturating_mul(joints))?;
    let (mut unsampled, mut joint_frames) = (Vec::new(), 0);
    for group in groups {
        let name = animations[group[0]]["name"]
            .as_str()
            .filter(|name| !name.is_empty())
            .map_or_else(|| format!("animation {}", group[0]), str::to_owned);
        let (mut curves, mut other_channels) = (Vec::new(), Vec::new());
        for &index in &group {
            let read = curves::read(&animations[index], accessors, hierarchy);
            let (own, others) = read.map_err(|problem| problem.within(&format!("animation \"{name}\"")))?;
            curves.extend(own);
            other_channels.extend(others);
        }
        if curves.is_empty() {
            warnings.push(
                WarningKind::LeftOut.warn(format!("the animation \"{name}\" moves no node, and is left out")),
            );
            continue;
        }
        let frames = frames::covering(&curves.iter().map(|curve| &curve.keys).collect::<Vec<_>>());
        limits::FRAMES.check(frames.count)?;
        joint_frames += joints.max(moving_joints(&curves)) * frames.count;
        limits::JOINT_FRAMES.check(joint_frames)?;
        unsampled.push((name, group, curves, other_channels, frames));
    }

    let at_rest = Clip::at_rest("", &hierarchy.skeleton, 1, 1.0);
    let (mut clips, mut sources) = (Vec::new(), Vec::new());
    let likely = if accessors.are_on_disk() { likely } else { &[] };
    for (name, group, curves, other_channels, frames) in unsampled {
        let mut clip = Clip { name, frame_time: frames.step, frame_count: frames.count, ..at_rest.clone() };
        for curve in &curves {
            apply(curve, &curve.sample(&frames, accessors)?, &mut clip)?;
            share_rotation(&mut clip.joints[curve.joint].rotation, likely);
        }
        clip.marks = marks::read(&animations[group[0]], &hierarchy.skeleton, &clip).unwrap_or_else(|why| {
            warnings.push(
                WarningKind::LeftOut
                    .warn(format!("the contacts stored in \"{}\" are ignored: {why}", clip.name)),
            );
            None
        });
        clips.push(clip);
        let moving = curves.iter().filter(|curve| curve.keys.moves);
        let moving = moving
            .map(|curve| (curve.joint, curve.path, curve.keys.interpolation == Interpolation::Step))
            .collect();
        sources.push(ClipSource {
            animations: group,
            start: frames.start,
            frame_time: frames.step,
            moving,
            other_channels,
        });
    }
    Ok((clips, sources))
}

/// How many keys the longest sampler of a clip promises.
fn most_keys(animations: &[Value], group: &[usize], accessors: &Accessors) -> usize {
    let samplers = group.iter().flat_map(|&index| items(&animations[index]["samplers"]));
    samplers.map(|sampler| accessors.promised(&sampler["input"]).elements).max().unwrap_or(0)
}

/// The animations that make up each clip. Old exporters split one motion into an animation for
/// each joint, and those are put together again.
fn groups(json: &Value) -> Vec<Vec<usize>> {
    let animations = items(&json["animations"]);
    let nodes = |animation: &Value| -> HashSet<_> {
        items(&animation["channels"])
            .iter()
            .filter_map(|channel| channels::target(channel).map(|(node, _)| node))
            .collect()
    };
    // Whole clips may have been added after such a motion.
    let leading = |is_part: &dyn Fn(&Value) -> bool| animations.iter().take_while(|it| is_part(it)).count();
    let unnamed = leading(&|animation| animation["name"].as_str().is_none_or(str::is_empty));
    let per_joint = leading(&|animation| nodes(animation).len() == 1);
    // A leg takes three joints, so named one-joint animations are merged only in numbers.
    let parts = unnamed.max(if per_joint > 12 { per_joint } else { 0 });
    let end = |index: usize| {
        let end = |sampler: &Value| json["accessors"][as_index(&sampler["input"])?]["max"][0].as_f64();
        items(&animations[index]["samplers"]).iter().filter_map(end).reduce(f64::max).map(|end| end as f32)
    };
    // The parts of one motion end together, though a lone joint may come to rest early. A door is no part of a walk.
    let weighed = |index: usize| std::iter::repeat_n(end(index), nodes(&animations[index]).len()).flatten();
    let (usual, least) =
        (median((0..parts).flat_map(weighed)), if per_joint >= parts { 0.0 } else { 1.0 - SAME_LENGTH });
    let fits = |&index: &usize| {
        usual
            .zip(end(index))
            .is_none_or(|(usual, end)| (least * usual..=(1.0 + SAME_LENGTH) * usual).contains(&end))
    };
    let (mut merged, mut seen) = (Vec::from_iter((0..parts).filter(fits)), HashSet::new());
    if !merged.iter().flat_map(|&index| nodes(&animations[index])).all(|node| seen.insert(node)) {
        merged.clear();
    }
    let whole = (0..animations.len()).filter(|index| merged.binary_search(index).is_err());
    let mut groups: Vec<Vec<usize>> = whole.map(|index| vec![index]).collect();
    groups.extend((!merged.is_empty()).then_some(merged));
    groups.sort_unstable();
    groups
}

/// Ten morph weights take the memory of one joint.
fn moving_joints(curves: &[Curve]) -> usize {
    let values: usize = curves.iter().filter(|curve| curve.keys.moves).map(|curve| curve.keys.width).sum();
    values.div_ceil(10)
}

/// Replaces `own` by a track of the `likely` clips that differs from it only by signs and rounding, if there is one.
fn share_rotation(own: &mut Track<Quat>, likely: &[Clip]) {
    const ROUNDING: f32 = 1e-6;
    let is_same = |(a, &b): (&Quat, &Quat)| a.abs_diff_eq(b, ROUNDING) || a.abs_diff_eq(-b, ROUNDING);
    let mut known = likely.iter().flat_map(|clip| &clip.joints).map(|tracks| &tracks.rotation);
    let has_same = |known: &&Track<Quat>| {
        known.values().len() == own.values().len() && known.values().iter().zip(own.values()).all(is_same)
    };
    if let Some(known) = known.find(has_same) {
        *own = known.clone();
    }
}

fn apply(curve: &Curve, samples: &[f32], clip: &mut Clip) -> Result<()> {
    let width = curve.keys.width;
    if !samples.iter().all(|sample| sample.is_finite()) {
        return Err(Problem::Invalid(format!(
            "animation \"{}\": its values are too large to interpolate",
            clip.name
        )));
    }
    let vectors = || Track::new(samples.chunks_exact(3).map(Vec3::from_slice).collect());
    let tracks = &mut clip.joints[curve.joint];
    match curve.path {
        "translation" => tracks.translation = vectors(),
        "scale" => tracks.scale = vectors(),
        "rotation" => {
            tracks.rotation = Track::new(
                samples.chunks_exact(4).map(|value| unit_rotation(Quat::from_slice(value))).collect(),
            );
        }
        _ => {
            let weight =
                |target: usize| Track::new(samples[target..].iter().copied().step_by(width).collect());
            clip.morphs.push(MorphTrack { node: curve.joint, weights: (0..width).map(weight).collect() });
        }
    }
    Ok(())
}
