//! Finds the few frames that no body could do, and mends what is broken in them.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::bridge::{Glitch, bridge, bridged, joined};
use super::fault::{Fault, FaultKind};
use super::proof::{CALM_SHARE, LAG, LEVER, LONGEST, VISIBLE_JUMP, harmless_moves, least_jump, places};
use super::seams;
use super::stage::RepairStage;
use crate::anim::{Clip, Track};
use crate::math::percentile;
use crate::rig::{Character, LegPose, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A joint tumbles if it gets this many radians from where it should be.
const TUMBLE: f32 = 1.5;

/// Each run of frames on which `values` jump out by more than `least`, and then back. A value is brought `near`
/// another first, since a rotation has two signs.
fn find<T: Copy + Into<Vec4>>(
    values: &[T],
    near: impl Fn(Vec4, Vec4) -> Vec4,
    frames: Range<usize>,
    frame_time: f32,
    [least, tumble]: [f32; 2],
) -> Vec<Range<usize>> {
    let longest = ((LONGEST / frame_time).round() as usize).max(3);
    let kink = |at: &dyn Fn(usize) -> Vec4, frame: usize| at(frame - 1) - 2.0 * at(frame) + at(frame + 1);
    let may_jump =
        |at: &[T]| (at[0].into() - 2.0 * at[1].into() + at[2].into()).length_squared() > least * least;
    let (mut glitches, mut start) = (Vec::new(), frames.start + 2);
    while start + 2 < frames.end
        && let Some(calm) = values[start - 2..frames.end - 2].windows(3).position(may_jump)
    {
        start += calm;
        let raw = |frame: usize| near(values[frame].into(), values[start - 1].into());
        let jump_in = raw(start - 2) - 2.0 * raw(start - 1) + raw(start);
        let is_glitch = |gap: &Range<usize>| {
            let mended = |frame: usize| {
                if gap.contains(&frame) { bridge(raw, gap, frame, frames.clone()) } else { raw(frame) }
            };
            let comes_back =
                gap.len() <= longest && kink(&raw, gap.end).dot(jump_in.normalize()) > 0.5 * least;
            let sharpest = |at: &dyn Fn(usize) -> Vec4| {
                (gap.start - 1..=gap.end).map(|frame| kink(at, frame).length()).fold(0.0, f32::max)
            };
            let around = ((gap.start - 1).saturating_sub(longest).max(frames.start + 1)..gap.start - 1)
                .chain(gap.end + 1..(gap.end + 1 + longest).min(frames.end - 1));
            let usual = || percentile(around.map(|frame| kink(&raw, frame).length()), 0.7).unwrap_or(0.0);
            let tumbles = || {
                gap.clone().any(|frame| raw(frame).distance(mended(frame)) > tumble)
                    && kink(&raw, gap.end).length() > least
            };
            (comes_back || tumbles())
                && sharpest(&mended).max(usual())
                    < CALM_SHARE * sharpest(&raw).min(jump_in.length() / CALM_SHARE)
        };
        let last = if jump_in.length_squared() > least * least {
            (start + 2 * longest).min(frames.end - 2)
        } else {
            0
        };
        let gap = (start + 1..=last).map(|end| start..end).find(is_glitch);
        start = gap.as_ref().map_or(start, |gap| gap.end) + 1;
        glitches.extend(gap);
    }
    glitches
}

struct Search<'a> {
    character: &'a Character,
    tracks: &'a LegTracks,
    /// In metres for the reference leg.
    least: f32,
}

