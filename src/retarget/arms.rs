//! The least, smoothest change of both arms that keeps them out of the body, and their hands on what they touched.
//!
//! Each arm has four unknowns on each knot: a swing sideways, one forward, a turn about the trunk's line, and a bend of the elbow.

use super::floor::Lie;
use crate::math::smoothstep;
use glam::{Affine3A, Quat, Vec3};

use super::knots::Knots;
use super::segments::{self, Motions, bend_limb};
use super::touches::Touches;
use crate::anim::Clip;
use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::rig::Character;
use crate::rig::physique::{ARMS, Anatomy, Physique, Segment, Shape};

/// What the size, speed and acceleration of each unknown cost, in radians. An arm that swings sideways looks least changed.
const COSTS: [Smoothness; 4] = [
    Smoothness([1.0, 0.14, 0.018]),
    Smoothness([3.0, 0.25, 0.025]),
    Smoothness([1.5, 0.2, 0.022]),
    Smoothness([2.5, 0.2, 0.022]),
];
/// Ties each round to the last. An arm that has just come free would otherwise fall back in.
const DAMPING: f32 = 1.6;
/// A hand takes hold, or lets go, over about this many seconds.
const GRIP_TIME: f32 = 0.12;
/// Lengths count in lengths of the arm.
/// On the depth of a point of the arm in the body,
const DEPTH_WEIGHT: f32 = 25.0;
/// on how far a palm is from where it rests, and on the way from wrist to wrist.
const REST_WEIGHT: f32 = 7.0;
const MEETING_WEIGHT: f32 = 15.0;
/// An elbow is not bent outside this range of radians, unless it already was.
const BENDS: [f32; 2] = [0.1, 2.5];
/// Each round finds what is inside the body again, and turns no joint by more radians than this.
const MOST_ROUNDS: usize = 10;
const LONGEST_STEP: f32 = 0.35;
/// A round that turns no joint by this many radians is the last.
const SETTLED: f32 = 0.015;
/// Flesh gives, so an arm counts as this share of its girth.
const FIRMNESS: f32 = 0.7;

/// A ball of the arm.
#[derive(Clone, Copy)]
struct Probe {
    place: Vec3,
    radius: f32,
}

/// One arm on one knot, in world space, before any change.
struct Arm {
    joints: [Vec3; 3],
    chest: Quat,
    /// The elbow's axis, and its bend in radians.
    hinge: (Vec3, f32),
    /// Along the forearm, and over the hand.
    probes: [Vec<Probe>; 2],
    /// The palm, where it should be, and how surely.
    rest: Option<(Vec3, Vec3, f32)>,
    /// How far the hand keeps its attitude in the world, from 0 to 1, since it holds on to something.
    grip: f32,
    /// The unit vector toward its own side of the body.
    outward: Vec3,
}

struct Moment<'a> {
    arms: [Arm; 2],
    /// Each with its centre in the world, and the way into its space.
    obstacles: Vec<(&'a Shape, Vec3, Affine3A)>,
}

/// The trunk's attitude, as far as its joints' places show it.
fn chest_of(anatomy: &Anatomy, world: &[Affine3A]) -> Quat {
    let ([hips, shoulders], [left, right]) =
        (anatomy.trunk(world), ARMS.map(|limb| anatomy.limb(limb, world)[0]));
    super::orient::attitude(left - right, shoulders - hips)
}

fn hinge_of(anatomy: &Anatomy, limb: usize, world: &[Affine3A]) -> (Vec3, f32) {
    let [shoulder, elbow, wrist] = anatomy.limb(limb, world);
    let (upper, lower) = ((elbow - shoulder).normalize_or_zero(), (wrist - elbow).normalize_or_zero());
    let axis = (upper.cross(lower) + 0.3 * anatomy.hinge(limb, world)).normalize_or(Vec3::X);
    (axis, upper.cross(lower).dot(axis).atan2(upper.dot(lower)))
}

/// The world turns of the upper arm, the forearm and the hand.
fn turns(chest: Quat, hinge: Vec3, grip: f32, [x, y, z, bend]: [f32; 4]) -> [Quat; 3] {
    let upper = Quat::from_scaled_axis(chest * Vec3::new(x, y, z));
    let lower = upper * Quat::from_axis_angle(hinge, bend);
    [upper, lower, lower.lerp(Quat::IDENTITY, grip)]
}

