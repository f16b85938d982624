//! Puts solved curves into the binary file that they came from, and changes nothing else.

use super::pictures;
use super::record::Record;
use super::take::turns_to_add;
use std::collections::BTreeSet;
use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;

use super::clock::{frame_ticks, rate_of, set_scene_rate};
use super::curve::{self, Key, Style};
use super::file::File;
use super::scene::{Id, Scene};
use super::take::{AXIS_CHANNELS, Node, Take, add_layer, changed_properties, curve_nodes};
use crate::anim::{Asset, Clip};
use crate::formats::encoded::{Encoded, Expected, Shaping};
use crate::formats::error::{Problem, Result};
use crate::formats::fbx::source::{Source, TakeSource};
use crate::formats::fbx::space::Property;
use crate::warning::{Warning, WarningKind};

/// Keys this many ticks apart differ only by rounding. A frame has at least 100,000.
const SAME_MOMENT: i64 = 1_000;

/// A clip whose index is past the source's own is added as a new take.
pub(in crate::formats) fn patch(
    source: &Source,
    asset: &Asset,
    clips: &[(usize, Clip)],
    shaping: &Shaping,
    path: &Path,
) -> Result<Encoded> {
    let scene = Scene::new(File::parse(source.bytes.as_deref().unwrap_or_default())?);
    let (models, stacks) = (scene.all("Model"), scene.all("AnimationStack"));
    if models.len() != source.models.len() || source.takes.iter().any(|take| take.stack >= stacks.len()) {
        return Err(Problem::Invalid(
            "the source's records do not match the scene that was read from them".into(),
        ));
    }
    let nodes: Vec<Node> = models
        .into_iter()
        .zip(&source.models)
        .map(|(id, (joint, space))| Node { id, joint: *joint, space })
        .collect();
    let layers = scene.all("AnimationLayer");
    let mut patcher = Patcher { scene, source, asset, nodes: &nodes, layers, shaping, warnings: Vec::new() };
    // The keys that stay must keep their frames, so a take's own rate is never rounded.
    let rate_for = |index: usize, clip: &Clip| match source.takes.get(index) {
        Some(own) if own.frame_time == clip.frame_time => (1e9 / own.frame_time).round() / 1e9,
        _ => rate_of(clip),
    };
    let solved_takes: BTreeSet<usize> = clips.iter().map(|(index, _)| *index).collect();
    let (mut written, mut take_count) = (Vec::new(), source.takes.len());
    // One rate can serve the whole scene only if no other take counts on the old one.
    let is_whole_scene = (0..source.takes.len()).all(|own| solved_takes.contains(&own));
    let new_rate = clips.first().map(|(index, clip)| rate_for(*index, clip)).filter(|&rate| {
        let is_new = source.takes.iter().all(|take| (take.frame_time * rate - 1.0).abs() > 1e-9);
        is_new && is_whole_scene
    });
    if let Some(rate) = new_rate {
        set_scene_rate(patcher.scene.file.root.child_mut("GlobalSettings"), rate);
    }
    for (index, solved) in clips {
        let rate = rate_for(*index, solved);
        let (take, has_own_rate) = match source.takes.get(*index) {
            Some(own) => {
                written.push(*index);
                let take = patcher.replace(stacks[own.stack], own, [&asset.clips[*index], solved], rate);
                if solved.name != asset.clips[*index].name {
                    take.rename(&mut patcher.scene, &solved.name);
                }
                (take, solved.frame_time != own.frame_time || new_rate.is_some())
            }
            None => {
                written.push(take_count);
                take_count += 1;
                let ticks = frame_ticks(0.0, rate, solved.frame_count, source.ticks_per_second);
                let take = Take::add(&mut patcher.scene, &nodes, &asset.skeleton, solved, ticks);
                if take_count == source.takes.len() + 1 {
                    take.activate(&mut patcher.scene, &solved.name);
                }
                (take, false)
            }
        };
        if has_own_rate || (rate / source.scene_rate - 1.0).abs() > 1e-9 {
            take.state_rate(&mut patcher.scene, rate);
        }
        take.add_contact_curves(&mut patcher.scene, &nodes, &asset.skeleton, shaping.contact_curves(solved));
    }
    patcher.lift_limits(&stacks, clips);
    let companions = pictures::take_along(&mut patcher.scene, source, path)?;
    let encoded = Encoded::new(patcher.scene.encode()?, Expected::unchanged(&asset.skeleton, written));
    Ok(Encoded { warnings: patcher.warnings, companions, ..encoded })
}

