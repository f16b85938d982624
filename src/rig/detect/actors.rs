//! The characters of a file that has several.

use super::body::Body;
use super::words::{Role, Side};
use super::{by_name, by_shape, limbs};
use crate::anim::{Asset, Skeleton};
use crate::rig::{Leg, RigError};

/// Of a larger crowd, only the first so many are found.
const MOST_ACTORS: usize = 64;
/// Fingers and ears are shorter than this share of the file's longest limb.
const SHORTEST_LIMB: f32 = 0.3;
/// Joints closer than this share of a leg are in one place.
const SAME_PLACE: f32 = 0.15;

/// One of several characters in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    name: String,
    root: usize,
}

impl Actor {
    /// The name of its top node, with its index added if an earlier actor has that name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The highest joint that carries this actor and no other.
    pub fn root(&self) -> usize {
        self.root
    }

    /// The index of the one of `actors` that carries `joint`.
    pub(crate) fn carrying(actors: &[Self], skeleton: &Skeleton, joint: usize) -> Option<usize> {
        actors.iter().position(|actor| skeleton.is_under(joint, actor.root))
    }

    /// For each joint, whether it is part of none of `actors` but the one at `index`.
    pub(crate) fn joints_left_to(actors: &[Self], index: usize, skeleton: &Skeleton) -> Vec<bool> {
        let others = actors.iter().enumerate().filter(|&(other, _)| other != index);
        under(skeleton, others.map(|(_, actor)| actor.root)).into_iter().map(|is_under| !is_under).collect()
    }

    /// The index of the actor with this name or index. The only character of a file is number 0.
    pub(crate) fn find(actors: &[Self], wanted: &str) -> Result<usize, RigError> {
        let names = || actors.iter().map(Self::name);
        (names().position(|name| name == wanted))
            .or_else(|| names().position(|name| name.eq_ignore_ascii_case(wanted.trim())))
            .or_else(|| wanted.trim().parse().ok().filter(|&index| index < actors.len().max(1)))
            .ok_or_else(|| RigError::UnknownActor {
                wanted: wanted.to_owned(),
                actors: names().map(str::to_owned).collect(),
            })
    }
}

/// The characters of `asset`, those with a skin and with motion first. Empty unless there are several.
pub fn actors(asset: &Asset) -> Vec<Actor> {
    find(&mut Body::new(asset))
}

/// The smallest part of a skeleton that is a whole body.
struct Core {
    joint: usize,
    leg: Leg,
}

pub(super) fn find(body: &mut Body) -> Vec<Actor> {
    let (skeleton, wholes) = (body.skeleton, smallest_wholes(body));
    if wholes.len() < 2 {
        return Vec::new();
    }
    let mut found: Vec<Core> = Vec::new();
    for joint in wholes.into_iter().take(MOST_ACTORS) {
        body.keep_to(under(skeleton, [joint]));
        let named = by_name::legs(body).into_iter().next();
        found.extend(
            named.or_else(|| by_shape::legs(body, None).into_iter().next()).map(|leg| Core { joint, leg }),
        );
    }
    body.keep_to(vec![true; skeleton.joints.len()]);
    found.sort_by_key(|core| (!body.deforms[core.leg.hip], body.turns[core.leg.hip] == 0.0));
    let mut cores: Vec<Core> = Vec::new();
    for core in found {
        if !cores.iter().any(|earlier| is_shadow(body, &core, earlier)) {
            cores.push(core);
        }
    }
    if cores.len() < 2 {
        return Vec::new();
    }
    let mut carried = vec![0; skeleton.joints.len()];
    cores.iter().flat_map(|core| skeleton.lineage(core.joint)).for_each(|joint| carried[joint] += 1);
    let mut actors: Vec<Actor> = Vec::new();
    for (index, core) in cores.iter().enumerate() {
        let root = skeleton
            .lineage(core.joint)
            .take_while(|&joint| carried[joint] == 1)
            .last()
            .unwrap_or(core.joint);
        let name = &skeleton.joints[root].name;
        let is_taken = actors.iter().any(|actor| actor.name == *name);
        actors.push(Actor { name: if is_taken { format!("{name} ({index})") } else { name.clone() }, root });
    }
    actors
}

/// For each joint, whether it is one of `tops` or hangs under one.
fn under(skeleton: &Skeleton, tops: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut is_under = vec![false; skeleton.joints.len()];
    tops.into_iter().for_each(|top| is_under[top] = true);
    for (index, joint) in skeleton.joints.iter().enumerate() {
        is_under[index] |= joint.parent.is_some_and(|parent| is_under[parent]);
    }
    is_under
}

/// What hangs under a joint.
#[derive(Clone, Copy, Default)]
struct Parts {
    feet: [bool; 2],
    head: bool,
    limb_pairs: usize,
    whole_body: bool,
}

/// The lowest joints that each carry two feet and a head, or two pairs of limbs and no more of a body.
fn smallest_wholes(body: &Body) -> Vec<usize> {
    let joints = &body.skeleton.joints;
    let mut parts = vec![Parts::default(); joints.len()];
    let pairs = limbs::mirrored(body, 0.0);
    let longest = pairs.iter().map(|pair| body.leg_length(&pair[0])).fold(0.0, f32::max);
    let long = pairs.iter().filter(|pair| body.leg_length(&pair[0]) > SHORTEST_LIMB * longest);
    long.filter_map(|pair| body.fork_of(pair)).for_each(|fork| parts[fork].limb_pairs += 1);
    let mut wholes = Vec::new();
    for joint in (0..joints.len()).rev() {
        let (own, role, parent) = (&mut parts[joint], body.role(joint), joints[joint].parent);
        if let Some(side) = body.meanings[joint].side.filter(|_| role == Some(Role::Foot)) {
            own.feet[usize::from(side == Side::Right)] = true;
        }
        own.head |= role == Some(Role::Head);
        let carrier = parent.filter(|&parent| joints[parent].is_bone);
        // A skirt has pairs of limbs too, but is fixed to the bone above it.
        let is_free = || carrier.is_none_or(|carrier| body.play(joint, carrier) > SAME_PLACE * longest);
        let is_named = own.feet == [true; 2] && (own.head || carrier.is_none());
        if !own.whole_body && (is_named || (own.limb_pairs >= 2 && is_free())) {
            own.whole_body = true;
            wholes.push(joint);
        }
        let own = *own;
        if let Some(above) = parent.map(|parent| &mut parts[parent]) {
            above.feet = [0, 1].map(|side| above.feet[side] || own.feet[side]);
            above.head |= own.head;
            above.limb_pairs += own.limb_pairs;
            above.whole_body |= own.whole_body;
        }
    }
    wholes.reverse();
    wholes
}

/// Whether `core` is a second set of bones for the same body as `other`, as control rigs have.
fn is_shadow(body: &Body, core: &Core, other: &Core) -> bool {
    let skeleton = body.skeleton;
    let armature = |core: &Core| {
        let top = skeleton.lineage(core.joint).take_while(|&joint| skeleton.joints[joint].is_bone).last();
        top.map_or(core.joint, |top| skeleton.joints[top].parent.unwrap_or(top))
    };
    let (knee, others, near) = (core.leg.knee, other.leg.knee, SAME_PLACE * body.leg_length(&other.leg));
    // An export may animate only one of the sets.
    let is_left_at_rest = body.turns[core.leg.hip].min(body.turns[other.leg.hip]) == 0.0
        && body.rest[knee].distance(body.rest[others]) < near;
    armature(core) == armature(other) && (is_left_at_rest || body.distance(knee, others) < near)
}
