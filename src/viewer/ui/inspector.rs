//! The panel on the right, and its tabs.

use egui::{ScrollArea, Ui};

use super::{Shown, State, chains, figures, rig, settings};
use crate::viewer::scene::Overlays;

type Contents = fn(&mut Ui, &mut State, &Shown);

pub(super) const RIG: &str = "Rig";

const TABS: &[(&str, Contents)] = &[
    ("Settings", settings::show),
    ("Figures", figures::table),
    (RIG, rig::show),
    (super::character::TAB, super::character::show),
    (chains::TAB, chains::show),
    ("Gizmos", |ui, state, _| gizmos(ui, state)),
    (super::drive::TAB, super::drive::tab),
];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let &(open, contents) = TABS.iter().find(|(title, _)| *title == state.tab).unwrap_or(&TABS[0]);
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
        for &(title, _) in TABS {
            if ui.selectable_label(title == open, title).clicked() {
                state.tab = title;
            }
        }
    });
    ui.separator();
    ScrollArea::vertical().id_salt(open).auto_shrink(false).show(ui, |ui| contents(ui, state, shown));
}

pub(super) fn gizmos(ui: &mut Ui, state: &mut State) {
    for ((label, is_on), &help) in state.overlays.switches().into_iter().zip(Overlays::HELP) {
        ui.checkbox(is_on, label).on_hover_text(help);
    }
}