impl Arm {
    fn new(
        (physique, anatomy): (&Physique, &Anatomy),
        side: usize,
        world: &[Affine3A],
        (touches, lie): (&Touches, &Lie),
    ) -> Self {
        let (limb, joints @ [_, elbow, wrist]) = (ARMS[side], anatomy.limb(ARMS[side], world));
        let girth = FIRMNESS
            * physique.shapes_of(Segment::Lower(limb)).next().map_or(0.0, |shape| shape.hull.girth());
        let forearm = [0.0, 0.33, 0.67, 1.0]
            .map(|along| Probe { place: elbow.lerp(wrist, along), radius: girth * (1.0 - 0.3 * along) });
        let (mut shapes, mut hand) = (physique.shapes_of(Segment::End(limb)), Vec::new());
        if let Some(palm) = shapes.next() {
            let (placed, count) = (palm.placed(world), if shapes.clone().next().is_some() { 10 } else { 20 });
            hand.extend(
                palm.outline
                    .iter()
                    .take(count)
                    .map(|spot| Probe { place: placed.transform_point3(spot.place), radius: 0.0 }),
            );
        }
        hand.extend(shapes.map(|finger| Probe {
            place: finger.centre(world),
            radius: finger.hull.half_size.element_sum() / 3.0,
        }));
        let rest = touches.goal(side, (physique, anatomy), world).zip(physique.palm(limb, world));
        Self {
            joints,
            chest: chest_of(anatomy, world),
            hinge: hinge_of(anatomy, limb, world),
            probes: [forearm.into(), hand],
            rest: rest.map(|((goal, weight), palm)| (palm, goal, weight)),
            grip: rest
                .map_or(0.0, |((_, weight), _)| weight)
                .max(touches.meeting)
                .max(lie.under_hand(side).1),
            outward: (joints[0] - anatomy.trunk(world)[1]).normalize_or_zero(),
        }
    }

    fn changed(&self, values: [f32; 4]) -> Changed<'_> {
        let (turns, [shoulder, elbow, wrist]) =
            (turns(self.chest, self.hinge.0, self.grip, values), self.joints);
        let new_elbow = shoulder + turns[0] * (elbow - shoulder);
        Changed { arm: self, values, turns, elbow: new_elbow, wrist: new_elbow + turns[1] * (wrist - elbow) }
    }
}

/// An arm with the change that it has so far.
struct Changed<'a> {
    arm: &'a Arm,
    values: [f32; 4],
    turns: [Quat; 3],
    elbow: Vec3,
    wrist: Vec3,
}

impl Changed<'_> {
    /// Where a point of the forearm, for a `link` of 0, or of the hand now is.
    fn place(&self, link: usize, was: Vec3) -> Vec3 {
        self.wrist + self.turns[1 + link] * (was - self.arm.joints[2])
    }

    /// Asks that the point of `link` that is now at `place` move `distance` along the unit vector `way`.
    fn ask(
        &self,
        curves: &mut Curves,
        knot: usize,
        (link, place): (usize, Vec3),
        (way, distance): (Vec3, f32),
        weight: f32,
    ) {
        let ([shoulder, elbow, wrist], place) =
            (self.arm.joints, place.lerp(self.wrist, self.arm.grip * link as f32));
        let swing = self.arm.chest.conjugate() * (place - shoulder).cross(way);
        let slopes = swing.extend((self.turns[0] * self.arm.hinge.0).cross(place - self.elbow).dot(way));
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let terms = [0, 1, 2, 3].map(|curve| (knot, curve, slopes[curve]));
        curves.ask(terms, slopes.dot(self.values.into()) + distance, weight / length);
    }

    fn ask_move(&self, curves: &mut Curves, knot: usize, point: (usize, Vec3), by: Vec3, weight: f32) {
        Vec3::AXES.into_iter().for_each(|way| self.ask(curves, knot, point, (way, by.dot(way)), weight));
    }

    /// Keeps the elbow and the wrist from going down into the `floor`, and a hand that is `resting` there at its height.
    fn keep_above(&self, curves: &mut Curves, knot: usize, (floor, resting): (f32, f32)) {
        let [elbow, .., wrist] = self.arm.probes[0][..] else { return };
        for (probe, now, resting) in [(elbow, self.elbow, 0.0), (wrist, self.wrist, resting)] {
            let lacking = probe.place.y.min(floor + probe.radius) - now.y;
            if lacking > 0.0 {
                self.ask(curves, knot, (0, now), (Vec3::Y, lacking), DEPTH_WEIGHT);
            }
            if resting > 0.0 {
                self.ask(curves, knot, (0, now), (Vec3::Y, probe.place.y - now.y), DEPTH_WEIGHT * resting);
            }
        }
    }

    fn keep_out(
        &self,
        curves: &mut Curves,
        knot: usize,
        obstacles: &[(&Shape, Vec3, Affine3A)],
        margin: f32,
    ) {
        for (link, probes) in self.arm.probes.iter().enumerate().filter(|(_, probes)| !probes.is_empty()) {
            let was = probes.iter().map(|probe| probe.place).sum::<Vec3>() / probes.len() as f32;
            let reach = margin
                + probes.iter().map(|probe| probe.place.distance(was) + probe.radius).fold(0.0, f32::max);
            let middle = self.place(link, was);
            for (shape, _, local) in obstacles
                .iter()
                .filter(|(shape, centre, _)| centre.distance(middle) < shape.hull.radius + reach)
            {
                let (middle, outward) =
                    (local.transform_point3(middle), local.transform_vector3(self.arm.outward));
                // An arm that is buried at its own side comes out there, and not at the front.
                let (aside, girth) = (shape.off_core(middle), shape.hull.girth());
                let aside =
                    aside + outward * girth * smoothstep(0.3, 0.9, aside.normalize_or_zero().dot(outward));
                for probe in
                    probes.iter().take(if shape.hull.clearance(middle) < reach { usize::MAX } else { 0 })
                {
                    let (place, radius) = (self.place(link, probe.place), probe.radius + margin);
                    let inside = local.transform_point3(place);
                    if shape.hull.clearance(inside) < radius {
                        // All of a hand leaves by one side, or its fingers would hold it in from the other.
                        let way = (shape.off_core(inside) + aside).normalize_or(Vec3::X);
                        let push = (
                            (local.matrix3.transpose() * way).normalize_or_zero(),
                            shape.hull.exit(inside, way, radius),
                        );
                        self.ask(curves, knot, (link, place), push, DEPTH_WEIGHT);
                    }
                }
            }
        }
    }
}

