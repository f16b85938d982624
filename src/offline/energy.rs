//! Gauss-Newton on one stretch of frames.
//!
//! The unknowns are corrections: the pelvis's position and, for each leg, the toe's horizontal
//! position, the heel's lift about the toe and the knee's bend. Each costs its size, speed and
//! acceleration; a stiff term ties hip-to-ankle distance to the length that the bend gives.

use std::iter::{once, repeat, zip};
use std::ops::Range;

use glam::{DVec4, Vec3};

use super::correction::LegCorrection;
use super::goals::{Goal, LegGoals};
use super::link::Link;
use super::problem::Problem;
use super::shins::Shins;
use crate::math::curves::FROZEN_WEIGHT;
use crate::math::layout::{Layout, Smoothness};
use crate::math::tiled_band::{Tile, TiledBand};
use crate::math::wide::{LaneWork, Lanes};
use crate::settings::OfflineSettings;

/// Each frame's unknowns come in groups of four. This one has the pelvis's x, y and z, and a spare. Each leg then
/// has toe x, toe z, lift and bend. Angles are held as arcs of the rig's scale, so all are metres.
const PELVIS: usize = 0;
/// A frame has settled once a step moves it less than this, in metres for the reference leg.
const SETTLED: f32 = 0.008;
/// Later steps solve only the frames that have not, and those within this many seconds of them.
const UNSETTLED_MARGIN: f32 = 0.15;
/// A correction at the end of a clip costs as if it lasted this many seconds more. It would otherwise run off there.
const BEYOND_THE_END: f64 = 0.3;
const PIN_WEIGHT: f64 = 30.0;

/// Keeps the pelvis where a knee or a hand that is down needs it.
const BODY_HOLD_WEIGHT: f64 = 30.0;
/// Keeps the two ends of a long body together, since a back cannot stretch.
const TETHER_WEIGHT: f64 = 30.0;
/// Keeps a heel that is down from lifting.
const HEEL_DOWN_WEIGHT: f64 = 100.0;

/// What each correction's size, speed and acceleration cost: the pelvis's across and up, then the toe's,
/// the heel's lift and the knee's bend.
const COSTS: [[f32; 3]; 5] =
    [[1.8, 0.25, 0.062], [5.0, 0.4, 0.095], [1.2, 0.25, 0.025], [0.8, 0.04, 0.003], [0.9, 0.05, 0.008]];

/// A stretch of frames and its corrections.
pub(super) struct Window {
    /// It counts groups as its unknowns.
    layout: Layout,
    scale: f32,
    frame_time: f32,
    /// By place, then by leg.
    links: Vec<Link>,
    /// By place, where two shins are near each other.
    shins: Vec<Option<Shins>>,
    /// The Hessian of the energy's quadratic part: each unknown with itself, and with itself at later places.
    couplings: Vec<DVec4>,
    /// That part's pull at zero.
    pull: Vec<DVec4>,
    values: Vec<DVec4>,
}

impl Window {
    /// `frames` are those of the clip, in order.
    pub(super) fn new(
        problem: &Problem,
        goals: &[LegGoals],
        frames: &[usize],
        cyclic: bool,
        settings: &OfflineSettings,
    ) -> Self {
        let layout = Layout { frames: frames.len(), unknowns: 1 + goals.len(), cyclic };
        let (size, mut links) =
            (layout.frames * layout.unknowns, Vec::with_capacity(frames.len() * goals.len()));
        let in_order = (0..layout.frames).map(|place| frames[layout.frame(place)]);
        for frame in in_order.clone() {
            links.extend(goals.iter().map(|(leg, goals)| Link::new(problem, *leg, frame, goals[frame].rise)));
        }
        let mut window = Self {
            layout,
            scale: problem.scale,
            frame_time: problem.tracks.frame_time,
            links,
            shins: in_order.map(|frame| Shins::new(problem, frame)).collect(),
            couplings: vec![DVec4::ZERO; size * (layout.reach() + 1)],
            pull: vec![DVec4::ZERO; size],
            values: vec![DVec4::ZERO; size],
        };
        window.add_smoothness(problem, frames, settings);
        window.hold_body(problem, frames);
        goals.iter().enumerate().for_each(|(leg, (_, goals))| window.add_goals(problem, leg, goals, frames));
        window
    }

