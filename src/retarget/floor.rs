//! Rests a body that kneels, crawls or lies on the parts that its source rests on, and keeps the others out of the floor.
//!
//! The unknowns on each knot are heights: of the hips, of the shoulders over them, of the head over those, and of each
//! foot and hand. Limbs bend to follow.

use glam::{Affine3A, Quat, Vec3};

use super::knots::Knots;
use super::segments::{self, Motion, Motions, bend_limb};
use crate::anim::Clip;
use crate::ik::TwoBones;
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::math::{horizontal, smoothstep};
use crate::rig::Character;
use crate::rig::physique::{ARMS, Anatomy, LIMBS, Segment, Shape};

const RISE: usize = 0;
const TILT: usize = 1;
const NOD: usize = 2;
const ENDS: usize = 3;
const UNKNOWNS: usize = ENDS + LIMBS;
/// What each one's size, speed and acceleration cost, in metres.
const COSTS: [Smoothness; UNKNOWNS] = {
    let (trunk, end) = (Smoothness([0.3, 0.2, 0.04]), Smoothness([0.01, 0.06, 0.01]));
    [trunk, Smoothness([1.0, 0.3, 0.05]), Smoothness([1.0, 0.3, 0.05]), end, end, end, end]
};
/// On the depth of a part in the floor, and on the height of one that rests; a foot or a hand counts more.
const DEPTH_WEIGHT: f32 = 25.0;
const REST_WEIGHT: f32 = 2.5;
const END_WEIGHT: f32 = 10.0;
/// A part rests up to the first of these heights, and is free from the second, in metres for an adult.
const RESTING: [f32; 2] = [0.04, 0.13];
/// Shapes that are only guessed may be this far from where the skin was.
const GUESSED: f32 = 0.03;
/// What is deeper than this is on some lower floor, or in water.
pub(super) const DEEPEST: f32 = 0.12;
/// The head nods by no more than this many radians.
const MOST_NOD: f32 = 0.9;
const ROUNDS: usize = 6;

/// What can rest: the hips, the chest and the head, then each limb and each foot or hand.
const PARTS: usize = 3 + 2 * LIMBS;

type Slopes = [f32; UNKNOWNS];

/// The joints of one pose that the unknowns turn about.
struct Pivots {
    hips: Vec3,
    shoulders: Vec3,
    /// The base of the neck, and the way from it to the middle of the head.
    neck: (Vec3, Vec3),
    limbs: [[Vec3; 3]; LIMBS],
}

/// The turn, as an axis times radians, that raises the far end of a level `lever` by a metre. An upright one has none.
fn raising(lever: Vec3) -> Vec3 {
    lever.cross(Vec3::Y) / lever.length_squared().max(1e-6)
}

impl Pivots {
    fn new(character: &Character, anatomy: &Anatomy, world: &[Affine3A]) -> Self {
        let [hips, shoulders] = anatomy.trunk(world);
        let base = anatomy.neck.first().map_or(shoulders, |&joint| world[joint].translation.into());
        let head =
            character.physique().shapes_of(Segment::Head).last().map_or(base, |shape| shape.centre(world));
        Self {
            hips,
            shoulders,
            neck: (base, head - base),
            limbs: std::array::from_fn(|limb| anatomy.limb(limb, world)),
        }
    }

    fn part_of(&self, segment: Segment, centre: Vec3) -> usize {
        match segment {
            Segment::Trunk => usize::from(centre.distance(self.shoulders) < centre.distance(self.hips)),
            Segment::Head => 2,
            Segment::Upper(limb) | Segment::Lower(limb) => 3 + limb,
            Segment::End(limb) => 3 + LIMBS + limb,
        }
    }

