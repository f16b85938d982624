//! Measures a leg: where its sole is, and which way its knee bends.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::Leg;
use crate::anim::{Asset, Clip};
use crate::math::{angle_between, horizontal, mean, median, median_by_axis, percentile, shortest_arc};
use crate::settings::REFERENCE_LEG;

/// Calibration looks at about this many frames, spread over all clips.
const MAX_SAMPLES: usize = 600;
/// A leg stands on a frame where its hip is this share of its reach at rest above its ankle.
const STANDING: f32 = 0.8;
/// A crouching foot whose sole is more radians than this off that of the rest pose is on tiptoe or on its side.
const MOST_TILT: f32 = 0.3;
/// On a person's flat foot, the line from the ankle to the ball dips by about this many radians.
const USUAL_PITCH: f32 = 0.45;
/// And in high heels by less than this.
const STEEPEST_PITCH: f32 = 1.1;

/// A knee shows its axis once it is bent by this many radians.
const CLEAR_BEND: f32 = 15_f32.to_radians();

/// On a person, the sole lies this far under the ball's joint, in metres for the reference leg.
pub(super) const UNDER_BALL: f32 = 0.025;

/// What was measured of one leg. Heights and lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Foot {
    /// The sole's upward normal, in the ankle's space.
    pub up_in_ankle: Vec3,
    /// From heel to toe along the sole, in the ankle's space.
    pub forward_in_ankle: Vec3,
    /// The ball of the foot in the ankle's space; it is locked where there is no toe joint.
    pub ball_in_ankle: Vec3,
    /// The tip in the toe joint's space. With no toe joint it is the ball, in the ankle's.
    pub tip_in_toe: Vec3,
    /// The ankle's height above the sole.
    pub ankle_height: f32,
    /// The ball's height above the sole.
    pub toe_height: f32,
    /// The tip's height above the sole.
    pub toe_end_height: f32,
    /// How far the sole reaches behind the ankle.
    pub heel_overhang: f32,
    /// Whether those were measured on a skin, or stated. Otherwise they are guessed.
    pub is_sole_known: bool,
    /// False for a hoof, a point or a paw on its toes, which touches the ground in one place: its ball.
    pub has_heel: bool,
    /// The axis that the shin turns about to bend, in the knee joint's space.
    pub knee_axis_in_knee: Vec3,
    /// How far the bent frames stray from that axis, in degrees (RMS). `None` if none are bent.
    pub knee_axis_spread: Option<f32>,
    /// The clip and frame on which this foot stands flat; `None` is the rest pose.
    pub flat_frame: Option<(usize, usize)>,
}

/// One leg on one frame.
#[derive(Clone, Copy)]
struct Sample {
    frame: Option<(usize, usize)>,
    hip: Vec3,
    knee: Affine3A,
    ankle: Affine3A,
    /// The toe, the tip or the ankle: the furthest joint that the rig has.
    front: Vec3,
    /// Radians a second.
    foot_turn_rate: f32,
    /// How far the tip is above `front`.
    tip_rise: f32,
}

impl Sample {
    fn ankle(&self) -> Vec3 {
        self.ankle.translation.into()
    }

    fn up_in_ankle(&self) -> Vec3 {
        self.ankle.inverse().transform_vector3(Vec3::Y).normalize_or(Vec3::Y)
    }

    fn moved(&self, change: Affine3A) -> Self {
        let [hip, front] = [self.hip, self.front].map(|point| change.transform_point3(point));
        Self { hip, front, knee: change * self.knee, ankle: change * self.ankle, ..*self }
    }

    fn bones(&self) -> (Vec3, Vec3) {
        let knee = Vec3::from(self.knee.translation);
        (knee - self.hip, self.ankle() - knee)
    }
}