struct Patcher<'a> {
    scene: Scene<'a>,
    source: &'a Source,
    asset: &'a Asset,
    nodes: &'a [Node<'a>],
    /// In the file's order.
    layers: Vec<Id>,
    shaping: &'a Shaping,
    warnings: Vec<Warning>,
}

impl<'a> Patcher<'a> {
    /// A muted layer is no part of the motion, and stays as it is.
    fn played_layers(&self, own: &TakeSource) -> Vec<Id> {
        own.layers.iter().filter_map(|&layer| self.layers.get(layer).copied()).collect()
    }

    /// Switches off each limit that Autodesk's reader would apply to the keys of `clips`. A take that was held within
    /// such a limit gets keys for what it played.
    fn lift_limits(&mut self, stacks: &[Id], clips: &[(usize, Clip)]) {
        for node in self.nodes.iter().filter(|node| node.space.limits.is_some()) {
            let is_rewritten = |(index, solved): &&(usize, Clip)| {
                self.asset.clips.get(*index).is_none_or(|own| {
                    !own.joints[node.joint].rotation.same_as(&solved.joints[node.joint].rotation)
                })
            };
            let exceeds = |(_, clip): &(usize, Clip)| {
                let angles = node.space.values(
                    Property::Rotation,
                    node.joint,
                    &clip.joints,
                    clip.frame_count,
                    Vec3::ZERO,
                );
                angles.into_iter().any(|angles| node.space.exceeds_limits(angles))
            };
            if !clips.iter().filter(is_rewritten).any(exceeds) {
                continue;
            }
            let rewritten: BTreeSet<usize> =
                clips.iter().filter(is_rewritten).map(|(index, _)| *index).collect();
            for name in ["MinX", "MinY", "MinZ", "MaxX", "MaxY", "MaxZ"] {
                self.scene
                    .object_mut(node.id)
                    .set_property(Record::property(&format!("Rotation{name}"), "bool", "", "").int(0));
            }
            let takes = self.source.takes.iter().zip(&self.asset.clips).enumerate();
            for (_, (own, clip)) in takes
                .filter(|(index, (own, _))| own.clamped.contains(&node.joint) && !rewritten.contains(index))
            {
                let (layers, ticks) = (
                    self.played_layers(own),
                    frame_ticks(
                        own.start,
                        1.0 / own.frame_time,
                        clip.frame_count,
                        self.source.ticks_per_second,
                    ),
                );
                let Some(&layer) = layers.first() else { continue };
                // Unless baking its layers has replaced them already.
                if curve_nodes(&self.scene, &layers, node.id, Property::Rotation.name()).is_empty()
                    && clips.iter().any(|(_, it)| it.name == clip.name)
                {
                    continue;
                }
                let take = Take { stack: stacks[own.stack], layer, ticks };
                Take::remove_curves(&mut self.scene, &layers, node.id, Property::Rotation.name());
                take.animate_axes(
                    &mut self.scene,
                    node.id,
                    Property::Rotation,
                    &take.keys(node, Property::Rotation, clip, Vec3::ZERO, Style::LINEAR),
                );
            }
            let name = &self.asset.skeleton.joints[node.joint].name;
            self.warnings.push(WarningKind::Lost.warn(format!(
                "the limits of \"{name}\" are switched off, since the new motion goes past them"
            )));
        }
    }

