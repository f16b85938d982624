//! One frame on uneven ground: ask for rays, take their hits, and pose the character.

use crate::lock::springs::Leash;
use glam::{Affine3A, Vec3};

use super::foot::{Fitting, Walker};
use super::gait::{Situation, Timing, Travel};
use super::legs::Legs;
use super::pace::Pace;
use super::trunk::Trunk;
use crate::ground::{Ground, Hit, MOST_SAMPLES, Ray};
use crate::ik::{LegTargets, make_up_for_skew};
use crate::lock::FootReport;
use crate::math::{Transform, horizontal, smoothstep};
use crate::rig::{Character, LegPose, Poser, Sole};
use crate::settings::GroundSettings;

/// Seconds over which the fitting comes and goes.
const FADE: f32 = 0.4;
/// With no foot down, a body is in a jump once its plane rises this fast, or is this far above the ground.
/// In m/s and metres for the reference leg.
const JUMP: [f32; 2] = [1.6, 0.4];

/// Walks one character over uneven ground. A game's frame allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Strider {
    poser: Poser,
    walkers: Vec<Walker>,

    fittings: Vec<Option<Fitting>>,
    solved: Vec<LegTargets>,
    travel: Travel,
    pace: Pace,
    legs: Legs,
    trunk: Trunk,
    situation: Situation,
    /// How far the fitting has faded in, from 0 to 1. A first frame has none to fade from.
    presence: Option<f32>,
}

impl Strider {
    pub fn new(character: &Character) -> Self {
        let (count, scale) = (character.feet.len(), character.scale());
        Self {
            poser: Poser::new(character),
            walkers: Sole::all(character).into_iter().map(Walker::new).collect(),

            fittings: vec![None; count],
            solved: vec![LegTargets::default(); count],
            travel: Travel::new(scale),
            pace: Pace::default(),
            legs: Legs::new(count, scale),
            trunk: Trunk::new(character),
            situation: Situation::default(),
            presence: None,
        }
    }

    /// The most rays that one frame asks for.
    pub fn most_rays(&self) -> usize {
        self.walkers.len() * MOST_SAMPLES
    }

    pub fn reset(&mut self) {
        if self.travel.frames > 0 {
            self.walkers.iter_mut().for_each(Walker::reset);
            (self.travel, self.pace) = (Travel::new(self.travel.scale), Pace::default());
            self.legs.reset();
            self.trunk.reset();
        }
        self.presence = None;
    }

    /// Moves everything that it remembers.
    pub fn translate(&mut self, by: Vec3) {
        self.walkers.iter_mut().for_each(|walker| walker.translate(by));
        (self.travel.pelvis, self.travel.plane) =
            (self.travel.pelvis + horizontal(by), self.travel.plane + by.y);
    }

    /// The share of its travel that the root should make on the next frame.
    pub fn stride(&self) -> f32 {
        1.0 + (self.pace.stride() - 1.0) * self.weight()
    }

    pub fn pelvis_offset(&self) -> Vec3 {
        self.legs.pelvis_offset
    }

    fn weight(&self) -> f32 {
        smoothstep(0.0, 1.0, self.presence.unwrap_or(0.0))
    }

    /// Begins a frame, and says whether there is anything to do in it.
    #[inline]
    pub fn begin(&mut self, situation: Situation) -> bool {
        let change = if situation.plane.is_some() { situation.dt } else { -situation.dt } / FADE;
        let presence =
            self.presence.map_or(f32::from(situation.plane.is_some()), |it| (it + change).clamp(0.0, 1.0));
        // The pelvis comes back a little after the feet.
        let is_idle =
            presence == 0.0 && situation.plane.is_none() && self.legs.pelvis_offset.length_squared() < 1e-9;
        if is_idle {
            self.reset();
        }
        (self.situation, self.presence) = (situation, Some(presence));
        !is_idle
    }

    /// Reads the pose that was solved on the flat, and finds the rays that it needs.
    pub fn survey(
        &mut self,
        pose: &[Transform],
        world_from_model: Affine3A,
        timing: impl Fn(usize) -> Timing,
    ) {
        self.poser.read(|joint| pose[joint], world_from_model);
        self.watch(self.poser.pelvis(), |poser, leg| (poser.leg(leg), timing(leg)));
    }

