//! What every front end says of a result, in the same words.

use crate::anim::Part;
use crate::bake::Bake;
use crate::measure::Flaw;
use crate::measure::Verdict;
use crate::settings::Method;

impl Bake {
    /// Why it has no figure for the sliding of its soles.
    pub(crate) fn why_unmeasured(&self) -> &'static str {
        if self.tracks.legs.is_empty() {
            "no legs found"
        } else if self.clip.frame_count < 2 {
            "too short to measure"
        } else if self.take.footing.contacts[Part::Toe].legs.iter().flatten().any(|contact| contact.intended)
        {
            "only intended slides"
        } else {
            "no foot bears weight"
        }
    }

    /// What was left unfixed on purpose, in a sentence, if anything was.
    pub(crate) fn describe_restraint(&self) -> Option<String> {
        let period = self.take.tracks.timeline().len;
        let stretch = |&[start, end]: &[usize; 2]| match end.checked_sub(period).filter(|_| self.take.loops())
        {
            Some(end) => format!("{} and {}", frames(start, period - 1), frames(0, end)),
            None => frames(start, end),
        };
        let stretches: Vec<String> = self.held_back.iter().take(3).map(stretch).collect();
        let more = if self.held_back.len() > stretches.len() { " and later" } else { "" };
        let held_back = (!stretches.is_empty()).then(|| {
            format!(
                "The fix was held back in {}{more}, where it would have broken the pose.",
                stretches.join(", ")
            )
        });
        let is_pinned =
            self.method == Method::Offline && self.take.is_pinned() && self.report.verdict != Verdict::Good;
        let pinned =
            is_pinned.then(|| "A first or last pose is pinned, so the fix fades out there.".to_owned());
        let alone = self.settings.hold.leave_alone.then(|| "It was left alone, as asked.".to_owned());
        [alone, held_back, pinned].into_iter().flatten().reduce(|all, next| all + " " + &next)
    }

    /// The name of the leg that has `flaw`, unless it takes two.
    pub(crate) fn foot_of(&self, flaw: &Flaw) -> Option<&str> {
        flaw.leg.map(|leg| self.take.character.rig().legs[leg].name.as_str())
    }

    /// Such as "Slip, 4.2 cm: left, frames 10 to 40".
    pub(crate) fn describe_flaw(&self, flaw: &Flaw) -> String {
        let side = self.foot_of(flaw).map(|foot| format!("{foot}, ")).unwrap_or_default();
        format!("{flaw}: {side}{}", frames(flaw.start, flaw.end))
    }
}

/// Such as "frames 10 to 40".
pub(crate) fn frames(start: usize, end: usize) -> String {
    if start == end { format!("frame {start}") } else { format!("frames {start} to {end}") }
}

/// Such as "1 contact" or "2 contacts".
pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `name` as any disk takes it, and unlike those that are `taken`, even on one that ignores case.
pub(crate) fn name_for_disk(name: &str, taken: &mut std::collections::HashSet<String>) -> String {
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
    let numbered = (2..).map(|number| format!("{plain}_{number}"));
    [plain.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !name.is_empty() && taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}
