//! What each sole should rest on: the floor, or the step or rung that it stands on.

use glam::Vec3;

use super::floor::Floor;
use super::{Footing, holds};
use crate::anim::Part;
use crate::ik::most_toe_bend;
use crate::math::{Timeline, horizontal, median, percentile, smoothstep};
use crate::rig::{Character, LegPose, LegTracks, Sole};
use crate::settings::Hold;

/// A footprint this near the floor is on it; any other is on a step. In metres for the reference leg.
pub(crate) const LEAST_RISER: f32 = 0.09;
/// A part this far above the lowest of its own foot rests on something else, as on a slope or on pointe.
const OWN_SURFACE: f32 = 0.045;
/// The joints of a bare skeleton's two feet may stand up to this far from a common height.
const MOST_FOOT_OFFSET: f32 = 0.015;
/// Heights that waver by less than the first of these within a contact were chosen by an animator, and are
/// kept. From the second they were measured, and are put on the floor.
const WAVER: [f32; 2] = [0.0005, 0.002];
/// A free foot gains its clearance between these speeds, in m/s for the reference leg,
const CLEARING_SPEED: [f32; 2] = [0.15, 0.7];
/// and over this many seconds from a contact.
const CLEARING_TIME: f32 = 0.08;
/// That speed is taken over about this many seconds, so that noise does not flick the foot up.
const CLEARING_SMOOTHING: f32 = 0.03;
/// A swinging ball keeps up to this much of its height over the floor: in any method, and in `offline`.
const LOW_SWING: [f32; 2] = [0.03, 0.08];
/// A foot is never pushed up further than this: what goes so deep is not on this floor.
const DEEPEST: f32 = 0.12;
/// A stance shorter than this many seconds is only a touch.
const BRIEF_STANCE: f32 = 0.2;
/// The body's error in height is taken over about this many seconds.
const BODY_SMOOTHING: f32 = 0.15;

/// One foot on one frame, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Seat {
    /// How far the heel and the ball are above where they rest in their present or coming contact.
    pub above_rest: [f32; 2],
    /// How far the heel, the ball and the tip are above the least height that they may have.
    pub above_least: [f32; 3],
    /// How far above its least height `offline` keeps the ball, whose low swing would follow a floating step down.
    pub swing_margin: f32,
    /// How far the least height is above the floor, on a step.
    pub step: f32,
    /// How fully a flat sole should be level here, from 0 to 1.
    pub levelling: f32,
}

/// Differences of height, so that they hold for the clip however it is raised or carried.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surfaces {
    /// For each leg and frame.
    pub seats: Vec<Vec<Seat>>,
    /// For each leg, the sole that those heights are of.
    pub soles: Vec<Sole>,
    /// For each frame, how far the whole body is too high.
    pub body_error: Vec<f32>,
}

/// The heights of one foot's heel, ball and tip above the floor, and when its heel and ball are down.
struct Heights {
    gaps: Vec<[f32; 3]>,
    sole: Sole,
    is_floor_level: bool,
    /// A stance that is nearer the floor than this is on it.
    riser: f32,
    down: [Vec<bool>; 2],
    /// How far each is held, from 0 to 1. It may be a little beyond its contacts.
    firmness: [Vec<f32>; 2],
}