    fn add_smoothness(&mut self, problem: &Problem, frames: &[usize], settings: &OfflineSettings) {
        let (layout, dt) = (self.layout, f64::from(problem.tracks.frame_time));
        let stiffened = |weights: [f32; 3], freedom: f32| {
            Smoothness(weights.map(|weight| weight / freedom.max(1e-3).sqrt())).stiffnesses(dt)
        };
        let [sideways, vertical, toe, lift, bend] = COSTS;
        let [sideways, vertical] = [sideways, vertical].map(|cost| stiffened(cost, problem.pelvis_weight));
        let (toe, lift) = (stiffened(toe, 1.0), stiffened(lift, settings.heel_weight));
        let of_leg = [toe, toe, lift, stiffened(bend, settings.knee_weight)];
        let timeline = problem.tracks.timeline();
        let is_end = |frame: usize| !timeline.cyclic && (frame == 0 || frame + 1 == timeline.len);
        for group in 0..layout.unknowns {
            let costs =
                if group == PELVIS { [sideways, vertical, sideways, [1.0, 0.0, 0.0]] } else { of_leg };
            let stiffnesses = [0, 1, 2].map(|order| DVec4::from_array(costs.map(|cost| cost[order])));
            layout.for_each_entry(stiffnesses, |a, b, value| self.couple(a, b, group, value));
            for index in [0, frames.len() - 1].into_iter().filter(|&index| is_end(frames[index])) {
                self.couple(index, index, group, stiffnesses[0] * BEYOND_THE_END / dt);
            }
        }
    }

    /// Keeps everything still where nothing may change, and the pelvis where a knee or a hand needs it.
    fn hold_body(&mut self, problem: &Problem, frames: &[usize]) {
        for (index, &frame) in frames.iter().enumerate() {
            for group in (0..self.layout.unknowns).filter(|_| problem.is_frozen(frame)) {
                self.couple(index, index, group, DVec4::splat(f64::from(FROZEN_WEIGHT).powi(2)));
            }
            let hold = f64::from(problem.body_holds[frame]);
            self.couple(index, index, PELVIS, DVec4::splat((BODY_HOLD_WEIGHT * hold).powi(2)));
        }
    }

    /// Draws the pelvis toward these offsets in plan, one for each frame.
    pub(super) fn tether(&mut self, offsets: impl Iterator<Item = Vec3>) {
        let stiffness = DVec4::new(1.0, 0.0, 1.0, 0.0) * TETHER_WEIGHT.powi(2);
        for (frame, offset) in offsets.enumerate() {
            self.couple(frame, frame, PELVIS, stiffness);
            self.pull[self.layout.index(frame, PELVIS)] += stiffness * offset.extend(0.0).as_dvec4();
        }
    }

    fn add_goals(&mut self, problem: &Problem, leg: usize, goals: &[Goal], frames: &[usize]) {
        let (layout, group, dt) = (self.layout, 1 + leg, f64::from(problem.tracks.frame_time));
        let of_toe = |plan: Vec3| DVec4::new(plan.x.into(), plan.z.into(), 0.0, 0.0);
        for (frame, goal) in frames.iter().map(|&frame| &goals[frame]).enumerate() {
            self.couple(
                frame,
                frame,
                group,
                DVec4::Z * (HEEL_DOWN_WEIGHT * f64::from(goal.heel_down)).powi(2),
            );
            if let Some((step, weight)) = goal.step.filter(|_| frame + 1 < layout.frames || layout.cyclic) {
                let (next, stiffness) =
                    (layout.after(frame, 1), of_toe(Vec3::ONE) * (f64::from(weight) / dt).powi(2));
                self.couple(frame, frame, group, stiffness);
                self.couple(frame, next, group, -stiffness);
                self.couple(next, next, group, stiffness);
                self.pull[layout.index(frame, group)] -= stiffness * of_toe(step);
                self.pull[layout.index(next, group)] += stiffness * of_toe(step);
            }
            if let Some(pin) = goal.pin {
                self.couple(frame, frame, group, of_toe(Vec3::ONE) * PIN_WEIGHT.powi(2));
                self.pull[layout.index(frame, group)] += of_toe(pin) * PIN_WEIGHT.powi(2);
            }
        }
    }

    /// Adds to the quadratic part's entries between each unknown of `group` on two frames.
    #[inline(always)]
    fn couple(&mut self, a: usize, b: usize, group: usize, value: DVec4) {
        let (a, b) = (self.layout.place(a), self.layout.place(b));
        let column = a.min(b) * self.layout.unknowns + group;
        self.couplings[column * (self.layout.reach() + 1) + a.abs_diff(b)] += value;
    }

    /// Takes up to `steps` steps, stopping once nothing moves on the `kept` frames. The cut ends of a
    /// window settle last, and are thrown away.
    pub(super) fn minimise(&mut self, steps: u32, kept: Range<usize>) {
        let Layout { frames, unknowns: groups, .. } = self.layout;
        let margin = (UNSETTLED_MARGIN / self.frame_time).ceil() as usize * self.layout.reach() / 2;
        let most = DVec4::splat(f64::from(SETTLED * self.scale));
        let (mut band, mut solved) = (TiledBand::new(frames * groups, self.layout.half_width()), Vec::new());
        let mut stretches = Vec::from_iter(once(0..frames));
        for step in 0..steps {
            let mut unsettled: Vec<Range<usize>> = Vec::new();
            for places in stretches {
                NewtonStep { window: self, places: places.clone(), band: &mut band, solved: &mut solved }
                    .run();
                for (place, solved) in zip(places, solved.chunks_exact(groups)) {
                    let has_moved = self.move_to(place, solved).cmpge(most).any();
                    // The first step knows nothing of the legs' tension, so it is never the last.
                    if step == 0 || (has_moved && kept.contains(&place)) {
                        let near = place.saturating_sub(margin)..frames.min(place.saturating_add(margin) + 1);
                        match unsettled.last_mut().filter(|last| last.end + margin >= near.start) {
                            Some(last) => last.end = near.end,
                            None => unsettled.push(near),
                        }
                    }
                }
            }
            stretches = unsettled;
        }
    }

