//! The stage that cleans a clip up for `offline`, and labels it again as it gets cleaner.

use super::label::Labelled;
use super::{TakeChoices, step_edits};
use crate::anim::{Clip, Part};
use crate::footing::UnknownFoot;
use crate::repair::{
    AddedStep, Plants, Repair, RepairStage, RootFaults, dropouts, glitches, jitter, steps, swaps, teleports,
    unpin,
};
use crate::rig::{Character, LegTracks};
use crate::settings::{Looping, RepairSettings, RootRepair, Settings};

/// A clip with its legs read and its contacts decided.
#[derive(Clone)]
pub(super) struct Reading {
    pub clip: Clip,
    pub tracks: LegTracks,
    pub labelled: Labelled,
}

/// What the clean-up needs to know of a take.
pub(super) struct Mender<'a> {
    pub character: &'a Character,
    pub settings: &'a Settings,
    pub choices: &'a TakeChoices,
}

type Filter = fn(&Character, &Clip, &LegTracks, &RepairSettings) -> Option<(Clip, Vec<Repair>)>;

impl Mender<'_> {
    pub fn read(&self, clip: Clip, looping: Looping) -> Result<Reading, UnknownFoot> {
        let tracks = LegTracks::with_looping(self.character, &clip, looping);
        let labelled = Labelled::new(self.character, &clip, &tracks, self.settings, self.choices)?;
        Ok(Reading { clip, tracks, labelled })
    }

    /// The cleaned clip, if anything in it had to change, and what did. Added steps only change contacts,
    /// and `source` is given those of the cleaned clip.
    pub fn mend(&self, source: &mut Reading) -> Result<(Option<Reading>, Vec<Repair>), UnknownFoot> {
        // Nothing may change outside a range, and a root cannot be rebuilt only inside one.
        if !source.labelled.holds_soles || self.choices.range.is_some() || source.clip.frame_count < 5 {
            return Ok((None, Vec::new()));
        }
        let (settings, mut mended, mut repairs) = (&self.settings.repair, None::<Reading>, Vec::new());
        let looping = if source.tracks.cycle.is_some() { Looping::On } else { Looping::Off };
        let filters: [(bool, Filter); 5] = [
            (settings.glitches, dropouts::mend),
            (settings.glitches, swaps::mend),
            (settings.glitches, glitches::mend),
            (settings.glitches, teleports::mend),
            (settings.jitter, jitter::filter),
        ];
        for (_, filter) in filters.into_iter().filter(|&(is_on, _)| is_on) {
            let now = mended.as_ref().unwrap_or(source);
            if let Some((clip, found)) = filter(self.character, &now.clip, &now.tracks, settings) {
                mended = Some(self.read(clip, looping)?);
                repairs.extend(found);
            }
        }
        if settings.root == RootRepair::Feet {
            let Reading { clip, tracks, labelled } = mended.as_ref().unwrap_or(source);
            let plants =
                Plants { tracks, touches: &labelled.touches, holds: &labelled.holds(clip.frame_count) };
            if let Some((clip, found)) = unpin(self.character, clip, plants) {
                mended = Some(self.read(clip, looping)?);
                repairs.extend(found);
            }
        }
        if let Some((rebuilt, found)) = self.rebuild_root(mended.as_ref().unwrap_or(source), looping)? {
            mended = Some(rebuilt);
            repairs.extend(found);
        }
        repairs.extend(self.add_steps(mended.as_mut().unwrap_or(source)));
        if let Some(mended) = &mended {
            source.labelled.take_contacts_of(&mended.labelled);
        }
        Ok((mended, repairs))
    }

    fn rebuild_root(
        &self,
        rough: &Reading,
        looping: Looping,
    ) -> Result<Option<(Reading, Vec<Repair>)>, UnknownFoot> {
        let (detection, frames) = (&rough.labelled.detection, rough.clip.frame_count);
        let rebuild = |labelled: &Labelled, known: Option<RootFaults>| {
            let plants = Plants {
                tracks: &rough.tracks,
                touches: &rough.labelled.touches,
                holds: &labelled.holds(frames),
            };
            RootFaults::rebuild(
                self.character,
                &rough.clip,
                plants,
                &self.settings.repair,
                (detection.in_place, detection.noisy),
                known,
            )
        };
        let Some(first) = rebuild(&rough.labelled, None) else { return Ok(None) };
        let reading = self.read(first.clip, looping)?;
        // Contacts are clearer once the root is about right, and give a better root in turn.
        Ok(Some(
            match reading
                .labelled
                .is_detected
                .then(|| rebuild(&reading.labelled, Some(first.faults)))
                .flatten()
            {
                Some(second) => (self.read(second.clip, looping)?, second.repairs),
                None => (reading, first.repairs),
            },
        ))
    }

    fn add_steps(&self, reading: &mut Reading) -> Option<Repair> {
        let Reading { clip, tracks, labelled } = reading;
        if !self.settings.repair.steps || !labelled.is_detected || labelled.detection.in_place {
            return None;
        }
        let [heels, toes] = Part::SOLE.map(|part| labelled.unedited[part].planted(clip.frame_count));
        let steps = steps::find(tracks, [&heels, &toes], &self.settings.repair, self.character.scale());
        let source = (self.character.rig(), &*clip);
        let steps = step_edits::edited(steps, &self.choices.steps, source, tracks.timeline());
        labelled.add_steps(&steps, tracks.timeline(), (self.character, clip), self.choices);
        let frames = labelled.steps.iter().map(|step| [step.start, step.end]).collect();
        let length = |step: &AddedStep| {
            let toe = |frame: isize| tracks.continued(frame, |frame| tracks.legs[step.leg][frame].toe);
            toe(step.start as isize - 1).distance(toe(step.end as isize + 1))
        };
        let longest = labelled.steps.iter().map(length).fold(0.0, f32::max);
        let things = ["a step where a foot shuffled", "steps where a foot shuffled"];
        Some(Repair::listing(RepairStage::Steps, "Added", things, frames)?.sized("It slid there", longest))
    }
}
