//! The Chains tab: limbs and look-ats for the open clip, and the props that hands hold.

pub(super) mod handles;
mod limbs;
mod moment;
mod props;
mod rows;

use egui::Ui;

use super::{Shown, State, theme, words};
use crate::chain::ChainSet;
use crate::settings::Method;
pub(super) use moment::TAB;
use moment::{Moment, chain_set};

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let moment = Moment::new(state, shown);
    let before = chain_set(state, shown).cloned().unwrap_or_default();
    let mut set = before.clone();
    if let Err(problem) = &moment.bake.chains {
        ui.colored_label(theme::WARNING, words::sentence_case(&problem.to_string()));
    } else if moment.bake.method == Method::None && !set.chains.is_empty() {
        ui.colored_label(theme::WARNING, "Chains run after a fix. Choose a method for the right pane.");
    }
    limbs::show(ui, &mut set, &moment);
    ui.separator();
    props::show(ui, &mut set, &moment);
    let clips = &shown.source().clips;
    if clips.len() > 1 && set != ChainSet::default() {
        ui.separator();
        let hint = "Gives the file's other clips these chains and props. Spans and swaps stay with this one.";
        if ui.button("Use on every clip").on_hover_text(hint).clicked() {
            for (name, _) in clips.iter().filter(|(name, _)| name != shown.clip_name()) {
                state.project.work.clip_mut(shown.file(), name).chains =
                    ChainSet { spans: Vec::new(), swaps: Vec::new(), ..set.clone() };
            }
        }
    }
    if set != before {
        state.clip_edits(shown).chains = set;
    }
}
