//! The order of the clean-up's stages. The clip is observed again as it gets cleaner.

use super::closing;
use super::fault::{Fault, FaultKind};
use super::question::{Question, QuestionKind};
use super::repeats::Repeats;
use super::root::Rebuild;
use super::stage::RepairStage;
use super::step_edits::{self, StepEdit};
use super::{glitches, height, jitter, joins, steps, swaps};
use crate::anim::{Clip, Part};
use crate::footing::{AddedStep, Observed, Observer};
use crate::rig::{Character, LegTracks};
use crate::settings::Answer;
use crate::settings::{Looping, RepairSettings, RootRepair};

type Filter = fn(&Character, &Clip, &LegTracks, &RepairSettings) -> Option<(Clip, Vec<Fault>)>;

/// What the clean-up made of a clip.
pub(crate) struct Cleanup {
    /// The clip as it came, with the contacts of its cleaned copy.
    pub source: Observed,
    /// That copy, if more than contacts had to change.
    pub mended: Option<Observed>,
    pub faults: Vec<Fault>,
    pub questions: Vec<Question>,
}

impl Cleanup {
    /// The faults are found even where it `may_change` nothing, or nothing that would move the clip's ends.
    pub fn run(
        observer: &Observer,
        source: Observed,
        step_edits: &[StepEdit],
        [may_change, may_move_ends]: [bool; 2],
    ) -> Self {
        let (character, settings) = (observer.character, &observer.settings.repair);
        let mut cleanup = Self { source, mended: None, faults: Vec::new(), questions: Vec::new() };
        if cleanup.source.clip.frame_count < 5 || *settings == settings.switched_off() {
            return cleanup;
        }
        cleanup.filter(observer);
        cleanup.close_loop(observer);
        cleanup.rebuild_root(observer, may_move_ends);
        if !may_change {
            cleanup.faults.iter_mut().for_each(|fault| fault.repair = None);
            return Self { mended: None, ..cleanup };
        }
        cleanup.add_steps(observer, step_edits);
        if let Some(mended) = &cleanup.mended {
            let Observed { footing, tracks, clip } = cleanup.source;
            cleanup.source = Observed {
                footing: footing.with_contacts_of(&mended.footing, character, &tracks),
                tracks,
                clip,
            };
        }
        cleanup
    }

    fn now(&self) -> &Observed {
        self.mended.as_ref().unwrap_or(&self.source)
    }

    fn observe(&self, observer: &Observer, clip: Clip) -> Observed {
        observer.observe(clip, if self.source.tracks.cycle.is_some() { Looping::On } else { Looping::Off })
    }

    fn filter(&mut self, observer: &Observer) {
        let settings = &observer.settings.repair;
        let (repeats, answer) = (Repeats::of(&self.source.clip), observer.settings.answer.repeats);
        if repeats.are_usual() && answer != Answer::Mend {
            let frames = [repeats.0[0].start, repeats.0[repeats.0.len() - 1].end - 1];
            // Each of its steps would look like a glitch, and all of them like jitter.
            return self.questions.extend(
                (answer == Answer::Open && !repeats.are_even())
                    .then(|| Question::new(QuestionKind::Repeats, frames)),
            );
        }
        let state = (observer.character, &self.source.clip, &self.source.tracks);
        if let Some((clip, faults)) =
            settings.glitches.then(|| repeats.mend(state, settings, repeats.are_usual())).flatten()
        {
            self.mended = Some(self.observe(observer, clip));
            self.faults.extend(faults);
        }
        if settings.root == RootRepair::Keep {
            self.faults.extend(glitches::kept_spikes(
                observer.character,
                &self.source.clip,
                &self.source.tracks,
            ));
        }
        let filters: [(bool, Filter); 4] = [
            (settings.glitches, swaps::mend),
            (settings.glitches, glitches::mend),
            (settings.glitches, joins::mend),
            (settings.jitter, jitter::filter),
        ];
        for (_, filter) in filters.into_iter().filter(|&(is_on, _)| is_on) {
            if let Some((clip, faults)) =
                filter(observer.character, &self.now().clip, &self.now().tracks, settings)
            {
                self.mended = Some(self.observe(observer, clip));
                self.faults.extend(faults);
            }
        }
    }

