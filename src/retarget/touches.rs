//! What the hands of a source rest on, told in a way that suits any body.

use glam::{Affine3A, Quat, Vec3};

use super::knots::Knots;
use crate::anim::Clip;
use crate::math::{angle_between, smoothstep};
use crate::rig::Character;
use crate::rig::physique::{ARMS, Anatomy, Physique, Segment, Shape};

/// What a hand can rest on, besides the other hand and the floor.
const RESTS: [Segment; 6] = [
    Segment::Trunk,
    Segment::Head,
    Segment::Upper(0),
    Segment::Upper(1),
    Segment::Lower(0),
    Segment::Lower(1),
];
/// The middle of a palm that rests on skin is nearer to it than the first of these, and one that does not is further than
/// the second, in metres for an adult.
const RESTING: [f32; 2] = [0.045, 0.09];
/// The same for the wrists of hands that meet,
const MEETING: [f32; 2] = [0.17, 0.3];
/// and for the speed of a hand over what it rests on, in m/s.
const STAYING: [f32; 2] = [0.15, 0.45];
/// An arm that is bent by less than this many radians only hangs beside the hip.
const HANGING: [f32; 2] = [0.75, 1.1];

/// A palm beside a segment.
#[derive(Clone, Copy)]
struct Rest {
    /// How surely it rests there, from 0 to 1.
    weight: f32,
    /// The share of the way along the segment,
    along: f32,
    /// the unit vector from its line to the palm,
    way: Vec3,
    /// and the metres from its skin, for an adult.
    gap: f32,
}

/// What the hands touch at one moment.
#[derive(Clone)]
pub(super) struct Touches {
    /// For each hand, by [`RESTS`].
    rests: [[Option<Rest>; RESTS.len()]; 2],
    /// How surely the hands meet, from 0 to 1.
    pub meeting: f32,
    /// From the right wrist to the left, in metres.
    pub apart: Vec3,
}

/// The line along `segment`. The head's is a point.
fn line_of(
    segment: Segment,
    (physique, anatomy): (&Physique, &Anatomy),
    world: &[Affine3A],
) -> Option<[Vec3; 2]> {
    Some(match segment {
        Segment::Upper(limb) => [0, 1].map(|joint| anatomy.limb(limb, world)[joint]),
        Segment::Lower(limb) => [1, 2].map(|joint| anatomy.limb(limb, world)[joint]),
        Segment::Head => [physique.shapes_of(segment).last()?.centre(world); 2],
        _ => anatomy.trunk(world),
    })
}

/// The touches of `clip` on each knot, for a body that is turned by `turn`.
pub(super) fn find(
    character: &Character,
    clip: (&Clip, usize),
    knots: &Knots,
    turn: Quat,
) -> Option<Vec<Touches>> {
    let physique = character.physique();
    let anatomy = physique.anatomy.as_ref()?;
    let rest = |world: &[Affine3A], limb: usize, segment: Segment| {
        let palm = physique.palm(limb, world)?;
        let near = physique.shapes_of(segment).filter(|shape| {
            shape.centre(world).distance(palm) < shape.hull.radius + RESTING[1] * anatomy.size
        });
        let gap = near
            .map(|shape| shape.hull.clearance(shape.placed(world).inverse().transform_point3(palm)))
            .reduce(f32::min)?
            / anatomy.size;
        let ([from, to], [shoulder, elbow, wrist]) =
            (line_of(segment, (physique, anatomy), world)?, anatomy.limb(limb, world));
        let along = ((palm - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        let is_at_knee = match segment {
            Segment::Upper(_) => smoothstep(0.6, 0.8, along),
            Segment::Lower(_) => 1.0,
            _ => 0.0,
        };
        let is_meant = smoothstep(HANGING[0], HANGING[1], angle_between(elbow - shoulder, wrist - elbow))
            .max(is_at_knee);
        let offset = palm - from.lerp(to, along);
        let rest = Rest {
            weight: smoothstep(RESTING[1], RESTING[0], gap) * is_meant,
            along,
            way: turn * offset.try_normalize()?,
            gap,
        };
        Some((rest, palm - from.midpoint(to)))
    };
    let seen = knots.survey(character, clip, |_, world| {
        let [left, right] = ARMS.map(|limb| anatomy.limb(limb, world)[2]);
        (ARMS.map(|limb| RESTS.map(|segment| rest(world, limb, segment))), turn * (left - right))
    });
    let at = |knot: usize| {
        let staying = |side: usize, index: usize| {
            let (rest, place) = seen[knot].0[side][index]?;
            let moved = |by: isize| {
                seen[knots.timeline.step(knot, by)].0[side][index]
                    .map_or(f32::MAX, |(_, other)| other.distance(place))
            };
            let speed = moved(-1).max(moved(1)) / (knots.timeline.frame_time * anatomy.size);
            Some(Rest { weight: rest.weight * smoothstep(STAYING[1], STAYING[0], speed), ..rest })
                .filter(|rest| rest.weight > 0.0)
        };
        let apart = seen[knot].1;
        Touches {
            rests: [0, 1].map(|side| std::array::from_fn(|index| staying(side, index))),
            meeting: smoothstep(MEETING[1], MEETING[0], apart.length() / anatomy.size),
            apart,
        }
    };
    Some((0..seen.len()).map(at).collect())
}

impl Touches {
    /// Where the palm of `side` should be on another body in the pose `world`, and how surely.
    pub fn goal(
        &self,
        side: usize,
        body @ (physique, anatomy): (&Physique, &Anatomy),
        world: &[Affine3A],
    ) -> Option<(Vec3, f32)> {
        let goal = |(&segment, rest): (&Segment, &Option<Rest>)| {
            let (rest, [from, to]) = ((*rest)?, line_of(segment, body, world)?);
            let start = from.lerp(to, rest.along);
            let exit = |shape: &Shape| {
                let local = shape.placed(world).inverse();
                let (start, way) = (local.transform_point3(start), local.transform_vector3(rest.way));
                let exit = shape.hull.exit(start, way, 0.0);
                // A line that misses the shape leaves its planes somewhere else.
                exit - 4.0 * shape.hull.clearance(start + way * exit).max(0.0)
            };
            let skin = physique.shapes_of(segment).map(exit).reduce(f32::max)?.max(0.0);
            Some(
                ((start + rest.way * (skin + rest.gap.clamp(0.0, RESTING[0]) * anatomy.size)) * rest.weight)
                    .extend(rest.weight),
            )
        };
        let sum: glam::Vec4 = RESTS.iter().zip(&self.rests[side]).filter_map(goal).sum();
        (sum.w > 0.0).then(|| (sum.truncate() / sum.w, sum.w.min(1.0)))
    }
}
