//! The `runtime` method.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::body::{Body, Limb};
use super::foot::{Step, ToeLock};
use super::shins::Parting;
use super::sole::{SoleLock, SoleStep};
use super::terrain::{GroundFollower, firmness};
use super::{ContactInput, RuntimeSettings, SoleInput};
use crate::base::math::{Transform, ease, from_plan, horizontal};
use crate::body::ik::{HeelLever, Hinge, LegGoal, LegTargets, Stance, make_up_for_skew, solve_leg};
use crate::body::rig::{Character, Foot, LegPose, Poser, Sole};
use crate::contact::report::FootReport;
use crate::ground::{Footing, GroundSettings, Surveyor, pelvis_drop};

/// On uneven ground, how far a heel lifts before the pelvis sinks, in radians.
const HEEL_LIFT: f32 = 0.12;

/// In metres for the reference leg.
const SHIN_GAP: f32 = 0.08;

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
        let share = ease(dt, Self::MEMORY);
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

/// What holding a whole sole does to a foot on one frame.
#[derive(Clone, Copy)]
struct Seating {
    stance: Stance,
    /// How far the toe goes for the heel to stay.
    roll: Vec3,
    /// How firmly the heel and the toe are held.
    weights: [f32; 2],
}

/// What placing one foot needs.
struct Placing<'a> {
    leg: LegPose,
    contact: ContactInput,
    seating: Option<Seating>,
    pelvis_velocity: Vec2,
    dt: f32,
    footing: Option<Footing<'a>>,
}

/// Locks one character's feet, a frame at a time. It allocates nothing once made.
#[derive(Clone, Debug)]
pub struct FootLock {
    /// May be changed between frames.
    pub settings: RuntimeSettings,
    /// For [`Self::update_on`]. May be changed between frames.
    pub ground_settings: GroundSettings,
    /// How far apart [`Self::update_soles`] keeps the shins, in metres. May be changed between frames.
    pub shin_gap: f32,
    poser: Poser,
    feet: Vec<Foot>,
    followers: Vec<GroundFollower>,
    /// How far the pelvis is lowered to reach the ground, eased twice over.
    drop: Option<[f32; 2]>,
    scale: f32,
    toes: Vec<ToeLock>,
    soles: Vec<(Sole, SoleLock)>,
    parting: Parting,
    limbs: Vec<Limb>,
    inputs: Vec<(LegPose, Stance)>,
    reports: Vec<FootReport>,
    /// Where each foot was put.
    solved: Vec<LegTargets>,
    body: Body,
    ground: GroundFit,
    /// The animated pelvis on the last frame, and its horizontal velocity.
    last_pelvis: Option<(Vec3, Vec2)>,
    pelvis_offset: Vec3,
}

impl FootLock {
    /// A lock for `character`, with `settings` in real metres for its legs.
    pub fn new(character: &Character, settings: RuntimeSettings) -> Self {
        let legs = character.feet.len();
        Self {
            settings,
            poser: Poser::new(character),
            scale: character.scale(),
            toes: vec![ToeLock::default(); legs],
            soles: Sole::all(character).into_iter().map(|sole| (sole, SoleLock::default())).collect(),
            shin_gap: SHIN_GAP * character.scale(),
            parting: Parting::default(),
            limbs: vec![Limb::default(); legs],
            inputs: vec![Default::default(); legs],
            ground_settings: GroundSettings::default(),
            feet: character.feet.clone(),
            followers: vec![GroundFollower::default(); legs],
            drop: None,
            reports: vec![FootReport::default(); legs],
            solved: vec![LegTargets::default(); legs],
            body: Body::default(),
            ground: GroundFit::default(),
            last_pelvis: None,
            pelvis_offset: Vec3::ZERO,
        }
    }

    /// Forgets every anchor, as after a cut or a short teleport.
    pub fn reset(&mut self) {
        self.toes.fill(ToeLock::default());
        self.soles.iter_mut().for_each(|(_, lock)| *lock = SoleLock::default());
        self.parting = Parting::default();
        self.limbs.fill(Limb::default());
        self.followers.fill(GroundFollower::default());
        self.reports.fill(FootReport::default());
        (self.body, self.ground, self.last_pelvis, self.drop) = Default::default();
    }

    /// Corrects the animated `pose`, `dt` seconds after the last one, by holding its toes, and reports on
    /// each foot. [`Self::update_soles`] holds the heels too.
    ///
    /// `world_from_model` places the skeleton in a world of metres with Y up. `contacts` has one
    /// entry for each leg; a leg without one is free.
    pub fn update(
        &mut self,
        pose: &mut [Transform],
        world_from_model: Affine3A,
        contacts: &[ContactInput],
        dt: f32,
    ) -> &[FootReport] {
        self.update_on(pose, world_from_model, contacts, dt, None)
    }