impl Search<'_> {
    fn frames(&self) -> Range<usize> {
        self.tracks.first_frame..self.tracks.frame_count()
    }

    fn of_path(&self, place: impl Fn(usize) -> Vec3) -> Vec<Range<usize>> {
        let least = self.least * self.character.scale();
        let places = Vec::from_iter((0..self.tracks.frame_count()).map(|frame| place(frame).extend(0.0)));
        find(&places, |place, _| place, self.frames(), self.tracks.frame_time, [least, f32::MAX])
    }

    fn of_rotation(&self, track: &Track<Quat>) -> Vec<Range<usize>> {
        let near = |own: Vec4, other: Vec4| own * own.dot(other).signum();
        // A quaternion moves half as far as it turns.
        let frames = if track.is_constant() { 0..0 } else { self.frames() };
        find(track.values(), near, frames, self.tracks.frame_time, [0.5 * self.least / LEVER, 0.5 * TUMBLE])
    }

    /// A leg may jump as a whole while none of its joints turns far.
    fn of_leg(&self, leg: usize) -> Vec<Range<usize>> {
        let track = &self.tracks.legs[leg];
        let of_joints = [
            self.of_path(|frame| track[frame].knee - track[frame].hip),
            self.of_path(|frame| track[frame].ankle - track[frame].hip),
            self.of_path(|frame| track[frame].toe - track[frame].hip),
        ];
        joined(of_joints.concat())
    }

    /// Every glitch with its kind. `carriers` are the pelvis and the joints above it.
    fn all(&self, clip: &Clip, carriers: &[usize], mends_root: bool) -> Vec<(FaultKind, Glitch)> {
        let Self { character, tracks, .. } = *self;
        let mut found = Vec::new();
        let spikes = if mends_root { self.of_path(|frame| tracks.pelvis[frame]) } else { Vec::new() };
        found.extend(spikes.into_iter().map(|gap| (FaultKind::Spike, (gap, carriers.to_vec()))));
        for (joint, own) in
            clip.joints.iter().enumerate().filter(|&(joint, _)| character.skeleton().joints[joint].is_bone)
        {
            found.extend(
                self.of_rotation(&own.rotation).into_iter().map(|gap| (FaultKind::Flip, (gap, vec![joint]))),
            );
        }
        // Legs that go round with a pelvis that flips have no glitch of their own.
        let is_carried = |gap: &Range<usize>| {
            found.iter().any(|(kind, (flip, joints))| {
                *kind == FaultKind::Flip && carriers.contains(&joints[0]) && flip.contains(&gap.start)
            })
        };
        let own = |leg: usize| self.of_leg(leg).into_iter().filter(|gap| !is_carried(gap)).collect();
        let of_legs: Vec<Vec<Range<usize>>> = (0..tracks.legs.len()).map(own).collect();
        for gap in joined(of_legs.concat()) {
            let is_swap = is_swap(tracks, &gap);
            let jumps = |leg: &usize| is_swap || of_legs[*leg].iter().any(|own| gap.contains(&own.start));
            let in_legs = |&joint: &usize| {
                (0..tracks.legs.len()).filter(jumps).any(|leg| character.is_in_leg(joint, leg))
            };
            let joints = (0..clip.joints.len()).filter(in_legs).collect();
            found.push((if is_swap { FaultKind::Swap } else { FaultKind::Flip }, (gap, joints)));
        }
        found
    }
}

/// How far bridging `gap` moves a joint, if that is harmless and the joint has gone out of its way and back. A
/// keyed snap is as sudden, but goes straight to its next pose.
fn proven_move(character: &Character, clips: [&Clip; 2], gap: &Range<usize>) -> Option<f32> {
    let moves = harmless_moves(character, clips, gap, 0.0)?;
    let (joint, moved) = moves.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let poses = places(character, clips[0], gap.start - 2..gap.end + 2);
    let (last, path) = (poses.len() - 1, &poses[1..poses.len() - 1]);
    let length: f32 = path.windows(2).map(|it| it[0][joint].distance(it[1][joint])).sum();
    let detour = length - poses[1][joint].distance(poses[last - 1][joint]);
    // A limb that goes that far in any frame is only fast, as a runner's is.
    let reach = |at: usize| poses[at][joint] - poses[at][character.rig().pelvis.unwrap_or(0)];
    let pace = reach(0).distance(reach(1)).max(reach(last - 1).distance(reach(last)));
    (detour + 1e-3 > moved && moved + 1e-3 > 1.5 * pace).then_some(moved)
}

