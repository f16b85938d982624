//! One state of a clip, made ready for a solver.

use crate::rig::Cycle;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::inputs;
use super::travel::Travel;
use super::wishes::Wishes;
use crate::anim::{Clip, ContactMark, Part};
use crate::chain::ChainSet;
use crate::footing::{Contact, ContactStyle, Floor, Footing, Observed, Surfaces};
use crate::ground::Ground;
use crate::lock::{FeetInput, FrameInput, SoleInput};
use crate::measure::{Posed, Report, Yardstick};
use crate::rig::{Character, LegTracks};
use crate::settings::Settings;

/// A clip ready to be solved: with its footing found, given travel if it plays in place, remedied and provoked.
#[derive(Clone, Debug)]
pub struct Staged {
    /// Whose clip it is.
    pub character: Arc<Character>,
    /// Its poses, in the file's own space.
    pub clip: Clip,
    /// Its legs in the world, with any travel that was added: the input of every method.
    pub tracks: LegTracks,
    /// What bears weight.
    pub footing: Footing,
    /// Its own mean speed over the ground in m/s: the feet's, if it plays in place.
    pub speed: f32,
    pub(crate) surfaces: Surfaces,
    pub(crate) travel: Travel,
    pub(crate) wishes: Arc<Wishes>,
    pub(crate) terrain: Option<Laid>,
    /// Whether a person has still to choose between two readings of it.
    pub(crate) has_question: bool,
}

/// How a clip lies on uneven ground.
#[derive(Clone, Debug)]
pub(crate) struct Laid {
    pub ground: Arc<dyn Ground>,
    /// The height of the clip's own flat floor on each frame.
    pub plane_heights: Vec<f32>,
    /// The travel that the root leaves out on the way to each frame.
    pub withheld: Vec<Vec3>,
    /// Its legs and its travel before that.
    pub flat: Arc<(LegTracks, Travel)>,
}

impl Staged {
    /// Moves the root of an `observed` clip as `settings` ask, and finds what its soles then stand on.
    pub(super) fn new(
        character: Arc<Character>,
        observed: Observed,
        is_mended: bool,
        wishes: Arc<Wishes>,
        settings: &Settings,
    ) -> Self {
        let (mut travel, speed) = Travel::new(&character, &observed, &settings.motion);
        let Observed { clip, mut tracks, mut footing } = observed;
        if travel.shift.iter().any(|&shift| shift != Vec3::ZERO) {
            tracks.shift(&travel.shift);
            let motions: Vec<Affine3A> =
                travel.shift.iter().copied().map(Affine3A::from_translation).collect();
            footing = footing.carried(&character, &tracks, &motions);
        }
        if settings.motion.on_floor && character.chosen_floor.is_some() {
            footing.floor = Floor::level(0.0);
        }
        travel.settle(&footing);
        let mut surfaces =
            Surfaces::for_holding(&character, &tracks, &footing, settings.hold.clearance, is_mended);
        if wishes.inherited.as_ref().is_some_and(|it| it.is_fitted) {
            surfaces.spare_steep_toes(&tracks);
        }
        for step in &footing.added_steps {
            surfaces.lift(step.leg, step.frames(tracks.timeline()), settings.repair.step_height);
        }
        Self {
            character,
            clip,
            tracks,
            footing,
            speed,
            surfaces,
            travel,
            wishes,
            terrain: None,
            has_question: false,
        }
    }

    /// Whether its feet walk while its body stays.
    pub fn in_place(&self) -> bool {
        self.travel.in_place
    }

    /// Whether its end leads back into its start.
    pub fn loops(&self) -> bool {
        self.tracks.cycle.is_some()
    }

    /// The contacts in force, as files store them.
    pub fn marks(&self) -> Vec<ContactMark> {
        self.footing.contacts.to_marks(self.character.rig(), self.clip.frame_time)
    }

    /// What a game would tell the runtime lock of `leg` on each frame of one pass.
    pub fn sole_inputs(&self, leg: usize) -> Vec<SoleInput> {
        inputs::of_leg(self.tracks.timeline(), (&self.footing, &self.surfaces), &self.wishes.shares, leg)
    }

