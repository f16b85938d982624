//! A file's objects and the connections between them, while they are edited.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::file::File;
use super::record::Record;
use crate::formats::error::Result;

pub(super) type Id = i64;

/// The parent of the top nodes.
pub(super) const ROOT: Id = 0;
/// Some readers keep low IDs for themselves.
const FIRST_ID: Id = 1_000_000;

/// A connection of the source, as one of its ends sees it.
pub(super) struct Link {
    pub(super) other: Id,
    /// The owner's property that it drives; empty for none.
    pub(super) property: Vec<u8>,
}

pub(super) struct Scene<'a> {
    pub(super) file: File<'a>,
    objects: Vec<Record<'a>>,
    connections: Vec<Record<'a>>,
    index_of: HashMap<Id, usize>,
    /// As in the source, whatever is added or removed.
    members: HashMap<Id, Vec<Link>>,
    owners: HashMap<Id, Vec<Link>>,
    /// By layer and by what they drive, since a node has some in every take.
    drivers: HashMap<(Id, Id), Vec<Link>>,
    removed: HashSet<Id>,
    /// The kinds of object that have been added or removed.
    recounted: BTreeSet<&'a [u8]>,
    last_id: Id,
}

impl<'a> Scene<'a> {
    pub(super) fn new(mut file: File<'a>) -> Self {
        file.root.child_mut("Definitions");
        let [objects, connections] =
            ["Objects", "Connections"].map(|name| std::mem::take(&mut file.root.child_mut(name).children));
        let index_of = objects
            .iter()
            .enumerate()
            .filter_map(|(index, object)| Some((object.long_at(0)?, index)))
            .collect();
        let (mut members, mut owners) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for connection in &connections {
            let Some((member, owner)) = ends(connection) else { continue };
            let link = |other| Link { other, property: connection.text_at(3).unwrap_or_default().to_vec() };
            members.entry(owner).or_default().push(link(member));
            owners.entry(member).or_default().push(link(owner));
        }
        let (removed, recounted, drivers) = Default::default();
        let mut scene = Self {
            file,
            objects,
            connections,
            index_of,
            members,
            owners,
            drivers,
            removed,
            recounted,
            last_id: FIRST_ID,
        };
        let mut drivers = HashMap::<_, Vec<_>>::new();
        for layer in scene.all("AnimationLayer") {
            for node in scene.members(layer, "AnimationCurveNode") {
                for driven in scene.owners[&node.other].iter().filter(|link| !link.property.is_empty()) {
                    drivers
                        .entry((layer, driven.other))
                        .or_default()
                        .push(Link { other: node.other, property: driven.property.clone() });
                }
            }
        }
        scene.drivers = drivers;
        scene
    }

    /// The source's curve nodes in `layer` that drive a property of `owner`, and that are still there.
    pub(super) fn drivers(&self, layer: Id, owner: Id) -> impl Iterator<Item = &Link> {
        self.drivers
            .get(&(layer, owner))
            .into_iter()
            .flatten()
            .filter(|link| !self.removed.contains(&link.other))
    }

    /// The objects whose records are called `kind`, in the file's order.
    pub(super) fn all(&self, kind: &str) -> Vec<Id> {
        self.objects.iter().filter(|object| object.is(kind)).filter_map(|object| object.long_at(0)).collect()
    }

    /// The objects of one kind that the source connects to `owner`, and that are still there.
    pub(super) fn members(&self, owner: Id, kind: &str) -> impl Iterator<Item = &Link> {
        self.members.get(&owner).into_iter().flatten().filter(move |link| self.is(link.other, kind))
    }

    /// The other way round.
    pub(super) fn owners(&self, member: Id, kind: &str) -> impl Iterator<Item = &Link> {
        self.owners.get(&member).into_iter().flatten().filter(move |link| self.is(link.other, kind))
    }