impl Surfaces {
    /// The surfaces to hold the soles on, with `clearance` metres under a fast foot. A clip that `is_mended`
    /// had its heights measured, however steady they now are.
    pub fn for_holding(
        character: &Character,
        tracks: &LegTracks,
        footing: &Footing,
        clearance: f32,
        is_mended: bool,
    ) -> Self {
        if footing.hold == Hold::Toe {
            return Self::as_animated(character, tracks, &footing.floor, true);
        }
        let (mut feet, timeline) = (Heights::all(character, tracks, footing), tracks.timeline());
        // Feet that rise or sink this far as they stand are on something that moves, such as a lift.
        if feet.iter().any(|foot| foot.most_rise(timeline) > 3.0 * DEEPEST * character.scale()) {
            return Self::as_animated(character, tracks, &footing.floor, false);
        }
        let waver = percentile(feet.iter().flat_map(|foot| foot.wavers(timeline)), 0.5).unwrap_or(0.0);

        let measured =
            if is_mended { 1.0 } else { smoothstep(WAVER[0], WAVER[1], waver / character.scale()) };
        // Where a person says that a toe is down, it is the ball that rests.
        if footing.is_detected {
            feet.iter_mut().zip(&tracks.legs).for_each(|(foot, track)| foot.stand_on_pointe(track));
        }
        let mut surfaces = Self::of(&feet, character, tracks, measured);
        for (leg, (foot, seats)) in feet.iter().zip(&mut surfaces.seats).enumerate() {
            let velocities = timeline.smooth(&tracks.toe_velocities(leg), CLEARING_SMOOTHING);
            let away = timeline.seconds_from(&foot.stands());
            for (frame, seat) in seats.iter_mut().enumerate() {
                let speed = horizontal(velocities[frame % timeline.len]).length() / character.scale();
                let share = smoothstep(CLEARING_SPEED[0], CLEARING_SPEED[1], speed)
                    * smoothstep(0.0, CLEARING_TIME, away[frame % timeline.len]);
                let lacking = |above: f32| (clearance * share - above).min(DEEPEST * character.scale());
                let cleared = |above: f32| -lacking(above).min(measured * lacking(above));
                let ([heel, ball, tip], height) = (seat.above_least, foot.gaps[frame % timeline.len][1]);
                let [ball, offline_ball] = LOW_SWING
                    .map(|most| ball - (height.min(most * character.scale()) - clearance).max(0.0) * share);
                seat.above_least = [heel, ball, tip].map(cleared);
                seat.swing_margin = cleared(ball) - cleared(offline_ball);
            }
        }
        surfaces
    }

    /// Lifts the least heights of `leg` over an arc of `height` metres, along `frames`.
    pub fn lift(&mut self, leg: usize, frames: impl Iterator<Item = usize> + Clone, height: f32) {
        let count = frames.clone().count() as f32;
        for (index, frame) in frames.enumerate() {
            let lift = height * (std::f32::consts::PI * (index as f32 + 1.0) / (count + 1.0)).sin();
            self.seats[leg][frame].above_least.iter_mut().for_each(|above| *above -= lift);
        }
    }

    /// Asks nothing of a tip that points straight down, where a little height takes a long swing. Its foot has to be lifted.
    pub fn spare_steep_toes(&mut self, tracks: &LegTracks) {
        for (seat, pose) in self.seats.iter_mut().flatten().zip(tracks.legs.iter().flatten()) {
            let share = smoothstep(-0.85, -0.4, (pose.toe_end - pose.toe).normalize_or_zero().y);
            seat.above_least[2] = seat.above_least[2].max(seat.above_least[2] * share);
        }
    }

    /// The surfaces to judge the soles against, with no allowance for keyed heights.
    pub fn for_measuring(character: &Character, tracks: &LegTracks, footing: &Footing) -> Self {
        Self::of(&Heights::all(character, tracks, footing), character, tracks, 1.0)
    }

    /// For each leg and frame, the world height of the floor, step or rung under its ball.
    pub fn heights_under(character: &Character, tracks: &LegTracks, footing: &Footing) -> Vec<Vec<f32>> {
        let (feet, timeline) = (Heights::all(character, tracks, footing), tracks.timeline());
        let of_leg = |(track, levels): (&Vec<LegPose>, Vec<Option<f32>>)| {
            let level = |frame: usize| levels[frame % timeline.len].unwrap_or(0.0);
            track
                .iter()
                .enumerate()
                .map(|(frame, pose)| footing.floor.height_at(pose.toe) + level(frame))
                .collect()
        };
        tracks.legs.iter().zip(levels(&feet, timeline, character.scale())).map(of_leg).collect()
    }

