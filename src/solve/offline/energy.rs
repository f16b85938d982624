//! Gauss-Newton on one stretch of frames.
//!
//! The unknowns are corrections: the pelvis's position and, for each leg, the toe's horizontal
//! position, the heel's lift about the toe and the knee's bend. Each costs its size, speed and
//! acceleration; a stiff term ties hip-to-heel distance to the length that the bend gives.

use std::iter::zip;
use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::goals::{Goal, Problem};
use super::shins::Shins;
use super::{LegCorrection, OfflineSettings};
use crate::base::band::Band;
use crate::base::curves::FROZEN_WEIGHT;
use crate::base::layout::{Layout, Smoothness};
use crate::body::ik::{HeelLever, Hinge, LEAST_BEND};

const PELVIS_UNKNOWNS: usize = 3;
/// Toe x, toe z, lift and bend. Angles are held as arcs of the rig's scale, so all are metres.
const LEG_UNKNOWNS: usize = 4;
const LENGTH_STIFFNESS: f32 = 300.0 * 300.0;
const LIMIT_WEIGHT: f32 = 60.0;
/// Added to the angles' Hessian, to shorten steps where the model is poor.
const ANGLE_DAMPING: f32 = 0.1;
/// A step that moves nothing further than this, in metres for the reference leg, is the last.
const SETTLED: f32 = 0.008;
const PIN_WEIGHT: f64 = 30.0;

/// Keeps the pelvis where a knee or a hand that is down needs it.
const BODY_HOLD_WEIGHT: f64 = 30.0;
/// Keeps a heel that is down from lifting.
const HEEL_DOWN_WEIGHT: f64 = 100.0;

/// What each correction's size, speed and acceleration cost: the pelvis's across and up, then the toe's,
/// the heel's lift and the knee's bend.
const TOE_COSTS: [[f32; 3]; 5] =
    [[2.2, 0.25, 0.03], [12.0, 0.4, 0.05], [0.3, 0.25, 0.025], [1.1, 0.04, 0.003], [1.1, 0.05, 0.008]];
/// With its heel held too a leg has less to give, so the pelvis gives more.
const SOLE_COSTS: [[f32; 3]; 5] =
    [[1.8, 0.25, 0.062], [5.0, 0.4, 0.095], [1.2, 0.25, 0.025], [0.8, 0.04, 0.003], [0.9, 0.05, 0.008]];

/// The indices of the unknowns that one leg ties: the pelvis's three, then its own four.
#[inline]
fn of_leg(layout: Layout, place: usize, leg: usize) -> [usize; 7] {
    let pelvis = place * layout.unknowns;
    let own = pelvis + PELVIS_UNKNOWNS + LEG_UNKNOWNS * leg;
    [pelvis, pelvis + 1, pelvis + 2, own, own + 1, own + 2, own + 3]
}

/// One leg on one frame.
struct Link {
    hinge: Hinge,
    lever: HeelLever,
    toe_to_hip: Vec3A,
    least_lift: f32,
    rise: f32,
    /// The last linearisation: the leg's stretch, and its slope in each unknown.
    stretch: f32,
    slopes: [f32; 7],
    /// The force along the leg that the last step predicted.
    tension: f32,
}

/// A stretch of frames and its corrections.
pub(super) struct Window {
    layout: Layout,
    scale: f32,
    /// By place, then by leg.
    links: Vec<Link>,
    /// By place, where whole soles are held and two shins are near each other.
    shins: Vec<Option<Shins>>,
    /// The Hessian of the energy's quadratic part: each unknown with itself, and with itself at later places.
    couplings: Vec<f64>,
    /// That part's pull at zero.
    pull: Vec<f64>,
    values: Vec<f64>,
}

