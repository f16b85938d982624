//! A clip as the curves of a take.

use glam::Vec3;
use rayon::prelude::*;

use super::clock::time_property;
use super::curve::{self, Key, Style};
use super::record::Record;
use super::scene::{Id, Scene, plain_name};
use crate::anim::{Clip, JointTracks, Skeleton};
use crate::formats::contact_curves::Curve;
use crate::formats::fbx::source::TAKE_RATE;
use crate::formats::fbx::space::{NodeSpace, Property};

pub(super) const AXIS_CHANNELS: [&str; 3] = ["d|X", "d|Y", "d|Z"];

/// A joint's node in the file.
pub(super) struct Node<'s> {
    pub(super) id: Id,
    pub(super) joint: usize,
    pub(super) space: &'s NodeSpace,
}

/// Where a clip's curves go, and when its frames are.
pub(super) struct Take {
    pub(super) stack: Id,
    pub(super) layer: Id,
    pub(super) ticks: Vec<i64>,
}

impl Take {
    /// Adds a take in which every node moves as in `clip`.
    pub(super) fn add(
        scene: &mut Scene,
        nodes: &[Node],
        skeleton: &Skeleton,
        clip: &Clip,
        ticks: Vec<i64>,
    ) -> Self {
        let stack = scene.add(["AnimationStack", "AnimStack", ""], &clip.name, []);
        let take = Self { stack, layer: add_layer(scene, stack), ticks };
        let name = plain_name(&clip.name);
        let listed =
            Record::new("Take").text(&name).with([Record::new("FileName").text(&format!("{name}.tak"))]);
        scene.file.root.child_mut("Takes").children.push(listed);
        take.state_span(scene);

        let rest = Clip::at_rest("", skeleton, 1, 1.0).joints;
        let mut moved = changed_properties(nodes, &clip.joints, &rest);
        moved.extend(turns_to_add(&moved, |_| false));
        // Only keys tell how long a clip is.
        moved.extend(nodes.first().filter(|_| moved.is_empty()).map(|node| (node, Property::Translation)));
        let keys = |&(node, property): &(&Node, Property)| {
            take.keys(node, property, clip, Vec3::ZERO, Style::LINEAR)
        };
        let keys: Vec<_> = moved.par_iter().map(keys).collect();
        for ((node, property), keys) in moved.into_iter().zip(keys) {
            take.animate_axes(scene, node.id, property, &keys);
        }
        take
    }

    /// Makes it the take that a program shows when it opens the file.
    pub(super) fn activate(&self, scene: &mut Scene, name: &str) {
        activate(scene, &plain_name(name));
        let settings = scene.file.root.child_mut("GlobalSettings");
        settings.set_property(time_property("TimeSpanStart", self.ticks[0]));
        settings.set_property(time_property("TimeSpanStop", self.ticks[self.ticks.len() - 1]));
    }

    pub(super) fn rename(&self, scene: &mut Scene, name: &str) {
        let (old, new, stack) =
            (name_of(scene.object(self.stack)), plain_name(name), scene.object_mut(self.stack));
        let renamed =
            Record::new("AnimationStack").long(self.stack).text(&format!("{new}\0\u{1}AnimStack")).text("");
        *stack = renamed.with(std::mem::take(&mut stack.children));
        let mut listed = scene.file.root.child_mut("Takes").children.iter_mut();
        if let Some(take) = listed.find(|take| take.is("Take") && take.text_at(0) == Some(old.as_bytes())) {
            *take = Record::new("Take").text(&new).with(std::mem::take(&mut take.children));
            *take.child_mut("FileName") = Record::new("FileName").text(&format!("{new}.tak"));
        }
        self.activate(scene, name);
    }

