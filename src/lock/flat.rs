//! Holds the feet on the flat floor that the pose was made for.

use crate::math::wide::widely;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::detect::{Carried, Detector};
use super::foot::{Stepping, ToeFrame, ToeLock};
use super::shins::Parting;
use super::sole::{SoleLock, SoleStep};
use super::space::Space;
use super::{FeetInput, FootReport, FrameInput, LockError, SoleInput};
use crate::ik::{HeelLever, Hinge, LegTargets, Stance, make_up_for_skew};
use crate::lock::springs::{Body, Give, Leash, LegSprings};
use crate::lock::strider::Timing;
use crate::math::{Transform, from_plan, horizontal, smoothstep};
use crate::rig::{Character, LegPose, Poser, Sole};
use crate::settings::RuntimeSettings;

/// After a gap of this many seconds, nothing that the lock remembers is of use.
const LONGEST_STEP: f32 = 0.5;
/// In a walk on the flat, the pelvis never sinks or rises by more than this, in metres for the reference leg. A sprint
/// may take twice that.
const MOST_DROP: f32 = 0.1;
/// A walk turns into a sprint between these speeds, in m/s for the reference leg.
const SPRINT: [f32; 2] = [1.6, 3.0];

/// Soles are raised and lowered onto the floor, and the pelvis has to go with them.
const FOR_WALKS: Give = Give {
    most_pelvis_push: 35.0,
    pelvis_softness: Vec3A::new(0.85, 0.21, 0.85),
    pelvis_frequency: Vec3A::new(12.0, 16.0, 12.0),
    limb_softness: Vec3A::new(5.0, 10.0, 0.1),
    limb_frequency: Vec3A::new(40.0, 25.0, 100.0),
};
/// A stance of three frames leaves a knee no time to give, so it keeps its bend.
const FOR_SPRINTS: Give = Give {
    most_pelvis_push: 70.0,
    pelvis_softness: Vec3A::new(1.0, 0.1, 1.0),
    pelvis_frequency: Vec3A::new(8.0, 24.0, 8.0),
    limb_softness: Vec3A::new(10.0, 2.0, 0.3),
    limb_frequency: Vec3A::new(36.0, 11.0, 70.0),
};

/// The apparent ground's velocity as a complex factor on the pelvis's, from a fading least-squares fit.
#[derive(Clone, Copy, Debug, Default)]
struct GroundFit {
    numerator: Vec2,
    denominator: f32,
}

impl GroundFit {
    /// Seconds.
    const MEMORY: f32 = 0.3;

    fn add(&mut self, pelvis_velocity: Vec2, toe_velocity: Vec2, dt: f32) {
        // Near enough to an exponential for any step that the lock takes, and cheaper.
        let share = dt / (Self::MEMORY + 0.5 * dt);
        self.numerator = self.numerator.lerp(
            Vec2::new(pelvis_velocity.dot(toe_velocity), pelvis_velocity.perp_dot(toe_velocity)),
            share,
        );
        self.denominator += (pelvis_velocity.length_squared() - self.denominator) * share;
    }

    fn velocity(&self, pelvis_velocity: Vec2, scale: f32) -> Vec3 {
        from_plan((self.numerator / (self.denominator + 0.01 * scale * scale)).rotate(pelvis_velocity))
    }
}

/// What one frame is solved with.
pub(super) struct Scene<'a> {
    pub input: &'a FrameInput<'a>,
    pub space: Space,
    /// The model in that space.
    pub placed: Affine3A,
    /// The height of its floor there.
    pub plane: f32,
    /// The time step, or zero.
    pub dt: f32,
    pub settings: &'a RuntimeSettings,
    pub shin_gap: f32,
    pub max_pelvis_drop: f32,
}

#[derive(Clone, Debug)]
pub(super) struct FlatLock {
    poser: Poser,
    scale: f32,
    toes: Vec<ToeLock>,
    soles: Vec<Sole>,
    sole_locks: Vec<SoleLock>,
    detector: Detector,
    /// This frame's contacts. A toe alone has a heel that is never down.
    contacts: Vec<SoleInput>,

    parting: Parting,
    limbs: Vec<LegSprings>,
    inputs: Vec<(LegPose, Stance)>,
    /// Where each foot was put.
    solved: Vec<LegTargets>,
    body: Body,
    ground: GroundFit,
    /// The animated pelvis on the last frame, and its horizontal velocity.
    last_pelvis: Option<(Vec3, Vec2)>,
    /// Its speed, eased.
    speed: f32,
    pub pelvis_offset: Vec3,
}

impl FlatLock {
    pub fn new(character: &Character) -> Self {
        let legs = character.feet.len();
        Self {
            poser: Poser::new(character),
            scale: character.scale(),
            toes: vec![ToeLock::default(); legs],
            soles: Sole::all(character),
            sole_locks: vec![SoleLock::default(); legs],
            detector: Detector::new(legs),
            contacts: vec![SoleInput::default(); legs],

            parting: Parting::default(),
            limbs: vec![LegSprings::default(); legs],
            inputs: vec![Default::default(); legs],
            solved: vec![LegTargets::default(); legs],
            body: Body::default(),
            ground: GroundFit::default(),
            last_pelvis: None,
            speed: 0.0,
            pelvis_offset: Vec3::ZERO,
        }
    }

