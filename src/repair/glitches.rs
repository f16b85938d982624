//! Finds the few frames that no body could do, and bridges them.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::plants::may_be_raw;
use super::{Fault, FaultKind, RepairStage};
use crate::anim::{Clip, Track};
use crate::math::percentile;
use crate::rig::{Character, LegPose, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A glitch lasts no longer than this many seconds, or three frames.
const LONGEST: f32 = 0.1;
/// It jumps in and out by more than this, in metres for the reference leg,
const LEAST_JUMP: f32 = 0.04;
/// and than this acceleration would give, in m/s².
const MOST_ACCELERATION: f32 = 45.0;
/// A joint that flips jumps by more than this many radians,
const LEAST_FLIP: f32 = 0.7;
/// and than this acceleration would give, in radians a second squared.
const MOST_ANGULAR_ACCELERATION: f32 = 600.0;
/// Bridged, its sharpest kink is under this share of what it was. A real impact keeps more.
const KINK_LEFT: f32 = 0.33;
/// And the motion is mostly that much smoother for this many seconds on either side. In a tumble it is not.
const CALM_TIME: f32 = 0.15;
/// In a clip that is not raw capture, a joint must flip by this many radians.
const PLAIN_FLIP: f32 = 2.4;

/// The cubic through two values before `gap` and two after it, on `frame` of a clip of `frames`.
fn bridge(values: impl Fn(usize) -> Vec4, gap: &Range<usize>, frame: usize, frames: Range<usize>) -> Vec4 {
    // Knots that were close together would swing a long bridge far out on their noise.
    let apart = gap.len().div_ceil(2);
    let before = (gap.start - 1).saturating_sub(apart).max(frames.start);
    let knots = [before, gap.start - 1, gap.end, (gap.end + apart).min(frames.end - 1)];
    let from = |knot: usize, to: usize| to as f32 - knot as f32;
    let share = |knot: usize| -> f32 {
        knots
            .iter()
            .filter(|&&other| other != knot)
            .map(|&other| from(other, frame) / from(other, knot))
            .product()
    };
    knots.iter().map(|&knot| values(knot) * share(knot)).sum()
}

/// Each run of frames on which `values` jump out by more than `least_jump`, and then back.
fn find(values: &[Vec4], first: usize, frame_time: f32, least_jump: f32) -> Vec<Range<usize>> {
    let [longest, calm] =
        [LONGEST, CALM_TIME].map(|seconds| ((seconds / frame_time).round() as usize).max(3));
    let kink = |at: &dyn Fn(usize) -> Vec4, frame: usize| at(frame - 1) - 2.0 * at(frame) + at(frame + 1);
    let raw = |frame: usize| values[frame];
    let (mut glitches, mut start) = (Vec::new(), first + 2);
    while start + 2 < values.len() {
        let jump_in = kink(&raw, start - 1);
        let share_left = |gap: &Range<usize>| {
            let bridged = |frame: usize| {
                if gap.contains(&frame) {
                    bridge(raw, gap, frame, first..values.len())
                } else {
                    values[frame]
                }
            };
            let sharpest = |at: &dyn Fn(usize) -> Vec4| {
                (gap.start - 1..=gap.end).map(|frame| kink(at, frame).length()).fold(0.0, f32::max)
            };
            let around = ((gap.start - 1).saturating_sub(calm).max(first + 1)..gap.start - 1)
                .chain(gap.end + 1..(gap.end + 1 + calm).min(values.len() - 1));
            let usual = percentile(around.map(|frame| kink(&raw, frame).length()), 0.7).unwrap_or(0.0);
            sharpest(&bridged).max(usual) / sharpest(&raw)
        };
        let ends =
            (start + 1..=(start + longest).min(values.len() - 2)).filter(|_| jump_in.length() > least_jump);
        let mut gaps = ends
            .filter(|&end| kink(&raw, end).dot(jump_in.normalize()) > 0.5 * least_jump)
            .map(|end| start..end);
        let gap = gaps.find(|gap| share_left(gap) < KINK_LEFT);
        start = gap.as_ref().map_or(start, |gap| gap.end) + 1;
        glitches.extend(gap);
    }
    glitches
}

/// `rotations`, each on the side of the one before it. Half a turn has no nearer side, so the way back from a
/// flip goes by the last rotation before that.
fn across_flips(rotations: &[Quat]) -> Vec<Vec4> {
    let (mut values, mut before_flip) = (Vec::<Vec4>::with_capacity(rotations.len()), None::<Vec4>);
    for value in rotations.iter().map(|&rotation| Vec4::from(rotation)) {
        let mut near = values.last().copied().unwrap_or(value);
        if near.dot(value).abs() < 0.5 {
            let came_from = before_flip.replace(near);
            near = came_from.filter(|from| from.dot(value).abs() > 0.5).unwrap_or(near);
        }
        values.push(if near.dot(value) < 0.0 { -value } else { value });
    }
    values
}

/// The frames of each glitch, and the joints that take part in it.
pub(super) type Glitch = (Range<usize>, Vec<usize>);

struct Search<'a> {
    character: &'a Character,
    tracks: &'a LegTracks,
    strength: f32,
}