    /// Surfaces on which every part rests at the height that it was animated at.
    fn as_animated(character: &Character, tracks: &LegTracks, floor: &Floor, is_on_floor: bool) -> Self {
        let (soles, room) = (Sole::all(character), character.leg_length);
        let seats = |(track, sole): (&Vec<LegPose>, &Sole)| {
            let tip = |pose: &LegPose| {
                (sole.tip(pose).y - floor.height_at(pose.toe)).max(0.0) * f32::from(is_on_floor)
            };
            track
                .iter()
                .map(|pose| Seat { above_least: [room, room, tip(pose)], ..Seat::default() })
                .collect()
        };
        Self {
            seats: tracks.legs.iter().zip(&soles).map(seats).collect(),
            soles,
            body_error: vec![0.0; tracks.frame_count()],
        }
    }

    fn of(feet: &[Heights], character: &Character, tracks: &LegTracks, measured: f32) -> Self {
        let (timeline, scale) = (tracks.timeline(), character.scale());
        let levels = levels(feet, timeline, scale);
        let mut seats: Vec<Vec<Seat>> = feet
            .iter()
            .zip(&levels)
            .map(|(foot, levels)| foot.seats(levels, timeline, scale, measured))
            .collect();
        let errors = |frame: usize| -> glam::Vec2 {
            let parts = feet
                .iter()
                .zip(&seats)
                .flat_map(|(foot, seats)| foot.firmness.iter().zip(seats[frame].above_rest));
            parts.map(|(firmness, error)| glam::Vec2::new(error, 1.0) * firmness[frame]).sum()
        };
        let errors = timeline.smooth(&(0..timeline.len).map(errors).collect::<Vec<_>>(), BODY_SMOOTHING);
        // The margin lets the error die away in a long flight.
        let mut body_error: Vec<f32> = errors.iter().map(|sum| sum.x / (sum.y + 0.02)).collect();
        body_error.resize(tracks.frame_count(), body_error[0]);
        seats.iter_mut().for_each(|seats| seats.resize(tracks.frame_count(), seats[0]));
        Self { seats, soles: feet.iter().map(|foot| foot.sole).collect(), body_error }
    }
}

/// For each leg and each frame that it stands on: zero for the floor, else the height of its step.
fn levels(feet: &[Heights], timeline: Timeline, scale: f32) -> Vec<Vec<Option<f32>>> {
    let steps: Vec<Vec<Option<f32>>> = feet.iter().map(|foot| foot.own_levels(timeline)).collect();
    let around: Vec<_> =
        steps.iter().map(|steps| [timeline.last_known(steps), timeline.next_known(steps)]).collect();
    let of_leg = |(leg, foot): (usize, &Heights)| {
        let mut levels = steps[leg].clone();
        for stance in timeline.runs(&foot.stands()) {
            let others =
                around.iter().enumerate().filter(|&(other, _)| other != leg).flat_map(|(_, around)| around);
            let mut neighbours =
                others.flat_map(|levels| timeline.frames_of(stance).filter_map(|frame| levels[frame]));
            // Between two other stances it is clearer that a foot has only sunk, and is not on its way down.
            let end = stance.0 + stance.1;
            let is_inner = stance.0 > 0
                && end < timeline.len
                && around[leg][0][stance.0 - 1].is_some()
                && around[leg][1][end].is_some();
            let deepest = DEEPEST / LEAST_RISER * foot.riser * if is_inner { 1.6 } else { 1.0 };
            let Some(own) = levels[stance.0].filter(|level| (-deepest..0.0).contains(level)) else {
                continue;
            };
            // A body goes down to lower ground with more than one foot, and only touches a step on its way
            // further down. Any other foot has sunk.
            let under =
                if stance.1 < timeline.frames(BRIEF_STANCE) { own - LEAST_RISER * scale } else { 0.0 };
            if !neighbours.any(|level| level < under) {
                timeline.frames_of(stance).for_each(|frame| levels[frame] = Some(0.0));
            }
        }
        levels
    };
    feet.iter().enumerate().map(of_leg).collect()
}