    pub fn reset(&mut self) {
        self.toes.fill(ToeLock::default());
        self.sole_locks.fill(SoleLock::default());
        self.detector.reset();
        self.limbs.fill(LegSprings::default());
        (self.parting, self.body, self.ground, self.last_pelvis, self.speed, self.pelvis_offset) =
            Default::default();
    }

    /// Moves everything that it remembers.
    pub fn translate(&mut self, by: Vec3) {
        self.toes.iter_mut().for_each(|toe| toe.translate(by));
        self.detector.translate(by);
        self.last_pelvis.iter_mut().for_each(|(pelvis, _)| *pelvis += by);
    }

    /// Where the body was on the last frame.
    pub fn last_pelvis(&self) -> Option<Vec3> {
        self.last_pelvis.map(|(pelvis, _)| pelvis)
    }

    /// Takes in the pose, and changes nothing that the next frame would see.
    #[inline]
    pub fn read(&mut self, pose: &[Transform], placed: Affine3A) -> Result<(), LockError> {
        let sum = widely(
            #[inline(always)]
            || {
                self.poser.read(|joint| pose[joint], placed);
                let mut sum = self.poser.pelvis();
                for (index, (leg, _)) in self.inputs.iter_mut().enumerate() {
                    *leg = self.poser.leg(index);
                    sum += leg.knee + leg.toe_end;
                }
                sum
            },
        );
        if sum.is_finite() { Ok(()) } else { Err(LockError::NotFinite("the pose or its placement")) }
    }

    /// Corrects the pose that was read. Says whether it started afresh.
    #[inline]
    pub fn update(&mut self, pose: &mut [Transform], scene: &Scene, reports: &mut [FootReport]) -> bool {
        widely(
            #[inline(always)]
            || self.correct(pose, scene, reports),
        )
    }

    #[inline(always)]
    fn correct(&mut self, pose: &mut [Transform], scene: &Scene, reports: &mut [FootReport]) -> bool {
        let (pelvis_velocity, is_first) = self.follow_pelvis(scene);
        self.take_contacts(scene, pelvis_velocity);
        for (index, report) in reports.iter_mut().enumerate() {
            self.place_foot(index, scene, pelvis_velocity, report);
        }
        self.parting.keep_apart(&self.inputs, reports, &mut self.limbs, scene.shin_gap, scene.dt);
        self.pose_legs(pose, scene, reports);
        for (index, report) in reports.iter_mut().enumerate() {
            let (leg, stance) = &self.inputs[index];
            let heel = || report.targets.ankle + stance.tilt * (self.soles[index].heel(leg) - leg.ankle);
            let heel = self.sole_locks[index].holds_heel().then(heel);
            self.sole_locks[index].report(report, &self.contacts[index], heel, is_first);
            self.toes[index].count_step(report, self.scale, scene.dt);
        }
        is_first
    }

    /// When `leg` is down, by the contacts of the last update and any step that the lock is taking.
    pub fn timing(&self, leg: usize, weight: f32) -> Timing {
        let stepping = self.toes[leg].step_time_left().unwrap_or(0.0);
        Timing::of(&self.contacts[leg].waits().map(|wait| wait.max(stepping)), weight)
    }

    /// The pelvis's horizontal velocity, and whether the lock has started afresh, as after a teleport.
    #[inline(always)]
    fn follow_pelvis(&mut self, scene: &Scene) -> (Vec2, bool) {
        let (pelvis, dt) = (self.poser.pelvis(), scene.dt);
        let goes_on = |&(last, _): &(Vec3, Vec2)| {
            dt < LONGEST_STEP && pelvis.distance_squared(last) <= scene.settings.teleport_distance.powi(2)
        };
        let velocity = self.last_pelvis.filter(goes_on);
        let velocity =
            velocity.map(|(last, velocity)| if dt > 0.0 { (pelvis - last).xz() / dt } else { velocity });
        if velocity.is_none() {
            self.reset();
        }
        self.speed += (velocity.unwrap_or_default().length() - self.speed) * dt / (dt + 0.2);
        self.last_pelvis = Some((pelvis, velocity.unwrap_or_default()));
        (velocity.unwrap_or_default(), velocity.is_none())
    }

    #[inline(always)]
    fn take_contacts(&mut self, scene: &Scene, pelvis_velocity: Vec2) {
        if let FeetInput::Detect = scene.input.feet {
            let body = Carried {
                world_from_model: scene.placed,
                plane: scene.plane,
                velocity: from_plan(pelvis_velocity),
            };
            self.detector.update((&self.poser, &self.soles), &body, self.scale, scene.dt, &mut self.contacts);
        }
        for (leg, contact) in self.contacts.iter_mut().enumerate() {
            match scene.input.feet {
                FeetInput::Detect => (),
                FeetInput::Soles(soles) => *contact = soles.get(leg).copied().unwrap_or_default(),
                FeetInput::Toes(toes) => {
                    *contact = toes.get(leg).map(SoleInput::toe_alone).unwrap_or_default()
                }
            }
            if !self.soles[leg].has_heel {
                (contact.heel.in_contact, contact.heel.time_to_contact) = (false, None);
            }
            contact.landing_offset = scene.space.inward(contact.landing_offset);
            if scene.input.is_airborne || scene.input.foot_weight(leg) == 0.0 {
                for part in [&mut contact.heel, &mut contact.toe] {
                    (part.in_contact, part.time_to_contact) = (false, None);
                }
            }
        }
    }