/// Takes out only what `joint` has flipped about its own bone in `gap`, so that no joint moves. False if it has no such axis.
fn untwist(
    character: &Character,
    clip: &mut Clip,
    (gap, joint): (&Range<usize>, usize),
    frames: Range<usize>,
) -> bool {
    let children: Vec<usize> = character.skeleton().children(joint).collect();
    let offset = |child: usize| clip.joints[child].translation.at(gap.start);
    let longest =
        children.iter().map(|&child| offset(child)).max_by(|a, b| a.length().total_cmp(&b.length()));
    let Some(axis) = longest.and_then(Vec3::try_normalize) else { return false };
    let is_on_axis = |&child: &usize| {
        offset(child).reject_from_normalized(axis).length() < 0.05 * longest.unwrap_or_default().length()
    };
    let is_free = |&child: &usize| {
        character.skeleton().joints[child].is_named || character.skeleton().children(child).next().is_none()
    };
    if !children.iter().all(|child| is_on_axis(child) && is_free(child)) {
        return false;
    }
    let own = clip.joints[joint].rotation.clone();
    let near = |frame: usize| Vec4::from(own.at(frame)) * own.at(frame).dot(own.at(gap.start - 1)).signum();
    let twist = |frame: usize| {
        let to_bridged =
            own.at(frame).conjugate() * Quat::from_vec4(bridge(near, gap, frame, frames.clone()));
        Quat::from_vec4(
            to_bridged.xyz().project_onto_normalized(axis).extend(to_bridged.w).normalize_or(Vec4::W),
        )
    };
    if !gap.clone().any(|frame| twist(frame).w.abs() < (0.7 * TUMBLE).cos()) {
        return false;
    }
    let mut turn = |joint: usize, change: &dyn Fn(Quat, Quat) -> Quat| {
        let mut rotations: Vec<Quat> =
            (0..frames.end).map(|frame| clip.joints[joint].rotation.at(frame)).collect();
        gap.clone().for_each(|frame| rotations[frame] = change(rotations[frame], twist(frame)));
        clip.joints[joint].rotation = Track::new(rotations);
    };
    turn(joint, &|own, twist| own * twist);
    for &child in children.iter().filter(|&&child| character.skeleton().joints[child].is_named) {
        turn(child, &|own, twist| twist.conjugate() * own);
    }
    true
}

/// The glitches of one moment.
struct Moment {
    frames: Range<usize>,
    glitches: Vec<(FaultKind, Glitch)>,
    /// How far bridging them moves a joint, if that is proven right.
    moved: Option<f32>,
}

fn moments(character: &Character, clip: &Clip, tracks: &LegTracks, settings: &RepairSettings) -> Vec<Moment> {
    let Some(pelvis) = character.rig().pelvis else { return Vec::new() };
    let search = Search { character, tracks, least: least_jump(tracks.frame_time, settings.glitch_strength) };
    let carriers: Vec<usize> = character.skeleton().lineage(pelvis).collect();
    let mut found = search.all(clip, &carriers, settings.root != RootRepair::Keep);
    found.sort_by_key(|(_, (gap, _))| gap.start);
    let glitches: Vec<Glitch> = found.iter().map(|(_, glitch)| glitch.clone()).collect();
    let Some(tried) = (!found.is_empty()).then(|| bridged(clip, tracks.first_frame, &glitches)) else {
        return Vec::new();
    };
    let moment = |frames: Range<usize>| {
        let [first, end] =
            [frames.start, frames.end].map(|frame| glitches.partition_point(|(gap, _)| gap.start < frame));
        // A joint that takes its time over a small excursion may have been flicked there on purpose.
        let may_be_meant = frames.len() as f32 * tracks.frame_time > 1.5 * LAG
            && found[first..end].iter().all(|it| it.0 == FaultKind::Flip);
        let least = 1.5 * VISIBLE_JUMP * character.scale() * f32::from(may_be_meant);
        let moved = proven_move(character, [clip, &tried], &frames).filter(|&moved| moved >= least);
        Moment { glitches: found[first..end].to_vec(), moved, frames }
    };
    joined(glitches.iter().map(|(gap, _)| gap.clone()).collect()).into_iter().map(moment).collect()
}