impl Heights {
    fn all(character: &Character, tracks: &LegTracks, footing: &Footing) -> Vec<Self> {
        let (scale, len, floor) = (character.scale(), tracks.timeline().len, footing.floor);
        let of_leg = |(leg, sole): (usize, Sole)| {
            let (track, [heel, toe]) =
                (&tracks.legs[leg], Part::SOLE.map(|part| footing.planted[part][leg][..len].to_vec()));
            let planted = || (0..len).filter(|&frame| toe[frame]);
            // With no mesh to show the sole, the way that this foot usually stands defines it.
            let (sole, offset) = if character.asset.model.own_meshes().is_empty() {
                let sure = |frame: usize| {
                    footing.holds[Part::Heel][leg][frame].min(footing.holds[Part::Toe][leg][frame])
                };
                let flat: Vec<_> = planted()
                    .filter(|&frame| heel[frame])
                    .map(|frame| (&track[frame], sure(frame)))
                    .collect();

                let most = MOST_FOOT_OFFSET * scale;
                // A ball dips as its heel lifts, so it too is taken where the foot is flat, if it ever is.
                let gap = if flat.is_empty() {
                    footing.ball_gap(tracks, leg, &sole, scale)
                } else {
                    floor.usual_gap(flat.iter().map(|(pose, _)| sole.ball(pose)), scale)
                };
                (sole.refitted(&flat, floor.normal(), scale), gap.clamp(-most, most))
            } else {
                (sole, 0.0)
            };
            let gap = |point: Vec3| point.y - floor.height_at(point) - offset;
            let gaps = track[..len].iter().map(|pose| sole.points(pose).map(gap));
            Self {
                gaps: gaps.collect(),
                sole,
                is_floor_level: floor.slope == glam::Vec2::ZERO,
                riser: LEAST_RISER * scale,
                down: [heel, toe],
                firmness: Part::SOLE
                    .map(|part| footing.holds[part][leg].iter().map(|&hold| holds::effect(hold)).collect()),
            }
        };
        let mut feet: Vec<Self> = Sole::all(character).into_iter().enumerate().map(of_leg).collect();
        // Where most footprints are off the floor, it is only one place on uneven ground, and draws nothing to it.
        let stances: Vec<f32> = feet
            .iter()
            .flat_map(|foot| foot.stance_heights(tracks.timeline()))
            .map(|(_, height)| height)
            .collect();
        if 2 * stances.iter().filter(|height| height.abs() > LEAST_RISER * scale).count()
            > stances.len().max(4)
        {
            feet.iter_mut().for_each(|foot| foot.riser = MOST_FOOT_OFFSET * scale);
        }
        feet
    }

    /// Where toes point down further than they can be bent up, the foot stands on their tip, not on its ball.
    fn stand_on_pointe(&mut self, track: &[LegPose]) {
        for (gaps, pose) in self.gaps.iter_mut().zip(track) {
            let length = pose.toe.distance(pose.toe_end).max(1e-6);
            let dip = ((gaps[1] - gaps[2]) / length).clamp(0.0, 1.0).asin();
            gaps[1] -= length * (dip - most_toe_bend(&self.sole, pose)).max(0.0).sin();
        }
    }

    fn stands(&self) -> Vec<bool> {
        self.down[0].iter().zip(&self.down[1]).map(|(heel, ball)| heel | ball).collect()
    }

    /// The most that the ball's height changes within one of its contacts.
    fn most_rise(&self, timeline: Timeline) -> f32 {
        let rise = |run: (usize, usize)| {
            timeline
                .frames_of(run)
                .map(|frame| (self.gaps[frame][1] - self.gaps[run.0][1]).abs())
                .fold(0.0, f32::max)
        };
        timeline.runs(&self.down[1]).into_iter().map(rise).fold(0.0, f32::max)
    }

