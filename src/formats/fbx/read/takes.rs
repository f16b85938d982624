//! Takes as clips.

use super::source::space;
use crate::formats::error::Problem;
use crate::formats::fbx::source::VIDEO_SLOWING;
use crate::formats::fbx::space::NodeSpace;
use rayon::prelude::*;

use super::values::joint_of;
use super::{joints, mesh};
use crate::anim::{Clip, MorphTrack, Skeleton, Track};
use crate::formats::error::Result;
use crate::formats::fbx::source::{TAKE_RATE, TakeSource};
use crate::formats::limits::{self, FRAME_RATES};
use crate::warning::{Warning, WarningKind};

const USUAL_RATE: f64 = 30.0;
/// A frame within this share of a frame from a stepped key is on it.
const ON_KEY: f64 = 0.01;

pub(super) fn read(
    scene: &ufbx::SceneRoot,
    skeleton: &Skeleton,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Clip>, Vec<TakeSource>)> {
    let (mut spans, mut joint_frames) = (Vec::new(), 0);
    let spaces: Vec<NodeSpace> = (&scene.nodes).into_iter().map(space).collect();
    for take in &scene.anim_stacks {
        let name = &*take.element.name;
        let Some((start, end)) = keyed_span(take) else {
            warnings
                .push(WarningKind::LeftOut.warn(format!("the take \"{name}\" has no keys, and is left out")));
            continue;
        };
        let rate = frame_rate(scene, take);
        let frame_count = (((end - start) * rate).round() + 1.0) as usize;
        limits::FRAMES.check(frame_count)?;
        joint_frames += frame_count * (skeleton.joints.len() + scene.blend_channels.len() / 10);
        limits::JOINT_FRAMES.check(joint_frames)?;
        spans.push((take, start, rate, frame_count));
    }
    let (mut clips, mut sources) = (Vec::new(), Vec::new());
    for (take, start, rate, frame_count) in spans {
        let times = frame_times(take, start, rate, frame_count);
        let stack = take.element.typed_id as usize;
        let layers: Vec<u32> = played_layers(take).map(|layer| layer.element.typed_id).collect();
        let options = ufbx::AnimOpts { layer_ids: ufbx::ListOpt::Ref(&layers), ..Default::default() };
        let unplayable = |error: ufbx::Error| {
            Problem::Invalid(format!("its layers cannot be played: {}", error.description))
        };
        let unmuted = (layers.len() < take.layers.len())
            .then(|| ufbx::create_anim(scene, options).map_err(unplayable))
            .transpose()?;
        // Only the scene's root can be shared between threads.
        let tracks = |node: usize| {
            let take = &scene.anim_stacks[stack];
            joints::tracks(
                take,
                unmuted.as_deref().unwrap_or(&take.anim),
                (&scene.nodes[node], &spaces[node]),
                &times,
            )
        };
        let (joints, are_clamped): (Vec<_>, Vec<bool>) =
            (0..scene.nodes.len()).into_par_iter().map(tracks).collect::<Result<_>>()?;
        sources.push(TakeSource {
            stack,
            start,
            lead: (start - take.time_begin).max(0.0),
            frame_time: 1.0 / rate,
            clamped: (0..joints.len()).filter(|&joint| are_clamped[joint]).collect(),
            layers: layers.iter().map(|&layer| layer as usize).collect(),
        });
        let anim = unmuted.as_deref().unwrap_or(&take.anim);
        clips.push(Clip {
            name: take.element.name.to_string(),
            frame_time: 1.0 / rate,
            frame_count,
            joints,
            morphs: scene.nodes.iter().filter_map(|node| morph_track(anim, node, &times)).collect(),
            marks: None,
        });
    }
    Ok((clips, sources))
}

/// Rounding can leave a frame a hair before its stepped key, which would then act one frame late.
fn frame_times(take: &ufbx::AnimStack, start: f64, rate: f64, count: usize) -> Vec<f64> {
    let mut times: Vec<f64> = (0..count).map(|frame| start + frame as f64 / rate).collect();
    let is_step = |pair: &&[ufbx::Keyframe]| {
        matches!(pair[0].interpolation, ufbx::Interpolation::ConstantPrev | ufbx::Interpolation::ConstantNext)
    };
    for key in curves(take).flat_map(|keys| keys.windows(2).filter(is_step).flatten()) {
        let frame = (key.time - start) * rate;
        if let Some(time) =
            times.get_mut(frame.round() as usize).filter(|_| (frame - frame.round().max(0.0)).abs() < ON_KEY)
        {
            *time = key.time;
        }
    }
    times
}