impl Window {
    /// `frames` are those of the clip, in order.
    pub(super) fn new(
        problem: &Problem,
        goals: &[Vec<Goal>],
        frames: &[usize],
        cyclic: bool,
        settings: &OfflineSettings,
    ) -> Self {
        let layout =
            Layout { frames: frames.len(), unknowns: PELVIS_UNKNOWNS + LEG_UNKNOWNS * goals.len(), cyclic };
        let link = |frame: usize, leg: usize| {
            let (pose, rise) = (&problem.tracks.legs[leg][frame], goals[leg][frame].rise);
            let stance = problem.stance(leg, frame);
            let (hinge, lever) = (
                Hinge::new(pose.hip, pose.knee, pose.heel, pose.knee_axis),
                HeelLever::new(&stance.map_or(*pose, |stance| stance.tilted(pose))),
            );
            let least_lift = if stance.is_some() { 0.0 } else { lever.lift_for(-rise) };
            let drop = problem.pelvis_drop(frame);
            let toe_to_hip = Vec3A::from(pose.hip - pose.toe - Vec3::Y * (rise + drop));
            Link { hinge, lever, toe_to_hip, least_lift, rise, stretch: 0.0, slopes: [0.0; 7], tension: 0.0 }
        };
        let size = layout.frames * layout.unknowns;
        let links = (0..layout.frames * goals.len())
            .map(|index| link(frames[layout.frame(index / goals.len())], index % goals.len()))
            .collect();
        let mut window = Self {
            layout,
            scale: problem.scale,
            links,
            shins: (0..layout.frames).map(|place| Shins::new(problem, frames[layout.frame(place)])).collect(),
            couplings: vec![0.0; size * (layout.reach() + 1)],
            pull: vec![0.0; size],
            values: vec![0.0; size],
        };
        window.add_quadratic_terms(problem, goals, frames, settings);
        window
    }

    fn add_quadratic_terms(
        &mut self,
        problem: &Problem,
        goals: &[Vec<Goal>],
        frames: &[usize],
        settings: &OfflineSettings,
    ) {
        let (layout, dt) = (self.layout, f64::from(problem.tracks.frame_time));
        let stiffened = |weights: [f32; 3], freedom: f32| {
            Smoothness(weights.map(|weight| weight / freedom.max(1e-3).sqrt()))
        };
        let pelvis_freedom = if problem.can_move_pelvis { settings.pelvis_weight } else { 0.0 };
        let [sideways, vertical, toe, lift, bend] =
            if problem.soles.is_some() { SOLE_COSTS } else { TOE_COSTS };
        let [sideways, vertical] = [sideways, vertical].map(|cost| stiffened(cost, pelvis_freedom));
        let (toe, lift) = (Smoothness(toe), stiffened(lift, settings.heel_weight));
        let bend = stiffened(bend, settings.knee_weight);
        let costs = [sideways, vertical, sideways]
            .into_iter()
            .chain([toe, toe, lift, bend].into_iter().cycle())
            .take(layout.unknowns);

        for (unknown, cost) in costs.enumerate() {
            cost.for_each_entry(layout, dt, |a, b, value| self.couple(a, b, unknown, value));
        }
        for (index, _) in frames.iter().enumerate().filter(|&(_, &frame)| problem.is_frozen(frame)) {
            (0..layout.unknowns)
                .for_each(|unknown| self.couple(index, index, unknown, f64::from(FROZEN_WEIGHT).powi(2)));
        }
        for (index, &frame) in frames.iter().enumerate() {
            let hold = problem.soles.and_then(|soles| soles.body_holds.get(frame)).copied().unwrap_or(0.0);
            (0..PELVIS_UNKNOWNS).for_each(|axis| {
                self.couple(index, index, axis, (BODY_HOLD_WEIGHT * f64::from(hold)).powi(2))
            });
        }
        for (leg, goals) in goals.iter().enumerate() {
            for (frame, goal) in frames.iter().map(|&frame| goals[frame]).enumerate() {
                let next = (frame + 1 < layout.frames || layout.cyclic).then_some(layout.after(frame, 1));
                let heel_down = (HEEL_DOWN_WEIGHT * f64::from(goal.heel_down)).powi(2);
                self.couple(frame, frame, PELVIS_UNKNOWNS + LEG_UNKNOWNS * leg + 2, heel_down);
                for (unknown, axis) in [(0, 0), (1, 2)]
                    .map(|(unknown, axis)| (PELVIS_UNKNOWNS + LEG_UNKNOWNS * leg + unknown, axis))
                {
                    if let Some(((step, weight), next)) = goal.step.zip(next) {
                        let stiffness = (f64::from(weight) / dt).powi(2);
                        self.couple(frame, frame, unknown, stiffness);
                        self.couple(frame, next, unknown, -stiffness);
                        self.couple(next, next, unknown, stiffness);
                        self.pull[layout.index(frame, unknown)] -= stiffness * f64::from(step[axis]);
                        self.pull[layout.index(next, unknown)] += stiffness * f64::from(step[axis]);
                    }
                    if let Some(pin) = goal.pin {
                        self.couple(frame, frame, unknown, PIN_WEIGHT.powi(2));
                        self.pull[layout.index(frame, unknown)] += PIN_WEIGHT.powi(2) * f64::from(pin[axis]);
                    }
                }
            }
        }
    }

