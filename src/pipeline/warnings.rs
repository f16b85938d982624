//! What is amiss with a file, or with the choices made for it, short of an error.

use std::collections::BTreeSet;

use super::stages::Pipeline;
use crate::anim::Clip;
use crate::project::ClipEdits;
use crate::project::typos::unknown;
use crate::warning::{Warning, WarningKind};

impl Pipeline {
    /// What was left out of the file, what was doubtful about its rig, and choices that can have no effect.
    pub fn warnings(&self) -> Vec<Warning> {
        let found = self.document().asset.warnings.iter().chain(&self.source.performer().detected.warnings);
        let mut warnings: Vec<Warning> = self.project_warnings.iter().chain(found).cloned().collect();
        warnings.extend(self.actors_left_out().into_iter().chain(self.frame_rate_doubt()));
        if let Some(cast) = &self.source.cast {
            let of_body = cast.document.asset.warnings.iter().chain(&cast.target.character.detected.warnings);
            warnings.extend(
                of_body
                    .map(|warning| warning.clone().about("the character"))
                    .chain(cast.doubts().map(|it| WarningKind::Joints.warn(it))),
            );
        }
        let unmade =
            self.source.made.iter().filter_map(|(name, made)| Some((name, made.outcome.as_ref().err()?)));
        warnings.extend(
            unmade.map(|(name, why)| WarningKind::Unused.warn(format!("\"{name}\" is left out: {why}"))),
        );
        let clips = &self.source.clips;
        for clip in self.clips() {
            warnings.extend(self.doubts_of_contacts(clip));
            let warning = self.warp(clip).ok().flatten().and_then(|warp| warp.warning());
            warnings.extend(warning.map(|warning| WarningKind::Speed.warn(warning).about(&clips[clip].0)));
        }
        for (name, edits) in self.work.sources.values().flat_map(|source| &source.clips) {
            match clips.iter().find(|(own, _)| own == name) {
                Some((_, clip)) => {
                    warnings.extend(self.unknown_feet(edits).chain(late_contacts(edits, clip)))
                }
                None => warnings.push(unknown("clip", name, clips.iter().map(|(name, _)| name.as_str()))),
            }
        }
        warnings
    }

    fn unknown_feet(&self, edits: &ClipEdits) -> impl Iterator<Item = Warning> {
        let feet = || self.character().rig().legs.iter().map(|leg| leg.name.as_str());
        let others = edits.steps.iter().map(|it| &it.foot).chain(edits.knees.iter().map(|it| &it.foot));
        let named: BTreeSet<&str> =
            edits.edits.iter().map(|it| &it.foot).chain(others).map(|name| name.trim()).collect();
        let strays =
            named.into_iter().filter(move |name| !feet().any(|foot| foot.eq_ignore_ascii_case(name)));
        strays.map(move |name| unknown("foot", name, feet()))
    }
}

fn late_contacts(edits: &ClipEdits, clip: &Clip) -> Option<Warning> {
    let given = edits.contacts.iter().flatten().map(|it| it.start);
    let (starts, end) = (given.chain(edits.edits.iter().map(|it| it.start)), clip.duration());
    let late = starts.filter(|&start| start > end + 0.5 * clip.frame_time).count();
    (late > 0).then(|| {
        let name = &clip.name;
        WarningKind::Unused.warn(format!("{late} of the contacts given for {name} start after its end at {end:.2} s; times are seconds, not frames"))
    })
}
