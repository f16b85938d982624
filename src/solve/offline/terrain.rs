//! The `offline` method on uneven ground: plants are fitted to it, and swings carried over it.

use glam::Vec3;

use super::{Corrections, OfflineSettings, Problem, direct, solve_soles};
use crate::base::math::{horizontal, smoothstep};
use crate::base::progress::{Cancelled, Progress};
use crate::body::ik::Stance;
use crate::body::motion::Timeline;
use crate::body::rig::LegPose;
use crate::ground::{Footing, Ground, GroundSettings, Plant, Probe, Surveyor, pelvis_drop};

/// How far a heel lifts before the pelvis sinks, in radians.
const HEEL_LIFT: f32 = 0.3;

/// The ground under a clip that does not loop, and whose root already follows it.
pub(crate) struct Terrain<'a> {
    pub ground: &'a dyn Ground,
    /// On each frame, the world height of the flat floor that the clip was made for.
    pub plane_heights: &'a [f32],
    pub settings: &'a GroundSettings,
}

/// What the ground asks of every frame.
#[derive(Debug)]
pub(crate) struct Adaptation {
    /// For each leg.
    pub stances: Vec<Vec<Stance>>,
    pub probes: Vec<Vec<[Probe; 3]>>,
    pub pelvis_drops: Vec<f32>,
}

/// A contact's first frame and length, and where it stands.
type Placed = (usize, usize, Plant);