    /// Finds one toe's target, and readies its limb for the body's springs.
    #[inline(always)]
    fn place_foot(&mut self, index: usize, scene: &Scene, pelvis_velocity: Vec2, report: &mut FootReport) {
        let (dt, settings, scale) = (scene.dt, scene.settings, self.scale);
        let ((leg, stance), input) = (&mut self.inputs[index], &self.contacts[index]);
        let (lock, sole, plane_height) = (&mut self.sole_locks[index], &self.soles[index], scene.plane);
        let is_replanting = self.toes[index].is_replanting();
        let roll;
        (*stance, roll) =
            lock.update(&SoleStep { leg, sole, input, plane_height, is_replanting, dt, scale, settings });
        let (contact, mut heel_weight) = (input.either(), lock.heel_weight());
        let stepping = (settings.quick_steps && !input.never_steps)
            .then(|| Stepping::among(&self.toes, index, lock.twist()));
        let ([mut arm, mut across], toe) = (stance.axes(leg), leg.toe + Vec3::Y * stance.rise);
        let (ankle, heading) = (toe + Vec3::from(arm), horizontal(across.into()));
        let ground_velocity = self.ground.velocity(pelvis_velocity, scale);
        let step =
            ToeFrame { toe, ankle, heading, contact, roll, ground_velocity, stepping, dt, scale, settings };
        *report = self.toes[index].update(&step);
        if let Some(velocity) = self.toes[index].planted_velocity() {
            self.ground.add(pelvis_velocity, velocity.xz(), dt);
        }
        report.animated_toe = leg.toe;
        let weight = scene.input.foot_weight(index);
        if weight < 1.0 {
            report.targets.toe = leg.toe.lerp(report.targets.toe, weight);
            report.weight *= weight;
            *stance = Stance {
                rise: stance.rise * weight,
                tilt: Quat::IDENTITY.lerp(stance.tilt, weight),
                toe_end_height: stance
                    .toe_end_height
                    .map(|tip| leg.toe_end.y + (tip - leg.toe_end.y) * weight),
            };
            ([arm, across], heel_weight) = (stance.axes(leg), heel_weight * weight);
        }
        let limb = &mut self.limbs[index];
        (limb.hinge, limb.lever) =
            (Hinge::new(leg.hip, leg.knee, leg.ankle, leg.knee_axis), HeelLever::of(arm, across));
        (limb.toe_to_hip, limb.start_bend) = ((leg.hip - report.targets.toe).into(), limb.hinge.bend());
        // A foot that has been let go must not hold the pelvis back.
        (limb.weight, limb.heel_weight) = (report.weight * f32::from(report.is_locked()), heel_weight);
        limb.least_bend = scene.settings.softening.to_radians();
        limb.room = Some(0.9 * self.sole_locks[index].room * (1.0 - limb.weight));
    }

    /// Steps the body's springs toward the feet's targets, and writes the result.
    #[inline(always)]
    fn pose_legs(&mut self, pose: &mut [Transform], scene: &Scene, reports: &mut [FootReport]) {
        // With no time passing, the springs stay as they are and the legs take up any change.
        if scene.dt > 0.0 {
            let pelvis_weight = if self.poser.can_move_pelvis() { scene.settings.pelvis_weight } else { 0.0 };
            let sprinting = smoothstep(SPRINT[0], SPRINT[1], self.speed / self.scale);
            let give = &FOR_WALKS.lerp(&FOR_SPRINTS, sprinting);
            let leash = Leash {
                from: Vec3::ZERO,
                shift: scene.settings.max_pelvis_shift,
                drop: scene.max_pelvis_drop.min(MOST_DROP * self.scale * (1.0 + sprinting)),
            };
            self.pelvis_offset =
                self.body.update(&mut self.limbs, pelvis_weight, (give, &leash), self.scale, scene.dt);
        }
        self.poser.write_pelvis(self.pelvis_offset, pose);
        for (index, (((leg, stance), limb), report)) in
            self.inputs.iter().zip(&self.limbs).zip(reports).enumerate()
        {
            let solved;
            (solved, report.targets) = limb.pose(leg, *stance, report.targets.toe, self.pelvis_offset);
            self.poser.write_leg(index, &solved, self.pelvis_offset, pose);
            self.solved[index] = LegTargets::at(&solved.pose);
        }
        if self.poser.is_skewed(pose) {
            make_up_for_skew(&mut self.poser, pose, scene.placed, &self.solved);
        }
    }
}
