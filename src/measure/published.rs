//! The figures that research papers report, each as its paper defines it. Their thresholds are for people, and are
//! not scaled to the rig.

use glam::{Vec3, Vec3A};

use super::figure::Summary::Mean;
use super::yardstick::{CM, Posed, Yardstick};
use super::{Figure, Reading};
use crate::footing::Floor;
use crate::math::{horizontal, percentile};
use crate::rig::{LegTracks, STRETCH};

/// The skating ratio's seconds between samples.
const STEP: f32 = 1.0 / 20.0;
/// Of the toe joint, in metres.
const LOW: f32 = 0.05;
/// In m/s.
const FAST: f32 = 0.5;
/// The mean speed takes in this many steps either side.
const MEAN_RADIUS: usize = 2;
/// A toe this high, in metres, adds nothing to the height-weighted skate.
const SKATING_HEIGHT: f32 = 0.025;
/// The seconds between the samples of the contact score, and about those of the jerk.
const SHORT_STEP: f32 = 1.0 / 30.0;

pub(super) fn measure(yardstick: &Yardstick, posed: Posed) -> impl Iterator<Item = Reading> + use<> {
    let readings = [
        Reading::of(Figure::SkatingRatio, Mean, skating_steps(yardstick, posed.tracks)),
        Reading::of(Figure::WeightedSkate, Mean, weighted_steps(yardstick, posed.tracks)),
        Reading::of(Figure::Pfc, Mean, contact_scores(posed.tracks)),
        Reading::of(Figure::Jerk, Mean, jerks(posed)),
    ];
    readings.into_iter().flatten()
}

/// A point every `step` seconds, from its place `on` each frame.
fn resampled(tracks: &LegTracks, step: f32, on: impl Fn(usize) -> Vec3) -> Vec<Vec3> {
    let (first, last) = (tracks.first_frame, tracks.frame_count() - 1);
    let steps = ((last - first) as f32 * tracks.frame_time / step + 1e-3) as usize;
    let sample = |index: usize| {
        let place = first as f32 + index as f32 * step / tracks.frame_time;
        let frame = (place as usize).min(last);
        on(frame).lerp(on((frame + 1).min(last)), place.fract())
    };
    (0..=steps).map(sample).collect()
}

fn frame_of(tracks: &LegTracks, step: f32, sample: usize) -> usize {
    tracks.first_frame + (sample as f32 * step / tracks.frame_time) as usize
}

/// Over the file's zero, as the papers have it, or over uneven ground.
fn height(yardstick: &Yardstick, point: Vec3) -> f32 {
    point.y - yardstick.ground.map_or(0.0, |_| yardstick.ground_height(&Floor::level(0.0), point))
}

