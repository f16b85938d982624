//! Says when only toes are held, and offers the whole foot.

use egui::Ui;

use super::contact_edits::stating;
use super::lane::{ContactRow, LaneId};
use super::{Command, Shown, State, theme, widgets};
use crate::anim::Part;
use crate::footing::Contacts;
use crate::project::HOLD;
use crate::settings::Hold;
use crate::warning::WarningKind;

const ADAPTIVE: &str = "contact.adaptive";

/// Whether the clip's contacts are given or stored, and name only toes. `None` if they are detected.
fn are_toes_only(shown: &Shown) -> Option<bool> {
    let choices = shown.solved.pipeline.take_choices(shown.solved.clip);
    let marks = choices.contacts.or(shown.take().clip.marks.clone())?;
    Some(marks.iter().all(|it| it.part.is_toe()) && choices.edits.iter().all(|it| it.part.is_toe()))
}

/// Why only toes are held, if that is so.
pub(super) fn why_toes_only(shown: &Shown) -> Option<&'static str> {
    if shown.take().footing.holds_soles() || shown.feet.is_empty() {
        None
    } else if shown.original.bake.settings.hold.part == Hold::Toe {
        Some("Only toes are held, so heels may slide and soles sink.")
    } else if are_toes_only(shown).is_some() {
        Some("This clip's contacts name only toes, so only toes are held.")
    } else {
        Some("The article's detector finds only toes, so only toes are held.")
    }
}

pub(super) fn offer(ui: &mut Ui, state: &mut State, shown: &Shown) {
    if let Some(why) = why_toes_only(shown) {
        ui.colored_label(theme::WARNING, why);
        widgets::button(ui, state, Some(shown), Command::HoldWholeFoot.label(), Command::HoldWholeFoot);
    }
}

/// Contacts that name only toes keep them, and gain the heels that the detector finds.
pub(super) fn hold_whole_foot(state: &mut State, shown: &Shown) {
    let is_toes_only = are_toes_only(shown);
    state.warnings.retain(|warning| warning.kind != WarningKind::ToesOnly);
    for key in [HOLD].into_iter().chain(is_toes_only.is_none().then_some(ADAPTIVE)) {
        if state.clip_edits(shown).settings.0.remove(key).is_none() {
            state.project.work.settings.0.remove(key);
        }
    }
    if is_toes_only == Some(true) {
        let down = |leg| {
            shown
                .take()
                .footing
                .curves_of(Part::Heel, leg)
                .map_or_else(Vec::new, |curves| curves.down.clone())
        };
        let heels = Contacts::from_flags(&(0..shown.feet.len()).map(down).collect::<Vec<_>>());
        for (leg, contacts) in heels.legs.into_iter().enumerate() {
            let lane = LaneId { leg, part: Part::Heel };
            state.clip_edits(shown).edits.extend(
                contacts
                    .into_iter()
                    .map(|contact| stating(shown, &ContactRow::new(lane, (contact.start, contact.end)))),
            );
        }
    }
}