    /// Adds to the quadratic part's entry between `unknown` on two frames.
    #[inline]
    fn couple(&mut self, a: usize, b: usize, unknown: usize, value: f64) {
        let (a, b) = (self.layout.place(a), self.layout.place(b));
        let column = a.min(b) * self.layout.unknowns + unknown;
        self.couplings[column * (self.layout.reach() + 1) + a.abs_diff(b)] += value;
    }

    /// Builds the quadratic model about the present values, and leaves its minimum in `solved`.
    fn step(&mut self, band: &mut Band, solved: &mut [f64]) {
        let (layout, legs) = (self.layout, self.legs());
        solved.copy_from_slice(&self.pull);
        for place in 0..layout.frames {
            let columns = place * layout.unknowns..(place + 1) * layout.unknowns;
            band.clear(columns.clone());
            for column in columns.clone() {
                let couplings = &self.couplings[column * (layout.reach() + 1)..][..=layout.reach()];
                let entries = band.column(column);
                couplings
                    .iter()
                    .enumerate()
                    .for_each(|(ahead, &value)| entries[ahead * layout.unknowns] = value);
            }
            for leg in 0..legs {
                self.add_leg(place, leg, band, solved);
            }
            if let Some(shins) = &mut self.shins[place] {
                let [left, right] = [0, 1].map(|leg| of_leg(layout, place, leg));
                shins.keep_apart(
                    [left[0], left[2], left[3], left[4], right[3], right[4]],
                    &self.values,
                    band,
                    solved,
                );
            }
            band.eliminate(columns, solved);
        }
        band.substitute(solved);
    }

    /// Takes up to `steps` steps, stopping once nothing moves on the `kept` frames. The cut ends of a
    /// window settle last, and are thrown away.
    pub(super) fn minimise(&mut self, steps: u32, kept: Range<usize>) {
        let kept = kept.start * self.layout.unknowns..kept.end * self.layout.unknowns;
        let mut band = Band::new(self.values.len(), self.layout.half_width());
        let (mut solved, legs) = (vec![0.0; self.values.len()], self.legs());
        for step in 0..steps {
            self.step(&mut band, &mut solved);
            for (place, links) in self.links.chunks_exact_mut(legs).enumerate() {
                for (leg, link) in links.iter_mut().enumerate() {
                    let moved = of_leg(self.layout, place, leg)
                        .map(|index| (solved[index] - self.values[index]) as f32);
                    let change: f32 = zip(link.slopes, moved).map(|(slope, moved)| slope * moved).sum();
                    link.tension = LENGTH_STIFFNESS * (link.stretch + change);
                }
            }
            let is_settled = zip(&solved[kept.clone()], &self.values[kept.clone()])
                .all(|(new, old)| (new - old).abs() < f64::from(SETTLED * self.scale));
            std::mem::swap(&mut self.values, &mut solved);
            if step > 0 && is_settled {
                break;
            }
        }
    }

