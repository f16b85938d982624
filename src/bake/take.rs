use std::sync::Arc;

use glam::Vec3;

use super::label::Labelled;
use super::mend::{Mender, Reading};
use super::terrain::Laid;
use super::touch_ups::TouchUps;
use super::travel::Travel;
use super::{Cause, TakeChoices};
use crate::anim::{Clip, ContactMark, Part};
use crate::chain::ChainSet;
use crate::footing::{
    ByPart, Contacts, Detection, Floor, Holding, PartCurves, Surfaces, UnknownFoot, planted_velocities,
};
use crate::ground::Ground;
use crate::math::smoothstep;
use crate::measure::Yardstick;
use crate::repair::{AddedStep, Repair};
use crate::rig::{Character, LegTracks};
use crate::settings::Settings;

/// A fix limited to a range fades in and out over this many seconds, inside the range.
const RANGE_FADE: f32 = 0.3;

/// A clip ready to be solved: given travel if it plays in place, labelled, remedied and provoked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Take {
    /// Whose clip it is.
    pub character: Arc<Character>,
    /// The source, unchanged; under game conditions, what the game made of it.
    pub clip: Clip,
    /// Its legs with [`Self::shift`] added: the input of every method.
    pub tracks: LegTracks,
    /// What was added to each frame, in world space.
    pub shift: Vec<Vec3>,
    /// The detector's curves, from before any provoking.
    pub detection: Detection,
    /// The toes' contacts in force; see [`Self::contacts_of`].
    pub contacts: Contacts,
    /// For each leg and frame, whether the toe should be still.
    pub planted: Vec<Vec<bool>>,
    /// What the soles stand on.
    pub floor: Floor,
    /// The apparent ground's velocity on each frame of the timeline, in m/s.
    pub ground_velocity: Vec<Vec3>,
    /// The source's mean speed over the ground in m/s: the feet's, if it plays in place.
    pub speed: f32,
    /// Why it slides, and what else is amiss.
    pub causes: Vec<Cause>,
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// IK for other bones, which runs after every method but none.
    pub chains: ChainSet,
    /// The contacts in force of every part but the toes.
    pub(super) other_contacts: ByPart<Contacts>,
    /// The contact model's curves, for each leg.
    pub(super) curves: ByPart<Vec<PartCurves>>,
    /// How firmly each part is held on each leg and frame, from 0 to 1.
    pub(super) holds: ByPart<Vec<Vec<f32>>>,
    pub(super) holds_soles: bool,
    /// Whether the contacts came from the model.
    pub(super) is_detected: bool,
    pub(super) surfaces: Surfaces,
    pub(super) added_steps: Vec<AddedStep>,
    pub(super) repairs: Vec<Repair>,
    pub(super) touch_ups: TouchUps,
    /// The same take of the cleaned clip, where the clean-up changed more than contacts.
    pub(super) mended: Option<Arc<Take>>,
    /// The joint that carries the travel.
    pub(super) root: Option<usize>,
    /// The part of `shift` that an export keeps.
    pub(super) export_shift: Vec<Vec3>,
    /// What provoking added to the root's velocity, if it did.
    pub(super) provoked_velocity: Option<Vec<Vec3>>,
    /// The uneven ground that it is on; see [`Self::on_ground`].
    pub ground: Option<Arc<dyn Ground>>,
    /// On such ground, how the clip was laid over it.
    pub(super) laid: Option<Laid>,
    /// The seconds before each frame, where a game's clock set them.
    pub(super) steps: Vec<f32>,
}

impl Take {
    /// Prepares `clip`, which is on `character`'s skeleton.
    pub fn new(
        character: Arc<Character>,
        clip: &Clip,
        settings: &Settings,

        choices: &TakeChoices,
    ) -> Result<Self, UnknownFoot> {
        if settings.game.is_active() {
            return super::game::take(character, clip, settings, choices);
        }
        let mender = Mender { character: &character, settings, choices };
        let mut source = mender.read(clip.clone(), settings.hold.looping)?;
        let (mended, repairs) = mender.mend(&mut source)?;
        let finish = |reading: Reading, is_mended: bool| {
            let moved = Self::moved(character.clone(), (reading, is_mended), settings, choices);
            let take = Self { repairs: repairs.clone(), ..moved };
            Self { causes: Cause::find(&take, &settings.motion), ..take }
        };
        Ok(Self { mended: mended.map(|reading| Arc::new(finish(reading, true))), ..finish(source, false) })
    }

