//! Each limb's cheapest path through its states: for a foot, *air*, *heel*, *toe* and *flat*.

use super::cost::Costs;
use super::cues::Cues;
use crate::contact::{ContactSettings, Part};

/// A bit for each of up to two parts.
const STATES: usize = 4;

/// For each part and frame, whether it is down.
pub(super) fn cheapest(cues: &Cues, costs: &Costs, settings: &ContactSettings) -> Vec<Vec<bool>> {
    let timeline = cues.timeline;
    // Landing and leaving together cost what a mild cue says over the length of the vote.
    let price = 0.45 * settings.vote;
    let (mut down, mut first) = (Vec::new(), 0);
    while let Some(part) = cues.parts.get(first) {
        let limb = &costs.cost[first..first + if part.part == Part::Heel { 2 } else { 1 }];
        // A loop is labelled as the middle of three passes.
        let passes = if timeline.cyclic { 3 } else { 1 };
        let of_frame = |place: usize| {
            let frame = place % timeline.len;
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

/// Each part that changes pays `price`, and so does a limb that lands or leaves.
fn viterbi(costs: impl Iterator<Item = [f32; STATES]>, price: f32) -> Vec<u8> {
    let change = |from: usize, to: usize| {
        price * ((from ^ to).count_ones() + u32::from((from == 0) != (to == 0))) as f32
    };
    let cheapest_of = |totals: [f32; STATES]| {
        (1..STATES).fold(0, |best, it| if totals[it] < totals[best] { it } else { best })
    };
    let (mut totals, mut came_from) = ([0.0; STATES], Vec::new());
    for cost in costs {
        let from: [usize; STATES] = std::array::from_fn(|to| {
            cheapest_of(std::array::from_fn(|from| totals[from] + change(from, to)))
        });
        // Only differences matter, and a long take would otherwise round them away.
        let least = totals[cheapest_of(totals)];
        totals = std::array::from_fn(|to| totals[from[to]] - least + change(from[to], to) + cost[to]);
        came_from.push(from.map(|state| state as u8));
    }
    let (mut state, mut states) = (cheapest_of(totals) as u8, vec![0; came_from.len()]);
    for (kept, from) in states.iter_mut().zip(&came_from).rev() {
        *kept = state;
        state = from[usize::from(state)];
    }
    states
}
