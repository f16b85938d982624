//! The `runtime` method.

use glam::{Affine3A, Quat, Vec3};

use super::flat::{FlatLock, Scene};
use super::space::Space;
use super::{FootReport, FrameInput, LockError};
use crate::ground::{Hit, Ray};
use crate::lock::strider::{Situation, Strider, trunk_joint};
use crate::math::{Transform, horizontal, yaw_between};
use crate::rig::{Character, Poser};
use crate::settings::{GroundSettings, RuntimeSettings};

/// In metres for the reference leg.
const SHIN_GAP: f32 = 0.08;
/// A change of the entity's scale by less than this share is rounding.
const SAME_SIZE: f32 = 1e-4;

/// A frame between its two halves.
#[derive(Clone, Copy, Debug)]
struct Begun {
    placed: Affine3A,
    is_on_ground: bool,
}

/// Locks one character's feet, a frame at a time. It allocates nothing once made.
#[derive(Debug)]
pub struct FootLock {
    /// May be changed between frames.
    pub settings: RuntimeSettings,
    /// For uneven ground. May be changed between frames.
    pub ground_settings: GroundSettings,
    /// How far apart the shins are kept where whole soles are held, in metres. May be changed between frames.
    pub shin_gap: f32,
    flat: FlatLock,
    strider: Strider,
    space: Space,
    /// The sum of the squared entries of the character's own `world_from_model`.
    own_size_squared: f32,
    /// The model's origin and the height of its floor on the last frame, in `space`.
    last: Option<(Vec3, f32)>,
    joints_needed: usize,
    joints_read: Vec<usize>,
    /// Each joint that may be written, and how it was animated if `weight` is under 1.
    animated: Vec<(usize, Transform)>,
    weight: f32,
    begun: Option<Begun>,
    rays: Vec<Ray>,
    hits: Vec<Option<Hit>>,
    reports: Vec<FootReport>,
}

/// A derived clone would lose the room that is kept for rays.
impl Clone for FootLock {
    fn clone(&self) -> Self {
        let mut rays = Vec::with_capacity(self.rays.capacity());
        rays.extend(&self.rays);
        Self {
            flat: self.flat.clone(),
            strider: self.strider.clone(),
            animated: self.animated.clone(),
            joints_read: self.joints_read.clone(),
            rays,
            hits: Vec::with_capacity(self.hits.capacity()),
            reports: self.reports.clone(),
            ..*self
        }
    }
}

fn size_squared(world_from_model: &Affine3A) -> f32 {
    let matrix = world_from_model.matrix3;
    (matrix.x_axis * matrix.x_axis + matrix.y_axis * matrix.y_axis + matrix.z_axis * matrix.z_axis)
        .element_sum()
}

impl FootLock {
    /// A lock for `character`, with `settings` in real metres for its legs.
    pub fn new(character: &Character, settings: RuntimeSettings) -> Self {
        let (poser, strider, trunk) =
            (Poser::new(character), Strider::new(character), trunk_joint(character));
        Self {
            settings,
            ground_settings: GroundSettings::default(),
            shin_gap: SHIN_GAP * character.scale(),
            flat: FlatLock::new(character),
            space: Space::WORLD,
            own_size_squared: size_squared(&character.world_from_model),
            last: None,
            joints_needed: poser.read_joints().chain(trunk).max().map_or(0, |last| last + 1),
            joints_read: poser.read_joints().chain(trunk).collect(),
            animated: poser.written_joints().chain(trunk).map(|joint| (joint, Transform::IDENTITY)).collect(),
            weight: 1.0,
            begun: None,
            rays: Vec::with_capacity(strider.most_rays()),
            hits: Vec::with_capacity(strider.most_rays()),
            reports: vec![FootReport::default(); character.feet.len()],
            strider,
        }
    }

    /// Forgets every anchor, as after a cut or a short teleport.
    pub fn reset(&mut self) {
        self.flat.reset();
        self.strider.reset();
        self.reports.fill(FootReport::default());
        (self.space, self.last, self.begun) = (Space::WORLD, None, None);
    }

