//! Takes the end of a chain of joints to a goal, sharing the change among them by how freely each turns.

use glam::{Affine3A, Quat, Vec3};

use super::freedom::{Axis, Freedom, angle_about};
use crate::math::Transform;
use crate::rig::foot::axis_to_world;

/// Longer chains are ropes. The limit lets a solve work without allocating.
const MOST_JOINTS: usize = 8;
const MOST_AXES: usize = 3 * MOST_JOINTS;
/// Each round follows the joints' arcs more closely. Their number is fixed, so that the result is continuous.
const ROUNDS: usize = 8;
/// No round turns a joint by more than this many radians,
const LONGEST_STEP: f64 = 0.3;
/// and no solve a ball joint by more than this about one axis.
const MOST_TURN: f32 = 1.2;
/// Against a squared radian of an axis with a give of 1: a squared miss of the goal, in lengths of the chain,
const GOAL_WEIGHT: f32 = 3e5;
/// and of a joint that leaves the even spread of the change along it. That keeps a straight joint from buckling.
const SPREAD_WEIGHT: f32 = 150.0;

/// A limb that shortens by this share of its length starts from its usual bends in full.
const WELL_FOLDED: f32 = 0.1;
/// Beyond this share of its length, a miss pulls no harder.
const NEAR_MISS: f32 = 0.002;

/// Joints that each hang from the one before.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub joints: Vec<usize>,
    freedoms: Vec<Freedom>,
}

/// What is asked of a chain's last bone, in world space.
pub(crate) struct Aim {
    /// A point that goes with it, as it was,
    pub point: Vec3,
    /// and where that should be, if the chain's top stayed where it was.
    pub goal: Vec3,
    /// A joint on the way, and where it was planned to go. A straight limb could otherwise fold either way.
    pub knee: Option<(usize, Vec3)>,
    pub turn: Quat,
    /// The weight of a squared radian's miss of that turn, about each axis of the world.
    pub firmness: Vec3,
}

/// One axis of one joint during a solve.
#[derive(Clone, Copy, Default)]
struct Unknown {
    link: usize,
    axis: Axis,
    /// That axis in the world before anything has turned,
    was: Vec3,
    /// and now.
    now: Vec3,
    /// How far it may turn either way.
    room: [f32; 2],
    angle: f32,
}

/// Each joint of a chain, and then its point.
type Places = [Vec3; MOST_JOINTS + 1];

impl Chain {
    pub(super) fn new(joints: Vec<usize>, freedoms: Vec<Freedom>) -> Option<Self> {
        (2..=MOST_JOINTS).contains(&joints.len()).then_some(Self { joints, freedoms })
    }