/// Everything that measuring one leg needs.
pub(super) struct Survey<'a> {
    asset: &'a Asset,
    clips: &'a [Clip],
    leg: &'a Leg,
    world_from_model: Affine3A,
    is_creature: bool,
    rest: Sample,
    moving: Vec<Sample>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        asset: &'a Asset,
        clips: &'a [Clip],
        (leg, is_creature): (&'a Leg, bool),
        world_from_model: Affine3A,
    ) -> Self {
        let ends = [leg.hip, leg.knee, leg.ankle].into_iter().chain(leg.toe).chain(leg.toe_end);
        let mut posed = Vec::from_iter(ends.flat_map(|joint| asset.skeleton.lineage(joint)));
        posed.sort_unstable();
        posed.dedup();
        let mut world = vec![Affine3A::IDENTITY; asset.skeleton.joints.len()];
        let mut sample = |frame: Option<(usize, usize)>| {
            let mut pose_up_to = |last: usize, ahead: usize| {
                for &joint in posed.iter().take_while(|&&joint| joint <= last) {
                    let own = &asset.skeleton.joints[joint];
                    let local =
                        frame.map_or(own.rest, |(clip, frame)| clips[clip].joints[joint].at(frame + ahead));
                    world[joint] =
                        own.parent.map_or(world_from_model, |parent| world[parent]) * local.to_affine();
                }
                world[leg.ankle]
            };
            let frame_time = frame.map_or(1.0, |(clip, _)| clips[clip].frame_time as f32);
            let ahead = (1.0 / (30.0 * frame_time)).round().max(1.0);
            let (later, ankle) = (pose_up_to(leg.ankle, ahead as usize), pose_up_to(usize::MAX, 0));
            let front = Vec3::from(world[leg.toe.or(leg.toe_end).unwrap_or(leg.ankle)].translation);
            let turn = |axis| angle_between(ankle.transform_vector3(axis), later.transform_vector3(axis));
            Sample {
                frame,
                hip: world[leg.hip].translation.into(),
                knee: world[leg.knee],
                ankle,
                front,
                tip_rise: leg.toe_end.map_or(0.0, |tip| world[tip].translation.y - front.y),
                foot_turn_rate: turn(Vec3::X).max(turn(Vec3::Y)) / (ahead * frame_time),
            }
        };
        // The first frame may be a T-pose, and the last has nothing after it.
        let frames = clips
            .iter()
            .enumerate()
            .flat_map(|(index, clip)| (1..clip.frame_count - 1).map(move |frame| (index, frame)));
        let stride = frames.clone().count().div_ceil(MAX_SAMPLES).max(1);
        let moving = frames.step_by(stride).map(|frame| sample(Some(frame))).collect();
        Self { asset, clips, leg, world_from_model, is_creature, rest: sample(None), moving }
    }

    /// Goes by the rest pose alone from now on, unless that is too straight to show how the knee bends.
    pub(super) fn forget_clips(&mut self) {
        let (thigh, shin) = self.rest.bones();
        if angle_between(thigh, shin) > CLEAR_BEND {
            self.moving.clear();
        }
    }

    /// Hip to knee plus knee to ankle. The frames come first, as some rest poses have no size.
    pub(super) fn leg_length(&self) -> f32 {
        let length = |sample: &Sample| sample.bones().0.length() + sample.bones().1.length();
        median(self.moving.iter().map(length)).unwrap_or(length(&self.rest))
    }

    /// Also gives the world height of its sole, if that is only guessed.
    pub(super) fn measure(&self, rest_stands: bool) -> (Foot, Option<f32>) {
        let length = self.leg_length();
        let scale = length / REFERENCE_LEG;
        let (flat, levelling) = self.flat_pose(length, rest_stands);
        let pose = flat
            .frame
            .map_or_else(|| self.asset.skeleton.rest_pose(), |(clip, frame)| self.clips[clip].pose(frame));
        let world = self.asset.skeleton.world_pose(&pose, levelling * self.world_from_model);
        let place = |joint: usize| Vec3::from(world[joint].translation);
        let ankle = flat.ankle();
        let skin = self.foot_vertices(&world);
        let skin_bottom = percentile(skin.iter().map(|vertex| vertex.y), 0.0);

        let measured_axis = self.knee_axis();
        let forward = self.forward(&flat, &skin, measured_axis.map(|(axis, _)| axis), length);
        let along = |share| percentile(skin.iter().map(|&vertex| (vertex - ankle).dot(forward)), share);
        let ball = if flat.front.distance(ankle) > if self.is_creature { 0.01 } else { 0.04 } * length {
            flat.front
        } else {
            let drop = skin_bottom.map_or(0.06 * scale, |bottom| 0.75 * (ankle.y - bottom));
            ankle + forward * along(1.0).map_or(0.14 * scale, |front| (0.7 * front).max(0.02 * scale))
                - Vec3::Y * drop
        };
        let has_heel = !self.is_creature || lies_flat(ankle.y - ball.y, ankle.distance(ball), length);
        let tip = match (self.leg.toe.filter(|_| has_heel), self.leg.toe_end.map(place)) {
            (None, _) => ball,
            (_, Some(tip)) if (tip - ball).dot(forward) > 0.01 * length => tip,
            _ => {
                ball + forward
                    * along(1.0)
                        .map_or(0.06 * scale, |front| (front - (ball - ankle).dot(forward)).max(0.02 * scale))
            }
        };
        let sole =
            skin_bottom.unwrap_or((ball.y - UNDER_BALL * scale).min(ankle.y - 2.0 * UNDER_BALL * scale));

        let ankle_from_world = flat.ankle.inverse();
        let guessed_axis = || axis_to_local(&flat.knee, Vec3::Y.cross(forward));
        let foot = Foot {
            up_in_ankle: flat.up_in_ankle(),
            forward_in_ankle: ankle_from_world.transform_vector3(forward).normalize_or(Vec3::Z),
            ball_in_ankle: ankle_from_world.transform_point3(ball),
            tip_in_toe: world[self.leg.toe.unwrap_or(self.leg.ankle)].inverse().transform_point3(tip),
            ankle_height: ankle.y - sole,
            toe_height: ball.y - sole,
            toe_end_height: tip.y - sole,
            heel_overhang: along(0.0).map_or(0.05 * scale, |back| (-back).max(0.0)),
            is_sole_known: !self.asset.model.own_meshes().is_empty(),
            has_heel,
            knee_axis_in_knee: measured_axis.map_or_else(guessed_axis, |(axis, _)| axis),
            knee_axis_spread: measured_axis.map(|(_, spread)| spread),
            flat_frame: flat.frame,
        };
        (foot, skin_bottom.is_none().then_some(sole))
    }

    /// The foot's height in the rest pose, if the leg stands there. A person's then hangs straight down.
    pub(super) fn standing_rest_height(&self) -> Option<f32> {
        if self.is_creature {
            return (self.rest.front.y < self.rest.hip.y).then_some(self.rest.front.y);
        }
        let down = self.rest.ankle() - self.rest.hip;
        (-down.y > 0.9 * self.leg_length()).then_some(self.rest.ankle().y)
    }

    /// A pose in which the foot stands flat, and how the world was turned to make it so.
    fn flat_pose(&self, length: f32, rest_stands: bool) -> (Sample, Affine3A) {
        // A modeller's rest pose is exactly flat; a capture skeleton's often is not.
        if rest_stands && !self.asset.model.own_meshes().is_empty() {
            return (self.rest, Affine3A::IDENTITY);
        }
        if self.is_creature {
            return self.flattest_frame(length).unwrap_or((self.rest, Affine3A::IDENTITY));
        }
        let levelling = self.rest_levelling(length);
        let (rest, reach) = (self.rest.moved(levelling), self.rest.hip.distance(self.rest.ankle()));
        let stands = self.moving.iter().any(|it| it.hip.y - it.ankle().y > STANDING * reach.min(length));
        let is_flat =
            |sample: &Sample| stands || angle_between(sample.up_in_ankle(), rest.up_in_ankle()) < MOST_TILT;
        self.flattest_frame(length).filter(|(flat, _)| is_flat(flat)).unwrap_or((rest, levelling))
    }

    /// Stands a rest pose up if it lies, and lays its foot flat if that points straight on from the shin.
    fn rest_levelling(&self, length: f32) -> Affine3A {
        let (rest, hipward) = (&self.rest, self.rest.hip - self.rest.ankle());
        let upright = if hipward.y > 0.5 * length { Quat::IDENTITY } else { shortest_arc(hipward, Vec3::Y) };
        let foot = upright * (rest.front - rest.ankle());
        let is_pointed =
            self.asset.model.own_meshes().is_empty() && -foot.normalize_or_zero().y > STEEPEST_PITCH.sin();
        let flat = is_pointed.then(|| self.knee_axis()).flatten().map_or(Quat::IDENTITY, |(axis, _)| {
            // Such a rest pose may roll the foot any way. In motion, a foot lies across its knee's axis.
            let in_ankle = |sample: &Sample| axis_to_local(&sample.ankle, axis_to_world(&sample.knee, axis));
            let usual = self.moving.iter().map(in_ankle).sum::<Vec3>().normalize_or(in_ankle(rest));
            let forward = (upright * axis_to_world(&rest.ankle, usual)).cross(Vec3::Y).normalize_or(Vec3::Z);
            shortest_arc(foot, forward * USUAL_PITCH.cos() - Vec3::Y * USUAL_PITCH.sin())
        });
        Affine3A::from_quat(flat * upright)
    }

    /// The frame on which the foot is likeliest to be flat: upright, low at both ends and hardly turning. It is
    /// turned to the mean of its likes, so that it hardly matters which of them wins.
    fn flattest_frame(&self, length: f32) -> Option<(Sample, Affine3A)> {
        // A dog that sits has its hocks down, and a spider its hips.
        let tall = percentile(self.moving.iter().map(|it| it.hip.y - it.front.y), 0.9).unwrap_or(0.0);
        let stands = |sample: &Sample| match self.is_creature {
            true => sample.hip.y - sample.front.y >= tall - 0.1 * length,
            false => sample.hip.y - sample.ankle().y > 0.5 * length,
        };
        let mut flat: Vec<Sample> = self.moving.iter().copied().filter(stands).collect();
        let mut keep_least = |value: fn(&Sample) -> f32, share: f32, margin: f32| {
            let limit = percentile(flat.iter().map(value), share).unwrap_or(0.0) + margin;
            flat.retain(|sample| value(sample) <= limit);
        };
        keep_least(|sample| sample.front.y, 0.15, 0.03 * length);
        keep_least(|sample| sample.ankle().y, if self.is_creature { 0.7 } else { 0.15 }, 0.02 * length);
        keep_least(|sample| sample.foot_turn_rate, 0.5, 0.0);
        let ups = Vec::from_iter(flat.iter().map(Sample::up_in_ankle));
        let usual_up = median_by_axis(ups.iter().copied());
        let usual_height = median(flat.iter().map(|sample| sample.front.y)).unwrap_or(0.0);
        let usual_rise = median(flat.iter().map(|sample| sample.tip_rise)).unwrap_or(0.0);
        let oddness = |(sample, up): (&Sample, &Vec3)| {
            let heights = (sample.front.y - usual_height).abs() + 5.0 * (sample.tip_rise - usual_rise).abs();
            up.distance(usual_up) + heights / length
        };
        let (best, _) = flat.iter().zip(&ups).min_by(|&a, &b| oddness(a).total_cmp(&oddness(b)))?;
        let likeness = |up: &Vec3| (-(up.distance(usual_up) / 0.1).powi(2)).exp().max(1e-9);
        let mean_up: Vec3 = ups.iter().map(|up| up * likeness(up)).sum();
        let turn = shortest_arc(best.ankle.transform_vector3(mean_up).normalize_or(Vec3::Y), Vec3::Y);
        let levelling =
            Affine3A::from_rotation_translation(turn, best.front.with_y(usual_height) - turn * best.front);
        Some((best.moved(levelling), levelling))
    }

    /// The vertices that follow the foot more than anything else.
    fn foot_vertices(&self, world_from_joint: &[Affine3A]) -> Vec<Vec3> {
        let mut vertices = Vec::new();
        for mesh in self.asset.model.own_meshes() {
            let in_foot: Vec<bool> = mesh
                .skin
                .iter()
                .map(|bound| self.asset.skeleton.is_under(bound.joint, self.leg.ankle))
                .collect();
            let chosen = (0..mesh.positions.len())
                .filter(|&vertex| in_foot[usize::from(mesh.influences[vertex].joints[0])]);
            vertices.extend(chosen.map(|vertex| mesh.skinned_position(vertex, world_from_joint)));
        }
        vertices
    }

    /// Where a flat foot points: at its toe, else along its skin, else where the knee does.
    fn forward(&self, flat: &Sample, skin: &[Vec3], knee_axis_in_knee: Option<Vec3>, length: f32) -> Vec3 {
        let to_skin =
            skin.iter().map(|&vertex| vertex - flat.ankle()).sum::<Vec3>() / skin.len().max(1) as f32;
        [flat.front - flat.ankle(), to_skin]
            .into_iter()
            .map(horizontal)
            .find(|direction| direction.length() > 0.02 * length)
            .or(knee_axis_in_knee.map(|axis| axis_to_world(&flat.knee, axis).cross(Vec3::Y)))
            .map_or(Vec3::Z, |direction| direction.normalize_or(Vec3::Z))
    }

    /// The mean axis of the bent frames, and their spread about it in degrees.
    fn knee_axis(&self) -> Option<(Vec3, f32)> {
        let bent = |sample: &Sample| {
            let (thigh, shin) = sample.bones();
            let bend = angle_between(thigh, shin);
            (bend > CLEAR_BEND).then(|| axis_to_local(&sample.knee, thigh.cross(shin)) * bend.sin())
        };
        let axes: Vec<Vec3> = self.moving.iter().chain([&self.rest]).filter_map(bent).collect();
        let axis = axes.iter().sum::<Vec3>().try_normalize()?;
        let spread = mean(axes.iter().map(|&other| angle_between(axis, other).powi(2)))?.sqrt();
        Some((axis, spread.to_degrees()))
    }
}

