//! A game loop around the runtime lock.

use std::sync::Arc;

use footlock::bake::Take;
use footlock::glam::{Affine3A, Vec3};
use footlock::ground::{Hit, Ray};
use footlock::internals::rig::Poser;
use footlock::lock::{FeetInput, FootLock, FootReport, FrameInput, SoleInput};
use footlock::math::Transform;
use footlock::rig::LegPose;

use crate::subject::Subject;

pub const DT: f32 = 1.0 / 60.0;

/// Plays one of the demo's loops.
#[derive(Clone)]
pub struct Player {
    pub take: Arc<Take>,
    pub lock: FootLock,
    pub soles: [Vec<SoleInput>; 2],
}

/// One frame, in the world.
#[derive(Clone)]
pub struct Shown {
    pub pose: Vec<Transform>,
    pub animated: [LegPose; 2],
    pub legs: [LegPose; 2],
    pub reports: Vec<FootReport>,
}

impl Player {
    pub fn new(clip: &str, root_scale: f32) -> Self {
        let (take, settings) = Subject::demo(clip).set("motion.root_scale", root_scale).prepare();
        let (lock, soles) =
            (FootLock::new(&take.character, settings.runtime), [0, 1].map(|leg| take.sole_inputs(leg)));
        Self { take, lock, soles }
    }

    /// The animated pose, where its own travel puts it, and its contacts.
    pub fn animate(&self, tick: usize) -> (Vec<Transform>, Affine3A, [SoleInput; 2]) {
        let (frame, travel) = self.take.wrap(tick as f64);
        let frame = frame as usize;
        let placed = Affine3A::from_translation(travel) * self.take.world_from_model(frame);
        (self.take.clip.pose(frame), placed, self.soles.each_ref().map(|soles| soles[frame]))
    }

    /// A frame on the flat, with whatever `change` does to its input.
    pub fn play<'a>(&mut self, tick: usize, change: impl FnOnce(&mut FrameInput<'a>)) -> Shown {
        self.play_on(tick, |_| None, change)
    }

    /// A frame over ground whose `height` is known at each point. `change` must give it a plane to be used.
    pub fn play_on<'a>(
        &mut self,
        tick: usize,
        height: impl Fn(Vec3) -> Option<f32>,
        change: impl FnOnce(&mut FrameInput<'a>),
    ) -> Shown {
        let (mut pose, placed, soles) = self.animate(tick);
        let mut input = FrameInput::new(placed, FeetInput::Soles(&[]), DT);
        change(&mut input);
        // The contacts live shorter than what `change` may have lent.
        let mut input: FrameInput = input;
        if input.feet == FeetInput::Soles(&[]) {
            input.feet = FeetInput::Soles(&soles);
        }
        let animated = self.legs(&pose, input.world_from_model);
        let reports = self.lock.update_frame(&mut pose, &input, |ray| cast(ray, &height)).unwrap().to_vec();
        Shown { legs: self.legs(&pose, input.world_from_model), pose, animated, reports }
    }

    pub fn legs(&self, pose: &[Transform], world_from_model: Affine3A) -> [LegPose; 2] {
        let mut poser = Poser::new(&self.take.character);
        poser.read(|joint| pose[joint], world_from_model);
        [poser.leg(0), poser.leg(1)]
    }
}

/// A ray cast on ground that is made of level pieces.
pub fn cast(ray: &Ray, height: impl Fn(Vec3) -> Option<f32>) -> Option<Hit> {
    let height = height(ray.from).filter(|height| (0.0..=ray.length).contains(&(ray.from.y - height)))?;
    Some(Hit { height, normal: Vec3::Y })
}

/// The furthest apart that any joint of two pairs of legs is, in metres.
pub fn apart(a: &[LegPose; 2], b: &[LegPose; 2]) -> f32 {
    let gaps =
        a.iter().zip(b).flat_map(|(a, b)| [a.hip - b.hip, a.knee - b.knee, a.ankle - b.ankle, a.toe - b.toe]);
    gaps.map(Vec3::length).max_by(f32::total_cmp).unwrap()
}

/// The most that the correction of a hip or a toe changes from one frame to the next, in metres.
pub fn largest_snap(frames: &[Shown]) -> f32 {
    let corrections = |it: &Shown| {
        [0, 1].map(|leg| [it.legs[leg].toe - it.animated[leg].toe, it.legs[leg].hip - it.animated[leg].hip])
    };
    let snap = |pair: &[Shown]| {
        let [before, after] = [&pair[0], &pair[1]].map(corrections);
        (0..4)
            .map(|index| before[index / 2][index % 2].distance(after[index / 2][index % 2]))
            .fold(0.0, f32::max)
    };
    frames.windows(2).map(snap).fold(0.0, f32::max)
}