    fn close_loop(&mut self, observer: &Observer) {
        let Observed { clip, tracks, .. } = self.now();
        if observer.settings.hold.looping == Looping::On
            && let Some((clip, fault)) = closing::close(observer.character, clip, tracks)
        {
            self.mended = Some(self.observe(observer, clip));
            self.faults.push(fault);
        }
    }

    fn rebuild_root(&mut self, observer: &Observer, may_move_ends: bool) {
        let (character, settings) = (observer.character, &observer.settings.repair);
        if settings.root != RootRepair::Feet {
            let is_pinned = height::is_pinned(&self.source.tracks, character.scale());
            self.faults.extend(is_pinned.then(|| Fault::new(FaultKind::Pinned, 0.0)));
        } else if let Some(unpinned) = Rebuild::unpinned(character, self.now()) {
            self.mended = Some(self.observe(observer, unpinned.state.clip));
            self.faults.extend(unpinned.faults);
        }
        let Some(first) = Rebuild::of_root(character, self.now(), observer.settings, None) else { return };
        self.questions.extend(&first.questions);
        if first.faults.is_empty() {
            return;
        }
        let is_asked = settings.root == RootRepair::Feet || observer.settings.answer != Default::default();
        if settings.root == RootRepair::Keep || !(may_move_ends || is_asked) {
            return self.faults.extend(first.faults.into_iter().map(|fault| Fault { repair: None, ..fault }));
        }
        let (mut mended, mut faults) = (self.observe(observer, first.state.clip), first.faults);
        // Contacts are clearer once the root is about right, and give a better root in turn.
        if mended.footing.is_detected {
            let Observed { clip, tracks, footing } = self.now().clone();
            let rough = Observed {
                footing: footing.with_contacts_of(&mended.footing, character, &tracks),
                clip,
                tracks,
            };
            if let Some(second) = Rebuild::of_root(character, &rough, observer.settings, Some(first.evidence))
            {
                (mended, faults) = (self.observe(observer, second.state.clip), second.faults);
            }
        }
        self.mended = Some(mended);
        self.faults.extend(faults);
    }

    fn add_steps(&mut self, observer: &Observer, edits: &[StepEdit]) {
        let (character, settings) = (observer.character, &observer.settings.repair);
        let state = self.mended.as_mut().unwrap_or(&mut self.source);
        let Observed { clip, tracks, footing } = &*state;
        if !settings.steps || !footing.is_detected || footing.belt(tracks).is_some() {
            return;
        }
        let unedited = observer.unedited(&footing.labels, tracks);
        let [heels, toes] = Part::SOLE.map(|part| unedited[part].planted(clip.frame_count));
        let steps = steps::find(tracks, [&heels, &toes], settings, character.scale());
        let steps = step_edits::edited(steps, edits, (character.rig(), clip), tracks.timeline());
        if steps.is_empty() {
            return;
        }
        observer.add_steps(state, &steps);
        let (tracks, steps) = (&state.tracks, &state.footing.added_steps);
        let length = |step: &AddedStep| {
            let toe = |frame: isize| tracks.continued(frame, |frame| tracks.legs[step.leg][frame].toe);
            toe(step.start as isize - 1).distance(toe(step.end as isize + 1))
        };
        let longest = steps.iter().map(length).fold(0.0, f32::max);
        let fault =
            Fault::at(FaultKind::Shuffle, longest, steps.iter().map(|step| [step.start, step.end]).collect());
        self.faults.extend(fault.map(|fault| fault.repaired(RepairStage::Steps, longest)));
    }
}
