//! A character steered as in a game: idle, walk and run blended by speed, with the lock live.

// It is public only to our own tests.
#![allow(missing_docs)]

mod gait;

use crate::lock::ClipContacts;
use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::{Clip, Part};
use crate::bake::Staged;
use crate::footing::{ByPart, Contacts};
use crate::ground::Ground;
use crate::lock::{ContactInput, FeetInput, FootLock, FootReport, FrameInput, SoleInput};
use crate::math::{Transform, ease, horizontal, mean};
use crate::rig::{Character, Poser, Sole};
use crate::settings::{Hold, Settings};
use crate::terrain::TerrainChoice;
use crate::terrain::following::Following;
pub use gait::Gait;

/// The game's fixed time step, in seconds.
pub const STEP: f32 = 1.0 / 60.0;
/// Only the last five minutes can be kept.
const MAX_FRAMES: usize = 5 * 60 * 60;
/// Steps that the trails and the running figure cover.
const RECENT_FRAMES: usize = 180;
/// Seconds in which speed and turning get most of the way to what is asked.
const RESPONSE: f32 = 0.3;
/// Likewise for the root's height over uneven ground.
const CLIMB_RESPONSE: f32 = 0.2;
/// In radians a second.
const TURN_RATE: f32 = 2.2;

/// The keys that are down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    pub goes: bool,
    pub runs: bool,
    /// 1 is to the left.
    pub turn: f32,
}

/// The character on one step, with or without the lock.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub pose: Vec<Transform>,
    /// For each leg, its heel and its toe on recent steps, and whether each should have been still.
    pub trails: Vec<[VecDeque<(Vec3, bool)>; 2]>,
}

impl Outcome {
    /// The mean speed of planted heels and toes on recent steps, in cm/s.
    pub fn slide(&self) -> Option<f32> {
        let steps = self.trails.iter().flatten().flat_map(|trail| trail.iter().zip(trail.iter().skip(1)));
        mean(steps.filter(|(a, b)| a.1 && b.1).map(|(a, b)| 100.0 * horizontal(b.0 - a.0).length() / STEP))
    }
}

pub struct Drive {
    character: Arc<Character>,
    /// Idle, walk, then run if there is one.
    gaits: Vec<Gait>,
    lock: FootLock,
    poser: Poser,
    soles: Vec<Sole>,
    /// 0 is idle, 1 walk and 2 run.
    blend: f32,
    turning: f32,
    heading: f32,
    strides: f64,
    seconds: f64,
    /// The point under the character on the gaits' own flat floor.
    position: Vec3,
    /// How far uneven ground has raised that floor.
    lift: f32,
    pub ground: Option<Arc<dyn Ground>>,
    following: Option<Following>,
    pub is_locking: bool,
    /// Whether the lock holds heels too, as it does when the gaits have their contacts.
    pub holds_soles: bool,
    /// As animated, then as locked.
    pub outcomes: [Outcome; 2],
    pub reports: Vec<FootReport>,
    /// The animated pose on each step, and whether each heel and toe was down.
    history: VecDeque<(Vec<Transform>, Vec<[bool; 2]>)>,
}

impl Drive {
    pub fn new(character: Arc<Character>, gaits: Vec<Gait>, settings: &Settings) -> Result<Self, String> {
        if gaits.get(1).is_none_or(|walk| walk.velocity.length() < 0.05 * character.scale()) {
            return Err("The walk does not get anywhere, so it cannot be driven.".to_owned());
        }
        let outcome = Outcome { pose: Vec::new(), trails: vec![Default::default(); character.feet.len()] };
        let mut drive = Self {
            lock: FootLock::new(&character, settings.runtime),
            poser: Poser::new(&character),
            soles: Sole::all(&character),
            holds_soles: false,
            position: gaits[0].center,
            character,
            gaits,
            lift: 0.0,
            blend: 0.0,
            turning: 0.0,
            heading: 0.0,
            strides: 0.0,
            seconds: 0.0,
            ground: None,
            following: None,
            is_locking: true,
            outcomes: [outcome.clone(), outcome],
            reports: Vec::new(),
            history: VecDeque::new(),
        };
        drive.step(Steering::default(), settings);
        Ok(drive)
    }

    /// The two gaits being blended, and the second one's share.
    fn blended(&self) -> ([usize; 2], f32) {
        let lower = (self.blend as usize).min(self.gaits.len() - 2);
        ([lower, lower + 1], self.blend - lower as f32)
    }

