//! The offline solver of Holden's article: the pelvis and toes as particles, relaxed in sweeps.

use glam::{Vec3, Vec3A};

use crate::progress::{Cancelled, Progress};
use crate::rig::LegTracks;
use crate::settings::ArticleOfflineSettings;

/// One toe on one frame, with all that a sweep needs beside it in memory.
#[derive(Clone, Copy)]
struct Toe {
    place: Vec3A,
    /// The input's step from the last frame.
    step: Vec3A,
    /// The input's distance to the pelvis.
    length: f32,
    floor: f32,
    /// In contact on this frame and the last.
    planted: bool,
}

/// The relaxed pelvis for each frame, and the toes for each leg and frame. `floor` gives the
/// height at which a leg's toe stands on a frame.
///
/// The article knows no loops, so one is solved as the middle of three passes.
pub fn relax(
    tracks: &LegTracks,
    planted: &[Vec<bool>],
    floor: impl Fn(usize, usize) -> f32,
    settings: &ArticleOfflineSettings,
    progress: &Progress,
) -> Result<(Vec<Vec3>, Vec<Vec<Vec3>>), Cancelled> {
    let (timeline, legs) = (tracks.timeline(), planted.len());
    let lead = if timeline.cyclic { timeline.len } else { 0 };
    let frames = -(lead as isize)..(timeline.len + lead) as isize;
    let pelvis_at = |frame| Vec3A::from(tracks.continued(frame, |frame| tracks.pelvis[frame]));
    let toe = |frame: isize, leg: usize| {
        let place = |frame| Vec3A::from(tracks.continued(frame, |frame| tracks.legs[leg][frame].toe));
        let planted = [frame - 1, frame].iter().all(|&frame| planted[leg][timeline.step(0, frame)]);
        Toe {
            place: place(frame),
            step: place(frame) - place(frame - 1),
            length: place(frame).distance(pelvis_at(frame)),
            floor: floor(leg, timeline.step(0, frame)),
            planted,
        }
    };
    let mut toes: Vec<Toe> = frames
        .clone()
        .flat_map(|frame| (0..legs).map(move |leg| (frame, leg)))
        .map(|(frame, leg)| toe(frame, leg))
        .collect();
    let mut pelvis: Vec<(Vec3A, Vec3A)> =
        frames.map(|frame| (pelvis_at(frame), pelvis_at(frame) - pelvis_at(frame - 1))).collect();

    for iteration in 0..settings.iterations {
        progress.report(iteration as f32 / settings.iterations as f32)?;
        sweep(&mut pelvis, &mut toes, legs, settings);
    }
    let kept = lead..lead + tracks.frame_count();
    let toes = (0..legs)
        .map(|leg| kept.clone().map(|frame| toes[frame * legs + leg].place.into()).collect())
        .collect();
    Ok((pelvis[kept].iter().map(|&(place, _)| place.into()).collect(), toes))
}

fn sweep(pelvis: &mut [(Vec3A, Vec3A)], toes: &mut [Toe], legs: usize, settings: &ArticleOfflineSettings) {
    let ArticleOfflineSettings { soft, hard, .. } = *settings;
    let keep_length = |pelvis: &mut Vec3A, toe: &mut Toe| {
        let apart = *pelvis - toe.place;
        let pull = apart * (soft * toe.length / apart.length().max(1e-6) - soft);
        *pelvis += pull;
        toe.place -= pull;
    };
    let mut last = pelvis[0].0;
    toes[..legs].iter_mut().for_each(|toe| keep_length(&mut last, toe));
    for frame in 1..pelvis.len() {
        let (mut here, step) = pelvis[frame];
        let (before, now) = toes[(frame - 1) * legs..(frame + 1) * legs].split_at_mut(legs);
        for (before, toe) in before.iter_mut().zip(now) {
            let (a, b) = (before.place, toe.place);
            let (goal_a, goal_b, rate) = if toe.planted {
                let middle = (0.5 * (a + b)).with_y(toe.floor);
                (middle, middle, hard)
            } else {
                let lowest = Vec3A::new(f32::MIN, toe.floor, f32::MIN);
                ((b - toe.step).max(lowest), (a + toe.step).max(lowest), soft)
            };
            (before.place, toe.place) = (a + (goal_a - a) * rate, b + (goal_b - b) * rate);
            let error = (here - last - step) * soft;
            last += error;
            here -= error;
            keep_length(&mut here, toe);
        }
        (pelvis[frame - 1].0, last) = (last, here);
    }
    pelvis[pelvis.len() - 1].0 = last;
}