    fn is(&self, id: Id, kind: &str) -> bool {
        !self.removed.contains(&id)
            && self.index_of.get(&id).is_some_and(|&index| self.objects[index].is(kind))
    }

    /// `id` must have come from this scene, as in the next two.
    pub(super) fn object(&self, id: Id) -> &Record<'a> {
        &self.objects[self.index_of[&id]]
    }

    pub(super) fn object_mut(&mut self, id: Id) -> &mut Record<'a> {
        &mut self.objects[self.index_of[&id]]
    }

    /// Its connections go with it.
    pub(super) fn remove(&mut self, id: Id) {
        self.recounted.insert(self.object(id).name);
        self.removed.insert(id);
    }

    /// Adds an object. `kind` names its record, and `class` and `subclass` follow its own name.
    pub(super) fn add(
        &mut self,
        [kind, class, subclass]: [&'static str; 3],
        name: &str,
        children: impl IntoIterator<Item = Record<'a>>,
    ) -> Id {
        self.last_id += 1;
        while self.index_of.contains_key(&self.last_id) || self.members.contains_key(&self.last_id) {
            self.last_id += 1;
        }
        let name = format!("{}\0\u{1}{class}", plain_name(name));
        self.index_of.insert(self.last_id, self.objects.len());
        self.objects.push(Record::new(kind).long(self.last_id).text(&name).text(subclass).with(children));
        self.recounted.insert(kind.as_bytes());
        self.last_id
    }

    pub(super) fn connect(&mut self, member: Id, owner: Id) {
        self.connections.push(Record::new("C").text("OO").long(member).long(owner));
    }

    /// Takes `member` from `old`, and gives it to `new`.
    pub(super) fn reconnect(&mut self, member: Id, [old, new]: [Id; 2]) {
        self.connections.retain(|connection| ends(connection) != Some((member, old)));
        self.connect(member, new);
    }

    pub(super) fn drive(&mut self, member: Id, owner: Id, property: &str) {
        self.connections.push(Record::new("C").text("OP").long(member).long(owner).text(property));
    }

    pub(super) fn encode(self) -> Result<Vec<u8>> {
        let Self { mut file, mut objects, mut connections, removed, recounted, .. } = self;
        if !removed.is_empty() {
            objects.retain(|object| object.long_at(0).is_none_or(|id| !removed.contains(&id)));
            connections.retain(|connection| {
                ends(connection).is_none_or(|(a, b)| !removed.contains(&a) && !removed.contains(&b))
            });
        }
        for kind in recounted {
            define(
                file.root.child_mut("Definitions"),
                kind,
                objects.iter().filter(|object| object.name == kind).count(),
            );
        }
        file.root.child_mut("Objects").children = objects;
        file.root.child_mut("Connections").children = connections;
        file.encode()
    }
}

/// `name` without what readers take for the end of a name or of a class.
pub(super) fn plain_name(name: &str) -> String {
    name.replace(char::is_control, "_").replace("::", "__")
}

/// The member and its owner.
fn ends(connection: &Record) -> Option<(Id, Id)> {
    connection.long_at(1).zip(connection.long_at(2))
}

/// Autodesk's reader loads only the kinds of object that are defined.
fn define(definitions: &mut Record, kind: &[u8], count: usize) {
    let is_wanted = |definition: &Record| definition.is("ObjectType") && definition.text_at(0) == Some(kind);
    if !definitions.children.iter().any(is_wanted) {
        definitions.children.push(Record::new("ObjectType").text(&String::from_utf8_lossy(kind)));
    }
    for definition in definitions.children.iter_mut().filter(|definition| is_wanted(definition)) {
        *definition.child_mut("Count") = Record::new("Count").int(count as i32);
    }
    let counts = definitions.children.iter().filter_map(|definition| definition.child("Count")?.long_at(0));
    *definitions.child_mut("Count") = Record::new("Count").int(counts.fold(0, i64::saturating_add) as i32);
}
