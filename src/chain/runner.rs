use glam::{Affine3A, Quat, Vec3};

use super::anchor::{Handover, Sockets};
use super::bind::{BoundChain, BoundPlace};
use super::{Aim, ChainError, ChainSet, Goal, Placement};
use crate::anim::Skeleton;
use crate::ik::{TwoBones, look_at};
use crate::math::{Transform, angle_between};

/// The sine of the least bend that shows which way a limb folds.
const CLEAR_BEND: f32 = 0.15;

/// What one chain did on one frame. All zero for one that did not run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ChainReport {
    /// What is left to go: metres for a limb, degrees for a look-at.
    pub error: f32,
    /// From the bone to its target, in world space.
    pub to_target: Vec3,
    /// How far the bone was moved, in metres.
    pub moved: f32,
    /// How far it was turned, in degrees.
    pub turned: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Memory {
    handover: Handover,
    /// The axis that the limb was last seen to fold about, in its top joint's axes.
    hinge: Option<Vec3>,
}

/// A [`ChainSet`] bound to a skeleton. It allocates nothing once made.
#[derive(Clone, Debug)]
pub struct Chains {
    set: ChainSet,
    bound: Vec<BoundChain>,
    sockets: Vec<Vec<BoundPlace>>,
    memories: Vec<Memory>,
    reports: Vec<ChainReport>,
    animated: Vec<Affine3A>,
    body: Body,
    viewer: Option<Vec3>,
    chosen_live: Option<usize>,
}

/// A pose in world space, kept in step with the local one as joints are turned.
#[derive(Clone, Debug)]
struct Body {
    skeleton: Skeleton,
    world_from_model: Affine3A,
    world: Vec<Affine3A>,
}

impl Body {
    fn place(&self, joint: usize) -> Vec3 {
        self.world[joint].translation.into()
    }

    /// Turns `joint`, and all under it, by a rotation in world space.
    fn turn(&mut self, joint: usize, turn: Quat, pose: &mut [Transform]) {
        let parent =
            self.skeleton.joints[joint].parent.map_or(self.world_from_model, |parent| self.world[parent]);
        let axis = (parent.matrix3.transpose() * turn.xyz()).normalize_or_zero()
            * parent.matrix3.determinant().signum();
        let local = Quat::from_vec4((axis * turn.xyz().length()).extend(turn.w));
        pose[joint].rotation = super::unit(local * pose[joint].rotation);
        self.skeleton.forward_kinematics(pose, self.world_from_model, &mut self.world);
    }
}

impl Chains {
    /// Fails if `set` names anything that `skeleton`, or the set itself, lacks.
    pub fn new(set: &ChainSet, skeleton: &Skeleton) -> Result<Self, ChainError> {
        let world = vec![Affine3A::IDENTITY; skeleton.joints.len()];
        Ok(Self {
            bound: set.chains.iter().map(|chain| chain.bind(skeleton)).collect::<Result<_, _>>()?,
            sockets: set.bind_sockets(skeleton)?,
            memories: vec![Memory::default(); set.chains.len()],
            reports: vec![ChainReport::default(); set.chains.len()],
            set: set.clone(),
            animated: world.clone(),
            body: Body { skeleton: skeleton.clone(), world_from_model: Affine3A::IDENTITY, world },
            viewer: None,
            chosen_live: None,
        })
    }

    /// Gives the chain at this index a target in world space, in place of its own.
    pub fn set_target(&mut self, chain: usize, target: Placement) {
        self.bound[chain].target = Some(BoundPlace::at(target.position, target.rotation));
    }

    /// Changes the weight of the chain at this index; 0 switches it off.
    pub fn set_weight(&mut self, chain: usize, weight: f32) {
        self.set.chains[chain].weight = weight;
    }

    /// Where look-ats with no target look. With `None` they rest.
    pub fn set_viewer(&mut self, viewer: Option<Vec3>) {
        self.viewer = viewer;
    }

    /// Holds the prop with this index in [`ChainSet::sets`]; `None` leaves it to the set's swaps.
    pub fn set_live(&mut self, live: Option<usize>) {
        self.chosen_live = live;
    }

