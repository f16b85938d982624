//! The one model that labels contacts, for any motion.
//!
//! Cues that do not trust the root say which parts probably bear weight. Those parts vote for the
//! apparent ground's velocity. Every cue then adds to one cost of being down on each frame, and each
//! limb takes its cheapest path through its states. Lengths in here are for the reference leg.

mod afloat;
mod cost;
mod cues;
mod gravity;
mod ground;
mod path;

use glam::Vec3;

use super::ByPart;
use crate::anim::Part;
use crate::footing::touch::Touches;
use crate::math::horizontal;
use crate::rig::LegTracks;
use crate::settings::ContactSettings;
use cost::Costs;
pub(crate) use cost::{Purpose, RUNNING_SPEED};
use cues::Cues;
use ground::ApparentGround;
pub(super) use path::EVEN_HOLD;

/// The least that it costs to call a part down while the body is afloat.
const AFLOAT_COST: f32 = 4.0;
/// Feet that jitter by more than this, in metres, are noisy.
const NOISY_JITTER: f32 = 0.002;
/// So are feet that bear weight and yet stray from the ground's velocity by this much in a walk, in m/s.
const NOISY_SCATTER: f32 = 0.2;
/// A pelvis that stays this near its start, in metres, may be playing in place.
const ON_THE_SPOT: f32 = 0.6;
/// It is, if the ground passes under it faster than this in m/s,
const LEAST_BELT_SPEED: f32 = 0.15;
/// by more than this in all, in metres,
const LEAST_BELT_LENGTH: f32 = 0.3;
/// and this many times further than the pelvis itself goes.
const BELT_OVER_PELVIS: f32 = 4.0;
/// Smoothing over this many seconds takes a stride's sway out of a velocity.
const STRIDE_SMOOTHING: f32 = 0.4;

/// One part of one limb, on each frame of the timeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartCurves {
    /// Its speed against the apparent ground, in m/s.
    pub speed: Vec<f32>,
    /// The speed at which it is as likely to be down as not, other things being equal.
    pub speed_limit: Vec<f32>,
    /// Its height above what the body stands on, in metres.
    pub height: Vec<f32>,
    /// How sure the model is that it is down, from 0 to 1.
    pub confidence: Vec<f32>,
    /// Whether the frame alone speaks for a contact.
    pub raw: Vec<bool>,
    /// Whether it is down, on the cheapest path.
    pub down: Vec<bool>,
    /// How firmly to hold it, from 0 to 1.
    pub(crate) holds: Vec<f32>,
}

/// What the model makes of a clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// For each leg. A part that never comes near the ground has no curves.
    pub curves: ByPart<Vec<PartCurves>>,
    /// The apparent ground's velocity under the pelvis, in m/s.
    pub ground_velocity: Vec<Vec3>,
    /// Whether that ground passes under a body that stays.
    pub has_belt: bool,
    /// Whether it turns under one.
    pub turns_in_place: bool,
    pub noisy: bool,
}

/// The model's stages, up to its answer.
struct Decision {
    cues: Cues,
    ground: ApparentGround,
    costs: Costs,
    /// For each touch and frame of the timeline: how clearly the cheapest path has it down,
    leads: Vec<Vec<f32>>,
    /// and whether it is.
    down: Vec<Vec<bool>>,
    /// Whether the ground turns under a body that stays.
    turns_in_place: bool,
}
impl Decision {
    fn new(touches: &Touches, tracks: &LegTracks, settings: &ContactSettings, purpose: Purpose) -> Self {
        let cues = Cues::new(touches, tracks, settings);
        let ground = ApparentGround::fit(&cues);
        let turns_in_place =
            tracks.legs.len() > 2 && has_belt(&cues, &ground) && ground::legs_disagree(&cues);
        // No straight belt explains such a clip, so only what is still already may be held.
        let ground = if turns_in_place && purpose != Purpose::Measuring {
            ApparentGround::still(&cues)
        } else {
            ground
        };
        let mut costs = Costs::new(&cues, &ground, settings, touches.scale, purpose);
        let is_afloat = afloat::is_afloat(&cues);
        if is_afloat {
            costs.cost.iter_mut().flatten().for_each(|cost| *cost = cost.max(AFLOAT_COST));
        }
        let flags = |leads: &[Vec<f32>]| -> Vec<Vec<bool>> {
            leads.iter().map(|leads| leads.iter().map(|&lead| lead > 0.0).collect()).collect()
        };
        let mut leads = path::leads(&cues, &costs, settings);
        let mut down = flags(&leads);
        let missed = gravity::missed_pushes(&cues, &down);
        if missed.contains(&true) && !is_afloat {
            costs.bear_pushes(&cues, &missed);
            leads = path::leads(&cues, &costs, settings);
            down = flags(&leads);
        }
        gravity::free_hanging_toes(&cues, &mut down);
        for (down, residual) in down.iter_mut().zip(&ground.residual) {
            if purpose != Purpose::Measuring {
                path::fill_tremors(cues.timeline, down, residual);
            }
            down[..tracks.first_frame].fill(false);
        }
        Self { cues, ground, costs, leads, down, turns_in_place }
    }
}

