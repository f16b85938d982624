//! Scores a fix against a clean clip, with labels that the contact model has no say in.

use footlock::bake::Bake;
use footlock::glam::Vec3;
use footlock::internals::math::{horizontal, mean};
use footlock::internals::rig::Sole;
use footlock::settings::Method;

use crate::subject::Subject;

pub struct Truth {
    pub clean: Bake,
    /// For each of [`points`] and each frame: whether it is on the floor, and still until the next.
    down: Vec<Vec<bool>>,
}

/// The path of each leg's heel, then its ball.
pub fn points(bake: &Bake) -> Vec<Vec<Vec3>> {
    let of_leg = |(track, sole): (&Vec<_>, Sole)| {
        [Sole::heel, Sole::ball].map(|point| track.iter().map(|pose| point(&sole, pose)).collect())
    };
    bake.tracks.legs.iter().zip(Sole::all(&bake.take.character)).flat_map(of_leg).collect()
}

impl Truth {
    pub fn of(subject: &Subject) -> Self {
        let clean = subject.bake(Method::None);
        let rests =
            |pair: &[Vec3]| pair[0].y < 0.01 && pair[0].distance(pair[1]) < 0.03 * clean.tracks.frame_time;
        let down: Vec<Vec<bool>> =
            points(&clean).iter().map(|path| path.windows(2).map(rests).collect()).collect();
        Self { clean, down }
    }

    fn mean_while_down(&self, bake: &Bake, part: usize, value: impl Fn(Vec3, Vec3) -> f32) -> f32 {
        let (paths, mut values) = (points(bake), Vec::new());
        for (path, down) in paths.iter().zip(&self.down).skip(part).step_by(2) {
            let steps = path.windows(2).zip(down).filter(|(_, down)| **down);
            values.extend(steps.map(|(pair, _)| value(pair[0], pair[1])));
        }
        mean(values).expect("the clean clip never has that part down")
    }

    /// The mean speed of heels, and of balls, in cm/s.
    pub fn slides(&self, bake: &Bake) -> [f32; 2] {
        let speed = |now: Vec3, next: Vec3| 100.0 * horizontal(next - now).length() / bake.tracks.frame_time;
        [0, 1].map(|part| self.mean_while_down(bake, part, speed))
    }

    pub fn slide(&self, bake: &Bake) -> f32 {
        self.slides(bake).into_iter().fold(0.0, f32::max)
    }

    /// The mean distance of a ball that is down from their mean height, in cm.
    pub fn hover(&self, bake: &Bake) -> f32 {
        let floor = self.mean_while_down(bake, 1, |now, _| now.y);
        100.0 * self.mean_while_down(bake, 1, |now, _| (now.y - floor).abs())
    }

    /// The pelvis's worst distance from its clean path once both are centred, in cm.
    pub fn path_error(&self, bake: &Bake) -> f32 {
        let errors: Vec<Vec3> = bake
            .tracks
            .pelvis
            .iter()
            .zip(&self.clean.tracks.pelvis)
            .map(|(now, meant)| now - meant)
            .collect();
        let middle = errors.iter().sum::<Vec3>() / errors.len() as f32;
        100.0 * errors.iter().map(|error| error.distance(middle)).fold(0.0, f32::max)
    }

    /// The worst distance of a knee or toe from its clean place against the hip, in cm.
    pub fn pose_error(&self, bake: &Bake) -> f32 {
        let poses = bake.tracks.legs.iter().flatten().zip(self.clean.tracks.legs.iter().flatten());
        let errors = poses.flat_map(|(now, meant)| {
            [now.knee - meant.knee, now.toe - meant.toe].map(|error| error.distance(now.hip - meant.hip))
        });
        100.0 * errors.fold(0.0, f32::max)
    }
}