fn curves(take: &ufbx::AnimStack) -> impl Iterator<Item = &[ufbx::Keyframe]> {
    let values = played_layers(take).flat_map(|layer| layer.anim_values.iter());
    values
        .flat_map(|value| value.curves.iter().flatten())
        .map(|curve| &*curve.keyframes)
        .filter(|keys| !keys.is_empty())
}

/// The part of the take that has keys: takes run past their keys, and keys past their takes.
fn keyed_span(take: &ufbx::AnimStack) -> Option<(f64, f64)> {
    let span = |least_keys: usize| {
        let spans = curves(take)
            .filter(|keys| keys.len() >= least_keys)
            .map(|keys| (keys[0].time, keys[keys.len() - 1].time));
        spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    };
    let (first, last) = span(2).or_else(|| span(1))?;
    let (start, end) = (first.max(take.time_begin), last.min(take.time_end));
    Some(if start < end { (start, end) } else { (first, last.max(first)) })
}

pub(super) fn scene_rate(scene: &ufbx::Scene) -> f64 {
    use ufbx::TimeMode::{E5994Fps, FilmFullFrame, NtscDropFrame, NtscFullFrame};
    let stated = scene.settings.frames_per_second;
    let is_video =
        matches!(scene.settings.time_mode, NtscDropFrame | NtscFullFrame | FilmFullFrame | E5994Fps);
    Some(if is_video { stated.round() * VIDEO_SLOWING } else { stated })
        .filter(|rate| FRAME_RATES.contains(rate))
        .unwrap_or(USUAL_RATE)
}

/// The take's own rate or the scene's, unless the keys are even and denser, as with capture saved in a 24 Hz scene.
fn frame_rate(scene: &ufbx::Scene, take: &ufbx::AnimStack) -> f64 {
    let own = ufbx::find_prop(&take.element.props, TAKE_RATE).map(|rate| rate.value_vec4.x);
    if let Some(rate) = own.filter(|rate| rate.is_normal() && *rate > 0.0) {
        return rate;
    }
    let declared = scene_rate(scene);
    let densest = curves(take).max_by_key(|keys| keys.len()).filter(|keys| keys.len() > 8);
    let keyed = densest.and_then(|keys| {
        let rate = ((keys.len() - 1) as f64 / (keys[keys.len() - 1].time - keys[0].time)).round();
        keys.windows(2).all(|pair| ((pair[1].time - pair[0].time) * rate - 1.0).abs() < 0.1).then_some(rate)
    });
    keyed.filter(|&rate| rate > 1.2 * declared && FRAME_RATES.contains(&rate)).unwrap_or(declared)
}

fn morph_track(anim: &ufbx::Anim, node: &ufbx::Node, times: &[f64]) -> Option<MorphTrack> {
    let track = |(channel, _): (&ufbx::BlendChannel, _)| {
        let weights = times.iter().map(|&time| ufbx::evaluate_blend_weight(anim, channel, time) as f32);
        Track::new(weights.map(|weight| if weight.is_finite() { weight } else { 0.0 }).collect())
    };
    let weights: Vec<_> = mesh::blend_shapes(node.mesh.as_ref()?).map(track).collect();
    (!weights.is_empty()).then(|| MorphTrack { node: joint_of(node), weights })
}

/// Autodesk's reader skips a layer that is muted, where ufbx would play it.
fn played_layers(take: &ufbx::AnimStack) -> impl Iterator<Item = &ufbx::AnimLayer> {
    let is_played = |layer: &&ufbx::AnimLayer| {
        ufbx::find_prop(&layer.element.props, "Mute").is_none_or(|it| it.value_int == 0)
    };
    take.layers.iter().map(|layer| -> &ufbx::AnimLayer { layer }).filter(is_played)
}