    /// Turns the joints in `pose`, each of which is at `world(joint)`. Gives how the last has turned.
    pub fn solve<'a>(
        &self,
        world: impl Fn(usize) -> &'a Affine3A,
        aim: &Aim,
        pose: &mut [Transform],
    ) -> Quat {
        // Rounding must not turn a joint that needs no turn.
        if aim.point.distance_squared(aim.goal) < 1e-12 && aim.turn.xyz().length_squared() < 1e-12 {
            return Quat::IDENTITY;
        }
        let (mut all, mut count, mut start) =
            ([Unknown::default(); MOST_AXES], 0, [aim.point; MOST_JOINTS + 1]);
        let mut trued = [Quat::IDENTITY; MOST_JOINTS];
        for (link, (freedom, &joint)) in self.freedoms.iter().zip(&self.joints).enumerate() {
            start[link] = world(joint).translation.into();
            let (axes, room, to_usual) = match freedom {
                Freedom::Rigid => continue,
                Freedom::Ball { axes, mean } => (
                    &axes[..],
                    [-MOST_TURN, MOST_TURN],
                    -angle_about(axes[0].direction, *mean, pose[joint].rotation),
                ),
                Freedom::Hinge { axis, zero, range, is_exact } => {
                    let now = angle_about(axis.direction, *zero, pose[joint].rotation);
                    if *is_exact {
                        let exact = zero * Quat::from_axis_angle(axis.direction, now);
                        let (about, angle) =
                            (std::mem::replace(&mut pose[joint].rotation, exact).conjugate() * exact)
                                .to_axis_angle();
                        trued[link] = Quat::from_axis_angle(axis_to_world(world(joint), about), angle);
                    }
                    (
                        std::slice::from_ref(axis),
                        [(range[0] - now).min(0.0), (range[1] - now).max(0.0)],
                        range[0].midpoint(range[1]) - now,
                    )
                }
            };
            for (index, &axis) in axes.iter().enumerate() {
                let was = axis_to_world(world(joint), axis.direction);
                all[count] = Unknown {
                    link,
                    axis,
                    was,
                    now: was,
                    room,
                    angle: if index == 0 && link > 0 { to_usual } else { 0.0 },
                };
                count += 1;
            }
        }
        let (unknowns, end) = (&mut all[..count], self.joints.len());
        let along =
            |link: usize| start[..=link].windows(2).map(|bone| bone[0].distance(bone[1])).sum::<f32>();
        let length = along(end);
        // A straight limb that has to shorten could fold either way, and so starts toward the bends that it usually has.
        let shortening = (aim.point.distance(start[0]) - aim.goal.distance(start[0])) / length;
        let lean = if aim.knee.is_some() { 0.0 } else { (shortening.max(0.0) / WELL_FOLDED).sqrt().min(1.0) };
        unknowns.iter_mut().for_each(|it| it.angle = (it.angle * lean).clamp(it.room[0], it.room[1]));
        let (mut places, mut turn) = posed(unknowns, &start[..=end], &trued);
        let evenly = |link: usize| start[link] + (aim.goal - aim.point) * along(link) / length;
        let knee = aim
            .knee
            .and_then(|(joint, place)| Some((self.joints.iter().position(|&it| it == joint)?, place)));
        let folding = |link: usize| {
            knee.map_or(Vec3::ZERO, |(knee, place)| {
                let share = if link <= knee {
                    along(link) / along(knee)
                } else {
                    (length - along(link)) / (length - along(knee))
                };
                (place - evenly(knee)) * share
            })
        };
        for _ in 0..ROUNDS {
            // A goal that is out of reach pulls no harder than one that is just missed, and its pull damps the steps,
            // which would otherwise swing the limb to and fro through straight.
            let miss = places[end].distance(aim.goal) / length;
            let goal_weight = GOAL_WEIGHT / (1.0 + miss / NEAR_MISS);
            let mut system = System::new(unknowns, 0.15 * goal_weight * miss);
            for link in 1..=end {
                let wanted = evenly(link) + folding(link);
                let weight = if link == end { goal_weight } else { SPREAD_WEIGHT } / (length * length);
                let effect = |it: &Unknown| it.now.cross(places[link] - places[it.link]);
                let above = unknowns.partition_point(|it| it.link < link);
                system.ask(&unknowns[..above], effect, wanted - places[link], Vec3::splat(weight));
            }
            let left = aim.turn * turn.conjugate();
            let left = (left * left.w.signum()).to_scaled_axis();
            // Where both cannot be had, it is the turn that gives way.
            system.ask(
                unknowns,
                |it| it.now,
                left,
                aim.firmness / (1.0 + left.length() / (10.0 * NEAR_MISS)),
            );
            system.step(unknowns);
            (places, turn) = posed(unknowns, &start[..=end], &trued);
        }
        for own in unknowns.chunk_by(|a, b| a.link == b.link) {
            let local = &mut pose[self.joints[own[0].link]].rotation;
            *local *= Quat::from_scaled_axis(own.iter().map(|it| it.axis.direction * it.angle).sum());
        }
        turn
    }
}

/// Where the `unknowns` take the places that they `start` from, once each joint is `trued`, and how they turn the last bone.
fn posed(unknowns: &mut [Unknown], start: &[Vec3], trued: &[Quat]) -> (Places, Quat) {
    let (mut places, mut turn) = ([start[0]; MOST_JOINTS + 1], Quat::IDENTITY);
    for (link, bone) in start.windows(2).enumerate() {
        let change: Vec3 = unknowns.iter().filter(|it| it.link == link).map(|it| it.was * it.angle).sum();
        turn *= trued[link];
        let halfway = turn * Quat::from_scaled_axis(0.5 * change);
        unknowns.iter_mut().filter(|it| it.link == link).for_each(|it| it.now = halfway * it.was);
        turn *= Quat::from_scaled_axis(change);
        places[link + 1] = places[link] + turn * (bone[1] - bone[0]);
    }
    (places, turn)
}

