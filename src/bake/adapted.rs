//! A take on another character or at another speed, with the contacts that were found before the change.
//!
//! Contacts are cleanest on the source. Both changes make the feet slide a little, which would hide them.

use super::inherited::Inherited;
use crate::repair::FaultKind;
use crate::retarget::Namesakes;
use std::sync::Arc;

use super::{Bake, Take, TakeChoices};
use crate::anim::{Clip, ContactMark};
use crate::footing::UnknownFoot;
use crate::retarget::{Person, retarget_read};
use crate::rig::Character;
use crate::settings::{Hold, Looping, Method, RetargetSettings, Settings};
use crate::speed::{SpeedError, Warp, mean_speed};

/// A speed is tried out at most this often, until it is within this share of the one that is wanted.
const SPEED_TRIALS: usize = 2;
const SPEED_TOLERANCE: f32 = 0.005;
/// A trial that misses by more than this share has lost its contacts, and says nothing of the stride.
const MOST_CORRECTION: f32 = 0.4;

/// A changed clip that still has to be solved, with the contacts to solve it by.
#[derive(Clone, Debug)]
pub struct Adapted {
    pub(crate) character: Arc<Character>,
    clip: Clip,
    contacts: Vec<ContactMark>,
    loops: bool,
    hold: Hold,
    /// What was found on the source, if the clip is on another character.
    inherited: Option<Arc<Inherited>>,
    /// How many times sooner each moment comes than in the source.
    #[cfg_attr(not(feature = "files"), expect(dead_code))]
    pub(crate) cadence: f64,
}

impl Adapted {
    /// `take`, which is of the character `source`, on the character `target`. It comes as the clean-up left it.
    pub fn retargeted(take: &Take, source: &Person, target: &Person, settings: &RetargetSettings) -> Self {
        Self::retargeted_for(take, Method::Offline, [source, target], settings)
    }

    /// The same, for the state of `take` that `method` would solve.
    pub(crate) fn retargeted_for(
        take: &Take,
        method: Method,
        [source, target]: [&Person; 2],
        settings: &RetargetSettings,
    ) -> Self {
        let staged = take.staged_for(method);
        let mut clip = retarget_read(
            source,
            (&staged.clip, &staged.own_tracks()),
            staged.footing.floor,
            target,
            settings,
        );
        let (source, target) = (source.character(), target.character());
        if let Some(namesakes) = Namesakes::find(source, target) {
            namesakes.fill_in(source, &staged.clip, target, &mut clip);
        }
        let inherited = Inherited {
            faults: take.faults.iter().filter(|fault| Inherited::takes(fault.kind)).cloned().collect(),
            questions: take.questions.clone(),
            steps: staged.footing.added_steps.clone(),
            is_fitted: settings.fit_body,
            glides: take.faults.iter().any(|fault| fault.kind == FaultKind::Glide),
        };
        Self { inherited: Some(inherited.into()), ..Self::on(target, clip, take) }
    }

    /// `take` on a creature of its own kind, if `target` is one.
    pub fn on_its_kind(take: &Take, target: &Arc<Character>) -> Option<Self> {
        let namesakes = Namesakes::find(&take.character, target)?;
        Some(Self::on(target, namesakes.copy(&take.character, &take.clip, target), take))
    }

    fn on(target: &Arc<Character>, clip: Clip, take: &Take) -> Self {
        let (mut contacts, legs) =
            (take.marks(), || std::iter::zip(&take.character.rig().legs, &target.rig().legs));
        for mark in &mut contacts {
            if let Some((_, counterpart)) = legs().find(|(leg, _)| leg.name == mark.foot) {
                mark.foot.clone_from(&counterpart.name);
            }
        }
        Self {
            character: target.clone(),
            clip,
            contacts,
            loops: take.loops(),
            hold: take.footing.hold,
            inherited: None,
            cadence: 1.0,
        }
    }

    /// `take` changed so that, once `method` has solved it, it has the speed that `settings` want.
    ///
    /// A solver moves the body to where its feet take it, so the stride is tried out and corrected.
    pub fn at_speed(take: &Take, settings: &Settings, method: Method) -> Result<Self, SpeedError> {
        let mut warp = Warp::to_speed(&take.character, &take.tracks, take.speed, &settings.speed)?;
        let mut adapted = Self::warped(take, &warp);
        for _ in 0..SPEED_TRIALS {
            let Ok(trial) = adapted.take(settings) else { break };
            let solved = Bake::solve(Arc::new(trial), method, settings);
            let reached = solved.take.speed * mean_speed(&solved.tracks) / mean_speed(&solved.take.tracks);
            let correction = settings.speed.wanted / reached;
            if !(SPEED_TOLERANCE..MOST_CORRECTION).contains(&(correction - 1.0).abs()) {
                break;
            }
            warp.stride *= correction;
            adapted = Self::warped(take, &warp);
        }
        Ok(adapted)
    }

    fn warped(take: &Take, warp: &Warp) -> Self {
        let mut contacts = take.marks();
        for mark in &mut contacts {
            [mark.start, mark.end] = warp.contact_times([mark.start, mark.end], take.clip.frame_time);
        }
        let clip = warp.apply(&take.character, &take.clip, &take.tracks, take.in_place());
        Self {
            character: take.character.clone(),
            clip,
            contacts,
            loops: take.loops(),
            hold: take.footing.hold,
            inherited: take.wishes.inherited.as_ref().map(|it| it.retimed(warp.cadence).into()),
            cadence: warp.cadence.into(),
        }
    }

    /// The changed clip, whose feet are not planted yet.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// Made ready to solve.
    pub fn take(&self, settings: &Settings) -> Result<Take, UnknownFoot> {
        self.take_with(settings, TakeChoices::default())
    }

    /// The same, with a person's edits.
    pub(crate) fn take_with(&self, settings: &Settings, choices: TakeChoices) -> Result<Take, UnknownFoot> {
        let (settings, choices) = self.carried_into(settings, choices);
        Take::prepare(self.character.clone(), &self.clip, &settings, &choices, self.inherited.clone())
    }

    /// `settings` and `choices`, with its own contacts and its looping in place of theirs.
    pub(crate) fn carried_into(&self, settings: &Settings, choices: TakeChoices) -> (Settings, TakeChoices) {
        let mut settings = *settings;
        settings.hold.looping = if self.loops { Looping::On } else { Looping::Off };
        (
            settings,
            TakeChoices {
                contacts: Some(self.contacts.clone()),
                covers_heels: self.hold == Hold::Sole,
                ..choices
            },
        )
    }

    /// The same, where its character's file is taken to hold `other` too, and the index that it has there.
    #[cfg(feature = "files")]
    pub(crate) fn beside(mut self, other: Self) -> (Self, u32) {
        let asset = Arc::make_mut(&mut Arc::make_mut(&mut self.character).asset);
        let index = asset.clips.len() as u32;
        asset.clips.push(other.clip);
        (self, index)
    }
}