    /// Corrects the animated `pose` in place, and reports on each foot.
    ///
    /// `cast` answers the lock's rays. It is called only if `input` has a `plane_height`.
    #[inline]
    pub fn update_frame(
        &mut self,
        pose: &mut [Transform],
        input: &FrameInput,
        mut cast: impl FnMut(&Ray) -> Option<Hit>,
    ) -> Result<&[FootReport], LockError> {
        self.begin_frame(pose, input)?;
        self.hits.clear();
        self.hits.extend(self.rays.iter().map(|ray| self.space.hit_inward(cast(ray)?)));
        self.finish(pose)
    }

    /// The first half of [`Self::update_frame`], for a game that casts its rays in batches. It holds the feet
    /// on the flat, and gives the rays to cast: at most [`Self::most_rays`], and mostly one for each foot.
    pub fn begin_frame(&mut self, pose: &mut [Transform], input: &FrameInput) -> Result<&[Ray], LockError> {
        self.check_length(pose)?;
        input.check()?;
        let space = Space { size: self.size_of(&input.world_from_model)?, ..self.space };
        let placed = space.placing(input.world_from_model);
        self.flat.read(pose, placed)?;

        let (origin, dt) = (Vec3::from(placed.translation), if input.dt > 1e-5 { input.dt } else { 0.0 });
        let plane = input.plane_height.map(|height| height / space.size);
        let withheld =
            input.withheld_travel.filter(|_| plane.is_some()).map(|it| horizontal(space.inward(it)));
        self.follow(space, (origin, plane.unwrap_or(origin.y)), withheld, plane.is_some());
        self.weight = input.weight.clamp(0.0, 1.0);
        if self.weight < 1.0 {
            self.animated.iter_mut().for_each(|(joint, local)| *local = pose[*joint]);
        }
        let (settings, shin_gap) = (&self.settings, self.shin_gap);
        let scene = Scene {
            input,
            space,
            placed,
            plane: plane.unwrap_or(origin.y),
            dt,
            settings,
            shin_gap,
            max_pelvis_drop: self.ground_settings.max_pelvis_drop,
        };
        // A frame that was never ended has left rays unanswered.
        if self.flat.update(pose, &scene, &mut self.reports) || self.begun.is_some() {
            self.strider.reset();
        }

        self.rays.clear();
        let (is_airborne, pelvis_weight) = (input.is_airborne, settings.pelvis_weight);
        let (moved, max_pelvis_shift) = (self.flat.pelvis_offset, settings.max_pelvis_shift);
        let is_on_ground = self.strider.begin(Situation {
            dt,
            plane,
            withheld,
            is_airborne,
            pelvis_weight,
            moved,
            max_pelvis_shift,
        });
        if is_on_ground {
            let timing = |leg: usize| self.flat.timing(leg, input.foot_weight(leg));
            self.strider.survey(pose, placed, timing);
            self.strider.share_rays(self.ground_settings.max_rays as usize);
            self.rays.extend(self.strider.rays(&self.ground_settings).map(|ray| space.ray_outward(ray)));
        }
        self.begun = Some(Begun { placed, is_on_ground });
        Ok(&self.rays)
    }

    /// The second half: takes the same `pose`, and an answer to each ray in order, with `None` for a miss.
    pub fn end_frame(
        &mut self,
        pose: &mut [Transform],
        hits: &[Option<Hit>],
    ) -> Result<&[FootReport], LockError> {
        self.check_length(pose)?;
        if self.begun.is_some() && hits.len() != self.rays.len() {
            return Err(LockError::WrongHitCount { given: hits.len(), needed: self.rays.len() });
        }
        self.hits.clear();
        self.hits.extend(hits.iter().take(self.rays.len()).map(|&hit| self.space.hit_inward(hit?)));
        self.finish(pose)
    }