    fn replace(&mut self, stack: Id, own: &TakeSource, [original, solved]: [&Clip; 2], rate: f64) -> Take {
        let layers = self.played_layers(own);
        let is_retimed = self.shaping.retimes(original.frame_count, own.frame_time, solved);
        let take = Take {
            stack,
            layer: layers.first().copied().unwrap_or_else(|| add_layer(&mut self.scene, stack)),
            ticks: frame_ticks(own.start, rate, solved.frame_count, self.source.ticks_per_second),
        };
        let mut changed = changed_properties(self.nodes, &solved.joints, &original.joints);
        let is_layered = layers.len() > 1 && (is_retimed || !changed.is_empty());
        if is_retimed || is_layered {
            changed = self.all_that_move(&layers, solved);
        } else {
            changed.extend(self.curved_carriers(&changed, &take, solved));
        }

        let scene = &self.scene;
        changed.extend(turns_to_add(&changed, |node| {
            !curve_nodes(scene, &layers, node.id, Property::Rotation.name()).is_empty()
        }));
        let keys = |&(node, property): &(&Node, Property)| {
            let old = old_keys(scene, take.layer, node.id, property);
            let mut keys =
                take.keys(node, property, solved, value_near(&old, take.ticks[0]), style_like(&old));
            if !is_retimed && !is_layered {
                keys.iter_mut().zip(old).for_each(|(keys, old)| keep_outer_keys(keys, old));
            }
            keys
        };
        let keys: Vec<_> = changed.par_iter().map(keys).collect();
        for ((node, property), keys) in changed.into_iter().zip(keys) {
            Take::remove_curves(&mut self.scene, &layers, node.id, property.name());
            take.animate_axes(&mut self.scene, node.id, property, &keys);
        }
        if is_layered {
            self.drop_emptied_layers(&layers[1..], &solved.name);
        }
        if is_retimed {
            self.retime_other_curves(&layers, own, original.frame_time / own.frame_time, &take);
            take.state_span(&mut self.scene);
        }
        take
    }

    /// What carries a `changed` joint along a cubic curve that skips frames. Blender and others join such keys
    /// with straight lines, and a foot that was planted under the true curve would shake there.
    fn curved_carriers(
        &self,
        changed: &[(&Node, Property)],
        take: &Take,
        solved: &Clip,
    ) -> Vec<(&'a Node<'a>, Property)> {
        let skeleton = &self.asset.skeleton;
        let carriers: BTreeSet<usize> =
            changed.iter().flat_map(|(node, _)| skeleton.lineage(node.joint)).collect();
        let skips_frames = |keys: &[Key]| {
            let next = take.ticks.partition_point(|&tick| tick <= keys[0].tick.saturating_add(SAME_MOMENT));
            let is_skipped = |&tick: &i64| tick < keys[1].tick.saturating_sub(SAME_MOMENT);
            keys[0].style.is_cubic() && take.ticks.get(next).is_some_and(is_skipped)
        };
        let needs_keys = |&(node, property): &(&Node, Property)| {
            let is_changed = changed.iter().any(|(other, own)| other.id == node.id && *own == property);
            let values =
                || node.space.values(property, node.joint, &solved.joints, solved.frame_count, Vec3::ZERO);
            !is_changed
                && old_keys(&self.scene, take.layer, node.id, property)
                    .iter()
                    .any(|keys| keys.windows(2).any(skips_frames))
                && values().windows(2).any(|pair| !pair[0].abs_diff_eq(pair[1], 1e-4))
        };
        let nodes = self.nodes.iter().filter(|node| carriers.contains(&node.joint));
        nodes.flat_map(|node| Property::ALL.map(|property| (node, property))).filter(needs_keys).collect()
    }

    /// Every property that had a curve, or that leaves its rest value.
    fn all_that_move(&self, layers: &[Id], solved: &Clip) -> Vec<(&'a Node<'a>, Property)> {
        let rest = Clip::at_rest("", &self.asset.skeleton, 1, 1.0).joints;
        let moves = |(node, property): &(&Node, Property)| {
            node.space.differs(*property, node.joint, &solved.joints, &rest)
                || !curve_nodes(&self.scene, layers, node.id, property.name()).is_empty()
        };
        self.nodes
            .iter()
            .flat_map(|node| Property::ALL.map(|property| (node, property)))
            .filter(moves)
            .collect()
    }