/// A loop's repeated last frame is its first.
fn on_every_frame(mut flags: Vec<bool>, frames: usize) -> Vec<bool> {
    flags.resize(frames, flags.first().copied().unwrap_or(false));
    flags
}

/// For each part, leg and frame: whether it bears weight. It is all that measuring needs.
pub(super) fn bearing(
    touches: &Touches,
    tracks: &LegTracks,
    settings: &ContactSettings,
) -> ByPart<Vec<Vec<bool>>> {
    let mut flags = ByPart::from_fn(|_| vec![vec![false; tracks.frame_count()]; tracks.legs.len()]);
    if !touches.all.is_empty() {
        for (touch, down) in
            touches.all.iter().zip(Decision::new(touches, tracks, settings, Purpose::Measuring).down)
        {
            flags[touch.part][touch.leg] = on_every_frame(down, tracks.frame_count());
        }
    }
    flags
}

impl Labels {
    pub fn new(touches: &Touches, tracks: &LegTracks, settings: &ContactSettings, purpose: Purpose) -> Self {
        if touches.all.is_empty() {
            return Self::default();
        }
        let (scale, timeline) = (touches.scale, tracks.timeline());
        let Decision { cues, ground, costs, leads, mut down, turns_in_place } =
            Decision::new(touches, tracks, settings, purpose);

        let mut curves: ByPart<Vec<PartCurves>> = ByPart::default();
        let odds = settings.threshold / (1.0 - settings.threshold);
        for (index, touch) in touches.all.iter().enumerate() {
            let in_metres = |values: &[f32]| values.iter().map(|value| value * scale).collect();
            // A cost of zero is the threshold, whatever that is set to.
            let confidence: Vec<f32> =
                costs.cost[index].iter().map(|cost| odds / (odds + cost.exp())).collect();
            curves[touch.part].resize(tracks.legs.len(), PartCurves::default());
            curves[touch.part][touch.leg] = PartCurves {
                speed: in_metres(&costs.speed[index]),
                speed_limit: in_metres(&costs.speed_limit[index]),
                height: in_metres(&costs.height[index]),
                confidence: timeline.smooth(&confidence, 0.5 * settings.smoothing),
                raw: costs.cost[index].iter().map(|&cost| cost < 0.0).collect(),
                holds: path::holds(timeline, &leads[index], &costs.pace, &down[index]),
                down: std::mem::take(&mut down[index]),
            };
        }
        Self {
            curves,
            has_belt: has_belt(&cues, &ground),
            turns_in_place,
            ground_velocity: ground.under_pelvis.iter().map(|velocity| velocity * scale).collect(),
            noisy: cues.jitter > NOISY_JITTER || ground.scatter > NOISY_SCATTER * cues.swing_factor,
        }
    }

    /// The curves of `part` of `leg`, if that ever comes near the ground.
    pub fn curves_of(&self, part: Part, leg: usize) -> Option<&PartCurves> {
        self.curves[part].get(leg).filter(|curves| !curves.down.is_empty())
    }

    /// For each of `legs` and `frames`, whether `part` is down.
    pub fn flags(&self, part: Part, legs: usize, frames: usize) -> Vec<Vec<bool>> {
        let of_leg = |leg: usize| {
            on_every_frame(
                self.curves[part].get(leg).map_or_else(Vec::new, |curves| curves.down.clone()),
                frames,
            )
        };
        (0..legs).map(of_leg).collect()
    }
}

fn has_belt(cues: &Cues, ground: &ApparentGround) -> bool {
    let timeline = cues.timeline;
    let length = |velocities: &[Vec3]| -> f32 {
        let steady = timeline.smooth(velocities, STRIDE_SMOOTHING);
        steady.iter().map(|&velocity| horizontal(velocity).length() * timeline.frame_time).sum()
    };
    let stays = cues.pelvis.iter().all(|&pelvis| horizontal(pelvis - cues.pelvis[0]).length() <= ON_THE_SPOT);
    let least = LEAST_BELT_LENGTH.max(LEAST_BELT_SPEED * timeline.len as f32 * timeline.frame_time);
    stays
        && timeline.len >= 4
        && length(&ground.under_pelvis) > least.max(BELT_OVER_PELVIS * length(&cues.pelvis_velocity))
}