    /// Moves a labelled clip's root as `settings` ask, and finds what its soles then stand on.
    fn moved(
        character: Arc<Character>,
        (reading, is_mended): (Reading, bool),
        settings: &Settings,
        choices: &TakeChoices,
    ) -> Self {
        let Reading { clip, mut tracks, labelled } = reading;
        let (motion, frames) = (&settings.motion, clip.frame_count);
        let holds = labelled.holds(frames);
        let Labelled {
            mut detection,
            curves,
            mut contacts,
            steps: added_steps,
            holds_soles,
            is_detected,
            ..
        } = labelled;
        let [heels, planted] = Part::SOLE.map(|part| contacts[part].planted(frames));
        let travel = Travel::new(&character, &clip, &tracks, (&planted, detection.in_place), motion);
        detection.in_place = travel.in_place;
        tracks.shift(&travel.shift);
        let floor = match motion.on_floor && character.chosen_floor.is_some() {
            true => Floor::level(0.0),
            false => Floor::fit(&character, &tracks, &planted),
        };
        let holding = Holding { clearance: settings.hold.clearance, is_mended, is_detected };
        let mut surfaces = Surfaces::for_holding(&character, &tracks, floor, [&heels, &planted], holding);
        for step in &added_steps {
            surfaces.lift(
                step.leg,
                tracks.timeline().frames_of((step.start, step.end + 1 - step.start)),
                settings.repair.step_height,
            );
        }
        Self {
            surfaces,
            added_steps,
            repairs: Vec::new(),
            touch_ups: TouchUps::new(character.rig(), &clip, choices),
            mended: None,
            ground_velocity: planted_velocities(&tracks, &planted, character.scale()),
            export_shift: travel.for_export(&tracks, motion),
            provoked_velocity: travel.provoked_velocity,
            shift: travel.shift,
            speed: travel.speed,
            root: travel.root,
            contacts: std::mem::take(&mut contacts[Part::Toe]),
            other_contacts: contacts,
            causes: Vec::new(),
            ground: None,
            laid: None,
            steps: Vec::new(),
            range: choices.range,
            chains: choices.chains.clone(),
            character,
            clip,
            tracks,
            detection,
            planted,
            floor,
            curves,
            holds,
            holds_soles,
            is_detected,
        }
    }

    /// Whether `offline` and `runtime` hold its whole soles, and not only its toes.
    pub fn holds_soles(&self) -> bool {
        self.holds_soles
    }

    /// What the clean-up changes before `offline` solves. [`Self::clip`] and [`Self::tracks`] have none of it.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// The gaps that the clean-up has made in the contacts, to turn shuffles into steps.
    pub fn added_steps(&self) -> &[AddedStep] {
        &self.added_steps
    }

    /// The contacts in force of `part`. Where only toes are held, no other part has any.
    pub fn contacts_of(&self, part: Part) -> &Contacts {
        if part == Part::Toe { &self.contacts } else { &self.other_contacts[part] }
    }

    /// What the contact model made of `part` of `leg` before any provoking, if that ever comes near the ground.
    pub fn curves_of(&self, part: Part, leg: usize) -> Option<&PartCurves> {
        self.curves[part].get(leg).filter(|curves| !curves.down.is_empty())
    }

    /// The contacts in force of every part, as files store them.
    pub fn marks(&self) -> Vec<ContactMark> {
        ByPart::from_fn(|part| self.contacts_of(part).clone())
            .to_marks(self.character.rig(), self.clip.frame_time)
    }

    /// Whether a person has marked `leg` as meant to slide on `frame`.
    pub(super) fn is_intended(&self, leg: usize, frame: usize) -> bool {
        Part::SOLE
            .iter()
            .any(|&part| self.contacts_of(part).at(leg, frame).is_some_and(|contact| contact.intended))
    }

    /// How much of the fix each frame gets. There is no fade at the clip's own ends.
    pub(super) fn range_shares(&self) -> Vec<f32> {
        let frames = self.clip.frame_count;
        let Some([first, last]) = self.range else { return vec![1.0; frames] };
        let fade = (RANGE_FADE / self.tracks.frame_time).min(0.5 * last.abs_diff(first) as f32 + 1.0);
        let share = |frame: usize| {
            let rising =
                if first == 0 { 1.0 } else { smoothstep(0.0, fade, frame as f32 + 1.0 - first as f32) };
            let falling = if last + 1 >= frames {
                1.0
            } else {
                smoothstep(0.0, fade, last as f32 + 1.0 - frame as f32)
            };
            rising * falling
        };
        (0..frames).map(share).collect()
    }

    /// The time step that leads up to `frame`: the clip's own, but longer on a hitch.
    pub fn step(&self, frame: usize) -> f32 {
        self.steps.get(frame).map_or(self.tracks.frame_time, |step| step.max(self.tracks.frame_time))
    }

    /// Whether the source's feet walk while its body stays.
    pub fn in_place(&self) -> bool {
        self.detection.in_place
    }

    /// Whether the clip's end leads back into its start.
    pub fn loops(&self) -> bool {
        self.tracks.cycle.is_some()
    }

    /// What this take's clips are judged against.
    pub fn yardstick(&self) -> Yardstick<'_> {
        Yardstick {
            character: &self.character,
            input: &self.tracks,
            planted: &self.planted,
            floor: self.floor,
            ground: self.ground.as_deref(),
            ground_velocity: self.provoked_velocity.as_ref().unwrap_or(&self.ground_velocity),
        }
    }

    /// What is measured of it as it is, for a caller that needs no [`Bake`](super::Bake) of that.
    #[cfg(feature = "files")]
    pub(crate) fn judgement(&self) -> crate::measure::Judgement {
        crate::measure::Judgement::new(&self.yardstick(), None, None, &|leg, frame| {
            self.is_intended(leg, frame)
        })
    }

    /// Splits a playback position into a frame of the clip and the travel of the passes before it.
    /// A clip that does not loop stops at its ends.
    pub fn wrap(&self, frame: f64) -> (f64, Vec3) {
        match self.tracks.cycle {
            Some(cycle) => {
                let passes = (frame / cycle.period as f64).floor();
                (frame - passes * cycle.period as f64, cycle.travel * passes as f32)
            }
            None => (frame.clamp(0.0, (self.clip.frame_count - 1) as f64), Vec3::ZERO),
        }
    }
}
