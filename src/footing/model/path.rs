//! Each limb's cheapest path through its states: for a foot, *air*, *heel*, *toe* and *flat*.

use std::array::from_fn;

use glam::{Vec3, Vec4};

use super::cost::Costs;
use super::cues::Cues;
use crate::anim::Part;
use crate::math::{Timeline, smoothstep};
use crate::settings::ContactSettings;

/// A bit for each of up to two parts.
const STATES: usize = 4;
/// Each change costs as much as a cue of this strength says over the length of the vote.
const CHANGE_PRICE: f32 = 0.45;
/// A part that is as likely up as down is held this firmly, which takes out a part of its slide.
pub(crate) const EVEN_HOLD: f32 = 0.02;
/// That grows e times with each lead of this many prices.
const HOLD_SCALE: f32 = 0.4;
/// It fades to nothing at this many times that lead.
const FAINTEST_LEAD: f32 = -3.4;
/// No step is over within this many seconds
const QUICKEST_STEP: f32 = 0.2;
/// and this many metres.
const SHORTEST_STEP: f32 = 0.04;

/// For each part and frame: how much cheaper the best path is that has it down than the best that has it up, in
/// prices of a change. It is down where that is positive.
pub(super) fn leads(cues: &Cues, costs: &Costs, settings: &ContactSettings) -> Vec<Vec<f32>> {
    let timeline = cues.timeline;
    let price = CHANGE_PRICE * settings.vote;
    let (mut leads, mut first) = (Vec::new(), 0);
    while let Some(part) = cues.parts.get(first) {
        let limb = &costs.cost[first..first + if part.part == Part::Heel { 2 } else { 1 }];
        // A loop is labelled as the middle of three passes.
        let passes = if timeline.cyclic { 3 } else { 1 };
        let of_frame = |place: usize| {
            let frame = timeline.step(place, 0);
            let cost = |bit: usize| {
                limb.get(bit).map_or(1.0, |cost| cost[frame]) * timeline.frame_time * costs.pace[frame]
            };
            Vec4::new(0.0, cost(0), cost(1), cost(0) + cost(1))
        };
        let totals = cheapest_through(&Vec::from_iter((0..passes * timeline.len).map(of_frame)), price);
        let kept = &totals[passes / 2 * timeline.len..][..timeline.len];
        let lead = |bit: usize, it: &Vec4| match bit {
            0 => it.x.min(it.z) - it.y.min(it.w),
            _ => it.x.min(it.y) - it.z.min(it.w),
        };
        leads.extend(
            (0..limb.len()).map(|bit| kept.iter().map(|it| lead(bit, it) / price.max(1e-6)).collect()),
        );
        first += limb.len();
    }
    leads
}

/// Fills the gaps in `down` in which a part only trembled. `velocities` are its own against the ground.
pub(super) fn fill_tremors(timeline: Timeline, down: &mut [bool], velocities: &[Vec3]) {
    for (start, len) in timeline.runs(&down.iter().map(|down| !down).collect::<Vec<bool>>()) {
        let is_between =
            if timeline.cyclic { len < timeline.len } else { start > 0 && start + len < timeline.len };
        if is_between && (len + 1) as f32 * timeline.frame_time < QUICKEST_STEP {
            let steps = timeline.frames_of((timeline.step(start, -1), len + 1));
            let mut places = steps.scan(Vec3::ZERO, |place, frame| {
                *place += velocities[frame] * timeline.frame_time;
                Some(*place)
            });
            if places.all(|place| place.length() < SHORTEST_STEP) {
                timeline.frames_of((start, len)).for_each(|frame| down[frame] = true);
            }
        }
    }
}

/// For each frame, what the cheapest path through each state costs. Each part that changes pays `price`, and so does
/// a limb that lands or leaves.
fn cheapest_through(costs: &[Vec4], price: f32) -> Vec<Vec4> {
    let change = |from: usize, to: usize| {
        price * ((from ^ to).count_ones() + u32::from((from == 0) != (to == 0))) as f32
    };
    let changes: [Vec4; STATES] = from_fn(|from| Vec4::from_array(from_fn(|to| change(from, to))));
    let onward = |totals: Vec4| {
        let least =
            (1..STATES).fold(changes[0] + totals.x, |least, state| least.min(changes[state] + totals[state]));
        // Only differences matter, and a long take would otherwise round them away.
        least - totals.min_element()
    };
    let mut before = Vec4::ZERO;
    let arrive = |cost: &Vec4| {
        before = onward(before) + cost;
        before
    };
    let (mut totals, mut after) = (Vec::from_iter(costs.iter().map(arrive)), Vec4::ZERO);
    for (total, cost) in totals.iter_mut().zip(costs).rev() {
        *total += after;
        after = onward(after + cost);
    }
    totals
}

/// For each frame, how firmly to hold a part with these `leads`, from 0 to 1. A hair of noise may move the end of a
/// contact, or add or remove one that has little lead. So the hold follows the lead, on either side of where it is `down`.
pub(super) fn holds(timeline: Timeline, leads: &[f32], pace: &[f32], down: &[bool]) -> Vec<f32> {
    let hold = |frame: usize| match leads[frame] / (HOLD_SCALE * pace[frame]) {
        // A tremor is held through.
        ..=0.0 if down[frame] => 1.0,
        ..FAINTEST_LEAD => 0.0,
        5.0.. => 1.0,
        lead => (EVEN_HOLD * (lead.exp() - FAINTEST_LEAD.exp())).min(1.0),
    };
    let mut holds = vec![0.0_f32; down.len()];
    for (start, len) in timeline.runs(down) {
        let most_lead = timeline.frames_of((start, len)).map(|frame| leads[frame]).fold(0.0, f32::max);
        // One that leads by less than its own landing costs might as well not be there.
        let whole = smoothstep(0.0, 2.0, most_lead).max(1e-4);
        timeline.frames_of((start, len)).for_each(|frame| holds[frame] = whole * hold(frame));
        for (edge, way) in [(start, -1), (start + len - 1, 1)] {
            let beyond = (1..timeline.len as isize)
                .map_while(|by| timeline.checked_step(edge % timeline.len, way * by));
            let is_near = |&frame: &usize| !down[frame] && leads[frame] <= 0.0 && hold(frame) > 0.0;
            for frame in beyond.take_while(is_near) {
                holds[frame] = holds[frame].max(whole * hold(frame));
            }
        }
    }
    holds
}