    /// Like [`Self::update`], and with a `footing` it also puts the feet on the ground.
    pub fn update_on(
        &mut self,
        pose: &mut [Transform],
        world_from_model: Affine3A,
        contacts: &[ContactInput],
        dt: f32,
        footing: Option<Footing>,
    ) -> &[FootReport] {
        let (dt, pelvis_velocity) = self.begin(pose, world_from_model, dt);
        for index in 0..self.toes.len() {
            let (leg, contact) = (self.poser.leg(index), contacts.get(index).copied().unwrap_or_default());
            self.place_foot(index, Placing { leg, contact, seating: None, pelvis_velocity, dt, footing });
        }
        self.pose_legs(pose, world_from_model, dt, (footing.is_some(), false));
        &self.reports
    }

    /// Like [`Self::update_on`], but it holds whole soles: a heel or toe that is down stays still and on its
    /// surface, a flat foot does not spin, and neither goes into the floor.
    ///
    /// Without a `footing`, that floor is the level plane through the model's origin.
    pub fn update_soles(
        &mut self,
        pose: &mut [Transform],
        world_from_model: Affine3A,
        soles: &[SoleInput],
        dt: f32,
        footing: Option<Footing>,
    ) -> &[FootReport] {
        let (dt, pelvis_velocity) = self.begin(pose, world_from_model, dt);
        let is_first = self.toes.iter().any(ToeLock::is_new);
        let plane_height = footing.map_or(world_from_model.translation.y, |footing| footing.plane_height);
        for index in 0..self.toes.len() {
            let (leg, input) = (self.poser.leg(index), &soles.get(index).copied().unwrap_or_default());
            let ((sole, lock), is_replanting) = (&mut self.soles[index], self.toes[index].is_replanting());
            let (scale, settings) = (self.scale, &self.settings);
            let (stance, roll) = lock.update(&SoleStep {
                leg: &leg,
                sole,
                input,
                plane_height,
                is_replanting,
                dt,
                scale,
                settings,
            });
            let seating = Some(Seating { stance, roll, weights: lock.weights() });
            self.place_foot(
                index,
                Placing { leg, contact: input.either(), seating, pelvis_velocity, dt, footing },
            );
        }
        self.parting.keep_apart(&self.inputs, &mut self.reports, &mut self.limbs, self.shin_gap, dt);
        self.pose_legs(pose, world_from_model, dt, (footing.is_some(), true));
        for (((sole, lock), report), (leg, stance)) in
            self.soles.iter_mut().zip(&mut self.reports).zip(&self.inputs)
        {
            let heel = report.targets.heel + stance.tilt * (sole.heel(leg) - leg.heel);
            lock.report(report, heel, is_first);
        }
        &self.reports
    }

    /// Takes in the pose, and gives the time step to use and the pelvis's horizontal velocity.
    #[inline]
    fn begin(&mut self, pose: &[Transform], world_from_model: Affine3A, dt: f32) -> (f32, Vec2) {
        let dt = if dt > 1e-5 { dt } else { 0.0 };
        self.poser.read(|joint| pose[joint], world_from_model);
        (dt, self.follow_pelvis(dt))
    }

    /// Steps the body's springs toward the feet's targets, and writes the result.
    fn pose_legs(
        &mut self,
        pose: &mut [Transform],
        world_from_model: Affine3A,
        dt: f32,
        (is_on_ground, holds_soles): (bool, bool),
    ) {
        let drop = if is_on_ground { self.follow_drop(dt) } else { 0.0 };
        // With no time passing, the springs stay as they are and the legs take up any change.
        if dt > 0.0 {
            let pelvis_weight = if self.poser.can_move_pelvis() { self.settings.pelvis_weight } else { 0.0 };
            self.pelvis_offset =
                self.body.update(&mut self.limbs, pelvis_weight, holds_soles, self.scale, dt)
                    - Vec3::Y * drop;
        }

        self.poser.write_pelvis(self.pelvis_offset, pose);
        for (index, ((&(leg, stance), limb), report)) in
            self.inputs.iter().zip(&self.limbs).zip(&mut self.reports).enumerate()
        {
            let toe = report.targets.toe;
            let heel = toe + limb.arm();
            // A foot falls short along its leg, but is never pushed down it into the floor.
            let miss = if limb.miss().y > 0.0 { limb.miss() } else { Vec3::ZERO };
            // A held foot that falls short points at its anchor; a free one keeps its shape.
            let goal = LegGoal {
                pelvis_offset: self.pelvis_offset,
                bend_change: limb.bend(),
                heel: heel + miss,
                toe: toe + miss * (1.0 - limb.weight),
                stance,
            };
            let solved = solve_leg(&leg, &limb.hinge, &goal);
            self.poser.write_leg(index, &solved, self.pelvis_offset, pose);
            report.targets = LegTargets { heel, toe, toe_end: toe + solved.pose.toe_end - solved.pose.toe };
            self.solved[index] = LegTargets::at(&solved.pose);
        }
        if self.poser.is_skewed(pose) {
            make_up_for_skew(&mut self.poser, pose, world_from_model, &self.solved);
        }
    }