    /// The joints whose rotations [`Self::update`] may change.
    pub fn written_joints(&self) -> impl Iterator<Item = usize> + '_ {
        self.bound.iter().flat_map(|chain| chain.limb.into_iter().flatten().chain([chain.end]))
    }

    /// Corrects `pose`, which is the clip's at `seconds`, `dt` seconds after the last one.
    /// Returns a report for each chain.
    pub fn update(
        &mut self,
        pose: &mut [Transform],
        world_from_model: Affine3A,
        seconds: f64,
        dt: f32,
    ) -> &[ChainReport] {
        self.body.world_from_model = world_from_model;
        self.body.skeleton.forward_kinematics(pose, world_from_model, &mut self.body.world);
        self.animated.copy_from_slice(&self.body.world);
        for index in 0..self.bound.len() {
            let (chain, end) = (&self.set.chains[index], self.bound[index].end);
            let before = Placement::of(&self.body.world[end]);
            let is_on = chain.enabled && chain.weight > 0.0;
            let outcome = is_on.then(|| self.solve(index, pose, seconds, dt.clamp(0.0, 10.0))).flatten();
            let after = Placement::of(&self.body.world[end]);
            self.reports[index] = outcome.map_or_else(ChainReport::default, |(target, error)| {
                let turn = after.rotation * before.rotation.inverse();
                let turned = 2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees();
                ChainReport {
                    error,
                    to_target: target - after.position,
                    moved: after.position.distance(before.position),
                    turned,
                }
            });
        }
        &self.reports
    }

    /// Returns the chain's target and its remaining error.
    fn solve(&mut self, index: usize, pose: &mut [Transform], seconds: f64, dt: f32) -> Option<(Vec3, f32)> {
        let (chain, bound, body) = (&self.set.chains[index], self.bound[index], &mut self.body);
        let (weight, own_target) =
            (chain.weight.min(1.0), bound.target.map(|target| target.resolve(&body.world)));
        let (target, rotation_weight) = match &chain.goal {
            Goal::Look(aim) => {
                let target = own_target.map(|target| target.position).or(self.viewer)?;
                body.turn(bound.end, aim.turn(&body.world[bound.end], target, weight), pose);
                let (direction, wanted) = aim.directions(&body.world[bound.end], target);
                return Some((target, angle_between(direction, wanted).to_degrees()));
            }
            Goal::Reach { rotation_weight, .. } => (own_target?, rotation_weight.clamp(0.0, 1.0)),
            Goal::Anchor { socket, rotation_weight } => {
                let span =
                    self.set.spans.iter().rposition(|span| {
                        span.bone == chain.bone && (span.from..=span.to).contains(&seconds)
                    });
                let hold = (self.chosen_live.unwrap_or_else(|| self.set.live_at(seconds)), span);
                let sockets = Sockets {
                    set: &self.set,
                    bound: &self.sockets,
                    animated: &self.animated,
                    current: &body.world,
                };
                (
                    self.memories[index]
                        .handover
                        .follow(hold, dt, |hold| sockets.target(bound.end, (socket, *rotation_weight), hold)),
                    1.0,
                )
            }
        };
        let [root, middle] = bound.limb?;
        let limb = limb(body, [root, middle, bound.end], &mut self.memories[index].hinge);
        let pole = bound.pole.map(|pole| pole.resolve(&body.world).position);
        let (upper, lower) = limb.reach(target.position, pole, weight);
        body.turn(root, upper, pose);
        body.turn(middle, lower * upper.inverse(), pose);
        let carried = Placement::of(&body.world[bound.end]).rotation;
        body.turn(
            bound.end,
            carried.slerp(target.rotation, weight * rotation_weight) * carried.inverse(),
            pose,
        );
        Some((target.position, body.place(bound.end).distance(target.position)))
    }
}

fn limb(body: &Body, joints: [usize; 3], hinge: &mut Option<Vec3>) -> TwoBones {
    let ([root, middle, end], axes) =
        (joints.map(|joint| body.place(joint)), Placement::of(&body.world[joints[0]]).rotation);
    let upper = (middle - root).normalize_or(Vec3::NEG_Y);
    let normal = upper.cross((end - middle).normalize_or_zero());
    if normal.length() > CLEAR_BEND {
        *hinge = Some(axes.inverse() * normal.normalize());
    }
    // A limb that has never bent folds as a knee does if it hangs, and else as an elbow does.
    let guess = || {
        let forward =
            body.world_from_model.transform_vector3(Vec3::Z) * if upper.y < -0.95 { -1.0 } else { 1.0 };
        let seen = Some(normal).filter(|normal| normal.length() > 0.01);
        seen.unwrap_or(upper.cross(forward)).normalize_or(upper.any_orthonormal_vector())
    };
    TwoBones { root, middle, end, straight_axis: hinge.map_or_else(guess, |hinge| axes * hinge) }
}

impl Aim {
    fn directions(&self, world_from_bone: &Affine3A, target: Vec3) -> (Vec3, Vec3) {
        (
            world_from_bone.transform_vector3(self.axis).normalize_or_zero(),
            target - Vec3::from(world_from_bone.translation),
        )
    }

    /// The turn, in world space, that aims a bone `weight` of the way at `target`.
    pub fn turn(&self, world_from_bone: &Affine3A, target: Vec3, weight: f32) -> Quat {
        let (direction, wanted) = self.directions(world_from_bone, target);
        look_at(direction, wanted, self.limit.max(0.0).to_radians(), weight.clamp(0.0, 1.0))
    }
}