    /// Makes the take start and stop with its frames.
    pub(super) fn state_span(&self, scene: &mut Scene) {
        let (first, last) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let stack = scene.object_mut(self.stack);
        for (name, tick) in
            [("LocalStart", first), ("LocalStop", last), ("ReferenceStart", first), ("ReferenceStop", last)]
        {
            stack.set_property(time_property(name, tick));
        }
        let name = stack.text_at(1).and_then(|name| name.split(|&byte| byte == 0).next()).map(<[u8]>::to_vec);
        let listed = scene.file.root.child_mut("Takes").children.iter_mut();
        if let Some(take) = listed.rev().find(|take| take.is("Take") && take.text_at(0) == name.as_deref()) {
            for name in ["LocalTime", "ReferenceTime"] {
                *take.child_mut(name) = Record::new(name).long(first).long(last);
            }
        }
    }

    /// A scene has one rate, and its takes may have others.
    pub(super) fn state_rate(&self, scene: &mut Scene, rate: f64) {
        scene
            .object_mut(self.stack)
            .set_property(Record::property(TAKE_RATE, "double", "Number", "U").number(rate));
    }

    /// The keys of each axis of `property`.
    pub(super) fn keys(
        &self,
        node: &Node,
        property: Property,
        clip: &Clip,
        near: Vec3,
        style: Style,
    ) -> [Vec<Key>; 3] {
        if property == Property::Rotation
            && !style.is_stepped()
            && !clip.joints[node.joint].rotation.is_constant()
        {
            let tick = |frame: f64| {
                let [before, after] = [frame.floor(), frame.ceil()].map(|frame| self.ticks[frame as usize]);
                before + ((after - before) as f64 * frame.fract()) as i64
            };
            let keys = node.space.angle_keys(&clip.joints[node.joint], clip.frame_count, near);
            return [0, 1, 2].map(|axis| {
                thinned(
                    keys.iter()
                        .map(|&(frame, angles)| Key { tick: tick(frame), value: angles[axis], style })
                        .collect(),
                )
            });
        }
        let values = node.space.values(property, node.joint, &clip.joints, clip.frame_count, near);
        [0, 1, 2].map(|axis| self.on_frames(values.iter().map(|value| value[axis]), style))
    }

    /// A key on every frame, or on just the first and last for a value that never changes.
    pub(super) fn on_frames(&self, values: impl Iterator<Item = f32>, style: Style) -> Vec<Key> {
        thinned(self.ticks.iter().zip(values).map(|(&tick, value)| Key { tick, value, style }).collect())
    }

    pub(super) fn animate_axes(&self, scene: &mut Scene, node: Id, property: Property, keys: &[Vec<Key>; 3]) {
        let name = ["T", "R", "S"][property as usize];
        let channels: Vec<_> = AXIS_CHANNELS.into_iter().zip(keys.iter().map(Vec::as_slice)).collect();
        self.animate(scene, node, property.name(), name, &channels);
    }

    pub(super) fn animate_number(&self, scene: &mut Scene, owner: Id, property: &str, keys: &[Key]) {
        self.animate(scene, owner, property, property, &[(&format!("d|{property}"), keys)]);
    }

    fn animate(&self, scene: &mut Scene, owner: Id, property: &str, name: &str, channels: &[(&str, &[Key])]) {
        let default = |(channel, keys): &(&str, &[Key])| {
            Record::property(channel, "Number", "", "A").number(keys[0].value)
        };
        let defaults = Record::new("Properties70").with(channels.iter().map(default));
        let node = scene.add(["AnimationCurveNode", "AnimCurveNode", ""], name, [defaults]);
        scene.connect(node, self.layer);
        scene.drive(node, owner, property);
        for (channel, keys) in channels {
            let curve = scene.add(["AnimationCurve", "AnimCurve", ""], "", curve::encode(keys));
            scene.drive(curve, node, channel);
        }
    }

    /// Removes the curves of one property from `layers`.
    pub(super) fn remove_curves(scene: &mut Scene, layers: &[Id], owner: Id, property: &str) {
        for node in curve_nodes(scene, layers, owner, property) {
            scene.remove(node);
            let curves = scene.members(node, "AnimationCurve").map(|link| link.other);
            let unused: Vec<Id> =
                curves.filter(|&curve| scene.owners(curve, "AnimationCurveNode").next().is_none()).collect();
            unused.into_iter().for_each(|curve| scene.remove(curve));
        }
    }