impl Search<'_> {
    fn find(&self, values: &[Vec4], least_jump: f32, most_acceleration: f32) -> Vec<Range<usize>> {
        let dt = self.tracks.frame_time;
        let least_jump = least_jump.max(most_acceleration * dt * dt) / self.strength;
        find(values, self.tracks.first_frame, dt, least_jump)
    }

    fn of_path(&self, place: impl Fn(usize) -> Vec3) -> Vec<Range<usize>> {
        let scale = self.character.scale();
        let values: Vec<Vec4> =
            (0..self.tracks.frame_count()).map(|frame| (place(frame) / scale).extend(0.0)).collect();
        self.find(&values, LEAST_JUMP, MOST_ACCELERATION)
    }

    fn of_rotation(&self, track: &Track<Quat>) -> Vec<Range<usize>> {
        let least = if may_be_raw(self.tracks) { LEAST_FLIP } else { PLAIN_FLIP };
        // A quaternion moves half as far as it turns.
        self.find(&across_flips(track.values()), 0.5 * least, 0.5 * MOST_ANGULAR_ACCELERATION)
    }

    /// A leg may jump as a whole while none of its joints turns far.
    fn of_leg(&self, leg: usize) -> Vec<Range<usize>> {
        let track = &self.tracks.legs[leg];
        let points: [fn(&LegPose) -> Vec3; 3] = [|it| it.knee, |it| it.ankle, |it| it.toe];
        joined(
            points
                .iter()
                .flat_map(|point| self.of_path(|frame| point(&track[frame]) - track[frame].hip))
                .collect(),
        )
    }
}