    /// Gives `place` its `solved` values, and returns the furthest that each lane of any group has moved.
    #[inline]
    fn move_to(&mut self, place: usize, solved: &[DVec4]) -> DVec4 {
        let groups = self.layout.unknowns;
        let (values, links) =
            (&mut self.values[place * groups..][..groups], &mut self.links[place * (groups - 1)..]);
        let pelvis = solved[PELVIS] - values[PELVIS];
        let mut furthest = pelvis.abs();
        for (link, (new, old)) in zip(links, zip(&solved[1..], &values[1..])) {
            link.predict_tension(pelvis, new - old);
            furthest = furthest.max((new - old).abs());
        }
        values.copy_from_slice(solved);
        furthest
    }

    pub(super) fn pelvis(&self, frame: usize) -> Vec3 {
        self.values[self.layout.index(frame, PELVIS)].truncate().as_vec3()
    }

    pub(super) fn leg(&self, frame: usize, leg: usize) -> LegCorrection {
        let [x, z, lift, bend] = self.values[self.layout.index(frame, 1 + leg)].as_vec4().to_array();
        let link = &self.links[self.layout.place(frame) * (self.layout.unknowns - 1) + leg];
        LegCorrection {
            toe: Vec3::new(x, link.rise, z),
            lift: (lift / self.scale).max(link.least_lift),
            bend: bend / self.scale,
        }
    }
}

/// Builds the quadratic model of some `places` about the present values, and leaves its minimum in `solved`.
/// Every other place stays as it is.
struct NewtonStep<'a> {
    window: &'a mut Window,
    places: Range<usize>,
    band: &'a mut TiledBand,
    solved: &'a mut Vec<DVec4>,
}

impl NewtonStep<'_> {
    /// The quadratic part's pull, with that of the places just outside.
    fn start_pull(&mut self) {
        let Window { layout, couplings, pull, values, .. } = &*self.window;
        let (groups, reach, places) = (layout.unknowns, layout.reach(), self.places.clone());
        pull[places.start * groups..places.end * groups].clone_into(self.solved);
        let at_ends =
            places.clone().filter(|place| place - places.start < reach || places.end - place <= reach);
        for place in at_ends {
            let near = place.saturating_sub(reach)..layout.frames.min(place + reach + 1);
            for (other, group) in
                near.filter(|it| !places.contains(it)).flat_map(|it| zip(repeat(it), 0..groups))
            {
                let coupling =
                    couplings[(place.min(other) * groups + group) * (reach + 1) + place.abs_diff(other)];
                self.solved[(place - places.start) * groups + group] -=
                    coupling * values[other * groups + group];
            }
        }
    }
}

impl LaneWork for NewtonStep<'_> {
    #[inline(always)]
    fn run_with<L: Lanes>(mut self) {
        self.start_pull();
        let Self { window, places, band, solved } = self;
        let (groups, reach) = (window.layout.unknowns, window.layout.reach());
        let values = &window.values[places.start * groups..places.end * groups];
        let links = &mut window.links[places.start * (groups - 1)..places.end * (groups - 1)];
        for (links, values) in zip(links.chunks_exact_mut(groups - 1), values.chunks_exact(groups)) {
            for (link, own) in zip(links, &values[1..]) {
                link.linearise(values[PELVIS], *own, window.scale);
            }
        }
        let couplings = &window.couplings[places.start * groups * (reach + 1)..];
        band.clear();
        for (place, (links, shins)) in
            zip(links.chunks_exact(groups - 1), &mut window.shins[places]).enumerate()
        {
            let pelvis = place * groups;
            for group in pelvis..pelvis + groups {
                band.push_group();
                for (ahead, &value) in couplings[group * (reach + 1)..][..=reach].iter().enumerate() {
                    *band.tile(group, ahead * groups) = Tile::diagonal::<L>(&value);
                }
            }
            for (leg, link) in links.iter().enumerate() {
                link.add_to::<L>([pelvis, pelvis + 1 + leg], values, band, solved);
            }
            if let Some(shins) = shins {
                shins.keep_apart(pelvis, values, band, solved);
            }
            band.eliminate::<L>(solved);
        }
        band.substitute::<L>(solved);
    }
}