/// The spikes of a root that is to be kept as it is.
pub(super) fn kept_spikes(character: &Character, clip: &Clip, tracks: &LegTracks) -> Option<Fault> {
    let mut spikes = moments(character, clip, tracks, &RepairSettings::default());
    spikes.retain(|it| it.moved.is_some() && it.glitches.iter().any(|(kind, _)| *kind == FaultKind::Spike));
    let furthest = spikes.iter().filter_map(|it| it.moved).fold(0.0, f32::max);
    Fault::at(
        FaultKind::Spike,
        furthest,
        spikes.iter().map(|it| [it.frames.start, it.frames.end - 1]).collect(),
    )
}

/// The frames of each glitch of `clip`, and how many metres it takes a joint from its path.
pub(crate) fn sizes(character: &Character, clip: &Clip, tracks: &LegTracks) -> Vec<(Range<usize>, f32)> {
    let found = moments(character, clip, tracks, &RepairSettings::default());
    found.into_iter().filter_map(|moment| Some((moment.frames, moment.moved?))).collect()
}

/// `clip` with its glitches mended, if it has any, and what they were.
pub(super) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let (mut kept, mut twisted, mut made) = (Vec::new(), Vec::new(), Vec::new());
    let mut moments = moments(character, clip, tracks, settings);
    if moments.iter().any(|moment| moment.moved.is_some()) {
        // A limb that swings back after a seam looks like a glitch, but a glitch has a seam at each end or none.
        let mut seams = seams::joins(character, clip, tracks, settings);
        seams.retain(seams::Seam::is_wide);
        moments.retain(|it| {
            seams.iter().filter(|seam| (it.frames.start - 1..it.frames.end).contains(&seam.frame)).count()
                != 1
        });
    }
    for Moment { frames, mut glitches, moved } in moments {
        // Hands and heads are left as they are, unless the glitch shows in the whole figure.
        let shows = moved.is_some_and(|moved| moved > VISIBLE_JUMP * character.scale());
        glitches.retain(|(_, (_, joints))| shows || joints.iter().any(|&joint| character.moves_a_leg(joint)));
        let has = |kind: &FaultKind| glitches.iter().any(|(own, _)| own == kind);
        let kind = [FaultKind::Swap, FaultKind::Spike, FaultKind::Flip].into_iter().find(has);
        let glitches = glitches.into_iter().map(|(_, glitch)| glitch);
        match kind.zip(moved) {
            Some((kind, moved)) => {
                kept.extend(glitches);
                made.push((kind, frames, moved));
            }
            None => twisted.extend(
                glitches.filter(|(_, joints)| joints.len() == 1).map(|(gap, joints)| (joints[0], gap)),
            ),
        }
    }
    let mut mended = (kept.len() + twisted.len() > 0).then(|| bridged(clip, tracks.first_frame, &kept))?;
    twisted.sort_by_key(|(joint, _)| *joint);
    for (joint, gap) in twisted {
        let is_untwisted =
            untwist(character, &mut mended, (&gap, joint), tracks.first_frame..clip.frame_count);
        made.extend(is_untwisted.then_some((FaultKind::Twist, gap, 0.0)));
    }
    let listing = |kind: FaultKind| {
        let own = made.iter().filter(|made| made.0 == kind);
        let furthest = own.clone().map(|made| made.2).fold(0.0, f32::max);
        let frames =
            joined(own.map(|made| made.1.clone()).collect()).into_iter().map(|gap| [gap.start, gap.end - 1]);
        Some(Fault::at(kind, furthest, frames.collect())?.repaired(RepairStage::Glitches, furthest))
    };
    let kinds = [FaultKind::Spike, FaultKind::Swap, FaultKind::Flip, FaultKind::Twist];
    (!made.is_empty()).then(|| (mended, kinds.into_iter().filter_map(listing).collect()))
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