/// Whether a creature's bone of this `length`, which comes down by `fall`, lies on the ground or stands on its end.
pub(super) fn lies_flat(fall: f32, length: f32, leg_length: f32) -> bool {
    fall < (0.6 * length).min(0.12 * leg_length)
}

/// A joint's axis of rotation in the world. A mirrored joint turns the other way.
#[inline]
pub(super) fn axis_to_world(world_from_joint: &Affine3A, axis: Vec3) -> Vec3 {
    let matrix = world_from_joint.matrix3;
    ((matrix * Vec3A::from(axis)).normalize_or(Vec3A::X) * matrix.determinant().signum()).into()
}

/// The reverse of [`axis_to_world`].
#[inline]
pub(super) fn axis_to_local(world_from_joint: &Affine3A, axis: Vec3) -> Vec3 {
    (world_from_joint.matrix3.transpose() * axis).normalize_or(Vec3::X)
        * world_from_joint.matrix3.determinant().signum()
}

/// World-space turns, each in the space of its joint, which may be scaled or mirrored. Four at a time
/// share one division and one square root.
#[inline(always)]
pub(super) fn turns_to_local(turns: [(&Affine3A, Quat); 4]) -> [Quat; 4] {
    let (mut axes, mut sines, mut lengths, mut signs) = ([Vec3A::ZERO; 4], [0.0; 4], [0.0; 4], [0.0; 4]);
    for (index, (world_from_joint, turn)) in turns.into_iter().enumerate() {
        let (matrix, axis) = (world_from_joint.matrix3, Vec3A::from_vec4(Vec4::from(turn)));
        axes[index] = matrix.transpose() * axis;
        (sines[index], lengths[index]) = (axis.length_squared(), axes[index].length_squared());
        signs[index] = matrix.determinant();
    }
    let [sines, lengths, signs] =
        [Vec4::from_array(sines), Vec4::from_array(lengths), Vec4::from_array(signs)];
    let factors = (sines / lengths).sqrt().copysign(signs);
    // Rounding must not turn a joint that needs no turn.
    let is_turn = (sines.cmpgt(Vec4::splat(1e-14)) & factors.is_finite_mask()).bitmask();
    std::array::from_fn(|index| match is_turn >> index & 1 {
        0 => Quat::IDENTITY,
        _ => Quat::from_vec4((axes[index] * factors[index]).extend(turns[index].1.w)),
    })
}