    /// All that a game would tell it on `frame`, where the `feet` have those inputs.
    pub fn frame_input<'a>(&self, frame: usize, feet: FeetInput<'a>) -> FrameInput<'a> {
        let mut input = FrameInput::new(self.world_from_model(frame), feet, self.step(frame));
        input.plane_height = self.terrain.as_ref().map(|laid| laid.plane_heights[frame]);
        input.withheld_travel = self.terrain.as_ref().map(|laid| laid.withheld[frame]);
        input
    }

    /// The chains that run over every fix of it.
    pub fn chains(&self) -> &ChainSet {
        &self.wishes.chains
    }

    /// How `contact`, which is one of this `part` and `leg`, is held.
    pub fn style_of(&self, part: Part, leg: usize, contact: &Contact) -> ContactStyle {
        self.wishes.style_of(part, leg, contact)
    }

    /// The uneven ground that it is on, if any.
    pub fn ground(&self) -> Option<&(dyn Ground + 'static)> {
        self.terrain.as_ref().map(|laid| &*laid.ground)
    }

    /// Where the model is on `frame`.
    pub fn world_from_model(&self, frame: usize) -> Affine3A {
        Affine3A::from_translation(self.travel.shift[frame]) * self.character.world_from_model
    }

    /// The legs of `clip`, which is this one with other poses.
    pub(super) fn tracks_of(&self, character: &Character, clip: &Clip) -> LegTracks {
        let tracks =
            LegTracks::read(character, clip, self.tracks.first_frame, |frame| self.travel.shift[frame]);
        LegTracks { cycle: self.tracks.cycle, ..tracks }
    }

    /// Its legs where its clip has them, without the travel that was added to solve it.
    pub(super) fn own_tracks(&self) -> LegTracks {
        let mut tracks = self.tracks.clone();
        tracks.shift(&self.travel.shift.iter().map(|&shift| -shift).collect::<Vec<Vec3>>());
        tracks.cycle = tracks
            .cycle
            .map(|cycle| if self.in_place() { Cycle { travel: Vec3::ZERO, ..cycle } } else { cycle });
        tracks
    }

    /// The time step that leads up to `frame`: the clip's own, but longer on a hitch.
    pub(crate) fn step(&self, frame: usize) -> f32 {
        self.wishes.clock.get(frame).map_or(self.tracks.frame_time, |step| step.max(self.tracks.frame_time))
    }

    /// Whether the user has asked for something that its legs must make up for, however far that moves them.
    pub(super) fn is_changed_on_purpose(&self) -> bool {
        self.travel.is_provoked || self.terrain.is_some() || self.wishes.is_adapted
    }

    /// With these shares of the fix for its frames.
    pub(super) fn with_shares(&self, shares: Vec<f32>) -> Self {
        let mut wishes = Wishes::clone(&self.wishes);
        wishes.shares = shares;
        Self { wishes: wishes.into(), ..self.clone() }
    }

    /// Whether `offline` keeps a pose at one of its ends. On uneven ground none can be kept.
    pub(crate) fn is_pinned(&self) -> bool {
        self.wishes.pins != [false; 2] && self.terrain.is_none()
    }

    /// Whether it is the clip of `source` as it came, with nothing asked of it but to plant its soles.
    pub(super) fn is_plain(&self, source: &Self) -> bool {
        let mut contacts = self.footing.contacts.iter().flat_map(|(_, part)| part.legs.iter().flatten());
        std::ptr::eq(self, source)
            && self.footing.is_detected
            && !self.is_changed_on_purpose()
            && !contacts.any(|it| it.edited)
    }

    /// What it and its fixes are judged against.
    pub fn yardstick(&self) -> Yardstick<'_> {
        let input = Posed {
            character: &self.character,
            clip: &self.clip,
            tracks: &self.tracks,
            footing: &self.footing,
        };
        Yardstick {
            input,
            as_it_came: &self.clip,
            is_changed_on_purpose: self.is_changed_on_purpose(),
            has_question: self.has_question,
            is_retargeted: self.wishes.inherited.is_some(),
            ground: self.ground(),
            ground_velocity: &self.travel.ground_velocity,
        }
    }

    /// What is measured of it as it is.
    pub fn report(&self) -> Report {
        let (yardstick, footing) =
            (self.yardstick(), Footing::of_poses(&self.character, &self.clip, &self.tracks));
        Report::of_input(&yardstick, Posed { footing: &footing, ..yardstick.input })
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