    /// Finds one toe's target, and readies its limb for the body's springs.
    #[inline]
    fn place_foot(&mut self, index: usize, placing: Placing) {
        let Placing { leg: animated, mut contact, seating, pelvis_velocity, dt, footing } = placing;
        let leg = seating.map_or(animated, |seating| seating.stance.placed(&animated));
        let (scale, travel) = (self.scale, from_plan(pelvis_velocity));
        let surveyor = footing.map(|footing| Surveyor {
            footing,
            foot: &self.feet[index],
            settings: &self.ground_settings,
            scale,
        });
        let (follower, report) = (&mut self.followers[index], &mut self.reports[index]);
        if let Some(surveyor) = &surveyor {
            contact.landing_offset += follower.aim(surveyor, &leg, report, contact, travel, dt);
        }
        let ground_velocity = self.ground.velocity(pelvis_velocity, scale);
        *report = self.toes[index].update(&Step {
            leg: &leg,
            contact,
            roll: seating.map_or(Vec3::ZERO, |seating| seating.roll),
            ground_velocity,
            dt,
            scale,
            settings: &self.settings,
        });
        if let Some(velocity) = self.toes[index].planted_velocity() {
            self.ground.add(pelvis_velocity, velocity.xz(), dt);
        }
        let [heel_weight, toe_weight] = seating.map_or([0.0, 1.0], |seating| seating.weights);
        let fitted = surveyor
            .map(|surveyor| follower.follow(&surveyor, (&leg, toe_weight), report, contact, travel, dt));
        let stance = match seating {
            Some(Seating { stance, .. }) => fitted.map_or(stance, |fitted| fitted.after(&stance)),
            None => fitted.unwrap_or_default(),
        };
        let leg = animated;
        report.animated_toe = leg.toe;
        let is_stepping_on = footing.is_some() && report.is_locked();
        let weight = if is_stepping_on { firmness(report) } else { report.weight };
        let limb = &mut self.limbs[index];
        (limb.hinge, limb.lever) =
            (Hinge::new(leg.hip, leg.knee, leg.heel, leg.knee_axis), HeelLever::new(&stance.tilted(&leg)));
        (limb.toe_to_hip, limb.weight, limb.start_bend) =
            ((leg.hip - report.targets.toe).into(), weight, limb.hinge.bend());
        limb.heel_weight = heel_weight;
        self.inputs[index] = (leg, stance);
    }

    /// Lowers the pelvis as far as the lowest foot needs, and bends the knees that this shortens.
    fn follow_drop(&mut self, dt: f32) -> f32 {
        let heel = |(leg, stance): &(LegPose, Stance)| stance.tilted(leg).heel + Vec3::Y * stance.rise;
        let limit = if self.poser.can_move_pelvis() { self.ground_settings.max_pelvis_drop } else { 0.0 };
        // A plant that was moved to fit the ground is further to reach; a sliding one is the springs' work.
        let moved = |leg: usize| {
            horizontal(self.reports[leg].targets.toe - self.inputs[leg].0.toe)
                .clamp_length_max(self.followers[leg].shift().length())
        };
        let needed = self
            .inputs
            .iter()
            .enumerate()
            .map(|(leg, input)| pelvis_drop(&input.0, heel(input) + 0.5 * moved(leg), HEEL_LIFT))
            .fold(0.0, f32::max)
            .min(limit);
        let [rough, eased] = self.drop.get_or_insert([needed; 2]);
        // Sinking cannot wait; rising again can.
        *rough += (needed - *rough) * ease(dt, if needed > *rough { 0.015 } else { 0.12 });
        *eased += (*rough - *eased) * ease(dt, 0.035);
        for (limb, input) in self.limbs.iter_mut().zip(&self.inputs) {
            limb.toe_to_hip.y -= *eased;
            limb.start_bend =
                limb.hinge.bend_for(heel(input) - input.0.hip + Vec3::Y * *eased).max(limb.hinge.bend());
        }
        *eased
    }

    /// How far the last update moved the pelvis, in world space.
    pub fn pelvis_offset(&self) -> Vec3 {
        self.pelvis_offset
    }

    /// The pelvis's horizontal velocity. Starts afresh after a teleport.
    fn follow_pelvis(&mut self, dt: f32) -> Vec2 {
        let pelvis = self.poser.pelvis();
        let velocity = match self.last_pelvis {
            Some((last, velocity)) if pelvis.distance(last) <= self.settings.teleport_distance => {
                if dt > 0.0 { (pelvis - last).xz() / dt } else { velocity }
            }
            _ => {
                self.reset();
                self.pelvis_offset = Vec3::ZERO;
                Vec2::ZERO
            }
        };
        self.last_pelvis = Some((pelvis, velocity));
        velocity
    }
}