    /// A layer that also animates something other than transforms stays, for that.
    fn drop_emptied_layers(&mut self, layers: &[Id], take: &str) {
        for &layer in layers {
            if self.scene.members(layer, "AnimationCurveNode").next().is_none() {
                self.scene.remove(layer);
            }
        }
        self.warnings.push(
            WarningKind::Lost
                .warn(format!("the motion of the layers of \"{take}\" is baked into its first layer")),
        );
    }

    /// Moves the keys of blend shapes, custom properties and the like to the take's new frames.
    fn retime_other_curves(&mut self, layers: &[Id], own: &TakeSource, stretch: f64, take: &Take) {
        let nodes = layers.iter().flat_map(|&layer| self.scene.members(layer, "AnimationCurveNode"));
        let curves = nodes.flat_map(|node| self.scene.members(node.other, "AnimationCurve"));
        let curves: BTreeSet<Id> = curves.map(|link| link.other).collect();
        let old_start =
            (own.start + self.shaping.skipped_frames as f64 * own.frame_time) * self.source.ticks_per_second;
        let (first, last) = (take.ticks[0], take.ticks[take.ticks.len() - 1]);
        for id in curves {
            let Some(mut keys) = curve::decode(self.scene.object(id)) else { continue };
            for key in &mut keys {
                key.tick = first.saturating_add(((key.tick as f64 - old_start) * stretch).round() as i64);
                key.style = key.style.stretched(stretch);
            }
            // One key on either side still shapes the curve within the take.
            keys.truncate(keys.partition_point(|key| key.tick < last) + 1);
            keys.drain(..keys.partition_point(|key| key.tick <= first).saturating_sub(1));
            let (record, new) = (self.scene.object_mut(id), curve::encode(&keys));
            record.children.retain(|old| new.iter().all(|new| new.name != old.name));
            record.children.splice(..0, new);
        }
    }
}

/// The keys that each axis of a property has in the source.
fn old_keys(scene: &Scene, layer: Id, node: Id, property: Property) -> [Vec<Key>; 3] {
    let owner = curve_nodes(scene, &[layer], node, property.name()).pop();
    let keys = |channel: &str| {
        let curve =
            scene.members(owner?, "AnimationCurve").find(|link| link.property == channel.as_bytes())?;
        curve::decode(scene.object(curve.other))
    };
    AXIS_CHANNELS.map(|channel| keys(channel).unwrap_or_default())
}

/// New angles start on the same turn as the old ones.
fn value_near(old: &[Vec<Key>; 3], tick: i64) -> Vec3 {
    let nearest =
        |keys: &Vec<Key>| keys.iter().min_by_key(|key| key.tick.abs_diff(tick)).map_or(0.0, |key| key.value);
    Vec3::from(old.each_ref().map(nearest))
}

/// Stepped motion stays stepped, or the legs would glide under a body that jumps from key to key.
fn style_like(old: &[Vec<Key>; 3]) -> Style {
    let changes = old.iter().flat_map(|keys| keys.windows(2)).filter(|pair| pair[0].value != pair[1].value);
    let is_stepped = changes.map(|pair| pair[0].style.is_stepped()).reduce(|a, b| a && b);
    if is_stepped == Some(true) { Style::STEPPED } else { Style::LINEAR }
}

/// Keys before and after the take are no part of the clip, but an animator may want them again.
fn keep_outer_keys(keys: &mut Vec<Key>, old: Vec<Key>) {
    let (first, last) = (keys[0].tick, keys[keys.len() - 1].tick);
    keys.splice(..0, old.iter().copied().filter(|key| key.tick < first.saturating_sub(SAME_MOMENT)));
    keys.extend(old.into_iter().filter(|key| key.tick > last.saturating_add(SAME_MOMENT)));
}
