//! A clip as it came and as the clean-up left it, ready for any method.

use super::glides;
use super::inherited::Inherited;
use crate::anim::Maker;
use crate::footing::review::edits_between;
use crate::footing::{ByPart, ContactEdit};
use crate::measure::Report;
use crate::repair::{Question, QuestionKind};
use crate::settings::{Answer, AnswerSettings};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::OnceLock;

use super::choices::TakeChoices;
use super::staged::Staged;
use super::wishes::Wishes;
use super::{faults, terrain};
use crate::anim::Clip;
use crate::footing::{Observer, UnknownFoot};
use crate::ground::Ground;
use crate::repair::{Cleanup, Fault, FaultKind};
use crate::rig::Character;
use crate::settings::{Hold, Method, Settings};

/// A clip with its contacts found and its faults named. It derefs to the clip as it came.
#[derive(Clone, Debug)]
pub struct Take {
    source: Arc<Staged>,
    /// The cleaned clip, where the clean-up changed more than contacts.
    mended: Option<Arc<Staged>>,
    /// Why it slides and what else is amiss, with what the clean-up does about it.
    pub faults: Vec<Fault>,
    /// What only a person can decide of it. `Settings::answer` has the answers.
    pub questions: Vec<Question>,
    report: OnceLock<Report>,
}

impl Deref for Take {
    type Target = Staged;

    fn deref(&self) -> &Staged {
        &self.source
    }
}

impl Take {
    /// Prepares `clip`, which is on `character`'s skeleton.
    pub fn new(
        character: Arc<Character>,
        clip: &Clip,
        settings: &Settings,
        choices: &TakeChoices,
    ) -> Result<Self, UnknownFoot> {
        let marks = choices.contacts.as_ref().or(clip.marks.as_ref()).map_or(&[][..], Vec::as_slice);
        let is_detectors = marks.iter().any(|mark| mark.by == Maker::Detector && !mark.planted);
        if !is_detectors || choices.covers_heels || marks.iter().all(|mark| mark.part.is_toe()) {
            return Self::prepare(character, clip, settings, choices, None);
        }
        // What the detector made it can make again, with all that it knows. Only a person's changes are kept.
        let Ok(given) = ByPart::from_marks(marks, character.rig(), clip.frame_time, clip.frame_count) else {
            return Self::prepare(character, clip, settings, choices, None);
        };
        let bare = Clip { marks: None, ..clip.clone() };
        let with_edits = |edits: Vec<ContactEdit>| {
            Self::prepare(
                character.clone(),
                &bare,
                settings,
                &TakeChoices { contacts: None, edits, ..choices.clone() },
                None,
            )
        };
        let plain = with_edits(Vec::new())?;
        match edits_between(
            &plain.footing.contacts,
            &given,
            choices.contacts.is_some(),
            (character.rig(), clip.frame_time),
        ) {
            Some(edits) if edits.is_empty() && choices.edits.is_empty() => Ok(plain),
            Some(edits) => with_edits([edits, choices.edits.clone()].concat()),
            None => Self::prepare(character.clone(), clip, settings, choices, None),
        }
    }

    /// A clip that has `inherited` what was found on its source is not cleaned up again.
    pub(super) fn prepare(
        character: Arc<Character>,
        clip: &Clip,
        settings: &Settings,
        choices: &TakeChoices,
        inherited: Option<Arc<Inherited>>,
    ) -> Result<Self, UnknownFoot> {
        let given = (choices.contacts.as_ref(), choices.covers_heels);
        let observer = Observer::new(&character, clip, settings, given, &choices.edits)?;
        let source = observer.observe(clip.clone(), settings.hold.looping);
        let wishes =
            Arc::new(Wishes::new(&character, clip, &source.tracks, choices, settings, inherited.clone()));
        // Nothing may change outside a range, and a root cannot be rebuilt only inside one.
        let may_change = source.footing.hold == Hold::Sole && choices.range.is_none() && !wishes.is_finished;
        let came_noisy = source.footing.labels.noisy;
        let Cleanup { source, mended, mut faults, mut questions } = match &inherited {
            Some(inherited) => {
                let mut source = source;
                source.footing.added_steps.clone_from(&inherited.steps);
                Cleanup {
                    source,
                    mended: None,
                    faults: inherited.faults.clone(),
                    questions: inherited.questions.clone(),
                }
            }
            None => Cleanup::run(&observer, source, &choices.steps, [may_change, wishes.pins == [false; 2]]),
        };

        let stage = |observed, is_mended| {
            Staged::new(character.clone(), observed, is_mended, wishes.clone(), settings)
        };
        let (mut source, mut mended) =
            rayon::join(|| stage(source, false), || mended.map(|mended| stage(mended, true)));
        let staged = mended.as_ref().unwrap_or(&source);
        let rides = glides::with_the_body(staged);
        if settings.answer.glide == Answer::Keep && !rides.is_empty() {
            let edits = [glides::as_meant(staged, &rides), choices.edits.clone()].concat();
            let answer = AnswerSettings { glide: Answer::Open, ..settings.answer };
            return Self::prepare(
                character.clone(),
                clip,
                &Settings { answer, ..*settings },
                &TakeChoices { edits, ..choices.clone() },
                inherited,
            );
        }
        let frames = rides
            .iter()
            .map(|(_, (start, len))| [*start, start + len - 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        questions.extend(
            frames
                .filter(|_| settings.answer.glide == Answer::Open && inherited.is_none())
                .map(|frames| Question::new(QuestionKind::Glide, frames)),
        );
        faults::add_remaining(&mut faults, staged, came_noisy, &settings.motion);
        [&mut source]
            .into_iter()
            .chain(&mut mended)
            .for_each(|staged| staged.has_question = !questions.is_empty());
        Ok(Self {
            source: source.into(),
            mended: mended.map(Arc::new),
            faults,
            questions,
            report: OnceLock::new(),
        })
    }

    /// What is measured of the clip as it came.
    pub fn report(&self) -> Report {
        // Not `get_or_init`: measuring is parallel, and a thread that waited here could be handed this same work.
        self.report.get().cloned().unwrap_or_else(|| {
            let report = self.source.report();
            self.report.get_or_init(|| report).clone()
        })
    }

    /// The state of the clip that `method` solves.
    pub(crate) fn staged_for(&self, method: Method) -> &Arc<Staged> {
        self.mended.as_ref().filter(|_| method == Method::Offline).unwrap_or(&self.source)
    }

    /// The take over `ground`: its root follows it and slows to suit it, `runtime` and `offline` put its feet on
    /// it, and figures measure against it. It no longer loops, and exports with its travel.
    pub fn on_ground(self, ground: Arc<dyn Ground>, settings: &Settings) -> Self {
        let lay = |flat: Arc<Staged>| {
            Arc::new(terrain::lay(Arc::unwrap_or_clone(flat), ground.clone(), &settings.ground))
        };
        let (source, mended, mut faults) = (lay(self.source), self.mended.map(lay), self.faults);
        faults.retain(|fault| !matches!(fault.kind, FaultKind::OffFloor | FaultKind::Slope));
        faults.extend(terrain::steepness(&source));
        Self { source, mended, faults, questions: self.questions, report: OnceLock::new() }
    }
}