    fn finish(&mut self, pose: &mut [Transform]) -> Result<&[FootReport], LockError> {
        let Begun { placed, is_on_ground } = self.begun.take().ok_or(LockError::NotBegun)?;
        if is_on_ground {
            self.strider.advance(&self.hits, &self.ground_settings);
            self.strider.pose((pose, placed), &self.ground_settings, &mut self.reports);
        }
        if self.weight < 1.0 {
            for &(joint, animated) in &self.animated {
                pose[joint] =
                    if self.weight > 0.0 { animated.lerp(&pose[joint], self.weight) } else { animated };
            }
            self.reports.iter_mut().for_each(|report| report.weight *= self.weight);
        }
        if !self.space.is_world() {
            self.reports.iter_mut().for_each(|report| *report = self.space.report_outward(report));
        }
        Ok(&self.reports)
    }

    /// Takes the feet along with whatever they stand on. Call it between frames, with how that has moved in the
    /// world since the last one: `world_from_platform * last_world_from_platform.inverse()`, or the shift of
    /// the world's origin. Any tilt is left to the rays.
    pub fn carry(&mut self, moved: Affine3A) -> Result<(), LockError> {
        if !moved.is_finite() {
            return Err(LockError::NotFinite("the platform's motion"));
        }
        let (Some((origin, plane)), Some(pelvis)) = (self.last, self.flat.last_pelvis()) else {
            return Ok(());
        };
        let (under, yaw) = (pelvis.with_y(plane), yaw_between(Vec3::Z, moved.transform_vector3(Vec3::Z)));
        let carried = moved.transform_point3(self.space.outward(under));
        self.space.turn = (Quat::from_rotation_y(yaw) * self.space.turn).normalize();
        let by = self.space.inward(carried) - under;
        self.last = Some((origin + by, plane + by.y));
        self.flat.translate(by);
        self.strider.translate(by);
        Ok(())
    }

    /// The share of its animation's speed at which the character should move on the next frame, so that its
    /// steps suit the slope or land one on each tread. See [`FrameInput::withheld_travel`].
    pub fn stride(&self) -> f32 {
        1.0 + (self.strider.stride() - 1.0) * self.weight
    }

    /// The only joints of a pose that it looks at, for a game that has to copy each.
    pub fn joints_read(&self) -> impl Iterator<Item = usize> + '_ {
        self.joints_read.iter().copied()
    }

    /// Those of them that it may change.
    pub fn joints_written(&self) -> impl Iterator<Item = usize> + '_ {
        self.animated.iter().map(|&(joint, _)| joint)
    }

    /// The most rays that one frame asks for.
    pub fn most_rays(&self) -> usize {
        self.strider.most_rays().min((self.ground_settings.max_rays as usize).max(2 * self.reports.len()))
    }

    /// How far the last update moved the pelvis, in world space.
    pub fn pelvis_offset(&self) -> Vec3 {
        self.space.outward(self.flat.pelvis_offset + self.strider.pelvis_offset()) * self.weight
    }

    #[inline]
    fn check_length(&self, pose: &[Transform]) -> Result<(), LockError> {
        let (given, needed) = (pose.len(), self.joints_needed);
        if given < needed { Err(LockError::TooFewJoints { given, needed }) } else { Ok(()) }
    }

    /// The entity's scale.
    #[inline]
    fn size_of(&self, world_from_model: &Affine3A) -> Result<f32, LockError> {
        match size_squared(world_from_model) / self.own_size_squared {
            squared if (squared - self.space.size.powi(2)).abs() < SAME_SIZE * squared => Ok(self.space.size),
            squared if !squared.is_finite() => Err(LockError::NotFinite("the pose or its placement")),
            squared if squared < 1e-12 => Err(LockError::NoSize),
            squared => Ok(squared.sqrt()),
        }
    }

    /// Keeps what is remembered in its place as the entity grows, and shows the flat lock a walk that neither
    /// climbs nor slows.
    #[inline]
    fn follow(&mut self, space: Space, now: (Vec3, f32), withheld: Option<Vec3>, is_on_ground: bool) {
        let growth = std::mem::replace(&mut self.space, space).size / space.size - 1.0;
        let Some((origin, mut plane)) = self.last.replace(now) else { return };
        if growth != 0.0 {
            let by = origin.with_y(plane) * growth;
            self.flat.translate(by);
            self.strider.translate(by);
            plane += by.y;
        }
        if is_on_ground {
            self.flat.translate(Vec3::Y * (now.1 - plane) - withheld.unwrap_or_default());
        }
    }
}