/// `gaps` in order, with those that overlap or leave no clean frames between them made one.
fn joined(mut gaps: Vec<Range<usize>>) -> Vec<Range<usize>> {
    gaps.sort_by_key(|gap| gap.start);
    gaps.dedup_by(|next, kept| {
        let touches = next.start < kept.end + 2;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    gaps
}

/// A clip's glitches, and their frames by kind.
#[derive(Default)]
struct Found {
    glitches: Vec<Glitch>,
    spikes: Vec<Range<usize>>,
    flips: Vec<Range<usize>>,
    swaps: Vec<Range<usize>>,
}

impl Found {
    /// `carriers` are the pelvis and the joints above it.
    fn add_spikes(&mut self, search: &Search, carriers: &[usize]) {
        self.spikes = search.of_path(|frame| search.tracks.pelvis[frame]);
        self.glitches.extend(self.spikes.iter().map(|gap| (gap.clone(), carriers.to_vec())));
    }

    fn add_flips(&mut self, search: &Search, clip: &Clip, joint: usize) {
        for gap in search.of_rotation(&clip.joints[joint].rotation) {
            self.flips.push(gap.clone());
            self.glitches.push((gap, vec![joint]));
        }
    }

    /// Adds the legs that jump whole, or change places.
    fn add_legs(&mut self, search: &Search, carriers: &[usize]) {
        let Search { character, tracks, .. } = *search;
        // Legs that go round with a pelvis that flips have no glitch of their own.
        let is_carried = |gap: &Range<usize>| {
            let mut flips = self.glitches[self.spikes.len()..].iter();
            flips.any(|(flip, joints)| carriers.contains(&joints[0]) && flip.contains(&gap.start))
        };
        let own = |leg: usize| search.of_leg(leg).into_iter().filter(|gap| !is_carried(gap)).collect();
        let of_legs: Vec<Vec<Range<usize>>> = (0..tracks.legs.len()).map(own).collect();
        for gap in joined(of_legs.concat()) {
            let is_swap = is_swap(tracks, &gap);
            if !is_swap && !may_be_raw(tracks) {
                continue;
            }
            let jumps = |leg: &usize| is_swap || of_legs[*leg].iter().any(|own| gap.contains(&own.start));
            let legs: Vec<usize> = (0..tracks.legs.len()).filter(jumps).collect();
            let in_legs = |joint: &usize| legs.iter().any(|&leg| character.is_in_leg(*joint, leg));
            let kind = if is_swap { &mut self.swaps } else { &mut self.flips };
            kind.push(gap.clone());
            self.glitches.push((gap, (0..character.skeleton().joints.len()).filter(in_legs).collect()));
        }
        self.flips.retain(|flip| !self.swaps.iter().any(|swap| swap.contains(&flip.start)));
        self.flips = joined(std::mem::take(&mut self.flips));
    }

    /// Joints may jump together and leave the leg where it was. Bridging only some of them would make a
    /// glitch, which shows in the legs that were `tried` with every bridge.
    fn drop_harmful(&mut self, tracks: &LegTracks, tried: &LegTracks) {
        let mut worse = joined(self.glitches.iter().map(|(gap, _)| gap.clone()).collect());
        worse.retain(|gap| sharpest_kink(tried, gap) > sharpest_kink(tracks, gap) + 1e-4);
        let is_kept = |gap: &Range<usize>| !worse.iter().any(|worse| worse.contains(&gap.start));
        self.glitches.retain(|(gap, _)| is_kept(gap));
        [&mut self.spikes, &mut self.flips, &mut self.swaps]
            .into_iter()
            .for_each(|gaps| gaps.retain(is_kept));
    }

    fn repairs(&self, tracks: &LegTracks, tried: &LegTracks) -> Vec<Fault> {
        let moved = |frame: usize| {
            let legs = tracks.legs.iter().zip(&tried.legs);
            legs.map(move |(was, now)| was[frame].toe_end.distance(now[frame].toe_end))
        };
        let listing = |(kind, gaps): (FaultKind, &Vec<Range<usize>>)| {
            let furthest = gaps.iter().cloned().flatten().flat_map(moved).fold(0.0, f32::max);
            let frames = gaps.iter().map(|gap| [gap.start, gap.end - 1]).collect();
            Some(Fault::at(kind, furthest, frames)?.repaired(RepairStage::Glitches, furthest))
        };
        let kinds = [
            (FaultKind::Spike, &self.spikes),
            (FaultKind::Swap, &self.swaps),
            (FaultKind::Flip, &self.flips),
        ];
        kinds.into_iter().filter_map(listing).collect()
    }
}

/// `clip` with its glitches bridged, if it has any, and what they were.
pub(crate) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let (search, mut found) =
        (Search { character, tracks, strength: settings.glitch_strength }, Found::default());
    let carriers: Vec<usize> = character.skeleton().lineage(character.rig().pelvis?).collect();
    if settings.root != RootRepair::Keep {
        found.add_spikes(&search, &carriers);
    }
    for joint in (0..clip.joints.len()).filter(|&joint| settings.whole_body || character.moves_a_leg(joint)) {
        found.add_flips(&search, clip, joint);
    }
    found.add_legs(&search, &carriers);

    let first = tracks.first_frame;
    let mended = |found: &Found| (!found.glitches.is_empty()).then(|| bridged(clip, first, &found.glitches));
    let tried = LegTracks::read(character, &mended(&found)?, first, |_| Vec3::ZERO);
    found.drop_harmful(tracks, &tried);
    Some((mended(&found)?, found.repairs(tracks, &tried)))
}

/// Whether, in `gap`, each of two knees and ankles points more as the other leg's should.
fn is_swap(tracks: &LegTracks, gap: &Range<usize>) -> bool {
    let [left, right] = &tracks.legs[..] else { return false };
    // A swap of rotations mirrors nothing, so only what lies along the body's length can be compared.
    let across = (left[gap.start].hip - right[gap.start].hip).normalize_or_zero();
    let miss = |now: &[LegPose], wanted: &[LegPose]| {
        let reach = |pose: &LegPose| (pose.ankle - pose.hip).reject_from_normalized(across).extend(0.0);
        reach(&now[gap.start]).distance(bridge(
            |frame| reach(&wanted[frame]),
            gap,
            gap.start,
            tracks.first_frame..wanted.len(),
        ))
    };
    miss(left, right) + miss(right, left) < 0.5 * (miss(left, left) + miss(right, right))
}

/// The sharpest kink of a knee, an ankle or a toe in and around `gap`, in metres.
fn sharpest_kink(tracks: &LegTracks, gap: &Range<usize>) -> f32 {
    let points = |pose: &LegPose| [pose.knee, pose.ankle, pose.toe];
    let kinks = |poses: &[LegPose]| {
        let [before, now, after] = [0, 1, 2].map(|at| points(&poses[at]));
        [0, 1, 2].map(|point| (before[point] - 2.0 * now[point] + after[point]).length())
    };
    let legs = tracks.legs.iter().map(|track| &track[gap.start - 2..gap.end + 2]);
    legs.flat_map(|poses| poses.windows(3)).flat_map(kinks).fold(0.0, f32::max)
}

pub(super) fn bridged(clip: &Clip, first: usize, glitches: &[Glitch]) -> Clip {
    let (frames, mut clip) = (first..clip.frame_count, clip.clone());
    for (joint, tracks) in clip.joints.iter_mut().enumerate() {
        let gaps = joined(
            glitches
                .iter()
                .filter(|(_, joints)| joints.contains(&joint))
                .map(|(gap, _)| gap.clone())
                .collect(),
        );
        if gaps.is_empty() {
            continue;
        }
        let (mut rotations, mut translations) =
            (tracks.rotation.values().to_vec(), tracks.translation.values().to_vec());
        for (gap, frame) in gaps.iter().flat_map(|gap| gap.clone().map(move |frame| (gap, frame))) {
            if let Some(rotation) = rotations.get_mut(frame) {
                let before = tracks.rotation.at(gap.start - 1);
                let near = |frame: usize| {
                    Vec4::from(tracks.rotation.at(frame)) * before.dot(tracks.rotation.at(frame)).signum()
                };
                *rotation = Quat::from_vec4(bridge(near, gap, frame, frames.clone())).normalize();
            }
            if let Some(translation) = translations.get_mut(frame) {
                *translation =
                    bridge(|frame| tracks.translation.at(frame).extend(0.0), gap, frame, frames.clone())
                        .truncate();
            }
        }
        (tracks.rotation, tracks.translation) = (Track::new(rotations), Track::new(translations));
    }
    clip
}
