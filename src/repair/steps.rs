//! Turns a long shuffle into steps, so that the stance survives and nothing slides.

use std::ops::Range;

use glam::Vec3;

use crate::footing::AddedStep;
use crate::math::{Timeline, horizontal, yaw_between};
use crate::rig::LegTracks;
use crate::settings::RepairSettings;

/// An added step lasts this many seconds,
const STEP_TIME: f32 = 0.24;
/// and leaves at least this many of the stance before it and after it.
const LEAST_REST: f32 = 0.08;
/// A foot that bears the body alone hops only once it would be held this many step distances off.
const HOP_STRAIN: f32 = 2.0;
/// A step goes somewhere in this middle share of the way that the foot shuffles, so that each halves it.
const MIDDLE: Range<f32> = 0.3..0.7;
/// A foot rides along if it goes with the body at over this speed, in m/s for the reference leg, or as far as
/// that would take it in half a second,
const RIDING_SPEED: f32 = 2.0;
/// and passes the pelvis at under this share of that.
const STRIDE_SHARE: f32 = 0.3;

/// One stay of one foot, as frames that may run past a loop's seam.
struct Stance {
    leg: usize,
    frames: Range<usize>,
}

struct Shuffle<'a> {
    tracks: &'a LegTracks,
    timeline: Timeline,
    settings: &'a RepairSettings,
    /// For each leg and frame: whether its heel is down, and whether its toe is.
    down: [&'a [Vec<bool>]; 2],
    stands: Vec<Vec<bool>>,
}

/// Whether `leg` is carried along over `frames` as on ice, too fast for any step to keep up.
pub(crate) fn rides(tracks: &LegTracks, leg: usize, frames: Range<usize>, scale: f32) -> bool {
    let moved = |point: &dyn Fn(usize) -> Vec3| {
        horizontal(
            tracks.continued(frames.end as isize - 1, point) - tracks.continued(frames.start as isize, point),
        )
    };
    let (slid, carried) = (moved(&|frame| tracks.legs[leg][frame].toe), moved(&|frame| tracks.pelvis[frame]));
    slid.length() > scale * RIDING_SPEED * ((frames.len() - 1) as f32 * tracks.frame_time).min(0.5)
        && slid.distance(carried) < STRIDE_SHARE * slid.length()
}

/// The steps that `tracks` need. `down` has the heels, then the toes, by leg and frame.
pub(crate) fn find(
    tracks: &LegTracks,
    down: [&[Vec<bool>]; 2],
    settings: &RepairSettings,
    scale: f32,
) -> Vec<AddedStep> {
    let timeline = tracks.timeline();
    let either =
        |(heel, toe): (&Vec<bool>, &Vec<bool>)| heel.iter().zip(toe).map(|(heel, toe)| heel | toe).collect();
    let mut shuffle = Shuffle {
        tracks,
        timeline,
        settings,
        down,
        stands: down[0].iter().zip(down[1]).map(either).collect(),
    };
    let of_leg = |(leg, stands): (usize, &Vec<bool>)| {
        timeline.runs(stands).into_iter().map(move |(start, len)| Stance { leg, frames: start..start + len })
    };
    let (mut waiting, mut steps): (Vec<Stance>, _) =
        (shuffle.stands.iter().enumerate().flat_map(of_leg).collect(), Vec::new());
    waiting.retain(|stance| !rides(tracks, stance.leg, stance.frames.clone(), scale));
    while !waiting.is_empty() {
        // The foot that is further from under the body bears less, and has the first choice.
        let mut strained: Vec<_> =
            waiting.drain(..).map(|stance| (shuffle.lightness(&stance), stance)).collect();
        strained.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, stance) in strained {
            let Some(gap) = shuffle.step_in(&stance) else { continue };
            let Stance { leg, frames } = stance;
            gap.clone().for_each(|frame| shuffle.stands[leg][frame % timeline.len] = false);
            let start = gap.start % timeline.len;
            steps.push(AddedStep { leg, start, end: start + gap.len() - 1 });
            waiting
                .extend([frames.start..gap.start, gap.end..frames.end].map(|frames| Stance { leg, frames }));
        }
    }
    steps.sort_by_key(|step| step.start);
    steps
}