    /// In the gaits' own space, before the root scale.
    fn velocity(&self) -> Vec3 {
        let ([lower, upper], share) = self.blended();
        self.gaits[lower].velocity.lerp(self.gaits[upper].velocity, share)
    }

    /// Puts it on the ground that `take` is on, which is `choice`. Generated ground then follows it.
    pub fn stand_on(&mut self, choice: &TerrainChoice, take: &Staged) {
        if self.following.as_ref().is_none_or(|following| following.choice != *choice) {
            (self.following, self.ground) =
                (Following::new(choice, take), take.terrain.as_ref().map(|laid| laid.ground.clone()));
        }
    }

    pub fn step(&mut self, steering: Steering, settings: &Settings) {
        let (from, stride_seconds) = (self.position, self.steer(steering, settings.motion.root_scale));
        let withheld = (self.position - from) * (1.0 - self.lock.stride());
        self.position -= withheld;
        let place = self.place();
        if let Some(following) = &mut self.following {
            following.follow(place);
            self.ground = following.terrain.clone().map(|terrain| terrain as _);
        }
        let ground = self.ground.clone();
        let ground = ground.as_deref();
        self.follow_ground(ground);
        let (mut pose, mut soles) = self.animate(stride_seconds);
        self.poser.read(|joint| pose[joint], self.character.world_from_model);
        for (leg, sole) in soles.iter_mut().enumerate() {
            *sole = gait::measured_from(*sole, &self.soles[leg], &self.poser.leg(leg), self.position.y);
        }
        let down: Vec<_> = soles.iter().map(|it| [it.heel.in_contact, it.toe.in_contact]).collect();
        self.record(0, &pose, &down);
        if self.history.len() == MAX_FRAMES {
            self.history.pop_front();
        }
        self.history.push_back((pose.clone(), down.clone()));

        (self.lock.settings, self.lock.ground_settings) = (settings.runtime, settings.ground);
        self.lock.shin_gap = settings.hold.shin_gap;
        let holds_soles = settings.hold.part == Hold::Sole && self.knows_heels();
        if std::mem::replace(&mut self.holds_soles, holds_soles) != holds_soles {
            self.lock.reset();
        }
        self.reports.clear();
        if self.is_locking {
            let toe = |&SoleInput { toe, .. }| ContactInput {
                in_contact: toe.in_contact,
                time_to_contact: toe.time_to_contact,
                landing_offset: Vec3::ZERO,
            };
            let toes: Vec<ContactInput> = soles.iter().map(toe).collect();
            let feet = if holds_soles { FeetInput::Soles(&soles) } else { FeetInput::Toes(&toes) };
            let mut input = FrameInput::new(self.world_from_model(), feet, STEP);
            input.withheld_travel = Some(withheld);
            input.plane_height = ground.map(|_| self.place().y);
            let reports = self.lock.update_frame(&mut pose, &input, |ray| ray.cast(ground?));
            self.reports.extend(reports.into_iter().flatten());
        } else {
            self.lock.reset();
        }
        self.record(1, &pose, &down);
    }

    /// Whether every gait has contacts for its heels.
    pub fn knows_heels(&self) -> bool {
        self.gaits.iter().all(|gait| gait.holds_soles)
    }

    /// The ground under the character.
    pub fn place(&self) -> Vec3 {
        self.position + Vec3::Y * self.lift
    }

    /// Places the poses of [`Self::outcomes`].
    pub fn world_from_model(&self) -> Affine3A {
        Affine3A::from_translation(Vec3::Y * self.lift) * self.character.world_from_model
    }

    /// Eases the root toward the ground that it is about to reach, so that it neither jumps nor lags.
    fn follow_ground(&mut self, ground: Option<&dyn Ground>) {
        let ahead = self.place()
            + Quat::from_rotation_y(self.heading) * self.velocity() * self.lock.stride() * CLIMB_RESPONSE;
        let reach = 2.0 * self.character.leg_length;
        let hit = ground.and_then(|ground| ground.probe(ahead, reach, 10.0 * reach));
        let wanted = hit.map_or(0.0, |hit| hit.height - self.position.y);
        self.lift += (wanted - self.lift) * ease(STEP, CLIMB_RESPONSE);
    }