    /// How far each unknown raises a point of `segment`.
    fn slopes(&self, segment: Segment, point: Vec3) -> Slopes {
        let (mut slopes, limb) = ([0.0; UNKNOWNS], segment.limb());
        let anchor = limb.map_or(point, |limb| self.limbs[limb][0]);
        let mut carried = 1.0;
        if let Some(limb) = limb {
            let [top, middle, end] = self.limbs[limb];
            // A knee or an elbow goes with the end of whichever bone stands more upright.
            let [upper, lower] =
                [top - middle, middle - end].map(|bone| bone.normalize_or_zero().y.powi(2) + 0.05);
            let (at_middle, along) = (upper / (upper + lower), |from: Vec3, to: Vec3| {
                ((point - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0)
            });
            carried = match segment {
                Segment::Upper(_) => 1.0 + (at_middle - 1.0) * along(top, middle),
                Segment::Lower(_) => at_middle * (1.0 - along(middle, end)),
                _ => 0.0,
            };
            slopes[ENDS + limb] = 1.0 - carried;
        }
        slopes[RISE] = carried;
        slopes[TILT] = carried * raising(self.shoulders - self.hips).cross(anchor - self.hips).y;
        slopes[NOD] = f32::from(segment == Segment::Head) * raising(self.neck.1).cross(point - self.neck.0).y;
        slopes
    }

    /// How far the end of `limb` rises against its top.
    fn folding(&self, limb: usize) -> Slopes {
        let mut slopes = self.slopes(Segment::Trunk, self.limbs[limb][0]).map(|slope| -slope);
        slopes[ENDS + limb] = 1.0;
        slopes
    }

    /// How far the end of `limb` can drop against its top before the limb is straight. One that lies can only swing.
    fn slack(&self, limb: usize) -> f32 {
        let [top, middle, end] = self.limbs[limb];
        let (length, drop) =
            ((0.99 * (top.distance(middle) + middle.distance(end))).max(top.distance(end)), top.y - end.y);
        let straight = (length * length - horizontal(end - top).length_squared()).max(0.0).sqrt() - drop;
        straight + length * smoothstep(0.7, 0.3, drop / length)
    }
}

/// The lowest point of each shape that is near the floor, with its segment and its part.
fn low_points(
    character: &Character,
    pivots: &Pivots,
    world: &[Affine3A],
    ceiling: f32,
) -> Vec<(Segment, usize, Vec3)> {
    let low = |shape: &Shape| {
        let point = shape.lowest(&character.asset.model, world, ceiling).filter(|point| point.y < ceiling)?;
        Some((shape.segment, pivots.part_of(shape.segment, shape.centre(world)), point))
    };
    character.physique().shapes.iter().filter_map(low).collect()
}

/// Whether it is near the floor even in a body that stands.
fn is_under_knee(segment: Segment) -> bool {
    matches!(segment, Segment::Lower(limb) | Segment::End(limb) if !ARMS.contains(&limb))
}

/// How a source lies at one moment.
#[derive(Clone, Copy)]
pub(super) struct Lie {
    /// The height of each part above the floor, in metres for an adult.
    heights: [f32; PARTS],
    /// The height of that floor in the result, in metres.
    floor: f32,
}

impl Lie {
    /// Of `clip` on each knot, over a floor whose height `floor` gives for each frame. It also gives the height of
    /// the result's floor there.
    pub fn of(
        character: &Character,
        clip: (&Clip, usize),
        knots: &Knots,
        floor: impl Fn(usize) -> [f32; 2] + Sync,
        size: f32,
    ) -> Option<Vec<Self>> {
        let (physique, anatomy) = (character.physique(), character.physique().anatomy.as_ref()?);
        let guessed = if physique.has_skin { 0.0 } else { GUESSED };
        Some(knots.survey(character, clip, |knot, world| {
            let ([own, result], pivots) = (floor(knots.frame(knot)), Pivots::new(character, anatomy, world));
            let mut heights = [1.0_f32; PARTS];
            let points = low_points(character, &pivots, world, own + 2.0 * RESTING[1] * anatomy.size);
            for (_, part, point) in
                points.into_iter().filter(|&(segment, ..)| segment.is_foot() || !is_under_knee(segment))
            {
                heights[part] = heights[part].min((point.y - own) / anatomy.size);
            }
            // What is lowest, and nearly on the floor, is on it.
            let lowest = heights.into_iter().fold(1.0, f32::min);
            let hover = lowest.max(0.0) * smoothstep(RESTING[1], 0.5 * RESTING[1], lowest);
            let is_deep = smoothstep(-DEEPEST, -2.0 * DEEPEST, lowest);
            Self {
                heights: heights.map(|height| (height - hover - guessed).max(0.0) + is_deep),
                floor: result + is_deep * (lowest - DEEPEST) * size,
            }
        }))
    }

    fn resting(&self, part: usize) -> f32 {
        smoothstep(RESTING[1], RESTING[0], self.heights[part])
    }

    /// How far it rests on more than its feet, from 0 to 1.
    fn lowness(&self) -> f32 {
        let feet = [0, 1].map(|leg| 3 + LIMBS + leg);
        (0..PARTS).filter(|part| !feet.contains(part)).map(|part| self.resting(part)).fold(0.0, f32::max)
    }

