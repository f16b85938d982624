//! An animation's channels, with their keys.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::accessor::ComponentType;
use gltf::json::animation::{Channel, Interpolation, Sampler};
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::accessor::{Accessors, fault};
use super::nodes::Hierarchy;
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::channels;
use crate::formats::gltf::json::{as_index, items, lookup, typed};
use crate::formats::gltf::keys::{FRAMES_NAME, Frames, Keys};
use crate::formats::gltf::source::OtherChannel;

/// A channel that moves a node.
pub(super) struct Curve {
    pub(super) joint: usize,
    pub(super) path: &'static str,
    pub(super) keys: Keys,
    /// In a very large file, the keys are without their values until those are sampled. They are in this accessor.
    unloaded: Option<usize>,
}

impl Curve {
    /// [`Keys::sample`].
    pub(super) fn sample(&self, frames: &Frames, accessors: &Accessors) -> Result<Vec<f32>> {
        let Some(output) = self.unloaded else { return Ok(self.keys.sample(frames)) };
        Ok(Keys { values: accessors.floats_again(output)?, ..self.keys.clone() }.sample(frames))
    }
}

pub(super) fn read(
    animation: &Value,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
) -> Result<(Vec<Curve>, Vec<OtherChannel>)> {
    let mut samplers = Samplers { list: typed(animation, "samplers")?, accessors, times: HashMap::new() };
    let are_on_disk = accessors.are_on_disk();
    typed::<IgnoredAny>(animation, "channels")?;
    let (mut curves, mut others) = (Vec::new(), Vec::new());
    for channel in items(&animation["channels"]) {
        if !channel["target"]["node"].is_null() {
            Channel::deserialize(channel).map_err(|error| Problem::Invalid(format!("a channel: {error}")))?;
        }
        let sampler = as_index(&channel["sampler"]);
        match channels::target(channel).zip(sampler) {
            Some(((node, path), sampler)) => {
                let (keys, joint) = (samplers.keys(sampler, path)?, hierarchy.joint(node)?);
                let Some(mut keys) = keys else { continue };
                let unloaded = are_on_disk.then(|| samplers.list[sampler].output.value());
                if are_on_disk {
                    keys.values = Vec::new();
                }
                curves.push(Curve { joint, path, keys, unloaded });
            }
            None => others.push(samplers.other_channel(channel, sampler)),
        }
    }
    Ok((curves, others))
}

struct Samplers<'a> {
    list: Vec<Sampler>,
    accessors: &'a Accessors,
    /// By accessor, since most channels share theirs.
    times: HashMap<usize, Arc<[f32]>>,
}

impl Samplers<'_> {
    /// It belongs to an extension, so a fault in it does not cost the file.
    fn other_channel(&mut self, channel: &Value, sampler: Option<usize>) -> OtherChannel {
        let keys = sampler.and_then(|sampler| {
            let keys = self.keys(sampler, "").ok()??;
            let output = self.accessors.get(self.list[sampler].output.value()).ok()?;
            let (Checked::Valid(shape), Checked::Valid(component)) = (output.type_, output.component_type)
            else {
                return None;
            };
            keys.width.is_multiple_of(shape.multiplicity()).then_some((
                keys,
                shape,
                component.0 == ComponentType::U8 && !output.normalized,
            ))
        });
        OtherChannel { json: channel.clone(), keys }
    }

    /// `None` for a sampler with no keys.
    fn keys(&mut self, index: usize, path: &str) -> Result<Option<Keys>> {
        let sampler = lookup(&self.list, index, "samplers")?;
        let (input, output) = (sampler.input.value(), sampler.output.value());
        let times = match self.times.get(&input) {
            Some(times) => times.clone(),
            None => read_times(self.accessors, input)?,
        };
        self.times.insert(input, times.clone());
        if times.is_empty() {
            return Ok(None);
        }
        let Checked::Valid(interpolation) = sampler.interpolation else {
            return Err(Problem::Invalid("a sampler's interpolation is unknown".into()));
        };
        let values = self.accessors.floats(output)?;
        let elements = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = match path {
            "translation" | "scale" => 3,
            "rotation" => 4,
            _ => (values.len() / elements).max(1),
        };
        if values.len() != elements * width {
            return Err(fault(output, "it does not have one value for each key time"));
        }
        let is_on_frames = self.accessors.get(input)?.name.as_deref() == Some(FRAMES_NAME);
        let is_rotation = path == "rotation";
        let keys = Keys { times, values, width, interpolation, is_rotation, is_on_frames, moves: false };
        Ok(Some(Keys { moves: keys.has_motion(), ..keys }))
    }
}

fn read_times(accessors: &Accessors, index: usize) -> Result<Arc<[f32]>> {
    let times = accessors.floats(index)?;
    if times.is_sorted() { Ok(times.into()) } else { Err(fault(index, "its key times run backwards")) }
}