/// Karunratanakul and others, "Guided Motion Diffusion" (2023). For each step: 100 if a toe skates on it, else 0.
fn skating_steps(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<(usize, f32)> {
    let skates_of_leg = |track: &Vec<crate::rig::LegPose>| -> Vec<bool> {
        let toes = resampled(tracks, STEP, |frame| track[frame].toe);
        let speeds =
            Vec::from_iter(toes.windows(2).map(|pair| horizontal(pair[1] - pair[0]).length() / STEP));
        // Beyond the clip's ends, the speed counts as zero.
        let mean = |step: usize| {
            let near = &speeds[step.saturating_sub(MEAN_RADIUS)..speeds.len().min(step + MEAN_RADIUS + 1)];
            near.iter().sum::<f32>() / (2 * MEAN_RADIUS + 1) as f32
        };
        let is_low = |step: usize| toes[step..step + 2].iter().all(|&toe| height(yardstick, toe) < LOW);
        (0..speeds.len()).map(|step| speeds[step] > FAST && mean(step) > FAST && is_low(step)).collect()
    };
    let skates: Vec<Vec<bool>> = tracks.legs.iter().map(skates_of_leg).collect();
    let share =
        |step: usize| (frame_of(tracks, STEP, step), 100.0 * f32::from(skates.iter().any(|it| it[step])));
    (0..skates.first().map_or(0, Vec::len)).map(share).collect()
}

/// Zhang and others, "Mode-Adaptive Neural Networks for Quadruped Motion Control" (2018), for each toe and step.
fn weighted_steps(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<(usize, f32)> {
    let mut steps = Vec::new();
    for track in tracks.legs.iter().map(|track| &track[tracks.first_frame..]) {
        let heights = Vec::from_iter(track.iter().map(|pose| height(yardstick, pose.toe)));
        let floor = percentile(heights.iter().copied(), 0.05).unwrap_or(0.0);
        steps.extend(track.windows(2).enumerate().map(|(step, pair)| {
            let share = ((heights[step] - floor) / SKATING_HEIGHT).max(0.0);
            let speed = || horizontal(pair[1].toe - pair[0].toe).length() / tracks.frame_time;
            (tracks.first_frame + step, if share < 1.0 { CM * speed() * (2.0 - share.exp2()) } else { 0.0 })
        }));
    }
    steps
}

/// Tseng and others, "EDGE: Editable Dance Generation From Music" (2023), for each step of a biped.
fn contact_scores(tracks: &LegTracks) -> Vec<(usize, f32)> {
    let [left, right] = &tracks.legs[..] else { return Vec::new() };
    let pelvis = resampled(tracks, SHORT_STEP, |frame| tracks.pelvis[frame]);
    // It takes no foot to fall.
    let push = |at: &[Vec3]| (at[0] - 2.0 * at[1] + at[2]).max(Vec3::new(f32::MIN, 0.0, f32::MIN)).length();
    let pushes = Vec::from_iter(pelvis.windows(3).map(push));
    let most = pushes.iter().copied().fold(0.0, f32::max);
    let [left, right] = [left, right].map(|leg| {
        [resampled(tracks, SHORT_STEP, |it| leg[it].ankle), resampled(tracks, SHORT_STEP, |it| leg[it].toe)]
    });
    let moved = |foot: &[Vec<Vec3>; 2], step: usize| {
        foot.iter().map(|it| horizontal(it[step + 2] - it[step + 1]).length()).fold(f32::MAX, f32::min)
    };
    let score = |(step, push): (usize, &f32)| {
        (frame_of(tracks, SHORT_STEP, step + 1), 1e4 * push / most * moved(&left, step) * moved(&right, step))
    };
    pushes.iter().enumerate().filter(|_| most > 0.0).map(score).collect()
}

/// The "jitter" of Yi and others, "TransPose" (2021), on whole frames that are about a thirtieth of a second apart.
fn jerks(Posed { character, clip, tracks, .. }: Posed) -> Vec<(usize, f32)> {
    let (skeleton, stride) =
        (character.skeleton(), (SHORT_STEP / tracks.frame_time).round().max(1.0) as usize);
    let Some(pelvis) = character.rig().pelvis else { return Vec::new() };
    let bones = Vec::from_iter(
        (0..skeleton.joints.len()).filter(|&it| skeleton.joints[it].is_bone && skeleton.is_under(it, pelvis)),
    );
    let frames = Vec::from_iter((tracks.first_frame..clip.frame_count).step_by(stride));
    let (wanted, mut jerks) = ([&[pelvis], &bones[..]].concat(), Vec::new());
    let third = |at: &[Vec3A]| (at[3] - at[0]) - 3.0 * (at[2] - at[1]);
    let per_bone = (bones.len() as f32 * (stride as f32 * tracks.frame_time).powi(3)).recip();
    for start in (0..frames.len().saturating_sub(3)).step_by(STRETCH).filter(|_| !bones.is_empty()) {
        let frames = &frames[start..frames.len().min(start + STRETCH + 3)];
        let paths = character.paths(clip, &wanted, frames);
        // The tracks have any travel that was added.
        let shifts = Vec::from_iter(
            frames.iter().zip(&paths[0]).map(|(&frame, own)| Vec3A::from(tracks.pelvis[frame]) - own),
        );
        let (added, mut sums) = (Vec::from_iter(shifts.windows(4).map(third)), vec![0.0; frames.len() - 3]);
        for path in &paths[1..] {
            for ((sum, added), at) in sums.iter_mut().zip(&added).zip(path.windows(4)) {
                *sum += (third(at) + added).length();
            }
        }
        jerks.extend(frames[2..].iter().zip(sums).map(|(&frame, sum)| (frame, sum * per_bone)));
    }
    jerks
}