    /// The height of the result's floor, in metres, and how surely the hand of `side` rests on it.
    pub fn under_hand(&self, side: usize) -> (f32, f32) {
        (self.floor, self.resting(3 + LIMBS + ARMS[side]))
    }
}

/// One knot of the body that is being fitted.
struct Moment {
    pivots: Pivots,
    points: Vec<LowPoint>,
}

struct LowPoint {
    slopes: Slopes,
    part: usize,
    /// Above the floor.
    height: f32,
    is_under_knee: bool,
}

fn ask(curves: &mut Curves, knot: usize, slopes: &Slopes, target: f32, weight: f32) {
    if weight > 0.0 {
        curves.ask::<UNKNOWNS>(std::array::from_fn(|curve| (knot, curve, slopes[curve])), target, weight);
    }
}

impl Moment {
    /// What holds whatever the change is.
    fn ask_rests(&self, curves: &mut Curves, knot: usize, (lie, lowness): (&Lie, f32), size: f32) {
        for limb in 0..LIMBS {
            ask(curves, knot, &self.pivots.folding(limb), 0.0, 1.0);
            if !ARMS.contains(&limb) {
                curves.ask_value(
                    knot,
                    ENDS + limb,
                    0.0,
                    END_WEIGHT * (1.0 - lowness) * lie.resting(3 + LIMBS + limb),
                );
            }
        }
        for part in 0..PARTS {
            let lowest = self
                .points
                .iter()
                .filter(|point| point.part == part)
                .min_by(|a, b| a.height.total_cmp(&b.height));
            if let Some(LowPoint { slopes, height, .. }) = lowest {
                let weight = if part >= 3 + LIMBS { END_WEIGHT } else { REST_WEIGHT };
                ask(
                    curves,
                    knot,
                    slopes,
                    lie.heights[part] * size - height,
                    weight * lowness * lie.resting(part).powi(2),
                );
            }
        }
    }