    /// Moves the root, and returns how long a stride now takes.
    fn steer(&mut self, steering: Steering, root_scale: f32) -> f32 {
        let fastest = (self.gaits.len() - 1) as f32;
        let wanted = f32::from(steering.goes) * if steering.runs { fastest } else { 1.0 };
        let share = ease(STEP, RESPONSE);
        self.blend += (wanted - self.blend) * share;
        self.turning += (steering.turn * TURN_RATE - self.turning) * 3.0 * share;
        self.heading += self.turning * STEP;
        self.position += Quat::from_rotation_y(self.heading) * self.velocity() * root_scale * STEP;

        // Slower than a walk, the stride shortens and keeps its pace.
        let ([lower, upper], share) = self.blended();
        let [from, to] = [lower.max(1), upper].map(|gait| self.gaits[gait].stride_seconds());
        let stride_seconds = from + (to - from) * share;
        self.strides += f64::from(STEP / stride_seconds);
        self.seconds += f64::from(STEP);
        stride_seconds
    }

    fn frame_of(&self, gait: usize) -> f64 {
        let idle_strides = self.seconds / f64::from(self.gaits[0].stride_seconds());
        self.gaits[gait].frame_after(if gait == 0 { idle_strides } else { self.strides })
    }

    /// The blended pose, with the root's place in it, and its contacts.
    fn animate(&self, stride_seconds: f32) -> (Vec<Transform>, Vec<SoleInput>) {
        let (pair, share) = self.blended();
        let [(lower, from), (upper, to)] = pair.map(|gait| (&self.gaits[gait], self.frame_of(gait)));
        let (skeleton, world_from_model) = (self.character.skeleton(), self.character.world_from_model);
        let blend = |joint| lower.local(joint, from).lerp(&upper.local(joint, to), share);
        let mut pose: Vec<_> = (0..skeleton.joints.len()).map(blend).collect();

        let placed = Affine3A::from_rotation_translation(Quat::from_rotation_y(self.heading), self.position)
            * Affine3A::from_translation(-lower.center.lerp(upper.center, share));
        let (_, turn, shift) =
            (world_from_model.inverse() * placed * world_from_model).to_scale_rotation_translation();
        if let Some(root) = self.character.rig().pelvis.and_then(|pelvis| skeleton.lineage(pelvis).last()) {
            let local = &mut pose[root];
            (local.translation, local.rotation) =
                (turn * local.translation + shift, (turn * local.rotation).normalize());
        }

        let mut soles = vec![SoleInput::default(); self.character.feet.len()];
        let playing =
            [lower.playing(from, stride_seconds, 1.0 - share), upper.playing(to, stride_seconds, share)];
        ClipContacts::blend(playing.into_iter(), &mut soles);
        for (leg, sole) in soles.iter_mut().enumerate() {
            let own = SoleInput { never_steps: !self.holds_soles, ..*sole };
            *sole = gait::with_heights(own, [lower.sole(leg, from), upper.sole(leg, to)], share);
        }
        (pose, soles)
    }

    fn record(&mut self, outcome: usize, pose: &[Transform], down: &[[bool; 2]]) {
        let (world_from_model, outcome) = (self.world_from_model(), &mut self.outcomes[outcome]);
        pose.clone_into(&mut outcome.pose);
        self.poser.read(|joint| pose[joint], world_from_model);
        for (leg, trails) in outcome.trails.iter_mut().enumerate() {
            let pose = self.poser.leg(leg);
            for ((trail, place), is_down) in
                trails.iter_mut().zip([self.soles[leg].heel(&pose), pose.toe]).zip(down[leg])
            {
                if trail.len() == RECENT_FRAMES {
                    trail.pop_front();
                }
                trail.push_back((place, is_down));
            }
        }
    }

    /// What was driven, before the lock, with the contacts that the lock was given.
    pub fn clip(&self) -> Clip {
        let poses: Vec<_> = self.history.iter().map(|(pose, _)| pose.clone()).collect();
        let mut contacts = ByPart::<Contacts>::default();
        for (index, part) in Part::SOLE.into_iter().enumerate() {
            let down = |leg: usize| self.history.iter().map(|(_, down)| down[leg][index]).collect();
            contacts[part] =
                Contacts::from_flags(&(0..self.character.feet.len()).map(down).collect::<Vec<_>>());
        }
        let (rig, frame_time) = (self.character.rig(), 1.0 / f64::from(STEP.recip().round()));
        Clip {
            marks: Some(contacts.to_marks(rig, frame_time)),
            ..Clip::from_poses("Drive", &poses, frame_time)
        }
    }
}