/// The normal equations for a step of the angles, as a lower triangle.
#[derive(Clone)]
struct System {
    matrix: [[f64; MOST_AXES]; MOST_AXES],
    pull: [f64; MOST_AXES],
}

impl System {
    /// Each angle is drawn back to zero, the less the more its axis gives.
    fn new(unknowns: &[Unknown], damping: f32) -> Self {
        let mut system = Self { matrix: [[0.0; MOST_AXES]; MOST_AXES], pull: [0.0; MOST_AXES] };
        for (row, it) in unknowns.iter().enumerate() {
            system.hold(row, -it.angle, it.axis.give.recip());
            system.hold(row, 0.0, damping);
        }
        system
    }

    fn hold(&mut self, row: usize, step: f32, weight: f32) {
        self.matrix[row][row] += f64::from(weight);
        self.pull[row] += f64::from(weight) * f64::from(step);
    }

    /// Asks the first `unknowns`, each with its `effect` on some vector, to change that by `miss`.
    fn ask(&mut self, unknowns: &[Unknown], effect: impl Fn(&Unknown) -> Vec3, miss: Vec3, weights: Vec3) {
        let mut effects = [glam::DVec3::ZERO; MOST_AXES];
        for (row, it) in unknowns.iter().enumerate() {
            effects[row] = effect(it).as_dvec3();
            let weighted = effects[row] * weights.as_dvec3();
            self.pull[row] += weighted.dot(miss.as_dvec3());
            (0..=row).for_each(|column| self.matrix[row][column] += weighted.dot(effects[column]));
        }
    }

    /// By Cholesky's method, over the first `size` rows.
    fn solved(mut self, size: usize) -> [f64; MOST_AXES] {
        let Self { matrix, pull } = &mut self;
        for row in 0..size {
            for column in 0..=row {
                let rest = matrix[row][column]
                    - (0..column).map(|at| matrix[row][at] * matrix[column][at]).sum::<f64>();
                matrix[row][column] = if column == row { rest.sqrt() } else { rest / matrix[column][column] };
            }
            pull[row] =
                (pull[row] - (0..row).map(|at| matrix[row][at] * pull[at]).sum::<f64>()) / matrix[row][row];
        }
        for row in (0..size).rev() {
            pull[row] = (pull[row] - (row + 1..size).map(|at| matrix[at][row] * pull[at]).sum::<f64>())
                / matrix[row][row];
        }
        self.pull
    }

    /// Moves the `unknowns` toward the minimum. The hinge that is furthest past its stop stays there, and the others
    /// take over.
    fn step(mut self, unknowns: &mut [Unknown]) {
        let mut steps = [0.0; MOST_AXES];
        for _ in 0..unknowns.len() {
            steps = self.clone().solved(unknowns.len());
            let allowed = |row: usize| {
                let Unknown { angle, room, .. } = unknowns[row];
                (steps[row] as f32).clamp(room[0] - angle, room[1] - angle)
            };
            let past = |row: &usize| (steps[*row] as f32 - allowed(*row)).abs();
            match (0..unknowns.len())
                .filter(|row| past(row) > 1e-4)
                .max_by(|a, b| past(a).total_cmp(&past(b)))
            {
                Some(worst) => self.hold(worst, allowed(worst), 1e11),
                None => break,
            }
        }
        let longest = steps.iter().map(|step| step.abs()).fold(LONGEST_STEP, f64::max);
        for (it, step) in unknowns.iter_mut().zip(steps).filter(|(_, step)| step.is_finite()) {
            it.angle = (it.angle + (step * LONGEST_STEP / longest) as f32).clamp(it.room[0], it.room[1]);
        }
    }
}