    /// What only holds where the change so far, `values`, goes too far.
    fn ask_limits(&self, curves: &mut Curves, knot: usize, values: &Slopes, lowness: f32) {
        let mut at_least = |slopes: &Slopes, least: f32, weight: f32| {
            let now: f32 = slopes.iter().zip(values).map(|(slope, value)| slope * value).sum();
            ask(curves, knot, slopes, least, weight * f32::from(now < least));
        };
        for point in &self.points {
            at_least(
                &point.slopes,
                -point.height,
                DEPTH_WEIGHT * if point.is_under_knee { lowness } else { 1.0 },
            );
        }
        (0..LIMBS)
            .for_each(|limb| at_least(&self.pivots.folding(limb), -self.pivots.slack(limb), END_WEIGHT));
        let mut nod = [0.0; UNKNOWNS];
        nod[NOD] = -1.0;
        at_least(&nod, -0.5 * MOST_NOD * self.pivots.neck.1.length(), DEPTH_WEIGHT);
    }
}

/// Changes `clip` to lie as its source does.
pub(super) fn fit(character: &Character, clip: &mut Clip, knots: &Knots, lies: &[Lie]) {
    let Some(anatomy) = &character.physique().anatomy else { return };
    let lowness =
        knots.timeline.smooth(&Vec::from_iter(lies.iter().map(Lie::lowness)), COSTS[RISE].0[1] / 2.0);
    let moments = knots.survey(character, (clip, 0), |knot, world| {
        let (pivots, floor) = (Pivots::new(character, anatomy, world), lies[knot].floor);
        let points =
            low_points(character, &pivots, world, floor + (0.05 + 0.5 * lowness[knot]) * anatomy.size);
        let points = points.into_iter().map(|(segment, part, point)| LowPoint {
            slopes: pivots.slopes(segment, point),
            part,
            height: point.y - floor,
            is_under_knee: is_under_knee(segment),
        });
        let over_hands =
            (0..ARMS.len()).flat_map(|side| over_hand(character, &pivots, world, (side, &lies[knot])));
        Moment { points: points.chain(over_hands).collect(), pivots }
    });
    let is_sunk = |moment: &Moment| {
        moment.points.iter().any(|point| !point.is_under_knee && point.height < -0.1 * GUESSED * anatomy.size)
    };
    if lowness.iter().all(|&share| share < 0.01) && !moments.iter().any(is_sunk) {
        return;
    }
    let (mut rests, mut values) = (knots.curves(&COSTS), vec![[0.0; UNKNOWNS]; moments.len()]);
    for (knot, moment) in moments.iter().enumerate() {
        moment.ask_rests(&mut rests, knot, (&lies[knot], lowness[knot]), anatomy.size);
    }
    for _ in 0..ROUNDS {
        let mut curves = rests.clone();
        moments
            .iter()
            .enumerate()
            .for_each(|(knot, moment)| moment.ask_limits(&mut curves, knot, &values[knot], lowness[knot]));
        values = curves.solve();
    }
    let stays: Vec<[f32; LIMBS]> =
        lies.iter().map(|lie| std::array::from_fn(|limb| lie.resting(3 + LIMBS + limb))).collect();
    let stays =
        knots.timeline.smooth(&Vec::from_iter(stays.into_iter().map(glam::Vec4::from)), COSTS[ENDS].0[1]);
    let stays: Vec<[f32; LIMBS]> = stays.into_iter().map(Into::into).collect();
    segments::apply(
        (character, anatomy),
        clip,
        |_| true,
        |frame, world| {
            motions(
                (anatomy, world),
                &Pivots::new(character, anatomy, world),
                knots.at(&values, frame),
                knots.at(&stays, frame),
            )
        },
    );
}

/// The motions for these `values`. Each foot and hand `stays` so far where it is in plan, and as it is turned.
fn motions(
    (anatomy, world): (&Anatomy, &[Affine3A]),
    pivots: &Pivots,
    values: Slopes,
    stays: [f32; LIMBS],
) -> Motions {
    let tilt = Quat::from_scaled_axis(raising(pivots.shoulders - pivots.hips) * values[TILT]);
    let trunk = Motion::taking(tilt, pivots.hips, pivots.hips + Vec3::Y * values[RISE]);
    let (base, nod) = (pivots.neck.0, Quat::from_scaled_axis(raising(pivots.neck.1) * values[NOD]));
    let mut motions = [trunk; Segment::COUNT];
    motions[Segment::Head.index()] = Motion::taking(nod * tilt, base, trunk.of(base));
    for (limb, (&joints, stays)) in pivots.limbs.iter().zip(stays).enumerate() {
        let [root, middle, end] = joints.map(|joint| trunk.of(joint));
        let wanted = end.lerp(joints[2], stays).with_y(joints[2].y + values[ENDS + limb]) - root;
        // A limb eases into its full length, since one that gets there snaps.
        let now = root.distance(end);
        let (extra, slack) =
            (wanted.length() - now, (0.995 * (root.distance(middle) + middle.distance(end)) - now).max(1e-6));
        let wanted =
            if extra > 0.0 { wanted.normalize() * (now + slack * (extra / slack).tanh()) } else { wanted };
        let (upper, lower) = TwoBones { root, middle, end, straight_axis: tilt * anatomy.hinge(limb, world) }
            .reach(root + wanted, None, 1.0);
        bend_limb(
            &mut motions,
            limb,
            joints,
            root,
            [upper * tilt, lower * tilt, (lower * tilt).lerp(Quat::IDENTITY, stays)],
        );
    }
    motions
}

/// To the head and the trunk, a hand that rests on the floor under them is part of the floor. It must not slide away.
fn over_hand(
    character: &Character,
    pivots: &Pivots,
    world: &[Affine3A],
    (side, lie): (usize, &Lie),
) -> Vec<LowPoint> {
    let (physique, resting) = (character.physique(), lie.under_hand(side).1);
    let ball = |shape: &Shape| (shape.centre(world), shape.hull.half_size.element_sum() / 3.0);
    let balls = physique.shapes_of(Segment::End(ARMS[side])).filter(|_| resting > 0.0).map(ball);
    let balls: Vec<(Vec3, f32)> = balls.collect();
    let is_near = |shape: &&Shape| {
        balls.iter().any(|(centre, radius)| centre.distance(shape.centre(world)) < shape.hull.radius + radius)
    };
    let lift = |shape: &Shape| {
        let (local, middle) = (shape.placed(world).inverse(), shape.centre(world));
        let depth = |&(centre, radius): &(Vec3, f32)| {
            let (inside, is_under) = (
                local.transform_point3(centre),
                smoothstep(0.0, 0.3 * shape.hull.girth(), middle.y - centre.y),
            );
            let depth =
                shape.hull.exit(inside, local.transform_vector3(Vec3::NEG_Y), radius) * is_under * resting;
            (shape.hull.clearance(inside) < radius && depth > 0.0).then_some((centre, depth))
        };
        let (point, depth) = balls.iter().filter_map(depth).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(LowPoint {
            slopes: pivots.slopes(shape.segment, point),
            part: pivots.part_of(shape.segment, middle),
            height: -depth,
            is_under_knee: false,
        })
    };
    physique
        .shapes
        .iter()
        .filter(|shape| shape.segment.limb().is_none())
        .filter(is_near)
        .filter_map(lift)
        .collect()
}
