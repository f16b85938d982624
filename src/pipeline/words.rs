//! What every front end says of a result, in the same words.

use crate::anim::Part;
use crate::bake::Bake;
use crate::measure::Flaw;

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

    /// The name of the leg that has `flaw`, unless it takes two.
    pub(crate) fn foot_of(&self, flaw: &Flaw) -> Option<&str> {
        flaw.leg.map(|leg| self.take.character.rig().legs[leg].name.as_str())
    }

    /// Such as "Slip, 4.2 cm: left, frames 10 to 40".
    pub(crate) fn describe_flaw(&self, flaw: &Flaw) -> String {
        format!("{flaw}: {}, {}", self.foot_of(flaw).unwrap_or("both legs"), frames(flaw.start, flaw.end))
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
