//! Each limb's cheapest path through its states: for a foot, *air*, *heel*, *toe* and *flat*.

use crate::math::smoothstep;
use std::array::from_fn;

use glam::{Vec3, Vec4};

use super::cost::Costs;
use super::cues::Cues;
use crate::anim::Part;
use crate::math::Timeline;
use crate::settings::ContactSettings;

/// A bit for each of up to two parts.
const STATES: usize = 4;
/// Each change costs as much as a cue of this strength says over the length of the vote.
const CHANGE_PRICE: f32 = 0.45;
/// No step is over within this many seconds
const QUICKEST_STEP: f32 = 0.2;
/// and this many metres.
const SHORTEST_STEP: f32 = 0.04;

/// For each part and frame, whether it is down.
pub(super) fn cheapest(cues: &Cues, costs: &Costs, settings: &ContactSettings) -> Vec<Vec<bool>> {
    let timeline = cues.timeline;
    let price = CHANGE_PRICE * settings.vote;
    let (mut down, mut first) = (Vec::new(), 0);
    while let Some(part) = cues.parts.get(first) {
        let limb = &costs.cost[first..first + if part.part == Part::Heel { 2 } else { 1 }];
        // A loop is labelled as the middle of three passes.
        let passes = if timeline.cyclic { 3 } else { 1 };
        let of_frame = |place: usize| {
            let frame = timeline.step(place, 0);
            let cost = |bit: usize| {
                limb.get(bit).map_or(1.0, |cost| cost[frame]) * timeline.frame_time * costs.pace[frame]
            };
            [0.0, cost(0), cost(1), cost(0) + cost(1)]
        };
        let states = viterbi((0..passes * timeline.len).map(of_frame), price);
        let kept = &states[passes / 2 * timeline.len..][..timeline.len];
        down.extend((0..limb.len()).map(|bit| kept.iter().map(|state| state >> bit & 1 == 1).collect()));
        first += limb.len();
    }
    down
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

/// Each part that changes pays `price`, and so does a limb that lands or leaves.
fn viterbi(costs: impl Iterator<Item = [f32; STATES]>, price: f32) -> Vec<u8> {
    let change = |from: usize, to: usize| {
        price * ((from ^ to).count_ones() + u32::from((from == 0) != (to == 0))) as f32
    };
    let changes: [Vec4; STATES] = from_fn(|from| Vec4::from_array(from_fn(|to| change(from, to))));
    let (mut totals, mut came_from) = (Vec4::ZERO, Vec::with_capacity(costs.size_hint().0));
    for cost in costs {
        // The cheapest way into each state, and the state that it comes from.
        let (mut least, mut from) = (changes[0] + totals.x, Vec4::ZERO);
        for state in 1..STATES {
            let total = changes[state] + totals[state];
            let is_cheaper = total.cmplt(least);
            (least, from) = (
                Vec4::select(is_cheaper, total, least),
                Vec4::select(is_cheaper, Vec4::splat(state as f32), from),
            );
        }
        // Only differences matter, and a long take would otherwise round them away.
        totals = least - totals.min_element() + Vec4::from_array(cost);
        came_from.push(from);
    }
    let (mut state, mut states) = (totals.min_position() as u8, vec![0; came_from.len()]);
    for (kept, from) in states.iter_mut().zip(&came_from).rev() {
        *kept = state;
        state = from[usize::from(state)] as u8;
    }
    states
}

/// For each frame, how nearly part `index` is `down`, from 0 to 1. A contact that could as well have gone on a little
/// longer may do so on a hair of noise, so those frames are already held in part. One that might as well not be
/// there is hardly held.
pub(super) fn nearness(
    timeline: Timeline,
    costs: &Costs,
    index: usize,
    down: &[bool],
    settings: &ContactSettings,
) -> Vec<f32> {
    let (price, mut nearness) =
        (CHANGE_PRICE * settings.vote, Vec::from_iter(down.iter().map(|&down| f32::from(down))));
    for (start, len) in timeline.runs(down).into_iter().filter(|_| price > 0.0) {
        let against = |frame: usize| costs.cost[index][frame] * timeline.frame_time * costs.pace[frame];
        let changes = usize::from(timeline.cyclic || start > 0)
            + usize::from(timeline.cyclic || start + len < timeline.len);
        let spare = -timeline.frames_of((start, len)).map(against).sum::<f32>() - price * changes as f32;
        let whole = smoothstep(0.0, 0.5 * price, spare).powi(2).max(1e-4);
        timeline.frames_of((start, len)).for_each(|frame| nearness[frame] = whole);
        for (edge, way) in [(start, -1), (start + len - 1, 1)] {
            let beyond = (1..=timeline.frames(settings.vote) as isize)
                .map_while(|by| timeline.checked_step(edge % timeline.len, way * by));
            let summed = |sum: &mut f32, frame: usize| {
                *sum += against(frame);
                Some((frame, *sum))
            };
            let (sums, mut least) =
                (Vec::from_iter(beyond.take_while(|&frame| !down[frame]).scan(0.0, summed)), f32::MAX);
            for (frame, sum) in sums.into_iter().rev() {
                least = least.min(sum);
                nearness[frame] = nearness[frame].max(whole * smoothstep(0.4 * price, 0.0, least).powi(3));
            }
        }
    }
    nearness
}