    /// How far the height ranges in the middle half of each of the ball's contacts.
    fn wavers(&self, timeline: Timeline) -> Vec<f32> {
        let range = |(start, len): (usize, usize)| {
            let middle = start + (len - 1) / 4..start + len - (len - 1) / 4;
            let heights = middle.clone().map(|frame| self.gaps[frame % timeline.len][1]);
            let range = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
            // A brief contact has less time to waver in.
            range * (BRIEF_STANCE / (middle.len() as f32 * timeline.frame_time)).max(1.0)
        };
        timeline.runs(&self.down[1]).into_iter().filter(|&(_, len)| len > 1).map(range).collect()
    }

    /// Each stance, and the height of what is down in it.
    fn stance_heights(&self, timeline: Timeline) -> Vec<((usize, usize), f32)> {
        let lowest_down = |frame: usize| {
            let down = (0..2).filter(|&part| self.down[part][frame]);
            down.map(|part| self.gaps[frame][part]).fold(f32::MAX, f32::min)
        };
        let height = |stance| (stance, median(timeline.frames_of(stance).map(lowest_down)).unwrap_or(0.0));
        timeline.runs(&self.stands()).into_iter().map(height).collect()
    }

    /// For each frame that it stands on, the height of that stance: zero unless it is clearly off the floor.
    fn own_levels(&self, timeline: Timeline) -> Vec<Option<f32>> {
        let mut levels = vec![None; timeline.len];
        for (stance, height) in self.stance_heights(timeline) {
            let level = if height.abs() > self.riser { height } else { 0.0 };
            timeline.frames_of(stance).for_each(|frame| levels[frame] = Some(level));
        }
        levels
    }

    fn seats(&self, levels: &[Option<f32>], timeline: Timeline, scale: f32, measured: f32) -> Vec<Seat> {
        let rests = [0, 1].map(|part| {
            let mut rests = vec![None; timeline.len];
            for contact in timeline.runs(&self.down[part]) {
                let typical = |value: &dyn Fn([f32; 3]) -> f32| {
                    median(timeline.frames_of(contact).map(|frame| value(self.gaps[frame]))).unwrap_or(0.0)
                };
                let (own, level) = (typical(&|gaps| gaps[part]), levels[contact.0].unwrap_or(0.0));
                let over_foot = typical(&|gaps| gaps[part] - gaps[0].min(gaps[1]).min(gaps[2]));
                let is_apart = over_foot.min(own - level) > OWN_SURFACE * scale;
                let rest = if is_apart { own } else { own + measured * (level - own) };
                timeline.frames_of(contact).for_each(|frame| rests[frame] = Some(rest));
            }
            for frame in (1..timeline.len).filter(|&frame| self.firmness[part][frame] > 0.0) {
                rests[frame] = rests[frame].or(rests[frame - 1]);
            }
            timeline.next_known(&rests)
        });
        let (coming, past) = (timeline.next_known(levels), timeline.last_known(levels));
        // A foot that is deep in the floor as the clip starts or ends is on its way from or to lower ground.
        let is_deep = |frame: usize| self.gaps[frame][..2].iter().any(|gap| *gap < -DEEPEST * scale);
        let [comes_up, goes_down] = [0, timeline.len - 1].map(|frame| !timeline.cyclic && is_deep(frame));
        let seat = |frame: usize| {
            // A foot that never lands says nothing of any floor.
            let between = match (coming[frame], past[frame]) {
                (None, None) => f32::MIN,
                (None, _) if goes_down => f32::MIN,
                (_, None) if comes_up => f32::MIN,
                (coming, past) => coming.unwrap_or(0.0).min(past.unwrap_or(0.0)).min(0.0),
            };
            let (gaps, least) = (self.gaps[frame], levels[frame].unwrap_or(between));
            let above_rest = |part: usize| gaps[part] - rests[part][frame].unwrap_or(gaps[part]);
            Seat {
                above_rest: [above_rest(0), above_rest(1)],
                above_least: (Vec3::from(gaps) - least).min(Vec3::splat(scale)).into(),
                swing_margin: 0.0,
                step: least.max(0.0),
                levelling: measured * f32::from(self.is_floor_level && least == 0.0),
            }
        };
        (0..timeline.len).map(seat).collect()
    }
}