impl Terrain<'_> {
    fn surveyor<'a>(&'a self, problem: &Problem<'a>, leg: usize, frame: usize) -> Surveyor<'a> {
        let footing = Footing { ground: self.ground, plane_height: self.plane_heights[frame] };
        Surveyor { footing, foot: &problem.feet[leg], settings: self.settings, scale: problem.scale }
    }

    /// Solves on the flat to learn where the feet land, fits each plant, then solves with the swings
    /// that this gives. The second round lets the swings settle.
    pub(crate) fn solve(
        &self,
        problem: &Problem,
        settings: &OfflineSettings,
        progress: &Progress,
    ) -> Result<(Corrections, Adaptation), Cancelled> {
        let (timeline, flat) = (problem.tracks.timeline(), solve_soles(problem, settings, progress)?);
        let mut landings = Vec::new();
        let mut place = |leg: usize, (start, len): (usize, usize)| {
            let frame = start + len / 4;
            let pose = match problem.soles {
                Some(_) => seated(problem, leg, frame).shifted(horizontal(flat.legs[leg][frame].toe)),
                None => problem.tracks.legs[leg][frame].shifted(flat.legs[leg][frame].toe),
            };
            let plant = self.surveyor(problem, leg, frame).plant(&pose, Vec3::ZERO, 0.5);
            landings.push((leg, start, pose.toe + plant.shift));
            (start, len, plant)
        };
        let plants: Vec<Vec<Placed>> = problem
            .planted
            .iter()
            .enumerate()
            .map(|(leg, planted)| timeline.runs(planted).into_iter().map(|run| place(leg, run)).collect())
            .collect();

        let placed = Problem { landings: &landings, ..*problem };
        let round = |paths: &Corrections| {
            let adaptation = self.adapt(problem, &plants, paths);
            direct::solve(&Problem { adaptation: Some(&adaptation), ..placed }, settings, progress)
                .map(|solved| (solved, adaptation))
        };
        round(&round(&direct::solve(&placed, settings, progress)?)?.0)
    }

    fn adapt(&self, problem: &Problem, plants: &[Vec<Placed>], paths: &Corrections) -> Adaptation {
        let (tracks, timeline) = (problem.tracks, problem.tracks.timeline());
        let (stances, probes): (Vec<Vec<Stance>>, _) =
            plants.iter().enumerate().map(|(leg, plants)| self.stances(problem, leg, plants, paths)).unzip();
        let drop = |frame: usize| {
            let of_leg = |(track, stances): (&Vec<_>, &Vec<Stance>)| {
                pelvis_drop(
                    &track[frame],
                    stances[frame].tilted(&track[frame]).heel + Vec3::Y * stances[frame].rise,
                    HEEL_LIFT,
                )
            };
            tracks
                .legs
                .iter()
                .zip(&stances)
                .map(of_leg)
                .fold(0.0, f32::max)
                .min(self.settings.max_pelvis_drop)
        };
        let pelvis_drops = tight_envelope(timeline, &(0..timeline.len).map(drop).collect::<Vec<f32>>(), 0.1);
        Adaptation { stances, probes, pelvis_drops }
    }

    fn stances(
        &self,
        problem: &Problem,
        leg: usize,
        plants: &[Placed],
        paths: &Corrections,
    ) -> (Vec<Stance>, Vec<[Probe; 3]>) {
        let (timeline, planted) = (problem.tracks.timeline(), &problem.planted[leg]);
        let pose = |frame: usize| seated(problem, leg, frame).shifted(horizontal(paths.legs[leg][frame].toe));
        let surveyor = |frame: usize| self.surveyor(problem, leg, frame);
        // The height of the foot's own flat floor, on a frame that it stands on `plant`.
        let level = |frame: usize, plant: &Plant| {
            self.plane_heights[frame] + surveyor(frame).rise_onto(&pose(frame), plant.height)
        };

        // For each frame: its rise and normal between the plants, and the seconds to the nearer one.
        let between = |frame: usize| {
            let next = plants.partition_point(|&(start, len, _)| start + len <= frame);
            let from = next.checked_sub(1).map(|last| (plants[last].0 + plants[last].1 - 1, plants[last].2));
            let to = plants.get(next).map(|&(start, _, plant)| (start.max(frame), plant));
            let away = from
                .iter()
                .chain(&to)
                .map(|(end, _)| end.abs_diff(frame))
                .min()
                .map_or(f32::MAX, |frames| frames as f32 * timeline.frame_time);
            let (height, normal) = match (from, to) {
                (Some((left, a)), Some((lands, b))) => {
                    // The foot is at its new height by heel strike.
                    let share = smoothstep(0.0, 0.75, (frame - left) as f32 / (lands - left) as f32);
                    (
                        level(left, &a) + (level(lands, &b) - level(left, &a)) * share,
                        a.normal.lerp(b.normal, share).normalize_or(Vec3::Y),
                    )
                }
                (Some((end, plant)), None) | (None, Some((end, plant))) => {
                    let (own, plane) = (level(end, &plant), self.plane_heights[frame]);
                    (own + (plane - own) * smoothstep(0.15, 0.6, away), plant.normal)
                }
                (None, None) => (self.plane_heights[frame], Vec3::Y),
            };
            (height - self.plane_heights[frame], normal, away)
        };
        let carried: Vec<(f32, Vec3, f32)> = (0..timeline.len).map(between).collect();
        let lacking = |frame: usize| {
            let (rise, normal, away) = carried[frame];
            let tilted = surveyor(frame)
                .stance(&pose(frame), rise, normal, smoothstep(0.1, 0.0, away))
                .0
                .tilted(&pose(frame));
            if planted[frame] {
                0.0
            } else {
                (surveyor(frame).least_rise(&tilted, 0.02 * problem.scale) - rise).max(0.0)
            }
        };
        let lacking: Vec<f32> = (0..timeline.len).map(lacking).collect();
        let eased = envelope(timeline, &lacking, 0.04);
        let stance = |frame: usize| {
            let (rise, normal, away) = carried[frame];
            let extra = (eased[frame] * smoothstep(0.0, 0.1, away)).max(lacking[frame]);
            let (stance, probes) =
                surveyor(frame).stance(&pose(frame), rise + extra, normal, smoothstep(0.1, 0.0, away));
            (problem.stance(leg, frame).map_or(stance, |seating| stance.after(&seating)), probes)
        };
        (0..timeline.len).map(stance).unzip()
    }
}

/// The leg with its foot on the clip's own flat floor.
fn seated(problem: &Problem, leg: usize, frame: usize) -> LegPose {
    let pose = &problem.tracks.legs[leg][frame];
    problem.stance(leg, frame).map_or(*pose, |stance| stance.placed(pose))
}

/// A smooth curve that stays close above `values`, rounded over about `sigma` seconds.
fn envelope(timeline: Timeline, values: &[f32], sigma: f32) -> Vec<f32> {
    let negated: Vec<f32> = values.iter().map(|value| -value).collect();
    timeline.smooth(&timeline.least_nearby(&negated, 1.5 * sigma), sigma).iter().map(|value| -value).collect()
}

/// Like [`envelope`], but it comes up to the peaks without widening them, so it may stay a little under.
fn tight_envelope(timeline: Timeline, values: &[f32], sigma: f32) -> Vec<f32> {
    let mut raised = values.to_vec();
    for _ in 0..4 {
        let smoothed = timeline.smooth(&raised, sigma);
        for (frame, raised) in raised.iter_mut().enumerate() {
            *raised += (values[frame] - smoothed[frame]).max(0.0);
        }
    }
    timeline.smooth(&raised, sigma)
}