    fn legs(&self) -> usize {
        (self.layout.unknowns - PELVIS_UNKNOWNS) / LEG_UNKNOWNS
    }

    /// Adds the quadratic model of one leg's length and limits, about the present values.
    fn add_leg(&mut self, place: usize, leg: usize, band: &mut Band, pull: &mut [f64]) {
        let (indices, scale, legs) = (of_leg(self.layout, place, leg), self.scale, self.legs());
        let now = indices.map(|index| self.values[index]);
        let [px, py, pz, tx, tz, lift, bend] = now.map(|value| value as f32);
        let link = &mut self.links[place * legs + leg];
        let (arm, arm_slope) = link.lever.at(lift / scale);
        let (up_leg, distance) =
            (link.toe_to_hip + Vec3A::new(px - tx, py, pz - tz) - arm).normalize_and_length();
        let total_bend = link.hinge.bend() + bend / scale;
        let (length, length_slope) = link.hinge.length_at(total_bend);
        // A dead straight knee has no slope, and would prop the pelvis up instead of bending.
        let bend_slope = (-length_slope).max(0.1 * LEAST_BEND * length) / scale;
        link.stretch = distance - length;
        link.slopes =
            [up_leg.x, up_leg.y, up_leg.z, -up_leg.x, -up_leg.z, -up_leg.dot(arm_slope) / scale, bend_slope];

        // A taut leg resists being swung, and its knee being bent. Without that the steps oscillate.
        let taut = link.tension.max(0.0);
        let swing = f64::from(taut / distance.max(0.1 * scale));
        let slopes = link.slopes.map(f64::from);
        let mut hessian = slopes.map(|a| slopes.map(|b| f64::from(LENGTH_STIFFNESS) * a * b));
        let mut force = slopes.map(|slope| -f64::from(LENGTH_STIFFNESS * link.stretch) * slope);
        for a in 0..5 {
            hessian[a][a] += swing;
            for b in 0..5 {
                hessian[a][b] -= swing * slopes[a] * slopes[b];
            }
        }
        // Moving the pelvis and the toe together swings nothing.
        for (a, b) in [(0, 3), (3, 0), (2, 4), (4, 2)] {
            hessian[a][b] -= swing;
        }
        hessian[5][5] += f64::from(ANGLE_DAMPING + taut * (up_leg.dot(arm) / (scale * scale)).max(0.0));
        hessian[6][6] += f64::from(ANGLE_DAMPING + taut * 0.25 * length / (scale * scale));
        for (unknown, under) in [
            (5, link.least_lift * scale - lift),
            (6, (link.hinge.bend().min(LEAST_BEND) - total_bend) * scale),
        ] {
            if under > 0.0 {
                hessian[unknown][unknown] += f64::from(LIMIT_WEIGHT.powi(2));
                force[unknown] += f64::from(LIMIT_WEIGHT.powi(2) * under);
            }
        }
        for a in 0..7 {
            pull[indices[a]] +=
                force[a] + zip(hessian[a], now).map(|(entry, value)| entry * value).sum::<f64>();
            let entries = band.column(indices[a]);
            for b in a..7 {
                entries[indices[b] - indices[a]] += hessian[a][b];
            }
        }
    }

    pub(super) fn pelvis(&self, frame: usize) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| self.values[self.layout.index(frame, axis)] as f32))
    }

    pub(super) fn leg(&self, frame: usize, leg: usize) -> LegCorrection {
        let place = self.layout.place(frame);
        let [.., x, z, lift, bend] = of_leg(self.layout, place, leg).map(|index| self.values[index] as f32);
        let link = &self.links[place * self.legs() + leg];
        LegCorrection { toe: Vec3::new(x, link.rise, z), lift: lift / self.scale, bend: bend / self.scale }
    }
}
