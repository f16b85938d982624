use std::sync::Arc;

use glam::Vec3;

use super::Cause;
use crate::base::math::{horizontal, mean};
use crate::body::anim::{Clip, ContactMark};
use crate::body::chain::ChainSet;
use crate::body::motion::LegTracks;
use crate::body::rig::Character;
use crate::contact::{
    ContactEdit, Contacts, Detection, Floor, UnknownFoot, detect, in_place_velocities, is_travel,
    planted_velocities,
};
use crate::ground::Ground;
use crate::measure::Yardstick;
use crate::prepare::provoke::{root_motion, travelled};
use crate::solve::settings::Settings;

/// What the user has said of one clip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TakeOptions {
    /// Contacts to use as they are, in place of the clip's own marks or detection.
    pub contacts: Option<Vec<ContactMark>>,
    /// Painted over the contacts in order.
    pub edits: Vec<ContactEdit>,
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// IK for other bones, which runs after every method but none.
    pub chains: ChainSet,
}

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
    /// The contacts in force.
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
    /// The joint that carries the travel.
    pub(super) root: Option<usize>,
    /// The part of `shift` that an export keeps.
    pub(super) export_shift: Vec<Vec3>,
    /// What provoking added to the root's velocity, if it did.
    pub(super) provoked_velocity: Option<Vec<Vec3>>,
    /// The uneven ground that it is on; see [`Self::on_ground`].
    pub ground: Option<Arc<dyn Ground>>,
    /// On such ground, the height of the clip's own flat floor on each frame.
    pub(super) plane_heights: Vec<f32>,
    /// The seconds before each frame, where a game's clock set them.
    pub(super) steps: Vec<f32>,
}

impl Take {
    /// Prepares `clip`, which is on `character`'s skeleton.
    pub fn new(
        character: Arc<Character>,
        clip: &Clip,
        settings: &Settings,
        options: &TakeOptions,
    ) -> Result<Self, UnknownFoot> {
        if settings.game.is_active() {
            return super::game::take(character, clip, settings, options);
        }
        let (motion, scale) = (settings.motion, character.scale());
        let mut tracks = LegTracks::new(&character, clip);
        let (frames, dt) = (tracks.timeline().len, tracks.frame_time);
        let mut detection = detect(&character, &tracks, &settings.contact);
        let contacts = contacts_in_force(&character, clip, &tracks, &detection, options)?;
        let planted = contacts.planted(clip.frame_count);

        let (root, own_velocity) = root_motion(&character, clip, &tracks);
        let travel = match detection.in_place {
            true => in_place_velocities(&tracks, &planted, scale).into_iter().map(|belt| -belt).collect(),
            false => vec![Vec3::ZERO; frames],
        };
        // The user's own contacts may show that the feet get nowhere after all.
        detection.in_place &= is_travel(&travel, scale);
        let source_velocity = if detection.in_place { &travel } else { &own_velocity };
        let speed =
            mean(tracks.timeline().smooth(source_velocity, 0.3).iter().map(|velocity| velocity.length()))
                .unwrap_or(0.0);

        let matches = motion.match_feet && !detection.in_place;
        let mismatch =
            if matches { planted_velocities(&tracks, &planted, scale) } else { vec![Vec3::ZERO; frames] };
        let provoked: Vec<Vec3> = (0..frames)
            .map(|frame| (source_velocity[frame] - mismatch[frame]) * (motion.root_scale - 1.0))
            .collect();
        let added: Vec<Vec3> =
            (0..frames).map(|frame| travel[frame] - mismatch[frame] + provoked[frame]).collect();
        let raise =
            Vec3::Y * if motion.on_floor { -Floor::fit(&character, &tracks, &planted).height } else { 0.0 };
        let shift_of = |velocities: &[Vec3]| -> Vec<Vec3> {
            travelled(velocities.iter().copied(), dt).iter().map(|&place| place + raise).collect()
        };
        let shift = shift_of(&added);
        tracks.shift(&shift);

        let export_shift = if detection.in_place && !motion.add_travel {
            vec![raise; frames + 1]
        } else if motion.remove_travel && !detection.in_place {
            let last = if tracks.cycle.is_some() { frames } else { (frames - 1).max(1) };
            let step =
                horizontal(tracks.continued(last as isize, |frame| tracks.pelvis[frame]) - tracks.pelvis[0])
                    / last as f32;
            shift.iter().enumerate().map(|(frame, &shift)| shift - step * frame as f32).collect()
        } else {
            shift.clone()
        };

        let mut take = Self {
            floor: if motion.on_floor && character.chosen_floor.is_some() {
                Floor::level(0.0)
            } else {
                Floor::fit(&character, &tracks, &planted)
            },
            ground_velocity: planted_velocities(&tracks, &planted, scale),
            provoked_velocity: (motion.root_scale != 1.0).then_some(provoked),
            clip: clip.clone(),
            causes: Vec::new(),
            ground: None,
            plane_heights: Vec::new(),
            steps: Vec::new(),
            range: options.range,
            chains: options.chains.clone(),
            character,
            tracks,
            shift,
            detection,
            contacts,
            planted,
            speed,
            root,
            export_shift,
        };
        take.causes = Cause::find(&take, &motion);
        Ok(take)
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

    /// The contacts in force, as files store them.
    pub fn marks(&self) -> Vec<ContactMark> {
        self.contacts.to_marks(self.character.rig(), self.clip.frame_time)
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

fn contacts_in_force(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    detection: &Detection,
    options: &TakeOptions,
) -> Result<Contacts, UnknownFoot> {
    let (rig, frame_time, frame_count) = (character.rig(), clip.frame_time, clip.frame_count);
    let from_marks = |marks: &Vec<ContactMark>| Contacts::from_marks(marks, rig, frame_time, frame_count);
    let mut contacts = match &options.contacts {
        Some(marks) => from_marks(marks)?,
        // Marks made for other legs than the ones now chosen say nothing of these.
        None => clip
            .marks
            .as_ref()
            .and_then(|marks| from_marks(marks).ok())
            .unwrap_or_else(|| detection.contacts(tracks, character.leg_length)),
    };
    for edit in &options.edits {
        contacts.apply(edit, rig, frame_time, frame_count);
    }
    Ok(contacts)
}