/// Changes the arms of `clip`, which keep `margin` metres from the body. Hands that meet are `size` times as far apart as
/// in `touches`.
pub(super) fn fit(
    character: &Character,
    clip: &mut Clip,
    knots: &Knots,
    (touches, lies): (&[Touches], &[Lie]),
    [size, margin]: [f32; 2],
) {
    let physique = character.physique();
    let Some(anatomy) = &physique.anatomy else { return };
    let moments = knots.survey(character, (clip, 0), |knot, world| Moment {
        arms: [0, 1].map(|side| Arm::new((physique, anatomy), side, world, (&touches[knot], &lies[knot]))),
        obstacles: physique
            .obstacles()
            .filter(|shape| {
                !shape.segment.is_foot() || anatomy.limbs.iter().any(|limb| limb[2] == shape.joint)
            })
            .map(|shape| (shape, shape.centre(world), shape.placed(world).inverse()))
            .collect(),
    });
    let (blank, mut values) = (knots.curves(&COSTS), [(); 2].map(|()| vec![[0.0; 4]; moments.len()]));
    for round in 0..MOST_ROUNDS {
        let step = |side: usize| -> Vec<[f32; 4]> {
            let mut curves = blank.clone();
            for (knot, (moment, touches)) in moments.iter().zip(touches).enumerate() {
                let (own, (_, bend)) =
                    (moment.arms[side].changed(values[side][knot]), moment.arms[side].hinge);
                own.keep_out(&mut curves, knot, &moment.obstacles, margin.min(margin * (1.0 - own.arm.grip)));
                own.keep_above(&mut curves, knot, lies[knot].under_hand(side));
                for (curve, cost) in COSTS.iter().enumerate() {
                    curves.ask_value(
                        knot,
                        curve,
                        own.values[curve],
                        DAMPING * cost.0[0] * (round as f32).sqrt(),
                    );
                }
                if let Some((palm, goal, weight)) = own.arm.rest {
                    let palm = own.place(1, palm);
                    own.ask_move(
                        &mut curves,
                        knot,
                        (1, palm),
                        goal - palm,
                        REST_WEIGHT * weight * (1.0 - touches.meeting),
                    );
                }
                if touches.meeting > 0.0 {
                    // Each hand goes half of the way.
                    let other = moment.arms[1 - side].changed(values[1 - side][knot]).wrist;
                    let missed = other + touches.apart * size * [1.0, -1.0][side] - own.wrist;
                    own.ask_move(
                        &mut curves,
                        knot,
                        (0, own.wrist),
                        0.5 * missed,
                        MEETING_WEIGHT * touches.meeting.powi(3),
                    );
                }
                let allowed = own.values[3].clamp((BENDS[0] - bend).min(0.0), (BENDS[1] - bend).max(0.0));
                if allowed != own.values[3] {
                    curves.ask_value(knot, 3, allowed, DEPTH_WEIGHT);
                }
            }
            curves.solve()
        };
        let (solved, mut longest) = (<[_; 2]>::from(rayon::join(|| step(0), || step(1))), 0.0_f32);
        for (values, solved) in values.iter_mut().zip(solved) {
            for (value, solved) in values.as_flattened_mut().iter_mut().zip(solved.as_flattened()) {
                longest = longest.max((solved - *value).abs());
                *value += LONGEST_STEP * ((solved - *value) / LONGEST_STEP).tanh();
            }
        }
        if longest < SETTLED {
            break;
        }
    }
    let grips = [0, 1].map(|side| {
        let grips: Vec<f32> = moments.iter().map(|moment| moment.arms[side].grip).collect();
        Vec::from_iter(knots.timeline.smooth(&grips, GRIP_TIME).into_iter().map(|grip| [grip]))
    });
    let is_arm = |segment: Segment| {
        segment.limb().is_some_and(|limb| {
            ARMS.contains(&limb) && values[limb - ARMS[0]].iter().any(|it| *it != [0.0; 4])
        })
    };
    segments::apply((character, anatomy), clip, is_arm, |frame, world| {
        let (mut motions, chest) = (Motions::default(), chest_of(anatomy, world));
        for (side, limb) in ARMS.into_iter().enumerate() {
            let (joints, [grip]) = (anatomy.limb(limb, world), knots.at(&grips[side], frame));
            let turns = turns(chest, hinge_of(anatomy, limb, world).0, grip, knots.at(&values[side], frame));
            bend_limb(&mut motions, limb, joints, joints[0], turns);
        }
        motions
    });
}