    fn watch(&mut self, pelvis: Vec3, legs: impl Fn(&Poser, usize) -> (LegPose, Timing)) {
        let Some(plane) = self.situation.plane else { return };
        let travel = &mut self.travel;
        travel.follow(pelvis, plane, &self.situation);
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            let (leg, timing) = legs(&self.poser, index);
            if walker.watch(leg, timing, travel) && travel.way != Vec3::ZERO {
                let ahead = (horizontal(leg.toe) - travel.pelvis).dot(travel.way).max(0.0);
                travel.seen_lead = Some(ahead / travel.velocity.length());
            }
            walker.lay_strip(travel);
        }
    }

    /// Lets each foot choose its rays. They share the `budget`, and each may have two in any case.
    pub fn share_rays(&mut self, mut budget: usize) {
        let count = self.walkers.len();
        // A strip that is new is asked last, and gets what the others leave.
        let (mut waiting, fair) = (count, budget / count.max(1));
        for is_new in [false, true] {
            for walker in self.walkers.iter_mut().filter(|walker| walker.strip.is_new() == is_new) {
                let share = if is_new { budget / waiting } else { fair / 2 + 1 };
                budget = budget.saturating_sub(walker.strip.choose_rays(walker.ball(), share.max(2)));
                waiting -= 1;
            }
        }
    }

    /// The rays of this frame.
    pub fn rays(&self, settings: &GroundSettings) -> impl Iterator<Item = Ray> {
        let asking = self.walkers.iter().filter(|_| self.situation.plane.is_some());
        asking.flat_map(|Walker { strip, .. }| {
            strip.asked().map(|sample| {
                strip.ray(sample, (self.travel.pelvis, self.travel.sure_way()), settings.probe_range)
            })
        })
    }

    /// The rest of a frame, for a bake.
    pub fn fit(
        &mut self,
        (pose, world_from_model): (&mut [Transform], Affine3A),
        timing: impl Fn(usize) -> Timing,
        ground: &dyn Ground,
        settings: &GroundSettings,
        reports: &mut [FootReport],
    ) {
        self.survey(pose, world_from_model, timing);
        self.share_rays(usize::MAX);
        self.advance(&self.rays(settings).map(|ray| ray.cast(ground)).collect::<Vec<_>>(), settings);
        self.pose((pose, world_from_model), settings, reports);
    }

    /// The rest of a frame with no pose to correct, to learn the [`Self::stride`].
    pub fn walk(
        &mut self,
        pelvis: Vec3,
        legs: impl Fn(usize) -> (LegPose, Timing),
        ground: &dyn Ground,
        settings: &GroundSettings,
    ) {
        self.watch(pelvis, |_, leg| legs(leg));
        self.share_rays(usize::MAX);
        self.advance(&self.rays(settings).map(|ray| ray.cast(ground)).collect::<Vec<_>>(), settings);
    }

    /// Takes one answer for each ray, and carries the feet on.
    pub fn advance(&mut self, mut hits: &[Option<Hit>], settings: &GroundSettings) {
        if self.situation.plane.is_none() {
            return;
        }
        let mut has_moved = false;
        for Walker { strip, .. } in &mut self.walkers {
            let own;
            (own, hits) = hits.split_at(strip.asked().count());
            has_moved |= !strip.take(own);
        }
        self.travel.is_airborne = self.situation.is_airborne || self.has_jumped();
        let follows = self.situation.withheld.is_some();
        self.pace.update(&mut self.walkers, &self.travel, settings, follows);
        self.travel.stride = self.pace.foreseen(&self.travel, follows);
        for (walker, fitting) in self.walkers.iter_mut().zip(&mut self.fittings) {
            walker.advance(&self.travel, settings);
            *fitting = Some(walker.fitting());
            if has_moved {
                walker.strip.forget();
            }
        }
        self.trunk.follow(self.travel.way, self.pace.grade, settings.lean, self.travel.dt);
    }

    /// For a game that does not say.
    fn has_jumped(&self) -> bool {
        let Travel { plane, climbed, dt, scale, is_airborne, .. } = self.travel;
        let height = |walker: &Walker| match is_airborne && walker.is_out_of_range() {
            true => f32::MAX,
            false => plane - walker.strip.under(walker.ball()).height,
        };
        let height = self.walkers.iter().map(height).fold(f32::MAX, f32::min);
        !self.walkers.iter().any(|walker| walker.timing.is_down())
            && (climbed > JUMP[0] * scale.sqrt() * dt
                || height > if is_airborne { 0.0 } else { JUMP[1] * scale })
    }

    /// Corrects the pose that was surveyed, and the `reports` on it.
    pub fn pose(
        &mut self,
        (pose, world_from_model): (&mut [Transform], Affine3A),
        settings: &GroundSettings,
        reports: &mut [FootReport],
    ) {
        let weight = self.weight();
        for (index, (walker, fitting)) in self.walkers.iter().zip(&self.fittings).enumerate() {
            let Some(fitting) = fitting else { return };
            let times = [walker.left, walker.aloft];
            self.legs.aim(index, self.poser.leg(index), fitting, weight * walker.timing.weight, times);
        }
        let pelvis_weight = if self.poser.can_move_pelvis() { self.situation.pelvis_weight } else { 0.0 };
        let leash = Leash {
            from: self.situation.moved,
            shift: self.situation.max_pelvis_shift,
            drop: settings.max_pelvis_drop,
        };
        self.legs.update(
            leash,
            pelvis_weight,
            self.travel.jolted * weight * f32::from(!self.travel.is_airborne),
            self.situation.dt,
        );
        self.poser.write_pelvis(self.legs.pelvis_offset, pose);
        for (index, report) in reports.iter_mut().enumerate() {
            let (solved, targets) = self.legs.pose(index);
            self.poser.write_leg(index, &solved, self.legs.pelvis_offset, pose);
            self.solved[index] = LegTargets::at(&solved.pose);
            let probes = self.fittings[index].map(|it| it.probes).filter(|_| self.situation.plane.is_some());
            *report = moved(
                report,
                &self.poser.leg(index),
                &solved.pose,
                FootReport { targets, probes, ..*report },
            );
        }
        if self.poser.is_skewed(pose) {
            make_up_for_skew(&mut self.poser, pose, world_from_model, &self.solved);
        }
        self.trunk.write(weight, pose, world_from_model);
    }
}

/// `fitted`, with the anchors of the `flat` report carried from the foot as it `was` to where it is `now`.
fn moved(flat: &FootReport, was: &LegPose, now: &LegPose, fitted: FootReport) -> FootReport {
    let axes = |leg: &LegPose| glam::Mat3::from_cols(leg.sole_across(), leg.sole_up, leg.sole_forward);
    FootReport {
        anchor: flat.anchor.map(|anchor| anchor + fitted.targets.toe - was.toe),
        heel_anchor: flat
            .heel_anchor
            .map(|ankle| now.ankle + axes(now) * (axes(was).transpose() * (ankle - was.ankle))),
        ..fitted
    }
}