    /// Gives the top bone an animated property for each of `curves`, which engines import as a curve.
    pub(super) fn add_contact_curves(
        &self,
        scene: &mut Scene,
        nodes: &[Node],
        skeleton: &Skeleton,
        curves: Vec<Curve>,
    ) {
        let top =
            nodes.iter().filter(|node| skeleton.joints[node.joint].is_bone).min_by_key(|node| node.joint);
        let Some(top) = top else { return };
        for curve in curves {
            let (name, style) = (curve.name, if curve.is_stepped { Style::STEPPED } else { Style::LINEAR });
            Self::remove_curves(scene, &[self.layer], top.id, &name);
            scene.object_mut(top.id).set_property(Record::property(&name, "Number", "", "A+U").number(0.0));
            self.animate_number(scene, top.id, &name, &self.on_frames(curve.values.into_iter(), style));
        }
    }
}

pub(super) fn add_layer(scene: &mut Scene, stack: Id) -> Id {
    let layer = scene.add(["AnimationLayer", "AnimLayer", ""], "BaseLayer", []);
    scene.connect(layer, stack);
    layer
}

pub(super) fn changed_properties<'n, 's>(
    nodes: &'n [Node<'s>],
    new: &[JointTracks],
    old: &[JointTracks],
) -> Vec<(&'n Node<'s>, Property)> {
    let all = nodes.iter().flat_map(|node| Property::ALL.map(|property| (node, property)));
    all.filter(|(node, property)| node.space.differs(*property, node.joint, new, old)).collect()
}

/// The source's `AnimationCurveNode` objects in `layers` that drive one property.
pub(super) fn curve_nodes(scene: &Scene, layers: &[Id], owner: Id, property: &str) -> Vec<Id> {
    let links = layers.iter().flat_map(|&layer| scene.drivers(layer, owner));
    links.filter(|link| link.property == property.as_bytes()).map(|link| link.other).collect()
}

/// `keys`, or just the first and the last if they all have one value.
fn thinned(mut keys: Vec<Key>) -> Vec<Key> {
    if keys.len() > 2 && keys.iter().all(|key| key.value == keys[0].value) {
        keys.drain(1..keys.len() - 1);
    }
    keys
}

/// The name of an object, without its class.
pub(super) fn name_of(object: &Record) -> String {
    String::from_utf8_lossy(
        object.text_at(1).and_then(|name| name.split(|&byte| byte == 0).next()).unwrap_or_default(),
    )
    .into_owned()
}

/// Makes the take called `name` the one that a program shows when it opens the file.
pub(super) fn activate(scene: &mut Scene, name: &str) {
    let root = &mut scene.file.root;
    *root.child_mut("Takes").child_mut("Current") = Record::new("Current").text(name);
    let documents = root.children.iter_mut().filter(|it| it.is("Documents")).flat_map(|it| &mut it.children);
    for document in documents.filter(|it| it.is("Document")) {
        document.set_property(Record::property("ActiveAnimStackName", "KString", "", "").text(name));
    }
}

/// A rotation for each node of `moved` that has no other. Where a node has only a translation, the ufbx library, which
/// several engines read with, gives that to the node before it too.
pub(super) fn turns_to_add<'n, 's>(
    moved: &[(&'n Node<'s>, Property)],
    is_turned: impl Fn(&Node) -> bool,
) -> Vec<(&'n Node<'s>, Property)> {
    let of_nodes = moved.chunk_by(|a, b| a.0.id == b.0.id);
    let unturned =
        of_nodes.filter(|own| own.iter().all(|it| it.1 != Property::Rotation) && !is_turned(own[0].0));
    unturned.map(|own| (own[0].0, Property::Rotation)).collect()
}