impl Shuffle<'_> {
    fn toe(&self, leg: usize, frame: usize) -> Vec3 {
        horizontal(self.tracks.continued(frame as isize, |frame| self.tracks.legs[leg][frame].toe))
    }

    fn lightness(&self, stance: &Stance) -> f32 {
        let from_pelvis = |frame: usize| {
            horizontal(self.tracks.legs[stance.leg][frame].toe - self.tracks.pelvis[frame]).length()
        };
        stance.frames.clone().map(|frame| from_pelvis(frame % self.timeline.len)).sum::<f32>()
            / stance.frames.len() as f32
    }

    /// On each frame, how far the foot has shuffled, in step distances along X and Z and step angles about Y.
    /// A pivot on one part is not held, and so does not count.
    fn shuffled(&self, stance: &Stance) -> Vec<Vec3> {
        let (leg, len) = (stance.leg, self.timeline.len);
        let step = |sum: &mut Vec3, frame: usize| {
            let [heel, toe] = self.down.map(|down| down[leg][frame % len] && down[leg][(frame + 1) % len]);
            let [now, next] = [frame, frame + 1].map(|frame| &self.tracks.legs[leg][frame % len]);
            let rolled =
                if toe { Vec3::ZERO } else { horizontal((next.toe - next.ankle) - (now.toe - now.ankle)) };
            let moved = self.toe(leg, frame + 1) - self.toe(leg, frame) - rolled;
            let is_on_ball = moved.length() < 0.1 * horizontal(next.ankle - now.ankle).length();
            let turn = if heel && toe && !is_on_ball {
                yaw_between(now.sole_forward, next.sole_forward)
            } else {
                0.0
            };
            let moved = moved / self.settings.step_distance;
            Some(std::mem::replace(sum, *sum + moved.with_y(turn / self.settings.step_angle.to_radians())))
        };
        stance.frames.clone().scan(Vec3::ZERO, step).collect()
    }

    /// The frames of the step that `stance` needs, if it needs one and has room for it.
    fn step_in(&self, stance: &Stance) -> Option<Range<usize>> {
        let (gap, rest) = (self.timeline.frames(STEP_TIME).max(2), self.timeline.frames(LEAST_REST).max(2));
        let last_start = stance.frames.len().checked_sub(gap + rest).filter(|&last| last >= rest)?;
        let path = self.shuffled(stance);
        let middle = path.iter().sum::<Vec3>() / path.len() as f32;
        let strain = path
            .iter()
            .map(|&place| horizontal(place - middle).length().max((place - middle).y.abs()))
            .fold(0.0, f32::max);
        if strain <= 1.0 {
            return None;
        }
        let onward =
            |sum: &mut f32, pair: &[Vec3]| Some(std::mem::replace(sum, *sum + pair[0].distance(pair[1])));
        let lengths: Vec<f32> = path.windows(2).scan(0.0, onward).collect();
        let whole = lengths[lengths.len() - 1];
        let is_supported = |start: usize| {
            let others_stand = |frame: usize| {
                self.stands
                    .iter()
                    .enumerate()
                    .any(|(leg, stands)| leg != stance.leg && stands[frame % self.timeline.len])
            };
            (start..start + gap).all(|frame| others_stand(stance.frames.start + frame))
        };
        let covered = |start: usize| path[start - 1].distance(path[start + gap]);
        let is_middle =
            |start: usize| lengths[start + gap] > MIDDLE.start * whole && lengths[start] < MIDDLE.end * whole;
        // A step is not worth taking where the foot goes nowhere.
        let starts = (rest..=last_start).filter(|&start| is_middle(start) || covered(start) > 0.5 * strain);
        let fastest = |starts: &mut dyn Iterator<Item = usize>| {
            starts.max_by(|&a, &b| covered(a).total_cmp(&covered(b)))
        };
        let start = fastest(&mut starts.clone().filter(|&start| is_supported(start)))
            .or_else(|| fastest(&mut starts.filter(|_| strain > HOP_STRAIN)))?;
        Some(stance.frames.start + start..stance.frames.start + start + gap)
    }
}
