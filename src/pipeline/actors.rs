//! A file with several characters: choosing among them, and putting their fixes back into one clip.

use glam::Affine3A;

use super::error::{PipelineError, Result};
use super::stages::Pipeline;
use crate::anim::{Clip, ContactMark, JointTracks};
use crate::math::Transform;
use crate::rig::Actor;
use crate::warning::{Warning, WarningKind};

/// In a stored contact, stands between the name of any actor but the first and that of its foot.
const SEPARATOR: char = ':';

impl Pipeline {
    /// The characters of the file. Empty unless it has several.
    pub fn actors(&self) -> &[Actor] {
        &self.source.actors
    }

    /// The one of [`Self::actors`] that is worked on: the first, until another is chosen.
    pub fn actor(&self) -> Option<&Actor> {
        self.actors().get(self.source.actor)
    }

    /// Works on one of [`Self::actors`], by its name or its index from 0. Each keeps its own joints and contacts.
    pub fn choose_actor(&mut self, name_or_index: &str) -> Result<&mut Self> {
        let index = Actor::find(self.actors(), name_or_index)
            .map_err(|problem| PipelineError::Rig { file: self.document().path.clone(), problem })?;
        let [from, to] =
            [self.actor(), self.actors().get(index)].map(|actor| actor.map(|it| it.name().to_owned()));
        self.change_source(|edits| {
            edits.rig.all_actors = false;
            if let Some((from, to)) = from.zip(to) {
                edits.switch_actor(&from, &to);
            }
        })
    }

    /// Makes [`Self::check`] and [`Self::fix`] take in every one of [`Self::actors`].
    pub fn choose_all_actors(&mut self) -> Result<&mut Self> {
        self.change_source(|edits| edits.rig.all_actors = true)
    }

    /// The name of every character, if all are to be checked and fixed. Empty where only one is.
    pub fn chosen_actors(&self) -> Vec<&str> {
        self.actors().iter().filter(|_| self.takes_all_actors()).map(Actor::name).collect()
    }

    /// A pipeline for each other actor that is to be fixed with this one.
    pub(crate) fn other_actors(&self) -> Result<Vec<Self>> {
        let others =
            self.actors().iter().filter(|&actor| self.takes_all_actors() && Some(actor) != self.actor());
        others.map(|actor| self.clone().choose_actor(actor.name()).cloned()).collect()
    }

    fn takes_all_actors(&self) -> bool {
        let edits = self.work.sources.get(&self.source.file);
        self.can_take_all_actors() && edits.is_some_and(|edits| edits.rig.all_actors)
    }

    /// Only one of them can be put on another character, taken to another speed, cut, mirrored or played under game conditions.
    fn can_take_all_actors(&self) -> bool {
        let keeps_frames = |clip: usize| {
            let settings = self.settings_of(clip);
            settings.speed.wanted == 0.0 && !settings.game.is_active()
        };
        self.source.cast.is_none()
            && self.source.made.is_empty()
            && self.clips().into_iter().all(keeps_frames)
    }

    /// Lists the actors, if the user may not know that some are left out.
    pub(super) fn actors_left_out(&self) -> Option<Warning> {
        let rig = self.work.sources.get(&self.source.file).map(|edits| &edits.rig);
        let is_chosen = rig.is_some_and(|rig| rig.actor.is_some() && !rig.all_actors);
        let own = self.actor().filter(|_| !is_chosen && !self.takes_all_actors())?.name();
        let names: Vec<&str> = self.actors().iter().map(Actor::name).collect();
        let message =
            format!("it has {} characters ({}), and only {own} is used", names.len(), names.join(", "));
        Some(WarningKind::Actors { can_take_all: self.can_take_all_actors() }.warn(message))
    }

    /// What reports call a clip of this actor.
    pub(crate) fn title_of(&self, clip: &str) -> String {
        self.actor().map_or_else(|| clip.to_owned(), |actor| format!("{clip} ({})", actor.name()))
    }

    /// What goes before the names of this actor's feet in stored contacts.
    fn owner(&self) -> Option<&str> {
        self.actor().filter(|_| self.source.actor > 0).map(Actor::name)
    }

    /// `stored` as this actor's own contact, unless it is another's.
    pub(super) fn own_mark(&self, stored: &ContactMark) -> Option<ContactMark> {
        let named = stored.foot.rsplit_once(SEPARATOR).filter(|_| self.actor().is_some());
        let foot = named.map_or(&*stored.foot, |(_, foot)| foot);
        (named.map(|(owner, _)| owner) == self.owner())
            .then(|| ContactMark { foot: foot.to_owned(), ..stored.clone() })
    }

    /// Whether the contacts that a file stores say anything of this actor, of which `own` many are its own.
    pub(super) fn has_stored_contacts(&self, own: usize) -> bool {
        own > 0 || self.actor().is_none()
    }

    /// Puts this actor's part of `solved`, and its contacts, into `clip`.
    pub(super) fn graft(&self, solved: Clip, clip: &mut Clip) {
        let keeps_frames = (solved.frame_count, solved.frame_time) == (clip.frame_count, clip.frame_time);
        let Some(root) = self.actor().filter(|_| self.source.cast.is_none() && keeps_frames).map(Actor::root)
        else {
            *clip = solved;
            return;
        };
        let skeleton = self.character().skeleton();
        for joint in (root..solved.joints.len()).filter(|&joint| skeleton.is_under(joint, root)) {
            clip.joints[joint] = solved.joints[joint].clone();
        }
        // What the fix did to a joint that carries the others too is done to this actor alone.
        let above = || skeleton.lineage(root).skip(1);
        if above().any(|joint| clip.joints[joint] != solved.joints[joint]) {
            let carrier = |clip: &Clip, frame: usize| {
                above()
                    .fold(Affine3A::IDENTITY, |below, joint| clip.joints[joint].at(frame).to_affine() * below)
            };
            let local = |frame: usize| {
                let placed = carrier(&solved, frame) * solved.joints[root].at(frame).to_affine();
                let (scale, rotation, translation) =
                    (carrier(clip, frame).inverse() * placed).to_scale_rotation_translation();
                Transform { translation, rotation, scale }
            };
            let locals: Vec<Transform> = (0..clip.frame_count).map(local).collect();
            clip.joints[root] = JointTracks::from_transforms(&locals);
        }
        let stored = clip.marks.get_or_insert_default();
        stored.retain(|mark| self.own_mark(mark).is_none());
        stored.extend(solved.marks.into_iter().flatten().map(|mark| match self.owner() {
            Some(owner) => ContactMark { foot: format!("{owner}{SEPARATOR}{}", mark.foot), ..mark },
            None => mark,
        }));
    }
}
